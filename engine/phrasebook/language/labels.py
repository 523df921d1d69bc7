"""Reading a label as moves in order, each with its modifiers, and tags for the whole."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from ..common import PhrasebookError
from . import words as english
from .limits import MAX_CHARACTERS, MAX_MOVES
from .words import is_listed_move, key_of

_LONGEST_COMPOUND = 8
_HEADING = re.compile(r"^([^,;]*?\w)\s+[-\u2013\u2014]\s+(?=\W*\w)")  # "basketball - forward dribble"
_ASIDE = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True)
class Move:
    word: str  # as it was written
    keys: tuple[str, ...]  # its stem; several for "run/jog"
    modifiers: tuple[str, ...] = ()  # as they were written


@dataclass(frozen=True)
class Label:
    moves: tuple[Move, ...]
    tags: tuple[str, ...]


def read_label(text: str) -> Label:
    """Depends on nothing but the text, so a library does not change with the order of its clips."""
    check_length(text)
    return _read_label(text)


@lru_cache(maxsize=4096)  # most clips share their label with many others
def _read_label(text: str) -> Label:
    asides, text = _ASIDE.findall(text), _ASIDE.sub(" ", text)
    if heading := _HEADING.match(text):
        asides, text = [heading[1], *asides], text[heading.end() :]
    clauses = english.clauses(text)
    # In a list such as "glissade devant, crossover dribble", each item is one move unless the lexicon knows better.
    listed = [clause for clause in clauses if len(clauses) > 1 or heading]
    moves = _read_moves(text, qualifiers={key_of(word) for clause in listed for word in clause if "_" not in word})
    if not moves:
        return Label(_read_moves(" ".join(asides)), ())
    tags = [word for clause in english.clauses(" ".join(asides)) for word in clause]
    return Label(moves, tuple(tag for tag in tags if tag.casefold() not in english.FILLERS))


def _read_moves(text: str, qualifiers: Collection[str] = ()) -> tuple[Move, ...]:
    """`qualifiers` are modifiers where their phrase has a move."""
    moves: list[Move] = []
    waiting: list[str] = []  # modifiers that have no move yet
    clauses = [with_compounds(clause) for clause in english.clauses(text)]
    for phrase in (phrase for clause in clauses for phrase in _phrases(clause)):
        found, loose = _read_phrase(phrase, qualifiers)
        if found:
            moves += [replace(found[0], modifiers=(*waiting, *found[0].modifiers)), *found[1:]]
            waiting = []
        elif moves:  # "jump up and down"
            moves[-1] = replace(moves[-1], modifiers=(*moves[-1].modifiers, *loose))
        else:
            waiting += loose
    if not moves and waiting:  # a label such as "left arm" names its move all the same
        moves = [_move(waiting[-1], waiting[:-1])]
    if len(moves) > MAX_MOVES:
        raise PhrasebookError(f"The text has more than the limit of {MAX_MOVES} moves: split it.")
    return tuple(moves)


def check_length(text: str) -> None:
    if not isinstance(text, str):
        raise PhrasebookError('Words are given as one text, such as "walk jump": write them so.')
    if len(text) > MAX_CHARACTERS:
        raise PhrasebookError(f"The text is longer than the limit of {MAX_CHARACTERS} characters: shorten it.")


def _move(word: str, modifiers: list[str]) -> Move:
    return Move(word, tuple(dict.fromkeys(key for part in word.split("/") if (key := key_of(part)))), tuple(modifiers))


def with_compounds(clause: list[str]) -> list[str]:
    """With each run of words that is a known compound made one word, the longest first."""
    joined, start = [], 0
    while start < len(clause):
        for end in range(min(len(clause), start + _LONGEST_COMPOUND), start, -1):
            run = " ".join(clause[start:end])
            if end == start + 1 or ("_" not in run and key_of(run) in english.COMPOUNDS):
                joined.append(run)
                start = end
                break
    return joined


def _phrases(clause: list[str]) -> Iterator[list[str]]:
    phrase: list[str] = []
    for word, following in zip(clause, [*clause[1:], ""]):
        leads_on = word.casefold() == "to" and is_listed_move(following)
        if word.casefold() in english.SEPARATORS or leads_on:
            yield phrase
            phrase = []
        else:
            phrase.append(word)
    yield phrase


def _read_phrase(phrase: list[str], qualifiers: Collection[str]) -> tuple[list[Move], list[str]]:
    """Its moves, and its modifiers if it has no move."""
    moves: list[tuple[str, list[str]]] = []
    ahead: list[str] = []
    in_detail = False
    has_move = any(is_listed_move(word) for word in phrase)
    for before, word, following in zip(["", *phrase], phrase, [*phrase[1:], ""]):
        plain, sure = word.casefold(), " " in word or "_" in word
        if not sure and plain in english.FILLERS and not (len(word) == 1 and len(following) <= 1):
            continue
        if not sure and plain in english.PREPOSITIONS:
            in_detail = bool(moves or ahead)
            continue
        describing = english.is_describing(word) and not sure
        thing = in_detail or (bool(moves) and key_of(moves[-1][0]) in english.TRANSITIVE)
        counted = thing and before.isdecimal()  # "climb 3 steps"
        qualifies = key_of(word) in qualifiers and (has_move or bool(moves))
        if describing or counted or ((thing or qualifies) and not sure and not is_listed_move(word)):
            leads = plain in english.ADJECTIVES and is_listed_move(following)
            (ahead if leads or not moves else moves[-1][1]).append(word)
        else:
            moves.append((word, ahead))
            ahead, in_detail = [], False
    if moves:
        moves[-1][1].extend(ahead)
    return [_move(word, modifiers) for word, modifiers in moves], [] if moves else ahead
