"""Splice: which of an action's keys outlast a revision of its motion, and where they then lie.

A row is a frame counted from the motion's first. Keys may lie between rows, and before or after the motion.
"""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..common import Array, Span
from ..motion.motion import Motion

_SAME = 1e-4  # of a channel's value or a quaternion's, after a round trip through 32-bit keys
_ON_A_ROW = 1e-2
_NEW = -1


class Carried(NamedTuple):
    keys: Array  # the numbers of old keys
    rows: Array  # where each now lies
    filled: Array  # the rows that need a new key


class Splice:
    """`numbers` gives the old move that each new one stands for, if any."""

    def __init__(
        self,
        old: Motion,
        old_spans: Sequence[Span],
        new: Motion,
        new_spans: Sequence[Span],
        numbers: Sequence[int | None],
    ) -> None:
        self._lengths = len(old), len(new)
        self._old, self._new = _extents(old_spans, len(old)), _extents(new_spans, len(new))
        self._now = {then: now for now, then in enumerate(numbers) if then is not None}
        self._origins = np.full(len(new), _NEW)
        for then, now in self._now.items():
            rows = np.arange(self._new[now, 0], self._new[now, 2])
            # Where a move's start or its end has been performed anew, the rest keeps its distance from the other.
            shifts = (old_spans[then].start - new_spans[now].start, old_spans[then].end - new_spans[now].end)
            tried = [(rows + shift).clip(0, len(old) - 1) for shift in shifts]
            self._origins[rows] = max(tried, key=lambda its: _same_turns(old.picked(its), new.picked(rows)).sum())
        was = old.picked(self._origins)
        placed = np.isclose(was.translations, new.translations, atol=_SAME).all((1, 2))
        self._untouched = placed & _same_turns(was, new).all(1)

    @staticmethod
    def numbers_for(asked: Sequence[str], numbers: Sequence[int | None], made: Sequence[str]) -> list[int | None]:
        """Of the moves that were made, from those that were asked for, whose words may each have held several."""
        if len(asked) == len(made):
            return list(numbers)
        found: list[int | None] = [None] * len(made)
        for _, first, last, start, end in SequenceMatcher(None, asked, made, autojunk=False).get_opcodes():
            for then, now in zip(range(first, last), range(start, end)):
                found[now] = numbers[then]
        return found

    def origins(self, channel: str, old: Array, new: Array) -> Array:
        """For each new row, the old one whose keys still serve, or -1. Both tables are (the channel's curves, rows).

        Where the whole pose is as it was, so are the keys, though other values could give that pose too. But they
        must not spin a bone round on the way to a new key.
        """
        was = old[:, self._origins]
        if channel == "rotation_quaternion":
            was = was / np.maximum(np.linalg.norm(was, axis=0), _SAME)  # as Blender plays one that has been edited
            same_way = (was * new).sum(0) > 0
        else:
            same_way = (np.abs(was - new) < np.pi).all(0) | (channel == "location")
        serves = (self._untouched & same_way) | (np.abs(was - new) < _SAME).all(0)
        return np.where(serves, self._origins, _NEW)

    def carried(self, keys: Array, origins: Array) -> Carried:
        """For one curve of the motion, whose keys lie on the rows `keys`."""
        (old, new), filled = self._lengths, np.ones(len(origins), bool)
        inside, after = keys.searchsorted([-_ON_A_ROW, old - 1 + _ON_A_ROW]).tolist()
        parts = [(0, inside, 0)]  # a range of keys, and their shift
        for start, first, last in _stretches(origins.astype(np.int64).tobytes()):
            low, high = keys.searchsorted([first - _ON_A_ROW, last + _ON_A_ROW]).tolist()
            if high > low:
                parts.append((low, high, shift := start - first))
                filled[math.ceil(keys[low] + shift - _ON_A_ROW) : int(keys[high - 1] + shift + _ON_A_ROW) + 1] = False
        parts.append((after, len(keys), new - old))
        kept = np.concatenate([np.arange(low, high) for low, high, _ in parts])
        return Carried(kept, np.concatenate([keys[low:high] + by for low, high, by in parts]), np.flatnonzero(filled))

    def followed(self, keys: Array) -> Carried:
        """For a curve that is no part of the motion, such as a finger's: its keys go along with their moves.

        Of a move that is gone the last key is left, at the join, since the moves after it may rely on it.
        """
        old, new = self._lengths
        rows, moves = keys + (keys > old - 1) * (new - old), self._old[:, 2].searchsorted(keys, "right")
        rank, join = np.ones(len(keys)), 0.0
        for then, (lead, start, end) in enumerate(self._old):
            own = (moves == then) & (keys >= 0)
            if then in self._now:
                new_lead, new_start, new_end = self._new[self._now[then]]
                early = max(min(new_lead, new_start - 0.5), 0) if lead < start else new_start
                rows[own] = np.interp(keys[own], [lead, start, end - 1, end], [early, new_start, new_end - 1, new_end])
                if len(np.unique(rows[own].round())) == own.sum() and not (keys[own] % 1).any():
                    rows[own] = rows[own].round()
                join = min(new_end - 0.5, new - 1)
            else:
                rows[own], rank[own] = join, 0
        order = np.lexsort((keys, rank, rows))
        order = order[np.diff(rows[order], append=np.inf) > _ON_A_ROW]
        return Carried(order, rows[order], np.empty(0, int))


@lru_cache(maxsize=8)
def _stretches(packed_origins: bytes) -> list[list[int]]:
    """Each run of kept rows: its first new row, and its first and last old ones. Most curves have the same."""
    origins = np.frombuffer(packed_origins, np.int64)
    edges = np.r_[0, 1 + np.flatnonzero((np.diff(origins) != 1) | (origins[:-1] == _NEW)), len(origins)]
    runs = np.c_[edges[:-1], origins[edges[:-1]], origins[edges[1:] - 1]]
    return [run for run in runs.tolist() if run[1] != _NEW]


def _extents(spans: Sequence[Span], length: int) -> Array:
    """Each move's first row with what leads into it, its own first row, and its end."""
    ends = [*(span.end for span in spans[:-1]), length]
    return np.array([(lead, max(span.start, lead), end) for lead, span, end in zip([0, *ends], spans, ends)])


def _same_turns(first: Motion, second: Motion) -> Array:
    """(rows, joints)."""
    apart = [np.abs(first.rotations - sign * second.rotations).max(-1) for sign in (1, -1)]
    return np.asarray(np.minimum(*apart) < _SAME)
