"""The two factors of Eq. 7 as costs: how well an excerpt's symbols stand for a word, and follow those before."""

from functools import lru_cache

import numpy as np

from ..common import Array
from ..index.index import Index
from ..language.bigram import analogy_bigram, pair_counts, plain_bigram
from .excerpts import Excerpt
from .method import Method
from .places import Places

_UNSEEN = 1e-3  # the chance that is left for what was never seen


def symbols_at(index: Index, frames: Array) -> Array:
    return np.asarray(index.gesture_symbols()[np.searchsorted(index.gesture_edges, frames, "right") - 1])


def word_costs(index: Index, places: Places, excerpts: list[Excerpt]) -> list[float]:
    """The mean of -log t(word | symbol) over each core. A word's places align it, so t is a share of gestures."""
    middles = (index.gesture_edges[1:] + index.gesture_edges[:-1]) // 2
    said = Places(middles, middles + 1, middles).touching(np.column_stack([places.starts, places.ends]))
    symbols, count = index.gesture_symbols(), len(index.symbols())
    translation = (np.bincount(symbols[said], minlength=count) + 0.5) / (np.bincount(symbols, minlength=count) + 1)
    costs = -np.log(translation / translation.max())
    return [
        float(costs[symbols_at(index, one.footage.frames[one.core[0] : one.core[1] + 1])].mean()) for one in excerpts
    ]


@lru_cache(maxsize=1)
def bigram_costs(index: Index, method: Method) -> Array:
    """-log P(next | symbol), by Eq. 6 backed off to Eq. 9. A symbol that goes on costs nothing."""
    symbols = index.gesture_symbols()
    pairs = pair_counts(np.split(symbols, np.flatnonzero(np.diff(index.gesture_clips)) + 1), len(index.symbols()))
    chances = (1 - method.analogy) * plain_bigram(pairs) + method.analogy * analogy_bigram(
        pairs, index.symbols().clusters
    )
    return np.asarray(-method.bigram * np.log(chances + _UNSEEN) * (1 - np.eye(len(pairs))), np.float32)
