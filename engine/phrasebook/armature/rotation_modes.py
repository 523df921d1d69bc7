"""Blender's rotation modes, to and from quaternions."""

import numpy as np

from ..common import Array
from ..motion import quaternions as quat


def rotation_property(mode: str) -> str:
    return {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(mode, "rotation_euler")


def from_mode(mode: str, values: Array) -> Array:
    """Blender's "XYZ" turns about X first, which is the intrinsic order backwards."""
    if mode == "QUATERNION":
        return np.where(values.any(-1, keepdims=True), quat.unit(np.roll(values, -1, axis=-1)), quat.IDENTITY)
    if mode == "AXIS_ANGLE":
        return quat.exp(quat.unit(values[..., 1:]) * values[..., :1])
    return quat.from_euler(mode[::-1], values[..., ["XYZ".index(axis) for axis in mode[::-1]]])


def to_mode(mode: str, turns: Array) -> Array:
    """The values of Blender's channels, with no flip or jump from one frame to the next."""
    turns = quat.continuous(np.concatenate([quat.nearest(turns[:1], quat.IDENTITY), turns[1:]]))
    if mode == "QUATERNION":
        return np.roll(turns, 1, axis=-1)
    if mode == "AXIS_ANGLE":
        sines = quat.length(turns[..., :3])[..., None]
        axes = quat.continuous(np.where(sines > 1e-9, quat.unit(turns[..., :3]), [0, 1, 0]))
        angles = 2 * np.unwrap(np.arctan2(quat.dot(turns[..., :3], axes), turns[..., 3]), axis=0)
        return np.concatenate([angles[..., None], axes], -1)
    return quat.to_euler(mode[::-1], turns)[..., [mode[::-1].index(axis) for axis in "XYZ"]]
