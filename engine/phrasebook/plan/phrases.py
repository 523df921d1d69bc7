"""Parting a sentence's terms into phrases, each of which has one move at most."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from ..common import PhrasebookError
from ..language.limits import MAX_MOVES
from ..language.vocabulary import Vocabulary
from ..language.words import ADJECTIVES
from .faults import TOO_MANY
from .roles import assign_roles
from .terms import NOTHING, Term, Worded, at, opener_of
from .wording import listed

_WEAKEST_FIRST = listed("comma, and, stop, rather, then, because, or, until, earlier, before, after, while, not")
_ORDINALS = ("second", "third", "fourth", "fifth")
_SUBORDINATING = ("before", "after", "while", "not")


@dataclass(eq=False)
class Phrase(Worded):
    terms: list[Term]
    link: str = ""  # to the phrase before: one of wording.toml's links, "to", or none as in "walk jump"
    outer: str = ""  # if it comes before its main clause, as in "then, before jumping, crouch": the link of the two
    linked_by: str = ""  # the link's saying
    after_colon: bool = False
    after_and: bool = False  # whatever its link: "and after ..."

    @property
    def move(self) -> Term:
        return next((term for term in self.terms if term.kind == "move"), NOTHING)

    @property
    def is_an_interval(self) -> bool:
        """As what follows "after" is in "after 3 seconds"."""
        return not self.move.kind and any(map(_is_an_interval, self.terms))


def _is_an_interval(term: Term) -> bool:
    return term.means("amount", "seconds", "frames", "distance", "steps") or term.means("mark", "moment", "while")


def phrases_of(terms: list[Term], vocabulary: Vocabulary) -> list[Phrase]:
    if sum(term.kind == "move" for term in terms) > 2 * MAX_MOVES:
        raise PhrasebookError(TOO_MANY)
    phrases: list[Phrase] = []
    for links, clause in _clauses(terms):
        assign_roles(clause, vocabulary)
        first, *rest = _parted(clause)
        interval = next((place for place, term in enumerate(clause[:3]) if _is_an_interval(term)), None)
        waits = links and links[-1].value == "after" and clause[0].kind != "determiner"  # unlike "after a 2 m walk"
        if waits and interval is not None and first.move in first.terms[interval:]:
            first, rest = Phrase(first.terms[: interval + 1]), [Phrase(first.terms[interval + 1 :], "comma"), *rest]
        kinds = [link.value for link in links] if phrases else ["stop", *(link.value for link in links)]
        first.link = max(kinds, key=_WEAKEST_FIRST.index)
        first.linked_by = next((link.saying for link in links if link.value == first.link), "")
        first.after_colon = first.link == "comma" and any(link.text == ":" for link in links)
        first.after_and = any(link.saying in ("and", "then") for link in links)
        if first.link in _SUBORDINATING:
            leading = kinds[: kinds.index(first.link)]
            first.outer = max(leading, key=_WEAKEST_FIRST.index, default="")
        phrases += [first, *rest]
    return phrases


def _clauses(terms: list[Term]) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each with the links that lead to it."""
    links: list[Term] = []
    clause: list[Term] = []
    for place, term in enumerate(terms):
        following = at(terms, place + 1)
        if not clause and term.saying == "" and term.text.casefold() == "once" and following.kind == "move":
            term.become("link", "after")  # "once seated"
        elif not clause and links and term.text.casefold() in _ORDINALS and following.kind == "move":
            term.become("link", "then")
        elif not clause and term.saying == "actually" and links and links[-1].value in ("comma", "stop"):
            term.become("link", "rather")
        elif term.saying == "avoid" and following.ends_in("ing"):
            term.become("link", "not")
        elif (term.saying == "/" and not term.tokens[0].glued) or (
            term.saying == "except" and following.kind == "manner"
        ):
            term.become("link", "comma")
        elif (
            clause
            and term.means("link", "comma")
            and (_is_a_gait(terms[place + 1 : place + 7]) or _lacks_a_noun(clause))
        ):
            continue
        if term.kind != "link":
            clause.append(term)
            continue
        if any(earlier.kind != "filler" or earlier.value == "object" for earlier in clause):
            yield links, clause
            links = []
        elif links and links[-1].value in ("after", "before", "while") and term.value == "comma":
            links[-1].value = "then"  # "and after, jump"
        links, clause = [*links, term], []
    if clause:
        yield links, clause


def _is_a_gait(terms: list[Term]) -> bool:
    """Whether they open with a clause such as "at a slow jog"."""
    clause = list(takewhile(lambda term: term.kind != "link", terms))
    return at(clause, 0).means("preposition", "at") and clause[-1].means("move", "walk", "jog", "run", "sprint")


def _lacks_a_noun(clause: list[Term]) -> bool:
    """As "a slow" does in "a slow, steady walk"."""
    last = clause[-1]
    describes = last.means("manner", "slow", "fast", "big", "small") or last.kind == "style"
    is_plain = last.means("filler", "other") and at(clause, len(clause) - 2).value == "a"
    return (describes or is_plain) and opener_of(clause, last).means("determiner", "a")


def _parted(clause: list[Term]) -> list[Phrase]:
    places = [place for place, term in enumerate(clause) if term.kind == "move"]
    phrases, start, link = [], 0, ""
    for place, following in pairwise(places):
        end = _start_of_phrase(clause, start, place, following)
        phrases.append(Phrase(clause[start:end], link))
        prepositions = {term.value for term in clause[end:following] if term.kind == "preposition"}
        start, link = end, "to" if prepositions & {"to", "into"} else "after" if "from" in prepositions else ""
    return [*phrases, Phrase(clause[start:], link)]


def _start_of_phrase(clause: list[Term], start: int, before: int, move: int) -> int:
    """Words between two moves belong to the first, unless they lead up to the second."""
    place = move
    while place > before + 1 and at(clause, place - 1).kind in ("manner", "amount", "word", "style", "limb", "filler"):
        place -= 1
    if at(clause, place - 1).kind == "determiner" and place - 1 > before:
        return place - 1 - (at(clause, place - 2).kind in ("preposition", "filler") and place - 2 > before)
    if at(clause, place - 1).means("preposition", "with") and clause[move].tokens[0].key in ("arm", "hand"):
        return place - 1  # "with both arms raised"
    for place in range(move, before, -1):
        term = clause[place - 1]
        if term.means("preposition", "to", "into", "with", "from"):
            return place - 1
        adjective = term.text.casefold() in ADJECTIVES or (term.means("amount", "") and term.amount < 30)
        in_front = term.kind == "manner" and any(other.kind == "manner" for other in clause[start:before])
        if place - 1 == before or not (
            adjective or in_front or (term.kind in ("filler", "mark") and term.value != "again")
        ):
            return place
    return move
