"""Finding the sayings of the lexicon and of wording.toml among a sentence's tokens."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..meaning.lexicon import lexicon
from .numbers import word_at
from .terms import Term
from .tokens import Token, tokens_of
from .wording import ARTICLES, LISTS, WORDING, listed

_WIDEST_GAP = 3  # words inside a move's saying: "pick a heavy wooden box up"
_PARTICLES = ("up", "down", "over", "off", "out", "back", "away")
_STRICT_ENDINGS = ("ing", "ed")


class Saying(NamedTuple):
    kind: str
    value: str
    text: str
    words: tuple[Token, ...]


@cache
def sayings() -> dict[str, list[Saying]]:
    """By the key of their first word. Of two that are as long, the first wins."""
    wording = [
        (kind, v, way) for kind, its in WORDING["terms"].items() for v, ways in its.items() for way in listed(ways)
    ]
    moves = [("move", name, way) for name, entry in lexicon().items() for way in entry.sayings]
    props = [("prop", name, way) for name in ("people", "things") for way in sorted(LISTS[name])]
    index = defaultdict(list)
    for kind, value, text in [*wording, *moves, *props]:
        words = tuple(word for word in tokens_of(text) if kind != "move" or word.plain not in ARTICLES)
        index[words[0].key].append(Saying(kind, value, text, words))
    return dict(index)


@cache
def known_keys() -> frozenset[str]:
    return frozenset(word.key for its in sayings().values() for saying in its for word in saying.words)


@cache
def moves_by_key() -> dict[str, str]:
    """The move that a label's word is a saying of."""
    moves = [saying for its in sayings().values() for saying in its if saying.kind == "move"]
    return {"_".join(word.key for word in saying.words): saying.value for saying in reversed(moves)}


@cache
def _parting() -> frozenset[str]:
    """The keys that the words of one saying are never on both sides of."""
    single = [saying for its in sayings().values() for saying in its if len(saying.words) == 1]
    return frozenset(saying.words[0].key for saying in single if saying.kind in ("link", "preposition"))


def sayings_in(tokens: list[Token], own: frozenset[str] = frozenset()) -> Iterator[Term]:
    """Every one, though they overlap. `own` are the keys of the library's moves."""
    for start, token in enumerate(tokens):
        for saying in sayings().get(token.key, ()):
            if _fits(saying.words[0], token) and not (len(saying.words) > 1 and _belongs_elsewhere(tokens, start)):
                if saying.kind != "move":
                    found = _unbroken(saying, tokens, start)
                else:
                    found = _with_gaps(saying, tokens, start, own)
                if found:
                    yield Term(saying.kind, saying.value, found, saying=saying.text)


def _belongs_elsewhere(tokens: list[Token], place: int) -> bool:
    """As in "stand back up", "make the robot dance" and "slowly to the door", none of which holds a saying."""
    word, before = tokens[place].plain, tokens[place - 1] if place else tokens[place]
    if word == "back":
        return word_at(tokens, place + 1) in _PARTICLES and (before.key == "get" or before.key in moves_by_key())
    is_subject = word in LISTS["people"] and before.plain == "the" and word_at(tokens, place - 2) != "do"
    return is_subject or word in ("slowly", "slower", "quickly", "faster")


def _fits(word: Token, token: Token) -> bool:
    if word.key != token.key:
        return False
    inflected = word.plain != word.key and word.plain.endswith((*_STRICT_ENDINGS, "ly"))
    return not inflected or word.plain[-2:] == token.plain[-2:]


def _unbroken(saying: Saying, tokens: list[Token], start: int) -> list[Token]:
    found = tokens[start : start + len(saying.words)]
    pairs = zip(saying.words[1:], found[1:])
    if len(found) < len(saying.words) or not all(_fits(a, b) or a.plain == ARTICLES.get(b.plain) for a, b in pairs):
        return []
    # A determiner at its end only has to follow it.
    return found[:-1] if len(found) > 1 and saying.words[-1].plain in ARTICLES and saying.kind != "mark" else found


def _with_gaps(saying: Saying, tokens: list[Token], start: int, own: frozenset[str]) -> list[Token]:
    found, place, gap, in_thing = [tokens[start]], start + 1, _WIDEST_GAP, False
    for word in saying.words[1:]:
        while place < len(tokens) and not _fits(word, tokens[place]):
            token = tokens[place]
            in_thing |= token.plain in ARTICLES
            gap -= token.plain not in ARTICLES
            is_move = (token.key in moves_by_key() or token.key in own) and token.plain not in ("steps", "head")
            if gap < 0 or token.key in _parting() or (is_move and not in_thing):
                return []
            place += 1
        # "Push the box up" is no push-up.
        if place == len(tokens) or (in_thing and word.plain in _PARTICLES and saying.value not in LISTS["handling"]):
            return []
        found.append(tokens[place])
        place += 1
    following = tokens[place].plain if place < len(tokens) else ""
    if saying.text in LISTS["without_object"] and (following in ARTICLES or following in ("to", "on", "into")):
        return []
    return found
