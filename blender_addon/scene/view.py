"""Showing the active action's grouping, or its words, as markers, strips and the panel's list."""

import math
from typing import Any

import bpy

from .. import engine
from ..state import settings_of
from .actions import activate
from .armatures import active_armature
from .groupings import Placed, grouping_on, holder_of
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
    last = placed.time(placed.tree.frames - 1)
    groups = placed.tree.groups(level)
    edges = [placed.start, *(min(placed.frame(group.end), last) for group in groups[:-1]), last]
    return [(group.label, start, end) for group, start, end in zip(groups, edges, edges[1:]) if end > start + 0.1]


def refresh(context: bpy.types.Context, strips: bool = True) -> None:
    scene, obj = context.scene, active_armature(context)
    if scene is None or obj is None or (obj.animation_data and obj.animation_data.use_tweak_mode):
        return
    placed, settings = grouping_on(obj), settings_of(scene).segment
    settings.groups.clear()
    if placed:
        for group in placed.tree.groups(shown_level(scene, placed.tree)):
            item = settings.groups.add()
            item.name, item.colour = group.label, engine.letter_colour(group.letter)
            item.start, item.end = placed.frame(group.start), placed.frame(group.end)
    marks = [(item.name, item.start) for item in settings.groups if settings.markers]
    show_markers(scene, marks if placed else _generated_words(obj))
    if strips:
        show_tracks(obj, active_action(obj), holder_of(obj)[1], _tracks(placed, settings.tracks) if placed else {})


def present(context: bpy.types.Context, obj: bpy.types.Object, action: bpy.types.Action) -> None:
    """Makes a new action the active one, with all of it inside the scene's range and in view."""
    activate(obj, action)
    make_room(context, action)
    refresh(context)


def make_room(context: Any, action: bpy.types.Action) -> None:
    """Lengthens the scene so that all of the action plays, and then has the timelines show that length."""
    if (end := math.ceil(action.frame_range[1] - 1e-3)) <= context.scene.frame_end:
        return
    context.scene.frame_end = end
    for area in context.screen.areas if context.screen and not bpy.app.background else ():
        if area.ui_type == "TIMELINE":
            region = next(region for region in area.regions if region.type == "WINDOW")
            with context.temp_override(area=area, region=region):
                bpy.ops.anim.scene_range_frame()


def _generated_words(obj: bpy.types.Object) -> list[tuple[str, int]]:
    if not (made := read_notes(active_action(obj)).get("generated")):
        return []
    return [(phrase, round(made["start"] + start)) for phrase, (_, start, _) in zip(made["phrases"], made["spans"])]


def _tracks(placed: Placed, chosen: set[str]) -> dict[str, list[Piece]]:
    """The finest first, so that the NLA editor lists the coarsest at the top."""
    numbered = range(placed.tree.depth, 0, -1) if "NUMBERED" in chosen else ()
    levels: dict[str, engine.Level] = {f"level {number}": number for number in numbered}
    levels |= {name: name for name in reversed(engine.NAMED_LEVELS) if name in chosen}
    return {f"Phrasebook {name}": its for name, level in levels.items() if (its := pieces(placed, level))}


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
