"""A new armature for a take: its bones, and their keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..body.body import FORWARD, LEG_METRES, UP
from ..body.rig import Rig
from ..body.rigging import BoneMaps, rig_for_grouping, with_remembered_roles
from ..common import Array
from ..motion import quaternions as quat
from ..motion.bvh_reader import read_bvh
from ..motion.kinematics import rest_positions
from ..motion.motion import Motion
from .keys import Keys
from .rotation_modes import to_mode

_Y_UP_TO_Z_UP = quat.about([1, 0, 0], np.pi / 2)
_SHORTEST = 0.04  # metres: Blender deletes a bone that has no length


@dataclass(frozen=True)
class NewArmature:
    """In metres with Z up, at the size of a person."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    heads: Array
    tails: Array
    z_axes: Array
    fps: float
    numbered_keys: Keys  # in which each bone is called by its number

    def keys(self, names: Sequence[str]) -> Keys:
        """For the names that the bones have got: Blender shortens long ones, and tells twins apart."""
        curves = [(names[int(bone)], channel, index) for bone, channel, index in self.numbered_keys.curves]
        return replace(self.numbered_keys, curves=curves)


def new_armature(take: str | Path | Motion, bone_maps: BoneMaps) -> NewArmature:
    motion = with_remembered_roles(take if isinstance(take, Motion) else read_bvh(take), bone_maps)
    skeleton, rig = motion.skeleton, rig_for_grouping(motion, None)[1]
    scale, to_world = LEG_METRES / rig.leg_length, quat.multiply(_Y_UP_TO_Z_UP, rig.upright)
    heads = quat.rotate(to_world, rest_positions(skeleton.parents, skeleton.offsets)) * scale
    reaches = quat.rotate(to_world, np.array([_reach(rig, joint, scale) for joint in range(len(skeleton))])) * scale
    rests = quat.between(UP, reaches)  # a bone lies along its own Y
    keys = _keys(motion, quat.relative(rests, to_world), scale)
    z_axes = quat.rotate(rests, FORWARD)
    return NewArmature(skeleton.names, skeleton.parents, heads, heads + reaches, z_axes, motion.fps, keys)


def _reach(rig: Rig, joint: int, scale: float) -> Array:
    """From a joint to its bone's tail: the most central of the nearest joints that are somewhere else."""
    skeleton = rig.shape.skeleton
    offsets, children, reach = skeleton.offsets, skeleton.children[joint], np.array(skeleton.tips.get(joint, 0.0))
    onward = [offsets[child] if offsets[child].any() else rig.shape.onward(child, 0) for child in children]
    if len(ways := np.array([way for way in onward if way is not None])):
        reach = ways[quat.length(ways - ways.mean(0)).argmin()]
    if np.linalg.norm(reach) * scale < 1e-3:
        return quat.unit(offsets[joint] + 1e-9 * UP) * _SHORTEST / scale
    return reach


def _keys(motion: Motion, into_bones: Array, scale: float) -> Keys:
    """Nothing but its keys moves the armature, so each bone's are its joint's own motion, seen in the bone's axes."""
    skeleton, turns, channels = motion.skeleton, motion.rotations.copy(), {}
    matrices = quat.rotate(into_bones[:, None], np.eye(3)).astype(np.float32)
    turns[..., :3] = (turns[..., :3].swapaxes(0, 1) @ matrices).swapaxes(0, 1)
    for joint, rotations in enumerate(to_mode("QUATERNION", turns).swapaxes(0, 1)):
        if joint in skeleton.sliding:
            slides = motion.translations[:, skeleton.sliding.index(joint)] - skeleton.offsets[joint]
            channels[str(joint), "location"] = slides @ matrices[joint] * scale
        channels[str(joint), "rotation_quaternion"] = rotations
    return Keys.of(channels)
