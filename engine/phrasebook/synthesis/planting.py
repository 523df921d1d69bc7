"""Feet that stay where they are put, on the target rig's own proportions."""

from dataclasses import replace

import numpy as np
import scipy

from ..body.body import FPS, LEFT, UP, BodyMotion
from ..body.human import ARM, SIDES, TRUNK
from ..body.placing import FLAT
from ..body.rig import Rig
from ..body.skin import Skin, both, skin_of
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import two_bone_ik, world_positions
from ..motion.sampling import ease, rate_of_change, runs, smoothed
from .tipping import elbows_raised, feet_raised, head_raised, toes_bent

_ON_THE_FLOOR = 0.13  # leg lengths: a planted foot that is higher stands on something
_MOST_HELD = 0.36  # leg lengths that a foot is held away from where the pose has it
_MOST_DROP = 0.06  # leg lengths that the hips come down to keep a foot planted
_SUNK = 0.02  # leg lengths below a standing ankle, at which the flesh round a joint meets the floor
_FOLDED = 0.26  # leg lengths from a hip to the floor under its ankle, with the knee bent as far as it goes
_HAND, _SOLE = 0.2, 0.07  # leg lengths from a wrist to the fingertips, and from a standing ankle to the floor
_RESTING = 0.15  # leg lengths: a hip or a knee that is lower than this, by half, lies on the floor
_STEP_HEIGHT = 0.05
_STEP, _SHUFFLE = round(0.35 * FPS), 0.06  # frames of a step that is made up, and leg lengths that need none
_SWING_HEIGHT, _SWING_SPEED = 0.02, 1.0  # leg lengths by which a sole clears the floor, at this many a second
_LIFTING = 0.05 * FPS  # frames in which it does so
_EDGE = 0.02 * FPS  # frames over which a foot is taken hold of and let go


def grounded(motion: BodyMotion, rig: Rig) -> BodyMotion:
    """With the root going where the planted feet carry it, and at the height that puts them on the floor."""
    if not motion.body.legs or len(motion) < 3:
        return motion
    assert motion.contacts is not None
    soles, frames = _soles(motion, rig, points_on(motion, rig)), np.arange(len(motion))
    held = motion.contacts[1:] & motion.contacts[:-1]
    slides, counts = (np.diff(soles, axis=0) * held[..., None]).sum((1, 2)), held.sum((1, 2))
    drift = smoothed(slides / np.maximum(counts, 1)[:, None], 0.07 * FPS)
    root = motion.root - np.vstack([np.zeros(3), drift.cumsum(0)]) * FLAT
    lowest = _lowest_planted(soles, motion.contacts)
    if (down := lowest < _ON_THE_FLOOR).any():
        root = root - np.outer(smoothed(np.interp(frames, frames[down], lowest[down]), 0.12 * FPS), UP)
    return replace(motion, root=root)


def planted(motion: BodyMotion, rig: Rig, fixed: tuple[int, ...] = ()) -> BodyMotion:
    """With each planted foot held still by two-bone IK, and nothing under the floor: of the mesh, or else the bones.

    `fixed` are two frames at which the feet are where they must be. A foot that has to get from one to the other steps.
    """
    legs, skin = motion.body.legs, skin_of(rig)
    if not legs or len(motion) < 3:
        return motion
    points = points_on(motion, rig)
    motion = _lifted(motion, _clearance(motion, points, skin))
    motion = _stepping(motion, _soles(motion, rig, points), *fixed) if fixed else motion
    if skin is None:
        return _hands_above_the_floor(*_feet_held(motion, rig, fixed), skin)
    if skin.lowest(motion.rotations, points_on(motion, rig), "head").min() < 0:
        for by_spine in (False, True):
            motion = head_raised(motion, skin, points_on(motion, rig), by_spine)
        motion = _out_of_the_floor(motion, rig, skin, "head")
    swinging = _swinging(motion, points)
    motion = _feet_held(feet_raised(motion, skin, points_on(motion, rig), swinging), rig, fixed)[0]
    motion = _on_its_soles(toes_bent(motion, skin, points_on(motion, rig)), rig, skin, _SWING_HEIGHT * swinging)
    motion = elbows_raised(motion, skin, points_on(motion, rig))
    return _hands_above_the_floor(motion, points_on(motion, rig), skin)


