"""The gist of a range: which moves the built-in recogniser sees in it, as a unit vector. For humans only."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..common import Array
from ..meaning.evidence import embedding, evidence_of
from ..meaning.network import WINDOW, network
from ..motion import quaternions as quat
from .descriptors import sample_frames
from .frames import Frames

_SAMPLES = 10


class Gists:
    """Of any ranges of a timeline. Only the evidence of their clips is read."""

    def __init__(self, starts: Array, evidence: Callable[[int], Array]) -> None:
        """`starts` are the edges of the clips, and `evidence` gives that of one of them."""
        self._starts, self._firsts = starts, np.r_[0, np.cumsum(-(-np.diff(starts) // WINDOW))]
        self._windows = Frames(self._firsts, len(network().moves), lambda clip: embedding(evidence(clip)))

    def of(self, starts: Array, ends: Array) -> Array:
        clips = np.searchsorted(self._starts, starts, "right") - 1
        windows = (sample_frames(starts, ends, _SAMPLES) - self._starts[clips]) // WINDOW
        pool, firsts = self._windows.pooled(self._firsts[clips])
        return quat.unit(pool.take(firsts + windows, axis=0).sum(0))


def gist_of(vector: Array) -> Array:
    """Of an example, by the one network that was fitted to everyone: all four would take a third of the search."""
    alone = replace(network(), members=lambda: network().members()[-1:])
    return quat.unit(embedding(evidence_of(vector, alone)).sum(0))
