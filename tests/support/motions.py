"""Synthetic motion with known answers, and the same motion in other guises."""

from dataclasses import replace

import numpy as np

import phrasebook as pb
from phrasebook.motion import quaternions as quat
from phrasebook.motion.kinematics import forward
from phrasebook.motion.sampling import ease
from phrasebook.sample.figure import synthetic_skeleton

GESTURE_FRAMES = 30


def routine(letters, straight=False, seed=0):
    """One second for each letter: a stroke that comes to rest, the same for the same letter.

    It goes round, or else along three `straight` lines, which are the events that the paper assumes. Each letter's is
    the last one's, turned by a fixed angle, so no boundary is stronger than another and the form alone gives the tree.
    """
    skeleton, time = synthetic_skeleton(), np.arange(GESTURE_FRAMES)[:, None, None] / GESTURE_FRAMES
    corners, turn = [0, 1 / 30, 10 / 30, 20 / 30, 29 / 30], 2 * np.pi * ease(time)
    along = np.interp(time, corners, [0, 0, 2, 2, 0]) if straight else 0.6 * (1 - np.cos(turn))
    aside = np.interp(time, corners, [0, 0, 1.3, -1.3, 0]) if straight else 0.9 * np.sin(turn)
    moving = [
        joint
        for joint, name in enumerate(skeleton.names)
        if name.endswith(("spine", "neck", "_arm", "hand", "thigh", "foot"))
    ]
    random = np.random.default_rng(seed)
    (out, other), angles = (
        quat.unit(random.normal(size=(2, len(moving), 3))),
        random.uniform(0.7, 5.6, (len(moving), 1)),
    )
    ways = [quat.rotate(quat.exp(out * angles * ord(letter)), quat.unit(np.cross(out, other))) for letter in letters]
    rotations = quat.identity(len(letters) * GESTURE_FRAMES, len(skeleton))
    rotations[:, moving] = quat.exp(0.35 * np.concatenate([out * along + across * aside for across in ways]))
    return replace(skeleton.at_rest(len(rotations)), rotations=rotations.astype(np.float32)).with_own_sample_poses()


def points_of(motion):
    """Each mapped joint's positions, by its role."""
    places = forward(motion)[1]
    return {role: places[:, motion.skeleton.names.index(bone)] for role, bone in pb.inspect_rig(motion).roles.items()}


def renamed(motion, names):
    return replace(
        motion, skeleton=replace(motion.skeleton, names=tuple(names[name] for name in motion.skeleton.names))
    ).with_own_sample_poses()


def transformed(motion, turn=quat.IDENTITY, scale=1.0):
    """The whole world turned, rest pose and all, and in other units."""
    skeleton = motion.skeleton
    tips = {joint: tuple(quat.rotate(turn, np.array(tip)) * scale) for joint, tip in skeleton.tips.items()}
    skeleton = replace(skeleton, offsets=quat.rotate(turn, skeleton.offsets) * scale, tips=tips)
    rotations = quat.multiply(quat.multiply(turn, motion.rotations), quat.inverse(turn))
    return pb.Motion(
        skeleton, motion.fps, rotations, quat.rotate(turn, motion.translations) * scale
    ).with_own_sample_poses()


def headed(motion, radians):
    turn, rotations = quat.about([0, 1, 0], radians), motion.rotations.copy()
    rotations[:, 0] = quat.multiply(turn, rotations[:, 0])
    return replace(
        motion, rotations=rotations, translations=quat.rotate(turn, motion.translations)
    ).with_own_sample_poses()


def with_rest_pose(motion, turns):
    """The same movement, on a skeleton whose rest pose has these joints turned."""
    skeleton, pose = motion.skeleton, motion.skeleton.at_rest()
    for name, turn in turns.items():
        pose.rotations[0, skeleton.names.index(name)] = turn
    world, parents = forward(pose)[0][0], list(skeleton.parents)
    above = np.where(np.less(parents, 0)[:, None], quat.IDENTITY, world[parents])
    tips = {joint: tuple(quat.rotate(world[joint], np.array(tip))) for joint, tip in skeleton.tips.items()}
    skeleton = replace(skeleton, offsets=quat.rotate(above, skeleton.offsets), tips=tips)
    return replace(
        motion, skeleton=skeleton, rotations=quat.multiply(quat.multiply(above, motion.rotations), quat.inverse(world))
    ).with_own_sample_poses()


def a_posed(motion):
    return with_rest_pose(
        motion, {"left_upper_arm": quat.about([0, 0, -1], 0.8), "right_upper_arm": quat.about([0, 0, 1], 0.8)}
    )


def with_lengths(motion, factors):
    offsets = motion.skeleton.offsets * [
        [next((f for part, f in factors.items() if name.endswith(part)), 1)] for name in motion.skeleton.names
    ]
    return replace(motion.skeleton, offsets=offsets, sample_poses=None)


def write_take(path, words, seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    pb.write_bvh(pb.synthetic_take(words, seed)[0], path)
    return path
