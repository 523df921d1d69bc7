"""The kernel scatter of any stretch of a take: what a label's words are aligned by, long after its analysis."""

import itertools
from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..common import Array
from .activities import kind_kernel
from .settings import DEFAULT
from .signals import KIND_STRIDE

_STEP = 0.5 * FPS  # the longest stretch between two places, where there is room
_MOST_PLACES = 600
_MOST_SAMPLES = 2400


@dataclass(frozen=True, eq=False)
class KernelScatter:
    places: Array  # frames at which a word may start or end
    sums: Array  # (places, places): the kernel, summed over all pairs of moments before each two places

    @classmethod
    def of(cls, kind: Array, edges: Array, changes: Array) -> "KernelScatter":
        """`edges` part the gestures, and `changes` is above zero at those that part activities."""
        steps = [np.linspace(a, b, int((b - a) / _STEP) + 2).round() for a, b in itertools.pairwise(edges)]
        places = np.unique(np.concatenate(steps))
        if len(places) > _MOST_PLACES:
            thinned = edges[np.linspace(0, len(edges) - 1, _MOST_PLACES).round().astype(int)]
            places = np.union1d(thinned, edges[changes > 0])
        places = places.astype(int)
        each = int(np.clip(_MOST_SAMPLES // len(places), 1, _STEP // KIND_STRIDE))
        moments = places[:-1, None] + np.diff(places)[:, None] * (np.arange(each) + 0.5) / each
        samples = kind[(moments.ravel() / KIND_STRIDE).astype(int)]
        seconds = np.diff(places) / FPS
        likeness = kind_kernel(samples, samples, DEFAULT.activities).reshape(len(seconds), each, len(seconds), each)
        blocks = likeness.mean((1, 3)) * np.outer(seconds, seconds)
        return cls(places, np.pad(blocks.cumsum(0).cumsum(1), ((1, 0), (1, 0))))

    def between(self, start: int, end: int, least: int) -> tuple[Array, Array]:
        """At least `least` places from `start` to `end` where it has the frames, and the scatter between each two."""
        places = np.union1d(self.places[(self.places > start) & (self.places < end)], [start, end])
        if len(places) < least:
            places = np.union1d(places, np.linspace(start, end, least).round().astype(int))
        shares = np.array([np.interp(places, self.places, row) for row in np.eye(len(self.places))])
        sums = shares.T @ self.sums @ shares
        seconds = np.abs(places - places[:, None]) / FPS
        return places, seconds - (np.diag(sums) + np.diag(sums)[:, None] - 2 * sums) / np.maximum(seconds, 1e-9)
