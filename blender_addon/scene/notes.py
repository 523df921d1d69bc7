"""What Phrasebook stores on an action, an object or a scene: one JSON text. docs/library-format.md describes it."""

import json
from functools import lru_cache
from typing import Any

import bpy

from .. import engine

KEY = "phrasebook_notes"
FORMAT = 1


def read_notes(holder: bpy.types.ID | None) -> dict[str, Any]:
    """The result is shared between callers, and is not to be changed."""
    return _parsed(text) if holder and (text := notes_text(holder)) else {}


def notes_text(holder: bpy.types.ID) -> str:
    """Blender 5 keeps registered properties apart, where they can be read though the add-on is not enabled."""
    registered: Any = getattr(holder, "bl_system_properties_get", dict)() or {}
    text = registered.get(KEY) or holder.get(KEY)
    return text if isinstance(text, str) else ""


def can_keep_notes(holder: bpy.types.ID) -> bool:
    return not (_is_linked(holder) or is_newer(holder))


def write_notes(holder: bpy.types.ID, **changes: Any) -> None:
    """A change to None removes that note."""
    if _is_linked(holder):
        raise engine.PhrasebookError(
            f'"{holder.name}" is linked from another file and cannot keep a result: make it local first.'
        )
    if is_newer(holder):
        raise engine.PhrasebookError(
            f'"{holder.name}" was worked on by a newer Phrasebook: update Phrasebook to change it.'
        )
    notes = read_notes(holder) | changes | {"format": FORMAT}
    text = json.dumps({key: value for key, value in notes.items() if value is not None})
    # On objects it is a registered property: FBX export leaves those out, and an override saves no other kind.
    if hasattr(holder, KEY):
        setattr(holder, KEY, text)
    else:
        holder[KEY] = text


def is_newer(holder: bpy.types.ID) -> bool:
    return bool(read_notes(holder).get("newer"))


def _is_linked(holder: bpy.types.ID) -> bool:
    return bool(holder.library or (holder.override_library and not isinstance(holder, bpy.types.Object)))


@lru_cache(maxsize=64)
def _parsed(text: str) -> dict[str, Any]:
    notes: dict[str, Any] = json.loads(text)
    return notes if notes["format"] <= FORMAT else {"newer": True}
