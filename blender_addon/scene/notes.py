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
    text = holder.get(KEY) if holder else None
    return _parsed(text) if isinstance(text, str) else {}


def write_notes(holder: bpy.types.ID, **changes: Any) -> None:
    """A change to None removes that note."""
    if holder.library and not holder.override_library:
        raise engine.PhrasebookError(
            f'"{holder.name}" is linked from another file and cannot keep a result: make it local first.'
        )
    if is_newer(holder):
        raise engine.PhrasebookError(
            f'"{holder.name}" was worked on by a newer Phrasebook: update Phrasebook to change it.'
        )
    notes = read_notes(holder) | changes | {"format": FORMAT}
    holder[KEY] = json.dumps({key: value for key, value in notes.items() if value is not None})


def is_newer(holder: bpy.types.ID) -> bool:
    return bool(read_notes(holder).get("newer"))


@lru_cache(maxsize=64)
def _parsed(text: str) -> dict[str, Any]:
    notes: dict[str, Any] = json.loads(text)
    return notes if notes["format"] <= FORMAT else {"newer": True}
