"""Search by text: the user's own words, the built-in moves, or both where a word is both."""

from dataclasses import dataclass

import numpy as np

from ..common import PhrasebookError
from ..index.index import Index
from ..index.parts import Part
from ..language.vocabulary import Meaning
from ..meaning.queries import Query, read_query
from .by_words import meanings_to_find, search_by_words
from .guessing import guessed_hits, windows_of
from .ranking import Hit, best_ranges, overlapping
from .settings import GUESSES, WORDS


@dataclass(frozen=True)
class Reading:
    """At least one of the two is there."""

    own: list[Meaning] | None
    built_in: Query | None

    @property
    def caveats(self) -> tuple[str, ...]:
        return self.built_in.caveats if self.built_in and not self.own else ()


def read_text(index: Index, text: str) -> Reading:
    own, query, refusals = None, None, []
    try:
        own = meanings_to_find(index, text)
    except PhrasebookError as error:
        refusals.append(error)
    try:
        query = read_query(text) if index.body.is_human else None
    except PhrasebookError as error:
        refusals.append(error)
    if not (own or query):
        raise refusals[0 if index.occurrences else -1]
    # The recogniser has nothing to add where it would pass over one of the user's words.
    partial = query is not None and bool(query.unknown or query.unused or any(s.borrowed for s in query.steps))
    return Reading(own, None if own and partial else query)


def search_by_text(index: Index, part: Part, reading: Reading, mirrored: bool, top: int, per_clip: int) -> list[Hit]:
    guessed = guessed_hits(index, reading.built_in, top, per_clip) if reading.built_in else []
    if not reading.own:
        return guessed
    hits = search_by_words(index, part, reading.own, mirrored, top, per_clip)
    if reading.built_in and guessed:
        hits = _joined(hits, guessed, _agreement(index, reading.own, reading.built_in))
        starts, ends, scores = (np.array([hit[field] for hit in hits]) for field in range(3))
        hits = [hits[number] for number in best_ranges(index, starts, ends, -scores, top, per_clip)]
    return [hit for hit in hits if hit.score >= WORDS.least]


def _agreement(index: Index, own: list[Meaning], query: Query) -> float:
    """How far the user means by the words what the recogniser does. It has the benefit of the doubt, once."""
    likelihoods = np.max([index.evidence().row(step.evidence) for step in query.steps], axis=0)
    labelled = [index.occurrences[use] for meaning in own for use in meaning.uses[: GUESSES.compared]]
    seen = [likelihoods[windows].max() >= 255 * GUESSES.seen for windows in windows_of(index, labelled)]
    return float((sum(seen) + 1) / (len(seen) + 1))


def _joined(own: list[Hit], guessed: list[Hit], agreement: float) -> list[Hit]:
    """Each source is a chance that the move is there. What the user has labelled stays first."""
    ranges, surest = np.array([hit[:2] for hit in guessed]), 1 - WORDS.labelled
    joined = [hit._replace(score=hit.score * surest * agreement**GUESSES.deference) for hit in guessed]
    for hit in own:
        over = np.flatnonzero(overlapping(ranges[:, 0], ranges[:, 1], np.array([hit[:2]])))
        support = GUESSES.support * agreement * guessed[over[0]].score if len(over) else 0
        joined.append(hit._replace(score=hit.score + max(surest - hit.score, 0) * support))
    return joined
