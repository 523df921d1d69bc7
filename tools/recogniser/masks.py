"""Small operations on masks over frames. Durations are in seconds."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from phrasebook.body.body import FPS
from phrasebook.common import Array
from phrasebook.motion.sampling import runs


def frames(seconds: float) -> int:
    return round(seconds * FPS)


def mask_of(ranges: Iterable[Iterable[int]], count: int) -> Array:
    mask = np.zeros(count, bool)
    for start, end in ranges:
        mask[max(start, 0) : max(end, 0)] = True
    return mask


def kept(mask: Array, test: Callable[[int, int], object]) -> Array:
    """The runs that pass a test of their start and end."""
    return mask_of((run for run in runs(mask) if test(*run)), len(mask))


def holding(mask: Array, core: Array) -> Array:
    """The runs in which `core` holds somewhere."""
    return kept(mask, lambda start, end: core[start:end].any())


def lasting(mask: ArrayLike, least: float, most: float = 1e6) -> Array:
    return kept(np.asarray(mask), lambda start, end: frames(least) <= end - start <= frames(most))


def widened(mask: ArrayLike, before: float, after: float | None = None) -> Array:
    mask = np.asarray(mask)
    return mask_of(runs(mask) + np.array([-frames(before), frames(before if after is None else after)]), len(mask))


def bridged(mask: Array, gap: float) -> Array:
    return np.asarray(
        mask | kept(~mask, lambda start, end: start > 0 and end < len(mask) and end - start <= frames(gap))
    )


def later(values: Array, seconds: float) -> Array:
    """At each frame, the value that many seconds on."""
    return np.asarray(values[np.clip(np.arange(len(values)) + frames(seconds), 0, len(values) - 1)])
