"""Source: the animation that an armature plays, and how its rows lie on the timeline."""

import math
from dataclasses import dataclass, replace

import bpy

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from .anchors import frame_range
from .curves import bone_of, curves_of, live_strips, slot_of, slots_in
from .noted_rates import noted_timing
from .notes import read_notes

MAX_ROWS = 2_000_000


class OnTimeline:
    """Rows that lie `step` frames apart, from the frame `start`."""

    start: float
    step: float

    def time(self, row: int) -> float:
        return self.start + self.step * row

    def row(self, frame: float) -> int:
        return round((frame - self.start) / self.step)


@dataclass(frozen=True)
class Source(OnTimeline):
    obj: bpy.types.Object
    action: bpy.types.Action | None  # None for a stack of strips
    slot: str
    layered: bool  # whether the object's NLA plays with it
    start: float
    step: float
    rows: int

    @property
    def holder(self) -> bpy.types.ID:
        """What keeps its notes."""
        return self.action or self.obj

    @property
    def frames(self) -> Array:
        return self.start + self.step * np.arange(self.rows)

    @property
    def sample_frames(self) -> Array:
        """The few whose poses show how its skeleton bends and where its floor is."""
        return self.start + self.step * bridge.sample_rows(self.rows)

    def between(self, first: float, last: float) -> "Source":
        rows = range(self.rows)[max(self.row(first), 0) : max(self.row(last) + 1, 0)]
        return replace(self, start=self.time(rows.start), rows=len(rows))


def active_action(obj: bpy.types.Object | None) -> bpy.types.Action | None:
    return obj.animation_data.action if obj and obj.animation_data else None


def playing(obj: bpy.types.Object) -> Source:
    """The active action over any strips, or else the strips alone."""
    if action := active_action(obj):
        return replace(source_of(obj, action, slot_of(obj)), layered=bool(live_strips(obj)))
    if live_strips(obj):
        return _checked(Source(obj, None, "", True, *rows_of(obj, "")))
    raise engine.PhrasebookError(f'"{obj.name}" has no action: give it one, or import a take.')


def source_of(obj: bpy.types.Object, action: bpy.types.Action, slot: str) -> Source:
    source = Source(obj, action, slot, False, *rows_of(action, slot))
    if not source.rows:
        raise engine.PhrasebookError(
            f'The action "{action.name}" has no keys for "{obj.name}": choose another action or slot.'
        )
    return _checked(source)


def rows_of(holder: bpy.types.ID, slot: str) -> tuple[float, float, int]:
    """The first frame, the step and the number of rows, of an action or of an object's strips."""
    if not (ends := frame_range(holder, slot)):
        return 0, 1, 0
    (first, last), step = ends, noted_timing(holder).step
    start = first if step != 1 else math.ceil(first - 1e-3)
    return start, step, max(math.floor((last - start) / step + 0.05), 0) + 1


def sources_in_file(objects: list[bpy.types.Object], leave_out_made: bool = True) -> list[Source]:
    """Each action's slots, each on the armature that plays it, or else on the first that has most of its bones."""
    sources = []
    for action in bpy.data.actions:
        for slot in slots_in(action) if not (leave_out_made and read_notes(action).get("made")) else ():
            bones = {bone for curve in curves_of(action, slot) if (bone := bone_of(curve))}
            fits = {
                obj: (len(bones.intersection(obj.pose.bones.keys())), _uses(obj, action, slot))
                for obj in objects
                if obj.pose
            }
            best = max(fits, key=fits.__getitem__, default=None)
            if best and bones and fits[best][0] >= 0.8 * len(bones):
                sources.append(source_of(best, action, slot))
    return sources


def selected_range(source: Source, scene: bpy.types.Scene) -> Source:
    """The frames of the selected keys, if only some are; else the preview range; else all."""
    selected = []
    for curve in curves_of(source.action, source.slot) if source.action else ():
        flags = np.empty(len(curve.keyframe_points), bool)
        curve.keyframe_points.foreach_get("select_control_point", flags)
        if flags.any():
            selected += [curve.keyframe_points[int(key)].co.x for key in np.flatnonzero(flags)[[0, -1]]]
            if source.between(min(selected), max(selected)).rows == source.rows:
                break
    if selected and 1 < (part := source.between(min(selected), max(selected))).rows < source.rows:
        return part
    return source.between(scene.frame_preview_start, scene.frame_preview_end) if scene.use_preview_range else source


def _checked(source: Source) -> Source:
    if source.rows > MAX_ROWS:
        raise engine.PhrasebookError(
            f'"{source.holder.name}" has more than the limit of {MAX_ROWS} frames: give it a '
            "shorter manual frame range."
        )
    return source


def _uses(obj: bpy.types.Object, action: bpy.types.Action, slot: str) -> bool:
    strips = [strip for track in obj.animation_data.nla_tracks for strip in track.strips] if obj.animation_data else []
    return (active_action(obj), slot_of(obj)) == (action, slot) or any(strip.action == action for strip in strips)
