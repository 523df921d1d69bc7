"""The scene's frame rate, and what is known of an action's capture rate."""

from pathlib import Path
from typing import Any

import bpy

from .. import engine
from .curves import curves_of, slot_played_by
from .notes import read_notes
from .source import Source, live_strips

_CURVES_TRIED = 40  # enough to get past a root that never moves


def scene_rate(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def known_rate(source: Source, scene: bpy.types.Scene) -> tuple[float, bool]:
    """Rows a second, and whether that is sure. A key on every frame may be capture that has lost its rate."""
    if rate := read_notes(source.holder).get("rate") or _rate_of_imported_file(source):
        return rate, True
    strips = [(strip.action, slot_played_by(strip)) for strip in live_strips(source.obj)]
    actions = [(source.action, source.slot)] if source.action else strips
    dense = any(
        _is_dense(curve)
        for action, slot in actions
        if action and "rate" not in read_notes(action)
        for curve in curves_of(action, slot)[:_CURVES_TRIED]
    )
    return scene_rate(scene) / source.step, not dense


def _is_dense(curve: bpy.types.FCurve) -> bool:
    first, last = curve.range()[:]
    return len(curve.keyframe_points) > 10 and abs(last - first + 1 - len(curve.keyframe_points)) < 0.01


def _rate_of_imported_file(source: Source) -> float | None:
    """Blender's BVH importer names the action after its file, and remembers the folder of the last one."""
    manager: Any = bpy.context.window_manager
    last = manager.operator_properties_last("import_anim.bvh") if manager else None
    if not (source.action and last and last.filepath):
        return None
    try:
        frames, rate = engine.bvh_timing(Path(last.filepath).with_name(f"{Path(source.action.name).name}.bvh"))
    except engine.PhrasebookError:
        return None
    return rate if frames == source.rows else None
