"""From an armature's evaluated matrices, or straight from its keys, to Motion."""

import numpy as np

from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.kinematics import local_rotations
from ..motion.model import Motion
from .model import Armature


def motion_from_matrices(armature: Armature, poses: Array, worlds: Array, fps: float) -> Motion:
    """`poses` is (frames, the Skeleton's bones, 4, 4) and `worlds` the object's matrix at each frame."""
    if abs(np.linalg.det(armature.world)) < 1e-18:
        raise PhrasebookError("The armature is scaled to nothing: give it a size.")
    skeleton, bones, up = armature.skeleton, list(armature.joints), armature.to_y_up
    poses = (np.linalg.inv(armature.world) @ worlds)[:, None] @ poses
    rest = quat.multiply(up, armature.rest_turns[bones])
    world = quat.multiply(quat.multiply(up, quat.from_matrix(poses[..., :3, :3])), quat.inverse(rest))
    places, sliding = quat.rotate(up, poses[..., :3, 3]), np.array(skeleton.sliding)
    above = np.take(skeleton.parents, sliding)
    inner = quat.rotate(quat.inverse(world[:, above]), places[:, sliding] - places[:, above])
    translations = np.where((above >= 0)[:, None], inner, places[:, sliding])
    return Motion(
        skeleton, fps, local_rotations(skeleton.parents, world).astype(np.float32), translations.astype(np.float32)
    )


def motion_from_channels(armature: Armature, locations: Array, rotations: list[Array], fps: float) -> Motion:
    """For a rig that is nothing but its keys. Each bone's `rotations` are in its own mode."""
    skeleton = armature.skeleton
    basis = np.empty((len(locations), len(skeleton), 4), np.float32)
    for mode in set(armature.modes):
        bones = [bone for bone, its in enumerate(armature.modes) if its == mode]
        basis[:, bones] = from_mode(mode, np.stack([rotations[bone] for bone in bones], axis=1))
    rest = quat.multiply(armature.to_y_up, armature.rest_turns).astype(np.float32)
    basis[..., :3] = quat.rotate(rest, basis[..., :3])  # the same turns, in axes that are the world's at rest
    translations = skeleton.offsets[skeleton.sliding] + quat.rotate(
        rest[skeleton.sliding], locations[:, skeleton.sliding]
    )
    return Motion(skeleton, fps, basis, translations.astype(np.float32))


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
        return np.concatenate(
            [2 * np.unwrap(np.arctan2(quat.dot(turns[..., :3], axes), turns[..., 3]), axis=0)[..., None], axes], -1
        )
    return quat.to_euler(mode[::-1], turns)[..., [mode[::-1].index(axis) for axis in "XYZ"]]
