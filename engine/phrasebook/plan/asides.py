"""Words that tell why, when or in what mood a move is made, and ask for no motion: "when the bell rings, jump"."""

from itertools import pairwise, takewhile

from ..meaning.lexicon import lexicon
from .clauses import THINGS, Clause, is_finite, is_pronoun, noun_of, rest_of, subject_of
from .motives import end_in_view, mood, purposes, reason, thoughts
from .roles import is_way_of
from .scenery import about_the_subject, numbered_subject, opening, participles, production, scenery, small_talk
from .terms import Term, at
from .things import is_adverb
from .wording import LISTS

_LONGEST_HEADING = 7  # terms


def without_asides(terms: list[Term]) -> tuple[list[Term], list[list[Term]]]:
    """The terms that are left, and each aside. A mood is left too, as a label may have it."""
    clauses = [Clause([], [])]
    for term in terms:
        if term.kind == "link" and clauses[-1].terms:
            clauses.append(Clause([], []))
        (clauses[-1].links if term.kind == "link" else clauses[-1].terms).append(term)
    asides, moving = [_heading(clauses)], sum(clause.has_move for clause in clauses)
    subjects = {noun_of(subject_of(clause.terms)[0]) for clause in clauses if clause.is_set_off} - {""}
    pronouns = {clause.first.saying for clause in clauses if clause.link.value != "after" and is_pronoun(clause.first)}
    for before, clause, after in zip([Clause([], []), *clauses], clauses, [*clauses[1:], Clause([], [])]):
        if moving > clause.has_move and not (is_finite(after.first) and clause.is_set_off):
            asides.append(scenery(clause, subjects, pronouns))
        asides += [reason(clause), *thoughts(clause, after), *purposes(clause), mood(before, clause, after)]
        asides += [opening(clause, after), about_the_subject(before, clause, after), numbered_subject(clause)]
        asides += [small_talk(clause, after)] * bool(moving)
        asides += [
            participles(clause),
            _likeness(clause),
            end_in_view(clause),
            production(clause) * (moving > clause.has_move),
        ]
    asides = [[term for term in aside if not _is_of_the_motion(term)] for aside in asides]
    gone = {term for aside in asides for term in aside}
    return [term for term in terms if term not in gone], [aside for aside in asides if aside]


def _is_of_the_motion(term: Term) -> bool:
    """Wherever it stands."""
    return is_adverb(term) or term.means("style", "shape") or term.kind in ("place", "time") or bool(term.clip)


def _heading(clauses: list[Clause]) -> list[Term]:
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
        adjectives = [term for term, noun in pairwise(terms) if term.kind == "manner" and noun.kind == "word"]
        return [term for term in terms if term.kind in ("word", "amount") or term in adjectives]
    return []


def _likeness(clause: Clause) -> list[Term]:
    """As in "as slow as a snail" and "spin like a top". To walk like something, though, is to walk in another way."""
    terms = clause.terms
    if not (place := next((place for place, term in enumerate(terms) if term.means("preposition", "like")), 0)):
        return []
    like, degree = terms[place], terms[place - 1]
    likened = rest_of(terms, place + 1 + is_pronoun(at(terms, place + 1)))
    if like.saying == "as a" and (degree.kind == "manner" or degree.saying == "still"):
        return [like, *likened]
    move = next((term.value for term in reversed(terms[:place]) if term.kind == "move"), "")
    others = [term for term in likened or terms[place + 1 : place + 2] if term.kind == "move"]
    if not move or any(is_way_of(term.value, move) for term in others):  # "walk like a zombie"
        return []
    is_a_pose = any(term.saying not in THINGS and not term.tokens[0].plain.endswith("ing") for term in others[:1])
    is_imagined = like.saying != "like" and lexicon()[move].kind != "cycle"
    has_a_style = is_a_pose or any(term.kind == "style" for term in likened)
    if (move in LISTS["always_alike"] or is_imagined) and not has_a_style:
        return [like, *likened]
    for term in others:
        term.become("word", "")
    return []
