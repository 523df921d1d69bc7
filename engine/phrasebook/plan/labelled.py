"""Which of a library's labelled stretches a step means. The user's meaning of a word overrules the lexicon's."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..language.labels import Move
from ..language.vocabulary import Meaning, Vocabulary
from ..language.words import key_of, other_side, stem
from ..meaning.lexicon import lexicon
from .draft import Draft
from .roles import is_way_of
from .sayings import move_named
from .terms import Term
from .wording import ARTICLES, LISTS, WORDING, listed

_SMALL_WORDS = frozenset({*ARTICLES, "on", "to", "from", "in", "at", "for", "off", "of"})
_IDLE_WORDS = ("hand", "arm", "up", "down")  # "wave your hand" and "jump up" say no more than their moves do
_MAY_BE_LABELLED = ("manner", "prop", "limb", "amount")
_MANNERS = ("side", "turning", "along", "across", "pace")


class Labelled(NamedTuple):
    label: Move
    meaning: Meaning
    used: list[Term]  # the words that its labels have


def labelled(draft: Draft, vocabulary: Vocabulary, may_mirror: bool) -> Labelled | None:
    for word, key, manner in _names(draft, vocabulary) if vocabulary.moves else ():
        sides = {key, other_side(key) if may_mirror else key}
        if not any(map(vocabulary.terms_beside, sides)):
            continue
        barred = _unrelated(draft.move, key, vocabulary)
        terms = set[str]().union(*(vocabulary.terms_beside(side, barred) for side in sides))
        terms |= {other_side(term) for term in terms if may_mirror}
        if terms and (not manner or _said_as(manner, terms)):
            beside = [term for term in draft.terms if term.kind in _MAY_BE_LABELLED]
            used = [term for term in dict.fromkeys([*beside, *draft.left_over]) if _is_in(term, terms)]
            label = Move(word, (key,), _modifiers(draft, manner, used, terms))
            return Labelled(label, vocabulary.meaning(label, may_mirror, barred), used)
    return None


def _modifiers(draft: Draft, manner: str, used: list[Term], terms: set[str]) -> tuple[str, ...]:
    """Spelt as the labels spell them, if they do."""
    words = [word for term in used if term in draft.left_over or term.value not in _manners() for word in _words(term)]
    typed = {term.value: term.text for term in draft.terms if term.kind == "manner" and len(term.tokens) == 1}
    for wanted in filter(None, [manner, *(draft.said.get(quantity, "") for quantity in _MANNERS)]):
        spelt = typed.get(wanted, wanted)
        plain = spelt if stem(spelt) == wanted else wanted
        words.append(spelt if stem(spelt) in terms else _said_as(wanted, terms) or plain)
    return tuple(dict.fromkeys(words))


def _names(draft: Draft, vocabulary: Vocabulary) -> Iterator[tuple[str, str, str]]:
    """The words that a label may have for it, the likeliest first, each with its key and the manner that it needs."""
    name = draft.name
    keys = [token.key for token in name.tokens if token.plain not in _SMALL_WORDS]
    literal = name.own or (name.value and name.saying in lexicon()[name.value].sayings)  # unlike "hang a left"
    clear = literal and (name.saying not in LISTS["vague"] or (name.own and not draft.said))
    typed = [(name.text, name.own or "_".join(keys), "")] if clear or not draft.move else []
    says_more = name.own or not set(keys) <= {*key_of(draft.move).split("_"), *_IDLE_WORDS}
    says_more = says_more and name.value == draft.move  # after lying, "stand up" is to get off the floor
    yield from typed if says_more else ()
    if draft.move:
        entry = lexicon()[draft.move]
        yield entry.name, key_of(entry.name), ""
        yield entry.name, "_".join(stem(word) for word in entry.name.split() if word not in _SMALL_WORDS), ""
        yield from typed
        yield from ((way, key, "") for way, key in _synonyms(draft.move) if key in vocabulary.moves)
        if entry.manner:
            yield entry.broader, key_of(entry.broader), entry.manner


@cache
def _synonyms(move: str) -> list[tuple[str, str]]:
    ways = [way for way in lexicon()[move].sayings if way not in LISTS["vague"] and way not in LISTS["things"]]
    return [(way, key_of(way)) for way in ways]


@lru_cache(maxsize=1024)
def _unrelated(move: str, key: str, vocabulary: Vocabulary) -> frozenset[str]:
    """The library's words for other moves: "jumping jack" has "jump" in it, but is no jump."""
    others = {own: move_named(own) for own in vocabulary.moves if own != key and own not in key.split("_")}
    return frozenset(
        own
        for own, other in others.items()
        if move and other and not is_way_of(other, move) and not is_way_of(move, other)
    )


@cache
def _manners() -> dict[str, list[str]]:
    """The single words for those that labels are asked for."""
    names = ("left", "right", "both", "forward", "backward", "sideways", "slow", "fast", "around")
    return {name: [way for way in listed(WORDING["terms"]["manner"][name]) if " " not in way] for name in names}


def _said_as(manner: str, terms: set[str]) -> str:
    return next((way for way in _manners()[manner] if stem(way) in terms), "")


def _words(term: Term) -> list[str]:
    return [token.text for token in term.tokens if token.plain not in _SMALL_WORDS]


def _is_in(term: Term, terms: set[str]) -> bool:
    words = _words(term)
    return bool(words) and all(stem(word) in terms for word in words)
