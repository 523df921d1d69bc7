"""Search by text: the user's own words, the built-in moves, or both where a word is both."""

import numpy as np

from ..common import CLOSE
from ..index.index import Index
from ..index.parts import Part
from ..language.vocabulary import Meaning
from ..meaning.queries import Query
from .by_words import in_turn, search_by_words
from .guessing import guessed_hits, windows_of
from .ranking import Hit, best_hits, nearest_gap
from .settings import GUESSES, WORDS, GuessSettings
from .text import Reading

_PLACES = 20  # of each move of a sentence, for each result that is wanted


def search_by_text(
    index: Index,
    part: Part,
    reading: Reading,
    mirrored: bool,
    top: int,
    per_clip: int,
    settings: GuessSettings = GUESSES,
) -> list[Hit]:
    if reading.steps:
        many = _PLACES * top, _PLACES * per_clip
        each = [search_by_text(index, part, step, mirrored, *many) for step in reading.steps]
        return in_turn(index, [[hit for hit in hits if hit.score >= CLOSE] for hits in each], top, per_clip)
    guessed = guessed_hits(index, reading.built_in, top, per_clip) if reading.built_in else []
    if not reading.own:
        return guessed
    hits = search_by_words(index, part, reading.own, mirrored, top, per_clip)
    if reading.built_in and guessed:
        hits += _deferring(index, reading.own, reading.built_in, guessed, settings)
        hits = best_hits(index, hits, top, per_clip)
    return [hit for hit in hits if hit.score >= WORDS.least]


def _deferring(
    index: Index, own: list[Meaning], query: Query, guessed: list[Hit], settings: GuessSettings
) -> list[Hit]:
    """The guesses, as far as the user means the same by the words. The recogniser has the benefit of one doubt."""
    examples, evidence = index.examples("whole"), index.evidence()
    its = np.isin(examples.uses, [use for meaning in own for use in meaning.uses])
    likelihoods = np.max([evidence.row(step.evidence) for step in query.steps], axis=0) / 255
    seen = np.array([likelihoods[at].max() >= settings.seen for at in windows_of(index, examples.ranges)], bool)
    standing = (1 - WORDS.labelled) * ((seen[its].sum() + 1) / (its.sum() + 1)) ** settings.deference
    # Where it sees the move in a clip that the user calls something else and no more, the user tells the two apart.
    plain = np.array([index.occurrences[use].is_plain for use in examples.uses], bool)
    starts, ends = np.array([hit[:2] for hit in guessed]).T
    rows = index.describe(starts, ends, Part.of(index.body, "whole"))
    gaps, others, rivals = (
        nearest_gap(rows, examples.descriptors[kept]) for kept in (its, ~its & plain, ~its & plain & seen)
    )
    contested = (others < np.minimum(gaps, WORDS.same_kind)) | (rivals < np.minimum(gaps, settings.rival))
    # The more unlabelled ranges the user's examples resemble, the better they can judge the rest unaided.
    covered = [
        gap < settings.alike for gap, hit in zip(np.minimum(gaps, others), guessed) if not index.within(*hit[:2])
    ]
    standing *= 1 - settings.covered * sum(covered) / (len(covered) + 1)
    weights = np.where(contested, settings.contested, standing).tolist()
    return [hit._replace(score=hit.score * weight) for hit, weight in zip(guessed, weights)]
