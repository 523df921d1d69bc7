"""Slips of the keyboard, and what to suggest for a word that is not known."""

import difflib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ..language.vocabulary import Vocabulary
from ..meaning.lexicon import lexicon
from .amounts import units
from .numbers import NUMBER_WORDS
from .sayings import sayings
from .wording import WORDING, key, listed

_LONG = 7  # letters: a shorter word with one letter wrong is too often another word
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


@lru_cache(maxsize=4)
def _spellings(vocabulary: Vocabulary) -> dict[str, str]:
    """A word for each key that is worth correcting to."""
    words = [s.words[0].plain for its in sayings().values() for s in its if len(s.words) == 1 and s.kind != "prop"]
    named = [unit for sizes in WORDING["units"].values() for names in sizes for unit in listed(names)]
    words += [*(unit for unit in named if (key(unit),) in units()), *NUMBER_WORDS, *WORDING["counts"]]
    return {key(word): word for word in [*vocabulary.counts, *words] if len(word) > 2}


@lru_cache(maxsize=4)
def _forms(vocabulary: Vocabulary) -> frozenset[str]:
    forms = set()
    for its_key, word in _spellings(vocabulary).items():
        kinds = {saying.kind for saying in sayings().get(its_key, ()) if len(saying.words) == 1}
        forms |= {word, word + "s", *([word + "ly"] * ("manner" in kinds))}
        if "move" in kinds or its_key in vocabulary.moves:
            forms |= {root + end for root in (word.removesuffix("e"), word + word[-1]) for end in ("ed", "ing")}
    return frozenset(forms)


@lru_cache(maxsize=1024)
def corrected(word: str, vocabulary: Vocabulary) -> str:
    """The known word that it is a slip for, if there is just one."""
    if not (word.isascii() and word.isalpha() and 3 <= len(word) <= 20):
        return ""
    near = {key(slip): slip for slip in _slips(word) if slip in _forms(vocabulary)}
    near = {its_key: slip for its_key, slip in near.items() if its_key in _spellings(vocabulary)}
    return near.popitem()[1] if len(near) == 1 else ""


def _slips(word: str) -> Iterator[str]:
    for place in range(len(word)):
        head, letter, tail = word[:place], word[place], word[place + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield head + letter + letter + tail
        if tail.startswith(letter) or (len(word) >= _LONG and place):
            yield head + tail
        for other in _LETTERS if place and len(word) >= _LONG - 1 else "":
            yield head + other + letter + tail
            if len(word) >= _LONG:
                yield head + other + tail


@lru_cache(maxsize=4)
def _moves_by_initial(vocabulary: Vocabulary) -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in sorted({*vocabulary.counts, *lexicon()}):
        found[word[0]].append(word)
    return dict(found)


@lru_cache(maxsize=1024)
def advice(word: str, vocabulary: Vocabulary) -> str:
    """What to do about a word that is not known."""
    word = word.casefold()[:30]
    near = difflib.get_close_matches(word, _moves_by_initial(vocabulary).get(word[:1], ()), 3, 0.74)
    near = [slip] if (slip := corrected(word, vocabulary)) else near
    return f"try {' or '.join(near)}" if near else "leave it out, or label a clip with it"
