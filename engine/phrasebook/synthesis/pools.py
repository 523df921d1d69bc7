"""Pool: the excerpts of one layer of the search, with the costs of entering and leaving each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..meaning.states import State
from .excerpts import Excerpt
from .fitting import Amounts, amounts_between, handover
from .method import Method
from .stillness import unease

_BROKEN_OFF = 1.2  # the cost of entering or leaving a move in its core


@dataclass(frozen=True, eq=False)
class Pool:
    """Excerpts side by side: a row for each of their exits, and a column for each of their entries."""

    excerpts: tuple[Excerpt, ...]
    costs: Array
    links: bool
    method: Method

    def stacked(self, side: str, values: Sequence[Array]) -> Array:
        return np.concatenate([its[getattr(one, side)] for one, its in zip(self.excerpts, values)])

    @cached_property
    def rows(self) -> Array:
        return np.cumsum([0, *(len(one.exits) for one in self.excerpts)])

    @cached_property
    def columns(self) -> Array:
        return np.cumsum([0, *(len(one.entries) for one in self.excerpts)])

    @cached_property
    def margins(self) -> list[Array]:
        return [_margin_costs(one, self.links, self.method) for one in self.excerpts]

    @cached_property
    def entering(self) -> Array:
        return np.asarray(self.stacked("entries", self.margins) + self.costs.repeat(np.diff(self.columns)))

    @cached_property
    def ahead(self) -> Amounts:
        each = [amounts_between(one, one.entries, handover(one)[0], self.links) for one in self.excerpts]
        return Amounts(*map(np.concatenate, zip(*each)))

    def restless(self, side: str) -> Array:
        """The cost of starting or ending the whole motion at each entry or exit."""
        return self.stacked(side, [_restlessness(one) for one in self.excerpts])


def _margin_costs(excerpt: Excerpt, link: bool, method: Method) -> Array:
    """Of playing from each frame to the core: the time, and any turning and travel."""
    frames = np.arange(len(excerpt))
    if excerpt.steady:
        return np.zeros(len(excerpt))
    nearest = frames.clip(*excerpt.core)
    costs = (
        method.second * np.abs(frames - nearest) / FPS
        + np.abs(excerpt.footage.turned - excerpt.footage.turned[nearest]) * 1.5
    )
    if not (link or excerpt.handover is not None or excerpt.closing == State.RUNNING):
        costs += np.abs(excerpt.way - excerpt.way[nearest])
    return np.asarray(costs + _BROKEN_OFF * ((excerpt.core[0] < frames) & (frames < excerpt.core[1])))


def _restlessness(excerpt: Excerpt) -> Array:
    if excerpt.drawing:
        return np.zeros(len(excerpt))
    if excerpt.steady:  # just after a foot has come down
        return np.asarray(0.1 * (np.roll(np.diff(excerpt.counted, append=excerpt.counted[-1]), 3) == 0))
    return np.asarray(
        unease(excerpt.footage) + np.where(excerpt.footage.states == State.STANDING, excerpt.footage.bustle, 0.5)
    )
