"""Phrases: the groups, between gestures and activities, that match a repeat or else last a few seconds."""

import numpy as np

from ..body.body import FPS
from ..common import Array
from .parallelism import Repeat
from .settings import GroupingSettings, PhraseSettings

_MOST_GESTURES = 24  # in one phrase


def phrase_lengths(repeats: list[Repeat], frames: int, settings: GroupingSettings) -> tuple[Array, Array]:
    """For each frame, the length that a phrase should have there, and whether that is the length of a cycle."""
    lengths, cyclic = np.full(frames, settings.phrase_seconds * FPS), np.zeros(frames, bool)
    for start, end, lag in sorted(repeats, key=lambda repeat: -repeat.lag):
        if lag <= min(2 * (end - start), settings.phrases.longest_cycle * FPS):
            lengths[start : end + lag], cyclic[start : end + lag] = lag, True
    return lengths, cyclic


def choose_phrases(edges: Array, merits: Array, lengths: Array, cyclic: Array, settings: PhraseSettings) -> list[int]:
    """Which inner `edges` of one activity part its phrases: the best path, so no choice hangs on a distant one."""
    last = len(edges) - 1
    if edges[last] - edges[0] < settings.least_split * np.median(lengths[edges[0] : edges[last]]):
        return []
    least, previous = np.zeros(last + 1), np.zeros(last + 1, int)
    for end in range(1, last + 1):
        starts = np.arange(max(0, end - _MOST_GESTURES), end)
        middles = (edges[starts] + edges[end]) // 2
        misfits = np.log((edges[end] - edges[starts]) / lengths[middles])
        cut_short = ((starts == 0) | (end == last)) & (misfits < 0)
        weights = np.where(cyclic[middles], settings.cycle_weight, 1) * np.where(
            cut_short, settings.cut_short_weight, 1
        )
        totals = least[starts] + weights * misfits**2
        best = int(totals.argmin())
        least[end], previous[end] = totals[best] - merits[end], starts[best]
    chosen = [last]
    while previous[chosen[-1]]:
        chosen.append(int(previous[chosen[-1]]))
    return chosen[:0:-1]


def phrase_level(edges: Array, levels: Array, lengths: Array) -> int:
    """Of a hierarchy that is already built, the level whose groups in one activity best have the wanted length."""
    wanted = np.median(lengths[edges[0] : edges[-1]])

    def misfit(level: int) -> float:
        return float(np.mean(np.log(np.diff(np.r_[edges[0], edges[1:-1][levels <= level], edges[-1]]) / wanted) ** 2))

    return min([0, *np.unique(levels).tolist()], key=misfit)
