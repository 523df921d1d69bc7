"""Turning one joint just enough to bring its part of the mesh out of the floor: toes, head and elbows."""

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
_TOES, _HEAD, _ARM = np.radians([60, 40, 35])  # the most that each gives way


def toes_bent(motion: BodyMotion, skin: Skin, points: Array) -> BodyMotion:
    """So that a foot rolls off over its ball, and not over the tips of stiff toes."""
    for side in SIDES:
        foot, toes = (motion.body.joints.index(f"{side}_{bone}") for bone in ("foot", "toes"))
        bent = -quat.log(quat.relative(motion.rotations[:, foot], motion.rotations[:, toes]))[:, 0]
        axes = quat.rotate(motion.rotations[:, toes], -LEFT) * (_TOES - bent).clip(0, _TOES)[:, None]
        motion = _tipped(motion, skin, points, toes, f"{side}_toes", axes, easing=0)
    return motion


def head_raised(motion: BodyMotion, skin: Skin, points: Array) -> BodyMotion:
    head = motion.body.joints.index("head")
    axes = quat.cross(quat.rotate(motion.rotations[:, head], UP), UP) * _HEAD
    return _tipped(motion, skin, points, head, "head", axes)


def elbows_raised(motion: BodyMotion, skin: Skin, points: Array) -> BodyMotion:
    for side in SIDES:
        shoulder, elbow = (motion.body.joints.index(f"{side}_{bone}") for bone in ("upper_arm", "forearm"))
        axes = quat.cross(quat.unit(points[:, elbow] - points[:, shoulder]), UP) * _ARM
        motion = _tipped(motion, skin, points, shoulder, f"{side}_elbow", axes)
    return motion


def _tipped(
    motion: BodyMotion, skin: Skin, points: Array, joint: int, part: str, most: Array, easing: float = 0.08 * FPS
) -> BodyMotion:
    """By the least share of the rotation vectors `most` that clears the floor, or else that comes nearest to it."""
    if not len(sunk := np.flatnonzero(skin.lowest(motion.rotations, points, part)[:, 0] < 0)):
        return motion
    hanging = [joint]
    for child, parent in enumerate(motion.body.parents):
        hanging += [child] * (parent in hanging)
    main, levels = [its for its in hanging if its < points.shape[1]], []
    for share in np.linspace(0, 1, _TRIALS):
        turns, rotations, places = quat.exp(most[sunk] * share)[:, None], motion.rotations[sunk], points[sunk]
        rotations[:, main] = quat.multiply(turns, rotations[:, main])
        places[:, main] = places[:, [joint]] + quat.rotate(turns, places[:, main] - places[:, [joint]])
        levels.append(skin.lowest(rotations, places, part)[:, 0])
    best = np.maximum.accumulate(levels)
    # Of each step that raises it, as much as is still needed.
    needed = (-best[:-1] / np.maximum(np.diff(best, axis=0), 1e-3)).clip(0, 1) * (np.diff(best, axis=0) / 1e-3).clip(
        0, 1
    )
    shares = np.zeros(len(motion))
    shares[sunk] = needed.mean(0)
    shares = smoothed(scipy.ndimage.maximum_filter1d(shares, round(2.5 * easing) | 1), easing)
    rotations = motion.rotations.copy()
    rotations[:, hanging] = quat.multiply(quat.exp(most * shares[:, None])[:, None], rotations[:, hanging])
    return replace(motion, rotations=rotations)
