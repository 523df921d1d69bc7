"""Motion from the flat floor, put on the scene's slopes, steps and seats."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.body import FORWARD, FPS, UP, BodyMotion
from ..body.rig import Rig
from ..body.skin import ground_level
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.sampling import ease, runs, smoothed
from .planting import eased_over, leg_points, legs_to, points_on
from .scenery import Seat
from .surfaces import Surface, as_points, on_floor

# Leg lengths.
_SOLE = np.linspace(-0.07, 0.23, 6)  # from the ankle, along a foot from its heel to its tip
_NUDGES = np.array([0, 0.05, -0.05, 0.1, -0.1, 0.16, -0.16])  # that take a foot off the edge of a step
_EVEN = 0.012  # how far the ground under a sole may be from a plane
_OFF_THE_GROUND = 0.04
_HIGHEST_STEP = 0.55  # from one foothold to the next
_HEADROOM, _LEGROOM = 1.9, 1.0  # what is higher above the last foothold is a roof, to the hips and to a foot
_FLESH = 0.12  # between a seat and the hips' joints
_SEATED, _RISEN = 0.75, 0.93  # heights of the hips
_LIFTS = (-0.35, 0.5)  # by which a seat may differ from the one that was captured
_PERCHED = 0.7  # the height of seated hips from which the feet leave the floor
_STEEPEST = 0.7  # rise over run


def level_under(motion: BodyMotion, ground: Surface) -> float:
    """Of the ground that a body which is on it stands on, at its first frame."""
    feet = on_floor(motion.root[0] + motion.points[0, [0, *(leg.end for leg in motion.body.legs)]])
    return float(np.nan_to_num(ground.top(feet, motion.root[0, 1]), neginf=0).mean())


def is_on_ground(motion: BodyMotion, rig: Rig, ground: Surface | None) -> bool:
    """Whether the lower foot keeps coming down to it, or to the flat floor, and never sinks in."""
    if not motion.body.legs:
        return True
    ankles = points_on(motion, rig)[:, [leg.end for leg in motion.body.legs]]
    places = on_floor(ankles)
    levels = ground.top(places, motion.root[:, [1]]) if ground else np.zeros(places.shape)
    gaps = (ankles[..., 1] + rig.floor - rig.stage - np.nan_to_num(levels, neginf=0)).min(1)
    seconds = np.array_split(gaps, max(len(gaps) // round(FPS), 1))
    return bool(max(abs(its.min()) for its in seconds) < _OFF_THE_GROUND)


def on_ground(motion: BodyMotion, rig: Rig, ground: Surface, level: float) -> BodyMotion:
    """Each foot comes down on the ground, and clears it on its way. `level` is about the first one's."""
    assert motion.contacts is not None
    hips = on_floor(motion.root)
    ground = ground.near(hips, 1.5)
    course = _levels_along(ground, hips, level)
    if not motion.body.legs:
        return replace(motion, root=motion.root + np.outer(smoothed(course, 0.2 * FPS), UP))
    points, ends = points_on(motion, rig), [leg.end for leg in motion.body.legs]
    ahead = np.exp(1j * np.angle(on_floor(quat.rotate(motion.rotations[:, ends], FORWARD + UP / 100))))
    feet = [
        _foot(ground, points[:, end], ahead[:, leg], np.any(motion.contacts[:, leg], axis=1), course)
        for leg, end in enumerate(ends)
    ]
    shifts, tilts = (np.stack(parts, axis=1) for parts in zip(*feet))
    upright = ease(motion.root[:, 1] / _SEATED)
    lift = smoothed(upright * shifts[..., 1].mean(1) + (1 - upright) * course, 0.15 * FPS)
    moved = _displaced(motion, points, lift, shifts)
    rotations = moved.rotations.copy()
    for leg, end in enumerate(ends):
        foot = [joint for joint in range(rotations.shape[1]) if end in (joint, motion.body.parents[joint])]
        rotations[:, foot] = quat.multiply(quat.exp(tilts[:, [leg]]), rotations[:, foot])
    return replace(moved, rotations=rotations)


def on_seats(motion: BodyMotion, rig: Rig, seats: Sequence[Seat], floor: Array) -> BodyMotion:
    """While the hips are down on a seat, they are at the height of its top. `floor` is the ground's level by frame."""
    heights, (lift, dangling) = motion.root[:, 1] - floor, np.zeros((2, len(motion)))
    for seat in (seat for seat in seats if seat.top is not None):
        for start, end in runs(heights < _RISEN):
            low, near = heights[start:end], np.abs(on_floor(motion.root[start:end]) - seat.place) < 0.2
            if not (near & (low < _SEATED)).any():
                continue
            seated = np.flatnonzero(near & (low < low[near].min() + 0.08))
            wanted = hips_on(seat.top or 0, rig) - motion.root[start:end, 1][seated]
            if not _LIFTS[0] < np.median(wanted) < _LIFTS[1]:
                way = "high" if wanted[0] > 0 else "low"
                raise PhrasebookError(f'The top of "{seat.name}" is too {way} to sit on: resize it, or choose another.')
            share = ease((_RISEN - low) / max(_RISEN - low[seated].max(), 0.05))
            lift[start:end] = share * np.interp(np.arange(end - start), seated, wanted)
            dangling[start:end] = share**4 * max(np.median(low[seated] + wanted) - _PERCHED, 0)
    if not lift.any():
        return motion
    feet = np.outer(smoothed(dangling, 0.1 * FPS), UP)[:, None].repeat(len(motion.body.legs), 1)
    return _displaced(motion, points_on(motion, rig), smoothed(lift, 0.05 * FPS), feet)


