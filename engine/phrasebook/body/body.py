"""Body, the value that stands between all rigs of one kind, and BodyMotion."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import local_rotations, world_positions
from ..motion.sampling import smoothed

FPS = 30.0
LEFT, UP, FORWARD = np.eye(3)
LEG_METRES = 0.85  # an adult's thigh and shin: what settings in metres take one leg length to be
_HEADING_SMOOTHING = 0.1  # seconds; carries the heading through the upside-down instant of a cartwheel


def twist(rotations: Array, smoothing_frames: float) -> Array:
    """Radians about the vertical, without wrapping: a heading that lying down leaves defined."""
    y, w = rotations[:, 1].astype(float), rotations[:, 3].astype(float)
    sine, cosine = smoothed(np.stack([2 * y * w, w * w - y * y], 1), smoothing_frames).T
    return np.unwrap(np.arctan2(sine, cosine))


class Limb(NamedTuple):
    upper: int
    lower: int
    end: int
    hinge: tuple[float, ...]  # the axis about which the lower bone bends, in the upper bone's axes


@dataclass(frozen=True, eq=False)
class Body:
    """Joints at rest, parents first, in leg lengths, with Y up and facing +Z. Joint 0 is the root."""

    name: str
    joints: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: Array
    mid_range: Array  # (joints, 4): each joint's rotation near the middle of its range
    grouped: tuple[tuple[int, int], ...]  # (above, below): the pairs of bones whose angle the grouping rules read
    watched: tuple[int, ...]  # the joints whose positions recognition reads
    markers: Array  # (watched, 3): the point on each that is read, from the joint
    mirror: tuple[int, ...]  # each joint's twin on the other side; empty if the body has no sides
    legs: tuple[Limb, ...]  # the chains that touch the ground
    emphasis: float = 1.0  # what grouping magnifies positions by, so that a body of small movements is still cut

    def __len__(self) -> int:
        return len(self.joints)

    @property
    def is_human(self) -> bool:
        return self.name == "human"

    def same_kind(self, other: "Body") -> bool:
        """Whether one is the other, or the other with finer joints added."""
        shared = min(len(self), len(other))
        return self.name == other.name and self.joints[:shared] == other.joints[:shared]

    @cached_property
    def lower_body(self) -> Array:
        """Whether each joint is the root or part of a leg."""
        tops = {leg.upper for leg in self.legs}
        lower = [False] * len(self)
        for joint, parent in enumerate(self.parents[1:], 1):
            lower[joint] = joint in tops or lower[parent]
        return np.array([True, *lower[1:]])


@dataclass(frozen=True, eq=False)
class BodyMotion:
    """A Body's motion, at FPS. A root height of zero is where the ankles of a standing body are."""

    body: Body
    rotations: Array  # (frames, joints, 4), in the world's axes
    root: Array  # (frames, 3)
    covered: Array  # (joints,): whether the source had the joint
    contacts: Array | None = None  # (frames, legs, 2): whether the heel and the toe are planted
    offsets: Array | None = None  # (frames, joints, 3), where the joints of a rig's own Body slide

    def __len__(self) -> int:
        return len(self.root)

    def __getitem__(self, frames: slice) -> "BodyMotion":
        contacts, offsets = (None if rows is None else rows[frames] for rows in (self.contacts, self.offsets))
        return BodyMotion(self.body, self.rotations[frames], self.root[frames], self.covered, contacts, offsets)

    @cached_property
    def heading(self) -> Array:
        return twist(self.rotations[:, 0], _HEADING_SMOOTHING * FPS)

    @cached_property
    def unturn(self) -> Array:
        """(frames, 4): the rotation that takes the heading out."""
        return quat.about(UP, -self.heading).astype(self.rotations.dtype)

    @cached_property
    def points(self) -> Array:
        """(frames, joints, 3): positions from the root, in the world's axes."""
        return world_positions(
            self.body.parents, self.rotations, self.body.offsets if self.offsets is None else self.offsets
        )

    @cached_property
    def marks(self) -> Array:
        """(frames, watched, 3): the watched points, from the root and with the heading taken out."""
        watched = list(self.body.watched)
        points = self.points[:, watched]
        if self.body.markers.any():
            points = points + quat.rotate(self.rotations[:, watched], self.body.markers.astype(points.dtype))
        return quat.rotate(self.unturn[:, None], points)

    def pose(self) -> Array:
        """(frames, joints, 4): each joint's own rotation; the root's is its lean, without the heading."""
        pose = local_rotations(self.body.parents, self.rotations)
        pose[:, 0] = quat.multiply(self.unturn, pose[:, 0])
        return pose

    def mirrored(self) -> "BodyMotion":
        twins, uppers = list(self.body.mirror), [leg.upper for leg in self.body.legs]
        contacts = None if self.contacts is None else self.contacts[:, [uppers.index(twins[u]) for u in uppers]]
        rotations = self.rotations[:, twins] * np.array([1, -1, -1, 1], self.rotations.dtype)
        flip = np.array([-1, 1, 1], self.root.dtype)
        offsets = None if self.offsets is None else self.offsets[:, twins] * flip
        return BodyMotion(self.body, rotations, self.root * flip, self.covered[twins], contacts, offsets)
