"""From phrases, in the order in which they happen, to drafts of their steps."""

from itertools import takewhile

from ..common import PhrasebookError
from ..language.limits import MAX_MOVES
from .draft import Draft, Remarks
from .ellipsis import complete, correct, implied_move, lend_unit
from .faults import TOO_MANY
from .negation import carried_on, negate
from .phrases import Phrase
from .quantities import gather
from .references import follow_on
from .restating import without_heading


def drafts_of(phrases: list[Phrase], fps: float, remarks: Remarks) -> list[Draft]:
    drafts: list[Draft] = []
    waiting: list[Phrase] = []  # negations that have no step yet
    negating = False
    for place, phrase in enumerate(phrases):
        listed = phrase.link == "or" or (phrase.link == "and" and phrase.move.ends_in("ing"))
        nor = phrase.link == "or" and bool(drafts) and drafts[-1].name.saying == "don't move"
        negating = phrase.link == "not" or nor or (negating and listed)
        if phrase.link == "rather" and drafts:
            correct(phrase, drafts, fps, remarks)
        elif negating and not carried_on(phrase):
            waiting.append(phrase)
        elif phrase.link == "or" and phrase.move.kind and drafts:
            remarks.doubts.append(f'Of "{drafts[-1].word}" or "{phrase.move.text}", the first is taken.')
            remarks.cannot_use(phrase.terms)
        elif _only_arrives(phrase, drafts):
            remarks.ignored += [term for term in phrase.terms if term.kind in ("move", "prop")]
            remarks.cannot_use(phrase.terms)
        elif (move := phrase.move.value or implied_move(phrase, drafts)) or phrase.move.kind:
            if drafts and phrase.move.kind:
                lend_unit(phrase, drafts)
            draft = Draft(move, phrase.move, phrase.terms, "then" if negating else phrase.link)
            draft.restated = bool(phrase.outer) and phrase.link == phrase.outer
            draft.after_colon = phrase.after_colon
            gather(draft, fps, remarks)
            drafts += follow_on(draft, drafts, remarks)
        else:
            if drafts and phrase.after_colon and drafts[-1].said.get("count") == _items(phrases[place:]):
                del drafts[-1].said["count"]  # "three punches: left, right, left"
            complete(phrase, drafts, fps, remarks)
        if len(drafts) > 2 * MAX_MOVES:  # two may yet become one
            raise PhrasebookError(TOO_MANY)
        while waiting and drafts:
            negate(waiting.pop(0), drafts[-1], fps, remarks)
    return without_heading(drafts, remarks)


def _items(phrases: list[Phrase]) -> int:
    return len(list(takewhile(lambda phrase: not phrase.move.kind and phrase.has("manner"), phrases)))


def _only_arrives(phrase: Phrase, drafts: list[Draft]) -> bool:
    """As in "until he reaches the door"."""
    arrives = phrase.move.saying in ("reach", "hit", "come") or (not phrase.move.kind and phrase.has("prop"))
    conditional = phrase.linked_by.startswith(("until", "till", "when", "once", "as soon"))
    return arrives and conditional and bool(drafts) and drafts[-1].travels
