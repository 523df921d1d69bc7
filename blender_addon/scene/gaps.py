"""The frames that a bridge is to fill."""

import math

import bpy

from .. import engine
from .curves import curves_of, live_strips, slot_of, slot_played_by
from .source import active_action

_PLACING = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def gap_in(obj: bpy.types.Object, scene: bpy.types.Scene) -> range:
    """The preview range, or else the frames between two selected strips, or else those around the playhead."""
    if scene.use_preview_range:
        return range(scene.frame_preview_start, scene.frame_preview_end + 1)
    now, strips = float(scene.frame_current), [] if active_action(obj) else live_strips(obj)
    if len(pair := sorted((strip.frame_start, strip.frame_end) for strip in strips if strip.select)) == 2:
        now = (pair[0][1] + pair[1][0]) / 2
    ends = [math.floor(strip.frame_end + 1e-3) for strip in strips if strip.frame_end < now]
    starts = [math.ceil(strip.frame_start - 1e-3) for strip in strips if strip.frame_start > now]
    if not (ends and starts and len(ends) + len(starts) == len(strips)):
        raise engine.PhrasebookError(
            "There is nothing to bridge: select two strips with a gap between them, or set a preview range."
        )
    return range(max(ends) + 1, min(starts))


def keyed_placing(obj: bpy.types.Object) -> dict[tuple[str, int, str], float]:
    """The present value of each keyed channel that moves the object itself.

    A bridge holds them still, since its bones do all the travelling.
    """
    played = [(strip.action, slot_played_by(strip)) for strip in live_strips(obj)]
    return {
        (curve.data_path, curve.array_index, "Object Transforms"): getattr(obj, curve.data_path)[curve.array_index]
        for action, slot in [*played, (active_action(obj), slot_of(obj))]
        for curve in (curves_of(action, slot) if action else ())
        if curve.data_path.removeprefix("delta_") in _PLACING
    }
