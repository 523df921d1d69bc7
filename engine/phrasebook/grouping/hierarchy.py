"""Global boundaries (section 4.4): GPR 4', 5' and 6', and Boundary-Selection Algorithm III."""

import math
from collections.abc import Callable

import numpy as np

from ..common import Array
from .settings import GroupingSettings

ACTIVITY, PHRASE, GESTURE = range(3)


def selection_three(
    frames: Array,
    length: int,
    ranks: Array,
    classes: Array,
    intensity: Callable[[Array], Array],
    settings: GroupingSettings,
) -> Array:
    """The level of each boundary.

    Activities make up level 1, and a group is split at its phrases before its gestures.
    """
    levels = (ranks == ACTIVITY).astype(int)
    level, ternary = int(levels.max(initial=0)), settings.w0
    kin = classes * 3 + ranks + np.cumsum(ranks == ACTIVITY) * (3 * classes.max(initial=0) + 3)
    depth = 0
    while not levels.all():
        level += 1
        placed = np.flatnonzero(levels)
        edges, bounds = np.r_[0, frames[placed], length].tolist(), np.r_[-1, placed, len(frames)].tolist()
        for start, end, before, after in zip(edges, edges[1:], bounds, bounds[1:]):
            if after - before == 2:
                levels[before + 1] = level
            elif after - before > 2:
                inside = before + 1 + np.flatnonzero(ranks[before + 1 : after] == ranks[before + 1 : after].min())
                places = (frames[inside] - start) / (end - start)
                levels[inside[split_group(places, intensity(inside), ternary, settings.sigma)]] = level
        levels[(levels == 0) & np.isin(kin, kin[levels == level])] = level  # GPR 6'
        ternary *= math.exp(-settings.alpha * depth)  # Eq. 12
        depth += 1
    return np.asarray(levels)


def split_group(places: Array, intensities: Array, ternary: float, sigma: float) -> list[int]:
    """The one or two boundaries that split a group, from their places in it, 0 to 1 (Eqs. 9 to 15)."""
    intensities = intensities + 1e-9  # a boundary that won no duel can still be the only one near a third

    def strengths(ideal: float) -> Array:
        return np.asarray(np.exp(-np.minimum((places - ideal) ** 2 / (2 * sigma**2), 600)) * intensities)

    c21, c31, c32 = (1 - ternary) * strengths(1 / 2), ternary * strengths(1 / 3), ternary * strengths(2 / 3)
    first, second = int(c31.argmax()), int(c32.argmax())
    return [first, second] if first != second and c31[first] + c32[second] > c21.max() else [int(c21.argmax())]
