"""Retargeting, from a rig's motion to its Body's."""

from dataclasses import dataclass

import numpy as np

from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.kinematics import forward
from ..motion.motion import Motion
from ..motion.sampling import frames_at_rate, rate_of_change, rotations_at, runs, smoothed_line, values_at
from .body import FPS, LEG_METRES, UP, BodyMotion
from .rig import ON_ITS_FEET, Rig

MAX_HOURS = 12
_BLOCK = 8192  # frames at a time, which bounds the memory that an hour takes
_PLANTED_SPEED = 0.35 / LEG_METRES  # leg lengths a second
_PLANTED_SHARE = 0.25  # of the body's own speed: a runner's foot is never quite still
_LONGEST_FLIGHT = 0.55  # seconds
_PLANTED_HEIGHT = 0.07 / LEG_METRES
_WANDER = 0.03  # leg lengths a second by which a floor may seem to rise, beyond what carries the planted feet up
_TILT = 0.03  # radians by which a capture volume may lean
_LOWEST_STEP = 0.06 / LEG_METRES  # a foothold this far above the last is on a stair or a slope


@dataclass(frozen=True)
class Clock:
    """How a Body's frames lie in the take that it was read from."""

    fps: float
    first: int  # the take's frame at which the Body's motion starts
    frames: int

    @classmethod
    def of(cls, motion: Motion) -> "Clock":
        return cls(motion.fps, motion.first_live_frame, len(motion))

    @property
    def samples(self) -> Array:
        return self.first + frames_at_rate(self.frames - self.first, self.fps, FPS)

    @property
    def body_frames(self) -> int:
        return int((self.frames - self.first - 1) * FPS / self.fps + 1e-6) + 1

    def in_take(self, body_frame: float) -> int:
        """The end of the Body's motion is the end of the take."""
        if body_frame >= self.body_frames:
            return self.frames
        return min(int(self.first + body_frame * self.fps / FPS + 0.5), self.frames - 1)

    def in_body(self, frame: int) -> int:
        return self.body_frames if frame >= self.frames else max(0, round((frame - self.first) * FPS / self.fps))


def to_body(motion: Motion, rig: Rig, whole: bool = False, frames: Array | None = None) -> BodyMotion:
    """At the given fractional frames, or else at FPS from after any calibration row.

    `whole` adds what only new motion needs: fine joints, foot contacts, and a floor that does not drift.
    """
    if not len(motion):
        raise PhrasebookError("The motion has no frames: choose a range that holds some.")
    if not 0 < len(motion) / motion.fps <= MAX_HOURS * 3600:
        raise PhrasebookError(f"The take lasts past the limit of {MAX_HOURS} hours: check its rate, or split it.")
    body, first = rig.whole_body if whole else rig.body, motion.first_live_frame if frames is None else 0
    frames = Clock.of(motion).samples - first if frames is None else frames
    live = motion[first:]
    blocks = [
        _read(live, frames[start : start + _BLOCK], rig, len(body), whole) for start in range(0, len(frames), _BLOCK)
    ]
    rotations, root, soles, offsets = (None if parts[0] is None else np.concatenate(parts) for parts in zip(*blocks))
    assert rotations is not None and root is not None
    if not (np.isfinite(root).all() and np.isfinite(rotations).all()):
        raise PhrasebookError("The motion holds values that are not numbers: mend or remove those keys.")
    floor, contacts = rig.floor * UP, None
    if soles is not None:
        floor = floor + np.outer(floor_drift(soles - floor, root - floor), UP)
        contacts = foot_contacts(soles - floor[:, None, None], root)
    return BodyMotion(
        body, rotations, (root - floor).astype(root.dtype), rig.bones[: len(body)] >= 0, contacts, offsets
    )


def floor_drift(soles: Array, root: Array) -> Array:
    """How far the floor has risen at each frame: it is followed from foothold to foothold, but up no step or ramp."""
    heights = np.where(_still(soles, root), soles[..., 1], np.inf).min((1, 2), initial=np.inf)
    frames = np.flatnonzero(root[:, 1] - heights > ON_ITS_FEET)
    if len(frames) < 2 or np.abs(heights[frames]).min() > _LOWEST_STEP:
        return np.zeros(len(root))
    carried = abs(np.median(np.diff(heights[frames]) / np.diff(frames)))
    leeway = np.cumsum(carried + _WANDER / FPS + _TILT * quat.length(rate_of_change(root)[:, ::2])).tolist()
    anchor = int(np.abs(heights[frames]).argmin())
    levels = {int(frames[anchor]): 0.0}
    for way in (frames[anchor:], frames[anchor::-1]):
        last = int(way[0])
        for frame, height in zip(way.tolist(), heights[way].tolist()):
            if abs(rise := height - levels[last]) < _LOWEST_STEP:
                most = abs(leeway[frame] - leeway[last])
                levels[frame], last = levels[last] + min(max(rise, -most), most), frame
    drift = np.interp(np.arange(len(root)), sorted(levels), [levels[frame] for frame in sorted(levels)])
    return smoothed_line(drift[:, None], 0.5 * FPS, round(1.5 * FPS))[:, 0]


def foot_contacts(soles: Array, root: Array) -> Array:
    """A heel or toe is planted while it is still, and either near the floor or lower than the other feet."""
    level = np.maximum(soles[..., 1].min((1, 2), keepdims=True, initial=np.inf), 0)
    planted = _still(soles, root) & (soles[..., 1] < level + _PLANTED_HEIGHT)
    for leg, part in np.ndindex(planted.shape[1:]):
        point = planted[:, leg, part]
        for start, end in runs(~point):  # a flicker is not a step
            if end - start <= 2 and start > 0 and end < len(point):
                point[start:end] = True
        for start, end in runs(point):  # nor is the top of a leap a foothold
            if end - start < 0.2 * FPS and soles[start:end, leg, part, 1].min() > _PLANTED_HEIGHT:
                point[start:end] = False
    return np.asarray(planted)


def floats(standing: Array, fps: float) -> bool:
    """Whether a cycle, in which each leg is (frames, legs) `standing`, has none down for longer than a stride flies."""
    return bool(np.diff(runs(np.tile(~standing.any(1), 2))).max(initial=0) > _LONGEST_FLIGHT * fps)


def _still(soles: Array, root: Array) -> Array:
    limit = _PLANTED_SPEED + _PLANTED_SHARE * quat.length(rate_of_change(root)[:, ::2]) * FPS
    return np.asarray(quat.length(rate_of_change(soles)) * FPS < limit[:, None, None])


def _read(motion: Motion, frames: Array, rig: Rig, joints: int, whole: bool) -> tuple[Array | None, ...]:
    skeleton = motion.skeleton
    part = Motion(skeleton, FPS, rotations_at(motion.rotations, frames), values_at(motion.translations, frames))
    world, places = forward(part)
    rotations = rig.body_rotations(world, joints)
    root = rig.upright_places(places[:, list(rig.anchors)].mean(1))
    offsets = None
    if not rig.body.is_human:
        above, points = [0, *rig.body.parents[1:]], rig.upright_places(places[:, rig.bones])
        offsets = quat.rotate(quat.inverse(rotations[:, above]), points - points[:, above])
    return rotations, root, rig.soles(world, places) if whole else None, offsets
