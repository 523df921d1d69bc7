"""Poses in the recognition vector's own terms."""

from dataclasses import dataclass

import numpy as np

from phrasebook.body.body import FORWARD, FPS, LEFT, UP
from phrasebook.body.features import AHEAD, HEIGHT, PITCH, ROLL, ROOT, SIDEWAYS, TURN
from phrasebook.common import Array
from phrasebook.meaning.figure import ELBOWS, FEET, HANDS, HEAD, KNEES, POINT_COUNT, X, Y, Z
from phrasebook.motion import quaternions as quat
from phrasebook.motion.quaternions import length
from phrasebook.motion.sampling import rate_of_change


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(length(vectors), 1e-6)[..., None])


def chest_axes(head: Array) -> Array:
    """(frames, 3, 3): the left, up and ahead of a trunk that reaches to the head and is not twisted."""
    up = unit(head)
    ahead = unit(np.cross([1, 0, 0], up))
    return np.stack([np.cross(up, ahead), up, ahead], 1)


def shoulders(head: Array) -> Array:
    """(frames, 2, 3)"""
    return np.asarray(np.array([[0.21, 0.57, 0], [-0.21, 0.57, 0]]) @ chest_axes(head))


@dataclass(frozen=True)
class Controls:
    """A plain figure's pose in each frame. staged.txt explains the controls. A pair is (left, right)."""

    pelvis: Array  # (frames, 3): pitch, roll and yaw
    chest: Array  # (frames, 3): bend, side and twist
    hands: Array  # (frames, 2, 3)
    flare: Array
    legs: Array  # (frames, 2, 3)
    pace: Array


def posed(controls: Controls) -> Array:
    """The recognition vector of a figure that rests on the floor."""
    pitch, roll, yaw = np.radians(controls.pelvis).T
    bend, side, twist = np.radians(controls.chest).T
    rolled = quat.about(FORWARD, -roll)
    pelvis = quat.multiply(rolled, quat.about(LEFT, pitch))
    waist = quat.multiply(pelvis, quat.multiply(quat.about(LEFT, bend), quat.about(FORWARD, -side)))
    chest = quat.multiply(waist, quat.about(UP, twist))
    middle = quat.rotate(pelvis, 0.18 * UP)
    points = np.zeros((len(pitch), POINT_COUNT, 3))
    points[:, HEAD] = middle + quat.rotate(waist, np.array([0, 0.58, 0.03]))
    axes = np.stack([quat.rotate(chest, axis) for axis in np.eye(3)], 1)
    tops = middle[:, None] + np.array([[0.21, 0.4, 0], [-0.21, 0.4, 0]]) @ axes
    points[:, ELBOWS], points[:, HANDS] = reaching(tops, axes, controls.hands, controls.flare)

    thigh, knee, out = np.radians(controls.legs).transpose(2, 0, 1)
    lying = quat.about(FORWARD, -np.sign(roll) * np.maximum(np.abs(roll) - 0.6, 0) * 1.6)[:, None]  # legs follow late

    def bone(ahead: Array, out: Array) -> Array:
        along = [np.sin(out) * [1, -1], -np.cos(ahead) * np.cos(out), np.sin(ahead) * np.cos(out)]
        return np.asarray(0.5 * np.stack(along, -1))

    knees = np.array([[0.1, 0, 0], [-0.1, 0, 0]]) + bone(thigh, out)
    feet = knees + bone(thigh - knee, out * np.cos(knee))
    points[:, KNEES], points[:, FEET] = quat.rotate(lying, knees), quat.rotate(lying, feet)

    vector = np.zeros((len(pitch), ROOT.stop))
    vector[:, HEIGHT] = np.maximum(-points[:, [HEAD, *KNEES, *FEET], Y].min(1), 0.04)
    standing = np.exp(-(points[:, FEET, Y] + vector[:, HEIGHT, None]) / 0.04)[..., None] + 1e-9
    slide = (rate_of_change(points[:, FEET]) * standing).sum(1) / standing.sum(1) * FPS
    vector[:, SIDEWAYS], vector[:, AHEAD] = -slide[:, X], np.where(controls.pace > 0.2, controls.pace, -slide[:, Z])
    vector[:, [ROLL, PITCH]] = quat.rotate(pelvis, UP)[:, [X, Z]]
    vector[:, TURN] = rate_of_change(yaw) * FPS
    return np.column_stack([vector, points.reshape(len(pitch), -1)]).astype(np.float32)


def reaching(tops: Array, axes: Array, hands: Array, flare: Array) -> tuple[Array, Array]:
    """Elbows and hands, for hands that are given as out, up and ahead from the shoulders."""
    upper, lower = 0.33, 0.29
    span = np.clip(length(hands), 0.1, upper + lower - 1e-3)[..., None]
    along, flare = unit(hands), np.clip(flare, 0, 1)[:, None, None]
    pole = np.array([0.1, -1, -0.5]) * (1 - flare) + np.array([1, -0.1, -0.15]) * flare
    across = unit(pole - along * (pole * along).sum(-1, keepdims=True))
    ahead = (span**2 + upper**2 - lower**2) / (2 * span)
    elbows = along * ahead + across * np.sqrt(np.maximum(upper**2 - ahead**2, 0))
    sides = np.array([[1, 1, 1], [-1, 1, 1]])
    return tops + (elbows * sides) @ axes, tops + (along * span * sides) @ axes
