"""Common motions (section 4.3.3): stretches that come twice."""

from itertools import product
from typing import NamedTuple

import numpy as np
import scipy

from ..body.body import FPS
from ..common import Array
from ..motion.sampling import runs
from ..motion.warping import accumulate, distances
from .settings import GroupingSettings

_SHORTEST = round(0.5 * FPS)  # a briefer likeness is a pose that is passed twice, not a motion
_RIDGE = round(0.3 * FPS)  # diagonals this close are one likeness
_TILE = 256  # rows of the distance matrix in one product
_BLOCK = 4096  # rows of it that are held at a time
_PAPER_DIMENSIONS = 42


class Repeat(NamedTuple):
    """Frames `start` to `end` come again `lag` frames later."""

    start: int
    end: int
    lag: int


def pose_threshold(exp_maps: Array, settings: GroupingSettings) -> float:
    return float(settings.t0 * np.sqrt(exp_maps.shape[1] / _PAPER_DIMENSIONS))


def find_repeats(exp_maps: Array, settings: GroupingSettings) -> list[Repeat]:
    """Diagonal runs of Eq. 8's matrix, nearest the main diagonal first, leaving out what nearer ones explain."""
    t0, lags = pose_threshold(exp_maps, settings), min(round(settings.repeat_horizon * FPS), len(exp_maps))
    poses = (exp_maps - exp_maps.mean(0)).astype(np.float32)
    found = [run for start in range(0, len(poses), _BLOCK) for run in _ridges(poses, start, lags, t0)]
    explained, repeats = np.zeros(len(poses), bool), []
    for start, end, lag in sorted(found, key=lambda run: run.lag):
        for first, last in runs(~explained[start + lag : end + lag]).tolist():
            part = poses[start + first : start + last]
            if last - first >= _SHORTEST and np.linalg.norm(part - part.mean(0), axis=1).max() > t0 / 2:  # it moves
                explained[start + lag + first : start + lag + last] = True
                repeats.append(Repeat(start + first, start + last, lag))
    return repeats


def fit_to_events(repeats: list[Repeat], exp_maps: Array, edges: Array, t0: float) -> Array:
    """Fig. 12: (pairs, 2), the edges that correspond once both appearances hold the same number of whole events."""
    pairs = [np.empty((0, 2), int)]
    for start, end, lag in repeats:
        # The first appearance must end before the second starts, so a longer run is a row of common motions.
        for first in range(start, end - _SHORTEST + 1, lag):
            fitted = _best_fit(exp_maps, edges, first, min(first + lag, end - 1), lag)
            if np.all(np.linalg.norm(np.diff(exp_maps[edges[fitted]], axis=1), axis=2) < t0):
                pairs.append(fitted)
    return np.vstack(pairs)


def counterpart_classes(pairs: Array, count: int) -> Array:
    """A label for each of `count` items, shared by all that a chain of pairs links."""
    links = scipy.sparse.coo_matrix((np.ones(len(pairs)), pairs.T), shape=(count, count))
    return np.asarray(scipy.sparse.csgraph.connected_components(links, directed=False)[1])


def _ridges(poses: Array, start: int, lags: int, t0: float) -> list[Repeat]:
    rows = min(_BLOCK, len(poses) - start)
    closeness = np.zeros((lags, rows + 1), np.float32)  # t0 less the distance, by lag; a last zero parts the lags
    for top in range(0, rows, _TILE):
        first, count = start + top, min(_TILE, rows - top)
        tile = np.full((count, count + lags), t0, np.float32)
        later = poses[first : first + count + lags]
        tile[:, : len(later)] = distances(poses[first : first + count], later)
        band = t0 - np.lib.stride_tricks.as_strided(tile, (count, lags), (sum(tile.strides), tile.strides[1]))
        band[np.arange(lags) < (band <= 0).argmax(1)[:, None]] = 0  # a pose that is held has not come again
        closeness[:, top : top + count] = band.T
    flat = closeness.ravel()
    spans = runs(flat > 0)
    spans = spans[(np.diff(spans)[:, 0] >= _SHORTEST) & (spans[:, 0] >= _SHORTEST // 2 * (rows + 1))]
    if not len(spans):
        return []
    evidence = np.add.reduceat(flat, spans.ravel())[::2]
    # The run, if any, that lies over each one's middle on each neighbouring diagonal.
    beside = (spans.sum(1) // 2)[:, None] + np.arange(-_RIDGE, _RIDGE + 1) * (rows + 1)
    other = np.maximum(np.searchsorted(spans[:, 0], beside, "right") - 1, 0)
    rival = np.where((spans[other, 0] <= beside) & (beside < spans[other, 1]), evidence[other], 0).max(1)
    lag, column = np.divmod(spans[evidence >= rival], rows + 1)
    return [Repeat(start + a, start + b, gap) for (gap, _), (a, b) in zip(lag.tolist(), column.tolist())]


def _best_fit(exp_maps: Array, edges: Array, start: int, end: int, lag: int) -> Array:
    """Of the ways to move the four ends to an edge beside them, the one with equal counts and least DTW distance."""

    def beside(frame: int) -> list[int]:
        after = int(np.searchsorted(edges, frame, "right"))
        return [edge for edge in (after - 1, after) if edge < len(edges)]

    best, fitted = np.inf, np.empty((0, 2), int)
    for a, b in product(beside(start), beside(start + lag)):
        counts = [last - a for last in beside(end) if a < last <= b and b + last - a in beside(end + lag)]
        if counts:
            first, second = (exp_maps[edges[edge] : edges[edge + counts[-1]] + 1] for edge in (a, b))
            totals = accumulate(distances(first, second), off_pace=0.0, open_start=False)
            for count in counts:
                rows, columns = edges[a + count] - edges[a], edges[b + count] - edges[b]
                distance = round(totals[rows, columns] / (rows + 1), 2) - 1e-6 * count  # of equal fits, the longest
                if distance < best:
                    best, fitted = distance, np.arange(count + 1)[:, None] + [a, b]
    return fitted
