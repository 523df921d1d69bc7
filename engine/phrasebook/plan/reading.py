"""From a sentence to its plan, by way of tokens, terms, phrases and drafts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from ..common import PhrasebookError
from ..language.labels import check_length
from ..language.limits import MAX_MOVES
from ..language.vocabulary import Vocabulary
from .draft import Remarks
from .drafting import drafts_of
from .faults import TOO_MANY, faults_of
from .order import in_order
from .own_words import own_words
from .phrases import Phrase, phrases_of
from .plan import Plan, Unused
from .postures import staged, without_holding
from .scanning import terms_of
from .spelling import MOST_SLIPS, advice, mended, remark_on_slips
from .steps import step_of
from .together import joined
from .tokens import tidied, tokens_of

_NO_WORDS = Vocabulary([])
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Reading:
    plan: Plan
    faults: tuple[str, ...]  # why it cannot be performed, though it can be searched for


def read_plan(text: str, vocabulary: Vocabulary | None = None, fps: float = 30.0, may_mirror: bool = True) -> Plan:
    """Raises PhrasebookError if the text names no move, contradicts itself or is past a limit."""
    reading = read_leniently(text, vocabulary, fps, may_mirror)
    if reading.faults:
        raise PhrasebookError(reading.faults[0])
    return reading.plan


def read_leniently(
    text: str, vocabulary: Vocabulary | None = None, fps: float = 30.0, may_mirror: bool = True
) -> Reading:
    """Raises PhrasebookError only if the text names no move, or is too long."""
    check_length(text)
    check_length(text := tidied(text))
    vocabulary, remarks = vocabulary or _NO_WORDS, Remarks()
    phrases = in_order(_phrases(text, vocabulary, remarks))
    drafts = staged(without_holding(joined(drafts_of(phrases, fps, remarks), remarks), remarks))
    if len(drafts) > MAX_MOVES:
        raise PhrasebookError(TOO_MANY)
    steps = tuple(step_of(draft, text, vocabulary, may_mirror, remarks) for draft in drafts)
    unused = tuple(
        Unused(one.word, one.message or f'Phrasebook does not know "{one.word}": {advice(one.word, vocabulary)}.')
        for one in _once(remarks.unused)[:MOST_SLIPS]
    )
    if not steps:
        unknown = [one.message for one, noted in zip(unused, _once(remarks.unused)) if not noted.message]
        raise PhrasebookError(
            unknown[0] if unknown else 'The text names no move: type words such as "walk, then jump".'
        )
    remarks.doubts += [
        f'"{term.text}" does not change the motion.' for term in remarks.ignored if term.value == "styled"
    ]
    plan = Plan(steps, unused, _once(term.text for term in remarks.ignored), _once(remarks.doubts))
    return Reading(plan, (*remarks.faults, *faults_of(steps)))


def _phrases(text: str, vocabulary: Vocabulary, remarks: Remarks) -> list[Phrase]:
    own = own_words(vocabulary)
    tokens = tokens_of(text, own.knows)
    phrases = phrases_of(terms_of(text, tokens, own), vocabulary)
    if slips := mended(phrases, own):
        phrases = phrases_of(terms_of(text, [slips.get(token, token) for token in tokens], own), vocabulary)
        remark_on_slips(slips.values(), phrases, remarks)
    return phrases


def _once(items: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(items))
