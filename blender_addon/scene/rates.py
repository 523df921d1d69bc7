"""The scene's frame rate, and what is known of an action's capture rate."""

from pathlib import Path
from typing import Any

import bpy

from .. import engine
from ..engine import bridge
from .anchors import anchor_of, remembered, trace
from .curves import curves_of, live_strips, slot_played_by
from .noted_rates import RATE_NOTES, anchored_slot, noted_timing
from .notes import read_notes, write_notes
from .source import Source

_CURVES_TRIED = 40  # enough to get past a root that never moves


def scene_rate(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def capture_rate(holder: bpy.types.ID) -> float:
    """Rows a second, by the notes and the scene alone."""
    assert bpy.context.scene
    return noted_timing(holder).rate_in(scene_rate(bpy.context.scene))


def offered_rate(holder: bpy.types.ID) -> float | None:
    """A guess that waits for the user's word. It is about the keys as they were when it was made."""
    notes = read_notes(holder)
    if "offered_rate" not in notes or noted_timing(holder).rate:
        return None
    return float(notes["offered_rate"]) if _is_as_noted(holder) else None


def note_rate(holder: bpy.types.ID, **rates: float | None) -> None:
    """In place of any that was noted, and for the rows as they lie now."""
    step, kept = noted_timing(holder).step, any(rates.values())
    notes = dict.fromkeys(RATE_NOTES) | rates | {"step": step if step != 1 else None}
    write_notes(holder, **notes, anchor=anchor_of(holder, anchored_slot(holder)) if kept or step != 1 else None)


@remembered
def _is_as_noted(holder: bpy.types.ID) -> bool:
    line = trace(read_notes(holder)["anchor"], holder, anchored_slot(holder)).line
    return bool(line and line.scale == 1)


def known_rate(source: Source, scene: bpy.types.Scene) -> tuple[float, bool]:
    """Rows a second, and whether that is sure. A key on every frame may be capture that has lost its rate."""
    notes, timing = read_notes(source.holder), noted_timing(source.holder)
    unchecked = "likely_rate" in notes and "anchor" not in notes  # Phrasebook 0.1 noted its unsure guesses too
    if timing.rate and not unchecked:
        return timing.rate_in(scene_rate(scene)), True
    if rate := _rate_of_imported_file(source):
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
        frames, rate = bridge.bvh_timing(Path(last.filepath).with_name(f"{Path(source.action.name).name}.bvh"))
    except engine.PhrasebookError:
        return None
    return rate if frames == source.rows else None
