"""Words that tell why, when or in what mood a move is made, and ask for no motion: "when the bell rings, jump"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ..meaning.lexicon import lexicon
from .roles import is_clear, is_way_of, takes
from .terms import NOTHING, Term, at, opener_of
from .things import is_adverb
from .wording import LISTS

_LONGEST_HEADING = 7  # terms
_OF_DEGREE = ("big", "small", "slight", "whole", "a")  # "with great delight"
_SUBORDINATING = ("after", "before", "while", "until", "not")
_SILENT = ("word", "prop", "filler", "determiner", "preposition")  # the kinds that do not speak of motion
_NOUNS = ("word", "prop")


@dataclass(eq=False)
class _Clause:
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
        named = start.kind in ("determiner", *_NOUNS) and any(map(_is_finite, self.terms[1:]))
        return _is_pronoun(start) or named or start.means("filler", "causing")


def without_asides(terms: list[Term]) -> tuple[list[Term], list[list[Term]]]:
    """The terms that are left, and each aside. A mood is left too, as a label may have it."""
    clauses = [_Clause([], [])]
    for term in terms:
        if term.kind == "link" and clauses[-1].terms:
            clauses.append(_Clause([], []))
        (clauses[-1].links if term.kind == "link" else clauses[-1].terms).append(term)
    asides = [_heading(clauses)]
    moving = sum(clause.has_move for clause in clauses)
    subjects = {_name(_subject(clause.terms)[0]) for clause in clauses if clause.is_set_off} - {""}
    subjects |= {"i" for clause in clauses if clause.is_set_off and clause.first.saying == "i"}
    for before, clause, after in zip([_Clause([], []), *clauses], clauses, [*clauses[1:], _Clause([], [])]):
        asides += [
            _scenery(clause, subjects) if moving > clause.has_move else [],
            *_thoughts(clause),
            *_purposes(clause),
        ]
        asides += [_mood(before, clause, after), _opening(clause, after), _about_the_subject(before, clause, after)]
        asides += [_likeness(clause), _end_in_view(clause), _label(clause)]
    asides = [[term for term in aside if not _is_of_the_motion(term)] for aside in asides]
    gone = {term for aside in asides for term in aside}
    return [term for term in terms if term not in gone], [aside for aside in asides if aside]


def _is_of_the_motion(term: Term) -> bool:
    """Wherever it stands."""
    return is_adverb(term) or term.means("style", "shape") or term.kind in ("place", "time") or bool(term.clip)


def _is_pronoun(term: Term) -> bool:
    return term.means("filler", "person") and term.saying not in ("it", "who", "you", "someone", "somebody")


def _is_finite(term: Term) -> bool:
    return term.kind in ("move", "filler") and term.ends_in("s", "ed")


def _rest(terms: list[Term], start: int) -> list[Term]:
    """From there until the character, or what it does, is spoken of again."""
    end = start
    while (term := at(terms, end)).kind:
        before = at(terms, end - 1)
        is_a_thing = (
            before.kind in ("determiner", "preposition") or before.saying in ("of", "who") or term.ends_in("ing")
        )
        if _is_pronoun(term) or (term.kind == "move" and not is_a_thing) or (term.kind == "amount" and term.value):
            break
        if term.kind in ("manner", "mark") and before.kind != "determiner" and before.value != "helping":
            break
        end += 1
    return terms[start:end]


def _heading(clauses: list[_Clause]) -> list[Term]:
    """As in "Shot 12: ...", "Victory emote: ..." and "three, two, one, ..."."""
    end = next((place for place, clause in enumerate(clauses) if clause.link.text in (":", "-")), 0)
    count_in = list(takewhile(lambda clause: len(clause.terms) == 1 and clause.first.means("amount", ""), clauses))
    if len(count_in) > 1:
        return [clause.first for clause in count_in]
    terms = [term for clause in clauses[:end] for term in clause.terms]
    measured = any(term.kind == "amount" and term.value for term in terms)
    if not end or measured or len(terms) > _LONGEST_HEADING or not any(clause.has_move for clause in clauses[end:]):
        return []
    is_titled = terms and any(term.has_word(*LISTS["titles"]) for term in (terms[0], terms[-1])) and end == 1
    if is_titled:
        return [term for term in terms if term.kind in ("move", "word", "amount")]
    if clauses[end].link.text == ":" and not any(term.kind == "move" for term in terms):
        return [term for term in terms if term.kind in ("word", "amount")]
    return []


def _name(noun: Term) -> str:
    return noun.saying or noun.text.casefold()


def _subject(terms: list[Term]) -> tuple[Term, int]:
    """The noun after "a" or "the" that a verb follows, and where that verb is."""
    for end in range(2, min(len(terms), 5)) if at(terms, 0).kind == "determiner" else ():
        noun, verb = terms[end - 1], terms[end]
        if noun.kind not in _NOUNS and noun.saying not in LISTS["things"] | LISTS["people"]:
            break
        if verb.ends_in("s", "ed") or verb.means("filler", "helping") or verb.text.endswith("es"):
            return noun, end
    return NOTHING, 0


def _scenery(clause: _Clause, subjects: set[str]) -> list[Term]:
    """What others do: "when the door opens", "the crowd cheers", "there is a chair". `subjects` are the sentence's."""
    terms, link = clause.terms, clause.link
    if link.value == "because":
        return [link, *terms[:1], *takewhile(lambda term: not _is_pronoun(term), terms[1:])]
    lead = [link] if link.value in ("after", "before", "while", "until") else []
    if clause.first.saying == "if":
        lead, terms = terms[:1], terms[1:]
    if at(terms, 0).saying in ("there", "it") and (
        at(terms, 1).saying in ("is", "was") or terms[0].has_word("there's")
    ):
        asks = any(_is_an_act(term) or (term.kind == "amount" and term.value) for term in terms)
        return [] if asks else [*lead, *terms]
    if link.value == "after" and clause.first.saying == "i" and "i" not in subjects:  # the director: "when I clap"
        return [link, *terms[:2], *_rest(terms, 2)]
    if len(terms) == 2 and _name(terms[0]) in LISTS["scenery"] and terms[1].ends_in("ing"):  # "hair flying"
        return terms
    noun, end = _subject(terms)
    if not noun.kind:
        return []
    is_lifeless = _name(noun) in LISTS["things"] | LISTS["scenery"] and _name(noun) not in LISTS["creatures"]
    is_another = not is_clear(terms[end]) or (subjects and _name(noun) not in subjects)
    is_ours = noun.value == "people" and terms[end].kind in ("move", "word") and not subjects - {_name(noun)}
    return (
        [*lead, *terms[: end + 1], *_rest(terms, end + 1)]
        if is_lifeless or (lead and is_another and not is_ours)
        else []
    )


