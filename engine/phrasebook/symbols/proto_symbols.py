"""Symbols: what training leaves in a library."""

from dataclasses import dataclass
from typing import Any

from ..common import Array
from .hmms import Hmms


@dataclass(frozen=True)
class SymbolSettings:
    states: int = 5
    symbols_per_root: float = 2.0  # there are this many symbols times the square root of the number of gestures
    most_symbols: int = 200
    rounds: int = 3
    most_gestures: int = 6000  # that are learnt from: more add time and nothing else
    most_members: int = 32  # gestures that one model is fitted to
    least_spread: float = 0.05  # leg lengths: the prior of every standard deviation
    prior_frames: float = 4.0  # how many frames that prior counts for


@dataclass(frozen=True, eq=False)
class Symbols:
    hmms: Hmms
    places: Array  # (symbols, dimensions), in the proto-symbol space
    clusters: Array  # (symbols,)

    def __len__(self) -> int:
        return len(self.hmms)

    def to_record(self) -> list[Any]:
        return [[self.hmms.means, self.hmms.variances, self.hmms.stay], self.places, self.clusters]

    @classmethod
    def from_record(cls, record: list[Any]) -> "Symbols":
        return cls(Hmms(*record[0]), *record[1:])
