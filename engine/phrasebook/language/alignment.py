"""Monotone alignment: a label's words take up a clip's time in their order, each for as long as it fits."""

import numpy as np

from ..common import Array

_BALANCE = 0.08  # the pull towards spans of equal length, in seconds of wholly unlike motion


def align(times: Array, scatter: Array, words: int) -> list[int]:
    """The places in `times` at which each word starts, and the last ends.

    `scatter[a, b]` is how mixed the motion is from place a to place b.
    """
    seconds = times - times[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        costs = np.where(seconds > 0, scatter + _BALANCE * np.log(seconds * words / seconds[0, -1]) ** 2, np.inf)
    least, choices = np.r_[0, np.full(len(times) - 1, np.inf)], []
    for _ in range(words):
        totals = costs + least[:, None]
        choices.append(totals.argmin(0))
        least = totals.min(0)
    edges = [len(times) - 1]
    for choice in reversed(choices):
        edges.append(int(choice[edges[-1]]))
    return edges[::-1]
