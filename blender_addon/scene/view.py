"""Showing the active action's grouping, or its words, as markers, strips and the panel's list."""

from typing import Any

import bpy

from .. import engine
from ..properties import settings_of
from .armatures import active_armature
from .groupings import Placed, grouping_of, holder_of
from .markers import show_markers
from .notes import read_notes
from .source import active_action
from .strips import Piece, show_tracks

_SUBSCRIBER = object()


def shown_level(scene: bpy.types.Scene, tree: "engine.Grouping") -> "engine.Level":
    settings = settings_of(scene).segment
    if settings.level == "DETAIL":
        return float(1 + settings.detail * max(tree.depth - 1, 0))
    return tree.coarsest if settings.level == "AUTO" else str(settings.level)


def pieces(placed: Placed, level: "engine.Level") -> list[Piece]:
    """Groups too short to have a frame of their own are left out."""
    last = placed.start + placed.step * (placed.tree.frames - 1)
    groups = placed.tree.groups(level)
    edges = [placed.start, *(min(placed.frame(group.end), last) for group in groups[:-1]), last]
    return [(group.label, start, end) for group, start, end in zip(groups, edges, edges[1:]) if end > start + 0.1]


def refresh(context: bpy.types.Context, strips: bool = True) -> None:
    scene, obj = context.scene, active_armature(context)
    if scene is None or obj is None or (obj.animation_data and obj.animation_data.use_tweak_mode):
        return
    holder, slot = holder_of(obj)
    placed, settings = grouping_of(holder, slot), settings_of(scene).segment
    rows: list[tuple[str, int, int, str]] = []
    if placed:
        groups = placed.tree.groups(shown_level(scene, placed.tree))
        rows = [(group.label, placed.frame(group.start), placed.frame(group.end), group.letter) for group in groups]
    elif made := read_notes(holder).get("generated"):
        rows = [
            (phrase, round(made["start"] + start), round(made["start"] + end), "")
            for phrase, (_, start, end) in zip(made["phrases"], made["spans"])
        ]
    settings.groups.clear()
    for label, start, end, letter in rows if placed else ():
        item = settings.groups.add()
        item.name, item.start, item.end, item.colour = label, start, end, engine.letter_colour(letter)
    show_markers(scene, [(label, start) for label, start, _, _ in rows if settings.markers or not placed])
    if strips:
        levels = _track_levels(settings.tracks, placed.tree) if placed else []
        names = [f"Phrasebook {level if isinstance(level, str) else f'level {level}'}" for level in levels]
        show_tracks(
            obj,
            active_action(obj),
            slot,
            {name: its for name, level in zip(names, levels) if placed and (its := pieces(placed, level))},
        )


def _track_levels(chosen: set[str], tree: "engine.Grouping") -> list["engine.Level"]:
    """The finest first, so that the NLA editor lists the coarsest at the top."""
    numbered = range(tree.depth, 0, -1) if "NUMBERED" in chosen else ()
    return [*numbered, *(level for level in reversed(engine.NAMED_LEVELS) if level in chosen)]


def _action_changed() -> None:
    obj, scene = active_armature(bpy.context), bpy.context.scene
    if obj and scene and active_action(obj) and not obj.library:
        refresh(bpy.context)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _subscribe(*_: Any) -> None:
    """The view follows the action that the user picks. Loading a file ends every subscription."""
    bpy.msgbus.clear_by_owner(_SUBSCRIBER)
    key: Any
    for key in (
        (bpy.types.AnimData, "action"),
        (bpy.types.SpaceDopeSheetEditor, "action"),
        (bpy.types.LayerObjects, "active"),
    ):
        if key[1] in key[0].bl_rna.properties:
            bpy.msgbus.subscribe_rna(key=key, owner=_SUBSCRIBER, args=(), notify=_action_changed)


def register() -> None:
    _subscribe()
    bpy.app.handlers.load_post.append(_subscribe)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_subscribe)
    bpy.msgbus.clear_by_owner(_SUBSCRIBER)
