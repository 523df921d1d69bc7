"""Ranked ranges of an index's timeline."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..common import Array
from ..index.index import Index
from ..motion.warping import distances


class Hit(NamedTuple):
    start: int
    end: int
    score: float  # from 0 to 1; a half or more is a real likeness
    mirrored: bool = False
    guess: str = ""  # what the built-in recogniser sees there, if it is by that alone that the range was found
    missing: tuple[str, ...] = ()  # the moves of a sentence that it does not hold


def nearest_gap(rows: Array, examples: Array) -> Array:
    """The distance from each row to the nearest example."""
    return np.asarray(distances(examples, rows).min(0) if len(examples) else np.full(len(rows), np.inf))


def best_ranges(index: Index, starts: Array, ends: Array, costs: Array, top: int, per_clip: int) -> Array:
    """The cheapest ranges, in order, with no two that overlap and at most `per_clip` in a clip."""
    chosen, taken, done = list[int](), defaultdict[int, list[tuple[int, int]]](list), 0
    while len(chosen) < top and done < len(costs):  # the cheapest few are nearly always enough, and are quick to sort
        count = min(8 * max(done, top), len(costs)) - 1
        order = np.flatnonzero(costs <= np.partition(costs, count)[count])
        order, done = order[np.argsort(costs[order], kind="stable")][done:], len(order)
        columns = np.array([order, index.clip_at(starts[order]), starts[order], ends[order]])
        if per_clip == 1:
            columns = columns[:, np.sort(np.unique(columns[1], return_index=True)[1])]
        for number, clip, start, end in zip(*columns.tolist()):
            if len(taken[clip]) < per_clip and all(end <= a or start >= b for a, b in taken[clip]):
                taken[clip].append((start, end))
                chosen.append(number)
                if len(chosen) == top:
                    break
    return np.array(chosen, int)


def best_hits(index: Index, hits: list[Hit], top: int, per_clip: int) -> list[Hit]:
    starts, ends, scores = (np.array([hit[field] for hit in hits]) for field in range(3))
    return [hits[number] for number in best_ranges(index, starts, ends, -scores, top, per_clip)]


def overlapping(starts: Array, ends: Array, others: Array) -> Array:
    """Whether each range shares half of itself, or of one of the others, with that one."""
    first, last = others.T[..., None]
    shared = np.minimum(ends, last) - np.maximum(starts, first)
    return np.asarray((shared > np.minimum(ends - starts, last - first) / 2).any(0))
