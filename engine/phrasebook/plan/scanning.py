"""From tokens to terms. Where readings overlap, a name wins, and then the longest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ..language.vocabulary import Vocabulary
from ..language.words import FILE_NOISE, is_describing, other_side_words
from .amounts import amounts_in
from .sayings import known_keys, moves_by_key, sayings_in
from .terms import Term, at
from .tokens import Token, as_typed, tidied, tokens_of
from .wording import LISTS

_NAME = re.compile(r"\"([^\"]+)\"|(?<!\w)'([^']+)'(?!\w)|([^\s,;:!?>\"']*[^\s,;:!?>\"'.])")


class OwnWords:
    """A library's words for moves, by the keys of their tokens."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.by_first: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        spellings = {key: vocabulary.spelling.get(key, key) for key in sorted(vocabulary.moves)}
        for mirrored in (True, False):
            for key, spelling in spellings.items():
                words = tokens_of(tidied(other_side_words(spelling) if mirrored else spelling))
                if keys := tuple(word.key for word in words):
                    self.by_first[keys[0]][keys] = other_side_words(key) if mirrored else key
        self.single = frozenset(first for first, its in self.by_first.items() if (first,) in its)
        self.known = known_keys() | self.by_first.keys() | vocabulary.spelling.keys()

    def found_in(self, tokens: list[Token]) -> Iterator[Term]:
        """Those of more than one token."""
        for start, token in enumerate(tokens):
            for keys, own in self.by_first.get(token.key, {}).items():
                found = tokens[start : start + len(keys)]
                if len(keys) > 1 and keys == tuple(token.key for token in found):
                    yield Term("move", _move_in(found), found, saying=" ".join(t.plain for t in found), own=own)


own_words = lru_cache(maxsize=4)(OwnWords)


def terms_of(text: str, tokens: list[Token], vocabulary: Vocabulary) -> list[Term]:
    """In order. Each token is in one term."""
    own = own_words(vocabulary)
    compounds = list(own.found_in(tokens))
    glued = {after.start for after in tokens if after.glued}
    names = [term for term in compounds if all(t.glued for t in term.tokens[1:]) and term.tokens[-1].end not in glued]
    said = [term for term in sayings_in(tokens, own.single) if not _is_list_of_own_moves(term, own)]
    exact = {tuple(term.tokens): term for term in reversed(said) if term.kind == "move"}
    for term in compounds:
        if same := exact.get(tuple(term.tokens)):
            term.value, term.saying = same.value, same.saying
    others = sorted([*compounds, *amounts_in(tokens), *said], key=_precedence)
    unknown = (Term("word", "", [token]) for token in tokens)
    taken: set[int] = set()
    terms = []
    for term in [*sorted([*names, *_clips(text, tokens, vocabulary)], key=lambda t: -len(t.tokens)), *others, *unknown]:
        if taken.isdisjoint(starts := [token.start for token in term.tokens]):
            taken.update(starts)
            term.text = as_typed(term.tokens, text)
            terms.append(term)
    terms.sort(key=lambda term: term.tokens[0].start)
    for place, term in enumerate(terms):
        _adopt(term, at(terms, place - 1), at(terms, place + 1), own)
        if term.means("filler", "phase") and term.tokens[0].glued:  # Jump_Start is only a part of a jump
            term.become("word", "")
    return [term for term in terms if not _is_noise(term, text)]


def _precedence(term: Term) -> tuple[int, bool, int]:
    first, last = term.tokens[0], term.tokens[-1]
    spread = last.end - first.start - sum(len(token.text) + 1 for token in term.tokens)
    words = len(term.saying.split()) if term.kind == "move" and spread > 0 else 0  # with its determiners
    return (
        -max(len(term.tokens), words),
        not term.means("amount") or not term.value,
        max(spread, -1) * (not words > len(term.tokens)),
    )


def _is_list_of_own_moves(term: Term, own: OwnWords) -> bool:
    """As "spin kick" is, in a library that has "spin" and "kick"."""
    if term.kind != "move" or len(term.tokens) < 2 or not all(token.key in own.single for token in term.tokens):
        return False
    return all(b.start == a.end + 1 and not b.glued for a, b in zip(term.tokens, term.tokens[1:])) and all(
        not token.plain.endswith("ing") and token.plain not in LISTS["things"] for token in term.tokens
    )


def _clips(text: str, tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Term]:
    """A name must be quoted, or look like one: a clip called "walk" has no claim on the word."""
    for match in _NAME.finditer(text) if vocabulary.clips else ():
        if clip := vocabulary.clip_named(match[1] or match[2] or match[3]):
            found = [token for token in tokens if match.start() <= token.start < match.end()]
            is_word = len(found) == 1 and found[0].key in own_words(vocabulary).known
            if found and (
                not match[3] or not (is_word or ("-" in match[3] and _move_in(found) and match[3].islower()))
            ):
                yield Term("move", _move_in(found), found, saying=" ".join(t.plain for t in found), clip=clip)


def _move_in(name: list[Token]) -> str:
    """The move of the lexicon that a name holds, if it holds only one."""
    if whole := moves_by_key().get("_".join(token.key for token in name)):
        return whole
    found = sorted((term for term in sayings_in(name) if term.kind == "move"), key=lambda term: -len(term.tokens))
    rivals = [term for term in found if term.value != found[0].value and set(term.tokens).isdisjoint(found[0].tokens)]
    return found[0].value if found and not rivals else ""


def _adopt(term: Term, before: Term, after: Term, own: OwnWords) -> None:
    """A word that the library has as a move is one, unless it is plainly at work as grammar."""
    token = term.tokens[0]
    if len(term.tokens) > 1 or token.key not in own.single or term.clip:
        return
    alone = all(other.kind in ("", "link") for other in (before, after))
    leads_on = after.ends_in("ing") or after.kind in ("preposition", "determiner") or after.means("filler", "object")
    grammar = term.kind in ("link", "preposition", "amount") or is_describing(token.plain)
    at_work = grammar or before.kind in ("determiner", "preposition") or leads_on
    if term.kind in ("move", "word") or alone or not at_work:
        term.own = own.by_first[token.key][token.key,]
        if term.kind != "move":
            term.become("move", "")


def _is_noise(term: Term, text: str) -> bool:
    """As the ends of Walk_Loop, Idle_A and Run_01 are."""
    first, last = term.tokens[0], term.tokens[-1]
    in_name = "_" in (text[first.start - 1 : first.start], text[last.end : last.end + 1])
    if term.own or term.clip or len(term.tokens) > 1 or not (in_name or (first.glued and text[first.start - 1] != "-")):
        return False
    serial = first.plain.isdecimal() and (first.plain[0] == "0" or len(first.plain) == 1)
    return serial or first.key in FILE_NOISE or first.plain in LISTS["name_noise"]
