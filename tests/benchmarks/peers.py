"""What a user would put together today. Each is handed its features for nothing, and gives the seconds that it took."""

import subprocess
import sys
from functools import partial
from unittest.mock import patch

import numpy as np
import ruptures
from dtaidistance import dtw_ndim

from .inputs import part
from .measuring import seconds

_MODULES = {"ruptures": "ruptures", "DTW in C": "dtaidistance.dtw_ndim", "hmmlearn's samples": "hmmlearn.hmm"}


def kernel_change_points(take):
    maps = part("engine.grouping.segment").read_signals(take)[0].exp_maps.astype(float)
    return "ruptures", seconds(lambda: ruptures.KernelCPD("rbf", min_size=45).fit_predict(maps, pen=24))


def dtw(queries, vectors):
    """Of each query against each of the recognition vectors."""
    queries, vectors = ([vector.astype(float) for vector in side] for side in (queries, vectors))
    return "DTW in C", seconds(lambda: [dtw_ndim.distance_fast(a, b) for a in queries for b in vectors])


def plain_hmmlearn(work):
    """The same work, with every gesture scored by hmmlearn itself."""

    def log_likelihoods(hmms, sequences):
        models = _models(hmms)
        return np.array([[model.score(sequence) for model in models] for sequence in sequences])

    with patch.object(part("engine.symbols.hmms").Hmms, "log_likelihoods", log_likelihoods):
        return "plain hmmlearn", seconds(work)


def averaged_samples(hmms, frames):
    """The published way to generate: the mean of ten walks through the models, with no joins and no planted feet."""
    model = _models(hmms)[0]
    return "hmmlearn's samples", seconds(lambda: np.mean([model.sample(frames)[0] for _ in range(10)], axis=0))


def as_command(peer):
    """With the time that Python takes to start and to import the peer's library."""
    if peer:
        start = partial(subprocess.run, [sys.executable, "-c", f"import {_MODULES[peer[0]]}"], check=True)
        return f"{peer[0]}, started", peer[1] + seconds(start)
    return None


def _models(hmms):
    return [part("engine.symbols.learning").to_hmmlearn(*each) for each in zip(hmms.means, hmms.variances, hmms.stay)]
