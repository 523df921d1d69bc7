"""Symbols: what training leaves in a library."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..common import Array
from .hmms import Hmms


@dataclass(frozen=True, eq=False)
class Symbols:
    hmms: Hmms
    distances: Array  # (symbols, symbols)
    places: Array  # (symbols, dimensions), in the proto-symbol space
    clusters: Array  # (symbols,)

    def __len__(self) -> int:
        return len(self.hmms)

    @cached_property
    def unlikeness(self) -> Array:
        """From 0 towards 1: what it costs for one symbol to stand in for another. Two taken at random cost a half."""
        usual = np.median(self.distances[self.distances > 0]) if self.distances.any() else 1.0
        return np.asarray(self.distances / (self.distances + usual), np.float32)

    @cached_property
    def stand_ins(self) -> Array:
        """Rows that sum to one: how a sighting of a symbol is shared with those near it."""
        shares = np.exp(-((self.unlikeness / 0.2) ** 2))
        return np.asarray(shares / shares.sum(1, keepdims=True))

    def to_record(self) -> dict[str, Any]:
        hmms = [self.hmms.means, self.hmms.variances, self.hmms.stay]
        return {"hmms": hmms, "distances": self.distances, "places": self.places, "clusters": self.clusters}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Symbols":
        return cls(Hmms(*record["hmms"]), record["distances"], record["places"], record["clusters"])
