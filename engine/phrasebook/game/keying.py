"""A clip's keys, on whole frames, together with its facts."""

from collections.abc import Collection

import numpy as np

from ..armature.armature import Armature
from ..armature.baking import keys_for
from ..armature.keys import Keys
from ..motion.motion import Motion
from ..motion.sampling import resampled, rotations_at, values_at
from .contacts import ClipFacts, clip_facts


def keyed_clip(
    armature: Armature, motion: Motion, bones: Collection[str], fps: float, loop: bool, stays: bool, metre: float
) -> tuple[Keys, ClipFacts]:
    """At `fps`. A loop is stretched by up to half a frame, so that it keeps its last pose."""
    if abs(motion.fps / fps - 1) > 1e-6 and loop:
        frames = np.linspace(0, len(motion) - 1, max(round((len(motion) - 1) * fps / motion.fps), 1) + 1)
        rows = rotations_at(motion.rotations, frames), values_at(motion.translations, frames)
        motion = Motion(motion.skeleton, fps, *rows)
    elif abs(motion.fps / fps - 1) > 1e-6:
        motion = resampled(motion, fps)
    return keys_for(armature, motion, bones, loop, stays), clip_facts(motion, loop, metre)
