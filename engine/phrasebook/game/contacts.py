"""What a game needs to know of a clip, measured from its motion: foot contacts, speed, turn, and whether it loops."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..body.body import LEG_METRES, UP, twist
from ..body.retarget_to_body import floats
from ..body.rig import Rig
from ..body.rigging import rig_of
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.kinematics import forward
from ..motion.motion import Motion
from ..motion.sampling import runs, smoothed_line

_BLOCK = 4096  # frames at a time, which bounds the memory
_LEVEL = 1 - UP


@dataclass(frozen=True)
class _Limits:
    """Lengths are in leg lengths, and times in seconds."""

    bearing_weight: float = 0.05  # above the floor, at which a sole says little of how the ground moves
    near_floor: float = 0.08
    still: float = 0.4  # a second, over the ground
    still_share: float = 0.25  # of the body's own speed: a runner's foot is never quite still
    flicker: float = 0.15  # a foot that is lifted for less has made no step
    lift: float = 0.025  # nor has one that rises by less,
    shuffle: float = 0.25  # and gets less far
    foothold: float = 0.2  # for which a foot must rest above the floor, as on a stair
    ground_window: float = 0.4
    sway: float = 0.35  # the hips' turning within this is no change of heading
    on_the_spot: float = 0.1  # a second: hips that get on more slowly are not travelling
    stays: float = 0.5  # hips that stray less may be on a treadmill
    bobbing: float = 0.25  # hips that rise and fall by less make no jump
    few_steps: float = 1.5  # ground that moves only now and then must get this far, or the feet are just sliding
    straight: float = 30  # degrees
    seam: float = 0.03  # between a joint's places at a loop's two ends
    seam_share: float = 0.25  # of a frame's movement, which hides that much more of a gap


_LIMITS = _Limits()


@dataclass(frozen=True)
class Contact:
    """A foot is on the ground from the frame `down` to the frame `up`, both included."""

    foot: str  # "left" or "right", or a creature's bone
    down: int
    up: int


@dataclass(frozen=True)
class ClipFacts:
    frames: int
    fps: float
    loop: bool  # it is meant as one, and its last pose is its first
    speed: float  # m/s over the ground. On the spot, it is that at which the feet would not slide
    bearing: float | None  # degrees of that travel from ahead, positive to the left. None if it gets nowhere
    turn: float  # degrees, positive to the left
    in_place: bool  # whether it leaves its travel to the game
    contacts: tuple[Contact, ...]  # one across a loop's seam stands as two: at the start and at the end

    @property
    def is_straight(self) -> bool:
        return abs(self.turn) < _LIMITS.straight

    def as_made(self, speed: float, bearing: float, frames: int, read: float) -> "ClipFacts":
        """With the travel that was taken out of it, if it still has the frames and reads at the speed that it did."""
        same = frames == self.frames and math.isclose(self.speed, read, rel_tol=0.03, abs_tol=0.01)
        return (
            replace(self, speed=speed, bearing=bearing, in_place=True) if same and speed > _LIMITS.on_the_spot else self
        )

    def events(self) -> list[tuple[int, str, bool]]:
        """In order, each frame at which a foot comes down (True) or lifts. The clip's own ends make no step."""
        last, events = self.frames - 1, []
        for foot in dict.fromkeys(contact.foot for contact in self.contacts):
            its = [contact for contact in self.contacts if contact.foot == foot]
            across = its[0].down == 0 and its[-1].up == last and its[-1].down < last
            events += [(c.down, foot, True) for c in its if c.down < last and (c.down or (self.loop and not across))]
            events += [(c.up, foot, False) for c in its if c.up < last]
        return sorted(events, key=lambda event: (event[0], not event[2]))

    def record(self, name: str) -> dict[str, Any]:
        """As docs/games.md describes it, with times in seconds."""
        return {
            "name": name,
            "seconds": self._seconds(self.frames - 1),
            "fps": round(self.fps, 4),
            "loop": self.loop,
            "speed": round(self.speed, 3),
            "bearing": round(self.bearing or 0, 1) + 0.0,
            "turn": round(self.turn, 1) + 0.0,
            "in_place": self.in_place,
            "contacts": [
                {"foot": contact.foot, "down": self._seconds(contact.down), "up": self._seconds(contact.up)}
                for contact in self.contacts
            ],
            "steps": [{"foot": foot, "time": self._seconds(frame)} for frame, foot, down in self.events() if down],
        }

    def _seconds(self, frame: int) -> float:
        return round(frame / self.fps, 4)


