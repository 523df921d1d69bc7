"""What the grouping steps read off a motion, each worked out once."""

from functools import cached_property

import numpy as np

from ..body.features import ROOT_COLUMNS, TRAVEL_COLUMNS, exp_maps, joint_rotations, leverage, recognition_vector
from ..body.model import FPS, BodyMotion
from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import ease, rate_of_change, smoothed

KIND_STRIDE = 3  # the kind of motion changes slowly, and is read at every third frame
_JITTER = 0.023  # seconds of smoothing before any speed is taken
_BEAT = 0.1  # seconds; evens out the limbs' separate stops within one beat
_RUNNING = (1.15, 1.45)  # leg lengths a second: limbs this fast have beats that are half as long
_EFFORT = 0.3  # seconds over which a joint's effort is averaged


class Signals:
    def __init__(self, motion: BodyMotion) -> None:
        self.motion = motion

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
        speeds = quat.length(_velocity(self.motion.marks * self.motion.body.emphasis))
        speed = np.sqrt((speeds**2).mean(1))
        hurry = ease((smoothed(speed, 0.5 * FPS) - _RUNNING[0]) / (_RUNNING[1] - _RUNNING[0]))
        return np.asarray(smoothed(speed, _BEAT * FPS) * (1 - hurry) + smoothed(speed, _BEAT * FPS / 2) * hurry)

    @cached_property
    def pose(self) -> Array:
        """Positions and angles, weighted so that each counts about as much as the other."""
        body = self.motion.body
        points = self.vector[:, ROOT_COLUMNS:] * (body.emphasis * min(1, 3 / np.sqrt(len(body.watched))))
        angles = self.exp_maps * np.repeat(leverage(body), 3)
        return np.column_stack([0.7 * points, 0.7 * self.vector[:, 2:5], 0.35 * angles]).astype(np.float32)

    @cached_property
    def kind(self) -> Array:
        """The pose, and how hard each of its numbers is working, at every KIND_STRIDE-th frame."""
        speeds = np.column_stack(
            [_velocity(self.pose), self.vector[:, TRAVEL_COLUMNS] * np.array([0.7, 0.7, 0.2], np.float32)]
        )
        effort = 0.84 * np.sqrt(smoothed(np.abs(speeds), _EFFORT * FPS)[::KIND_STRIDE])
        return np.column_stack([self.pose[::KIND_STRIDE], effort])


def _velocity(values: Array) -> Array:
    return rate_of_change(smoothed(values, _JITTER * FPS)) * FPS
