"""The synthetic performer's skeleton, and how a pose is put on it."""

import numpy as np

from ..body.body import LEFT, LEG_METRES, UP
from ..body.human import HUMAN
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import two_bone_ik
from ..motion.motion import POSITION_CHANNELS, ROTATION_CHANNELS, Motion, Skeleton

ANKLE_HEIGHT = 0.09  # leg lengths, as all lengths in this package are
HIP_WIDTH = 0.11
_TIPS = {
    "head": (0, 0.22, 0),
    "left_hand": (0.2, 0, 0),
    "right_hand": (-0.2, 0, 0),
    "left_toes": (0, 0, 0.08),
    "right_toes": (0, 0, 0.08),
}


def synthetic_skeleton() -> Skeleton:
    """The standard human, in metres, standing on the floor."""
    offsets = HUMAN.offsets * LEG_METRES
    offsets[0, 1] = (1 + ANKLE_HEIGHT) * LEG_METRES
    channels = (POSITION_CHANNELS + ROTATION_CHANNELS, *[ROTATION_CHANNELS] * (len(HUMAN) - 1))
    tips = {HUMAN.joints.index(name): tuple(LEG_METRES * value for value in tip) for name, tip in _TIPS.items()}
    return Skeleton(HUMAN.joints, HUMAN.parents, offsets, channels, tips)


def posed(fps: float, hips: Array, heading: Array, ankles: Array, splay: Array, turns: dict[str, Array]) -> Motion:
    """Heights are from the level of a standing ankle. `turns` are rotations of the upper body.

    `ankles`, (frames, 2, 3), are as seen from under the hips, and `splay` is each foot's turn from their heading.
    """
    rotations = quat.identity(len(hips), len(HUMAN))
    rotations[:, 0] = quat.about(UP, heading)
    for name, turn in turns.items():
        rotations[:, HUMAN.joints.index(name)] = turn
    for leg, ankle, turn in zip(HUMAN.legs, ankles.swapaxes(0, 1), splay.T):
        hip = hips * UP + HUMAN.offsets[leg.upper]
        thigh, shin = two_bone_ik(hip, hip - UP / 2, hip - UP, ankle, LEFT, easing=0)
        rotations[:, leg.upper], rotations[:, leg.lower] = thigh, quat.relative(thigh, shin)
        rotations[:, leg.end] = quat.relative(shin, quat.about(UP, turn))
    travel = (hips + ANKLE_HEIGHT * UP)[:, None] * LEG_METRES
    return Motion(
        synthetic_skeleton(), fps, rotations.astype(np.float32), travel.astype(np.float32)
    ).with_own_sample_poses()


def arm(side: str, lift: Array, swing: Array, elbow: Array, roll: Array) -> dict[str, Array]:
    """Radians: out from the side, forwards, the elbow's bend, and the upper arm's turn outwards."""
    sign = 1 if side == "left" else -1
    hanging = quat.multiply(quat.about([0, 0, sign], lift - np.pi / 2), quat.about(-LEFT, roll))
    return {
        f"{side}_upper_arm": quat.multiply(quat.about(-LEFT, swing), hanging),
        f"{side}_forearm": quat.about(-sign * UP, elbow),
    }
