"""Clips as assets, in a catalogue for each move."""

import uuid
from pathlib import Path
from typing import Any

import bpy

from .. import engine
from ..arrays import Array
from ..engine import bridge

_FILE = "blender_assets.cats.txt"
_TOP = "Clips"
_NAMESPACE = uuid.UUID("5d0f6c1e-7b52-4c3a-9a41-3f8e2b6d90c7")  # so that a move has the same catalogue in every file
_NOWHERE = str(uuid.UUID(int=0))
_saved_as = ""


def mark_asset(action: bpy.types.Action, description: str, tags: list[str], picture: Array) -> None:
    """Of one that is an asset already, only what is empty is filled in."""
    if not action.asset_data:
        action.asset_mark()
    data, move = action.asset_data, bridge.move_in(action.name)
    assert data
    data.description = data.description or description
    if data.catalog_id == _NOWHERE:
        data.catalog_id = _catalogue(move)
        for tag in (move, *tags):
            data.tags.new(tag, skip_if_exists=True)
    preview: Any = action.preview_ensure()
    if not preview.image_size[0]:
        preview.image_size = picture.shape[:2]
        preview.image_pixels_float.foreach_set(picture.ravel())


def list_catalogues() -> None:
    """Adds those that this file's assets are in to its library's list, of which nothing is ever changed."""
    assets = [action.asset_data for action in bpy.data.actions if action.asset_data and not action.library]
    moves = {tag.name for data in assets for tag in data.tags if _catalogue(tag.name) == data.catalog_id}
    if not (moves and bpy.data.filepath):
        return
    path = _library_folder() / _FILE
    try:
        old = path.read_bytes() if path.exists() else b""
        lines = [f"{_catalogue(move)}:{_TOP}/{move}:{_TOP}-{move}" for move in sorted(moves)]
        if f":{_TOP}:".encode() not in old:
            lines.insert(0, f"{_catalogue('')}:{_TOP}:{_TOP}")
        if lines := [line for line in lines if line.partition(":")[0].encode() not in old]:
            ending = "\r\n" if b"\r\n" in old else "\n"
            opening = [""] * (old[-1:] not in (b"", b"\n")) + ["VERSION 1", ""] * (b"VERSION" not in old)
            with path.open("ab") as file:
                file.write(ending.join([*opening, *lines, ""]).encode())
    except OSError as error:
        raise engine.PhrasebookError(
            f"The clips are assets, but their catalogues cannot be added to {path} ({error.strerror}): "
            "allow it to be written, and mark them again."
        ) from error
    _refresh_browsers()


def _catalogue(move: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, move))


def _library_folder() -> Path:
    """Where Blender looks: at the top of the first asset library that holds the file, or else beside the file."""
    preferences: Any = bpy.context.preferences
    blend = Path(bpy.data.filepath)
    tops = [Path(library.path) for library in preferences.filepaths.asset_libraries if library.path]
    return next((top for top in tops if blend.is_relative_to(top)), blend.parent)


def _refresh_browsers() -> None:
    context: Any = bpy.context
    refresh: Any = bpy.ops.asset.library_refresh
    for window in () if bpy.app.background else context.window_manager.windows:
        for area in (area for area in window.screen.areas if area.ui_type == "ASSETS"):
            with context.temp_override(window=window, area=area):
                if refresh.poll():
                    refresh()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_saving(*_: Any) -> None:
    global _saved_as
    _saved_as = bpy.data.filepath


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _after_saving(*_: Any) -> None:
    """Only in a new place, or a catalogue that the user has deleted would come back."""
    if not _saved_as or Path(_saved_as).parent != Path(bpy.data.filepath).parent:
        list_catalogues()


def register() -> None:
    bpy.app.handlers.save_pre.append(_before_saving)
    bpy.app.handlers.save_post.append(_after_saving)


def unregister() -> None:
    bpy.app.handlers.save_pre.remove(_before_saving)
    bpy.app.handlers.save_post.remove(_after_saving)
