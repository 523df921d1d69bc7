"""Which of the scene's objects some words are the name of."""

import difflib
import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

from .tokens import tidied

_WORDS = re.compile(r"\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\s\d!-/:-@\[-`{-~]+")
_SIDES = ("l", "r", "left", "right")
_NEAR = 0.75  # difflib's ratio, from which a word is a slip for a name


class Names:
    def __init__(self, props: tuple[str, ...]) -> None:
        self.symbols = "".join(prop for prop in props if not tidied(prop).strip())  # of the names that have no words
        self._by_likeness: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(5)]
        for prop in dict.fromkeys(props):
            spelt = _spaced(tidied(prop, self.symbols))
            words = words_of(spelt)
            family = words[:-1] if words and words[-1].isdecimal() else words
            nouns = [word for word in words if not word.isdecimal() and word not in _SIDES]
            forms = spelt, spelt.casefold(), _run(words), _run(family), _run(nouns[-1:])
            for found, form in zip(self._by_likeness, forms):
                found[form].append(prop)

        self._runs = sorted({run for found in self._by_likeness[2:] for run in found})

    def may_begin(self, typed: str) -> bool:
        """Whether any name is like it, or would be with more words."""
        run = _run(words_of(typed))
        place = bisect_left(self._runs, run)
        return place < len(self._runs) and self._runs[place].startswith(run)

    def spelt_as(self, typed: str) -> list[str]:
        return self._by_likeness[0].get(_spaced(typed), [])

    def like(self, typed: str) -> list[str]:
        """Those that are most like it: but for case, but for punctuation, or but for a number, as "Chair.001" is."""
        spelt, run = _spaced(typed), _run(words_of(typed))
        tries = zip(self._by_likeness, (spelt, spelt.casefold(), run, run))
        return next((found[form] for found, form in tries if form and form in found), [])

    def of_kind(self, noun: str) -> list[str]:
        """As "Front Door" and "Door_L" are doors, and "Door Handle" is not."""
        return self._by_likeness[-1].get(_run(words_of(noun)) or " ", [])

    def near(self, typed: str) -> list[str]:
        run, families = _run(words_of(typed)), self._by_likeness[3]
        alike = difflib.get_close_matches(run, [form for form in families if form[:1] == run[:1]], 3, _NEAR)
        return [prop for form in alike for prop in families[form]]


names_of = lru_cache(maxsize=2)(Names)


def words_of(name: str) -> list[str]:
    return [word.lstrip("0") or "0" if word.isdecimal() else word.casefold() for word in _WORDS.findall(name)]


def _run(words: list[str]) -> str:
    return "".join(f"{word} " if word.isdecimal() else word for word in words)


def _spaced(text: str) -> str:
    return " ".join(text.split())
