"""Events (section 4.2): the stretches in which every joint keeps its direction.

An event is given by its edges: frames in rising order, from the first frame to the last.
"""

import heapq
import itertools
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..common import Array

_STRETCH = round(8 * FPS)  # V is maximised for each stretch, or fast passages would set the grain for slow ones
# V is a mean, and over a few pieces it can peak by chance. Lines that leave this share of the variance no longer fit.
_MOST_ERROR = 0.15


def regression_events(exp_maps: Array) -> Array:
    speeds = np.abs(np.diff(exp_maps, axis=0)).sum(1)
    seams = [0]
    while len(exp_maps) - seams[-1] > 2 * _STRETCH:
        start = seams[-1] + _STRETCH
        seams.append(start + int(speeds[start : start + _STRETCH // 2].argmin()))
    seams.append(len(exp_maps) - 1)
    inner = [
        start + _division_points(exp_maps[start : end + 1].astype(float)) for start, end in itertools.pairwise(seams)
    ]
    return np.unique(np.concatenate([*inner, seams]))


def _division_points(values: Array) -> Array:
    """Merges linear pieces bottom-up by least added squared error, and keeps the count that maximises Eq. 1."""
    starts = list(range(0, len(values) - 1, 2))
    if len(starts) < 2:
        return np.array([0])
    fit = _LinearFit(values)
    after, before = dict(zip(starts, [*starts[1:], len(values)])), dict(zip(starts[1:], starts))
    pieces = {start: fit(start, end) for start, end in after.items()}
    merged, added, bends = dict[int, _Line](), dict[int, float](), dict.fromkeys(before, 0.0)
    heap: list[tuple[float, int]] = []

    def reconsider(point: int) -> float:
        """Prices the removal of a division point. Gives the change in its term of Eq. 1."""
        left, right = pieces[before[point]], pieces[point]
        merged[point] = fit(before[point], after[point])
        added[point] = merged[point].error - left.error - right.error
        heapq.heappush(heap, (added[point], point))
        old, bends[point] = bends[point], float(np.abs(right.slopes - left.slopes).sum())
        return bends[point] - old

    total, removed = sum(map(reconsider, starts[1:])), list[int]()
    best_v, best_count = total / len(added), 0
    room = _MOST_ERROR * fit(0, len(values)).error
    while len(added) > 1:
        cost, point = heapq.heappop(heap)
        if added.get(point) != cost:
            continue
        if (room := room - cost) < 0:
            break
        del added[point]
        removed.append(point)
        start, end = before[point], after[point]
        after[start], before[end], pieces[start] = end, start, merged[point]
        total += sum(reconsider(neighbour) for neighbour in (start, end) if neighbour in added) - bends[point]
        if total / len(added) >= best_v:
            best_v, best_count = total / len(added), len(removed)
    points = [*np.setdiff1d(starts, removed[:best_count]).tolist(), len(values)]
    for n in [*range(1, len(points) - 1)] * 2:  # merging starts from pairs of frames, so each point is then fine-tuned
        start, end = points[n - 1], points[n + 1]
        points[n] = min(range(start + 2, end - 1), key=lambda point: fit(start, point).error + fit(point, end).error)
    return np.array(points[:-1])


class _Line(NamedTuple):
    slopes: Array
    error: float


class _LinearFit:
    """The slopes and the squared error of a line through any range of frames, from prefix sums."""

    def __init__(self, values: Array) -> None:
        padded = np.vstack([np.zeros(values.shape[1]), values])
        self.sums = padded.cumsum(0)
        self.moments = (padded * np.arange(-1, len(values))[:, None]).cumsum(0)
        self.squares = (padded**2).sum(1).cumsum().tolist()

    def __call__(self, start: int, end: int) -> _Line:
        count, sums = end - start, self.sums[end] - self.sums[start]
        covariance = self.moments[end] - self.moments[start] - sums * ((start + end - 1) / 2)
        slopes = covariance * (12 / (count * (count * count - 1)))
        return _Line(slopes, float(self.squares[end] - self.squares[start] - sums @ sums / count - slopes @ covariance))
