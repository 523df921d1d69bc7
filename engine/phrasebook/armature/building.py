"""The bones of a new armature for a take."""

from dataclasses import dataclass

import numpy as np

from ..body.model import LEG_METRES
from ..body.rigging import rig_for_grouping
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import rest_positions
from ..motion.model import Motion
from .keys import Keys
from .model import Armature
from .rotation_modes import to_mode

_Y_UP_TO_Z_UP = quat.about([1, 0, 0], np.pi / 2)
_SHORTEST = 0.04  # metres: Blender deletes a bone that has no length


@dataclass(frozen=True)
class Bones:
    """In metres with Z up, at the size of a person."""

    heads: Array
    tails: Array
    scale: float  # metres for each unit of the take
    upright: Array  # the rotation from the take's world to one with Y up


def bones_for(motion: Motion) -> Bones:
    skeleton, rig = motion.skeleton, rig_for_grouping(motion, None)[1]
    scale = LEG_METRES / rig.leg_length
    heads = rest_positions(skeleton.parents, skeleton.offsets)
    reaches = np.zeros_like(heads)
    for joint, children in enumerate(skeleton.children):
        if children:  # towards the middle of the nearest joints that are somewhere else
            onward = [
                heads[child] - heads[joint] if np.any(skeleton.offsets[child]) else rig.shape.onward(child, 0)
                for child in children
            ]
            usable = [way for way in onward if way is not None]
            reaches[joint] = max(usable, key=lambda way: -np.linalg.norm(way - np.mean(usable, 0))) if usable else 0
        else:
            reaches[joint] = skeleton.tips.get(joint, 0.0)
        if np.linalg.norm(reaches[joint]) * scale < 1e-3:
            reaches[joint] = quat.unit(skeleton.offsets[joint] + [0, 1e-9, 0]) * _SHORTEST / scale
    turn = quat.multiply(_Y_UP_TO_Z_UP, rig.upright)
    return Bones(quat.rotate(turn, heads) * scale, quat.rotate(turn, heads + reaches) * scale, scale, rig.upright)


def keys_for_built(motion: Motion, bones: Bones, armature: Armature, order: list[int]) -> Keys:
    """The take on the armature that was built from `bones`, whose bone n is the take's joint `order[n]`."""
    # Nothing but its keys moves the new armature, so each bone's are the joint's own motion, seen in the bone's axes.
    into_bones = quat.relative(quat.multiply(armature.to_y_up, armature.rest_turns), bones.upright)
    turns, skeleton = motion.rotations[:, order], motion.skeleton
    matrices = quat.rotate(into_bones[:, None], np.eye(3)).astype(np.float32)
    turns[..., :3] = (turns[..., :3].swapaxes(0, 1) @ matrices).swapaxes(0, 1)
    values = to_mode("QUATERNION", turns)
    channels = {}
    for bone, (name, joint) in enumerate(zip(armature.names, order)):
        if joint in skeleton.sliding:
            slides = motion.translations[:, skeleton.sliding.index(joint)] - skeleton.offsets[joint]
            channels[name, "location"] = slides @ matrices[bone] * bones.scale
        channels[name, "rotation_quaternion"] = values[:, bone]
    return Keys.of(channels)