def clip_facts(motion: Motion, loop: bool = False, metre: float | None = None) -> ClipFacts:
    """`loop` says that it is meant as one. `metre` is in the rig's units; without it, the legs are an adult's."""
    if not len(motion):
        raise PhrasebookError("The motion has no frames: choose a range that holds some.")
    rig, frames, fps = rig_of(motion.skeleton), len(motion), motion.fps
    if frames == 1:
        return ClipFacts(1, fps, False, 0.0, None, 0.0, False, ())
    blocks = [_read(motion[start : start + _BLOCK], rig) for start in range(0, frames, _BLOCK)]
    hips, root, soles = (np.concatenate(parts) for parts in zip(*blocks))
    heading = twist(hips, 0)
    loop = loop and _closes(motion, rig, heading, root)
    heights, slides = soles[..., 1] - rig.floor, np.diff(soles, axis=0) * fps
    moves = np.diff(root, axis=0) * _LEVEL * fps
    stays = rig.body.legs and quat.length(np.ptp(root, axis=0) * _LEVEL) < _LIMITS.stays
    ground = _ground_velocity(heights, slides, fps, loop) if stays else np.zeros_like(moves)
    planted = _planted(heights, slides - ground[:, None, None], quat.length(moves - ground), fps, loop)
    if loop and stays and np.ptp(root[:, 1]) < _LIMITS.bobbing and floats(planted, fps):  # in the air or the water
        ground, planted = np.zeros_like(ground), np.zeros_like(planted)

    # Travel is read against the way that the clip has turned so far, so that a circle has a speed too.
    if loop:
        turned = np.linspace(0, heading[-1] - heading[0], frames)
    else:
        turned = smoothed_line(heading[:, None] - heading[0], _LIMITS.sway * fps, round(3 * _LIMITS.sway * fps))[:, 0]
    unturn = quat.about(UP, -rig.facing - (turned[1:] + turned[:-1]) / 2)
    own, whole = (quat.rotate(unturn, velocity).mean(0) for velocity in (moves, moves - ground))
    in_place = bool(quat.length(whole) > _LIMITS.on_the_spot and quat.length(own) < quat.length(whole) / 4)
    left, _, ahead = (whole if in_place else own).tolist()
    speed = float(np.hypot(left, ahead))
    return ClipFacts(
        frames,
        fps,
        loop,
        speed * (rig.leg_length / metre if metre else LEG_METRES),
        float(np.degrees(np.arctan2(left, ahead))) if speed > _LIMITS.on_the_spot else None,
        float(np.degrees(heading[-1] - heading[0])),
        in_place,
        tuple(
            Contact(foot, start, end)
            for foot, leg in zip(_feet(rig), planted.T)
            for start, end in runs(leg).tolist()  # intervals from `start` up to `end` reach the frame `end`
        ),
    )


def _read(motion: Motion, rig: Rig) -> tuple[Array, Array, Array]:
    """The hips' rotation and place, and the soles."""
    world, places = forward(motion)
    root = rig.upright_places(places[:, list(rig.anchors)].mean(1))
    soles = rig.soles(world, places) if rig.body.legs else np.zeros((len(motion), 0, 2, 3))
    return rig.body_rotations(world, 1)[:, 0], root, soles


def _feet(rig: Rig) -> list[str]:
    if rig.body.is_human:
        return [rig.body.joints[leg.end].partition("_")[0] for leg in rig.body.legs]
    return [rig.shape.skeleton.names[rig.bones[leg.end]] for leg in rig.body.legs]


