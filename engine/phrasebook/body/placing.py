"""Moving a rig's own motion about the floor, with every channel of it otherwise untouched.

Positions here have Y up and are in leg lengths, as a Body's are.
"""

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import in_world, with_joints_at
from ..motion.motion import Motion
from ..motion.sampling import smoothed_line
from .body import UP, twist
from .rig import Rig
from .root_motion import root_stilled, travel_on_root, with_followers

FLAT = np.array([1, 0, 1])
_SWAY = 0.35  # seconds: the hips' movement over less than this is sway, which motion in place keeps


def root_track(motion: Motion, rig: Rig) -> tuple[Array, Array]:
    """The heading and the position of the Body's root at each frame."""
    turns, positions = rig.in_world(motion, 0)
    return twist(turns, 0), positions


def placed(motion: Motion, rig: Rig, turn: Array, shift: Array) -> Motion:
    """Turned about the world's origin, and then shifted, by one amount or by one for each frame.

    The change goes to the root bone, or with none to the joint that does the travelling.
    """
    travellers = [_traveller(motion, rig, line) for line in rig.carriers] if rig.root is None else [rig.root]
    return moved(motion, rig, travellers, turn, shift)


def moved(motion: Motion, rig: Rig, joints: list[int], turn: Array, shift: Array) -> Motion:
    """The same, by these joints."""
    unright, poses = quat.inverse(rig.upright), {joint: in_world(motion, joint) for joint in joints}
    turn, shift = quat.multiply(quat.multiply(unright, turn), rig.upright), quat.rotate(unright, shift * rig.leg_length)
    poses = {joint: (quat.multiply(turn, its), quat.rotate(turn, at) + shift) for joint, (its, at) in poses.items()}
    return with_followers(with_joints_at(motion, poses), rig)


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


def in_place(motion: Motion, rig: Rig, loop: bool = False) -> Motion:
    """A root bone takes the travel and the heading, and is then held where it starts. Hips only lose their travel."""
    if rig.root is None:
        return placed(motion, rig, quat.IDENTITY, travel_removed(root_track(motion, rig)[1], motion.fps))
    return root_stilled(travel_on_root(motion, rig, loop), rig)


def _traveller(motion: Motion, rig: Rig, line: list[int]) -> int:
    for joint in line[:-1]:
        if np.ptp(motion.translations[:, motion.skeleton.sliding.index(joint)], axis=0).max() > 0.1 * rig.leg_length:
            return joint
    return line[-1]
