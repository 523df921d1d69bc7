"""Cutting a sentence into words, numbers and marks of punctuation."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .wording import key

_SAME_AS = {
    "'": "\u2018\u2019\u02bc\u2032`\u00b4",
    '"': "\u201c\u201d\u201e\u00ab\u00bb",
    "-": "\u2010\u2011\u2012\u2013\u2212",
    " - ": "\u2014\u2015",
    "°": "\u00ba\u02da",
    " x ": "\u00d7*",
    ",": "\u3001\u060c\u2022\u2026",
    ".": "\u3002\u0964",
    ">": "\u2192\u21d2\u2794",
    "/": "\u2044",
}
_KEPT = "'\"-°,.>/_&+%:;!?|\n"
_NUMBER = r"""(?:(?<![^\s,])-)?(?:
    \d+:\d\d(?!\d) | \d+/\d+ | [1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?
    | (?:\d+(?:[.,]\d+)?|(?<![\w.])\.\d+)(?:e[-+]?\d+)?)"""
_LETTERS = rf"[^\s\d{re.escape(_KEPT)}]+"
_TOKEN = re.compile(
    rf"{_NUMBER} | {_LETTERS}(?:'{_LETTERS})* | (?<=\d)' | (?<=\s)-+(?=\s) | \.\.+ | [°,.>/&+%:;!?|\n]",
    re.VERBOSE | re.IGNORECASE,
)
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_FEW = "one|two|three|four|five|six|seven|eight|nine|ten"
_LIST_NUMBER = re.compile(rf"(?:^|(?<=\s))(?:(?:step\s+)?\d{{1,3}}[.):]|step\s+(?:{_FEW}):)(?=\s)", re.IGNORECASE)
_PUNCTUATION = dict.fromkeys(",:-|", ":") | dict.fromkeys(".;!?\n", ".")


class Token(NamedTuple):
    text: str  # as typed
    plain: str  # in lower case; ":" for any pause, and "." for any full stop
    key: str
    start: int  # characters into the tidied text
    end: int
    glued: bool  # to the token before, as in Walk_Fwd, WalkFwd, left-handed and 5m

    @property
    def is_digits(self) -> bool:
        return self.plain[-1].isdecimal()


@lru_cache(maxsize=4096)
def _tidy_character(character: str) -> str:
    for plain, others in _SAME_AS.items():
        if character in others:
            return plain
    if unicodedata.decomposition(character).startswith("<fraction>"):
        return " " + unicodedata.normalize("NFKC", character).replace("\u2044", "/")
    return character


def tidied(text: str, symbols: str = "") -> str:
    """With plain punctuation, and a space for each symbol that means nothing: all but `symbols`."""
    if (first := _LIST_NUMBER.match(text := text.strip())) and first[0][:-1].split()[-1].lower() in ("1", "one"):
        text = _LIST_NUMBER.sub(" . ", text)
    text = unicodedata.normalize("NFKC", "".join(map(_tidy_character, text)))
    kept = _KEPT + symbols
    return "".join(c if c in kept or unicodedata.category(c)[0] in "LM" or c.isdecimal() else " " for c in text)


def tokens_of(text: str, is_known: Callable[[str], bool] = bool) -> list[Token]:
    """Of tidied text. A word in camel case is parted unless its key is known."""
    tokens: list[Token] = []
    for word, start in _words(text, is_known):
        plain = ":" if word.startswith("..") else _PUNCTUATION.get(word[0], "") if not word[-1].isdecimal() else ""
        glued = bool(tokens) and not plain and tokens[-1].plain not in (":", ".")
        glued = glued and text[tokens[-1].end : start] in ("", "_", "-", "__")
        plain = plain or word.casefold()
        tokens.append(
            Token(word, plain, plain if word[-1].isdecimal() else key(plain), start, start + len(word), glued)
        )
    return tokens


def _words(text: str, is_known: Callable[[str], bool]) -> Iterator[tuple[str, int]]:
    for match in _TOKEN.finditer(text):
        word, start = match[0], match.start()
        whole = word.islower() or word[-1].isdecimal() or "'" in word or is_known(key(word.casefold()))
        for part in [word] if whole else _HUMPS.split(word):
            yield part, start
            start += len(part)


def word_at(tokens: list[Token], place: int) -> str:
    return tokens[place].plain if 0 <= place < len(tokens) else ""


def as_typed(tokens: Sequence[Token], text: str) -> str:
    """Those tokens alone, with whatever joined them."""
    gaps = [text[a.end : b.start] if b.glued and b.start - a.end <= 2 else " " for a, b in pairwise(tokens)]
    return "".join(gap + token.text for gap, token in zip(["", *gaps], tokens))
