"""From a planted Body's motion to the rig's own, at the rate that is wanted."""

from dataclasses import replace

import numpy as np

from ..body.body import BodyMotion
from ..body.retarget_to_rig import driven_bones, to_rig
from ..body.rig import Rig
from ..body.rigging import rig_of
from ..body.root_motion import root_poses, with_followers, with_root
from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.sampling import ease, rotations_at, values_at

_EASING = 0.3  # seconds


def on_rig(motion: BodyMotion, rig: Rig, frames: Array, fps: float) -> tuple[Motion, tuple[str, ...]]:
    """These fractional frames of it, and the names of the bones that it decides."""
    sampled = replace(
        motion, rotations=rotations_at(motion.rotations, frames), root=values_at(motion.root, frames), contacts=None
    )
    return to_rig(sampled, rig, fps), tuple(rig.shape.skeleton.names[bone] for bone in driven_bones(motion, rig))


def eased_from(motion: Motion, pose: Motion, at_end: bool = False) -> Motion:
    """With its first frame, or its last, exactly the one frame of `pose`, and the difference dying away.

    A root bone goes on as it does in the motion, whatever carries the pose.
    """
    frame, lasting = -1 if at_end else 0, min(_EASING * motion.fps, max(len(motion) - 1, 1))
    if (rig := rig_of(motion.skeleton)).root is not None:
        pose = with_root(pose, rig, root_poses(motion.picked([frame]), rig))
    weights = 1 - ease(np.arange(len(motion)) / lasting)
    weights = weights[::-1] if at_end else weights
    near, rotations = np.flatnonzero(weights), motion.rotations.copy()
    turns = quat.log(quat.relative(motion.rotations[frame], pose.rotations[0]))
    rotations[near] = quat.multiply(rotations[near], quat.exp(turns * weights[near, None, None]))
    translations = motion.translations + (pose.translations[0] - motion.translations[frame]) * weights[:, None, None]
    return with_followers(Motion(motion.skeleton, motion.fps, rotations, translations), rig)
