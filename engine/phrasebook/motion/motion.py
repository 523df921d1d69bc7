"""Skeleton and Motion."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..common import Array, PhrasebookError
from . import quaternions as quat

ROTATION_CHANNELS = ("Zrotation", "Xrotation", "Yrotation")
POSITION_CHANNELS = ("Xposition", "Yposition", "Zposition")
MAX_JOINTS = 2000
_SAMPLE_POSES = 64
_LONGEST_LEAP = 6  # frames
OPENING_FRAMES = 4 * _LONGEST_LEAP  # that tell whether a take starts with a calibration pose


def sample_frames(first: int, end: int) -> Array:
    return np.unique(np.linspace(first, end - 1, _SAMPLE_POSES).round().astype(int))


class Flesh(NamedTuple):
    """Points of the mesh that a skeleton deforms."""

    places: Array  # (points, 3), at rest
    joints: Array  # (points, influences)
    weights: Array  # (points, influences), which add up to one


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Joints, parents first. As in BVH, every joint's axes are the world's when all rotations are zero."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for a root
    offsets: Array  # (joints, 3), from the parent, at rest
    channels: tuple[tuple[str, ...], ...]  # as BVH names them
    tips: dict[int, tuple[float, ...]] = field(default_factory=dict)  # End Sites: joint -> offset
    # Poses from all over the take that the skeleton came with. Offsets alone cannot say which way is up, where the
    # floor is or how an elbow bends, and a slice of the take must answer these as the whole does.
    sample_poses: "Motion | None" = None
    roles: dict[str, str] | None = None  # the user's own bone map, Body joint -> bone; empty for "not a human"
    flesh: Flesh | None = None  # with it, new motion stands on its mesh and not on its bones

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def sliding(self) -> list[int]:
        """The joints that have position channels."""
        return [joint for joint, kinds in enumerate(self.channels) if any(kind in POSITION_CHANNELS for kind in kinds)]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.names]
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                children[parent].append(joint)
        return children

    @cached_property
    def signature(self) -> str:
        """The same for all takes on one skeleton, whoever performed them and whatever order the bones come in."""
        bones = sorted(
            (name, self.names[parent] if parent >= 0 else "") for name, parent in zip(self.names, self.parents)
        )
        return hashlib.sha256(repr(bones).encode()).hexdigest()[:16]

    def lineage(self, joint: int) -> list[int]:
        """The joints from the root down to this one."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def at_rest(self, frames: int = 1, fps: float = 30.0) -> "Motion":
        return Motion(self, fps, quat.identity(frames, len(self)), np.tile(self.offsets[self.sliding], (frames, 1, 1)))

    def is_copy_of(self, other: "Skeleton") -> bool:
        def values(skeleton: Skeleton) -> list[object]:
            poses = skeleton.sample_poses
            arrays = [
                skeleton.offsets,
                *([poses.rotations, poses.translations] if poses else []),
                *(skeleton.flesh or ()),
            ]
            bones = [skeleton.names, skeleton.parents, skeleton.channels, skeleton.tips, skeleton.roles]
            return [*bones, *(array.tobytes() for array in arrays)]

        return values(self) == values(other)

    def scale_to(self, other: "Skeleton") -> float | None:
        """How many times larger the other is, if it has the very same bones."""
        if self.signature != other.signature or len(set(self.names)) < len(self):
            return None
        fixed = np.greater_equal(self.parents, 0)
        ours, theirs = self.offsets[fixed], other.offsets[[other.names.index(name) for name in self.names]][fixed]
        scale = float(np.linalg.norm(theirs) / np.linalg.norm(ours)) if ours.any() else 1.0
        return scale if np.allclose(ours * scale, theirs, atol=1e-4 * np.abs(theirs).max(initial=0)) else None


@dataclass(frozen=True, eq=False)
class Motion:
    """A take. `len(take)` counts its frames and `take[a:b]` is a part of it."""

    skeleton: Skeleton
    fps: float
    rotations: Array  # (frames, joints, 4), each in its parent's axes
    translations: Array  # (frames, sliding joints, 3), in place of their offsets

    def __len__(self) -> int:
        return len(self.rotations)

    def __getitem__(self, frames: slice) -> "Motion":
        if not isinstance(frames, slice) or (frames.step or 1) < 1:
            raise PhrasebookError("A take is cut with a range of frames that runs forwards, such as take[30:120].")
        return Motion(self.skeleton, self.fps / (frames.step or 1), self.rotations[frames], self.translations[frames])

    @staticmethod
    def joined(parts: Sequence["Motion"]) -> "Motion":
        """One after another, on the first one's skeleton."""
        rotations = np.concatenate([part.rotations for part in parts])
        translations = np.concatenate([part.translations for part in parts])
        return Motion(parts[0].skeleton, parts[0].fps, rotations, translations)

    def picked(self, frames: Array | Sequence[int]) -> "Motion":
        return replace(self, rotations=self.rotations[frames], translations=self.translations[frames])

    def offsets(self) -> Array:
        """(frames, joints, 3): where each joint is in its parent's axes."""
        offsets = np.tile(self.skeleton.offsets.astype(self.rotations.dtype), (len(self), 1, 1))
        offsets[:, self.skeleton.sliding] = self.translations
        return offsets

    @cached_property
    def first_live_frame(self) -> int:
        """Past any opening calibration pose, and the few frames over which a filter has smeared the leap from it."""
        if len(self) < 3:
            return 0
        opening = self.rotations[:OPENING_FRAMES]
        turns = quat.angle(opening[1:], opening[:-1])
        steps = turns.sum(1)
        usual = np.median(steps[1:])
        if turns[0].max() < 0.25 or steps[0] < 3 * usual:  # radians in one frame
            return 0
        leaping = steps[:_LONGEST_LEAP] > max(2.5 * usual, 0.1 * steps[0])
        return int(np.argmin(leaping)) or 1

    def with_roles(self, roles: dict[str, str] | None) -> "Motion":
        """The same motion, with a bone map of the user's own. None asks for the automatic one."""
        return replace(self, skeleton=replace(self.skeleton, roles=roles))

    def with_own_sample_poses(self, all_live: bool = False) -> "Motion":
        """The same motion, on a skeleton that remembers poses from it. `all_live` is for poses picked from a take."""
        if not len(self):
            return self
        frames = sample_frames(0 if all_live else self.first_live_frame, len(self))
        poses = replace(self.picked(frames), skeleton=replace(self.skeleton, sample_poses=None))
        return replace(self, skeleton=replace(self.skeleton, sample_poses=poses))


def skeleton_of(rig: Motion | Skeleton) -> Skeleton:
    if not isinstance(rig, Motion | Skeleton):
        raise PhrasebookError("The rig must be a Motion or a Skeleton: read one with read_bvh.")
    return rig.skeleton if isinstance(rig, Motion) else rig
