"""Where the kind of motion changes: kernel change points, with the count decided by a penalty."""

from collections.abc import Sequence

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..motion.warping import distances
from .settings import ActivitySettings, GroupingSettings
from .signals import KIND_STRIDE, Moments

_RATE = FPS / KIND_STRIDE
_LONGEST = round(40 * _RATE)  # a longer activity is found in pieces, which are then merged
_TILE = 256  # rows of the kernel at a time: all of an hour's would take 5 GB


def activity_changes(moments: Moments, local_frames: Array, settings: GroupingSettings) -> tuple[Array, Array]:
    """The frames of the changes, each at a local boundary if one is near, and their strengths from 0.5 to 1."""
    penalty, shortest = settings.activity_penalty, max(1, round(settings.shortest_activity * _RATE))
    if penalty is None or len(moments) < 2 * shortest:
        return np.empty(0, int), np.empty(0)
    edges = _partition(moments, penalty, shortest, settings.activities)
    gains = [_gain(moments, trio, settings.activities) for trio in zip(edges, edges[1:], edges[2:])]
    while gains and min(gains) < penalty:
        weakest = int(np.argmin(gains))
        del gains[weakest], edges[weakest + 1]
        for neighbour in range(max(weakest - 1, 0), min(weakest + 1, len(gains))):
            gains[neighbour] = _gain(moments, edges[neighbour : neighbour + 3], settings.activities)
    frames = np.array(edges[1:-1], int) * KIND_STRIDE
    if len(local_frames):
        nearest = local_frames[np.abs(local_frames - frames[:, None]).argmin(1)]
        frames = np.where(np.abs(nearest - frames) <= settings.activities.snap * FPS, nearest, frames)
    return frames, 1 - penalty / 2 / np.array(gains)


def kind_kernel(first: Array, second: Array, settings: ActivitySettings) -> Array:
    """How alike each two moments are in pose and effort, from 1 down to 0."""
    return np.asarray(np.exp(distances(first, second) / -settings.bandwidth))


def kernel(first: Moments, second: Moments, settings: ActivitySettings) -> Array:
    """The same, and for a human also in the moves that the built-in recogniser sees."""
    in_kind = kind_kernel(first.kind, second.kind, settings)
    if not first.moves.size:
        return in_kind
    in_moves = np.exp(-distances(first.moves, second.moves))
    return np.asarray(1 - settings.kind_weight * (1 - in_kind) - settings.moves_weight * (1 - in_moves))


def _partition(moments: Moments, penalty: float, shortest: int, settings: ActivitySettings) -> list[int]:
    """The edges that minimise the scatter inside the pieces plus the penalties, by dynamic programming."""
    count, longest = len(moments), max(_LONGEST, 2 * shortest)
    least, start_of = np.full(count + 1, np.inf), np.zeros(count + 1, int)
    least[0] = 0
    likeness = np.zeros(count)  # the kernel summed over all pairs from each start to the present frame
    weights = 1 / (_RATE * np.arange(longest, shortest - 1, -1))
    for top in range(0, count, _TILE):
        left = max(0, top - longest)
        earlier = np.tril(kernel(moments[top : top + _TILE], moments[left : top + _TILE], settings), top - left - 1)
        additions = 2 * earlier[:, ::-1].cumsum(1)[:, ::-1] + 1
        for end, row in enumerate(additions, top + 1):
            first = max(0, end - longest)
            likeness[first:end] += row[first - left : end - left]
            if end >= shortest:
                starts = slice(first, end - shortest + 1)
                totals = least[starts] - likeness[starts] * weights[first - end + longest :]
                best = int(totals.argmin())
                least[end], start_of[end] = totals[best] + penalty, first + best
    edges = [count]
    while edges[-1]:
        edges.append(int(start_of[edges[-1]]))
    return edges[::-1]


def _gain(moments: Moments, edges: Sequence[int], settings: ActivitySettings) -> float:
    """The scatter that a cut removes; none if one side holds nothing that the other does not."""
    start, cut, end = edges
    before, after = moments[max(start, cut - _LONGEST) : cut], moments[cut : min(end, cut + _LONGEST)]
    across = kernel(before, after, settings)
    if max(np.median(across.max(0)), np.median(across.max(1))) > np.exp(-settings.familiar / settings.bandwidth):
        return 0.0
    within = sum(kernel(side, side, settings).mean() for side in (before, after))
    return float((within - 2 * across.mean()) * len(before) * len(after) / (len(before) + len(after)) / _RATE)
