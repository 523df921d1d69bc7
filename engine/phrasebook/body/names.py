"""What a bone's name says about it, whatever its prefix, case or side mark."""

import re
import tomllib
import unicodedata
from importlib.resources import files
from typing import NamedTuple

_TABLE = tomllib.loads(files(str(__package__)).joinpath("bone_names.toml").read_text(encoding="utf-8"))
_SIDE_OF = {mark: side for side, marks in _TABLE["sides"].items() for mark in marks}
_HELPERS = frozenset(_TABLE["other"]["helpers"])
_BONES_OF = {
    word: frozenset(bone for bone, words in _TABLE["bones"].items() if word in words)
    for words in _TABLE["bones"].values()
    for word in words
}
_UNSPACED = sorted((word for word in (*_BONES_OF, *_SIDE_OF, *_HELPERS) if not word.isascii()), key=len, reverse=True)
_TOKEN = re.compile("|".join([*_UNSPACED, r"[A-Z]+(?![a-z])", r"[A-Z]?[a-z]+", r"\d+"]))
_FINGERS = frozenset({"thumb", "index", "middle", "ring", "little"})


class BoneName(NamedTuple):
    side: str  # "left", "right" or ""
    word: str  # the word of the table that it holds, or ""
    bones: frozenset[str]  # what that word can mean
    extra: int  # how many other words it has


def words_of(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", name).rpartition(":")[2]
    return [part for token in _TOKEN.findall(plain) for part in _split_side(token.lower())]


def read_name(name: str) -> BoneName:
    tokens = words_of(name)
    marks = [token for token in tokens if token in _SIDE_OF]
    side = _SIDE_OF[max(reversed(marks), key=len)] if marks else ""
    words = [token for token in tokens if token not in _SIDE_OF and not token.isdigit()]
    found = [
        word
        for start in range(len(words))
        for end in range(start + 1, min(start + 2, len(words)) + 1)
        if (word := "".join(words[start:end])) in _BONES_OF
    ]
    # "LeftHandRing1" is a finger and "BigToe" a toe. Otherwise the last word wins, since prefixes come first.
    word = max(
        found, key=lambda w: (bool(_BONES_OF[w] & _FINGERS), "".join(words).rfind(w) + len(w), len(w)), default=""
    )
    if _HELPERS.intersection(words):
        word = ""
    return BoneName(side, word, _BONES_OF.get(word, frozenset()), len(words) - 1)


def _split_side(token: str) -> list[str]:
    """Parts a side mark from the word that it is run into, as in "leftupleg" or "lfemur"."""
    if token[0] in "lr" and token[1:] in _BONES_OF and token not in _BONES_OF:
        return [token[0], token[1:]]
    return [part for part in re.split("(left|right)", token) if part]
