"""Naming a take: the user's words where it is like their examples, and the built-in moves elsewhere."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from ..body.body import FPS
from ..common import Array, Span
from ..grouping.signals import Signals
from ..index.descriptors import describe_ranges
from ..index.index import Index
from ..index.parts import Part
from ..language.labels import read_label
from ..meaning.evidence import PLAIN, embedding
from ..meaning.lexicon import lexicon
from ..meaning.naming import NAMING, Named, name_moves
from ..meaning.network import WINDOW, network
from ..motion.sampling import runs
from .guessing import corrected, recognised_as, windows_of
from .naming import name_motion
from .settings import GUESSES


def describe(index: Index | None, signals: Signals, edges: Callable[[], tuple[Array, Array]]) -> list[Span]:
    """In the motion's frames. `edges` gives those of its gestures and of its activities, if they are needed."""
    vector = signals.vector
    own = name_motion(index, vector, *edges()) if index and index.occurrences else []
    if index and not index.body.is_human:
        return own
    guesses = name_moves(table := signals.evidence, len(vector))
    if not index:
        return [Span(guess.name, guess.start, guess.end) for guess in guesses]
    part = Part.of(index.body, "whole")
    guesses = corrected(index, guesses, lambda starts, ends: describe_ranges(vector, starts, ends, part))
    usual = {word: _examples_seen(index, word) for word in {span.word for span in own}}
    own = [span for span in own if _is_like(table[:, span.start // WINDOW : span.end // WINDOW + 1], usual[span.word])]
    cutting = [guess for guess in guesses for span in own if _cuts(guess, span, usual[span.word])]
    own = [piece for span in own for piece in _one_by_one(span, guesses)]
    first, last = ([Span(guess.name, guess.start, guess.end) for guess in its] for its in (cutting, guesses))
    return _layered([first, own, last], len(vector))


def _examples_seen(index: Index, word: str) -> list[Array]:
    """The recogniser's evidence on some of a word's labelled examples."""
    uses = index.meaning(read_label(word).moves[0]).uses
    labelled = [index.occurrences[use] for use in uses[:: -(-len(uses) // GUESSES.compared)]]
    return [index.evidence().table[:, windows] for windows in windows_of(index, labelled)]


def _is_like(table: Array, examples: list[Array]) -> bool:
    """Whether the recogniser sees much the same in both. Among many words, some are near in shape by chance."""
    profiles = np.array([embedding(its).mean(0) for its in (table, *examples)]) + 1e-3
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    return bool((profiles[1:] @ profiles[0]).max() >= GUESSES.same_profile)


def _cuts(guess: Named, span: Span, examples: list[Array]) -> bool:
    """Whether the guess is of a one-off in the span that is no part of what the span's word means."""
    if guess.end <= span.start or guess.start >= span.end:
        return False
    if guess.move not in network().moves:  # a correction
        return guess.name != span.word
    if not lexicon()[guess.move].happens_once or (guess.move in PLAIN and guess.move != "turn"):
        return False
    row = network().moves.index(guess.move)
    return bool(np.mean([its[row].max() >= 255 * GUESSES.seen for its in examples]) < 0.5)


def _one_by_one(span: Span, guesses: Sequence[Named]) -> list[Span]:
    """A span of the user's word for a one-off is parted between its performances."""
    move = recognised_as(read_label(span.word).moves[0])
    each = [g for g in guesses if g.move == move and span.start <= (g.start + g.end) / 2 < span.end]
    partings = [(a.end + b.start) // 2 for a, b in pairwise(each)] if move and lexicon()[move].happens_once else []
    return [Span(span.word, start, end) for start, end in pairwise([span.start, *partings, span.end])]


def _layered(layers: Sequence[Sequence[Span]], frames: int) -> list[Span]:
    """Each layer takes what those before it have left, but for slivers."""
    free, kept = np.ones(frames, bool), []
    for span in (span for layer in layers for span in layer):
        for start, end in (span.start + runs(free[span.start : span.end])).tolist():
            if end - start >= min(NAMING.shortest_cycle * FPS, span.end - span.start):
                kept.append(Span(span.word, start, end))
                free[start:end] = False
    return sorted(kept, key=lambda span: span.start)
