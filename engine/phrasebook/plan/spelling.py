"""Slips of the keyboard, and what to suggest for a word that is not known."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..language.vocabulary import Vocabulary
from ..meaning.lexicon import lexicon
from .draft import Remarks
from .numbers import NUMBER_WORDS
from .own_words import OwnWords
from .phrases import Phrase
from .plan import Unused
from .sayings import move_named, written_sayings
from .tokens import Token
from .wording import LISTS, WORDING, key, listed

MOST_SLIPS = 20  # unknown words of one text that are looked into
_LONG = 7  # letters: a shorter word with one letter wrong is too often another word
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def mended(phrases: list[Phrase], own: OwnWords) -> dict[Token, Token]:
    """For each token that is a slip for a known word, what it should be."""
    unknown = [t.tokens[0] for phrase in phrases for t in phrase.terms if t.kind in ("word", "prop") and not t.saying]
    words = {
        token: corrected(token.plain, own.vocabulary) for token in unknown[:MOST_SLIPS] if not own.knows(token.key)
    }
    return {token: token._replace(plain=word, key=key(word)) for token, word in words.items() if word}


def remark_on_slips(slips: Iterable[Token], tokens: list[Token], remarks: Remarks) -> None:
    """A short word that is all of the text is read, but not performed: nothing bears the guess out."""
    for token in slips:
        if len(tokens) == 1 and len(token.text) < _LONG - 1:
            remarks.unused.append(Unused(token.text, ""))
        else:
            remarks.doubts.append(f'"{token.text}" is read as "{token.plain}".')


@lru_cache(maxsize=4)
def _forms(vocabulary: Vocabulary) -> dict[str, str]:
    """The words that are worth correcting to, with their endings, each with the word that it is a form of."""
    units = [unit for sizes in WORDING["units"].values() for names in sizes for unit in listed(names)]
    words = [(kind, text) for kind, _, text in written_sayings() if _is_common(kind, text)]
    words += [("amount", word) for word in [*units, *sorted(NUMBER_WORDS), *WORDING["counts"]]]
    words += [("move", word) for word in vocabulary.counts] + [("", word) for word in LISTS["commonest"]]
    forms: dict[str, str] = {}
    for kind, word in words:
        if len(word) > 2 and word.isalpha():
            roots = (word.removesuffix("e"), word + word[-1]) if kind == "move" else ()
            endings = [word + "s"] * (kind in ("move", "amount", "manner")) + [word + "ly"] * (kind == "manner")
            forms |= dict.fromkeys([word, *endings, *(root + end for root in roots for end in ("ed", "ing"))], word)
    return forms


def _is_common(kind: str, saying: str) -> bool:
    """A word is more often one that is not known than a slip for a rare saying: "minding" is not "mining"."""
    return kind != "prop" and (kind != "move" or saying in lexicon() or len(saying) >= _LONG - 1)


@lru_cache(maxsize=1024)
def corrected(word: str, vocabulary: Vocabulary) -> str:
    """The known word that it is a slip for, if there is just one."""
    if not (word.isascii() and word.isalpha() and 3 <= len(word) <= 20) or (
        word.endswith("er") and move_named(key(word[:-2]))
    ):
        return ""
    forms = _forms(vocabulary)
    short = [full for full in LISTS["commonest"] for n in range(1, len(full)) if word == full[:n] + full[n + 1 :]]
    near = {key(slip): slip for slip in (*_slips(word), *short) if slip in forms and key(slip) == key(forms[slip])}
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
    near = [other for other in near if key(other) != key(word)]
    return f"try {' or '.join(near)}" if near else "leave it out, or label a clip with it"
