"""Giving each stretch of a track the time that it is asked to take."""

import itertools
from collections.abc import Sequence

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..motion.sampling import runs, smoothed
from .track import Track

_EASING = 0.15 * FPS  # frames over which the tempo changes
_FLIGHT = 0.25 * FPS  # no foot is down for longer than this only in a jump, whose time is gravity's to give
_IN_FLIGHT = 0.15  # the share of a change of tempo that a flight takes


def clock_of(track: Track, durations: Array, edges: Sequence[int], lengths: Sequence[int | None]) -> Array:
    """The time of each frame. Each edge falls on a whole frame, and a stretch that has a length takes just that."""
    pliable, durations = np.ones(len(track) - 1), durations[:-1]
    for start, end in runs(np.equal(track.standing[:-1].sum(1), 0)):
        pliable[start:end] = _IN_FLIGHT if _FLIGHT < end - start < 4 * _FLIGHT else 1
    stretches = [slice(*pair) for pair in itertools.pairwise(edges)]
    wanted = [length or max(round(durations[part].sum()), 1) for part, length in zip(stretches, lengths)]
    logs = np.log(durations) * pliable
    for easing in (_EASING, _EASING / 2, 0, 0, 0):
        for part, length in zip(stretches, wanted):
            if part.stop > part.start:
                logs[part] += np.log(length / np.exp(logs[part]).sum()) * pliable[part] / pliable[part].mean()
        logs = smoothed(logs, easing)
    durations = np.exp(logs)
    for part, length in zip(stretches, wanted):
        durations[part] *= length / (durations[part].sum() or 1)
    return np.asarray(np.r_[0, durations.cumsum()])


def retimed(track: Track, clock: Array) -> Track:
    return track.at(np.interp(np.arange(round(clock[-1]) + 1), clock, np.arange(len(track))))
