"""A small pack of keyed clips, on a rig with a root bone and a hand slot that slides. Lengths are in leg lengths."""

from dataclasses import replace

import numpy as np

import phrasebook as pb
from phrasebook.body.body import LEG_METRES
from phrasebook.motion import quaternions as quat
from phrasebook.motion.kinematics import forward
from phrasebook.motion.motion import POSITION_CHANNELS, ROTATION_CHANNELS
from phrasebook.motion.sampling import ease
from phrasebook.sample.figure import HIP_WIDTH, arm, posed

FPS = 24
TOY_LEG = 0.18  # metres
HEIGHT = 2 * LEG_METRES
WALK, JOG, SPRINT = (26, 0.7, 0.6), (16, 0.7, 0.3), (12, 0.8, 0.25)  # frames, the foot's way back, its share of them


def speed_of(gait):
    """Metres a second."""
    frames, way, share = gait
    return way * LEG_METRES * FPS / (frames * share)


def clip(frames, height=0.95, back=0.0, lift=0.0, reach=0.0, stance=0.0, heading=0.0, ankles=None):
    """Each number is a constant, or a function of the share of the clip that has gone."""
    time = np.linspace(0, 1, frames + 1)
    height, back, lift, reach, stance, heading = (
        value(time) if callable(value) else np.full(len(time), value)
        for value in (height, back, lift, reach, stance, heading)
    )
    feet = np.stack([np.column_stack([0 * time + x, lift, back]) for x in (HIP_WIDTH, -HIP_WIDTH)], axis=1)
    feet = feet + (0 if ankles is None else ankles(time))
    feet = quat.rotate(quat.about([0, 1, 0], -stance)[:, None], feet)
    turns = arm("left", 0 * time + 0.15, 0.2 * reach, 0 * time + 0.3, 0 * time)
    turns |= arm("right", 0 * time + 0.15, reach, 0 * time + 0.3, 0 * time)
    hips = np.column_stack([0 * time, height, -back])
    return _rigged(posed(FPS, hips, stance + heading, feet, np.zeros((len(time), 2)), turns), slot=0.2 * reach)


def gait(frames, way, share, bearing=1.0):
    def ankles(time):
        phases = (time[:, None] + [0, 0.5]) % 1
        swing = np.clip((phases - share) / (1 - share), 0, 1)
        ahead = way * (0.5 - np.minimum(phases / share, 1) + ease(swing))
        return np.stack(
            [0 * ahead, 0.2 * np.sin(np.pi * swing) ** 0.7 * (swing > 0) * (swing < 1), bearing * ahead], -1
        )

    return clip(frames, height=0.88, reach=lambda time: 0.5 * np.cos(2 * np.pi * time), ankles=ankles)


def wave(middle, size):
    return lambda time: middle + size * np.sin(np.pi * time) ** 2


def going(start, end):
    return lambda time: start + (end - start) * ease(time)


def clips():
    at_ease, seated, aloft = {"stance": -0.25}, {"height": 0.55, "back": 0.4}, {"height": 1.3, "lift": 0.55}

    def between(frames, first, last):
        usual = {"height": 0.95, "back": 0, "lift": 0, "stance": 0}
        return clip(frames, **{key: going(first.get(key, its), last.get(key, its)) for key, its in usual.items()})

    return {
        "Rig|Idle_Loop": clip(40, height=wave(0.95, -0.03), **at_ease),
        "Rig|Walk_Loop": gait(*WALK),
        "Rig|Jog_Fwd_Loop": gait(*JOG),
        "Rig|Sprint_Loop": gait(*SPRINT),
        "Rig|Sitting_Enter": between(25, at_ease, seated),
        "Rig|Sitting_Idle_Loop": clip(30, reach=wave(0, 0.2), **seated),
        "Rig|Sitting_Exit": between(19, seated, at_ease),
        "Rig|Jump_Start": between(9, at_ease, aloft),
        "Rig|Jump_Loop": clip(36, reach=wave(0, 0.3), **aloft),
        "Rig|Jump_Land": between(11, aloft, at_ease),
        # It opens as abruptly as a calibration pose ends.
        "Rig|Attack_A": clip(21, reach=lambda time: 2.5 * np.interp(time, [0, 0.05, 1], [0, 1, 0]), **at_ease),
        "Rig|Attack_B": clip(17, reach=wave(0, -1.2), height=wave(0.95, -0.2), **at_ease),
        "Rig|T-Pose": _rigged(pb.synthetic_take("wave")[0].skeleton.at_rest(20, FPS), np.zeros(20)),
    }


def mixed(first, second, shares):
    rotations = quat.slerp(first.rotations, second.rotations, shares[:, None])
    translations = first.translations + (second.translations - first.translations) * shares[:, None, None]
    return replace(second, rotations=rotations, translations=translations)


def toy(frames, swing):
    """Each of its limbs is one bone."""
    names = ("root", "leg-left", "leg-right", "torso", "arm-left", "arm-right", "head")
    offsets = [[0, 0, 0], *([x, TOY_LEG, 0] for x in (0.08, -0.08, 0)), [0.1, 0.11, 0], [-0.1, 0.11, 0], [0, 0.17, 0]]
    channels = (POSITION_CHANNELS + ROTATION_CHANNELS,) * len(names)
    made = pb.Skeleton(names, (-1, 0, 0, 0, 3, 3, 3), np.array(offsets), channels).at_rest(frames + 1, FPS)
    angles = np.outer(np.sin(np.linspace(0, 2 * np.pi, frames + 1)), [0, swing, -swing, 0, -0.3, 0.3, 0])
    return replace(made, rotations=quat.about([1, 0, 0], angles)).with_own_sample_poses()


def library_of(path, takes):
    library = pb.Library(path)
    named = [pb.Take(name, take, source="pack.glb", part=name) for name, take in takes.items()]
    assert not library.add_takes(named, from_names=True).failed
    library.train()
    return library


def points(motion):
    return forward(motion)[1]


def on_its_root(motion):
    """Each joint's place as seen from the root bone."""
    turns, places = forward(motion)
    return quat.rotate(quat.inverse(turns[:, :1]), places - places[:, :1])


def _rigged(motion, slot):
    old, count = motion.skeleton, len(motion)
    sliding = POSITION_CHANNELS + ROTATION_CHANNELS
    skeleton = pb.Skeleton(
        ("root", *old.names, "slot"),
        (-1, *(parent + 1 for parent in old.parents), old.names.index("right_hand") + 1),
        np.vstack([np.zeros(3), old.offsets, [-0.1, 0, 0]]),
        (sliding, *old.channels, sliding),
        {joint + 1: tip for joint, tip in old.tips.items() if old.names[joint] != "right_hand"},
    )
    made = skeleton.at_rest(count, motion.fps)
    rotations, translations = made.rotations.copy(), made.translations.copy()
    rotations[:, 1:-1], rotations[:, -1] = motion.rotations, quat.about([1, 0, 0], 5 * slot)
    translations[:, 1], translations[:, 2, 2] = motion.translations[:, 0], slot
    return replace(made, rotations=rotations, translations=translations).with_own_sample_poses()
