"""Asides about the scene and those in it: "the phone rings", "Tom, our lead, ..."."""

from itertools import takewhile

from .clauses import NOUNS, Clause, is_finite, noun_of, opens_sentence, rest_of, subject_of
from .roles import is_clear
from .terms import NOTHING, Term, at
from .things import is_adverb
from .wording import LISTS

_ASKING = ("should", "must", "do", "perform", "try")
_SILENT = ("word", "prop", "filler", "determiner", "preposition")  # the kinds that do not speak of motion


def scenery(clause: Clause, subjects: set[str], pronouns: set[str]) -> list[Term]:
    """What others do: "when the door opens", "the crowd cheers", "there is a chair". The sets are the sentence's."""
    terms, link = clause.terms, clause.link
    lead = [link] if link.value in ("after", "before", "while", "until") else []
    if clause.first.saying == "if":
        lead, terms = terms[:1], terms[1:]
    if _sets_the_scene(terms):
        return [*lead, *terms]
    is_the_director = link.value == "after" and clause.first.saying == "i" and "i" not in pronouns  # "when I clap"
    if is_the_director:
        return [link, *terms[:2], *rest_of(terms, 2)]
    names_a_time = terms and all(t.kind in NOUNS and not t.ends_in("ing", "ed", "ly") for t in terms)  # "after work"
    is_as_said = link.saying == "as" and len(terms) == 1 and terms[0].kind == "word" and terms[0].ends_in("ed")
    if is_as_said or (names_a_time and link.value in ("after", "before")):  # "as promised"
        return [link, *terms]
    if len(terms) == 2 and noun_of(terms[0]) in LISTS["scenery"] and terms[1].ends_in("ing"):  # "hair flying"
        return terms
    noun, end = subject_of(terms)
    if not noun.kind:
        return []
    is_lifeless = noun_of(noun) in LISTS["things"] | LISTS["scenery"] and noun_of(noun) not in LISTS["creatures"]
    is_another = not is_clear(terms[end]) or (subjects and noun_of(noun) not in subjects)
    is_ours = noun.value == "people" and terms[end].kind in ("move", "word") and not subjects - {noun_of(noun)}
    return (
        [*lead, *terms[: end + 1], *rest_of(terms, end + 1)]
        if is_lifeless or (lead and is_another and not is_ours)
        else []
    )


def _sets_the_scene(terms: list[Term]) -> bool:
    """As "there is a chair" and "it's the last lap" do; but not "it is slow" or "there is a jump"."""
    first, verb = at(terms, 0), at(terms, 1)
    length = (
        1
        if first.has_word("there's", "it's")
        else 2 * (first.saying in ("there", "it") and verb.saying in ("is", "was"))
    )
    asks = any(_is_an_act(term) or (term.kind == "amount" and term.value) for term in terms)
    article = at(terms, length)
    is_a_thing = article.means("determiner", "the") or (article.value == "a" and any(t.kind in NOUNS for t in terms))
    return bool(length) and is_a_thing and not asks


def opening(clause: Clause, after: Clause) -> list[Term]:
    """As in "Late for work, he runs" and "Unable to wait, she leaves", which say nothing of the body."""
    terms, first = clause.terms, clause.first
    if not opens_sentence(clause, after) or clause.has_subject or (first.kind == "word" and first.ends_in("ing", "s")):
        return []
    for before, term in zip([NOTHING, *terms], terms):
        is_wished = before.means("preposition", "to") and first.kind == "word"
        if (term.kind not in _SILENT and not is_wished) or term.value == "like" or first.value == "light":
            return []
    return [term for term in terms if term.value != "styled"] if any(t.kind == "word" for t in terms) else []


def about_the_subject(before: Clause, clause: Clause, after: Clause) -> list[Term]:
    """As in "Tom, who has just scored, jumps"."""
    is_a_subject = before.terms and before.terms[-1].kind in NOUNS and not before.has_move and before.is_set_off
    between = clause.is_set_off and after.is_set_off and after.link.value == "comma" and clause.link.value == "comma"
    verb = next((term for term in after.terms if not is_adverb(term)), NOTHING)
    if not (is_a_subject and between and is_finite(verb)):
        return []
    is_apposed = clause.first.saying == "who" or (
        clause.first.kind == "determiner" and not any(map(_is_an_act, clause.terms))
    )
    subject = [term for term in before.terms if term.kind == "word"]
    return subject + [term for term in clause.terms if is_apposed and term.kind != "style"]


def production(clause: Clause) -> list[Term]:
    """As in "it is for a chase scene" and "I am blocking out a fight scene"."""
    terms = clause.terms
    for end, noun in enumerate(terms):
        starts = [place for place in range(max(end - 4, 1), end) if terms[place].kind == "determiner"]
        if starts and noun.has_word(*LISTS["productions"]):
            if terms[starts[-1] - 1].means("preposition", "for", "in"):
                return terms[starts[-1] - 1 : end + 1]
            if clause.first.saying in ("i", "we") and any(term.ends_in("ing") for term in terms[:3]):
                return terms[: end + 1]
    return []


def small_talk(clause: Clause, after: Clause) -> list[Term]:
    """As in "I am new to this" and "this is for the background"; but not "I somersalt" or "it must be wobbly"."""
    terms = list(takewhile(lambda term: term.saying != "so" and term.value != "causing", clause.terms))
    first, second = at(terms, 0), at(terms, 1)
    is_not_the_character = first.saying in ("i", "we", "this", "that") and second.kind not in NOUNS
    asks = any(t.saying in _ASKING or not (t.kind in _SILENT or t.value in ("big", "small")) for t in terms)
    is_idle = is_not_the_character and not asks and "then" not in (clause.link.value, after.link.value)
    return [term for term in terms if term.kind == "word"] if is_idle else []


def participles(clause: Clause) -> list[Term]:
    """What a thing does, as in "step over a fallen tree" and "kick the bouncing ball"."""
    terms = clause.terms
    return [
        term
        for place, term in enumerate(terms)
        if term.kind == "move" and term.ends_in("ing", "ed", "en") and at(terms, place - 1).kind == "determiner"
        if at(terms, place + 1).kind == "prop" or term.tokens[-1].plain in LISTS["things"]
        if any(other.kind == "move" for other in terms[:place])
    ]


def numbered_subject(clause: Clause) -> list[Term]:
    """As in "Player 2 jumps"."""
    name, number, verb = (at(clause.terms, place) for place in range(3))
    return [name, number] if name.saying in LISTS["people"] and number.means("amount", "") and is_finite(verb) else []


def _is_an_act(term: Term) -> bool:
    return term.kind == "move" and term.saying not in LISTS["people"]
