"""From gestures to Symbols. Only training imports this, and with it hmmlearn and scikit-learn."""

from collections.abc import Sequence

import numpy as np

from ..common import Array, Progress
from .learning import SymbolSettings, learn_symbols
from .model import Symbols
from .space import symbol_clusters, symbol_distances, symbol_places


def train_symbols(gestures: Sequence[Array], progress: Progress) -> Symbols:
    hmms, likelihoods = learn_symbols(gestures, SymbolSettings(), progress)
    distances = symbol_distances(likelihoods, np.array([len(gesture) for gesture in gestures]))
    places = symbol_places(distances)
    return Symbols(hmms, distances, places, symbol_clusters(places))
