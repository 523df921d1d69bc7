"""Clips that are cut from a take: their keys on whole frames, and their facts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..armature.armature import Armature
from ..armature.baking import keys_in_turn
from ..armature.keys import Keys
from ..body.ground_track import FLOOR
from ..body.rigging import inspect_rig, rig_of
from ..body.root_motion import DRAWN_LEASH, root_keeps_up, travel_on_root, with_followers
from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.sampling import rotations_at, values_at
from ..synthesis.transfer import at_origin
from .contacts import ClipFacts, clip_facts


def leaves_root_behind(armature: Armature, take: Motion, outer_root_moves: bool) -> bool:
    """Whether the rig has a root, and the take does its travelling without it."""
    if inspect_rig(take.skeleton).doubts:
        return False
    rig = rig_of(take.skeleton)
    if armature.outer_root:
        hips = rig.in_world(take, 0)[1]
        return not outer_root_moves and bool(quat.length(hips[:, FLOOR]).max() > DRAWN_LEASH)
    return rig.root is not None and not root_keeps_up(take, rig)


def split_clips(
    armature: Armature, take: Motion, rows: Array, cuts: Sequence[int], fps: float, place: str | None, metre: float
) -> tuple[Keys | None, list[ClipFacts | None]]:
    """The take's fractional `rows` are the frames of one clip after another, and `cuts` their edges.

    `place` is "KEEP", "ORIGIN" or "IN_PLACE". With None, the take's own keys will do, and none are made.
    """
    frames = Motion(take.skeleton, fps, rotations_at(take.rotations, rows), values_at(take.translations, rows))
    clips, doubtful = [frames[start:end] for start, end in pairwise(cuts)], bool(inspect_rig(take.skeleton).doubts)
    if place in ("ORIGIN", "IN_PLACE"):
        clips = [at_origin(clip, place == "IN_PLACE") for clip in clips]
    elif place and not doubtful:
        rig = rig_of(take.skeleton)
        clips = [with_followers(clip if root_keeps_up(clip, rig) else travel_on_root(clip, rig), rig) for clip in clips]
    facts = [None if doubtful else clip_facts(clip, False, metre) for clip in clips]
    if place is None:
        return None, facts
    keys = keys_in_turn(armature, clips, take.skeleton.names, stays=place == "IN_PLACE")
    return keys if doubtful else _without_idle_slides(keys, take), facts


def _without_idle_slides(keys: Keys, take: Motion) -> Keys:
    """Joints that could slide and never do have nearly half of all the curves."""
    skeleton, rig = take.skeleton, rig_of(take.skeleton)
    carriers = {joint for line in rig.carriers for joint in line} | set(rig.followers)
    limbs = {name for joint, name in enumerate(skeleton.names) if joint not in carriers}
    slides = np.abs(keys.values).max(1) > 1e-5 * rig.leg_length
    limbs -= {bone for (bone, channel, _), its in zip(keys.curves, slides) if its and channel == "location"}
    kept = [n for n, (bone, channel, _) in enumerate(keys.curves) if channel != "location" or bone not in limbs]
    return replace(keys, curves=[keys.curves[n] for n in kept], values=keys.values[kept])
