"""Beats: the single rise and fall of one measure that makes a jump, a kick or a punch exactly one of its kind."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..body.features import GROUND_SPEED
from ..common import Array
from ..meaning.figure import FEET, HANDS, HEAD, Figure, X, Y, Z, averaged
from ..meaning.lexicon import lexicon, lineage
from ..meaning.measures import flight
from ..motion.quaternions import length
from ..motion.sampling import runs


class Levels(NamedTuple):
    """Of a measure, in leg lengths, or in right angles for a bend."""

    rest: float  # a beat lasts while the measure is above this
    least: float  # its peak
    full: float  # the peak of a plain, full-size performance
    before: float  # seconds of preparation
    after: float  # seconds of recovery


LEVELS = {
    "jump": Levels(0.01, 0.1, 0.36, 0.4, 0.35),
    "kick": Levels(0.1, 0.42, 0.95, 0.1, 0.15),
    "squat": Levels(0.13, 0.36, 0.6, 0.15, 0.15),
    "bend": Levels(0.25, 0.55, 0.8, 0.15, 0.15),
    "stoop": Levels(0.15, 0.45, 0.75, 0.15, 0.15),  # a hand goes to the floor
    "punch": Levels(0.42, 0.55, 0.7, 0.15, 0.12),
    "raise": Levels(0.25, 0.55, 0.85, 0.2, 0.2),  # of a hand
}
OF_THE_BODY = frozenset({"jump", "kick", "squat", "bend", "stoop"})
# For a move and all that are a sort of it: the beat that it is, and those of the body that go with it.
_SIGNATURES = {
    "jump": ("jump", "squat bend stoop kick"),
    "kick": ("kick", ""),
    "raise leg": ("kick", ""),
    "squat": ("squat", "stoop bend"),
    "punch": ("punch", ""),
    "pick up": ("stoop", "squat bend"),
    "put down": ("stoop", "squat bend"),
    "bend over": ("bend", "stoop"),
    "raise arm": ("raise", ""),
}
PLAIN_GAITS = ("walk", "run", "jog", "sprint", "sidestep", "backpedal")
_PLAIN = (*PLAIN_GAITS, "step", "turn", "about face", "stand", "stop")
_STRIDE_FLIGHT, _STRIDE_HEIGHT = 0.27, 0.3  # seconds and leg lengths, which a runner's stride stays under
_JOGGING, _RUNNING = 1.2, 2.0  # leg lengths a second
_HANGING, _HEAD = 0.9, 0.75  # leg lengths: a hand that hangs above the floor, and the head above the hips


class Beat(NamedTuple):
    start: int
    end: int
    peak: int
    size: float
    side: str  # left, right, or empty


def beat_of(move: str) -> str:
    """Empty for a move that is not one beat."""
    once = move and lexicon()[move].happens_once
    return next((_SIGNATURES[name][0] for name in lineage(move) if once and name in _SIGNATURES), "")


def unasked_in(move: str) -> frozenset[str]:
    """The beats of the body that have no place in a move."""
    if beat_of(move):
        beat, others = next(_SIGNATURES[name] for name in lineage(move) if name in _SIGNATURES)
        return OF_THE_BODY - {beat, *others.split()}
    if move and lexicon()[move].part in ("arms", "head") and not {"throw", "swing", "fight"} & {*lineage(move)}:
        return OF_THE_BODY
    return OF_THE_BODY if move in _PLAIN else frozenset()


def has_a_shape(move: str) -> bool:
    """Whether measures say what is this move and what is not, so that no guess has to be trusted."""
    return bool(beat_of(move)) or move in (*_PLAIN, "spin", "wave")


def is_plain(move: str) -> bool:
    """Whether it is done on the spot and without turning, unless that is asked for."""
    return bool(beat_of(move) or unasked_in(move))


class Beats:
    """Of each kind, found when they are first asked for."""

    def __init__(self, measures: Mapping[str, Array]) -> None:
        self._measures, self._found = measures, dict[str, list[Beat]]()

    def __getitem__(self, name: str) -> list[Beat]:
        if name not in self._found:
            self._found[name] = sorted(_beats(LEVELS[name], self._measures[name]))
        return self._found[name]

    def within(self, names: Collection[str], start: float = 0, end: float = np.inf) -> list[str]:
        """Those of these kinds that peak in a range."""
        return [name for name in sorted(names) for beat in self[name] if start <= beat.peak < end]


def beat_measures(figure: Figure) -> dict[str, Array]:
    """(frames, 1), or (frames, 2) for the left limb and the right."""
    hands, feet = figure.points[:, HANDS] - figure.points[:, [HEAD]], figure.heights[:, FEET]
    speed, jumps = length(averaged(figure.vector[:, GROUND_SPEED], 0.6)), np.zeros(len(figure))
    for start, end in runs(flight(figure) > 0):
        height = feet[start:end].min(1)
        if end - start > _STRIDE_FLIGHT * FPS or height.max() > _STRIDE_HEIGHT or speed[start] < _JOGGING:
            jumps[start:end] = np.maximum(height, 2 * LEVELS["jump"].rest)
    on_foot = (speed < _RUNNING)[:, None]
    return {
        "jump": jumps[:, None],
        "kick": (feet - feet[:, ::-1]) * on_foot,
        "squat": np.minimum(1 - figure.stance, 1 - figure.stance - feet.min(1))[:, None],
        "bend": figure.tilt[:, None] / 90,
        "stoop": _HANGING - figure.heights[:, HANDS].min(1, keepdims=True),
        "punch": np.hypot(hands[..., X], hands[..., Z]) * np.clip(4 * (hands[..., Y] + _HEAD), 0, 1),
        "raise": hands[..., Y] + _HEAD,
    }


def _beats(levels: Levels, values: Array) -> list[Beat]:
    return [
        Beat(start, end, start + int(column[start:end].argmax()), float(column[start:end].max()), side)
        for side, column in zip(("left", "right") if values.shape[1] > 1 else ("",), values.T)
        if column.max() >= levels.least
        for start, end in runs(column > levels.rest).tolist()
        if column[start:end].max() >= levels.least
    ]
