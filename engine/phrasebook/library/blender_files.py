"""Reading FBX, glTF and .blend files, by asking a Blender that runs in the background."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from ..body.capture_rate import guess_rate
from ..wire import NO_CONSOLE, receive
from .results import Take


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


def _at_its_rate(take: Take, sure: bool) -> Take:
    """Nobody is there to confirm a guess, so only a sure one counts."""
    if sure or not (guess := guess_rate(take.motion)).sure:
        return take
    return replace(take, motion=replace(take.motion, fps=guess.rate))
