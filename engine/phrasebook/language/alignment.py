"""Monotone alignment: a label's words take up a clip's time in their order, each for as long as it fits."""

import numpy as np

from ..common import Array

_BALANCE = 0.08  # the pull towards spans of equal length, in seconds of wholly unlike motion


def align(times: Array, scatter: Array, word_costs: Array) -> list[int]:
    """The places in `times` at which each word starts, and the last ends.

    `scatter[a, b]` is how mixed the motion is from place a to place b. `word_costs` is (words, places - 1).
    """
    words, places = len(word_costs), len(times)
    seconds = times - times[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        base = np.where(seconds > 0, scatter + _BALANCE * np.log(seconds * words / seconds[0, -1]) ** 2, np.inf)
    least, choices = np.r_[0, np.full(places - 1, np.inf)], []
    for sums in np.cumsum(np.column_stack([np.zeros(words), word_costs]), axis=1):
        totals = base + (least - sums)[:, None]
        choices.append(totals.argmin(0))
        least = totals.min(0) + sums
    edges = [places - 1]
    for choice in reversed(choices):
        edges.append(int(choice[edges[-1]]))
    return edges[::-1]
