"""Finding where a body keeps still, so that a posture can be held for any length."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import HEIGHT
from ..common import Array
from ..meaning.states import State
from ..motion.sampling import runs
from .excerpts import STILL, Excerpt
from .footage import Footage
from .places import Places, Survey
from .wants import Want

_IDLE_KEPT = round(0.25 * FPS)  # of the waiting before and after a move
_AT_EASE = {
    "raise": (0.1, 3),
    "squat": (0.02, 12),
    "bend": (0.15, 4),
    "jump": (0, 9),
}  # each measure's slack and weight
_NEARLY_DOWN = 0.04  # leg lengths above the bottom of a squat
_SHOWN = round(0.9 * FPS)  # of a posture that a shot begins by getting up from
_TILE, _READ = round(3 * FPS), 16


def without_idling(excerpt: Excerpt) -> Excerpt:
    first, last = excerpt.core
    bustle = excerpt.footage.bustle[first : last + 1]
    busy = first + np.flatnonzero(bustle >= min(0.15 * np.percentile(bustle, 90), STILL))
    return excerpt.cut(0, len(excerpt), (max(int(busy[0]) - _IDLE_KEPT, first), min(int(busy[-1]) + _IDLE_KEPT, last)))


def resting(excerpt: Excerpt, first: int, last: int) -> Excerpt:
    """Able to linger where it is stillest from `first` to `last`. Its core goes on to there."""
    bustle = excerpt.footage.bustle[first : last + 1]
    still = runs(bustle <= max(STILL, bustle.min()))
    start, end = (first + still[np.diff(still)[:, 0].argmax()]).tolist()
    return replace(excerpt, rest=(start, end - 1), core=(min(excerpt.core[0], start), max(excerpt.core[1], start)))


def held(excerpt: Excerpt, first: int = 0) -> Excerpt:
    """Nothing but its stillest frames from `first` on. The fewer they are, the more lifeless it is."""
    start, end = resting(excerpt, first, len(excerpt) - 1).rest or (0, 0)
    still = excerpt.footage[start : end + 1]
    cost = 0.8 * (1 - min(len(still) / FPS / 1.5, 1)) + 4 * max(float(still.bustle.mean()) - STILL / 2, 0)
    return Excerpt(still, (0, 0), cost + float(unease(still).mean()), rest=(0, len(still) - 1), holds=True)


def ending_at_its_lowest(squat: Excerpt) -> Excerpt:
    """It rests there, and does not come up."""
    heights = squat.middle.vector[:, HEIGHT]
    low = squat.core[0] + runs(heights <= heights.min() + _NEARLY_DOWN)
    first, end = low[np.diff(low)[:, 0].argmax()].tolist()
    return resting(replace(squat.cut(0, end, (squat.core[0], first)), cycle=None, steady=False), first, end - 1)


def starting_at_rest(rise: Excerpt) -> Excerpt:
    """With some of the posture that it leaves. The less of that it has, the more it costs."""
    lead = min(rise.core[0], _SHOWN)
    return replace(rise, core=(rise.core[0] - lead, rise.core[1]), cost=rise.cost + 3 * (1 - lead / _SHOWN))


def find_holds(survey: Survey, want: Want, places: Places) -> list[Excerpt]:
    tiles = places.tiled(_TILE)
    measured = survey.stretches(tiles)
    costs = 6 * measured.mean("vigour") + 1 / measured.seconds + 2 * survey.likelihood("striking", tiles)
    holds = [
        hold for hold in map(held, survey.read(tiles, costs, _READ)) if hold.opening == want.goal and hold.is_still
    ]
    return [hold.costing(survey.foreign(want.step.move, hold.footage)) for hold in holds]


def unease(footage: Footage) -> Array:
    """At each frame, how far a human who stands or walks is from being plainly upright, with the arms hanging."""
    if not footage.body.is_human:
        return np.zeros(len(footage))
    excesses = (weight * (footage.measures[name].max(1) - slack).clip(0) for name, (slack, weight) in _AT_EASE.items())
    return np.asarray(sum(excesses) * ((footage.states <= State.CROUCHING) & (footage.states != State.RUNNING)))
