"""Finding the sayings of the lexicon and of wording.toml among a sentence's tokens."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..meaning.lexicon import lexicon
from .terms import Term
from .tokens import Token, tokens_of, word_at
from .wording import ARTICLES, LISTS, WORDING, initials_of_key, key, listed

_WIDEST_GAP = 3  # words inside a move's saying: "pick a heavy wooden box up"
_PARTICLES = ("up", "down", "over", "off", "out", "back", "away")


class Saying(NamedTuple):
    kind: str
    value: str
    text: str
    words: tuple[Token, ...]


@cache
def written_sayings() -> list[tuple[str, str, str]]:
    """The kind, value and text of each. Of two that are as long, the first wins."""
    terms = [(kind, value, ways) for kind, its in WORDING["terms"].items() for value, ways in its.items()]
    return [
        *((kind, value, way) for kind, value, ways in terms for way in listed(ways)),
        *(("move", name, way) for name, entry in lexicon().items() for way in entry.sayings),
        *(("prop", name, way) for name in ("people", "things") for way in sorted(LISTS[name])),
    ]


@cache
def _by_initials() -> dict[str, list[tuple[str, tuple[str, str, str]]]]:
    """To stem them all would take far longer than to read a sentence."""
    found = defaultdict(list)
    for saying in written_sayings():
        first = saying[2].replace("-", " ").partition(" ")[0]
        found[initials_of_key(first)].append((first, saying))
    return dict(found)


@lru_cache(maxsize=8192)
def sayings_from(first: str) -> list[Saying]:
    """Those whose first word has that key."""
    return [
        Saying(kind, value, text, tuple(t for t in tokens_of(text) if kind != "move" or t.plain not in ARTICLES))
        for word, (kind, value, text) in _by_initials().get(first[:3], ())
        if key(word) == first
    ]


@lru_cache(maxsize=8192)
def move_named(its_key: str) -> str:
    """The move that a word is a saying of, if any. The keys of several words are joined by "_"."""
    keys = its_key.split("_")
    same = (saying for saying in sayings_from(keys[0]) if [word.key for word in saying.words] == keys)
    return next((saying.value for saying in same if saying.kind == "move"), "")


def sayings_in(tokens: list[Token], own: frozenset[str] = frozenset()) -> Iterator[Term]:
    """Every one, though they overlap. `own` are the keys of the library's moves."""
    for start, token in enumerate(tokens):
        stands_alone = _belongs_elsewhere(tokens, start)
        for saying in sayings_from(ARTICLES.get(token.plain, token.key)):
            if fits(saying.words[0], token) and not (stands_alone and len(saying.words) > 1):
                is_move = saying.kind == "move"
                if found := _with_gaps(saying, tokens, start, own) if is_move else _unbroken(saying, tokens, start):
                    yield Term(saying.kind, saying.value, found, saying=saying.text)


def _belongs_elsewhere(tokens: list[Token], place: int) -> bool:
    """As in "stand back up", "make the robot dance" and "slowly to the door", where it starts no saying."""
    word, before = tokens[place].plain, word_at(tokens, place - 1)
    if word == "back" and word_at(tokens, place + 1) in _PARTICLES:
        return key(before) == "get" or bool(move_named(key(before)))
    if word in ARTICLES and word_at(tokens, place + 1) == "back":  # "have her back away"
        return word_at(tokens, place + 2) in _PARTICLES
    is_subject = word in LISTS["people"] and before == "the" and key(word_at(tokens, place - 2)) != "do"
    return is_subject or word in ("slowly", "slower", "quickly", "faster")


def fits(word: Token, token: Token) -> bool:
    if word.plain == ARTICLES.get(token.plain):
        return True
    inflected = word.plain not in (word.key, "fly") and word.plain.endswith(("ing", "ed", "ly", "ful"))
    return word.key == token.key and (not inflected or word.plain[-2:] == token.plain[-2:])


def _unbroken(saying: Saying, tokens: list[Token], start: int) -> list[Token]:
    found = tokens[start : start + len(saying.words)]
    pairs = zip(saying.words[1:], found[1:])
    if len(found) < len(saying.words) or not all(fits(word, token) for word, token in pairs):
        return []
    # A determiner at its end only has to follow it.
    return found[:-1] if len(found) > 1 and saying.words[-1].plain in ARTICLES else found


def _with_gaps(saying: Saying, tokens: list[Token], start: int, own: frozenset[str]) -> list[Token]:
    if tokens[start].plain.endswith(("er", "ers")) and not saying.words[0].plain.endswith(("er", "ers")):
        return []  # a traveller
    found, place, gap, in_thing = [tokens[start]], start + 1, _WIDEST_GAP, False
    for word in saying.words[1:]:
        while place < len(tokens) and not fits(word, tokens[place]):
            token = tokens[place]
            in_thing |= token.plain in ARTICLES
            gap -= token.plain not in ARTICLES
            is_move = (move_named(token.key) or token.key in own) and token.plain not in ("steps", "head")
            if gap < 0 or kinds_of(token.key) & {"link", "preposition"} or (is_move and not in_thing):
                return []
            place += 1
        # "Push the box up" is no push-up.
        if place == len(tokens) or (in_thing and word.plain in _PARTICLES and saying.value not in LISTS["handling"]):
            return []
        found.append(tokens[place])
        place += 1
    has_object = word_at(tokens, place) in ARTICLES or word_at(tokens, place) in ("to", "on", "into")
    if saying.text == "don't move" and "manner" in kinds_of(key(word_at(tokens, place))):
        return []  # "don't move forward"
    return [] if has_object and saying.text in LISTS["without_object"] else found


@lru_cache(maxsize=8192)
def kinds_of(its_key: str) -> frozenset[str]:
    """All that a word can be by itself."""
    return frozenset(saying.kind for saying in sayings_from(its_key) if len(saying.words) == 1)
