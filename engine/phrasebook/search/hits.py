"""Ranked ranges of a corpus's timeline."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..common import Array
from ..symbols.corpus import Corpus


class Hit(NamedTuple):
    start: int
    end: int
    score: float  # from 0 to 1; a half or more is a real likeness
    mirrored: bool


def range_keys(starts: Array, ends: Array) -> Array:
    """One number for each range, which sorts as the ranges do."""
    return np.asarray(starts.astype(np.int64) << 28 | ends)


def key_ranges(keys: Array) -> tuple[Array, Array]:
    return np.divmod(keys, 1 << 28)


def best_ranges(corpus: Corpus, starts: Array, ends: Array, costs: Array, top: int, per_clip: int) -> list[int]:
    """The cheapest ranges, in order, with no two that overlap and at most `per_clip` in a clip."""
    order, clips = np.argsort(costs, kind="stable"), corpus.clip_at(starts)
    if per_clip == 1:
        return list(order[np.sort(np.unique(clips[order], return_index=True)[1])[:top]].tolist())
    chosen, taken = list[int](), defaultdict[int, list[tuple[int, int]]](list)
    for index, clip, start, end in zip(
        *(values.tolist() for values in (order, clips[order], starts[order], ends[order]))
    ):
        if len(taken[clip]) < per_clip and all(end <= a or start >= b for a, b in taken[clip]):
            taken[clip].append((start, end))
            chosen.append(index)
            if len(chosen) == top:
                break
    return chosen
