"""The built-in recogniser's guesses about a library, as the user's labels and verdicts amend them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from ..common import Array, PhrasebookError
from ..index.index import Index
from ..index.occurrences import Occurrence
from ..index.parts import Part
from ..language.labels import Move
from ..meaning.evidence import Evidence
from ..meaning.finding import find
from ..meaning.naming import Named
from ..meaning.network import WINDOW
from ..meaning.queries import Query
from ..motion.warping import distances
from ..plan.queries import read_query
from .ranking import Hit, best_hits, nearest_gap, overlapping
from .settings import GUESSES

Describer = Callable[[Array, Array], Array]  # the descriptors of ranges, from their starts and ends
_FRINGE = 2 * WINDOW  # frames beside a rejected range, in which the same guess fades out
_LIKELIER = np.uint8(np.sqrt(np.arange(256) * 255))  # a likelihood's square root, as bytes


@lru_cache(maxsize=4096)
def recognised_as(move: Move) -> str:
    """The recogniser's move that a label's word means in plain English, if any."""
    with suppress(PhrasebookError):
        step = read_query(" ".join([move.word, *move.modifiers])).steps[0]
        return "" if step.borrowed else step.evidence
    return ""


def guessed_hits(index: Index, query: Query, top: int, per_clip: int) -> list[Hit]:
    evidence, hits = amended_evidence(index), []
    for found in find(query, evidence, GUESSES.spare * top, GUESSES.spare * per_clip):
        first, last = index.starts[found.clip : found.clip + 2].tolist()
        name = ", ".join(step.move for step in query.steps if step.move not in found.missing)
        hits.append(
            Hit(first + found.start, min(first + found.end, last), found.score**0.5, False, name, found.missing)
        )
    if hits and len(query.steps) == 1:
        ranges = np.array([hit[:2] for hit in hits])
        like = _like_rejection(index, query.steps[0].evidence, ranges, _describer(index))
        hits = [hit for hit, rejection in zip(hits, like) if rejection is None]
    return best_hits(index, hits, top, per_clip)


def amended_evidence(index: Index) -> Evidence:
    """A timed label makes its move all but certain, a clip's label makes it likelier, and a rejection rules it out."""
    guessed = index.evidence()

    @cache
    def row(name: str) -> Array:
        values = guessed.row(name).copy()
        said = [found for found in index.occurrences if recognised_as(found.move) == name]
        for found, windows in zip(said, windows_of(index, said)):
            values[windows] = values[windows] if found.label else _LIKELIER.take(values[windows])
        for windows in windows_of(index, _rejections(index, name), _FRINGE):
            values[windows] = 0
        for windows in windows_of(index, [found for found in said if found.label]):
            values[windows] = np.maximum(values[windows], round(255 * GUESSES.timed))
        return values

    return _Amended(guessed.table, guessed.starts, row)


@dataclass(frozen=True, eq=False)
class _Amended(Evidence):
    amended: Callable[[str], Array]

    def row(self, name: str) -> Array:
        return self.amended(name)


def windows_of(index: Index, ranges: Sequence[Occurrence] | Array, margin: int = 0) -> list[slice]:
    """Of the index's evidence."""
    frames = np.array([found[:2] for found in ranges], int).reshape(-1, 2)
    clips = index.clip_at(frames[:, :1])
    frames = np.clip(frames + np.array([-margin, margin]), index.starts[clips], index.starts[clips + 1])
    edges = index.evidence().starts[clips] + (frames - index.starts[clips] + [0, WINDOW - 1]) // WINDOW
    return [slice(first, last) for first, last in edges.tolist()]


def corrected(index: Index, guesses: Sequence[Named], describe: Describer) -> list[Named]:
    """A guess that is like one which the user has corrected gets the same correction."""
    kept: list[Named | None] = list(guesses)
    for move in {recognised_as(found.move) for found in index.rejections} & {guess.move for guess in guesses}:
        numbers = [number for number, guess in enumerate(guesses) if guess.move == move]
        ranges = np.array([(guesses[number].start, guesses[number].end) for number in numbers])
        for number, rejection in zip(numbers, _like_rejection(index, move, ranges, describe)):
            if rejection:
                word = _word_instead(index, rejection)
                kept[number] = replace(guesses[number], name=word, move=word) if word else None
    return [guess for guess in kept if guess]


def open_guesses(index: Index, clips: Sequence[int]) -> list[Named]:
    """On the timeline: those that the user has neither labelled nor said in other words."""

    def settled(guess: Named) -> bool:
        return any(
            (found.label or guess.move in (recognised_as(found.move), found.move.word))
            and 2 * (min(found.end, guess.end) - max(found.start, guess.start)) > guess.end - guess.start
            for found in index.within(guess.start, guess.end)
        )

    return [guess for guess in corrected(index, index.guesses(clips), _describer(index)) if not settled(guess)]


def _describer(index: Index) -> Describer:
    return lambda starts, ends: index.describe(starts, ends, Part.of(index.body, "whole"))


def _rejections(index: Index, move: str) -> list[Occurrence]:
    return [found for found in index.rejections if recognised_as(found.move) == move]


def _like_rejection(index: Index, move: str, ranges: Array, describe: Describer) -> list[Occurrence | None]:
    """For each range, the rejection of the move that it resembles more than it does any labelled example of it."""
    if not (rejections := _rejections(index, move)):
        return [None] * len(ranges)
    rows, examples = describe(*ranges.T), index.examples("whole")
    gaps = distances(rows, _describer(index)(*np.array([found[:2] for found in rejections]).T))
    own = [recognised_as(index.occurrences[use].move) == move for use in examples.uses]
    like = gaps.min(1) < np.minimum(nearest_gap(rows, examples.descriptors[np.flatnonzero(own)]), GUESSES.alike)
    return [rejections[nearest] if near else None for nearest, near in zip(gaps.argmin(1), like)]


def _word_instead(index: Index, rejection: Occurrence) -> str:
    timed = [found for found in index.within(*rejection[:2]) if found.label]
    starts, ends = np.array([found[:2] for found in timed]).reshape(-1, 2).T
    over = overlapping(starts, ends, np.array([rejection[:2]]))
    return next((" ".join([found.move.word, *found.move.modifiers]) for found, its in zip(timed, over) if its), "")
