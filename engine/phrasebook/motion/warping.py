"""Dynamic time warping. Each step of the first sequence goes on 0, 1 or 2 steps in the second."""

import itertools

import numpy as np

from ..common import Array


def distances(first: Array, second: Array) -> Array:
    """Euclidean distances between all rows, as one matrix product."""
    squares = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    return np.asarray(np.sqrt(np.maximum(squares, 0, out=squares), out=squares))


def accumulate(costs: Array, off_pace: float, open_start: bool) -> Array:
    """The least cost of reaching each cell. `off_pace` is added for each step that is not one to one."""
    totals = np.full((costs.shape[0], costs.shape[1] + 2), np.inf, costs.dtype)
    totals[:, 2:] = costs
    if not open_start:
        totals[0, 3:] = np.inf
    for before, row in itertools.pairwise(totals):
        step = np.minimum(before[2:], before[:-2])
        step += off_pace
        row[2:] += np.minimum(step, before[1:-1], out=step)
    return totals[:, 2:]


def trace(totals: Array, ends: Array, off_pace: float) -> Array:
    """(rows, ends): the column at each row on the cheapest way to each of the columns `ends` of the last."""
    path = np.empty((len(totals), len(ends)), int)
    path[-1] = ends
    steps, extra = np.array([1, 0, 2]), np.array([0, off_pace, off_pace])
    for row in range(len(totals) - 1, 0, -1):
        columns = path[row][:, None] - steps
        costs = totals[row - 1].take(columns, mode="clip") + extra
        costs[columns < 0] = np.inf
        path[row - 1] = path[row] - steps[costs.argmin(1)]
    return path