def _lifted(motion: BodyMotion, heights: Array) -> BodyMotion:
    return replace(motion, root=motion.root + np.outer(heights, UP))


def _out_of_the_floor(motion: BodyMotion, rig: Rig, skin: Skin, part: str) -> BodyMotion:
    sunk = -skin.lowest(motion.rotations, points_on(motion, rig), part)[:, 0]
    return _lifted(motion, eased_over(sunk.clip(0)))


def _swinging(motion: BodyMotion, points: Array) -> Array:
    """(frames, legs): from 0 for a foot that is planted or rests, to 1 for one that is on its way."""
    assert motion.contacts is not None
    speeds = quat.length(rate_of_change(points[:, [leg.end for leg in motion.body.legs]])) * FPS
    free = ~motion.contacts.any(2)
    return np.asarray(free * ease(2 * smoothed(free.astype(float), _LIFTING) - 1) * ease(speeds / _SWING_SPEED))


def _stepping(motion: BodyMotion, soles: Array, first: int, last: int) -> BodyMotion:
    """With a step for each foot that would slide between those frames: when it moves most, and the others stand."""
    assert motion.contacts is not None
    contacts, starts = motion.contacts.copy(), np.arange(first + 2, last - _STEP - 1)
    for leg in range(contacts.shape[1]) if len(starts) else ():
        down, drift = np.asarray(contacts.any(2)), _drift(soles[:, leg], contacts[:, leg])
        if down[first : last + 1, leg].all() and np.linalg.norm((drift[last] - drift[first]) * FLAT) > _SHUFFLE:
            frames = starts[:, None] + np.arange(_STEP)
            moves = quat.length(rate_of_change(soles[:, leg])).sum(1)[frames].sum(1) * down[frames].all((1, 2))
            contacts[frames[moves.argmax()], leg] &= not moves.any()
    return replace(motion, contacts=contacts)


def _feet_held(motion: BodyMotion, rig: Rig, fixed: tuple[int, ...]) -> tuple[BodyMotion, Array]:
    assert motion.contacts is not None
    points = points_on(motion, rig)
    legs = zip(_soles(motion, rig, points).swapaxes(0, 1), motion.contacts.swapaxes(0, 1))
    return _reaching(motion, points, np.stack([_held(*leg, fixed) for leg in legs], axis=1))


def _reaching(motion: BodyMotion, points: Array, offsets: Array) -> tuple[BodyMotion, Array]:
    """With the ankles moved by (frames, legs, 3), and the places that the joints above the legs then have."""
    assert motion.contacts is not None
    hips, knees, ankles = leg_points(motion, points)
    targets = ankles + offsets

    # Where a leg would have to stretch, the hips come down instead.
    longest = np.maximum(quat.length(ankles - hips), 0.995 * (quat.length(knees - hips) + quat.length(ankles - knees)))
    lacking = np.maximum(quat.length(targets - hips) - longest, 0) * motion.contacts.any(2)
    drop = np.outer(eased_over(lacking.max(1).clip(0, _MOST_DROP)), UP)
    return replace(legs_to(motion, points, targets + drop[:, None]), root=motion.root - drop), points - drop[:, None]


def leg_points(motion: BodyMotion, points: Array) -> list[Array]:
    """The hips, the knees and the ankles, each (frames, legs, 3)."""
    return [points[:, list(joints)] for joints in list(zip(*motion.body.legs))[:3]]


