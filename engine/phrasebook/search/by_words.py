"""Search by words: a window is the more surely a word's as that word's examples are nearer than any other's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..body.features import mirrored_vector
from ..common import Array, PhrasebookError
from ..index.descriptors import describe_ranges
from ..index.index import Index
from ..index.parts import Part
from ..index.windows import SCALES, with_surroundings
from ..language.vocabulary import Meaning
from ..plan.by_labels import meanings_of
from .ranking import Hit, best_ranges, nearest_gap, overlapping
from .settings import WORDS, WordSettings

_MISSING = 1.0  # the cost of a word that is not there at all


class Places(NamedTuple):
    """Where a sentence, or its first words, may be, and at what summed cost."""

    starts: Array
    ends: Array
    costs: Array
    mirrored: Array

    @classmethod
    def joined(cls, *parts: "Places") -> "Places":
        return cls(*map(np.concatenate, zip(*parts)))


def meanings_to_find(index: Index, text: str) -> list[Meaning]:
    """One for each time that a move is asked for. A word that would be ignored is refused."""
    if not index.occurrences:
        raise PhrasebookError(f'The library has no words yet, so none for "{text[:40]}": label some clips first.')
    return meanings_of(text, index.vocabulary, bool(index.body.mirror))


def search_by_words(
    index: Index,
    part: Part,
    meanings: list[Meaning],
    mirrored: bool,
    top: int,
    per_clip: int,
    settings: WordSettings = WORDS,
) -> list[Hit]:
    def best(places: Sequence[Places], top: int, per_clip: int) -> Places:
        found = _in_order(index, places, settings)
        chosen = best_ranges(index, found.starts, found.ends, found.costs, top, per_clip)
        return Places(*(values[chosen] for values in found))

    labelled = {meaning: _labelled(index, meaning, settings) for meaning in set(meanings)}
    found = best([labelled[meaning] for meaning in meanings], top, per_clip)
    if len(meanings) > 1 or len(found.costs) < top:  # else no window can be among the best
        words = {meaning: _Word(index, part, meaning, mirrored, settings) for meaning in labelled}
        rough = {meaning: word.sketched() for meaning, word in words.items()}
        near = best([rough[meaning] for meaning in meanings], settings.places * top, settings.places * per_clip)
        starts, ends, around, _ = with_surroundings(index.activity_edges, *_windows_over(index, part, near))
        rows = index.describe(starts, ends, part)
        exact = {m: Places.joined(labelled[m], word.judged(starts, ends, rows, around)) for m, word in words.items()}
        found = best([exact[meaning] for meaning in meanings], top, per_clip)
    scores = np.clip(1 - found.costs / len(meanings), 0, 1)
    return [Hit(*hit) for hit in zip(*(values.tolist() for values in found._replace(costs=scores)))]


def in_turn(index: Index, moves: Sequence[list[Hit]], top: int, per_clip: int) -> list[Hit]:
    """The ranges in which a hit of each move follows one of the move before."""
    if not all(moves):
        return []
    columns = [[np.array([hit[field] for hit in hits]) for field in range(4)] for hits in moves]
    found = _in_order(index, [Places(a, b, 1 - scores, mirrored) for a, b, scores, mirrored in columns], WORDS)
    chosen = best_ranges(index, found.starts, found.ends, found.costs, top, per_clip)
    hits = zip(*(values[chosen].tolist() for values in found._replace(costs=1 - found.costs / len(moves))))
    return [Hit(*hit) for hit in hits if hit[2] > 1 - _MISSING / len(moves)]


class _Word:
    def __init__(self, index: Index, part: Part, meaning: Meaning, mirrored: bool, settings: WordSettings) -> None:
        self.index, self.part, self.meaning, self.settings = index, part, meaning, settings
        examples = index.examples(part.name)
        own = np.isin(examples.uses, meaning.uses)
        self.rivals, self.sides = examples.descriptors[~own], [examples.descriptors[own]]
        if mirrored or meaning.mirrored:
            pieces = [mirrored_vector(index.body, index.frames[a:b]) for a, b in examples.ranges[own].tolist()]
            edges = np.cumsum([0, *map(len, pieces)])
            self.sides.append(describe_ranges(np.concatenate(pieces), edges[:-1], edges[1:], part))

    def sketched(self) -> Places:
        windows, examples = self.index.windows(self.part.name), np.vstack(self.sides)
        gaps = windows.rough_gaps(examples[:: -(-len(examples) // self.settings.scanning)])
        return Places(windows.starts, windows.ends, gaps / (gaps + 1), np.zeros(len(gaps), bool))

    def judged(self, starts: Array, ends: Array, rows: Array, around: Array) -> Places:
        """`rows` describe the windows, and `around` is the one that is each one's whole activity."""
        index, settings, sides = self.index, self.settings, np.array([nearest_gap(rows, side) for side in self.sides])
        rejected = index.rejected({key for use in self.meaning.uses for key in index.occurrences[use].move.keys})
        gaps, rivals = sides.min(0), np.minimum(nearest_gap(rows, self.rivals), settings.familiar)
        rivals = np.minimum(rivals, nearest_gap(rows, index.describe(rejected[:, 0], rejected[:, 1], self.part)))
        costs = settings.labelled + (1 - 2 * settings.labelled) * gaps / (gaps + rivals + 1e-6)
        costs += settings.context * np.maximum(costs[around] - costs, 0)
        costs[overlapping(starts, ends, rejected)] = _MISSING
        # Where the library has only the other side, it is the labelled side that has to be mirrored.
        return Places(starts, ends, costs, (sides.argmin(0) == 1) != self.meaning.mirrored)


