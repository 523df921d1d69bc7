"""Finding an action's keys again after they have been edited.

Moving, scaling and trimming keys changes their frames and leaves their values, so a value that occurs once in its curve
marks a moment of the motion. Keys and landmarks are (count, 2) arrays of frames and values.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..common import Array


@dataclass(frozen=True)
class LandmarkSettings:
    curves: int = 5  # that vote, so that an edit to one or two bones changes nothing
    landmarks: int = 400  # on each, at most
    parts: int = 40  # of the take, each of which should have landmarks
    dense: int = 30  # landmarks on a curve, from which its keys are samples rather than poses
    snap: float = 0.75  # frames: Blender rounds scaled keys to whole frames
    same_value: float = 0.1  # of a curve's standard deviation
    stretches: int = 32  # that are looked for in rearranged keys, at most


SETTINGS = LandmarkSettings()


class Line(NamedTuple):
    """New frames from old ones."""

    scale: float = 1.0
    offset: float = 0.0

    def new(self, old: "Array | float") -> Array:
        return np.asarray(self.scale * old + self.offset)

    def old(self, new: "Array | float") -> Array:
        return np.asarray((new - self.offset) / self.scale)

    def then(self, other: "Line") -> "Line":
        return Line(self.scale * other.scale, self.offset * other.scale + other.offset)

    def inverse(self) -> "Line":
        return Line(1 / self.scale, -self.offset / self.scale)

    @classmethod
    def through(cls, old: Sequence[float], new: Sequence[float]) -> "Line":
        scale = float((new[1] - new[0]) / (old[1] - old[0])) if old[1] != old[0] and new[1] != new[0] else 1.0
        return cls(scale, float(new[0] - scale * old[0]))


def choose_landmarks(curves: Mapping[str, Array]) -> dict[str, Array]:
    """On curves that between them mark every part of the take, since legs may rest while an arm waves."""
    moving = {name: keys for name, keys in curves.items() if len(keys) > 1 and np.ptp(keys[:, 1]) > 1e-4}
    if not moving:
        return {}
    marks, whole, most = {}, {}, max(map(len, moving.values()))
    for name, keys in moving.items():
        marks[name] = _spread(_telling(keys), SETTINGS.landmarks)
        if len(marks[name]) == most:  # every key of a short clip is a landmark, which no curve can better
            whole[name] = marks[name]
        if len(whole) == SETTINGS.curves:
            return whole
    parts = np.histogram_bin_edges(np.concatenate([keys[[0, -1], 0] for keys in moving.values()]), SETTINGS.parts)
    counts = {name: np.sqrt(np.histogram(keys[:, 0], parts)[0]) for name, keys in marks.items()}
    chosen, voters = dict[str, Array](), np.zeros(SETTINGS.parts)
    while counts and len(chosen) < SETTINGS.curves:
        best = max(counts, key=lambda name: (counts[name] / (1 + voters) ** 2).sum())
        chosen[best] = marks[best]
        voters += counts.pop(best) > 0
    return chosen


class FoundAgain:
    """Where the landmarks are among the keys that their curves have now."""

    def __init__(self, landmarks: Sequence[Array], keys: Sequence[Array]) -> None:
        self._curves = [(old.astype(float), new.astype(float)) for old, new in zip(landmarks, keys) if len(new)]
        self.line: Line | None = None if landmarks else Line()  # if one takes all the old motion to the new
        self._stretches: list[tuple[Line, Array]] = []
        if not self._curves:
            return
        if all(np.array_equal(new[new[:-1, 0].searchsorted(old[:, 0])], old) for old, new in self._curves):
            self.line = Line()  # as nearly always
            return
        self._old = np.concatenate([old[:, 0] for old, _ in self._curves])
        self._new = np.concatenate([_frames_of(old[:, 1], new) for old, new in self._curves])
        pairs = np.c_[self._old, self._new][~np.isnan(self._new)]
        pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
        while len(self._stretches) < SETTINGS.stretches and (line := _best_line(pairs)):
            on_it = np.abs(line.new(pairs[:, 0]) - pairs[:, 1]) <= SETTINGS.snap
            self._stretches.append((line, pairs[on_it, 1]))
            pairs = pairs[~on_it]
        ends = Line.through(*(side[[0, -1], 0].tolist() for side in self._curves[0]))
        candidates = [*(line for line, _ in self._stretches[:1]), Line(), ends]
        self.line = next((line for line in candidates if self._holds_throughout(line)), None)

    def origins(self, frames: Array) -> Array:
        """The old frame of the motion that is now at each frame, or NaN."""
        if self.line:
            return self.line.old(frames)
        origins, nearest = np.full(len(frames), np.nan), np.full(len(frames), np.inf)
        if not self._curves:
            return origins
        if not self._stretches:  # every value has changed, as by smoothing, and most may be much as they were
            votes = self._votes(Line())
            return frames.astype(float) if 2 * votes.sum() > len(self._old) else origins
        # A stretch reaches past its own landmarks, as far as they are the nearest, both now and before.
        marked = np.unique(self._old)
        for line, found in self._stretches:
            old = line.old(frames)
            distance = _distances(frames, found)
            closer = (distance < nearest) & (distance <= line.scale * (_distances(old, marked) + 1) + SETTINGS.snap)
            origins[closer], nearest[closer] = old[closer], distance[closer]
        return origins

    def _holds_throughout(self, line: Line) -> bool:
        votes = self._votes(line)
        # Among dense keys, one moment proves nothing: it may be a glitch that has been cleaned, or merged away.
        moments = 3 if len(self._old) > SETTINGS.dense * len(self._curves) else 1
        width = min(max(moments * len(self._curves), 3), len(votes))
        return len(votes) > 1 and bool(2 * np.convolve(votes, np.ones(width), "valid").min() > width)

    def _votes(self, line: Line) -> Array:
        """In order of time, whether each landmark is where the line puts it. Those trimmed away have no vote."""
        agrees, inside = [], []
        for old, new in self._curves:
            at = line.new(old[:, 0])
            near = np.array([np.interp(at + shift, *new.T) for shift in (-1, -0.5, 0, 0.5, 1)])
            slack = SETTINGS.same_value * old[:, 1].std()
            agrees.append((near.min(0) - slack <= old[:, 1]) & (old[:, 1] <= near.max(0) + slack))
            inside.append((new[0, 0] <= at) & (at <= new[-1, 0]))
        found = ~np.isnan(self._new)
        votes = np.where(found, np.abs(line.new(self._old) - self._new) <= SETTINGS.snap, np.concatenate(agrees))
        order = np.argsort(self._old, kind="stable")
        return np.asarray(votes[order][(found | np.concatenate(inside))[order]])


def _distances(frames: Array, marks: Array) -> Array:
    """To the nearest mark."""
    marks = np.sort(marks)
    after = np.searchsorted(marks, frames).clip(1, len(marks) - 1)
    return np.asarray(np.minimum(np.abs(frames - marks[after - 1]), np.abs(frames - marks[after])))


def _single(keys: Array) -> Array:
    """The indexes of the keys whose values occur once, in order of value."""
    _, first, counts = np.unique(keys[:, 1], return_index=True, return_counts=True)
    return np.asarray(first[counts == 1])


def _telling(keys: Array) -> Array:
    """A few poses that are keyed again and again have no single values, and can only be checked in place."""
    single = np.sort(_single(keys))
    return keys[single] if len(single) > 10 else keys[:: 1 + len(keys) // 20] if len(keys) > 40 else keys


def _spread(rows: Array, count: int) -> Array:
    if len(rows) <= count:
        return rows
    return np.asarray(rows[np.unique(np.linspace(0, len(rows) - 1, count).round().astype(int))])


def _frames_of(values: Array, keys: Array) -> Array:
    """NaN for a value that is not the only one of its kind, among the values and among the keys."""
    single, frames = keys[_single(keys)], np.full(len(values), np.nan)
    if len(single):
        sought = _single(np.c_[values, values])
        at = np.searchsorted(single[:, 1], values[sought]).clip(max=len(single) - 1)
        frames[sought] = np.where(single[at, 1] == values[sought], single[at, 0], np.nan)
    return frames


def _best_line(pairs: Array) -> Line | None:
    """The forward line through the most pairs of old and new frames, as in RANSAC but with evenly spread samples."""
    if len(pairs) < 3:
        return None
    firsts = np.tile(np.linspace(0, len(pairs) - 1, 16).astype(int), 4)
    seconds = firsts + np.repeat([max(len(pairs) // part, 1) for part in (2, 4, 12, 48)], 16)
    steps = pairs[seconds.clip(max=len(pairs) - 1)] - pairs[firsts]
    firsts, steps = firsts[(steps > 0).all(1)], steps[(steps > 0).all(1)]
    if not len(steps):
        return None
    apart = pairs - pairs[firsts, None]
    misses = np.abs(apart[..., 0] * (steps[:, 1] / steps[:, 0])[:, None] - apart[..., 1])
    old, new = pairs[misses[(misses <= SETTINGS.snap).sum(1).argmax()] <= 2 * SETTINGS.snap].T
    scale = float(np.polyfit(old - old.mean(), new, 1)[0])
    if abs(scale - 1) * np.ptp(old) < SETTINGS.snap:
        line = Line(1.0, round(float(np.median(new - old)), 3))
    else:
        line = Line(float(f"{scale:.6g}"), float(np.mean(new - scale * old)))
    return line if scale > 0 and (np.abs(line.new(old) - new) <= SETTINGS.snap).sum() >= 3 else None
