"""Where a move comes round to itself, so that it can go on for any length."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import GROUND_SPEED, HEIGHT, POINTS, point_columns
from ..common import Array
from ..motion.sampling import rate_of_change
from ..motion.warping import distances
from .excerpts import Excerpt
from .footage import Footage

_SHORTEST, _LONGEST = round(0.3 * FPS), round(4 * FPS)
_LOOSEST = 0.55  # of the move's own spread: two frames further apart are not the same point of a cycle
_STANDING = 0.03  # leg lengths above its lowest, within which a foot bears weight
_AS_GOOD = 0.15  # likewise
_STRAIGHT = np.radians(25)  # in all


def returns_of(excerpt: Excerpt) -> Array:
    """(returns, 2): frames of its core, each with a later one that is like it. The best of the shortest is first."""
    first, last = excerpt.core
    outline, effort = excerpt.footage.outline[first : last + 1], excerpt.footage.bustle[first : last + 1]
    if len(outline) <= _SHORTEST + 1:
        return np.empty((0, 2), int)
    apart, spread = distances(outline, outline), np.sqrt(outline.var(0).sum())
    # A cycle is a true return, not the next frame of a hold, and it has its share of the move's effort.
    padded = np.pad(apart, ((0, 0), (1, 1)), constant_values=np.inf)
    later, earlier = np.nonzero(np.tril((apart <= padded[:, :-2]) & (apart <= padded[:, 2:]), -_SHORTEST))
    furthest = np.maximum.accumulate(np.tril(apart)[:, ::-1], axis=1)[:, ::-1][later, earlier]
    costs, lags, spent = apart[later, earlier], later - earlier, effort.cumsum()
    true = (furthest > np.maximum(2 * costs, 0.6 * spread)) & (costs < _LOOSEST * spread + 0.03)
    true &= spent[later] - spent[earlier] >= 0.7 * effort.mean() * lags
    if not (true & (lags <= _LONGEST)).any():
        return np.empty((0, 2), int)
    good = true & (costs <= costs[true & (lags <= _LONGEST)].min() + _AS_GOOD * spread)
    best = good & (lags <= 1.3 * lags[good].min())
    return np.asarray(first + np.column_stack([earlier, later])[true][np.lexsort((costs[true], ~best[true]))])


def one_cycle(excerpt: Excerpt) -> Excerpt | None:
    """Its best cycle alone, which costs as much more as its ends differ."""
    if not len(returns := returns_of(excerpt)):
        return _as_a_loop(excerpt)
    start, end = returns[0].tolist()
    seam = float(np.linalg.norm(excerpt.footage.outline[start] - excerpt.footage.outline[end]))
    return replace(excerpt.cut(start, end + 1, (start, end)), cycle=(0, end - start), steady=True).costing(2 * seam)


def _as_a_loop(excerpt: Excerpt) -> Excerpt | None:
    """A game's cycle is a clip whose last pose leads into its first. Its speed cannot be read at its very ends."""
    footage, points = excerpt.footage, excerpt.footage.vector[:, POINTS]
    moves = np.linalg.norm(np.diff(points, axis=0, append=points[:1]), axis=1)
    if len(footage) <= _SHORTEST or moves[-1] > 1.5 * moves[:-1].mean() or min(moves[0], moves[-2]) <= moves.mean() / 4:
        return None
    period = len(footage) - int(moves[-1] < moves.mean() / 3)  # the last frame may repeat the first
    vector, laps = footage.vector.copy(), np.arange(3 * period) % period
    vector[:, GROUND_SPEED] = _ground_speed(footage[np.arange(-1, period + 1) % period])
    looped = Footage.of(footage.body, vector[laps], footage.frames[laps])[period : 2 * period + 1]
    return replace(excerpt, footage=looped, core=(0, period), cycle=(0, period), steady=True, rest=None)


def _ground_speed(cycle: Footage) -> Array:
    """As fast as the feet slide back while they are lowest."""
    body, vector = cycle.body, cycle.vector
    feet = vector[
        :, [point_columns(body, leg.end) for leg in body.legs if leg.end in body.watched] or np.zeros((0, 3), int)
    ]
    if not feet.size:
        return np.asarray(np.median(vector[:, GROUND_SPEED], axis=0))
    heights = (feet[..., 1] + vector[:, [HEIGHT]])[1:-1]
    slides = rate_of_change(feet)[1:-1][heights < heights.min(0) + _STANDING]
    return np.asarray(-np.median(slides[:, ::2], axis=0) * FPS)


def is_steady(excerpt: Excerpt, cycle: Excerpt) -> bool:
    """Whether it is that cycle from end to end, as a straight walk is, and so may start and stop anywhere."""
    bustle, outline = excerpt.footage.bustle, excerpt.footage.outline
    moving = min(bustle[:5].mean(), bustle[-5:].mean()) > 0.4 * np.median(bustle)
    inside = distances(outline[[0, -1]], cycle.footage.outline).min(1).max() < np.sqrt(outline.var(0).sum())
    return bool(moving and inside and abs(excerpt.footage.turned[-1]) < _STRAIGHT)


def with_cycles(excerpt: Excerpt) -> list[Excerpt]:
    """Able to go round again; and if it goes round often, also with the one cycle in place of them all."""
    if not len(returns := returns_of(excerpt)):
        return [_as_a_loop(excerpt) or excerpt]
    start, end = returns[0].tolist()
    alike = np.abs(returns - start).min(1) <= 1
    first, last = min(returns[alike].min(), start), max(returns[alike].max(), end)
    whole = replace(excerpt, cycle=(start, end))
    if last - first < 1.5 * (end - start):
        return [whole]
    kept, lap = np.r_[:first, start:end, last : len(excerpt)], end - start
    core = (excerpt.core[0], excerpt.core[1] - (last - first - lap))
    short = replace(excerpt, footage=excerpt.footage[kept], core=core)
    return [whole, replace(short, cycle=(first, first + lap), cost=excerpt.cost + 0.8)]
