"""The user's corrected bone maps: in the .blend file, and in the user's folder for all other files."""

import json
from pathlib import Path

import bpy

from .. import engine
from .notes import read_notes, write_notes


def user_folder() -> Path:
    """Not the extension's own folder, which is deleted with the extension, libraries and all."""
    return Path(bpy.utils.user_resource("DATAFILES", path="phrasebook", create=True))


def all_bone_maps() -> dict[str, dict[str, str]]:
    """By the signature of the skeleton. Those of the open file come before the user's own."""
    maps = {
        path.stem: json.loads(path.read_text(encoding="utf-8")) for path in (user_folder() / "bone_maps").glob("*.json")
    }
    return maps | {
        key: roles for obj in bpy.data.objects for key, roles in read_notes(obj).get("bone_maps", {}).items()
    }


def remembered_roles(obj: bpy.types.Object, skeleton: "engine.Skeleton") -> dict[str, str] | None:
    own: dict[str, dict[str, str]] = read_notes(obj).get("bone_maps", {})
    return own[skeleton.signature] if skeleton.signature in own else all_bone_maps().get(skeleton.signature)


def remember_roles(obj: bpy.types.Object, signature: str, roles: dict[str, str] | None) -> None:
    """None forgets the correction."""
    path = user_folder() / "bone_maps" / f"{signature}.json"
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
