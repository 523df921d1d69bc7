"""From an armature's evaluated matrices, or straight from its keys, to Motion."""

import numpy as np

from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.kinematics import local_rotations
from ..motion.motion import OPENING_FRAMES, Motion, sample_frames
from .armature import Armature
from .rotation_modes import from_mode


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
    rotations = local_rotations(skeleton.parents, world)
    return Motion(skeleton, fps, rotations.astype(np.float32), translations.astype(np.float32))


def motion_from_channels(armature: Armature, locations: Array, rotations: list[Array], fps: float) -> Motion:
    """For a rig that is nothing but its keys. Each bone's `rotations` are in its own mode."""
    skeleton = armature.skeleton
    basis = np.empty((len(locations), len(skeleton), 4), np.float32)
    for mode in set(armature.modes):
        bones = [bone for bone, its in enumerate(armature.modes) if its == mode]
        basis[:, bones] = from_mode(mode, np.stack([rotations[bone] for bone in bones], axis=1))
    rest = quat.multiply(armature.to_y_up, armature.rest_turns).astype(np.float32)
    basis[..., :3] = quat.rotate(rest, basis[..., :3])  # the same turns, in axes that are the world's at rest
    sliding = skeleton.sliding
    translations = skeleton.offsets[sliding] + quat.rotate(rest[sliding], locations[:, sliding])
    return Motion(skeleton, fps, basis, translations.astype(np.float32))


def sample_rows(count: int) -> Array:
    """The rows that a skeleton's sample poses need: some from all over an action, and its opening."""
    return np.union1d(np.arange(min(OPENING_FRAMES, count)), sample_frames(0, count))


def sample_poses_from(sampled: Motion, count: int) -> Motion:
    """`sampled` is the `sample_rows` of an action of `count` rows."""
    rows = sample_rows(count)
    live = (rows >= sampled.first_live_frame) & np.isin(rows, sample_frames(0, count))
    return sampled.picked(np.flatnonzero(live)).with_own_sample_poses(all_live=True)
