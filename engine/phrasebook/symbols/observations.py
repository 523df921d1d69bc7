"""What the HMMs see of a gesture."""

import itertools
import math

import numpy as np

from ..body.body import FPS
from ..body.features import ROOT_COLUMNS
from ..common import Array
from ..motion.sampling import rate_of_change

_ROOT_WEIGHTS = np.array([0.3, 0.3, 2, 0.7, 0.7, 0.15], np.float32)  # to about the range of a limb's position
_LOOK_AHEAD = 0.15  # seconds: a velocity counts as the distance that it covers in this time
_LONGEST = 48  # frames; a longer gesture is a hold or a slow move, and loses nothing by being thinned


def observations(vector: Array) -> Array:
    """The recognition vector on one scale, with the velocities of its positions."""
    values = vector.astype(np.float32)
    values[:, :ROOT_COLUMNS] *= _ROOT_WEIGHTS
    return np.column_stack([values, rate_of_change(values[:, ROOT_COLUMNS:]) * np.float32(_LOOK_AHEAD * FPS)])


def gestures(vector: Array, edges: Array) -> list[Array]:
    frames = observations(vector)
    return [frames[a : b : math.ceil((b - a) / _LONGEST)] for a, b in itertools.pairwise(edges.tolist())]
