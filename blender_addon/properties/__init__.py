"""The add-on's properties, on the scene, on objects and on the window manager."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, PointerProperty, StringProperty

from .. import callbacks
from ..scene.notes import KEY
from . import game, moves
from .generate import PhrasebookGenerate
from .search import PhrasebookResult, PhrasebookSearch
from .segment import PhrasebookGroup, PhrasebookSegment
from .session import PhrasebookClip, PhrasebookLine, PhrasebookMove, PhrasebookRole, PhrasebookSession
from .words import words_field

# mypy: disable-error-code="valid-type"

_RELATIVE_PATH: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()
_OVERRIDABLE: set[Any] = {"LIBRARY_OVERRIDABLE"}
_EXTENSIBLE: set[Any] = {"LIBRARY_OVERRIDABLE", "USE_INSERTION", "NO_PROPERTY_NAME"}


class PhrasebookKept(bpy.types.PropertyGroup):
    """An action that an armature keeps hold of, so that saving does not drop it."""

    action: PointerProperty(type=bpy.types.Action, override=_OVERRIDABLE)
    slot: StringProperty(override=_OVERRIDABLE)


class PhrasebookSettings(bpy.types.PropertyGroup):
    library: StringProperty(
        name="Library",
        description=(
            "The library file, which is made if it is absent. Left empty, it is your own library in "
            "Blender's user folder"
        ),
        subtype="FILE_PATH",
        options=_RELATIVE_PATH,
        update=callbacks.library_changed,
    )
    words: words_field("What happens in the active action, in order. If empty, its groups, markers or name say it")
    segment: PointerProperty(type=PhrasebookSegment)
    search: PointerProperty(type=PhrasebookSearch)
    generate: PointerProperty(type=PhrasebookGenerate)
    game: PointerProperty(type=game.PhrasebookGame)


CLASSES = (
    PhrasebookLine,
    PhrasebookGroup,
    PhrasebookClip,
    PhrasebookMove,
    PhrasebookResult,
    PhrasebookRole,
    PhrasebookKept,
    PhrasebookSegment,
    PhrasebookSearch,
    PhrasebookGenerate,
    *game.CLASSES,
    *moves.CLASSES,
    PhrasebookSettings,
    PhrasebookSession,
)
_ATTACHED = (
    (bpy.types.Scene, "phrasebook", PointerProperty(type=PhrasebookSettings)),
    (bpy.types.WindowManager, "phrasebook", PointerProperty(type=PhrasebookSession)),
    (bpy.types.Action, "phrasebook_objects", PointerProperty(type=moves.PhrasebookObjects)),
    (bpy.types.Object, "phrasebook_kept", CollectionProperty(type=PhrasebookKept, override=_EXTENSIBLE)),
    (bpy.types.Object, KEY, StringProperty(options={"HIDDEN"}, override=_OVERRIDABLE)),
)


def register() -> None:
    for owner, name, definition in _ATTACHED:
        setattr(owner, name, definition)


def unregister() -> None:
    for owner, name, _ in _ATTACHED:
        delattr(owner, name)