def _thoughts(clause: _Clause) -> Iterator[list[Term]]:
    """As in "hearing a noise, he turns", "once she is ready" and "on reaching the door"."""
    terms, link = clause.terms, clause.link
    for place, term in enumerate(terms):
        arrives = term.saying == "reach" and link.value == "after" and at(terms, place + 1).kind == "determiner"
        if term.means("style", "noticing") or arrives:
            is_the_verb = all(other.kind == "filler" for other in terms[:place]) and link.value in _SUBORDINATING
            opener = opener_of(terms, term)
            noun_phrase = terms[terms.index(opener) : place] if opener.kind == "determiner" and term.is_bare else []
            yield [*([link, *terms[:place]] if is_the_verb else noun_phrase), term, *_complement(terms, place + 1)]


def _complement(terms: list[Term], start: int) -> list[Term]:
    """As in "hoping to catch the bus" and "tired of waiting"."""
    leads = at(terms, start).means("preposition", "to") or at(terms, start).saying == "of"
    return terms[start : start + 2 * leads] + _rest(terms, start + 2 * leads)


def _mood(before: _Clause, clause: _Clause, after: _Clause) -> list[Term]:
    """As in "Overjoyed, she jumps", "she claps with delight" and "he stands looking bored"."""
    terms = clause.terms
    for place, term in enumerate(terms):
        follows, is_a_mood = at(terms, place + 1), term.means("style", "mood", "mild")
        if is_adverb(term) or (follows.kind == "move" and not _is_finite(follows)):
            continue
        if not (is_a_mood or (place == 0 and _is_an_epithet(before, clause, after))):
            continue
        opener = next((t for t in reversed(terms[:place]) if t.kind != "filler" and t.value not in _OF_DEGREE), NOTHING)
        if opener is NOTHING and clause.link.value != "not":
            term.become("prop", "styled")
            return (
                _complement(terms, place + 1)
                if follows.kind in ("preposition", "filler") and not _is_pronoun(follows)
                else []
            )
        if opener.means("preposition", "with", "in", "for", "from") or opener.saying in ("look", "feel"):
            term.become("prop", "styled")
            return [opener]
    return []


def _is_an_epithet(before: _Clause, clause: _Clause, after: _Clause) -> bool:
    """A word that is not known, set off from a whole sentence: "Crestfallen, he sits", "she leaves, vindicated"."""
    word = clause.first
    if word.kind != "word" or word.ends_in("ing", "s") or len(clause.terms) > 1 or not clause.is_set_off:
        return False
    in_the_present = any(term.kind == "move" and term.ends_in("s") for term in before.terms)
    return _opens(clause, after) or (word.ends_in("ed") and in_the_present and clause.link.value == "comma")


def _opens(clause: _Clause, after: _Clause) -> bool:
    """Whether it comes before the subject of its sentence."""
    begins = clause.is_set_off and clause.link.value != "comma"
    return begins and after.is_set_off and after.link.value == "comma" and after.has_subject


