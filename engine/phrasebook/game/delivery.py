"""Having a Blender in the background export clips, and putting the file in its place with the clips' facts."""

import hashlib
import json
import os
import shutil
import struct
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..common import PhrasebookError, Progress, silent
from ..files import Kind, check_output, replacing
from ..wire import NO_CONSOLE

FORMAT = 1
ENDINGS = (".glb", ".fbx")
SAYS = "phrasebook: "  # starts each line that the exporter means for us: a JSON share that is done, or a failure
_LIST = Kind("Phrasebook's list of clips", (".json",), rb"generator\W+Phrasebook\W+format\W")
_GLB_HEAD = struct.Struct("<4sIII4s")  # magic, version and length of the file; length and type of its JSON chunk


def check_destination(path: Path, overwrite: bool = False) -> None:
    """A file is replaced only if the list beside it shows that it is an earlier export, unchanged."""
    if path.suffix.lower() not in ENDINGS:
        raise PhrasebookError(f'"{path.name}" would hold clips: give it the ending .glb, for glTF, or .fbx.')
    check_output(_list_beside(path), _LIST)
    if path.is_dir():
        raise PhrasebookError(f"{path.name} is a folder: choose another name.")
    if path.exists() and not overwrite:
        with suppress(OSError, ValueError, KeyError):
            if json.loads(_list_beside(path).read_bytes())["sha256"] == _digest(path):
                return
        raise PhrasebookError(
            f"{path.name} is there already, and is not an earlier export of clips: choose another name, or tick "
            "Replace Any File."
        )


def deliver(
    command: list[str],
    order: dict[str, Any],
    records: list[dict[str, Any]],
    destination: str,
    overwrite: bool,
    progress: Progress = silent,
) -> None:
    """`command` reads the `order` as JSON, and writes order["file"]. A failure leaves an earlier export as it was."""
    path, made = Path(destination), Path(order["file"])
    _export(command, order, progress)
    if made.suffix == ".glb":
        made.write_bytes(_with_extras(made.read_bytes(), records))
    check_destination(path, overwrite)
    listed = {"generator": "Phrasebook", "format": FORMAT, "sha256": _digest(made), "clips": records}
    partial = Path(f"{path}.{os.getpid()}.part")
    with replacing(_list_beside(path), _LIST) as file:
        json.dump(listed, file, indent=1, ensure_ascii=False)
        file.flush()
        try:
            shutil.copyfile(made, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def _export(command: list[str], order: dict[str, Any], progress: Progress) -> None:
    pipe, failure = subprocess.PIPE, "it stopped, perhaps for lack of memory"
    progress(0, "Exporting")
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, creationflags=NO_CONSOLE
    ) as blender:
        assert blender.stdin and blender.stdout
        with suppress(OSError), blender.stdin:  # if it has stopped already, it will say nothing
            blender.stdin.write(json.dumps(order).encode())
        for line in blender.stdout:
            if line.startswith(SAYS.encode()):
                said = json.loads(line[len(SAYS) :])
                if said is None or isinstance(said, str):
                    failure = said or ""
                    break
                progress(said, "Exporting")
        blender.kill()
    if failure:
        raise PhrasebookError(f"Blender's exporter failed ({failure}): try fewer clips, or the other format.")


def _with_extras(glb: bytes, records: list[dict[str, Any]]) -> bytes:
    magic, version, _, length, kind = _GLB_HEAD.unpack_from(glb)
    document, rest = json.loads(glb[_GLB_HEAD.size :][:length]), glb[_GLB_HEAD.size + length :]
    animations = {animation["name"]: animation for animation in document.get("animations", ())}
    for record in records:
        if record["name"] not in animations:
            raise PhrasebookError(f'Blender\'s exporter left out "{record["name"]}": give it another name.')
        animations[record["name"]]["extras"] = {key: value for key, value in record.items() if key != "name"}
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    return _GLB_HEAD.pack(magic, version, _GLB_HEAD.size + len(text) + len(rest), len(text), kind) + text + rest


def _list_beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
