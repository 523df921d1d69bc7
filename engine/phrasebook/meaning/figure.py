"""A human's recognition vector, read by name. Nothing else in this package counts its columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.body import FPS
from ..body.features import AHEAD, HEIGHT, POINTS, SIDEWAYS, TURN, vector_width
from ..body.human import HUMAN
from ..common import Array, PhrasebookError
from ..motion.quaternions import length
from ..motion.sampling import rate_of_change

X, Y, Z = range(3)  # to the figure's left, up, and ahead
_WATCHED = [HUMAN.joints[joint] for joint in HUMAN.watched]
POINT_COUNT, HEAD = len(_WATCHED), _WATCHED.index("head")
ELBOWS, HANDS, KNEES, FEET = (
    [_WATCHED.index(f"{side}_{bone}") for side in ("left", "right")] for bone in ("forearm", "hand", "shin", "foot")
)


def averaged(values: Array, seconds: float) -> Array:
    """The mean over a moving window of that length."""
    half = round(seconds * FPS / 2)
    padded = np.concatenate([values[:1].repeat(half + 1, 0), values, values[-1:].repeat(half, 0)])
    sums = np.cumsum(padded, 0, dtype=np.float64)
    return np.asarray((sums[2 * half + 1 :] - sums[: len(values)]) / (2 * half + 1), np.float32)


@dataclass(frozen=True, eq=False)
class Figure:
    """Lengths are in leg lengths, and rates are per second. A pair is (left, right)."""

    vector: Array

    def __post_init__(self) -> None:
        if self.vector.ndim != 2 or self.vector.shape[1] != vector_width(HUMAN):
            raise PhrasebookError("The built-in moves are a human's: label this creature's clips with your own words.")
        if not len(self.vector):
            raise PhrasebookError("The motion has no frames: choose a range that holds some.")

    def __len__(self) -> int:
        return len(self.vector)

    @cached_property
    def points(self) -> Array:
        """(frames, points, 3): from the hips, with the heading taken out."""
        return self.vector[:, POINTS].reshape(len(self), -1, 3)

    @cached_property
    def velocities(self) -> Array:
        """Of the points, against the hips."""
        return np.asarray(rate_of_change(self.points) * np.float32(FPS))

    @cached_property
    def hip_velocity(self) -> Array:
        rise = rate_of_change(self.vector[:, HEIGHT]) * np.float32(FPS)
        return np.column_stack([self.vector[:, SIDEWAYS], rise, self.vector[:, AHEAD]])

    @cached_property
    def ground_velocities(self) -> Array:
        """Of the points, against the ground."""
        swept = self.vector[:, TURN, None, None] * self.points[..., ::-1] * np.array([1, 0, -1], np.float32)
        return np.asarray(self.velocities + self.hip_velocity[:, None] + swept)

    @cached_property
    def heights(self) -> Array:
        """(frames, points): above the floor."""
        return np.asarray(self.points[..., Y] + self.vector[:, HEIGHT, None])

    @cached_property
    def stance(self) -> Array:
        """How high the hips are above the lower foot, which holds on stairs too."""
        return np.asarray(-self.points[:, FEET, Y].min(1))

    @cached_property
    def tilt(self) -> Array:
        """Degrees from upright of the line from the hips to the head."""
        head = self.points[:, HEAD]
        return np.asarray(np.degrees(np.arctan2(np.hypot(head[:, X], head[:, Z]), head[:, Y])))

    @cached_property
    def foot_speeds(self) -> Array:
        return length(averaged(self.ground_velocities[:, FEET], 0.1))

    @cached_property
    def hand_speeds(self) -> Array:
        """Against the head, so that bending over is not an act of the arms."""
        return length(self.velocities[:, HANDS] - self.velocities[:, [HEAD]])

    @cached_property
    def lift(self) -> Array:
        """The upward acceleration of the centre of mass."""
        centre = self.vector[:, HEIGHT] + self.points[..., Y] @ _MASSES
        return np.asarray(rate_of_change(rate_of_change(averaged(centre, 0.07))) * np.float32(FPS**2))


_MASSES = np.zeros(POINT_COUNT, np.float32)  # the share of the body's mass that moves with each point
_MASSES[HEAD], _MASSES[ELBOWS], _MASSES[HANDS], _MASSES[KNEES], _MASSES[FEET] = 0.3, 0.025, 0.015, 0.07, 0.035
