"""The bones that are no part of the body: the root that carries it, and the helpers that follow its limbs."""

import numpy as np

from ..common import Array, PhrasebookError
from ..motion.kinematics import rest_positions
from .names import words_of
from .shape import Shape

ROOT = "root"  # its key in a bone map, where "" says that there is none
OBJECT = "<object>"  # and this that the armature object, which is no joint of the skeleton, is the root
_BELOW_HIPS = 0.4  # leg lengths, at least, for a bone on the floor
_SAME_PLACE = 0.02  # leg lengths


def carriers_of(shape: Shape, bones: list[int]) -> list[list[int]]:
    """In each tree of the skeleton, the joints with position channels that all of these bones hang from."""
    skeleton, trees = shape.skeleton, dict[int, list[int]]()
    for bone in bones:
        trees.setdefault(skeleton.lineage(bone)[0], []).append(bone)
    lines = [skeleton.lineage(shape.fork(*its)) for its in trees.values()]
    return [[joint for joint in line if joint in skeleton.sliding] or line[:1] for line in lines]


def root_among(shape: Shape, carriers: list[list[int]], rise: Array) -> int | None:
    """The user's choice, or else the topmost on the floor, by preference one that is called so.

    `rise` points up, and gives heights in leg lengths.
    """
    names, above_hips = shape.skeleton.names, carriers[0][:-1] if len(carriers) == 1 else []
    if (chosen := (shape.skeleton.roles or {}).get(ROOT)) is not None:
        if chosen in ("", OBJECT):
            return None
        if chosen not in [names[joint] for joint in above_hips]:
            raise PhrasebookError(
                f"The bone map takes {chosen!r} for the root, but the root must be a bone that the hips hang from, "
                "and both must be free to change place: choose another, or none."
            )
        return names.index(chosen)
    heights, hips = np.vstack([shape.rest[None], shape.places]) @ rise, carriers[0][-1]
    low = [joint for joint in above_hips if (heights[:, hips] - heights[:, joint]).max() > _BELOW_HIPS]
    return min(low, key=lambda joint: ROOT not in words_of(names[joint]), default=None)


def followers_of(shape: Shape, ends: list[int], bones: list[int], leg_length: float) -> dict[int, int]:
    """Each IK helper that rests on one of these hands, feet or toes without hanging from its limb, and that bone."""
    skeleton = shape.skeleton
    helpers = [joint for joint in skeleton.sliding if "ik" in words_of(skeleton.names[joint])]
    if not helpers:
        return {}
    rest, found = rest_positions(skeleton.parents, skeleton.offsets), {}
    body = {joint for bone in bones for joint in skeleton.lineage(bone)}
    for helper in set(helpers) - body:
        gaps = np.linalg.norm(rest[ends] - rest[helper], axis=1)
        if gaps.min() < _SAME_PLACE * leg_length and (end := ends[gaps.argmin()]) not in skeleton.lineage(helper):
            found[helper] = end
    return dict(sorted(found.items()))
