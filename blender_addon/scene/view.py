"""Showing the active action's grouping, or its words, as markers, strips and the panel's list."""

import math
import zlib
from typing import Any

import bpy

from .. import engine
from ..engine import bridge
from ..state import settings_of
from .actions import activate
from .armatures import active_armature
from .curves import slot_of
from .generated import generated_spans
from .groupings import Placed, grouping_on, holder_of, stored_record
from .markers import notice_take, show_markers
from .notes import can_keep_notes, read_notes
from .older_notes import add_anchors
from .source import active_action, rows_of
from .strips import Piece, show_tracks

_strips_behind = False


def shown_level(scene: bpy.types.Scene, tree: "engine.Grouping") -> "engine.Level":
    settings = settings_of(scene).segment
    if settings.level == "DETAIL":
        return float(1 + settings.detail * max(tree.depth - 1, 0))
    return tree.coarsest if settings.level == "AUTO" else str(settings.level)


def coloured_groups(placed: Placed, level: "engine.Level") -> list[tuple["engine.Group", tuple[float, ...]]]:
    """Groups of one name share a colour, as those of one letter do."""
    groups = placed.tree.groups(level)
    letters = {bridge.without_mark(group.name): group.letter for group in reversed(groups) if group.name}
    return [
        (group, bridge.letter_colour(letters.get(bridge.without_mark(group.name), group.letter))) for group in groups
    ]


def pieces(placed: Placed, level: "engine.Level") -> list[Piece]:
    """Groups too short to have a frame of their own are left out."""
    last = placed.time(placed.tree.frames - 1)
    groups = placed.tree.groups(level)
    names = [bridge.without_mark(group.label) for group in groups]
    edges = [placed.start, *(min(placed.frame(group.end), last) for group in groups[:-1]), last]
    return [(name, start, end) for name, start, end in zip(names, edges, edges[1:]) if end > start + 0.1]


def refresh(context: bpy.types.Context, strips: bool = True, obj: bpy.types.Object | None = None) -> None:
    """Of the active armature, unless another is given."""
    global _strips_behind
    scene, obj = context.scene, obj or active_armature(context)
    if scene is None or obj is None or (obj.animation_data and obj.animation_data.use_tweak_mode):
        return
    notice_take(context)
    holder, slot = holder_of(obj)
    if holder:
        add_anchors(holder)
    placed, settings = grouping_on(obj), settings_of(scene).segment
    settings.groups.clear()
    if placed:
        for group, colour in coloured_groups(placed, shown_level(scene, placed.tree)):
            item = settings.groups.add()
            item.name, item.colour = bridge.without_mark(group.label), colour
            item.guessed = bridge.is_guess(group.name)
            item.start, item.end = placed.frame(group.start), placed.frame(group.end)
    marks = [(item.name, item.start) for item in settings.groups if settings.markers]
    show_markers(scene, marks if placed else _generated_words(obj))
    settings.shown = _summary(obj)
    if strips and can_keep_notes(obj):
        show_tracks(obj, active_action(obj), slot, _tracks(placed, settings.tracks) if placed else {})
        _strips_behind = False


def catch_up(context: bpy.types.Context, strips: bool = True) -> None:
    """Refreshes if the take that is shown has been edited. Otherwise what the user has deleted stays away."""
    global _strips_behind
    if not (context.scene and (obj := active_armature(context))):
        return
    shown, now = settings_of(context.scene).segment.shown, _summary(obj)
    if not now:
        return
    # A script may be turning from take to take, as exporters do, and then the view stays as it is.
    is_same_take = not shown or shown.rpartition(" ")[0] == now.rpartition(" ")[0]
    if (strips or is_same_take) and (shown != now or (strips and _strips_behind)):
        _strips_behind = True
        refresh(context, strips)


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
    action = active_action(obj)
    if not (action and (spans := generated_spans(action, slot_of(obj)))):
        return []
    start, step, _ = rows_of(action, slot_of(obj))
    return [(span.word, round(start + step * span.start)) for span in spans if span.end > span.start]


def _summary(obj: bpy.types.Object) -> str:
    """The take's name, and a checksum of where its groups and words lie. Empty if it has none."""
    holder, slot = holder_of(obj)
    if not holder or not (stored_record(holder, slot) or "generated" in read_notes(holder)):
        return ""
    placed = grouping_on(obj)
    frames = placed and [placed.frame(row) for row in (0, *placed.tree.boundaries("gesture"), placed.tree.frames)]
    return f"{holder.name} {slot} {zlib.crc32(repr((frames, _generated_words(obj))).encode())}"


def _tracks(placed: Placed, chosen: set[str]) -> dict[str, list[Piece]]:
    """The finest first, so that the NLA editor lists the coarsest at the top."""
    numbered = range(placed.tree.depth, 0, -1) if "NUMBERED" in chosen else ()
    levels: dict[str, engine.Level] = {f"level {number}": number for number in numbered}
    levels |= {name: name for name in reversed(engine.NAMED_LEVELS) if name in chosen}
    return {f"Phrasebook {name}": its for name, level in levels.items() if (its := pieces(placed, level))}
