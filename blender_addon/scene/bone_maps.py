"""The user's corrected bone maps: in the .blend file, and in the user's folder for all other files."""

import json
from pathlib import Path

import bpy

from .. import engine
from .notes import read_notes, write_notes
from .user_files import user_folder

_FOLDER = "bone_maps"
Roles = dict[str, str]  # Body joint -> bone


def all_bone_maps() -> dict[str, Roles]:
    """By the signature of the skeleton. Those of the open file come before the user's own."""
    return {path.stem: _read(path) for path in (user_folder() / _FOLDER).glob("*.json")} | _maps_in_file()


def remembered_roles(skeleton: "engine.Skeleton", obj: bpy.types.Object) -> Roles | None:
    """The object's own correction, or else another's in the open file, or else the user's."""
    signature, own = skeleton.signature, read_notes(obj).get("bone_maps", {})
    maps: dict[str, Roles] = own if signature in own else _maps_in_file()
    if signature in maps:
        return maps[signature]
    return _read(path) if (path := _file(signature)).exists() else None


def remember_roles(obj: bpy.types.Object, signature: str, roles: Roles | None) -> None:
    """None forgets the correction."""
    path = _file(signature)
    for other in bpy.data.objects:
        if signature in read_notes(other).get("bone_maps", {}) and not other.library:
            write_notes(other, bone_maps=None)
    if roles is None:
        path.unlink(missing_ok=True)
        return
    write_notes(obj, bone_maps={signature: roles})
    path.parent.mkdir(exist_ok=True)
    path.with_suffix(".part").write_text(json.dumps(roles), encoding="utf-8")
    path.with_suffix(".part").replace(path)


def _maps_in_file() -> dict[str, Roles]:
    return {key: roles for obj in bpy.data.objects for key, roles in read_notes(obj).get("bone_maps", {}).items()}


def _file(signature: str) -> Path:
    return user_folder() / _FOLDER / f"{signature}.json"


def _read(path: Path) -> Roles:
    return dict(json.loads(path.read_text(encoding="utf-8")))
