"""From a sentence to its plan: tokens, terms, phrases, drafts, steps."""

from dataclasses import dataclass

from ..common import PhrasebookError
from ..language.labels import check_length
from ..language.vocabulary import Vocabulary
from .draft import Remarks
from .drafting import drafts_of
from .faults import faults_of
from .order import in_order
from .phrases import Phrase, phrases_of
from .plan import Plan, Unused
from .postures import staged
from .scanning import own_words, terms_of
from .spelling import advice, corrected
from .steps import step_of
from .together import joined
from .tokens import tidied, tokens_of
from .wording import key

_NO_WORDS = Vocabulary([])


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
    text, vocabulary, remarks = tidied(text), vocabulary or _NO_WORDS, Remarks()
    check_length(text)
    phrases = _spelt_phrases(text, vocabulary, remarks)
    drafts = staged(joined(drafts_of(in_order(phrases), fps, remarks), remarks))
    steps = tuple(step_of(draft, text, vocabulary, may_mirror, remarks) for draft in drafts)
    unused = [Unused(one.word, one.message or _unknown(one.word, vocabulary)) for one in remarks.unused[:20]]
    if not steps:
        raise PhrasebookError(
            unused[0].message if unused else 'The text names no move: type words such as "walk, then jump".'
        )
    for term in remarks.ignored:
        if term.value == "styled":
            remarks.doubts.append(f'"{term.text}" does not change the motion.')
    ignored = (term.text for term in remarks.ignored)
    plan = Plan(
        steps, tuple(dict.fromkeys(unused)), tuple(dict.fromkeys(ignored)), tuple(dict.fromkeys(remarks.doubts))
    )
    return Reading(plan, (*remarks.faults, *faults_of(steps)))


def _unknown(word: str, vocabulary: Vocabulary) -> str:
    return f'Phrasebook does not know "{word}": {advice(word, vocabulary)}.'


def _spelt_phrases(text: str, vocabulary: Vocabulary, remarks: Remarks) -> list[Phrase]:
    """A slip in a move's name is read, but not performed: "trun" may be a turn or a run."""
    tokens = tokens_of(text, own_words(vocabulary).known.__contains__)
    phrases = phrases_of(terms_of(text, tokens, vocabulary), vocabulary)
    unknown = [
        term.tokens[0]
        for phrase in phrases
        for term in phrase.terms
        if term.kind == "word" or (term.kind == "prop" and not term.saying and term.tokens[0].plain.isalpha())
    ]
    slips = {
        token: word
        for token in unknown[:20]
        if token.key not in own_words(vocabulary).known and (word := corrected(token.plain, vocabulary))
    }
    if not slips:
        return phrases
    tokens = [
        token._replace(plain=slips[token], key=key(slips[token])) if token in slips else token for token in tokens
    ]
    phrases = phrases_of(terms_of(text, tokens, vocabulary), vocabulary)
    moves = {phrase.move.tokens[0].start for phrase in phrases if phrase.move.tokens}
    for token, word in slips.items():
        if token.start in moves:
            remarks.unused.append(Unused(token.text, ""))
        else:
            remarks.doubts.append(f'"{token.text}" is read as "{word}".')
    return phrases
