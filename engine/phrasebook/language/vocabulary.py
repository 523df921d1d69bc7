"""The words that a library knows, and which of its labelled stretches a move in a sentence means."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..common import PhrasebookError
from .labels import Move
from .words import REDUNDANT, key_of, other_side, stem

PACES = {"slow": 0.72, "fast": 1.3}  # the tempo that stands in for a slow or fast example that the library lacks
_TAKEN_FOR_GRANTED = frozenset(map(stem, ("forward", "straight", "ahead", "normal")))


@dataclass(frozen=True)
class Meaning:
    uses: tuple[int, ...]  # which of the vocabulary's labelled moves
    mirrored: bool = False
    pace: float = 1.0
    unmet: tuple[str, ...] = ()  # modifiers that none of them has


class _Wording(NamedTuple):
    """The uses that say the very same."""

    keys: frozenset[str]
    terms: frozenset[str]
    tags: frozenset[str]
    uses: list[int]


class Vocabulary:
    def __init__(self, uses: Sequence[tuple[Move, tuple[str, ...]]], clips: Sequence[str] = ()) -> None:
        """Each use is a move in a label, with that label's tags. `clips` are the names that a sentence may use."""
        alike: dict[tuple[Move, tuple[str, ...]], list[int]] = defaultdict(list)
        for use, said in enumerate(uses):
            alike[said].append(use)
        self.keys, self.terms = [frozenset[str]()] * len(uses), [frozenset[str]()] * len(uses)
        self.wordings, numbers = np.empty(len(uses), int), dict[object, int]()  # one for uses that say the very same
        self._wordings: list[_Wording] = []
        self._with_term: dict[str, set[int]] = defaultdict(set)
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for (move, tags), its in alike.items():
            keys, tagged = frozenset(move.keys), frozenset(_parts(*map(stem, _alternatives(*tags))))
            terms = tagged.union(_parts(*keys, *map(stem, _alternatives(*move.modifiers))))
            for use in its:
                self.keys[use], self.terms[use] = keys, terms
            self.wordings[its] = numbers.setdefault((keys, terms), len(numbers))
            for term in terms:
                self._with_term[term].add(len(self._wordings))
            self._wordings.append(_Wording(keys, terms, tagged, its))
            for word in set(_alternatives(move.word, *move.modifiers, *tags)):
                spellings[key_of(word)][word.lower()] += len(its)
        self.moves = set[str]().union(*(wording.keys for wording in self._wordings))
        self.spelling = {key: max(seen, key=seen.__getitem__) for key, seen in spellings.items()}
        self.counts = dict(sorted((self.spelling[key], seen.total()) for key, seen in spellings.items()))
        self.clips = clips

    def clip_named(self, name: str) -> str:
        """With or without the folder, file or armature that its name begins with."""
        return self._clips_by_name.get(name.casefold().strip(), "")

    @cached_property
    def _clips_by_name(self) -> dict[str, str]:
        short = {re.split(r"[/|]|: ", clip)[-1].casefold(): clip for clip in reversed(self.clips)}
        return short | {clip.casefold(): clip for clip in reversed(self.clips)}

    def terms_beside(self, key: str, barred: frozenset[str] = frozenset()) -> set[str]:
        """All that is said where the word is. Moves with a `barred` key count only if they are tagged with it."""
        return set[str]().union(*(wording.terms for wording in self._with(key, barred)))

    def meaning(self, move: Move, may_mirror: bool, barred: frozenset[str] = frozenset()) -> Meaning:
        wanted = {word: _parts(stem(word)) for word in move.modifiers}
        options = []
        for mirrored in (False, True)[: 1 + may_mirror]:
            keys = {other_side(key) if mirrored else key for key in move.keys}
            terms = {word: {other_side(p) if mirrored else p for p in parts} for word, parts in wanted.items()}
            for one in (wording for key in keys for wording in self._with(key, barred)):
                unmet = tuple(word for word, parts in terms.items() if not parts <= one.terms)
                wrong_side = any(other_side(p) in one.terms for w in unmet for p in terms[w] if other_side(p) != p)
                options.append(((wrong_side, len(unmet), mirrored, keys.isdisjoint(one.keys), unmet), one.uses))
        if not options:
            raise PhrasebookError(f'The library does not know "{move.word}": label a clip with it.')
        (_, _, mirrored, _, unmet) = best = min(rank for rank, _ in options)
        pace = next((PACES[stem(word)] for word in unmet if stem(word) in PACES), 1.0)
        unmet = tuple(word for word in unmet if stem(word) not in PACES and not _goes_without_saying(word, move))
        uses = set(chain.from_iterable(its for rank, its in options if rank == best))
        return Meaning(tuple(sorted(uses)), mirrored, pace, unmet)

    def _with(self, key: str, barred: frozenset[str]) -> list[_Wording]:
        parts = key.split("_")
        found = (self._wordings[n] for n in set.intersection(*(self._with_term.get(part, set()) for part in parts)))
        fitting = [one for one in found if not one.keys <= barred or one.tags.issuperset(parts)]
        return self._with(parts[0], barred) if key in REDUNDANT and not fitting else fitting


def _goes_without_saying(modifier: str, move: Move) -> bool:
    return stem(modifier) in _TAKEN_FOR_GRANTED or f"{move.keys[0]}_{stem(modifier)}" in REDUNDANT


def _alternatives(*words: str) -> list[str]:
    return [part for word in words for part in word.split("/") if stem(part)]


def _parts(*keys: str) -> set[str]:
    return {part for key in keys for part in key.replace(" ", "_").split("_")}
