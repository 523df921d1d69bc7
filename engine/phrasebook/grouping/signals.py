"""What the grouping steps read off a motion, each worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.body import FPS, BodyMotion
from ..body.features import POINTS, TRAVEL, exp_maps, joint_rotations, leverage, recognition_vector
from ..common import Array
from ..meaning.evidence import embedding, evidence_of_motion
from ..meaning.network import WINDOW
from ..motion import quaternions as quat
from ..motion.sampling import ease, rate_of_change, smoothed
from .settings import DEFAULT, SignalSettings

KIND_STRIDE = 3  # the kind of motion changes slowly, and is read at every third frame


@dataclass(frozen=True, eq=False)
class Moments:
    """What tells one activity from another, with a row for every KIND_STRIDE-th frame."""

    kind: Array  # Signals.kind
    moves: Array  # which moves the built-in recogniser sees, as unit vectors; a creature has no columns

    def __len__(self) -> int:
        return len(self.kind)

    def __getitem__(self, rows: slice | Array) -> "Moments":
        return Moments(self.kind[rows], self.moves[rows])


class Signals:
    def __init__(self, motion: BodyMotion, settings: SignalSettings = DEFAULT.signals) -> None:
        self.motion, self.settings = motion, settings

    def __len__(self) -> int:
        return len(self.motion)

    @cached_property
    def rotations(self) -> Array:
        return joint_rotations(self.motion)

    @cached_property
    def exp_maps(self) -> Array:
        return exp_maps(self.rotations)

    @cached_property
    def vector(self) -> Array:
        return recognition_vector(self.motion)

    @cached_property
    def angular_speeds(self) -> Array:
        """(frames - 1, joints): radians from each frame to the next."""
        return quat.angle(self.rotations[1:], self.rotations[:-1])

    @cached_property
    def limb_speed(self) -> Array:
        """The root mean square speed of the watched points about the root, in leg lengths a second."""
        faced = self.motion.marks * self.motion.body.emphasis
        turned = quat.rotate(quat.inverse(self.motion.unturn)[:, None], faced)
        squares = [(quat.length(self._velocity(points)) ** 2).mean(1) for points in (faced, turned)]
        speed = np.sqrt((1 - self.settings.turning) * squares[0] + self.settings.turning * squares[1])
        beat, (slow, fast) = self.settings.beat * FPS, self.settings.running
        hurry = ease((smoothed(speed, 0.5 * FPS) - slow) / (fast - slow))
        return np.asarray(smoothed(speed, beat) * (1 - hurry) + smoothed(speed, beat / 2) * hurry)

    @cached_property
    def pose(self) -> Array:
        """Positions and angles, weighted so that each counts about as much as the other."""
        body = self.motion.body
        points = self.vector[:, POINTS] * (body.emphasis * min(1, 3 / np.sqrt(len(body.watched))))
        angles = self.exp_maps * np.repeat(leverage(body), 3) * self.settings.angle_weight
        places = np.column_stack([points, self.vector[:, 2:5]]) * self.settings.point_weight
        return np.column_stack([places, angles]).astype(np.float32)

    @cached_property
    def kind(self) -> Array:
        """The pose, and how hard each of its numbers is working, at every KIND_STRIDE-th frame."""
        settings = self.settings
        weights = np.array([settings.point_weight, settings.point_weight, settings.turn_weight], np.float32)
        speeds = np.column_stack([self._velocity(self.pose), self.vector[:, TRAVEL] * weights])
        effort = np.sqrt(smoothed(np.abs(speeds), settings.effort_seconds * FPS)[::KIND_STRIDE])
        return np.column_stack([self.pose[::KIND_STRIDE], settings.effort_weight * effort])

    @cached_property
    def evidence(self) -> Array:
        """The built-in recogniser's. There is none for a creature."""
        return evidence_of_motion(self.motion, self.vector) if self.motion.body.is_human else np.empty((0, 0), np.uint8)

    @cached_property
    def moments(self) -> Moments:
        if not self.evidence.size:
            return Moments(self.kind, self.kind[:, :0])
        return Moments(self.kind, quat.unit(embedding(self.evidence))[np.arange(0, len(self), KIND_STRIDE) // WINDOW])

    def _velocity(self, values: Array) -> Array:
        return rate_of_change(smoothed(values, self.settings.jitter * FPS)) * FPS