def _closes(motion: Motion, rig: Rig, heading: Array, root: Array) -> bool:
    """Whether each joint ends where it began, with the travel and the turn taken out."""
    rows = [0, 1, -2, -1]
    places = rig.upright_places(forward(motion.picked(rows))[1][:, rig.bones[rig.bones >= 0]])
    poses = quat.rotate(quat.about(UP, -heading[rows])[:, None], places - (root[rows] * _LEVEL)[:, None])
    gap, *steps = quat.length(poses[[3, 1, 3]] - poses[[0, 0, 2]]).max(1)
    return bool(gap < _LIMITS.seam + _LIMITS.seam_share * min(steps))


def _ground_velocity(heights: Array, slides: Array, fps: float, loop: bool) -> Array:
    """(intervals, 3): how the ground moves under a clip on the spot.

    A swinging toe can be the lowest point, but only planted feet keep one velocity for long, and share it.
    """
    from scipy.ndimage import median_filter  # Blender's own process loads this module too

    count, none = len(slides), np.zeros((len(slides), 3))
    higher, slides = np.maximum(heights[1:], heights[:-1]).reshape(count, -1), slides.reshape(count, -1, 3) * _LEVEL
    level = min(np.percentile(higher.min(1), 10), _LIMITS.near_floor)
    weights = np.exp(-(((higher - level).clip(0) / _LIMITS.bearing_weight) ** 2))
    reach, support = min(round(_LIMITS.ground_window * fps), count), np.zeros_like(weights)
    widths = _LIMITS.still / 2 + _LIMITS.still_share / 2 * quat.length(slides)
    for shift in range(-reach, reach + 1):
        rows = np.arange(count) + shift
        others = weights[rows % count] * (loop | (rows % count == rows))[:, None]
        apart = quat.length(slides[:, :, None] - slides[rows % count, None]) / widths[..., None]
        support += weights * (others[:, None] / (1 + apart**4)).sum(2)
    best = support.max(1)
    if not len(down := np.flatnonzero((weights.max(1) > 0.5) & (best > np.percentile(best, 75) / 3))):
        return none
    points = support.argmax(1)[down]
    seen, window = slides[down, points], min(reach, len(down)) | 1
    steady = median_filter(seen, (window, 1), mode="wrap" if loop else "reflect")
    ground = np.column_stack([np.interp(np.arange(count), down, axis) for axis in steady.T])
    # Feet that splay, or one that slides alone, are not walking.
    by_leg = [seen[points // 2 == leg].mean(0) for leg in np.unique(points // 2)]
    walks, speeds = len(by_leg) > 1 and min(way @ seen.mean(0) for way in by_leg) > 0, quat.length(ground)
    goes_on = np.median(speeds) > _LIMITS.on_the_spot or speeds.sum() / fps > _LIMITS.few_steps
    return ground if walks and goes_on else none


def _planted(heights: Array, slides: Array, speeds: Array, fps: float, loop: bool) -> Array:
    """(intervals, legs): whether a heel or a toe stays where it is on the ground from one frame to the next."""
    higher = np.maximum(heights[1:], heights[:-1])
    level = higher.min((1, 2), keepdims=True, initial=np.inf).clip(0)
    still = quat.length(slides) < (_LIMITS.still + _LIMITS.still_share * speeds)[:, None, None]
    laps, count = 3 if loop else 1, len(slides)
    planted = np.tile((still & (higher < level + _LIMITS.near_floor)).any(2), (laps, 1))
    ways = np.tile(quat.length(slides).min(2) / fps, (laps, 1))
    for leg, lowest, way in zip(planted.T, np.tile(higher.min(2), (laps, 1)).T, ways.T):
        for start, end in runs(~leg):
            around = lowest[max(start - 2, 0) : end + 2]
            shuffles = np.ptp(around) < _LIMITS.lift and way[start:end].sum() < _LIMITS.shuffle
            leg[start:end] = (shuffles or end - start < _LIMITS.flicker * fps) and 0 < start < end < len(leg)
        for start, end in runs(leg):  # the top of a leap is no foothold, and nor is a clip that hangs in the air
            rests = _LIMITS.foothold * fps <= end - start < len(leg)
            leg[start:end] = rests or lowest[start:end].min() < _LIMITS.near_floor
    return np.asarray(planted[count * (laps // 2) :][:count])
