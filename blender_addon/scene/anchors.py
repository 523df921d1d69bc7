"""Tying a note to its motion, so that it can be found again after the keys or the strips have been edited.

A holder is an action with one of its slots, or an object whose live strips are meant.
"""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import bpy

from ..arrays import Array, np
from ..engine import bridge
from .curves import curves_of, key_frames, live_strips, name_of, slot_of, slot_played_by
from .notes import notes_text

T = TypeVar("T")
Record = dict[str, Any]
_CURVES_TRIED = 24
_MOST_REMEMBERED = 256
_remembered: dict[Any, Any] = {}


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """For what drawing asks of a holder. It is worked out again when its outline changes, or after `forget`."""

    @wraps(function)
    def recall(holder: bpy.types.ID, *others: Any) -> T:
        render: Any = bpy.context.scene and bpy.context.scene.render
        key = (function, holder.session_uid, others, render and render.fps / render.fps_base, _outline(holder))
        if key not in _remembered:
            if len(_remembered) > _MOST_REMEMBERED:
                forget()
            _remembered[key] = function(holder, *others)
        result: T = _remembered[key]
        return result

    return recall


def forget() -> None:
    _remembered.clear()


def frame_range(holder: bpy.types.ID, slot: str) -> tuple[float, float] | None:
    if isinstance(holder, bpy.types.Action):
        curves = curves_of(holder, slot)
        ranges = [c.range()[:] for c in curves if c.keyframe_points or c.sampled_points or c.modifiers]
        ranges = [holder.frame_range[:]] if ranges and holder.use_frame_range else ranges
    else:
        ranges = [(strip.frame_start, strip.frame_end) for strip in _strips_of(holder)]
    return (min(first for first, _ in ranges), max(last for _, last in ranges)) if ranges else None


def anchor_of(holder: bpy.types.ID, slot: str, under: bpy.types.Object | None = None) -> Record:
    """With the strips of the object `under` an action, if any of their motion shows through it."""
    shows = under and isinstance(holder, bpy.types.Action) and _shows_through(under, holder, slot)
    strips, actions = _played(holder, slot, under if shows else None)
    landmarks = {name: bridge.choose_landmarks(_candidates(curves)) for name, curves in actions.items()}
    return bridge.Anchor(tuple(strips), landmarks).to_record()


def trace(record: Record, holder: bpy.types.ID, slot: str) -> "bridge.Trace":
    anchor, under = bridge.Anchor.from_record(record), None
    if len(anchor.strips) > 1 and isinstance(holder, bpy.types.Action):
        users = (obj for obj in bpy.data.objects if obj.animation_data and obj.animation_data.action == holder)
        under = next((obj for obj in users if slot_of(obj) == slot), None)
    strips, actions = _played(holder, slot, under)

    def keys_of(action: str, name: str) -> Array:
        """A curve whose bone has been renamed is known by its place among the others."""
        curves, (place, _, channel) = actions.get(action, []), name.partition(" ")
        same = [curve for curve in curves if _channel(curve) == channel] or curves[int(place) : int(place) + 1]
        return key_frames(same[0]) if same else np.empty((0, 2))

    return bridge.Trace(anchor, strips, keys_of)


def _played(
    holder: bpy.types.ID, slot: str, under: bpy.types.Object | None
) -> tuple[list["bridge.Strip"], dict[str, list[bpy.types.FCurve]]]:
    """The strips from the bottom up, each repeat apart, and the curves of their actions."""
    strips, actions = [], {}
    for strip in sorted(_strips_of(under or holder), key=lambda strip: strip.blend_type == "REPLACE"):
        name = name_of(strip.action, slot_played_by(strip)) if strip.action else ""
        if strip.action and name not in actions:
            actions[name] = curves_of(strip.action, slot_played_by(strip))
        first, last = (strip.action_frame_start, strip.action_frame_end)[:: -1 if strip.use_reverse else 1]
        cycle = (strip.frame_end - strip.frame_start) / strip.repeat
        for turn in range(math.ceil(strip.repeat)):
            start, share = strip.frame_start + turn * cycle, min(strip.repeat - turn, 1)
            strips.append(
                bridge.Strip(name, strip.name, first, first + share * (last - first), start, start + share * cycle)
            )
    if isinstance(holder, bpy.types.Action):
        actions[name_of(holder, slot)] = curves_of(holder, slot)
        strips.append(bridge.Strip(name_of(holder, slot)))
    return strips, actions


def _strips_of(holder: bpy.types.ID) -> list[bpy.types.NlaStrip]:
    return live_strips(holder) if isinstance(holder, bpy.types.Object) else []


def _shows_through(obj: Any, action: bpy.types.Action, slot: str) -> bool:
    if not (strips := live_strips(obj)):
        return False
    if obj.animation_data.action_blend_type != "REPLACE" or obj.animation_data.action_influence != 1:
        return True
    own = set(map(_channel, curves_of(action, slot)))
    below = {(strip.action, slot_played_by(strip)) for strip in strips if strip.action}
    return any(_channel(curve) not in own for other in below for curve in curves_of(*other))


def _candidates(curves: list[bpy.types.FCurve]) -> dict[str, Array]:
    """One curve of each property, so that no bone outvotes the others. Those with the most keys come first."""
    by_path: dict[str, tuple[int, bpy.types.FCurve]] = {}
    # A quaternion's first number hardly changes, so the last of equals is taken.
    for place, curve in sorted(enumerate(curves), key=lambda pair: len(pair[1].keyframe_points)):
        by_path[curve.data_path] = place, curve
    listed = sorted(by_path.values(), key=lambda pair: pair[0])
    mixed = [pair for turn in range(3) for pair in listed[turn::3]]  # so that one hand's fingers are not all there is
    best = sorted(mixed, key=lambda pair: (-len(pair[1].keyframe_points), "rotation" not in pair[1].data_path))
    candidates = {}
    for place, curve in best:
        if len(keys := key_frames(curve)) > 1 and np.ptp(keys[:, 1]):
            candidates[f"{place} {_channel(curve)}"] = keys
        if len(candidates) == _CURVES_TRIED:
            break
    return candidates


def _channel(curve: bpy.types.FCurve) -> str:
    return f"{curve.data_path}[{curve.array_index}]"


def _outline(holder: bpy.types.ID) -> tuple[Any, ...]:
    """What can be read without fetching a key."""
    strips = _strips_of(holder)
    actions = {holder} if isinstance(holder, bpy.types.Action) else {strip.action for strip in strips if strip.action}
    return (
        hash(notes_text(holder)),
        frozenset((a.session_uid, hash(notes_text(a)), a.frame_range[:], a.curve_frame_range[:]) for a in actions),
        hash(tuple((s.frame_start, s.frame_end, s.action_frame_start) for s in strips)),
    )
