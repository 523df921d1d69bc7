"""When generated motion starts and how long its moves last, as the Generate page and the timeline say."""

from typing import NamedTuple

import bpy

from .. import engine
from ..state import settings_of
from .rates import scene_rate


class Timing(NamedTuple):
    words: str
    start: int  # frame
    seconds: float | None = None
    starts: tuple[float, ...] | None = None  # of each move, in seconds


def timing_of(scene: bpy.types.Scene, words: str) -> Timing:
    """Markers bring their own words."""
    settings = settings_of(scene).generate
    playhead = scene.frame_current if settings.start == "PLAYHEAD" else None
    if settings.timing == "MARKERS":
        return _from_markers(scene, playhead)
    first, last = scene.frame_start, scene.frame_end
    if settings.timing == "RANGE" and scene.use_preview_range:
        first, last = scene.frame_preview_start, scene.frame_preview_end
    start = first if playhead is None else playhead
    return Timing(words, start, max(last - start, 0) / scene_rate(scene) if settings.timing == "RANGE" else None)


def _from_markers(scene: bpy.types.Scene, playhead: int | None) -> Timing:
    markers = [marker for marker in scene.timeline_markers if not marker.camera]
    markers = sorted([marker for marker in markers if marker.select] or markers, key=lambda marker: marker.frame)
    if not markers:
        raise engine.PhrasebookError(
            "There are no markers to take words from: add one, named after a move, where each move starts."
        )
    start = markers[0].frame if playhead is None else min(playhead, markers[0].frame)
    starts = tuple((marker.frame - start) / scene_rate(scene) for marker in markers)
    return Timing(", ".join(marker.name for marker in markers), start, starts=starts)
