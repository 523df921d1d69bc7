"""Excerpt: a run of the library's gestures that can stand for one move, and the frames at which it may be joined."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..body.body import FPS
from ..body.features import AHEAD, POINTS, SIDEWAYS
from ..common import Array
from ..meaning.figure import Figure
from ..meaning.measures import footfalls
from ..meaning.states import State
from .drawings import Drawing
from .footage import Footage, sums_before

FAR = 0.25  # leg lengths of the hips' height between two postures, which no blend may make up
ASKEW = np.radians(45)  # a move that turns by more than this, unasked, is not just that move
OVERTURNED = 1.3  # likewise, between two outlines: from lying on the face to lying on the back is further
STILL = 0.16  # leg lengths a second
_STRIDE = 2  # frames between those at which a join is tried
Key = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Its ranges count the frames of its footage, and hold their last."""

    footage: Footage
    core: tuple[int, int]  # always played. It is entered before and left after
    cost: float = 0
    cycle: tuple[int, int] | None = None  # the frame at its end is like its first, so it can go round again
    steady: bool = False  # it is one cycle, and is entered and left anywhere
    rest: tuple[int, int] | None = None  # still frames, over which it can linger
    holds: bool = False  # it is nothing but its rest, and is entered and left at one frame
    breaks_off: bool = False  # it may be entered and left in its core, as a dance may
    handover: int | None = None  # of a start, a stop or a turn: before it is the last move, and after it the next
    side: str = ""  # the limb that acts
    size: float = 0  # of its beat, as a share of a full one
    tempo: float = 1
    lasts: float = 0  # frames: how long a cycle went on under its label
    vouched: bool = False  # a label says that it is the move
    own: bool = False  # and the label is the user's, so that nothing but its fellows says what is usual
    literal: bool = False  # and nothing else does
    shortfall: str = ""  # how it is less than what was asked for, as a note
    drawing: Drawing | None = None  # the keyed clip that it is all of, and that is played in its place

    @classmethod
    def of(cls, footage: Footage, cost: float = 0, core: tuple[int, int] | None = None) -> "Excerpt":
        """`core` is a range of the timeline."""
        first = int(footage.frames[0])
        start, end = (0, len(footage)) if core is None else (core[0] - first, core[1] - first)
        return cls(footage, (0, 0), cost).cut(0, len(footage), (start, end - 1))

    def __len__(self) -> int:
        return len(self.footage)

    @property
    def key(self) -> Key:
        """Where its core is on the timeline: the same for its mirror image."""
        return int(self.footage.frames[self.core[0]]), int(self.footage.frames[self.core[1]])

    @property
    def middle(self) -> Footage:
        """Its core."""
        return self.footage[self.core[0] : self.core[1] + 1]

    def overlaps(self, ranges: Array) -> bool:
        """Whether it lies in any of these (ranges, 2) of the timeline."""
        first, last = self.footage.frames.min(), self.footage.frames.max()
        return bool(((ranges[:, 0] <= last) & (first < ranges[:, 1])).any())

    def cut(self, start: int, end: int, core: tuple[int, int]) -> "Excerpt":
        """`core` counts the frames as they are now."""
        start, end = max(start, 0), min(end, len(self))
        first, last = (int(min(max(frame - start, 0), end - start - 1)) for frame in core)
        return replace(self, footage=self.footage[start:end], core=(first, last))

    def moment(self, frame: int) -> "Excerpt":
        """One frame to lead into or out of, with those beside it that show how it moves."""
        near = frame + np.arange(-1, 2)
        near = near % (len(self) - 1) if self.steady else near[(near >= 0) & (near < len(self))]
        return Excerpt(self.footage[near], (int(self.steady or frame > 0),) * 2, holds=True)

    def costing(self, more: float) -> "Excerpt":
        return replace(self, cost=self.cost + float(more))

    def mirror_image(self) -> "Excerpt":
        side = {"left": "right", "right": "left"}.get(self.side, self.side)
        return replace(self, footage=self.footage.mirror_image, side=side)

    def played_backwards(self) -> "Excerpt":
        core = (len(self) - 1 - self.core[1], len(self) - 1 - self.core[0])
        return replace(self, footage=self.footage.played_backwards(), core=core, rest=None)

    @property
    def _heart(self) -> tuple[int, int]:
        """What is played even if it breaks off."""
        return self.cycle or ((self.rest[0],) * 2 if self.rest else (self.core[0], self.core[0] + round(FPS)))

    @cached_property
    def entries(self) -> Array:
        if self.drawing and not self.drawing.travels:
            return np.zeros(1, int)
        if self.steady:
            return np.arange(len(self) - 1)
        late = np.arange(self.core[0] + 2 * _STRIDE, self._heart[0] * self.breaks_off, 2 * _STRIDE)
        return np.concatenate([np.arange(self.core[0], -1, -_STRIDE)[::-1], late])

    @cached_property
    def exits(self) -> Array:
        if self.steady or self.holds:
            return self.entries[-1:] if self.holds else self.entries
        early = np.arange(self._heart[1], self.core[1] * self.breaks_off, 2 * _STRIDE)
        return np.concatenate([early, np.arange(self.core[1], len(self), _STRIDE)])

    @cached_property
    def opening(self) -> State:
        return State(int(np.bincount(self.footage.states).argmax() if self.steady else self.footage.states[0]))

    @cached_property
    def closing(self) -> State:
        return self.opening if self.steady else State(self.footage.states[self.core[1] if self.holds else -1])

    @cached_property
    def way(self) -> Array:
        """Leg lengths that are travelled up to each frame, without the sway."""
        if self.steady:
            return np.linspace(0, abs(self.offset), len(self))
        return sums_before(self.footage.measures["speed"][:, 0]) / FPS

    @cached_property
    def counted(self) -> Array:
        """Up to each frame: the footfalls, or of a cycle that stays where it is, its repetitions."""
        vector, human = self.footage.vector, self.footage.body.is_human
        if self.steady and human and self.opening.travels:
            falls = sums_before(footfalls(Figure(np.tile(vector[:-1], (3, 1))))[len(self) - 1 : 2 * len(self) - 1])
            return falls if falls[-1] == 2 else np.floor(np.linspace(0, 2, len(self)))
        if self.steady:
            return np.linspace(0, 1, len(self))
        if self.cycle:
            return sums_before(_repetitions(vector[:, POINTS], *self.cycle))
        return sums_before(self.footage.measures["footfalls"][:, 0]) if human else np.zeros(len(self))

    @property
    def speed(self) -> float:
        """Leg lengths a second, over its core."""
        return float(self.way[self.core[1]] - self.way[self.core[0]]) * FPS / max(self.core[1] - self.core[0], 1)

    @property
    def offset(self) -> complex:
        """Where its core leads: ahead, and as the imaginary part, to the left."""
        (first, last), footage = self.core, self.footage
        if self.steady:
            return complex(*footage.vector[:-1, [AHEAD, SIDEWAYS]].sum(0) / FPS)
        return complex((footage.places[last] - footage.places[first]) * np.exp(-1j * footage.turned[first]))

    @property
    def angle(self) -> float:
        return float(self.footage.turned[self.core[1]] - self.footage.turned[self.core[0]])

    @property
    def tumbles(self) -> bool:
        """Upside down, the heading spins and the lean undoes it, so neither says much or may be changed alone."""
        return State.ALOFT in self.footage.states

    @property
    def is_still(self) -> bool:
        return bool(self.footage.bustle.mean() < 2 * STILL)


def _repetitions(points: Array, start: int, end: int) -> Array:
    """The frames at which the pose swings out along the main line of its cycle."""
    middle = points[start:end].mean(0)
    swing = (points - middle) @ np.linalg.svd(points[start:end] - middle, full_matrices=False)[2][0]
    swing *= -1 if swing[0] > 0 else 1  # away from the pose that it starts in
    sides = np.sign(swing) * (np.abs(swing) > 0.4 * swing[start:end].std())
    marked = np.flatnonzero(sides)
    return np.bincount(marked[1:][np.diff(sides[marked]) > 0], minlength=len(points))
