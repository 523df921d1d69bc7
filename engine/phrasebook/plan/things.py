"""Telling a clause's subject and props, which are harmless, from unknown words that would change the motion."""

from .terms import DESCRIBING, Term, at
from .wording import LISTS

_OF_A_MOVE = ("way", "manner", "fashion", "style", "pace", "step", "gait")  # "in a weird way"
_BEFORE_A_PLACE = ("to", "at", "from", "place", "on")


def mark_things(clause: list[Term]) -> None:
    _subject(clause)
    likened = False
    for place, opener in enumerate(clause):
        likened = (likened or opener.means("preposition", "like")) and opener.kind != "move"
        if opener.kind not in DESCRIBING:
            _object(clause, place, likened)


def is_adverb(term: Term) -> bool:
    """Short words that end so are too often names and things: Emily, a dolly."""
    return term.text.casefold().endswith("ly") and (
        term.kind == "style" or (term.kind == "word" and len(term.text) > 5)
    )


def _subject(clause: list[Term]) -> None:
    """The words before a verb: "the tall knight walks", "Anna is running", "make the orc jump"."""
    start = 0
    while at(clause, start).kind == "filler" or is_adverb(at(clause, start)):
        start += 1
    caused = any(term.means("filler", "causing") for term in clause[:start])
    determined = at(clause, start).kind == "determiner"
    end = start = start + determined
    while at(clause, end).kind in ("word", "prop", "style", "manner") or at(clause, end).saying == "tall":
        end += 1
    nouns = [n for n in range(start, end) if clause[n].kind in ("word", "prop") and not is_adverb(clause[n])]
    people = [n for n in nouns if clause[n].value == "people"]
    if people or (nouns and _has_subject(at(clause, end), caused, determined)):
        for term in clause[start : (people or nouns)[-1] + 1]:
            if not is_adverb(term) and not term.means("style", "shape", "timing"):
                term.become("prop", "styled" if term.kind == "style" or term.value == "styled" else "people")


def _has_subject(verb: Term, caused: bool, determined: bool) -> bool:
    if verb.kind == "move":
        irregular = not verb.tokens[0].plain.startswith(verb.tokens[0].key[:3])
        return caused or irregular or verb.ends_in("s", "ed") or (determined and verb.ends_in("ing"))
    helps = verb.means("filler", "helping") or (verb.kind in ("filler", "mark") and verb.ends_in("s", "ed"))
    return helps or (determined and verb.kind == "preposition")


def _object(clause: list[Term], place: int, likened: bool) -> None:
    """The thing after a determiner, a preposition or a move that handles it. What it is likened to is no prop."""
    end = place + 1
    while _may_be_in_thing(at(clause, end), at(clause, end - 1)):
        end += 1
    nouns = [n for n in range(place + 1, end) if clause[n].kind in ("word", "prop")]
    if likened:
        for noun in nouns:
            clause[noun].become("word", "")
    elif nouns and (clause[nouns[-1]].kind == "prop" or _takes_any_thing(clause, place, nouns[-1])):
        of_path = clause[nouns[-1]].saying in ("path", "track", "corner")
        for term in clause[place + 1 : nouns[-1] + 1]:
            of_thing = clause[place].kind == "determiner" or term.value in ("big", "small")
            counts_things = clause[place].kind != "preposition" and clause[nouns[-1]].kind == "prop"
            if {"manner": of_thing and not of_path, "amount": counts_things}.get(term.kind, term.kind != "prop"):
                term.become("prop", "things")


def _may_be_in_thing(term: Term, before: Term) -> bool:
    if before.means("prop", "things") and before.saying:
        return term.kind == "prop"
    if term.kind == "amount":
        return not term.value
    if term.kind == "manner":
        return before.kind != "word" and not term.text.casefold().endswith(("ly", "ward", "wards"))
    describes = term.kind in DESCRIBING and not is_adverb(term) and not term.means("style", "shape", "timing")
    return describes or term.saying in ("tall", "own", "same")


def _takes_any_thing(clause: list[Term], place: int, noun: int) -> bool:
    """Whether even a word that is not known must be a thing there."""
    opener, before, after = clause[place], at(clause, place - 1), at(clause, noun + 1)
    is_set = clause[0].kind == "preposition" and place > 1  # "in this drill the patient rises"
    is_a_subject = after.ends_in("s", "ed") and (is_set or any(term.value == "people" for term in clause[:place]))
    if (
        (after.kind == "move" and not is_a_subject)
        or after.saying in _OF_A_MOVE
        or after.means("manner", "circle", "curve")
    ):
        return False
    if opener.kind == "determiner":
        in_a_state = before.means("preposition", "in", "into", "for") and opener.value == "a"  # "in a trance"
        performed = before.means("filler", "light") and not any(term.kind == "move" for term in clause[:place])
        idiom = before.kind == "move" and before.saying in LISTS["idiomatic"]  # "take a nap"
        return not (in_a_state or performed or idiom)
    if clause[noun].ends_in("ing"):
        return False
    handles = opener.kind == "move" and opener.value in LISTS["handling"]
    is_a_reason = opener.means("preposition", "for") and not clause[noun].ends_in("s")  # "for effect"
    return handles or is_a_reason or opener.means("preposition", *_BEFORE_A_PLACE) or opener.saying == "of"
