"""Choosing the real performances that guide each move of a sentence."""

from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..body.features import GROUND_SPEED, HEIGHT, POINTS, point_columns
from ..common import Array
from ..index.index import Index
from ..index.occurrences import Occurrence
from ..index.parts import Part
from ..language.vocabulary import Meaning
from ..motion.sampling import rate_of_change, smoothed
from ..motion.warping import distances
from .bridges import FAR, posture_gap

_MOST_READ, _MOST_EXAMPLES = 400, 60  # occurrences of one move
_SAME_SPEED = 0.5  # leg lengths a second
_IDLE_KEPT = round(0.3 * FPS)  # of the waiting before and after a move
_LONGEST, _EXCERPT = round(10 * FPS), round(7 * FPS)  # a longer occurrence gives an excerpt


@dataclass(frozen=True)
class Choice:
    """Ranges of the index's timeline."""

    guide: tuple[int, int]
    partner: tuple[int, int] | None  # a second performance, which the guide is drawn towards
    mirrored: bool


def choose_examples(
    index: Index, meanings: list[Meaning], variety: float, randoms: list[np.random.Generator]
) -> list[Choice]:
    """Each move's most typical occurrence, or with more variety any, at about the speed of the move before."""
    pools = {meaning: _Pool(index, meaning) for meaning in set(meanings)}
    speeds = [None, *(float(np.median(pools[meaning].speeds)) for meaning in meanings)]
    choices: list[Choice] = []
    for meaning, speed, random in zip(meanings, speeds, randoms):
        pool = pools[meaning]
        merits = pool.merits(variety, random, speed)
        if choices:  # of those that are about as good, one that starts as the last move ended
            merits -= 8 * np.maximum(posture_gap(pool.openings, index.frames[choices[-1].guide[1] - 1]) - FAR / 2, 0)
        guide = int(merits.argmax())
        others = np.where(np.arange(len(merits)) == guide, -np.inf, pool.merits(variety, random, pool.speeds[guide]))
        partner = _range(index, pool.found[int(others.argmax())]) if len(merits) > 1 else None
        choices.append(Choice(_range(index, pool.found[guide]), partner, meaning.mirrored))
    return choices


class _Pool:
    """The plainest occurrences of a move: for "walk", those that say nothing else, if there are any."""

    def __init__(self, index: Index, meaning: Meaning) -> None:
        found = sorted((index.occurrences[use] for use in meaning.uses), key=lambda one: one.company)[:_MOST_READ]
        extras = [_extras(index, one) for one in found]
        found = [one for one, its in zip(found, extras) if its == min(extras)]
        self.found = found[:: -(-len(found) // _MOST_EXAMPLES)]
        self.openings = index.frames[np.array([one.start for one in self.found])]
        self.speeds = np.array([np.hypot(*index.frames[a:b][:, GROUND_SPEED].T).mean() for a, b, *_ in self.found])
        starts, ends = np.array([one[:2] for one in self.found]).T
        rows, lengths = index.describe(starts, ends, Part.of(index.body, "whole")), np.log(ends - starts)
        apart = distances(rows, rows).mean(1)
        self.oddness = apart / (apart.mean() + 1e-6) * 2 + np.abs(lengths - np.median(lengths))

    def merits(self, variety: float, random: np.random.Generator, speed: float | None) -> Array:
        """Those at about `speed` come first, so that a turn after a walk is a walking turn."""
        unlike = 0 if speed is None else 4 * np.maximum(np.abs(self.speeds - speed) - _SAME_SPEED, 0)
        return np.asarray(5 * (2 * variety * random.gumbel(size=len(self.found)) - self.oddness - unlike))


def _extras(index: Index, occurrence: Occurrence) -> int:
    """How much there is to an occurrence besides its word. One on a ladder or a frame would float in an empty scene."""
    frames, body = index.frames[occurrence.start : occurrence.end], index.body
    feet = [point_columns(body, leg.end)[1] for leg in body.legs if leg.end in body.watched]
    aloft = bool(feet) and np.percentile(frames[:, HEIGHT] + frames[:, feet].min(1), 20) > FAR
    modifiers = sum(not word[0].isdecimal() for word in occurrence.move.modifiers)
    return int(2 * modifiers + (occurrence.company > 1) + 9 * aloft + 9 * (len(frames) < 0.3 * FPS))


def _range(index: Index, occurrence: Occurrence) -> tuple[int, int]:
    start, end = _without_idling(index, occurrence.start, occurrence.end)
    if end - start <= _LONGEST:
        return start, end
    last = int(index.gesture_edges[np.searchsorted(index.gesture_edges, start + _EXCERPT)])
    return start, last if last - start < _LONGEST else start + _EXCERPT


def _without_idling(index: Index, start: int, end: int) -> tuple[int, int]:
    frames = index.frames[start:end]
    limbs = np.sqrt((rate_of_change(frames[:, POINTS]) ** 2).mean(1) * 3)
    rise = np.abs(rate_of_change(frames[:, HEIGHT]))
    speed = smoothed((limbs + rise) * FPS + np.hypot(*frames[:, GROUND_SPEED].T), 0.1 * FPS)
    busy = np.flatnonzero(speed >= min(0.15 * np.percentile(speed, 90), 0.15))
    return start + max(int(busy[0]) - _IDLE_KEPT, 0), min(start + int(busy[-1]) + 1 + _IDLE_KEPT, end)
