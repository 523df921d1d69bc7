"""A range of frames as one vector, so that distance means unlikeness whoever performs and however fast.

Performers differ mostly in mean pose and amplitude, yet some moves differ in nothing else. So the movement is
described with both taken out, and the mean pose counts on its own, for less.
"""

import numpy as np

from ..body.body import FPS
from ..body.features import TRAVEL_COLUMNS
from ..common import Array
from ..motion import quaternions as quat
from ..symbols.corpus import Corpus
from .hits import key_ranges, range_keys
from .parts import Part

SAMPLES = 24
_COURSE_POINTS = 6
_BATCH = 128
_STILL_POSE, _STILL_SPEED = 0.05, 0.15  # leg lengths, and a second: less than this is noise, and is not magnified
_QUARTILES = [SAMPLES // 4 - 1, SAMPLES // 2, 3 * SAMPLES // 4]
# What each aspect counts for. On unseen performers, the ranking changes little within a quarter of these.
_TRAVEL = np.array([0.9, 0.9, 1.6], np.float32)  # sideways, forwards and turning
_MEAN_POSE = 1.05
_EXTREMES = 0.6
_DWELLING = 0.8  # the quartiles: a wave stays up where a raised hand comes down again
_SWEEPS = 1.8
_TEMPO = 1.5
_EFFORTS = 1.35  # which parts do the moving
_COURSE = 0.8  # the poses in their order


def sample_frames(starts: Array, ends: Array, count: int) -> Array:
    """(count, ranges): frames spread evenly over each range."""
    return np.asarray(starts + ((np.arange(count)[:, None] + 0.5) / count * (ends - starts)).astype(int))


def describe_ranges(frames: Array, starts: Array, ends: Array, part: Part, in_order: bool = True) -> Array:
    """One row for each range. Without `in_order`, the order of the poses within a range does not count."""
    batches = range(0, max(len(starts), 1), _BATCH)
    return np.vstack(
        [_described(frames, starts[n : n + _BATCH], ends[n : n + _BATCH], part, in_order) for n in batches]
    )


class Describer:
    """Describes ranges of a corpus, and remembers its whole clips and activities, which every search tries."""

    def __init__(self, corpus: Corpus, part: Part) -> None:
        self.corpus, self.part = corpus, part
        self._keys = np.union1d(
            *(range_keys(edges[:-1], edges[1:]) for edges in (corpus.starts, corpus.activity_edges))
        )
        self._rows = describe_ranges(corpus.frames, *key_ranges(self._keys), part)

    def rows(self, starts: Array, ends: Array) -> Array:
        keys = range_keys(starts, ends)
        at = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        rows, new = self._rows.take(at, axis=0), self._keys[at] != keys
        if new.any():
            rows[new] = describe_ranges(self.corpus.frames, starts[new], ends[new], self.part)
        return np.asarray(rows)

    def gaps(self, starts: Array, ends: Array, wanted: Array) -> Array:
        return quat.length(self.rows(starts, ends) - wanted)


def _described(frames: Array, starts: Array, ends: Array, part: Part, in_order: bool) -> Array:
    at, weights = sample_frames(starts, ends, SAMPLES), part.weights
    values = frames.take(at, axis=0)
    steps = frames.take(np.minimum(at + 1, ends - 1), axis=0) - frames.take(np.maximum(at - 1, starts), axis=0)
    means = values.mean(0)
    moves, velocities = (values - means) * weights, steps * (weights * np.float32(FPS / 2))
    amplitude = np.sqrt(np.einsum("sri,sri->r", moves, moves) / SAMPLES + _STILL_POSE**2)[:, None]
    efforts = np.einsum("sri,sri->ri", velocities, velocities) / SAMPLES
    speed = np.sqrt(efforts.sum(1, keepdims=True) + _STILL_SPEED**2)
    travel = means[:, TRAVEL_COLUMNS] * part.columns[TRAVEL_COLUMNS]
    ordered = np.sort(moves, axis=0) / amplitude
    aspects = [
        _TRAVEL * travel / np.sqrt(np.abs(travel) + 0.05),
        _MEAN_POSE * means * weights,
        *(_EXTREMES * ordered[[0, -1]]),
        *(_DWELLING * ordered[_QUARTILES]),
        _SWEEPS * _swept_areas(moves.take(part.tips, 2), velocities.take(part.tips, 2)) / (amplitude * speed),
        _TEMPO * np.log(speed / amplitude),
        _EFFORTS * np.sqrt(efforts) / speed,
    ]
    if in_order:
        course = moves.reshape(_COURSE_POINTS, SAMPLES // _COURSE_POINTS, *means.shape).mean(1) / amplitude
        aspects += list(course * np.float32(_COURSE / _COURSE_POINTS**0.5))
    return np.hstack(aspects)


def _swept_areas(moves: Array, velocities: Array) -> Array:
    """For each two columns, the signed area that they sweep a second: it tells a circle from a line, and who leads."""
    products = moves.transpose(1, 2, 0) @ velocities.transpose(1, 0, 2) / SAMPLES
    above_diagonal = ~np.tri(moves.shape[2], dtype=bool)
    return np.asarray((products - products.swapaxes(1, 2))[:, above_diagonal])
