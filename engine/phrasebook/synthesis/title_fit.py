"""How well the name of a keyed clip fits the stems that were `typed`, and the move that they mean."""

from ..index.titles import DIRECTIONS, POSTURES, Title, Word, plain_move
from ..language.words import key_of
from ..meaning.lexicon import lexicon, lineage
from ..plan.plan import Step


def cost_of_extras(title: Title, typed: frozenset[str], move: str) -> float:
    """For all that its name says besides what was asked for."""

    def cost(word: Word) -> float:
        if word.key in DIRECTIONS or (
            not typed.isdisjoint(word.key.split("_")) and word.move in (move, "", *_own(word, typed))
        ):
            return 0
        if move and word.move and (word.move == move or word.move == lexicon()[move].broader in POSTURES):
            return 0
        if move and word.move and plain_move(word.move) == plain_move(move):
            return 0.4
        if move == "fight" and word.move in ("block", "get hit"):
            return 2
        return 3 if POSTURES & {*lineage(word.move)} else 0.3 if word.move == "fight" else 1

    return sum(map(cost, title.words))


def _own(word: Word, typed: frozenset[str]) -> tuple[str, ...]:
    """Its move, unless that is a gait and another was typed: "crouch" is not to creep along."""
    return () if word.move == "crouch walk" and "walk" not in typed else (word.move,)


def hides(title: Title, typed: frozenset[str], move: str) -> bool:
    """Whether the typed word is there only within the name of another move, as "jump" is in Jumping_Jack."""
    return bool(move) and any(
        typed < {*word.key.split("_")}
        and (move not in lineage(word.move) or (lexicon()[move].happens_once and not lexicon()[word.move].happens_once))
        for word in title.words
    )


def is_a_sort_of(title: Title, move: str) -> bool:
    """A jab is a punch, but a limp is no plain walk."""
    narrow = [lexicon()[one] for one in title.moves if move in lineage(one)]
    return move in ("fight", "dance", "sit", "swim", "exercise") or all(
        one.kind == lexicon()[move].kind == "one-off" for one in narrow
    )


def is_asked_for_alone(title: Title, typed: frozenset[str], step: Step) -> bool:
    """As by "land", or "pistol idle"."""
    marks = {key_of(mark) for mark in title.marks} - {"down", "loop"}
    return bool(marks & typed) and not step.pin
