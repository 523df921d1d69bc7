"""What the HMMs see of a gesture."""

import itertools
import math

import numpy as np

from ..body.body import FPS
from ..body.features import POINTS, ROOT, root_weights
from ..common import Array
from ..motion.sampling import rate_of_change

_ROOT_WEIGHTS = root_weights(speed=0.3, height=2, lean=0.7, turn=0.15)  # to about the range of a limb's position
_LOOK_AHEAD = 0.15  # seconds: a velocity counts as the distance that it covers in this time
_LONGEST = 48  # frames; a longer gesture is a hold or a slow move, and loses nothing by being thinned


def observations(vector: Array) -> Array:
    """The recognition vector on one scale, with the velocities of its positions."""
    values = vector.astype(np.float32)
    values[:, ROOT] *= _ROOT_WEIGHTS
    return np.column_stack([values, rate_of_change(values[:, POINTS]) * np.float32(_LOOK_AHEAD * FPS)])


def vector_of(observed: Array) -> Array:
    """The recognition vector that `observations` came from."""
    vector = observed[..., : (observed.shape[-1] + ROOT.stop) // 2].copy()
    vector[..., ROOT] /= _ROOT_WEIGHTS
    return vector


def gestures(vector: Array, edges: Array) -> list[Array]:
    frames = observations(vector)
    return [frames[a : b : math.ceil((b - a) / _LONGEST)] for a, b in itertools.pairwise(edges.tolist())]