def _opening(clause: _Clause, after: _Clause) -> list[Term]:
    """As in "Late for work, he runs" and "Unable to wait, she leaves", which say nothing of the body."""
    terms, first = clause.terms, clause.first
    if not _opens(clause, after) or clause.has_subject or (first.kind == "word" and first.ends_in("ing", "s")):
        return []
    for before, term in zip([NOTHING, *terms], terms):
        is_wished = before.means("preposition", "to") and first.kind == "word"
        if (term.kind not in _SILENT and not is_wished) or term.value == "like" or first.value == "light":
            return []
    return [term for term in terms if term.value != "styled"] if any(t.kind == "word" for t in terms) else []


def _about_the_subject(before: _Clause, clause: _Clause, after: _Clause) -> list[Term]:
    """As in "Tom, who has just scored, jumps"."""
    is_a_subject = before.terms and before.terms[-1].kind in _NOUNS and not before.has_move and before.is_set_off
    between = clause.is_set_off and after.is_set_off and after.link.value == "comma" and clause.link.value == "comma"
    verb = next((term for term in after.terms if not is_adverb(term)), NOTHING)
    if not (is_a_subject and between and _is_finite(verb)):
        return []
    is_apposed = clause.first.saying == "who" or (
        clause.first.kind == "determiner" and not any(map(_is_an_act, clause.terms))
    )
    subject = [term for term in before.terms if term.kind == "word"]
    return subject + [term for term in clause.terms if is_apposed and term.kind != "style"]


def _is_an_act(term: Term) -> bool:
    return term.kind == "move" and term.saying not in LISTS["people"]


def _purposes(clause: _Clause) -> Iterator[list[Term]]:
    """As in "runs to catch the bus" and "ducks to avoid it"; but "stops to wave" is two moves."""
    terms = clause.terms
    for place, term in enumerate(terms):
        verb, moves = at(terms, place + 1), [other for other in terms[:place] if is_clear(other)]
        if term.means("preposition", "for", "like") and verb.kind == "determiner" and moves:
            yield terms[place : place + 3] if at(terms, place + 2).value == "exercise" else []  # "as a warm-up"
        if not (term.means("preposition", "to") and term.saying != "toward"):
            continue
        chases = moves and "steps" in takes(moves[-1].value) and verb.saying == "catch"
        is_an_end = verb.saying in LISTS["purposes"] or verb.means("style", "noticing") or (chases and not _ball(terms))
        is_an_end = is_an_end or bool(moves and verb.kind == "word" and at(terms, place + 2).kind == "determiner")
        if is_an_end and not verb.ends_in("ing") and (moves or not any(map(is_clear, terms[place + 2 :]))):
            yield [term, verb, *_rest(terms, place + 2)]


def _end_in_view(clause: _Clause) -> list[Term]:
    """As in "he celebrates by jumping", where only the means is motion."""
    terms = clause.terms
    for place, term in enumerate(terms):
        if term.saying == "by" and (means := at(terms, place + 1)).kind == "move" and means.ends_in("ing"):
            return [
                other for other in terms[:place] if other.kind == "word" or (is_clear(other) and other.value != "turn")
            ]
    return []


def _ball(terms: list[Term]) -> bool:
    return any(term.has_word("ball", "it", "frisbee") for term in terms)


def _likeness(clause: _Clause) -> list[Term]:
    """As in "as slow as a snail" and "spin like a top". To walk like something, though, is to walk in another way."""
    terms = clause.terms
    like = next((term for term in terms if term.means("preposition", "like")), NOTHING)
    place = terms.index(like) if like.kind else 0
    likened = _rest(terms, place + 1 + _is_pronoun(at(terms, place + 1)))
    move = next((term.value for term in reversed(terms[:place]) if term.kind == "move"), "")
    degree = at(terms, place - 1)
    if like.saying == "as a" and (degree.kind == "manner" or degree.saying == "still"):
        return [like, *likened]
    if not move or any(term.kind == "move" and is_way_of(term.value, move) for term in likened):
        return []
    is_imagined = like.saying != "like" and lexicon()[move].kind != "cycle"
    if (move in LISTS["always_alike"] or is_imagined) and not any(term.kind == "style" for term in likened):
        return [like, *likened]
    for term in terms[place:]:
        if (
            term.kind == "move"
            and not is_way_of(term.value, move)
            and (term in likened or term is at(terms, place + 1))
        ):
            term.become("word", "")
    return []


def _label(clause: _Clause) -> list[Term]:
    """As in "Player 2 jumps"."""
    name, number, verb = (at(clause.terms, place) for place in range(3))
    is_a_name = name.kind in _NOUNS or name.saying in LISTS["people"]
    return [name, number] if is_a_name and number.means("amount", "") and _is_finite(verb) else []
