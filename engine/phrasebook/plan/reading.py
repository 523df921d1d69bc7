"""From a sentence to its plan, by way of tokens, terms, phrases and drafts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..common import PhrasebookError
from ..language.labels import check_length
from ..language.limits import MAX_MOVES
from ..language.vocabulary import Vocabulary
from .asides import without_asides
from .blocking import blocked
from .draft import Remarks
from .drafting import drafts_of
from .faults import TOO_MANY, faults_of
from .mentions import Scene
from .names import names_of
from .order import in_order
from .own_words import own_words
from .phrases import Phrase, phrases_of
from .plan import Plan, Unused
from .postures import staged, without_holding
from .scanning import terms_of
from .spelling import MOST_SLIPS, advice, mended, remark_on_slips
from .steps import step_of
from .terms import Term
from .together import joined
from .tokens import as_typed, tidied, tokens_of

_NO_WORDS = Vocabulary([])
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Reading:
    plan: Plan
    faults: tuple[str, ...]  # why it cannot be performed, though it can be searched for


def read_plan(
    text: str,
    vocabulary: Vocabulary | None = None,
    fps: float = 30.0,
    may_mirror: bool = True,
    props: Sequence[str] = (),
    first_frame: float = 0,
) -> Plan:
    """`props` are the names of the scene's objects, and `first_frame` is its number for the start of the motion.

    Raises PhrasebookError if the text names no move, contradicts itself or is past a limit.
    """
    reading = read_leniently(text, vocabulary, fps, may_mirror, props, first_frame)
    if reading.faults:
        raise PhrasebookError(reading.faults[0])
    return reading.plan


def read_leniently(
    text: str,
    vocabulary: Vocabulary | None = None,
    fps: float = 30.0,
    may_mirror: bool = True,
    props: Sequence[str] = (),
    first_frame: float = 0,
) -> Reading:
    """Raises PhrasebookError only if the text names no move, or is too long."""
    check_length(text)
    scene = Scene(tuple(props), fps, first_frame, text)
    check_length(text := tidied(text, names_of(scene.props).symbols))
    vocabulary, remarks = vocabulary or _NO_WORDS, Remarks()
    phrases = in_order(_phrases(text, vocabulary, scene, remarks))
    terms = [term for phrase in phrases for term in phrase.terms]
    drafts = staged(without_holding(joined(drafts_of(phrases, fps, remarks), remarks), remarks))
    drafts = blocked(drafts, terms, remarks)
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
        f'"{term.text}" does not make it loop: the Loop option does.' for term in terms if term.value == "looping"
    ]
    remarks.doubts += [
        f'"{term.text}" does not change the motion.' for term in remarks.ignored if term.value == "styled"
    ]
    plan = Plan(steps, unused, _once(term.text for term in remarks.ignored), _once(remarks.doubts), fps, first_frame)
    return Reading(plan, (*remarks.faults, *faults_of(plan)))


def _phrases(text: str, vocabulary: Vocabulary, scene: Scene, remarks: Remarks) -> list[Phrase]:
    own = own_words(vocabulary)
    tokens = tokens_of(text, own.knows)
    terms, asides = without_asides(terms_of(text, tokens, own, scene))
    phrases = phrases_of(terms, vocabulary)
    if slips := mended(phrases, own):
        terms, asides = without_asides(terms_of(text, [slips.get(token, token) for token in tokens], own, scene))
        phrases = phrases_of(terms, vocabulary)
        remark_on_slips(slips.values(), tokens, remarks)
    for aside in asides:
        said = [token for term in aside for token in term.tokens]
        remarks.ignored.append(Term("prop", "aside", said, as_typed(said, text)))
    return phrases


def _once(items: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(items))
