"""Competitive learning: each gesture goes to its likeliest model, which is then fitted again to what it won.

Only training imports this, and with it hmmlearn and scikit-learn.
"""

import logging
import warnings
from collections.abc import Sequence

import numpy as np
from hmmlearn.hmm import GaussianHMM
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from ..common import Array, Progress, silent
from .hmms import Hmms
from .proto_symbols import Symbols, SymbolSettings
from .space import symbol_clusters, symbol_distances, symbol_places

# Its warnings, that a model has little data or that a prior lowered the likelihood, describe what is meant here.
logging.getLogger("hmmlearn").setLevel(logging.ERROR)


def train_symbols(gestures: Sequence[Array], settings: SymbolSettings, progress: Progress) -> Symbols:
    hmms, likelihoods = learn_symbols(gestures, settings, progress)
    distances = symbol_distances(likelihoods, np.array([len(gesture) for gesture in gestures]))
    places = symbol_places(distances)
    return Symbols(hmms, places, symbol_clusters(places))


def learn_symbols(
    gestures: Sequence[Array], settings: SymbolSettings, progress: Progress = silent
) -> tuple[Hmms, Array]:
    """The models, each of which wins some gesture, and the log likelihoods (gestures, models)."""
    winners, random = _clustered_start(gestures, settings), np.random.default_rng(0)
    models: dict[int, GaussianHMM] = {}
    for round_ in range(settings.rounds):
        progress(round_ / settings.rounds, "Learning symbols")
        fitted = []
        for symbol in np.unique(winners).tolist():
            won = random.permutation(np.flatnonzero(winners == symbol))
            members = [gestures[index] for index in won[: settings.most_members]]
            model = models.get(symbol) or _evenly_split(members, settings)
            fitted.append(model.fit(np.concatenate(members), [len(member) for member in members]))
        models = dict(enumerate(fitted))
        likelihoods = from_hmmlearn(fitted).log_likelihoods(gestures)
        winners = likelihoods.argmax(1)
    kept = np.unique(winners)
    return from_hmmlearn([models[symbol] for symbol in kept.tolist()]), likelihoods[:, kept]


def from_hmmlearn(models: list[GaussianHMM]) -> Hmms:
    means = np.array([model.means_ for model in models])
    variances = np.array([np.diagonal(model.covars_, axis1=1, axis2=2) for model in models])
    return Hmms(means, variances, np.array([np.diag(model.transmat_) for model in models]))


def to_hmmlearn(means: Array, variances: Array, stay: Array, **options: object) -> GaussianHMM:
    model = GaussianHMM(len(stay), "diag", init_params="", params="tmc", **options)
    model.n_features, model.startprob_ = means.shape[1], np.eye(len(stay))[0]
    model.transmat_ = np.diag(stay) + np.diag(1 - stay[:-1], 1)
    model.means_, model.covars_ = means, variances
    return model


def _state_means(gesture: Array, states: int) -> Array:
    starts = np.arange(states) * len(gesture) // states
    return np.asarray(np.add.reduceat(gesture, starts) / np.maximum(np.diff(starts, append=len(gesture)), 1)[:, None])


def _clustered_start(gestures: Sequence[Array], settings: SymbolSettings) -> Array:
    outlines = np.array([_state_means(gesture, 3).ravel() for gesture in gestures], np.float32)
    count = min(round(settings.symbols_per_root * len(gestures) ** 0.5), settings.most_symbols, len(gestures))
    # Copies of one clip make fewer clusters than are asked for.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.asarray(KMeans(count, n_init=1, max_iter=20, random_state=0).fit_predict(outlines))


def _evenly_split(members: list[Array], settings: SymbolSettings) -> GaussianHMM:
    outlines = np.array([_state_means(member, settings.states) for member in members], float)
    means, variances = outlines.mean(0), outlines.var(0) + settings.least_spread**2
    dwell = max(np.mean([len(member) for member in members]) / settings.states, 1.5)
    return to_hmmlearn(
        means,
        variances,
        np.r_[np.full(settings.states - 1, 1 - 1 / dwell), 1],
        n_iter=1,
        transmat_prior=2.0,  # one more of each step that is allowed, so that none comes to be impossible
        means_prior=means,
        means_weight=0.1,
        covars_prior=settings.prior_frames * variances.mean(0),
        covars_weight=settings.prior_frames + 1,
    )
