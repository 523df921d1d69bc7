"""A range of frames as one vector, so that distance means unlikeness whoever performs and however fast.

Performers differ mostly in mean pose and amplitude, yet some moves differ in nothing else. So the movement is
described with both taken out, and the mean pose counts on its own, for less.
"""

from typing import Literal

import numpy as np

from ..body.features import ROOT_COLUMNS, lower_body_columns
from ..body.model import FPS, Body
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..symbols.corpus import Corpus
from .hits import key_ranges, range_keys

Part = Literal["whole", "upper", "lower"]
SAMPLES = 24
_COURSE_POINTS = 6
_BATCH = 128
_TRAVEL = [0, 1, 5]
_TRAVEL_WEIGHTS = np.array([0.8, 0.8, 1.4], np.float32)
_POSE_WEIGHTS = np.array([0, 0, 2, 0.7, 0.7, 0], np.float32)  # of the root's columns
_STILL_POSE, _STILL_SPEED = 0.05, 0.15  # leg lengths, and a second: less than this is noise, and is not magnified


def part_columns(body: Body, part: Part) -> Array:
    """Which columns of the recognition vector count."""
    lower = lower_body_columns(body)
    if part not in ("whole", "upper", "lower"):
        raise PhrasebookError(f'There is no part {part!r}: choose "whole", "upper" or "lower".')
    columns = {"whole": np.ones_like(lower), "upper": ~lower, "lower": lower}[part]
    if not columns.any():
        raise PhrasebookError(f"This body has no {part} part: search with the whole body.")
    return columns


def pose_weights(columns: Array) -> Array:
    return np.asarray(np.r_[_POSE_WEIGHTS, np.ones(len(columns) - ROOT_COLUMNS, np.float32)] * columns)


def sample_frames(starts: Array, ends: Array, count: int) -> Array:
    """(count, ranges): frames spread evenly over each range."""
    return np.asarray(starts + ((np.arange(count)[:, None] + 0.5) / count * (ends - starts)).astype(int))


def describe_ranges(frames: Array, starts: Array, ends: Array, columns: Array, in_order: bool = True) -> Array:
    """One row for each range. Without `in_order`, the order of the poses within a range does not count."""
    batches = range(0, max(len(starts), 1), _BATCH)
    return np.vstack(
        [_described(frames, starts[n : n + _BATCH], ends[n : n + _BATCH], columns, in_order) for n in batches]
    )


class Describer:
    """Describes ranges of a corpus, and remembers its whole clips and activities, which every search tries."""

    def __init__(self, corpus: Corpus, columns: Array) -> None:
        self.corpus, self.columns = corpus, columns
        self._keys = np.union1d(
            *(range_keys(edges[:-1], edges[1:]) for edges in (corpus.starts, corpus.activity_edges))
        )
        self._rows = describe_ranges(corpus.frames, *key_ranges(self._keys), columns)

    def rows(self, starts: Array, ends: Array) -> Array:
        keys = range_keys(starts, ends)
        at = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        rows, new = self._rows.take(at, axis=0), self._keys[at] != keys
        if new.any():
            rows[new] = describe_ranges(self.corpus.frames, starts[new], ends[new], self.columns)
        return np.asarray(rows)

    def gaps(self, starts: Array, ends: Array, wanted: Array) -> Array:
        return quat.length(self.rows(starts, ends) - wanted)


def _described(frames: Array, starts: Array, ends: Array, columns: Array, in_order: bool) -> Array:
    at, weights = sample_frames(starts, ends, SAMPLES), pose_weights(columns)
    values = frames.take(at, axis=0)
    steps = frames.take(np.minimum(at + 1, ends - 1), axis=0) - frames.take(np.maximum(at - 1, starts), axis=0)
    means = values.mean(0)
    moves = (values - means) * weights
    squares = moves * moves
    variances = squares.mean(0)
    amplitude = np.sqrt(variances.sum(1, keepdims=True) + _STILL_POSE**2)
    efforts = np.einsum("sri,sri->ri", steps, steps) * (weights * (FPS / 2)) ** 2 / SAMPLES
    speed = np.sqrt(efforts.sum(1, keepdims=True) + _STILL_SPEED**2)
    travel = means[:, _TRAVEL] * columns[_TRAVEL]
    skews = np.einsum("sri,sri->ri", squares, moves) / SAMPLES / (variances + 0.01 * amplitude**2)
    parts = [
        _TRAVEL_WEIGHTS * travel / np.sqrt(np.abs(travel) + 0.05),
        1.15 * means * weights,
        0.85 * moves.min(0) / amplitude,
        0.85 * moves.max(0) / amplitude,
        0.5 * skews / amplitude,
        1.2 * np.log(speed / amplitude),  # tempo
        1.6 * np.sqrt(efforts) / speed,  # which parts do the moving
    ]
    if in_order:
        course = moves.reshape(_COURSE_POINTS, SAMPLES // _COURSE_POINTS, *means.shape).mean(1) / amplitude
        parts += list(course * np.float32(0.55 / _COURSE_POINTS**0.5))
    return np.hstack(parts)
