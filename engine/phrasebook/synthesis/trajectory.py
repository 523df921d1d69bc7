"""The maximum-likelihood trajectory through a chain of states, as in speech synthesis."""

import numpy as np
import scipy

from ..common import Array

_DELTA, _DELTA_DELTA = 9.0, 25.0  # precisions, for a value's of 1: a state's edge is spread over about three frames


def likeliest_trajectory(means: Array, deltas: Array, precisions: Array) -> Array:
    """Each frame has its state's mean, change to the next frame, and precision. One banded solve serves all columns."""
    count = len(means)
    if count < 3:
        return means
    bands = np.zeros((3, count))
    bands[2] = precisions
    for stencil, weight in (((-1, 1), _DELTA), ((1, -2, 1), _DELTA_DELTA)):
        rows = count - len(stencil) + 1
        for i, j in zip(*np.triu_indices(len(stencil))):
            bands[2 - (j - i), j : j + rows] += weight * stencil[i] * stencil[j]
    pulls = precisions[:, None] * means
    pulls[1:] += _DELTA * deltas[:-1]
    pulls[:-1] -= _DELTA * deltas[:-1]
    return np.asarray(scipy.linalg.solveh_banded(bands, pulls, check_finite=False))
