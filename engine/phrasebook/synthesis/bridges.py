"""Ways from one posture to another, such as standing up, found anywhere in the corpus."""

import numpy as np

from ..body.body import FPS
from ..body.features import ROOT_COLUMNS
from ..common import Array
from ..symbols.word_model import WordModel

FAR = 0.3  # in leg lengths of hip height: sitting is this far from standing, and a deep stride is not
_LONGEST = 7 * FPS
_MOST_GESTURES = 10


def posture_gap(frames: Array, other: Array) -> Array:
    """Between recognition vectors, by the height and the lean of the hips."""
    return np.asarray(np.linalg.norm((frames[..., 2:5] - other[2:5]) * [1, 0.25, 0.25], axis=-1))


def find_bridge(words: WordModel, leaving: int, arriving: int) -> tuple[int, int] | None:
    """The run of gestures that best leads from one frame of the timeline to another.

    It need only start and end near them, and the bigram, through its analogy, prefers runs that could follow.
    """
    corpus = words.corpus
    starts, ends = corpus.gesture_edges[:-1], corpus.gesture_edges[1:]
    symbols = corpus.gesture_symbols
    before, after = symbols[np.searchsorted(ends, [leaving, arriving], "right")]

    def misfits(frames: Array, target: int, chances: Array) -> Array:
        posture = posture_gap(corpus.frames[frames], corpus.frames[target])
        limbs = np.linalg.norm(corpus.frames[frames, ROOT_COLUMNS:] - corpus.frames[target, ROOT_COLUMNS:], axis=1)
        return np.where(posture < 0.6 * FAR, 3 * posture + 0.5 * limbs - 0.02 * np.log(chances), np.inf)

    setting_out = misfits(starts, leaving, words.bigram[before, symbols])
    coming_in = misfits(ends - 1, arriving, words.bigram[symbols, after])
    firsts = np.flatnonzero(setting_out < np.inf)[:, None]
    lasts = np.minimum(firsts + np.arange(_MOST_GESTURES), len(symbols) - 1)
    frames = ends[lasts] - starts[firsts]
    possible = (corpus.gesture_clips[firsts] == corpus.gesture_clips[lasts]) & (frames <= _LONGEST) & (frames > 2)
    costs = np.where(possible, setting_out[firsts] + coming_in[lasts] + 0.15 * frames / FPS, np.inf)
    if not costs.size or costs.min() == np.inf:
        return None
    row, column = np.unravel_index(costs.argmin(), costs.shape)
    return int(starts[firsts[row, 0]]), int(ends[lasts[row, column]])
