"""Choosing the Body that a skeleton maps to."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..common import PhrasebookError
from ..motion.motion import Motion, Skeleton, skeleton_of
from .bone_map import BoneMap, map_bones
from .calibration import calibrate
from .carriers import OBJECT
from .creature import own_rig
from .human import HUMAN
from .rig import Rig
from .shape import Shape

BoneMaps = dict[str, dict[str, str]]  # the user's corrections, by Skeleton.signature


@dataclass(frozen=True)
class RigReport:
    """How a skeleton is understood."""

    human: bool
    roles: dict[str, str]  # Body joint -> bone
    missing: tuple[str, ...]  # joints of the human Body that it lacks, fingers aside
    doubts: tuple[str, ...]
    root: str | None = None  # the bone that carries the travel, where that is not the hips


def inspect_rig(rig: Motion | Skeleton) -> RigReport:
    skeleton = skeleton_of(rig)
    bone_map = _mapped(skeleton)[1]
    roles = {role: skeleton.names[joint] for role, joint in bone_map.joints.items()}
    missing = tuple(role for role in HUMAN.joints if roles and role not in roles)
    root = None if bone_map.doubts else _calibrated(skeleton).root
    return RigReport(bool(roles), roles, missing, bone_map.doubts, None if root is None else skeleton.names[root])


def with_remembered_roles(motion: Motion, bone_maps: BoneMaps) -> Motion:
    """Unless it has a map already."""
    skeleton = motion.skeleton
    roles = bone_maps.get(skeleton.signature)
    fits = skeleton.roles is None and roles is not None and set(roles.values()) <= {*skeleton.names, "", OBJECT}
    return motion.with_roles(roles) if fits else motion


def rig_of(skeleton: Skeleton) -> Rig:
    """The rig for work that depends on the bone map, which is refused while that is in doubt."""
    if doubts := _mapped(skeleton)[1].doubts:
        raise PhrasebookError(
            f"The bone map is in doubt because {' and '.join(doubts)}: "
            "check and confirm it in the Rig panel, or give one with Motion.with_roles."
        )
    return _calibrated(skeleton)


def rig_for_grouping(motion: Motion, bones: Collection[str] | None) -> tuple[Motion, Rig]:
    """The human rig where the map is sure. Otherwise one that needs no map, of the bones that move.

    With `bones`, all others are held at rest in the motion that comes back.
    """
    skeleton = motion.skeleton
    if bones is None:
        shape, bone_map = _mapped(skeleton)
        if bone_map.joints and not bone_map.doubts:
            return motion, _calibrated(skeleton)
    else:
        if not bones or (unknown := [bone for bone in bones if bone not in skeleton.names]):
            cause = f"The skeleton has no bone {unknown[0]!r}" if bones else "No bone is selected"
            raise PhrasebookError(f"{cause}: choose the bones to segment by.")
        chosen, rest = np.isin(skeleton.names, list(bones)), skeleton.at_rest()
        rotations = np.where(chosen[:, None], motion.rotations, rest.rotations.astype(np.float32))
        slides = chosen[skeleton.sliding, None]
        translations = np.where(slides, motion.translations, rest.translations.astype(np.float32))
        motion = Motion(skeleton, motion.fps, rotations, translations).with_own_sample_poses()
        shape = Shape(motion.skeleton)
    return motion, own_rig(shape, shape.moving)


@lru_cache(maxsize=32)
def _calibrated(skeleton: Skeleton) -> Rig:
    shape, bone_map = _mapped(skeleton)
    return calibrate(shape, bone_map.joints) if bone_map.joints else own_rig(shape)


@lru_cache(maxsize=32)
def _mapped(skeleton: Skeleton) -> tuple[Shape, BoneMap]:
    shape = Shape(skeleton)
    return shape, map_bones(shape)
