"""Naming the moves of a take, and counting those of a library."""

from collections import defaultdict

from ..body.body import FPS
from ..body.retarget_to_body import Clock
from ..body.rigging import rig_of
from ..common import Array, PhrasebookError, Span
from ..index.index import Index
from ..motion.motion import Motion
from ..search import describing
from ..search.guessing import open_guesses
from .analysis import analysis_of, signals_of
from .results import HeldMove


def describe(take: Motion) -> list[Span]:
    """The built-in names for the moves of a human's motion. What is unsure is left unnamed."""
    return name_take(take, None)


def name_take(take: Motion, index: Index | None) -> list[Span]:
    def edges() -> tuple[Array, Array]:
        seen = analysis_of(signals, clock)
        return seen.edges, seen.activity_edges

    if not isinstance(take, Motion):
        raise PhrasebookError("What is to be named must be a Motion: read the file with read_bvh first.")
    if index and rig_of(take.skeleton).body.is_human and not index.body.is_human:
        index = None  # a library of creatures has no word for it, but the recogniser has
    signals, clock = signals_of(take, index.body if index else None), Clock.of(take)
    named = describing.describe(index, signals, edges)
    spans = [Span(span.word, clock.in_take(span.start), clock.in_take(span.end)) for span in named]
    return [span for span in spans if span.end > span.start]


def held_moves(index: Index) -> list[HeldMove]:
    frames: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for found in index.occurrences:
        word = index.vocabulary.spelling.get(found.move.keys[0], found.move.word)
        frames[word, False].append(found.end - found.start)
    for guess in open_guesses(index, range(len(index.names))):
        frames[guess.move, True].append(guess.end - guess.start)
    held = [HeldMove(word, len(its), sum(its) / FPS, guessed) for (word, guessed), its in frames.items()]
    return sorted(held, key=lambda move: (-move.seconds, move.word))
