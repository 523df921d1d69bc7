"""Turning one joint just enough to bring its part of the mesh out of the floor: feet, toes, head and elbows."""

from dataclasses import replace

import numpy as np
import scipy

from ..body.body import FPS, LEFT, UP, BodyMotion
from ..body.human import SIDES
from ..body.skin import Skin
from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import smoothed

_TRIALS = 7
_HAIR = 1e-3  # leg lengths
_TOES, _FOOT, _HEAD, _SPINE, _ARM = np.radians([60, 40, 35, 30, 35])  # the most that each gives way
_EASING = 0.08 * FPS  # frames


def feet_raised(motion: BodyMotion, skin: Skin, points: Array, swinging: Array) -> BodyMotion:
    """So that a longer foot than the performer's does not drag its toes. `swinging` is (frames, legs), from 0 to 1."""
    for side, share in zip(SIDES, swinging.T):
        foot = motion.body.joints.index(f"{side}_foot")
        axes = quat.rotate(motion.rotations[:, foot], -LEFT) * _FOOT * share[:, None]
        motion = _tipped(motion, skin, points, foot, (f"{side}_ball", f"{side}_toes"), axes, 0.05 * FPS)
    return motion


def toes_bent(motion: BodyMotion, skin: Skin, points: Array) -> BodyMotion:
    """So that a foot rolls off over its ball, and not over the tips of stiff toes."""
    for side in SIDES:
        foot, toes = (motion.body.joints.index(f"{side}_{bone}") for bone in ("foot", "toes"))
        bent = -quat.log(quat.relative(motion.rotations[:, foot], motion.rotations[:, toes]))[:, 0]
        axes = quat.rotate(motion.rotations[:, toes], -LEFT) * (_TOES - bent).clip(0, _TOES)[:, None]
        motion = _tipped(motion, skin, points, toes, (f"{side}_tips",), axes, easing=0)
    return motion


def head_raised(motion: BodyMotion, skin: Skin, points: Array, by_spine: bool) -> BodyMotion:
    """A large head props up a body that lies: first at the neck, and then at the waist."""
    joint = motion.body.joints.index("spine" if by_spine else "head")
    axes = quat.cross(quat.rotate(motion.rotations[:, joint], UP), UP) * (_SPINE if by_spine else _HEAD)
    return _tipped(motion, skin, points, joint, ("head",), axes)


def elbows_raised(motion: BodyMotion, skin: Skin, points: Array) -> BodyMotion:
    for side in SIDES:
        shoulder, elbow = (motion.body.joints.index(f"{side}_{bone}") for bone in ("upper_arm", "forearm"))
        axes = quat.cross(quat.unit(points[:, elbow] - points[:, shoulder]), UP) * _ARM
        motion = _tipped(motion, skin, points, shoulder, (f"{side}_elbow",), axes)
    return motion


def _tipped(
    motion: BodyMotion,
    skin: Skin,
    points: Array,
    joint: int,
    parts: tuple[str, ...],
    most: Array,
    easing: float = _EASING,
) -> BodyMotion:
    """By the least share of the rotation vectors `most` that clears the floor, or else that comes nearest to it."""
    if not len(sunk := np.flatnonzero(skin.lowest(motion.rotations, points, *parts).min(1) < 0)):
        return motion
    hanging = [joint]
    for child, parent in enumerate(motion.body.parents):
        hanging += [child] * (parent in hanging)
    main, levels = [its for its in hanging if its < points.shape[1]], []
    for share in np.linspace(0, 1, _TRIALS):
        turns, rotations, places = quat.exp(most[sunk] * share)[:, None], motion.rotations[sunk], points[sunk]
        rotations[:, main] = quat.multiply(turns, rotations[:, main])
        places[:, main] = places[:, [joint]] + quat.rotate(turns, places[:, main] - places[:, [joint]])
        levels.append(skin.lowest(rotations, places, *parts).min(1))
    best = np.maximum.accumulate(levels)
    lacking = np.minimum(best[-1] - _HAIR, 0) - best[:-1]
    shares = np.zeros(len(motion))
    shares[sunk] = (lacking / np.maximum(np.diff(best, axis=0), 1e-9)).clip(0, 1).mean(0)
    shares = scipy.ndimage.maximum_filter1d(shares, round(2.5 * easing) | 1)
    turns = quat.exp(smoothed(most * shares[:, None], easing))[:, None]
    rotations = motion.rotations.copy()
    rotations[:, hanging] = quat.multiply(turns, rotations[:, hanging])
    return replace(motion, rotations=rotations)
