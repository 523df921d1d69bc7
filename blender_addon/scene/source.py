"""Source: the animation that an armature plays, and how its rows lie on the timeline."""

import math
from dataclasses import dataclass, replace

import bpy

from .. import engine
from ..arrays import Array, np
from .curves import bone_of, curves_of, slot_of, slots_in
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
    def habit_frames(self) -> Array:
        """The few that show the habits of its skeleton."""
        return self.start + self.step * engine.sample_rows(self.rows)

    def between(self, first: float, last: float) -> "Source":
        rows = range(self.rows)[max(self.row(first), 0) : max(self.row(last) + 1, 0)]
        return replace(self, start=self.time(rows.start), rows=len(rows))


def live_strips(obj: bpy.types.Object) -> list[bpy.types.NlaStrip]:
    data = obj.animation_data
    tracks = list(data.nla_tracks) if data and data.use_nla else []
    tracks = [track for track in tracks if track.is_solo] or [track for track in tracks if not track.mute]
    return [strip for track in tracks for strip in track.strips if not strip.mute]


def active_action(obj: bpy.types.Object | None) -> bpy.types.Action | None:
    return obj.animation_data.action if obj and obj.animation_data else None


def playing(obj: bpy.types.Object) -> Source:
    """The active action over any strips, or else the strips alone."""
    if action := active_action(obj):
        return replace(source_of(obj, action, slot_of(obj)), layered=bool(live_strips(obj)))
    if strips := live_strips(obj):
        first, last = math.ceil(min(s.frame_start for s in strips)), math.floor(max(s.frame_end for s in strips))
        return _checked(Source(obj, None, "", True, first, 1, last - first + 1))
    raise engine.PhrasebookError(f'"{obj.name}" has no action: give it one, or import a take.')


def source_of(obj: bpy.types.Object, action: bpy.types.Action, slot: str) -> Source:
    ranges = [
        curve.range()
        for curve in curves_of(action, slot)
        if curve.keyframe_points or curve.sampled_points or curve.modifiers
    ]
    if not ranges:
        raise engine.PhrasebookError(
            f'The action "{action.name}" has no keys for "{obj.name}": choose another action or slot.'
        )
    first, last = (
        action.frame_range[:] if action.use_frame_range else (min(r[0] for r in ranges), max(r[1] for r in ranges))
    )
    step = read_notes(action).get("step", 1)
    start = first if step != 1 else math.ceil(first - 1e-3)
    return _checked(Source(obj, action, slot, False, start, step, max(math.floor((last - start) / step + 0.05), 0) + 1))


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
