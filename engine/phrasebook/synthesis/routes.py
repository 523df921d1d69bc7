"""The shortest way across the floor that keeps clear of what stands on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from ..common import Array, PhrasebookError

CLEARANCE = 0.6  # leg lengths between the hips and what they walk round
_GRAZING = 0.05
_SIDES = np.exp(2j * np.pi * np.arange(24) / 24)


@dataclass(frozen=True, eq=False)
class Footprint:
    """The convex part of the floor that a solid takes up, as how far it reaches in each of many directions."""

    name: str
    reaches: Array

    @classmethod
    def of(cls, name: str, corners: Array) -> "Footprint":
        return cls(name, np.array([(corners * side.conjugate()).real.max() for side in _SIDES]))

    def distance(self, places: Array | complex) -> Array:
        """Negative inside it."""
        return np.asarray(self._beyond(places).max(-1))

    def outline(self, margin: float) -> Array:
        half = _SIDES[1] ** 0.5
        this, following = self.reaches + margin, np.roll(self.reaches, -1) + margin
        return np.asarray(_SIDES * half * ((this + following) / half.real + 1j * (following - this) / half.imag) / 2)

    def edge(self, inside: complex, way: complex, margin: float = 0) -> complex:
        """Where a line from within, in the direction `way`, comes to `margin` outside it."""
        rates = (way * _SIDES.conj()).real
        return complex(inside + way * ((margin - self._beyond(inside))[rates > 1e-9] / rates[rates > 1e-9]).min())

    def grown(self, margin: float) -> "Footprint":
        return Footprint(self.name, self.reaches + margin)

    def wrapped(self, start: complex, end: complex, sense: int) -> Array:
        """Corners of the way round it: to the left for a `sense` of 1, with it on that hand."""
        outline = self.outline(CLEARANCE)[::sense]
        first, last = (sense * np.angle((outline - place) / (outline.mean() - place)) for place in (start, end))
        count = (last.argmax() - first.argmin()) % len(outline)
        return np.asarray(outline[(first.argmin() + np.linspace(0, count, count // 3 + 2).astype(int)) % len(outline)])

    def blocks(self, places: Array) -> Array:
        """Whether the line between each two places comes nearer to it than it should, and than its own ends do."""
        beyond = self._beyond(places).astype(np.float32)
        own = np.minimum(beyond.max(1), CLEARANCE)
        margins = (np.minimum.outer(own, own) - _GRAZING)[..., None]
        first, second = beyond[:, None] - margins, beyond[None] - margins
        crossings = first / np.where(first == second, 1, first - second)
        enters, leaves = np.where(first > 0, crossings, 0).max(2), np.where(second > 0, crossings, 1).min(2)
        return np.asarray((enters < leaves) & ~((first > 0) & (second > 0)).any(2))

    def _beyond(self, places: Array | complex) -> Array:
        return np.asarray(np.multiply.outer(places, _SIDES.conj()).real - self.reaches)


def route(stations: Sequence[complex], obstacles: Sequence[Footprint]) -> Array:
    """The corners of the way from the first place to the last, through those between."""
    corners, met = np.array(stations), list[Footprint]()
    while more := [one for one in obstacles if one not in met and one.blocks(corners).diagonal(1).any()]:
        corners = _round(np.array(stations), met := [*met, *more])
    new = np.r_[True, np.abs(np.diff(corners)) > 1e-3]
    return np.asarray(corners[new] if new.sum() > 1 else corners[[0, -1]])


def _round(stations: Array, obstacles: Sequence[Footprint]) -> Array:
    corners = np.concatenate([one.outline(CLEARANCE) for one in obstacles])
    places = np.r_[stations, corners[np.min([one.distance(corners) for one in obstacles], axis=0) > CLEARANCE - 0.01]]
    lengths = np.abs(np.subtract.outer(places, places)) + 1e-6
    for one in obstacles:
        lengths[one.blocks(places)] = 0
    onward, way = scipy.sparse.csgraph.dijkstra(lengths, indices=range(len(stations)), return_predecessors=True)[1], [0]
    for station in range(1, len(stations)):
        if onward[station, station - 1] < 0:
            names = " and ".join(f'"{one.name}"' for one in obstacles)
            raise PhrasebookError(f"There is no room to walk round {names}: move them apart.")
        while way[-1] != station:
            way.append(int(onward[station, way[-1]]))
    return np.asarray(places[way])
