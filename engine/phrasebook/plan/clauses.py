"""A sentence's clauses, before it is known which of their words are moves to perform."""

from dataclasses import dataclass

from .draft import Draft
from .terms import NOTHING, Term, at, opener_of
from .wording import LISTS

NOUNS = ("word", "prop")
_LEADING = ("of", "who", "someone", "somebody")
THINGS = LISTS["things"] | LISTS["people"]


@dataclass(eq=False)
class Clause:
    links: list[Term]
    terms: list[Term]

    @property
    def link(self) -> Term:
        return at(self.links, len(self.links) - 1)

    @property
    def first(self) -> Term:
        return at(self.terms, 0)

    @property
    def is_set_off(self) -> bool:
        """By commas, or by the start of a sentence."""
        return all(link.value in ("comma", "stop") for link in self.links)

    @property
    def has_move(self) -> bool:
        return any(term.kind == "move" for term in self.terms)

    @property
    def has_subject(self) -> bool:
        start = self.first
        named = start.kind in ("determiner", *NOUNS) and any(map(is_finite, self.terms[1:]))
        return is_pronoun(start) or named or start.means("filler", "causing")


def is_pronoun(term: Term) -> bool:
    return term.means("filler", "person") and term.saying not in ("it", "who", "you", "someone", "somebody")


def is_finite(term: Term) -> bool:
    return term.kind in ("move", "filler") and term.ends_in("s", "ed")


def is_a_gait(term: Term) -> bool:
    return term.kind == "move" and Draft(term.value).travels


def noun_of(noun: Term) -> str:
    return noun.saying or noun.text.casefold()


def subject_of(terms: list[Term]) -> tuple[Term, int]:
    """The noun after "a" or "the" that a verb follows, and where that verb is."""
    for end in range(2, min(len(terms), 5)) if at(terms, 0).kind == "determiner" else ():
        noun, verb = terms[end - 1], terms[end]
        if noun.kind not in NOUNS and noun.saying not in THINGS | LISTS["scenery"]:
            break
        if verb.ends_in("s", "ed") or verb.means("filler", "helping") or verb.tokens[0].plain.endswith("es"):
            return noun, end
    return NOTHING, 0


def opens_sentence(clause: Clause, after: Clause) -> bool:
    """Whether it comes before the subject of its sentence."""
    begins = clause.is_set_off and clause.link.value != "comma"
    return begins and after.is_set_off and after.link.value == "comma" and after.has_subject


def rest_of(terms: list[Term], start: int, of_others: bool = True) -> list[Term]:
    """From there until the character, or what it does, is spoken of again. Unless `of_others`, any move is its own."""
    end = start
    while (term := at(terms, end)).kind:
        before = at(terms, end - 1)
        leader = opener_of(terms, term) if before.kind == "word" and term.is_bare else before  # "a better look"
        is_led = leader.kind in ("determiner", "preposition") or before.saying in _LEADING or term.ends_in("ing")
        is_ours = term.kind == "move" and not ((is_led and of_others) or term.saying in THINGS)
        describes = before.kind == "determiner" and term.value not in ("left", "right", "other")
        says_how = term.kind in ("manner", "mark") and not describes and before.value != "helping"
        is_so = at(terms, end + 1).saying in ("is", "was") and at(terms, end + 2).kind == "word"  # "to show she is fit"
        if (is_pronoun(term) and not is_so) or is_ours or says_how or (term.kind == "amount" and term.value):
            break
        end += 1
    return terms[start:end]


def complement_of(terms: list[Term], start: int) -> list[Term]:
    """As in "hoping to catch the bus" and "tired of waiting"."""
    leads = at(terms, start).means("preposition", "to") or at(terms, start).saying == "of"
    return terms[start : start + 2 * leads] + rest_of(terms, start + 2 * leads)
