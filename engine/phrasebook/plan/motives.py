"""Asides about the character's mind: its moods, its thoughts and its reasons."""

from collections.abc import Iterator

from .clauses import Clause, complement_of, is_a_gait, is_finite, is_pronoun, opens_sentence, rest_of, subject_of
from .terms import NOTHING, Term, at, opener_of
from .things import is_adverb
from .wording import LISTS

_SUBORDINATING = ("after", "before", "while", "until", "not")
_THROWN = ("ball", "it", "frisbee")
_OF_DEGREE = ("big", "small", "slight", "whole", "a")  # "with great delight"


def mood(before: Clause, clause: Clause, after: Clause) -> list[Term]:
    """As in "Overjoyed, she jumps", "she claps with delight" and "he stands looking bored"."""
    terms = clause.terms
    for place, term in enumerate(terms):
        follows, is_a_mood = at(terms, place + 1), term.means("style", "mood", "mild")
        if not (is_a_mood or (place == 0 and _is_an_epithet(before, clause, after))):
            continue
        says_how = is_adverb(term) and (len(terms) > 1 or term.value != "mild")
        if says_how or (follows.kind == "move" and not is_finite(follows)):
            continue
        opener = next((t for t in reversed(terms[:place]) if t.kind != "filler" and t.value not in _OF_DEGREE), NOTHING)
        if opener is NOTHING and clause.link.value != "not":
            term.become("prop", "styled")
            if follows is NOTHING and after.link.value == "after" and _is_an_event(after):  # "tired after the race"
                return [after.link, *after.terms]
            goes_on = follows.kind in ("preposition", "filler") and not is_pronoun(follows)
            return complement_of(terms, place + 1) if goes_on else []
        is_felt = opener.means("preposition", "with", "in", "for", "from") or opener.saying in ("look", "feel")
        if is_felt and not any(map(is_a_gait, terms)):
            term.become("prop", "styled")
            return [opener]
    return []


def _is_an_event(clause: Clause) -> bool:
    return clause.first.kind == "determiner" and not clause.has_subject


def _is_an_epithet(before: Clause, clause: Clause, after: Clause) -> bool:
    """A word that is not known, set off from a whole sentence: "Crestfallen, he sits", "she leaves, vindicated"."""
    word = clause.first
    if word.kind != "word" or word.ends_in("ing", "s") or len(clause.terms) > 1 or not clause.is_set_off:
        return False
    in_the_present = any(term.kind == "move" and term.ends_in("s") for term in before.terms)
    return opens_sentence(clause, after) or (word.ends_in("ed") and in_the_present and clause.link.value == "comma")


def thoughts(clause: Clause, after: Clause) -> Iterator[list[Term]]:
    """As in "hearing a noise, he turns" and "on reaching the door". In "he knows to turn", the turn is his."""
    terms, link = clause.terms, clause.link
    for place, term in enumerate(terms):
        arrives = term.saying == "reach" and link.value == "after" and at(terms, place + 1).kind == "determiner"
        if not (term.means("style", "noticing") or arrives):
            continue
        opener = opener_of(terms, term)
        if all(other.kind == "filler" for other in terms[:place]) and link.value in _SUBORDINATING:
            yield [link, *terms[: place + 1], *complement_of(terms, place + 1)]
        elif term.ends_in("ing") or term.saying.split(" ")[0].endswith("ing") or opens_sentence(clause, after):
            start = terms.index(opener) if opener.kind == "determiner" and term.is_bare else place
            yield [*terms[start : place + 1], *complement_of(terms, place + 1)]
        else:
            yield [term, *rest_of(terms, place + 1, of_others=False)]


def reason(clause: Clause) -> list[Term]:
    """As in "because he is late"."""
    terms = clause.terms
    start = 2 if is_pronoun(clause.first) else subject_of(terms)[1] + 1
    return [clause.link, *terms[:start], *rest_of(terms, start)] if clause.link.value == "because" else []


def purposes(clause: Clause) -> Iterator[list[Term]]:
    """As in "runs to catch the bus" and "squats as a warm-up"; but "stops to wave" is two moves."""
    terms, move = clause.terms, NOTHING
    for place, term in enumerate(terms):
        verb, following = at(terms, place + 1), at(terms, place + 2)
        if term.saying == "from" and verb.kind == "move":  # "from walk to rest"
            return
        if term.means("preposition", "for", "like") and move.kind and verb.kind == "determiner":
            yield terms[place : place + 3] if following.value == "exercise" else []
        elif term.means("preposition", "to") and (move.kind or not place) and not verb.ends_in("ing"):
            chases = verb.saying == "catch" and is_a_gait(move) and not any(t.has_word(*_THROWN) for t in terms)
            is_unknown = verb.kind == "word" and (following.kind == "determiner" or following.value == "object")
            if verb.value == "phase" and following.means("preposition", "in", "with"):  # "to finish in a crouch"
                continue
            if verb.saying in LISTS["purposes"] or verb.means("style", "noticing") or chases or is_unknown:
                yield [term, verb, *rest_of(terms, place + 2)]
        move = term if term.kind == "move" and term.saying not in ("go", "come", "move") else move


def end_in_view(clause: Clause) -> list[Term]:
    """As in "he celebrates by jumping", where only the means is motion."""
    terms = clause.terms
    for place, term in enumerate(terms):
        if term.saying == "by" and (means := at(terms, place + 1)).kind == "move" and means.ends_in("ing"):
            return [end for end in terms[:place] if end.kind == "word" or end.saying in LISTS["purposes"]]
    return []
