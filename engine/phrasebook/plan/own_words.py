"""The library's own words for moves, and the names of its clips, among a sentence's tokens."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from ..language.vocabulary import Vocabulary
from ..language.words import is_describing, other_side_words
from .amounts import is_of_an_amount
from .sayings import move_named, sayings_from, sayings_in
from .terms import Term
from .tokens import Token, tidied, tokens_of
from .wording import LISTS

_NAME = re.compile(r"\"([^\"]+)\"|(?<!\w)'([^']+)'(?!\w)|([^\s,;:!?>\"']*[^\s,;:!?>\"'.])")
_AMOUNT = re.compile(r"[\d./]+[a-z\N{DEGREE SIGN}]*")  # 10 or 5m, though a take may be called so
_TITLE = re.compile(r"\b[A-Z]\w*(?: [A-Z]\w*)+")  # Standing Melee Attack


class OwnWords:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._by_first: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)  # by the keys of their tokens
        for side in (other_side_words, str):
            for key in sorted(vocabulary.moves):
                if keys := tuple(word.key for word in tokens_of(tidied(side(vocabulary.spelling.get(key, key))))):
                    self._by_first[keys[0]][keys] = side(key)
        self.single = frozenset(first for first, its in self._by_first.items() if (first,) in its)

    def knows(self, key: str) -> bool:
        """Whether the library or the reader does."""
        labelled = key in self._by_first or key in self.vocabulary.spelling
        return labelled or bool(sayings_from(key)) or is_of_an_amount(key)

    def compounds_in(self, tokens: list[Token]) -> Iterator[Term]:
        for start, token in enumerate(tokens):
            for keys, own in self._by_first.get(token.key, {}).items():
                found = tokens[start : start + len(keys)]
                if len(keys) > 1 and keys == tuple(token.key for token in found):
                    yield Term("move", _move_in(found), found, saying=_spelt(found), own=own)

    def clips_in(self, text: str, tokens: list[Token]) -> Iterator[Term]:
        """A name must be quoted, or look like one: a clip called "walk" has no claim on the word."""
        for match in _NAME.finditer(text) if self.vocabulary.clips else ():
            quoted = match[1] or match[2]
            if clip := self.vocabulary.clip_named(quoted or match[3]):
                found = [token for token in tokens if match.start() <= token.start < match.end()]
                key = "_".join(token.key for token in found)
                is_a_word = key in self.vocabulary.moves or ("_" not in match[0] and move_named(key)) or self.knows(key)
                if found and (quoted or not (is_a_word or _AMOUNT.fullmatch(match[0]))):
                    yield Term("move", "", found, saying=_spelt(found), clip=clip)
        for match in _TITLE.finditer(text) if self.vocabulary.clips else ():
            if (clip := self.vocabulary.clip_named(match[0])).endswith(match[0]):
                found = [token for token in tokens if match.start() <= token.start < match.end()]
                yield Term("move", "", found, saying=_spelt(found), clip=clip)

    def are_listed_in(self, saying: Term) -> bool:
        """As "spin" and "kick" are in "spin kick", if the library has both."""
        tokens = saying.tokens
        if saying.kind != "move" or len(tokens) < 2 or any(token.key not in self.single for token in tokens):
            return False
        spaced = all(second.start == first.end + 1 and not second.glued for first, second in pairwise(tokens))
        return spaced and not any(t.plain.endswith(("ing", "s", "ed")) or t.plain in LISTS["things"] for t in tokens)

    def adopt(self, term: Term, before: Term, after: Term) -> None:
        """A word that the library has as a move is one, unless it is plainly at work as grammar."""
        token = term.tokens[0]
        if len(term.tokens) > 1 or token.key not in self.single or term.clip:
            return
        alone = all(other.kind in ("", "link") for other in (before, after))
        leads_on = after.ends_in("ing") or after.kind in ("preposition", "determiner") or after.value == "object"
        grammar = term.kind in ("link", "preposition", "amount") or is_describing(token.plain)
        at_work = grammar or leads_on or before.kind in ("determiner", "preposition")
        if term.kind in ("move", "word") or alone or not at_work:
            term.own = self._by_first[token.key][token.key,]
            term.become("move", term.value if term.kind == "move" else "")


own_words = lru_cache(maxsize=4)(OwnWords)


def _spelt(tokens: list[Token]) -> str:
    return " ".join(token.plain for token in tokens)


def _move_in(name: list[Token]) -> str:
    """The move of the lexicon that a name holds, if it holds only one."""
    if whole := move_named("_".join(token.key for token in name)):
        return whole
    moves = [term for term in sayings_in(name) if term.kind == "move" and term.saying not in LISTS["vague"]]
    found = sorted(moves, key=lambda term: -len(term.tokens))
    rivals = [term for term in found if term.value != found[0].value and set(term.tokens).isdisjoint(found[0].tokens)]
    return found[0].value if found and not rivals else ""
