"""A locomotion set as a folder of BVH files, with a list of them."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..common import PhrasebookError
from ..motion.bvh_writer import write_bvh
from .clips import GameClip, LocomotionSet
from .contacts import clip_facts

LIST = "locomotion.json"
_MAKER = "Phrasebook"


def file_of(folder: Path, name: str) -> Path:
    return folder / f"{name}.bvh"


def write_set(made: LocomotionSet, folder: str | Path) -> dict[str, Any]:
    """Gives the list that it writes. It replaces only an earlier set's files, and only if nobody has changed them."""
    folder = Path(folder)
    try:
        earlier = _earlier_files(folder)
        for path in (file_of(folder, clip.name) for clip in made.clips):
            if path.is_symlink() or (path.exists() and not (path.is_file() and _checksum(path) in earlier)):
                raise PhrasebookError(
                    f"{path} is there already, and is not as an earlier set left it: move it, or choose another folder."
                )
        folder.mkdir(exist_ok=True)
        with TemporaryDirectory(prefix=".part", dir=folder) as partial:
            clips = [_written(clip, Path(partial)) for clip in made.clips]
            listed = {"maker": _MAKER, "clips": clips, "lacking": made.lacking, "notes": list(made.notes)}
            Path(partial, LIST).write_text(json.dumps(listed, indent=1), encoding="utf-8")
            for name in (*(clip["file"] for clip in clips), LIST):
                Path(partial, name).replace(folder / name)
    except OSError as error:
        raise PhrasebookError(f"Cannot write in {folder} ({error.strerror}): choose another place.") from error
    return listed


def _written(clip: GameClip, folder: Path) -> dict[str, Any]:
    write_bvh(clip.motion, path := file_of(folder, clip.name))
    exact = {"speed": round(clip.speed, 3), "bearing": clip.bearing, "turn": clip.turn, "in_place": clip.in_place}
    about = {"file": path.name, "sha256": _checksum(path), "sources": [asdict(source) for source in clip.sources]}
    return clip_facts(clip.motion, clip.loop).record(clip.name) | exact | about


def _earlier_files(folder: Path) -> set[str]:
    """The checksums in the folder's list."""
    if not (path := folder / LIST).exists():
        return set()
    try:
        if (listed := json.loads(path.read_bytes()))["maker"] == _MAKER:
            return {clip["sha256"] for clip in listed["clips"]}
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise PhrasebookError(f"{path} is there already and is not the list of a set: choose another folder.")


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