def legs_to(motion: BodyMotion, points: Array, targets: Array) -> BodyMotion:
    """Bent so that the ankles are at the targets."""
    legs, (hips, knees, ankles) = motion.body.legs, leg_points(motion, points)
    uppers, lowers = [leg.upper for leg in legs], [leg.lower for leg in legs]
    hinges = quat.rotate(motion.rotations[:, uppers], np.array([leg.hinge for leg in legs]))
    swing, bend = two_bone_ik(hips, knees, ankles, targets, hinges, easing=0.05 * FPS)
    rotations = motion.rotations.copy()
    rotations[:, uppers] = quat.multiply(swing, rotations[:, uppers])
    rotations[:, lowers] = quat.multiply(bend, rotations[:, lowers])
    return replace(motion, rotations=rotations)


def _on_its_soles(motion: BodyMotion, rig: Rig, skin: Skin, clearance: Array) -> BodyMotion:
    """Bending the legs and toes has changed the mesh: what is left between each foot and the floor is taken up."""
    assert motion.contacts is not None
    for _ in range(2):
        points = points_on(motion, rig)
        heels, balls, toes = (skin.lowest(motion.rotations, points, *both(part)) for part in ("heel", "ball", "toes"))
        lowest = np.minimum(np.minimum(heels, balls), toes) - clearance
        down = motion.contacts.any(2) & (lowest < _ON_THE_FLOOR / 2)
        rises = np.maximum(smoothed(np.where(down | (lowest < 0), -lowest, 0), _EDGE), -lowest)
        motion = _reaching(motion, points, rises[..., None] * UP)[0]
        motion = _out_of_the_floor(motion, rig, skin, "trunk")  # raising a kneeling foot presses its knee down
    return motion


def _hands_above_the_floor(motion: BodyMotion, points: Array, skin: Skin | None) -> BodyMotion:
    """Longer arms than the performer's would reach through it."""
    if not motion.body.is_human:
        return motion
    shoulders, elbows, wrists = ([motion.body.joints.index(f"{side}_{bone}") for side in SIDES] for bone in ARM[1:])
    fingers = quat.rotate(motion.rotations[:, wrists], np.outer([1, -1], LEFT) * _HAND)[..., 1]
    tips = points[:, wrists, 1] + fingers.clip(max=0) + _SOLE
    sunk = -(skin.lowest(motion.rotations, points, *both("hand")) if skin else tips).clip(max=0)
    if not sunk.any():
        return motion
    targets = points[:, wrists] + np.stack([eased_over(side) for side in sunk.T], axis=1)[..., None] * UP
    hinges = quat.rotate(motion.rotations[:, shoulders], np.outer([-1, 1], UP))
    swing, bend = two_bone_ik(points[:, shoulders], points[:, elbows], points[:, wrists], targets, hinges, 0.05 * FPS)
    rotations = motion.rotations.copy()
    rotations[:, shoulders] = quat.multiply(swing, rotations[:, shoulders])
    rotations[:, elbows] = quat.multiply(bend, rotations[:, elbows])
    return replace(motion, rotations=rotations)


def footholds(motion: BodyMotion, rig: Rig) -> Array:
    """The height of the lowest planted heel or toe, at each frame that has one."""
    assert motion.contacts is not None
    lowest = _lowest_planted(_soles(motion, rig, points_on(motion, rig)), motion.contacts)
    return np.asarray(lowest[lowest < np.inf])


def _lowest_planted(soles: Array, contacts: Array) -> Array:
    """Infinite at a frame with none."""
    return np.asarray(np.where(contacts, soles[..., 1], np.inf).min((1, 2), initial=np.inf))