def _labelled(index: Index, meaning: Meaning, settings: WordSettings) -> Places:
    """Those whose label says least besides come first."""
    found = [index.occurrences[use] for use in meaning.uses]
    said = np.array([len(index.vocabulary.terms[use]) + one.company for use, one in zip(meaning.uses, found)])
    starts, ends = index.word_ranges[list(meaning.uses)].T
    kept = ~overlapping(starts, ends, index.rejected({key for one in found for key in one.move.keys}))
    places = (starts, ends, settings.labelled * (0.5 - 1 / said), np.full(len(found), meaning.mirrored))
    return Places(*(values[kept] for values in places))


def _windows_over(index: Index, part: Part, places: Places) -> tuple[Array, Array]:
    windows = index.windows(part.name)
    opening = np.maximum(places.starts - int(SCALES[0]), index.starts[index.clip_at(places.starts)])
    firsts, lasts = np.searchsorted(windows.starts, [opening, places.ends])
    chosen = np.concatenate([np.arange(first, last) for first, last in zip(firsts, lasts)])
    return windows.starts[chosen], windows.ends[chosen]


def _in_order(index: Index, words: Sequence[Places], settings: WordSettings) -> Places:
    places = words[0]
    for count, following in enumerate(words[1:], 1):
        places = _followed_by(index, places, following, count, settings) if len(places.starts) else places
    return places


def _followed_by(index: Index, before: Places, after: Places, words_before: int, settings: WordSettings) -> Places:
    """Each place of the next word, with the best place of the words so far that ends before it in its clip."""
    pause, order = settings.pause / FPS, np.argsort(before.ends, kind="stable")
    clips = index.clip_at(before.starts[order])
    # Each clip is made far cheaper than all before it, so that one running minimum starts afresh in each.
    keys = before.costs[order] - pause * before.ends[order] - 1e4 * clips
    best = np.maximum.accumulate(np.where(keys == np.minimum.accumulate(keys), np.arange(len(keys)), 0))
    latest = np.minimum(after.starts + round(settings.overlap * FPS), after.ends - 1)
    position = np.searchsorted(before.ends[order], latest, "right") - 1
    chosen = order[best[position]]
    costs = before.costs[chosen] + pause * np.maximum(after.starts - before.ends[chosen], 0)
    joined = (position >= 0) & (index.clip_at(before.starts[chosen]) == index.clip_at(after.starts))
    joined &= (costs < _MISSING * words_before) & (before.starts[chosen] < after.starts)
    return Places(
        np.where(joined, before.starts[chosen], after.starts),
        after.ends,
        after.costs + np.where(joined, costs, _MISSING * words_before),
        after.mirrored,
    )
