"""The words in the name of a file, an action or a marker."""

import re

from . import words as english
from .labels import with_compounds
from .words import is_listed_move, stem

_WORD_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[-_\d./]+")
_SIDES = {"l": "left", "r": "right"}
_GRAMMAR = english.FILLERS | english.SEPARATORS | english.PREPOSITIONS


def words_from_name(name: str) -> str:
    """The label that a name such as Walk_TurnLeft_03 stands for. Beside known moves, unknown words are tags."""
    found = [_SIDES.get(word.casefold(), word) for word in parted_words(name)]
    found = [word for word in found if stem(word) not in english.FILE_NOISE and (len(word) > 1 or not word.isascii())]
    found = with_compounds(found)
    if not any(map(is_listed_move, found)):
        return "" if all(map(english.is_describing, found)) else " ".join(found)
    tags = [word for word in found if not _is_understood(word)]
    return " ".join(filter(_is_understood, found)) + (f" ({' '.join(tags)})" if tags else "")


def parted_words(name: str) -> list[str]:
    return [word for clause in english.clauses(_WORD_BREAKS.sub(" ", name)) for word in clause]


def _is_understood(word: str) -> bool:
    return is_listed_move(word) or english.is_describing(word) or word.casefold() in _GRAMMAR
