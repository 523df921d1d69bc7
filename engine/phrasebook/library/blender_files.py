"""Reading FBX, glTF and .blend files, by asking a Blender that runs in the background."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from ..body.capture_rate import guess_rate
from ..wire import NO_CONSOLE, receive
from .results import Take

_RATES, _FEW_KEYS = (24, 25, 30, 48, 50, 60), 5
_GLB_HEADER = 20  # bytes before its JSON


@dataclass(frozen=True)
class BlenderImporter:
    """`command` reads a JSON line [file, answer] for each file, writes its takes to `answer`, and prints DONE."""

    command: list[str]
    DONE: ClassVar[str] = "phrasebook: done"

    def __call__(self, paths: list[Path]) -> Iterator[list[Take] | str]:
        waiting = paths[::-1]
        with tempfile.TemporaryDirectory() as scratch:
            answer = Path(scratch, "takes.npz")
            while waiting:  # a file that crashes Blender costs only itself
                with self._started() as blender:
                    assert blender.stdin and blender.stdout
                    while waiting:
                        path = waiting.pop()
                        blender.stdin.write(json.dumps([str(path), str(answer)]).encode() + b"\n")
                        if not any(self.DONE.encode() in line for line in blender.stdout):
                            yield f"{path.name} made Blender's importer stop: check that Blender can open it."
                            break
                        found = receive(answer)
                        yield found if isinstance(found, str) else [_at_its_rate(take, sure) for take, sure in found]
                    blender.kill()

    def _started(self) -> subprocess.Popen[bytes]:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        return subprocess.Popen(self.command, 0, stdin=pipe, stdout=pipe, stderr=nowhere, creationflags=NO_CONSOLE)


def keyed_rate(path: Path) -> int | None:
    """The rate on whose frames a glTF file's keys lie, if it is a usual one. The file itself gives only seconds."""
    try:
        with path.open("rb") as file:
            head = file.read(_GLB_HEADER)
            text = file.read(int.from_bytes(head[12:16], "little")) if head.startswith(b"glTF") else head + file.read()
        gltf = json.loads(text)
        keys = [gltf["accessors"][one["input"]] for its in gltf["animations"] for one in its["samplers"]]
        rates = [(its["count"] - 1) / (its["max"][0] - its["min"][0]) for its in keys if its["count"] > _FEW_KEYS]
    except (OSError, ValueError, LookupError, TypeError, ZeroDivisionError):  # the importer will say what is wrong
        return None
    usual = [round(rate) for rate in rates if round(rate) in _RATES and abs(rate - round(rate)) < 0.1]
    return statistics.mode(usual) if usual else None


def _at_its_rate(take: Take, sure: bool) -> Take:
    """Nobody is there to confirm a guess, so only a sure one counts."""
    if sure or not (guess := guess_rate(take.motion)).sure:
        return take
    return replace(take, motion=replace(take.motion, fps=guess.rate))
