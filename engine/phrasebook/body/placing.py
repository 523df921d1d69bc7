"""Moving a rig's own motion about the floor, with every channel of it otherwise untouched.

Positions here have Y up and are in leg lengths, as a Body's are.
"""

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.sampling import smoothed_line
from .body import UP, twist
from .rig import Rig

FLAT = np.array([1, 0, 1])
_SWAY = 0.35  # seconds: the hips' movement over less than this is sway, which motion in place keeps


def root_track(motion: Motion, rig: Rig) -> tuple[Array, Array]:
    """The heading and the position of the Body's root at each frame."""
    hips = quat.multiply(quat.multiply(rig.upright, _world(motion, int(rig.bones[0]))[0]), rig.corrections[0])
    return twist(hips, 0), rig.upright_places(np.mean([_world(motion, anchor)[1] for anchor in rig.anchors], axis=0))


def placed(motion: Motion, rig: Rig, turn: Array, shift: Array) -> Motion:
    """Turned about the world's origin, and then shifted, by one amount or by one for each frame.

    The change goes to the joint that does the travelling: a root bone, if that is what moves, or else the hips.
    """
    skeleton = motion.skeleton
    rotations, translations = motion.rotations.astype(float), motion.translations.astype(float)
    unright = quat.inverse(rig.upright)
    turn, shift = quat.multiply(quat.multiply(unright, turn), rig.upright), quat.rotate(unright, shift * rig.leg_length)
    for joint in (_traveller(motion, rig, line) for line in _carriers(rig)):
        (above, origin), (rotation, position) = _world(motion, skeleton.parents[joint]), _world(motion, joint)
        rotations[:, joint] = quat.relative(above, quat.multiply(turn, rotation))
        if joint in skeleton.sliding:
            moved = quat.rotate(turn, position) + shift - origin
            translations[:, skeleton.sliding.index(joint)] = quat.rotate(quat.inverse(above), moved)
    return Motion(skeleton, motion.fps, rotations, translations)


def starting_at(motion: Motion, rig: Rig, heading: float, position: Array) -> Motion:
    """With its first live frame facing `heading`, above `position`."""
    return passing_through(motion, rig, motion.first_live_frame, heading, position)


def passing_through(motion: Motion, rig: Rig, frame: int, heading: float, position: Array) -> Motion:
    """With that frame facing `heading`, above `position`."""
    headings, positions = root_track(motion[frame : frame + 1], rig)
    turn = quat.about(UP, heading - headings[0])
    return placed(motion, rig, turn, (position - quat.rotate(turn, positions[0])) * FLAT)


def travel_removed(positions: Array, fps: float) -> Array:
    """What to add to each position so that the body stays above the first."""
    return np.asarray((positions[0] - smoothed_line(positions, _SWAY * fps, round(3 * _SWAY * fps))) * FLAT)


def in_place(motion: Motion, rig: Rig) -> Motion:
    return placed(motion, rig, quat.IDENTITY, travel_removed(root_track(motion, rig)[1], motion.fps))


def _carriers(rig: Rig) -> list[list[int]]:
    """In each tree of the skeleton, the joints with position channels that all of the body hangs from."""
    skeleton, trees = rig.shape.skeleton, dict[int, list[int]]()
    for bone in rig.bones[rig.bones >= 0].tolist():
        trees.setdefault(skeleton.lineage(bone)[0], []).append(bone)
    lines = [skeleton.lineage(rig.shape.fork(*bones)) for bones in trees.values()]
    return [[joint for joint in line if joint in skeleton.sliding] or line[:1] for line in lines]


def _traveller(motion: Motion, rig: Rig, line: list[int]) -> int:
    for joint in line[:-1]:
        if np.ptp(motion.translations[:, motion.skeleton.sliding.index(joint)], axis=0).max() > 0.1 * rig.leg_length:
            return joint
    return line[-1]


def _world(motion: Motion, joint: int) -> tuple[Array, Array]:
    """One joint's rotation and position; the world's own for -1."""
    skeleton, rotation, position = motion.skeleton, quat.identity(len(motion)), np.zeros((len(motion), 3))
    for above in skeleton.lineage(joint) if joint >= 0 else ():
        slides = above in skeleton.sliding
        offset = motion.translations[:, skeleton.sliding.index(above)] if slides else skeleton.offsets[above]
        position = position + quat.rotate(rotation, offset)
        rotation = quat.multiply(rotation, motion.rotations[:, above])
    return rotation, position
