"""Where a scene's library is. Blender leaves an add-on's // paths alone on Save As, so they are rewritten here."""

import os
from pathlib import Path
from typing import Any

import bpy

from .. import engine
from ..state import settings_of
from .user_files import OWN_LIBRARY, user_folder

_originals: dict[int, tuple[str, Path, str]] = {}  # by scene, during a save: its path, its library and the open file
_left_behind: dict[tuple[int, str], Path] = {}  # by scene and path: where it led before a Save As


def library_of(scene: bpy.types.Scene) -> Path:
    """With no path set, it is the user's own library."""
    chosen = settings_of(scene).library
    if not chosen:
        return user_folder() / OWN_LIBRARY
    if not chosen.startswith("//"):
        return Path(chosen).expanduser().absolute()
    if not (bpy.data.filepath or scene.library):
        raise engine.PhrasebookError(
            "The library's path is relative to a .blend file that is not saved: save it, or give a whole path."
        )
    return Path(os.path.normpath(bpy.path.abspath(chosen.replace("\\", "/"), library=scene.library)))


def _seen_from(blend: str, library: Path) -> str:
    try:
        return f"//{Path(os.path.relpath(library, Path(blend).parent)).as_posix()}"
    except ValueError:  # on another drive
        return str(library)


def _respell(scene: bpy.types.Scene, path: str) -> None:
    """It is the same library, so the results that a change of library clears are put back."""
    settings = settings_of(scene)
    results = settings.search.results
    kept = [{p.identifier: getattr(r, p.identifier) for p in r.bl_rna.properties if not p.is_readonly} for r in results]
    settings.library = path
    results.clear()
    for values in kept:
        result = results.add()
        for name, value in values.items():
            setattr(result, name, value)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_saving(target: str, *_: Any) -> None:
    if not (target and bpy.data.filepath) or Path(target).parent == Path(bpy.data.filepath).parent:
        return
    for scene in bpy.data.scenes:
        if (path := settings_of(scene).library).startswith("//") and not scene.library:
            _originals[scene.session_uid] = (path, library_of(scene), bpy.data.filepath)
            _respell(scene, _seen_from(target, library_of(scene)))


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _after_saving(*_: Any) -> None:
    """After Save Copy, or a save that failed, the open file is still where it was."""
    for scene in bpy.data.scenes:
        if scene.session_uid in _originals:
            path, library, blend = _originals[scene.session_uid]
            if blend == bpy.data.filepath:
                _respell(scene, path)
            else:
                _left_behind[scene.session_uid, path] = library
    _originals.clear()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _after_undo(*_: Any) -> None:
    """A step from before Save As brings back the old path, but not the file's old place."""
    for scene in bpy.data.scenes:
        library = _left_behind.get((scene.session_uid, settings_of(scene).library))
        if library and not library_of(scene).exists():
            _respell(scene, _seen_from(bpy.data.filepath, library))


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_loading(*_: Any) -> None:
    _left_behind.clear()


_HANDLERS = (
    (bpy.app.handlers.save_pre, _before_saving),
    (bpy.app.handlers.save_post, _after_saving),
    (bpy.app.handlers.save_post_fail, _after_saving),
    (bpy.app.handlers.undo_post, _after_undo),
    (bpy.app.handlers.redo_post, _after_undo),
    (bpy.app.handlers.load_pre, _before_loading),
)


def register() -> None:
    for handlers, handler in _HANDLERS:
        handlers.append(handler)


def unregister() -> None:
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
