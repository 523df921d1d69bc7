"""The words that lead to an object's name or to a frame."""

from collections.abc import Iterator
from functools import cache

from .sayings import fits
from .tokens import Token, tokens_of
from .wording import ARTICLES, WORDING, listed


@cache
def leaders(table: str) -> dict[str, list[tuple[list[Token], str]]]:
    """By their first keys, the longest first."""
    found: dict[str, list[tuple[list[Token], str]]] = {}
    every = [(tokens_of(saying), way) for way, sayings in WORDING[table].items() for saying in listed(sayings)]
    for words, way in sorted(every, key=lambda leader: -len(leader[0])):
        found.setdefault(words[0].key, []).append((words, way))
    return found


def led_from(table: str, tokens: list[Token], start: int) -> Iterator[tuple[str, int]]:
    """The meaning and the end of each leader that starts there."""
    for words, way in leaders(table).get(ARTICLES.get(tokens[start].plain, tokens[start].key), ()):
        if start + len(words) < len(tokens) and all(map(fits, words, tokens[start:])):
            yield way, start + len(words)
