"""WordModel: all that links a corpus's words to its symbols."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..common import Array, Span
from ..language.bigram import backed_off_bigram, pair_counts
from ..language.decoder import decode
from ..language.ibm import IbmModel, diagonal_alignment, train_ibm
from ..language.labels import Move
from ..language.vocabulary import Meaning, Vocabulary
from .corpus import Corpus
from .occurrences import Occurrence, find_occurrences, sentences, word_numbers

_WORDS_AT_ONCE = 3  # A* is exact and so exponential: a long sentence is decoded in pieces, each following the last


class WordModel:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.sentences = corpus, list(sentences(corpus))
        self._numbers = word_numbers(self.sentences)
        self.occurrences = find_occurrences(corpus, self.sentences, self._numbers)
        self.vocabulary = Vocabulary([(found.move, found.sentence.label.tags) for found in self.occurrences])
        self.starts = np.array([found.start for found in self.occurrences], int)
        self.ends = np.array([found.end for found in self.occurrences], int)

    @cached_property
    def bigram(self) -> Array:
        symbols = self.corpus.symbols
        counts = pair_counts((clip.symbols for clip in self.corpus.clips), len(symbols))
        return backed_off_bigram(counts, symbols.clusters)

    @cached_property
    def ibm(self) -> IbmModel:
        said = [np.array([self._numbers[key] for key in told.keys]) for told in self.sentences]
        seen = [self.corpus.gestures_in(told.start, told.end)[0] for told in self.sentences]
        return train_ibm(list(zip(said, seen)), len(self._numbers), len(self.corpus.symbols))

    def meaning(self, move: Move) -> Meaning:
        return self.vocabulary.meaning(move, may_mirror=bool(self.corpus.body.mirror))

    def within(self, start: int, end: int) -> list[Occurrence]:
        """The occurrences that a range of the timeline touches."""
        return self.occurrences[np.searchsorted(self.ends, start, "right") : np.searchsorted(self.starts, end)]

    def words_over(self, start: int, end: int) -> list[str]:
        """Those that fill half of a range of the timeline, or have half of their own length in it."""
        return [
            found.move.word
            for found in self.within(start, end)
            if 2 * (min(found.end, end) - max(found.start, start)) >= min(found.end - found.start, end - start)
        ]

    def spans_in(self, index: int) -> list[Span]:
        """Where the words of a clip happen, in its take's frames. Timed words keep their very frames."""
        corpus, spans = self.corpus, list[Span]()
        for found in self.within(corpus.starts[index], corpus.starts[index + 1]):
            told, (clip, start, end) = found.sentence, corpus.in_take(found.start, found.end)
            if told.span:
                start = told.span.start if found.start == told.start else start
                end = told.span.end if found.end == told.end else end
            else:
                end = min([end, *(span.start for span in clip.timed if span.start >= start)])
            if (start := max(start, spans[-1].end if spans else 0)) < end:
                spans.append(Span(found.move.word, start, end))
        return spans

    def symbol_shares(self, uses: Sequence[int]) -> Array:
        """(uses, symbols): the share of each occurrence that each symbol takes."""
        shares = np.zeros((len(uses), len(self.corpus.symbols)))
        for row, use in zip(shares, uses):
            symbols, edges = self.corpus.gestures_in(self.starts[use], self.ends[use])
            np.add.at(row, symbols, np.diff(edges) / (edges[-1] - edges[0]))
        return shares

    def key_symbols(self, meanings: Sequence[Meaning], priors: Array) -> list[int]:
        """Eq. 7, with one symbol for each move. `priors` weighs the symbols that each move may take."""
        words = [
            sorted({self._numbers[self.occurrences[use].move.keys[0]] for use in meaning.uses}) for meaning in meanings
        ]
        translation = np.array([self.ibm.translation[numbers].sum(0) for numbers in words]) + 1e-3
        chosen: list[int] = []
        for start in range(0, len(meanings), _WORDS_AT_ONCE):
            piece = slice(start, start + _WORDS_AT_ONCE)
            weights, count = priors[piece].copy(), len(priors[piece])
            if chosen:
                weights[0] *= self.bigram[chosen[-1]]
            alignment = (self.ibm.alignment(count, count) + diagonal_alignment(count, count)) / 2
            best = decode(translation[piece], alignment, self.bigram, weights)
            assert best is not None  # the bigram backs off, so that every sequence is possible
            chosen += best
        return chosen
