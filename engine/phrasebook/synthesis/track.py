"""Track: motion as the synthesis vector, which says how a body travels and not where it is, so any two can join."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ..body.body import FPS, UP, Body, BodyMotion
from ..body.features import reaches
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import world_rotations
from ..motion.sampling import ease, rate_of_change, rotations_at, smoothed, values_at

SIDEWAYS, FORWARD, TURN, HEIGHT = range(4)
_ROOT_WEIGHTS = np.array([0.3, 0.3, 0.1, 2], np.float32)  # to the scale of a limb's position
_LOOK_AHEAD = 0.1  # seconds: a velocity counts as the distance that it covers in this time


@dataclass(frozen=True, eq=False)
class Track:
    body: Body
    pose: Array  # (frames, joints, 4): each joint's own rotation
    root: Array  # (frames, 4): speeds towards the next frame, a second, and the height
    contacts: Array  # (frames, legs, 2)
    covered: Array

    @classmethod
    def of(cls, motion: BodyMotion) -> "Track":
        assert motion.contacts is not None
        steps = np.diff(np.column_stack([motion.root, motion.heading]), axis=0)
        steps = np.vstack([steps, steps[-1:]]) if len(steps) else np.zeros((1, 4))
        velocity = quat.rotate(motion.unturn, steps[:, :3])
        root = np.column_stack([velocity[:, 0] * FPS, velocity[:, 2] * FPS, steps[:, 3] * FPS, motion.root[:, 1]])
        return cls(motion.body, motion.pose().astype(np.float32), root, motion.contacts, motion.covered)

    @classmethod
    def chained(cls, tracks: Sequence["Track"]) -> "Track":
        pose, root, contacts = (np.concatenate(parts) for parts in zip(*((t.pose, t.root, t.contacts) for t in tracks)))
        return cls(tracks[0].body, pose, root, contacts, np.all([track.covered for track in tracks], axis=0))

    def __len__(self) -> int:
        return len(self.root)

    def __getitem__(self, frames: slice | Array) -> "Track":
        return Track(self.body, self.pose[frames], self.root[frames], self.contacts[frames], self.covered)

    @property
    def standing(self) -> Array:
        """(frames, legs): whether each foot is down."""
        return np.asarray(self.contacts.any(2))

    @cached_property
    def vector(self) -> Array:
        """Exp-maps of every joint about the middle of its range, then the root's four numbers."""
        angles = quat.log(quat.relative(self.body.mid_range.astype(np.float32), self.pose))
        return np.column_stack([angles.reshape(len(self), -1), self.root])

    @cached_property
    def outline(self) -> Array:
        """Pose and velocity, weighted so that distance is about how far the limbs would have to move."""
        columns, weights = outline_weights(self.body)
        values = self.vector[:, columns] * weights
        return np.column_stack([values, rate_of_change(values[:, :-4]) * (_LOOK_AHEAD * FPS)]).astype(np.float32)

    @cached_property
    def energy(self) -> Array:
        """How much the limbs move at each frame."""
        return quat.length(self.outline[:, len(outline_weights(self.body)[0]) :])

    def towards(self, vector: Array) -> "Track":
        """With this vector, but for joints near half a turn, as in a cartwheel: there an exp-map flips."""
        old, new = (values[:, :-4].reshape(len(self), -1, 3).astype(np.float32) for values in (self.vector, vector))
        turns = quat.exp(old + (new - old) * ease(np.pi - quat.length(old))[..., None])
        return replace(self, pose=quat.multiply(self.body.mid_range.astype(np.float32), turns), root=vector[:, -4:])

    def moved_to(self, start: "Track") -> "Track":
        """With the same changes, from another first frame."""
        pose = quat.multiply(quat.multiply(start.pose[0], quat.inverse(self.pose[0])), self.pose)
        return replace(self, pose=pose, root=self.root + np.eye(4)[HEIGHT] * (start.root[0] - self.root[0]))

    def softened(self, sigma_frames: float) -> "Track":
        pose = quat.unit(smoothed(quat.continuous(self.pose), sigma_frames))
        return replace(self, pose=pose, root=smoothed(self.root, sigma_frames))

    def at(self, frames: Array) -> "Track":
        """Played through these fractional frames, over the same ground."""
        sums = np.vstack([np.zeros(HEIGHT), self.root[:, :HEIGHT].cumsum(0)])
        following = np.r_[frames, 2 * frames[-1] - frames[-2] if len(frames) > 1 else frames[-1] + 1]
        covered = values_at(np.vstack([sums, sums[-1] + np.outer([1, 2, 3, 4], self.root[-1, :HEIGHT])]), following)
        root = np.column_stack([np.diff(covered, axis=0), values_at(self.root[:, HEIGHT], frames)])
        nearest = np.clip(np.round(frames).astype(int), 0, len(self) - 1)
        return Track(self.body, rotations_at(self.pose, frames), root, self.contacts[nearest], self.covered)

    def lasting(self, frames: int) -> "Track":
        return self if frames == len(self) else self.at(np.linspace(0, len(self) - 1, frames))

    def performed(self, heading: float, position: Array) -> BodyMotion:
        """From a first frame that faces `heading`, above `position`."""
        turns = quat.about(UP, heading + np.r_[0, self.root[:-1, TURN].cumsum()] / FPS)
        steps = quat.rotate(turns, self.root[:, [SIDEWAYS, TURN, FORWARD]] * [1, 0, 1]) / FPS
        root = position + np.vstack([np.zeros(3), steps[:-1].cumsum(0)])
        root[:, 1] = self.root[:, HEIGHT]
        pose = self.pose.copy()
        pose[:, 0] = quat.multiply(turns, pose[:, 0])
        return BodyMotion(self.body, world_rotations(self.body.parents, pose), root, self.covered, self.contacts)


@lru_cache(maxsize=8)
def outline_weights(body: Body) -> tuple[Array, Array]:
    """The columns of the vector that show, and their weights: an angle counts by the length that it swings."""
    reach = reaches(body)
    weights = np.r_[
        np.repeat(np.where(reach > 0.22 * reach.max() / 1.3, 0.6 * np.minimum(reach, 1), 0), 3), _ROOT_WEIGHTS
    ]
    return np.flatnonzero(weights), weights[weights > 0]
