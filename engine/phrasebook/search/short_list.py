"""Where the symbols of a corpus explain an example (section II-A), with near symbols standing in for each other."""

import numpy as np

from ..body.body import FPS
from ..body.features import ROOT_COLUMNS
from ..common import Array
from ..motion.warping import accumulate, trace
from ..symbols.corpus import Corpus
from ..symbols.hmms import Hmms
from ..symbols.observations import gestures

_MOST_GESTURES = 12  # of a long example, which stand for it
_OFF_PACE = 0.5  # the cost of a gesture that is skipped or used twice
_APART = 2  # empty columns between clips, which no warping path can cross


def symbol_costs(hmms: Hmms, example: Array, edges: Array, columns: Array) -> Array:
    """(gestures, symbols): nothing for the one that is recognised, and else the Kullback-Leibler distance from it."""
    seen = gestures(example, edges)
    first = max(0, len(seen) - _MOST_GESTURES) // 2
    seen = seen[first : first + _MOST_GESTURES]
    if not columns.all():
        kept = np.r_[columns, columns[ROOT_COLUMNS:]]
        hmms = Hmms(hmms.means[..., kept], hmms.variances[..., kept], hmms.stay)
        seen = [frames[:, kept] for frames in seen]
    likelihoods, lengths = hmms.log_likelihoods(seen), np.array([[len(frames)] for frames in seen])
    rates = (likelihoods.max(1, keepdims=True) - likelihoods) / lengths
    return np.asarray(np.sqrt(rates) * lengths / lengths.mean(), np.float32)


class ShortLister:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._places = np.arange(len(corpus.gesture_symbols)) + _APART * corpus.gesture_clips
        self._symbols = np.full(self._places[-1] + 1, -1)
        self._symbols[self._places] = corpus.gesture_symbols
        self._opens_clip = np.diff(corpus.gesture_clips, prepend=-1) > 0

    def middles(self, costs: Array, length: int, clips: int, per_clip: int) -> Array:
        """The middle frames of the cheapest runs of gestures, for an example of `length` frames."""
        corpus, places = self.corpus, self._places
        table = np.column_stack([costs, np.full(len(costs), np.inf, np.float32)]).take(self._symbols, axis=1)
        totals = accumulate(table, _OFF_PACE, open_start=True)
        final = totals[-1]
        lowest = (final <= np.roll(final, 1)) & (final <= np.roll(final, -1))
        dips = np.flatnonzero(lowest[places] | self._opens_clip)
        dips = dips[_stable_order(final[places[dips]].view(np.int32))]  # floats above zero sort as their bits do
        in_clips = corpus.gesture_clips[dips]
        rank = _rank_among_equals(in_clips)
        # A long take gets more places than a short clip, and every clip its best before any gets a second.
        room = per_clip * np.diff(corpus.starts)[in_clips] / (4 * max(length, FPS))
        lasts = np.r_[dips[rank == 0][:clips], dips[(rank > 0) & (rank < room)][: clips * per_clip // 8]]
        firsts = np.searchsorted(places, trace(totals, places[lasts], _OFF_PACE)[0])
        return np.asarray((corpus.gesture_edges[firsts] + corpus.gesture_edges[lasts + 1]) // 2)


def _stable_order(numbers: Array) -> Array:
    """As a stable argsort, which takes several times as long as sorting the values with their indexes attached."""
    return np.asarray(np.sort(numbers.astype(np.int64) << 32 | np.arange(len(numbers))) & 0xFFFFFFFF)


def _rank_among_equals(numbers: Array) -> Array:
    """How many times each has come before."""
    counts, rank = np.bincount(numbers), np.empty(len(numbers), int)
    rank[_stable_order(numbers)] = np.arange(len(numbers)) - (counts.cumsum() - counts).repeat(counts)
    return rank
