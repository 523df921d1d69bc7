"""Retargeting, from a Body's motion to a rig's."""

from dataclasses import dataclass

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import generations
from ..motion.motion import Motion
from .body import FPS, UP, BodyMotion
from .placing import moved, root_track
from .rig import Rig


def to_rig(motion: BodyMotion, rig: Rig, fps: float = FPS) -> Motion:
    """Frame for frame, with the travel on the hips.

    Bones that `driven_bones` does not list keep the first pose of the rig's own take.
    """
    skeleton, plan = rig.shape.skeleton, _plan(rig, motion.covered)
    unright = quat.inverse(rig.upright)
    turned = quat.multiply(unright, motion.rotations.astype(float))
    wanted = quat.multiply(quat.slerp(turned[:, plan.first], turned[:, plan.second], plan.shares), plan.corrections)
    local = np.tile(plan.idle, (len(motion), 1, 1))
    world, posed = local.copy(), np.isin(np.arange(len(skeleton)), plan.posed)
    world[:, plan.posed] = local[:, plan.posed] = wanted
    for joints, above in generations(skeleton.parents):
        aimed = posed[joints]
        local[:, joints[aimed]] = quat.relative(world[:, above[aimed]], world[:, joints[aimed]])
        world[:, joints[~aimed]] = quat.multiply(world[:, above[~aimed]], local[:, joints[~aimed]])
    made = Motion(skeleton, fps, local, np.tile(rig.shape.offsets[skeleton.sliding], (len(motion), 1, 1)))
    root = motion.root + rig.stage * UP
    return moved(made, rig, [line[-1] for line in rig.carriers], quat.IDENTITY, root - root_track(made, rig)[1])


def driven_bones(motion: BodyMotion, rig: Rig) -> list[int]:
    """The skeleton's joints that the motion decides: those that it poses, their IK helpers, and all above them."""
    return _plan(rig, motion.covered).driven


@dataclass(frozen=True)
class _Plan:
    """Each posed bone takes the rotation that lies `share` of the way from one joint of the Body to a second."""

    posed: list[int]
    first: list[int]
    second: list[int]
    shares: Array
    corrections: Array
    driven: list[int]
    idle: Array  # the local rotations of all other bones


def _plan(rig: Rig, covered: Array) -> _Plan:
    shape, body = rig.shape, rig.whole_body
    # A main joint that the source lacks follows its parent. A fine one is left alone.
    joints = [j for j, has in enumerate(covered) if rig.bones[j] >= 0 and (has or j < len(rig.body))]
    rows = {int(rig.bones[joint]): (joint, joint, 0.0, quat.inverse(rig.corrections[joint])) for joint in joints}
    neutral = rig.neutral_turns
    in_limb = np.zeros(len(body), bool)
    for joint, parent in enumerate(body.parents[1:], 1):
        in_limb[joint] = in_limb[parent] or (bool(body.mirror) and body.mirror[joint] != joint)

    def like(bone: int, joint: int) -> Array:
        return quat.multiply(
            quat.inverse(rig.corrections[joint]), quat.relative(neutral[rig.bones[joint]], neutral[bone])
        )

    top = shape.fork(*rows)
    if top >= 0:  # where the legs and the spine hang from a bone above the hips, that bone turns with the hips
        rows.setdefault(top, (0, 0, 0.0, like(top, 0)))
    for joint in joints[1:]:
        parent = int(rig.sources[body.parents[joint]])
        extra = shape.between(shape.fork(rig.bones[parent], rig.bones[joint]), rig.bones[joint])[:-1]
        for n, bone in enumerate(extra if not in_limb[joint] else (), 1):  # a longer spine or neck shares the bend
            rows.setdefault(bone, (parent, joint, n / (len(extra) + 1), like(bone, joint)))
    driven = sorted({joint for bone in (*rows, *rig.followers) for joint in shape.skeleton.lineage(bone)})
    idle = shape.sample_poses.rotations[0].astype(float)
    idle[driven] = rig.neutral[driven]
    first, second, shares, corrections = zip(*rows.values())
    return _Plan(list(rows), list(first), list(second), np.array(shares), np.array(corrections), driven, idle)
