"""The symbols-words model (section III-A): IBM Models 1 and 2, by EM. Symbols are the source, and words the target."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common import Array

_DIAGONAL_WIDTH = 0.35  # in words; for lengths that training never saw


@dataclass(frozen=True, eq=False)
class IbmModel:
    translation: Array  # (words, symbols): t(word | symbol)
    alignments: dict[tuple[int, int], Array]  # for (m words, l symbols), a(i | j, m, l) as (m, l)
    history: tuple[float, ...]  # the log of Eq. 4's likelihood before each step of EM

    def alignment(self, words: int, symbols: int) -> Array:
        return self.alignments.get((words, symbols), diagonal_alignment(words, symbols))


def diagonal_alignment(words: int, symbols: int) -> Array:
    """Words go with the symbols at their own place in the sentence."""
    gaps = np.subtract.outer(np.arange(words) + 0.5, (np.arange(symbols) + 0.5) * words / symbols)
    weights = np.exp(-np.abs(gaps) / _DIAGONAL_WIDTH**2)
    return np.asarray(weights / weights.sum(1, keepdims=True))


def train_ibm(pairs: Sequence[tuple[Array, Array]], words: int, symbols: int, steps: tuple[int, int]) -> IbmModel:
    """`pairs` are (words, symbols). `steps` are those of Model 1, with even alignments, and then of Model 2."""
    by_shape = defaultdict(list)
    for said, seen in pairs:
        by_shape[len(said), len(seen)].append(np.add.outer(said * symbols, seen))
    # One row for each word and symbol that stand in one pair: its cell of t, its cell of a, and its word's place.
    cells, slots, owners, rows = [np.empty(0, int)], [np.empty(0, int)], [np.empty(0, int)], [np.empty(0, int)]
    slot = owner = row = 0
    for (m, length), group in by_shape.items():
        cells.append(np.ravel(group))
        slots.append(slot + np.tile(np.arange(m * length), len(group)))
        owners.append(owner + np.arange(len(group) * m).repeat(length))
        rows.append(row + np.arange(m).repeat(length))
        slot, owner, row = slot + m * length, owner + len(group) * m, row + m
    cell, slot_of, owner_of, row_of = map(np.concatenate, (cells, slots, owners, rows))
    t, a, history = np.full((words, symbols), 1 / max(words, 1)), 1 / np.bincount(row_of)[row_of], []
    for step in range(sum(steps) if pairs else 0):
        joint = t.ravel()[cell] * a[slot_of]
        totals = np.bincount(owner_of, joint)
        history.append(float(np.log(totals).sum()))
        posterior = joint / totals[owner_of]
        counts = np.bincount(cell, posterior, t.size).reshape(t.shape)
        t = counts / np.maximum(counts.sum(0), 1e-300)
        if step >= steps[0]:
            weights = np.bincount(slot_of, posterior)
            a = weights / np.bincount(row_of, weights)[row_of]
    tables = np.split(a, np.cumsum([m * length for m, length in by_shape]))
    return IbmModel(t, {shape: table.reshape(shape) for shape, table in zip(by_shape, tables)}, tuple(history))
