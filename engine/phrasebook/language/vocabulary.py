"""The words that a library knows, and which of its labelled stretches a move in a prompt means."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common import PhrasebookError
from .labels import Move
from .words import REDUNDANT, is_describing, key_of, other_side, stem

PACES = {"slow": 0.72, "fast": 1.3}  # the tempo that stands in for a slow or fast example that the library lacks
_TAKEN_FOR_GRANTED = frozenset(map(stem, ("forward", "straight", "ahead", "normal")))


@dataclass(frozen=True)
class Meaning:
    uses: tuple[int, ...]  # which of the vocabulary's labelled moves
    mirrored: bool = False
    pace: float = 1.0
    unmet: tuple[str, ...] = ()  # modifiers that none of them has


class Vocabulary:
    def __init__(self, uses: Sequence[tuple[Move, tuple[str, ...]]]) -> None:
        """Each use is a move in a label, with that label's tags."""
        alike: dict[tuple[Move, tuple[str, ...]], list[int]] = defaultdict(list)
        for use, said in enumerate(uses):
            alike[said].append(use)
        self.keys, self.terms = [frozenset[str]()] * len(uses), [frozenset[str]()] * len(uses)
        self.wordings, numbers = np.empty(len(uses), int), dict[object, int]()  # one for uses that say the very same
        self._with_term: dict[str, set[int]] = defaultdict(set)
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for (move, tags), its in alike.items():
            keys = frozenset(move.keys)
            terms = frozenset(_parts(*keys, *map(stem, _alternatives(*move.modifiers, *tags))))
            for use in its:
                self.keys[use], self.terms[use] = keys, terms
                self.wordings[use] = numbers.setdefault((keys, terms), len(numbers))
            for term in terms:
                self._with_term[term].update(its)
            for word in set(_alternatives(move.word, *move.modifiers, *tags)):
                spellings[key_of(word)][word.lower()] += len(its)
        self.moves = set[str]().union(*self.keys)
        self.spelling = {key: max(seen, key=seen.__getitem__) for key, seen in spellings.items()}
        self.counts = dict(sorted((self.spelling[key], seen.total()) for key, seen in spellings.items()))

    def meaning(self, move: Move, may_mirror: bool) -> Meaning:
        wanted = {word: _parts(stem(word)) for word in move.modifiers}
        for word, parts in wanted.items():
            if not is_describing(word) and not parts <= self._with_term.keys():
                raise self.unknown(word)
        options = []
        for mirrored in (False, True)[: 1 + may_mirror]:
            keys = {other_side(key) if mirrored else key for key in move.keys}
            terms = {word: {other_side(p) if mirrored else p for p in parts} for word, parts in wanted.items()}
            for use in set().union(*map(self._uses_of, keys)):
                unmet = tuple(word for word, parts in terms.items() if not parts <= self.terms[use])
                wrong_side = any(
                    other_side(p) in self.terms[use] for w in unmet for p in terms[w] if other_side(p) != p
                )
                options.append(((wrong_side, len(unmet), mirrored, keys.isdisjoint(self.keys[use]), unmet), use))
        if not options:
            raise self.unknown(move.word)
        (_, _, mirrored, _, unmet) = best = min(rank for rank, _ in options)
        pace = next((PACES[stem(word)] for word in unmet if stem(word) in PACES), 1.0)
        unmet = tuple(word for word in unmet if stem(word) not in PACES and not _goes_without_saying(word, move))
        return Meaning(tuple(sorted(use for rank, use in options if rank == best)), mirrored, pace, unmet)

    def unknown(self, word: str) -> PhrasebookError:
        if not self.counts:
            return PhrasebookError(f'The library has no words yet, so none for "{word}": label some clips first.')
        near = [self.spelling[part] for part in sorted(_parts(key_of(word))) if part in self.moves]
        near = near or difflib.get_close_matches(word.lower(), self.counts, 3, 0.6)
        common = sorted((self.spelling[key] for key in self.moves), key=lambda known: (-self.counts[known], known))[:5]
        advice = (
            f"try {' or '.join(near)}" if near else f"label a clip with it, or use words such as {', '.join(common)}"
        )
        return PhrasebookError(f'The library does not know "{word}": {advice}.')

    def _uses_of(self, key: str) -> set[int]:
        uses = set.intersection(*(self._with_term.get(part, set()) for part in key.split("_")))
        return self._uses_of(key.partition("_")[0]) if key in REDUNDANT and not uses else uses


def _goes_without_saying(modifier: str, move: Move) -> bool:
    return stem(modifier) in _TAKEN_FOR_GRANTED or f"{move.keys[0]}_{stem(modifier)}" in REDUNDANT


def _alternatives(*words: str) -> list[str]:
    return [part for word in words for part in word.split("/") if stem(part)]


def _parts(*keys: str) -> set[str]:
    return {part for key in keys for part in key.replace(" ", "_").split("_")}
