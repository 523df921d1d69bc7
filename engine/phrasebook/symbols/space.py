"""The proto-symbol space (section III-C): Kullback-Leibler distances, their scaling, and mixture clusters."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.manifold import smacof
from sklearn.mixture import GaussianMixture

from ..common import Array

_DIMENSIONS = 8


def symbol_distances(likelihoods: Array, lengths: Array) -> Array:
    """The root of the symmetric Kullback-Leibler rate, with the gestures that a model wins standing for its samples."""
    winners = likelihoods.argmax(1)
    shortfalls = likelihoods.max(1, keepdims=True) - likelihoods
    members = np.equal.outer(np.arange(likelihoods.shape[1]), winners)
    divergences = (members @ shortfalls) / (members @ lengths)[:, None]
    return np.asarray(np.sqrt((divergences + divergences.T) / 2))


def symbol_places(distances: Array) -> Array:
    """Multidimensional scaling, from the classical solution."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    start = (vectors * np.sqrt(np.maximum(values, 0)))[:, -_DIMENSIONS:]
    if len(distances) <= _DIMENSIONS:
        return np.asarray(start)
    return np.asarray(smacof(distances, n_components=_DIMENSIONS, init=start, n_init=1, max_iter=50, eps=1e-6)[0])


def symbol_clusters(places: Array) -> Array:
    """Each symbol's component in a mixture of Gaussians, of the size that the Bayesian information criterion picks."""
    if len(places) < 4:
        return np.arange(len(places))
    sizes = np.unique(np.geomspace(max(2, len(places) // 10), len(places) // 2, 5).round().astype(int))
    floor = 0.005 * places.var(0).sum() + 1e-9  # or a symbol on its own would make a perfect cluster
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixtures = [
            GaussianMixture(size, covariance_type="spherical", reg_covar=floor, random_state=0).fit(places)
            for size in sizes
        ]
    labels = min(mixtures, key=lambda mixture: mixture.bic(places)).predict(places)
    return np.asarray(np.unique(labels, return_inverse=True)[1])
