"""A take on a rig with a root bone, as games have."""

import numpy as np

import phrasebook as pb
from phrasebook.motion.kinematics import forward

HELPERS = {"ik_foot_l": "left_foot", "ik_hand_gun": "right_hand"}


def rooted(motion, name="Reference"):
    """Under a still joint on the floor, which also holds two IK helpers."""
    old, roles = motion.skeleton, pb.inspect_rig(motion).roles
    rest = forward(old.at_rest())[1][0][[old.names.index(roles[role]) for role in HELPERS.values()]]
    skeleton = pb.Skeleton(
        (name, *old.names, *HELPERS),
        (-1, *(parent + 1 for parent in old.parents), 0, 0),
        np.vstack([np.zeros(3), old.offsets, rest]),
        (old.channels[0], *old.channels, *old.channels[:1] * 2),
        {joint + 1: tip for joint, tip in old.tips.items()},
    )
    made = skeleton.at_rest(len(motion), motion.fps)
    made.rotations[:, 1:-2], made.translations[:, 1:-2] = motion.rotations, motion.translations
    return made.with_own_sample_poses()
