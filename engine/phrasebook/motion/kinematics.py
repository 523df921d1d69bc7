"""Between joints' own rotations and the world's, and two-bone inverse kinematics."""

import numpy as np

from ..common import Array
from . import quaternions as quat
from .motion import Motion
from .sampling import smoothed

_NEARLY_STRAIGHT = 0.6  # radians


def generations(parents: tuple[int, ...]) -> list[tuple[Array, Array]]:
    """The joints of each depth below the roots, with their parents."""
    depths: list[int] = []
    for parent in parents:
        depths.append(depths[parent] + 1 if parent >= 0 else 0)
    layers = [np.flatnonzero(np.equal(depths, depth)) for depth in range(1, max(depths) + 1)]
    return [(layer, np.take(parents, layer)) for layer in layers]


def world_rotations(parents: tuple[int, ...], local: Array) -> Array:
    world = local.copy()
    for joints, above in generations(parents):
        world[:, joints] = quat.multiply(world[:, above], local[:, joints])
    return world


def local_rotations(parents: tuple[int, ...], world: Array) -> Array:
    local = quat.relative(world[:, parents], world)
    roots = np.less(parents, 0)
    local[:, roots] = world[:, roots]
    return local


def world_positions(parents: tuple[int, ...], world: Array, offsets: Array) -> Array:
    """`offsets` is (joints, 3) or (frames, joints, 3)."""
    positions = np.broadcast_to(offsets, (*world.shape[:2], 3)).astype(world.dtype, order="C")
    children = np.greater_equal(parents, 0)
    positions[:, children] = quat.rotate(world[:, np.compress(children, parents)], positions[:, children])
    for joints, above in generations(parents):
        positions[:, joints] += positions[:, above]
    return positions


def rest_positions(parents: tuple[int, ...], offsets: Array) -> Array:
    """(joints, 3), with no joint turned."""
    return np.asarray(world_positions(parents, quat.identity(1, len(parents)), offsets)[0])


def forward(motion: Motion) -> tuple[Array, Array]:
    """Every joint's rotation (frames, joints, 4) and position (frames, joints, 3) in the world."""
    world = world_rotations(motion.skeleton.parents, motion.rotations)
    return world, world_positions(motion.skeleton.parents, world, motion.offsets())


def two_bone_ik(
    hip: Array, knee: Array, ankle: Array, target: Array, hinge: Array, easing: float
) -> tuple[Array, Array]:
    """World rotations to add to the upper and the lower bone so that the ankle goes to `target`.

    The knee bends about `hinge`, and only in its positive sense, so it cannot turn backwards. The change in its
    bend is smoothed over `easing` frames where the leg is nearly straight, since there a hair's reach makes it snap.
    """
    upper, lower = knee - hip, ankle - knee
    a, b = quat.length(upper), quat.length(lower)
    reach = quat.length(target - hip)
    wanted = np.arccos(np.clip((reach**2 - a**2 - b**2) / (2 * a * b), -0.95, 1))
    sine = quat.cross(upper, lower) / (a * b)[..., None]
    sense = np.where(quat.dot(sine, hinge) < 0, -1, 1)
    # A bent leg keeps the plane that it is in; a straight one has none, and takes the hinge's.
    axis = quat.unit(sine * sense[..., None] + 0.02 * hinge)
    present = np.arctan2(quat.dot(sine, axis), quat.dot(upper, lower) / (a * b))
    change, straight = wanted - present, np.exp(-((np.minimum(wanted, np.abs(present)) / _NEARLY_STRAIGHT) ** 2))
    change = np.maximum(change + straight * (smoothed(change, easing) - change), -present)
    bend = quat.exp(axis * change[..., None])
    swing = quat.between(upper + quat.rotate(bend, lower), target - hip)
    return swing, quat.multiply(swing, bend)


def in_world(motion: Motion, joint: int) -> tuple[Array, Array]:
    """One joint's rotation and position; the world's own for -1."""
    skeleton, rotation, position = motion.skeleton, quat.identity(len(motion)), np.zeros((len(motion), 3))
    for above in skeleton.lineage(joint) if joint >= 0 else ():
        slides = above in skeleton.sliding
        offset = motion.translations[:, skeleton.sliding.index(above)] if slides else skeleton.offsets[above]
        position = position + quat.rotate(rotation, offset)
        rotation = quat.multiply(rotation, motion.rotations[:, above])
    return rotation, position


def with_joints_at(motion: Motion, poses: dict[int, tuple[Array, Array]]) -> Motion:
    """With these joints at those rotations and positions in the world. One with no position channels only turns."""
    if not poses:
        return motion
    skeleton = motion.skeleton
    made = Motion(skeleton, motion.fps, motion.rotations.astype(float), motion.translations.astype(float))
    for joint, (rotation, position) in sorted(poses.items()):
        above, origin = in_world(made, skeleton.parents[joint])
        made.rotations[:, joint] = quat.relative(above, rotation)
        if joint in skeleton.sliding:
            made.translations[:, skeleton.sliding.index(joint)] = quat.rotate(quat.inverse(above), position - origin)
    return made
