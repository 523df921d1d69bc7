"""Where each word of each label happens, learnt together with the symbols that each word is made of."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..common import Array, Span
from ..language.alignment import align
from ..language.labels import Label, Move, read_label
from .corpus import Corpus

_ROUNDS = 3
_WORD_WEIGHT = 0.04  # seconds of wholly unlike motion that one nat of evidence, held for a second, is worth
_PRIOR_SECONDS = 1.0  # of motion in general, mixed into what is known of each word


@dataclass(frozen=True)
class Sentence:
    """A label, and the range of the corpus's timeline that it is about."""

    clip: int
    start: int
    end: int
    label: Label
    span: Span | None  # the timed label that it comes from

    @property
    def keys(self) -> list[str]:
        return [move.keys[0] for move in self.label.moves]


@dataclass(frozen=True)
class Occurrence:
    move: Move
    start: int
    end: int
    sentence: Sentence


def sentences(corpus: Corpus) -> Iterator[Sentence]:
    for index, clip in enumerate(corpus.clips):
        whole = Sentence(index, int(corpus.starts[index]), int(corpus.starts[index + 1]), read_label(clip.words), None)
        timed = [Sentence(index, *corpus.on_timeline(index, span), read_label(span.word), span) for span in clip.timed]
        yield from (sentence for sentence in (whole, *timed) if sentence.label.moves)


def word_numbers(told: list[Sentence]) -> dict[str, int]:
    """A number for each word's key, in the order of first use."""
    keys = dict.fromkeys(key for sentence in told for key in sentence.keys)
    return {key: number for number, key in enumerate(keys)}


def find_occurrences(corpus: Corpus, told: list[Sentence], numbers: dict[str, int]) -> list[Occurrence]:
    """In the order of the timeline. Where a timed label and a clip's own overlap, the timed one stands."""
    aligners = [_Aligner(corpus, sentence, [numbers[key] for key in sentence.keys]) for sentence in told]
    seen = np.zeros((len(numbers), len(corpus.symbols)))
    for aligner in aligners:
        np.add.at(seen, aligner.words, aligner.seen)
    frames = np.bincount(corpus.gesture_symbols, np.diff(corpus.gesture_edges), len(corpus.symbols))
    usual = frames @ corpus.symbols.stand_ins + 1
    for _ in range(_ROUNDS):
        for aligner in (aligner for aligner in aligners if len(aligner.words) > 1):
            np.subtract.at(seen, aligner.words, aligner.seen)  # or each word would only confirm its own first guess
            aligner.realign(seen[aligner.words].clip(0), usual / usual.sum())
            np.add.at(seen, aligner.words, aligner.seen)
    found = [
        Occurrence(move, start, end, aligner.sentence)
        for aligner in aligners
        for move, start, end in zip(aligner.sentence.label.moves, aligner.edges, aligner.edges[1:])
        if end > start
    ]
    timed: dict[int, list[Occurrence]] = {}
    for occurrence in found:
        if occurrence.sentence.span:
            timed.setdefault(occurrence.sentence.clip, []).append(occurrence)
    kept = (o if o.sentence.span else _beside(o, timed.get(o.sentence.clip, [])) for o in found)
    return sorted((occurrence for occurrence in kept if occurrence), key=lambda occurrence: occurrence.start)


def _beside(occurrence: Occurrence, timed: list[Occurrence]) -> Occurrence | None:
    """The longest part of it that no timed label takes, unless one of them says the same word there."""
    inside = sorted((o for o in timed if o.start < occurrence.end and o.end > occurrence.start), key=lambda o: o.start)
    if any(set(o.move.keys) & set(occurrence.move.keys) for o in inside):
        return None
    gaps = zip([occurrence.start, *(o.end for o in inside)], [*(o.start for o in inside), occurrence.end])
    start, end = max(gaps, key=lambda gap: gap[1] - gap[0])
    return Occurrence(occurrence.move, start, end, occurrence.sentence) if end > start else None


class _Aligner:
    """One sentence's alignment, and the seconds of each symbol that it gives to each of its words."""

    def __init__(self, corpus: Corpus, sentence: Sentence, words: list[int]) -> None:
        self.sentence, self.words, origin = sentence, words, int(corpus.starts[sentence.clip])
        self.places = np.array([sentence.start, sentence.end])
        if len(words) > 1:
            mixedness = corpus.clips[sentence.clip].mixedness()
            places, self.scatter = mixedness.between(sentence.start - origin, sentence.end - origin, 2 * len(words) + 1)
            self.places = places + origin
        symbols, edges = corpus.gestures_in(sentence.start, sentence.end)
        overlaps = np.minimum(self.places[1:, None], edges[1:]) - np.maximum(self.places[:-1, None], edges[:-1])
        self.symbols = overlaps.clip(0) / FPS @ corpus.symbols.stand_ins[symbols]  # (places - 1, symbols), in seconds
        self._settle(np.zeros((len(words), len(self.symbols))))

    def realign(self, seen: Array, usual: Array) -> None:
        chances = (seen + _PRIOR_SECONDS * usual) / (seen.sum(1, keepdims=True) + _PRIOR_SECONDS)
        self._settle(-_WORD_WEIGHT * np.log(0.5 * chances / usual + 0.5) @ self.symbols.T)

    def _settle(self, word_costs: Array) -> None:
        if 1 < len(self.words) < len(self.places):
            chosen = align(self.places / FPS, self.scatter, word_costs)
        else:  # one word, or more words than frames
            chosen = np.linspace(0, len(self.places) - 1, len(self.words) + 1).round().astype(int).tolist()
        self.edges: list[int] = self.places[chosen].tolist()
        self.seen = np.array([self.symbols[a:b].sum(0) for a, b in itertools.pairwise(chosen)])
