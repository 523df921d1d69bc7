"""What a text asks a search for: the user's own words, the built-in moves, or both."""

from dataclasses import dataclass

from ..common import PhrasebookError
from ..index.index import Index
from ..language.vocabulary import Meaning
from ..language.words import key_of
from ..meaning.queries import Query
from ..plan.queries import read_query
from ..plan.reading import read_leniently, read_plan
from .by_words import meanings_to_find


@dataclass(frozen=True)
class Reading:
    """At least one of the three is there."""

    own: list[Meaning] | None
    built_in: Query | None
    steps: tuple["Reading", ...] = ()  # of a sentence in which some moves are only the user's and some only built in

    @property
    def caveats(self) -> tuple[str, ...]:
        its = self.built_in.caveats if self.built_in and not self.own else ()
        return (*its, *(caveat for step in self.steps for caveat in step.caveats))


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
    if partial and not own and index.occurrences:
        steps = read_leniently(text, index.vocabulary).plan.steps
        if len(steps) > 1 and any(step.own and not step.move for step in steps):
            return Reading(None, None, tuple(read_text(index, step.text) for step in steps))
    if own and query and not partial and not _is_in_own_words(index, text):
        own = None  # the labels of a synonym are in the recogniser's evidence already
    return Reading(own, None if own and partial else query)


def _is_in_own_words(index: Index, text: str) -> bool:
    steps = read_plan(text, index.vocabulary).steps
    return all(step.label and step.label.keys[0].split("_")[0] in key_of(step.word).split("_") for step in steps)
