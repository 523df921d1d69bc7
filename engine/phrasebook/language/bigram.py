"""The symbols-emergence model: the plain bigram (Eq. 6), and the analogy through clusters (Eq. 9)."""

from collections.abc import Iterable

import numpy as np

from ..common import Array


def pair_counts(sequences: Iterable[Array], symbols: int) -> Array:
    counts = np.zeros((symbols, symbols))
    for sequence in sequences:
        np.add.at(counts, (sequence[:-1], sequence[1:]), 1)
    return counts


def plain_bigram(counts: Array) -> Array:
    """P(next | symbol), which is zero for a pair that was never seen."""
    return np.asarray(counts / np.maximum(counts.sum(1, keepdims=True), 1))


def analogy_bigram(counts: Array, clusters: Array) -> Array:
    """Eq. 9, times the chance of the next symbol within its cluster, without which the rows would not sum to one."""
    members = np.equal.outer(np.unique(clusters), clusters).astype(float)
    seen = counts.sum(0) + 1
    return np.asarray(
        members.T @ plain_bigram(members @ counts @ members.T) @ members * seen / (members.T @ members @ seen)
    )
