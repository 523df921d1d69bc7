"""Search by text: the user's own words, the built-in moves, or both where a word is both."""

from dataclasses import dataclass

import numpy as np

from ..common import PhrasebookError
from ..index.index import Index
from ..index.parts import Part
from ..language.vocabulary import Meaning
from ..language.words import key_of
from ..meaning.queries import Query
from ..plan.queries import read_query
from ..plan.reading import read_plan
from .by_words import meanings_to_find, search_by_words
from .guessing import guessed_hits, windows_of
from .ranking import Hit, best_ranges, nearest_gap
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
    if own and query and not partial and not _is_in_own_words(index, text):
        own = None  # the labels of a synonym are in the recogniser's evidence already
    return Reading(own, None if own and partial else query)


def _is_in_own_words(index: Index, text: str) -> bool:
    steps = read_plan(text, index.vocabulary).steps
    return all(step.label and step.label.keys[0].split("_")[0] in key_of(step.word).split("_") for step in steps)


def search_by_text(index: Index, part: Part, reading: Reading, mirrored: bool, top: int, per_clip: int) -> list[Hit]:
    guessed = guessed_hits(index, reading.built_in, top, per_clip) if reading.built_in else []
    if not reading.own:
        return guessed
    hits = search_by_words(index, part, reading.own, mirrored, top, per_clip)
    if reading.built_in and guessed:
        hits += _deferring(index, reading.own, reading.built_in, guessed)
        starts, ends, scores = (np.array([hit[field] for hit in hits]) for field in range(3))
        hits = [hits[number] for number in best_ranges(index, starts, ends, -scores, top, per_clip)]
    return [hit for hit in hits if hit.score >= WORDS.least]


def _deferring(index: Index, own: list[Meaning], query: Query, guessed: list[Hit]) -> list[Hit]:
    """The guesses, as far as the user means the same by the words. The recogniser has the benefit of one doubt."""
    examples, evidence = index.examples("whole"), index.evidence()
    its = np.isin(examples.uses, [use for meaning in own for use in meaning.uses])
    likelihoods = np.max([evidence.row(step.evidence) for step in query.steps], axis=0) / 255
    seen = np.array([likelihoods[at].max() >= GUESSES.seen for at in windows_of(index, examples.ranges)], bool)
    standing = (1 - WORDS.labelled) * ((seen[its].sum() + 1) / (its.sum() + 1)) ** GUESSES.deference
    # Where it sees the move in a clip that the user calls something else and no more, the user tells the two apart.
    plain = np.array([index.occurrences[use].is_plain for use in examples.uses], bool)
    starts, ends = np.array([hit[:2] for hit in guessed]).T
    rows = index.describe(starts, ends, Part.of(index.body, "whole"))
    gaps, others, rivals = (
        nearest_gap(rows, examples.descriptors[kept]) for kept in (its, ~its & plain, ~its & plain & seen)
    )
    contested = (others < np.minimum(gaps, WORDS.same_kind)) | (rivals < np.minimum(gaps, GUESSES.rival))
    # The more unlabelled ranges the user's examples resemble, the better they can judge the rest unaided.
    covered = [gap < GUESSES.alike for gap, hit in zip(np.minimum(gaps, others), guessed) if not index.within(*hit[:2])]
    standing *= 1 - GUESSES.covered * sum(covered) / (len(covered) + 1)
    weights = np.where(contested, GUESSES.contested, standing).tolist()
    return [hit._replace(score=hit.score * weight) for hit, weight in zip(guessed, weights)]
