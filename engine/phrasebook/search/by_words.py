"""Search by words (section III-B): the decoded symbols pick the clips, and each word's examples rank their windows."""

from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..common import Array, PhrasebookError
from ..language.prompts import read_prompt
from ..language.vocabulary import Meaning
from ..symbols.word_model import WordModel
from .hits import Hit, best_ranges
from .nearest import nearest_gap
from .windows import FAMILIAR, WordWindows

_SHORT_LIST = 2000  # clips
_LABELLED = 0.05  # the most that a labelled occurrence costs; an unlabelled window costs more
_GAP_COST = 0.1 / FPS  # for each frame between one word and the next
_OVERLAP = round(0.5 * FPS)  # by which two words' windows may overlap
_CONTEXT = 0.85  # how much the rest of its activity counts against a window
_MISSING = 1.0  # the cost of a word that is not there at all
_WEIGHED = 8192  # windows: past these, one that is no close match is ranked without looking for its rivals
_USUAL_RIVAL = 1.0


@dataclass(frozen=True)
class _Places:
    """Where a sentence, or its first words, may be, and at what summed cost."""

    starts: Array
    ends: Array
    costs: Array
    mirrored: Array


def meanings_to_find(words: WordModel, text: str) -> list[Meaning]:
    """One for each time that a move is asked for. A word that would be ignored is refused."""
    meanings = []
    for request in read_prompt(text, words.vocabulary):
        meaning = words.meaning(request.move)
        if meaning.unmet:
            word = meaning.unmet[0]
            raise PhrasebookError(
                f'The library has no "{request.move.word}" that is labelled "{word}": search without "{word}", '
                "or label one."
            )
        meanings += [meaning] * request.count
    return meanings


def search_by_words(
    windows: WordWindows, meanings: list[Meaning], mirrored: bool, top: int, per_clip: int
) -> list[Hit]:
    corpus = windows.corpus
    listed = np.flatnonzero(_short_list(windows, meanings, max(top, _SHORT_LIST))[corpus.clip_at(windows.ranges[0])])
    rows = windows.rows[listed]
    each = {meaning: _places(windows, meaning, listed, rows, mirrored) for meaning in set(meanings)}
    places = each[meanings[0]]
    for count, meaning in enumerate(meanings[1:], 1):
        places = _followed_by(windows, places, each[meaning], count)
    costs = places.costs / len(meanings)
    return [
        Hit(places.starts[n], places.ends[n], float(np.clip(1 - costs[n], 0, 1)), bool(places.mirrored[n]))
        for n in best_ranges(corpus, places.starts, places.ends, costs, top, per_clip)
    ]


def _short_list(windows: WordWindows, meanings: list[Meaning], size: int) -> Array:
    """Whether each clip is among those whose symbols come nearest to the sentence's."""
    words, corpus = windows.words, windows.corpus
    priors = np.array([words.symbol_shares(meaning.uses[:200]).mean(0) for meaning in meanings])
    costs = corpus.symbols.unlikeness[words.key_symbols(meanings, priors)][:, corpus.gesture_symbols]
    by_clip = np.minimum.reduceat(costs, np.searchsorted(corpus.gesture_edges, corpus.starts[:-1]), axis=1).sum(0)
    return np.asarray(np.argsort(by_clip, kind="stable").argsort() < size)


def _places(windows: WordWindows, meaning: Meaning, listed: Array, rows: Array, mirrored: bool) -> _Places:
    """A window costs little if this word's examples are nearer to it than any other's. `rows` describe the `listed`."""
    words, uses = windows.words, np.array(meaning.uses)
    own = np.isin(windows.example_uses, uses)
    gaps, flipped = nearest_gap(rows, windows.examples[own]), np.zeros(len(rows), bool)
    if mirrored or meaning.mirrored:
        other = nearest_gap(rows, windows.mirrored_examples(np.flatnonzero(own)))
        # Where the library has only the other side, it is the labelled side that has to be mirrored.
        flipped = (other < gaps) != meaning.mirrored
        gaps = np.minimum(gaps, other)
    weighed = gaps <= max(FAMILIAR, np.sort(gaps)[:_WEIGHED][-1])
    rivals = np.full(len(rows), _USUAL_RIVAL)
    rivals[weighed] = windows.rival_gaps(listed[weighed], own)
    rejected = windows.rejections({key for use in uses for key in words.occurrences[use].move.keys})
    rivals = np.minimum(rivals, nearest_gap(rows, windows.describe(windows.corpus.frames, *rejected.T)))
    costs = _LABELLED + (1 - 2 * _LABELLED) * gaps / (gaps + rivals + 1e-6)
    costs += _CONTEXT * np.maximum(costs[np.searchsorted(listed, windows.contexts[listed])] - costs, 0)

    # Of the labelled ones, those whose label says least besides come first.
    plainness = np.array(
        [1 / (len(words.vocabulary.terms[use]) + len(words.occurrences[use].sentence.label.moves)) for use in uses]
    )
    starts = np.r_[words.starts[uses], windows.ranges[0][listed]]
    ends = np.r_[words.ends[uses], windows.ranges[1][listed]]
    costs = np.r_[_LABELLED * (1 - 2 * plainness) / 2, costs]
    for start, end in rejected:
        costs[np.minimum(ends, end) - np.maximum(starts, start) > np.minimum(ends - starts, end - start) / 2] = _MISSING
    return _Places(starts, ends, costs, np.r_[np.full(len(uses), meaning.mirrored), flipped])


def _followed_by(windows: WordWindows, before: _Places, after: _Places, words_before: int) -> _Places:
    """Each place of the next word, with the best place of the words so far that ends before it in its clip."""
    corpus, order = windows.corpus, np.argsort(before.ends, kind="stable")
    clips = corpus.clip_at(before.starts[order])
    # Each clip is made far cheaper than all before it, so that one running minimum starts afresh in each.
    keys = before.costs[order] - _GAP_COST * before.ends[order] - 1e4 * clips
    best = np.maximum.accumulate(np.where(keys == np.minimum.accumulate(keys), np.arange(len(keys)), 0))
    latest = np.minimum(after.starts + _OVERLAP, after.ends - 1)
    position = np.searchsorted(before.ends[order], latest, "right") - 1
    chosen = order[best[position]]
    costs = before.costs[chosen] + _GAP_COST * np.maximum(after.starts - before.ends[chosen], 0)
    joined = (position >= 0) & (corpus.clip_at(before.starts[chosen]) == corpus.clip_at(after.starts))
    joined &= (costs < _MISSING * words_before) & (before.starts[chosen] < after.starts)
    return _Places(
        np.where(joined, before.starts[chosen], after.starts),
        after.ends,
        after.costs + np.where(joined, costs, _MISSING * words_before),
        after.mirrored,
    )
