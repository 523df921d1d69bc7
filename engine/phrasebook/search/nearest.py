"""Nearest neighbours among descriptors, and tables that are filled only as far as they are read."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from ..common import Array

_BATCH = 1024


def nearest_gap(rows: Array, examples: Array) -> Array:
    """The distance from each row to the nearest example."""
    return gaps_to_groups(rows, examples, [0, len(examples)])[:, 0] if len(examples) else np.full(len(rows), np.inf)


def gaps_to_groups(rows: Array, examples: Array, edges: Sequence[int]) -> Array:
    """(rows, groups): the same, for each of the groups that `edges` part the examples into."""
    terms, sizes = -2 * examples, np.einsum("ij,ij->i", examples, examples)[:, None]
    least = np.empty((len(edges) - 1, len(rows)), np.float32)
    for start in range(0, len(rows), _BATCH):
        squares = terms @ rows[start : start + _BATCH].T
        squares += sizes
        for group, (first, last) in zip(least, itertools.pairwise(edges)):
            squares[first:last].min(0, out=group[start : start + _BATCH])
    return np.asarray(np.sqrt(np.maximum(least + np.einsum("ij,ij->i", rows, rows), 0)).T)


class LazyRows:
    """A table whose rows are each worked out once, when they are first asked for."""

    def __init__(self, count: int, work_out: Callable[[Array], Array]) -> None:
        self._work_out, self._known = work_out, np.zeros(count, bool)
        empty = work_out(np.empty(0, int))
        self._table = np.empty((count, *empty.shape[1:]), empty.dtype)

    def __getitem__(self, rows: Array) -> Array:
        new = rows[~self._known[rows]]
        for start in range(0, len(new), 4 * _BATCH):
            batch = new[start : start + 4 * _BATCH]
            self._table[batch], self._known[batch] = self._work_out(batch), True
        return np.asarray(self._table[rows])