def _clearance(motion: BodyMotion, points: Array, skin: Skin | None) -> Array:
    """How far a human must be raised to keep the trunk and knees out of the floor, and the heels out of the hips."""
    body = motion.body
    if not body.is_human:
        return np.zeros(len(motion))
    hips, knees, ankles = (list(joints) for joints in list(zip(*body.legs))[:3])
    lowest = points[:, [*range(len(TRUNK)), *knees], 1].min(1)
    folded = (_FOLDED - quat.length(points[:, hips] - points[:, ankles] * FLAT).min(1)) * (
        points[:, 0, 1] > _FOLDED / 2
    )
    if skin is None:
        return eased_over(np.maximum(np.maximum(-lowest - _SUNK, folded), 0))
    gap = np.minimum(skin.lowest(motion.rotations, points, "trunk")[:, 0], _RESTING)
    resting = ease(2 - 2 * lowest / _RESTING)  # a thinner body than the performer's comes down to the floor
    return eased_over(np.maximum(-gap * np.where(gap > 0, resting, 1), np.where(folded > 0, folded, -np.inf)))


def eased_over(needed: Array) -> Array:
    """At least as much at every frame, with no sudden change."""
    return smoothed(scipy.ndimage.maximum_filter1d(needed, round(0.2 * FPS) | 1), 0.08 * FPS)


def points_on(motion: BodyMotion, rig: Rig) -> Array:
    turns = motion.rotations[:, rig.sources[: len(rig.body)]].astype(float)  # a joint that the rig lacks cannot bend
    return np.asarray(world_positions(rig.body.parents, turns, rig.proportions) + motion.root[:, None])


def _soles(motion: BodyMotion, rig: Rig, points: Array) -> Array:
    """With a mesh, a foot rolls over the back of its heel, and each height is the mesh's above the floor."""
    ends = [leg.end for leg in motion.body.legs]
    soles = rig.soles_from(points[:, ends], motion.rotations[:, ends])
    if skin := skin_of(rig):
        soles[:, :, 0] += quat.rotate(motion.rotations[:, ends], skin.heels)
        for end, part in enumerate(("heel", "ball")):
            soles[:, :, end, 1] = skin.lowest(motion.rotations, points, *both(part))
    return soles


def _drift(soles: Array, contacts: Array) -> Array:
    """(frames, 3): how far one foot has slid. It rolls over the toe where that is planted, and else over the heel."""
    steps, both = np.diff(soles, axis=0), contacts[1:] & contacts[:-1]
    return np.vstack([np.zeros(3), np.where(both[:, 1:], steps[:, 1], steps[:, 0]).cumsum(0)])


def _held(soles: Array, contacts: Array, fixed: tuple[int, ...]) -> Array:
    """(frames, 3): what to add to one ankle."""
    drift, lowest = _drift(soles, contacts), soles[..., 1].min(1)
    offsets, stances = np.zeros_like(drift), runs(contacts[:, 0] | contacts[:, 1])
    for start, end in stances:
        at = [frame for frame in fixed if start <= frame < end] or slice(start, end)
        offset = (drift[at].mean(0) - drift[start:end]) * FLAT
        offsets[start:end] = offset / np.maximum(quat.length(offset) / _MOST_HELD, 1)[:, None]
        if lowest[start:end].min() < _ON_THE_FLOOR:
            offsets[start:end, 1] = -lowest[start:end].clip(max=_ON_THE_FLOOR)
    for start, end in runs(~contacts[:, 0] & ~contacts[:, 1]) if len(stances) else ():
        before, after = offsets[start - 1 if start else end], offsets[end if end < len(offsets) else start - 1]
        share = np.arange(1, end - start + 1) / (end - start + 1)
        offsets[start:end] = before + (after - before) * ease(share)[:, None]
        if start and end < len(offsets):  # a foot that goes somewhere is lifted on the way
            way = np.linalg.norm((soles[end, 0] + after - soles[start - 1, 0] - before) * FLAT)
            wanted = _STEP_HEIGHT * min(way / 0.2, 1, (end - start) / (0.3 * FPS))
            lift = max(wanted - (lowest + offsets[:, 1])[start:end].max(), 0)
            offsets[start:end, 1] += lift * np.sin(np.pi * share) ** 2
    offsets[:, 1] = np.maximum(offsets[:, 1], -lowest)
    return smoothed(offsets, _EDGE)