def hips_on(top: float, rig: Rig) -> float:
    """The height of a Body's root on a seat."""
    return top + _FLESH + ground_level(rig) - rig.stage


def _levels_along(ground: Surface, places: Array, level: float) -> Array:
    """Under each place in turn: the highest that is not a roof, or off the ground's edge, the rig's floor."""
    heights, numbers = ground.levels(places)
    order = np.argsort(numbers, kind="stable")
    levels: list[float] = []
    for its in np.split(heights[order], np.searchsorted(numbers[order], np.arange(1, len(places)))):
        below = its[its <= level + _HEADROOM]
        levels.append(level := below.max() if len(below) else its.min() if len(its) and not levels else 0)
    if np.abs(np.diff(levels)).max(initial=0) > _HIGHEST_STEP:
        raise _too_steep(int(np.abs(np.diff(levels)).argmax()))
    return np.array(levels, float)


def _foot(ground: Surface, ankles: Array, ahead: Array, planted: Array, course: Array) -> tuple[Array, Array]:
    """(frames, 3) each: how it is shifted, and tilted as a rotation vector."""

    def under(places: Array, frames: Array) -> Array:
        tops = ground.top(places, (course[frames] + _LEGROOM).reshape(-1, *[1] * (places.ndim - 1)))
        return np.asarray(np.nan_to_num(tops, neginf=0))

    frames, places, stances = np.arange(len(ankles)), on_floor(ankles), runs(planted)
    if not len(stances):
        return np.outer(course, UP), np.zeros_like(ankles)
    flat = np.array([start + ankles[start:end, 1].argmin() for start, end in stances])
    soles = under(places[flat, None, None] + ahead[flat, None, None] * (_NUDGES[:, None] + _SOLE), flat)
    slopes = soles @ (_SOLE - _SOLE.mean()) / (len(_SOLE) * _SOLE.var())
    planes = soles.mean(2, keepdims=True) + slopes[..., None] * (_SOLE - _SOLE.mean())
    even = np.abs(soles - planes).max(2) < _EVEN
    chosen = (np.arange(len(flat)), even.argmax(1))  # where none is even, it stays and stands on the highest
    slopes = slopes[chosen] * even[chosen]
    heights = np.where(even[chosen], soles[chosen].mean(1) - slopes * _SOLE.mean(), soles[chosen].max(1))
    if (steep := (np.abs(slopes) > _STEEPEST) | (np.abs(heights - course[flat]) > _HIGHEST_STEP)).any():
        raise _too_steep(flat[steep][0])
    held = np.hstack(
        [
            as_points(ahead[flat] * _NUDGES[chosen[1]]) + np.outer(heights, UP),
            as_points(-1j * ahead[flat] * np.arctan(slopes)),
        ]
    )
    # The number of the foothold that it is on, and between two, how far it has got.
    edges = (stances - [0, 1]).ravel()
    progress = np.interp(frames, edges, np.arange(len(flat)).repeat(2))
    progress = np.floor(progress) + ease(progress % 1)
    values = np.column_stack([np.interp(progress, np.arange(len(flat)), column) for column in held.T])
    shifts, tilts = values[:, :3], values[:, 3:]
    outside = (frames < edges[0]) | (frames > edges[-1])
    shifts[outside, 1] += (course - course[frames.clip(edges[0], edges[-1])])[outside]
    ends = under((places + on_floor(shifts))[:, None] + ahead[:, None] * _SOLE[[0, 2, -1]], frames)
    slope = (1j * on_floor(tilts) / ahead).real
    sunk = (ends - slope[:, None] * _SOLE[[0, 2, -1]]).max(1) - shifts[:, 1] - ankles[:, 1].clip(0) / 2
    shifts[:, 1] += eased_over(sunk.clip(0) * ~planted) * ease(2 * smoothed(1.0 - planted, 0.03 * FPS) - 1)
    return shifts, tilts


def _too_steep(frame: int) -> PhrasebookError:
    return PhrasebookError(
        f"After {frame / FPS:.1f} seconds the ground rises, drops or ends too sharply to walk on: take another way."
    )


def _displaced(motion: BodyMotion, points: Array, lift: Array, shifts: Array) -> BodyMotion:
    """With the hips lifted and the ankles shifted. Where a planted leg would have to stretch, the hips come down."""
    assert motion.contacts is not None
    hips, knees, ankles = leg_points(motion, points)
    longest = np.maximum(quat.length(ankles - hips), 0.99 * (quat.length(knees - hips) + quat.length(ankles - knees)))
    reach = ankles + shifts - hips
    highest = reach[..., 1] + np.sqrt((longest**2 - np.abs(on_floor(reach)) ** 2).clip(0))
    lift = lift - eased_over(((lift[:, None] - highest).clip(0) * motion.contacts.any(2)).max(1))
    rise = np.outer(lift, UP)
    return replace(legs_to(motion, points, ankles + shifts - rise[:, None]), root=motion.root + rise)
