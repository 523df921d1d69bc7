"""Footage: frames of the library, forwards or backwards and on either side, with what is measured of each."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..body.body import FPS, Body
from ..body.features import (
    AHEAD,
    GROUND_SPEED,
    HEIGHT,
    POINTS,
    ROOT,
    SIDEWAYS,
    TRAVEL,
    TURN,
    lower_body_columns,
    mirrored_vector,
    root_weights,
)
from ..common import Array
from ..index.index import Index
from ..meaning.figure import Figure, averaged
from ..meaning.measures import footfalls
from ..meaning.states import State, states_of
from ..motion.quaternions import length
from ..motion.sampling import rate_of_change
from .beats import Beats, beat_measures

_ROOT_WEIGHTS = root_weights(speed=0.4, height=2, lean=0.6, turn=0.1)  # to the scale of a foot's position
_UPPER_BODY = 0.45  # arms blend more kindly than legs
_LOOK_AHEAD = 0.12  # seconds: a velocity counts as the distance that it covers in this time
_PADDING = round(0.4 * FPS)  # frames that keep one range's measures from the next one's
_DOWN = np.array([state.is_down for state in State])


@dataclass(frozen=True, eq=False)
class Footage:
    body: Body
    frames: Array  # of the index's timeline, or -1 for motion that is not the library's
    vector: Array  # the recognition vector
    states: Array
    measures: Mapping[str, Array]  # (frames, 1), or (frames, 2) for a left limb and a right one
    mirrored: bool = False

    @classmethod
    def of(cls, body: Body, vector: Array, frames: Array | None = None) -> "Footage":
        moves = rate_of_change(vector[:, POINTS]).reshape(len(vector), -1, 3) * FPS
        whole = np.abs(rate_of_change(vector[:, HEIGHT])) * FPS + length(vector[:, GROUND_SPEED])
        measures = {
            "bustle": averaged(length(moves).mean(1) + whole + np.abs(vector[:, TURN]) / 5, 0.2)[:, None],
            "jolt": length(np.diff(moves, axis=0, prepend=moves[:1])).max(1, keepdims=True) * FPS,
            "speed": length(averaged(vector[:, GROUND_SPEED], 0.4))[:, None],
        }
        if body.is_human:
            figure = Figure(vector)
            measures |= beat_measures(figure) | {"footfalls": footfalls(figure)[:, None]}
            measures |= {"arms": figure.hand_speeds, "legs": figure.foot_speeds}
        return cls(
            body, np.full(len(vector), -1) if frames is None else frames, vector, states_of(body, vector), measures
        )

    @classmethod
    def read(cls, index: Index, starts: Array, ends: Array) -> list["Footage"]:
        """Many ranges are measured as one, which takes little longer than any of them."""
        if not len(starts):
            return []
        padded = [np.arange(a - _PADDING, b + _PADDING).clip(a, b - 1) for a, b in zip(starts.tolist(), ends.tolist())]
        frames, edges = np.concatenate(padded), np.cumsum([0, *map(len, padded)]).tolist()
        whole = cls.of(index.body, index.frames[frames], frames)
        return [whole[a + _PADDING : b - _PADDING] for a, b in itertools.pairwise(edges)]

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, which: slice | Array) -> "Footage":
        measures = {name: values[which] for name, values in self.measures.items()}
        return Footage(self.body, self.frames[which], self.vector[which], self.states[which], measures, self.mirrored)

    @cached_property
    def mirror_image(self) -> "Footage":
        measures = {name: values[:, ::-1] for name, values in self.measures.items()}
        vector = mirrored_vector(self.body, self.vector)
        return Footage(self.body, self.frames, vector, self.states, measures, not self.mirrored)

    def played_backwards(self) -> "Footage":
        vector = self.vector[::-1].copy()
        vector[:, TRAVEL] *= -1
        back = self[::-1]
        return Footage(self.body, back.frames, vector, states_of(self.body, vector), back.measures, self.mirrored)

    @property
    def backwards(self) -> bool:
        return bool(np.sign(np.diff(self.frames)).sum() < 0)  # a loop ends on the frame that it starts on

    @cached_property
    def outline(self) -> Array:
        """Pose and velocity, weighted so that distance is about how far a foot would have to move."""
        values = self.vector * _weights(self.body)
        moving = np.column_stack([values[:, HEIGHT], values[:, POINTS]])
        return np.column_stack([values, rate_of_change(moving) * np.float32(_LOOK_AHEAD * FPS)])

    @property
    def bustle(self) -> Array:
        """How fast the body and its limbs move, in leg lengths a second."""
        return self.measures["bustle"][:, 0]

    @cached_property
    def beats(self) -> Beats:
        return Beats(self.measures)

    @property
    def down(self) -> Array:
        return np.asarray(_DOWN[self.states])

    @cached_property
    def turned(self) -> Array:
        """Radians to the left, up to each frame."""
        return sums_before(self.vector[:, TURN]) / FPS

    @cached_property
    def places(self) -> Array:
        """Of each frame, in leg lengths: ahead of the first, and as the imaginary part, to its left."""
        return sums_before((self.vector[:, AHEAD] + 1j * self.vector[:, SIDEWAYS]) * np.exp(1j * self.turned)) / FPS


def sums_before(values: Array) -> Array:
    return np.asarray(np.cumsum(values) - values)


@lru_cache(maxsize=8)
def _weights(body: Body) -> Array:
    weights = np.where(lower_body_columns(body) | (not body.legs), 1, _UPPER_BODY).astype(np.float32)
    weights[POINTS] *= min(1, 3 / len(body.watched) ** 0.5)  # no more in all than a human's nine points
    weights[ROOT] = _ROOT_WEIGHTS
    return weights
