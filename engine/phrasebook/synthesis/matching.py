"""Motion matching: the runs of real frames that best lead from one moment to another, along a course."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..body.features import HEIGHT
from ..common import Array, PhrasebookError
from ..index.index import Index
from .excerpts import FAR
from .footage import Footage, sums_before

_STRIDE = 2  # frames between those at which a run may start or end
_CALM = 10.0  # leg lengths a second squared, which any move may have
LOW, _LEVEL, _BOB = 0.7, 0.15, 0.1  # leg lengths: of hips that are not standing, between levels, and of a stride's rise


@dataclass(frozen=True)
class Matching:
    """Costs are in leg lengths squared. tools/tuning/bridges.py chooses them."""

    run: float = 1.0  # seconds that one run of frames lasts, about
    tempo: float = 1.18  # a run may also be played this much faster or slower
    join: float = 1.0  # for the difference between two runs, against that at either end of the whole
    floating: float = 40.0  # besides, for the difference of the hips' height there, which a blend cannot hide
    low: float = 5.0  # how many times as much a join costs where the body leans on the floor or a seat
    travel: float = 3.0  # for the distance by which a run misses its part of the course
    turn: float = 0.6  # the same for radians
    likeness: float = 1.0  # for a second of difference from the sides' mean pose, which keeps out unasked moves
    jolt: float = 0.3  # for a frame that jerks twice as hard as anything on either side
    luck: float = 0.1  # the most that it takes off a run's cost, at full variety
    coasting: float = 0.3  # seconds in which a difference of velocity at either end dies away
    beam: int = 96  # paths that are kept, shared among the heights at which they end
    minutes: int = 60  # of the library, that are looked through


MATCHING = Matching()


class Run(NamedTuple):
    start: int  # on the timeline
    last: int
    mirrored: bool


class Course(NamedTuple):
    """Where the body should be at the edges of the runs: places as Footage has them, and headings."""

    places: Array
    turned: Array
    frames: float  # of each run


class _Reel(NamedTuple):
    """The frames that may be used, on both sides."""

    frames: Array
    mirrored: Array
    room: Array  # the rows that follow each in its clip
    outline: Array
    heights: Array
    jolts: Array
    places: Array
    turned: Array


def matched(
    index: Index, sides: tuple[Footage, Footage], course: Course, seed: int, variety: float, settings: Matching
) -> list[Run]:
    """A beam search, whose cost is the joins and how far each run strays from the course."""
    reel, (before, after) = _reel(index, settings.minutes), sides
    squares, width = (reel.outline**2).sum(1), before.vector.shape[1]

    def apart(outlines: Array, heights: Array) -> Array:
        """The cost of a join from each of these to each frame of the reel."""
        rise = np.maximum(np.abs(reel.heights - heights[:, None]) - np.float32(_BOB), 0)
        costs = (-2 * outlines) @ reel.outline.T + squares + (outlines**2).sum(1, keepdims=True)
        weights = np.where(heights < LOW, settings.low, 1).astype(np.float32)[:, None]
        return np.asarray(weights * costs + np.float32(settings.floating) * rise * rise)

    usual = np.array([side.outline[:, :width].mean(0) for side in sides])
    unlike = np.min([((reel.outline[:, :width] - pose) ** 2).sum(1) for pose in usual], axis=0)
    low = min(before.vector[-1, HEIGHT], after.vector[0, HEIGHT]) < LOW
    rising = low and abs(before.vector[-1, HEIGHT] - after.vector[0, HEIGHT]) > FAR
    unlike[rising & (reel.heights < 1 - _LEVEL)] /= 3  # the way up or down is like neither side
    calm = max(side.measures["jolt"].max() for side in sides) + _CALM
    glitches = settings.jolt * np.maximum(reel.jolts / calm - 1, 0)
    unlike = sums_before(settings.likeness * unlike.astype(float) * _STRIDE / FPS + glitches)
    luck = settings.luck * variety * np.random.default_rng(seed).random(len(squares))
    lengths = np.unique(np.maximum(np.round(course.frames / _STRIDE * settings.tempo ** np.arange(-1, 2)), 1))
    starts, spans = np.nonzero(reel.room[:, None] >= lengths)
    if not len(starts):
        raise PhrasebookError("The library's clips are too short to make a bridge from: add a longer one.")
    lasts = starts + lengths[spans].astype(int)
    ways = (reel.places[lasts] - reel.places[starts]) * np.exp(-1j * reel.turned[starts])
    turns, own = reel.turned[lasts] - reel.turned[starts], unlike[lasts] - unlike[starts] - luck[starts]

    # Getting up or down looks dear until it is done, so where a side is low, paths are kept at every height.
    heights = np.minimum(reel.heights[lasts], 1) // _LEVEL * low
    levels = [np.flatnonzero(heights == level) for level in np.unique(heights)]
    share = max(settings.beam // len(levels), 1)

    entering, trail = apart(before.outline[-1:], before.vector[-1:, HEIGHT])[0], []
    came_from = np.zeros(len(squares), int)
    for number in range(len(course.places) - 1):
        way = (course.places[number + 1] - course.places[number]) * np.exp(-1j * course.turned[number])
        costs = entering[starts] + own + settings.travel * np.abs(ways - way) ** 2
        costs += settings.turn * (turns - course.turned[number + 1] + course.turned[number]) ** 2
        if final := number == len(course.places) - 2:
            costs += apart(after.outline[:1], after.vector[:1, HEIGHT])[0][lasts]
        kept = np.concatenate([its[np.argpartition(costs[its], min(share, len(its)) - 1)[:share]] for its in levels])
        kept = kept[np.argsort(costs[kept])]
        trail.append((kept, came_from[starts[kept]]))
        if not final:
            joins = apart(reel.outline[lasts[kept]], reel.heights[lasts[kept]])
            onward = np.float32(settings.join) * joins + costs[kept, None].astype(np.float32)
            came_from, entering = onward.argmin(0), onward.min(0)
    runs, best = [], 0
    for kept, earlier in reversed(trail):
        start, last, best = starts[kept[best]], lasts[kept[best]], earlier[best]
        runs.append(Run(int(reel.frames[start]), int(reel.frames[last]), bool(reel.mirrored[start])))
    return runs[::-1]


@lru_cache(maxsize=1)
def _reel(index: Index, minutes: int) -> _Reel:
    """Of a large library, clips from all through it."""
    clips = np.setdiff1d(np.arange(len(index.names)), list(index.poses)).astype(int)
    clips = clips[:: math.ceil(index.starts[-1] / (minutes * 60 * FPS))]
    if not len(clips):
        raise PhrasebookError("The library holds only poses, from which no bridge can be made: add some motion.")
    read = Footage.read(index, index.starts[clips], index.starts[clips + 1])
    sides = [one for footage in read for one in ([footage, footage.mirror_image] if index.body.mirror else [footage])]
    rooms = [np.arange(len(one))[::-1] // _STRIDE for one in sides]
    parts = [(one.frames, np.full(len(one), one.mirrored), room, *_measures(one)) for one, room in zip(sides, rooms)]
    return _Reel(*(np.concatenate([values[::_STRIDE] for values in column]) for column in zip(*parts)))


def _measures(footage: Footage) -> tuple[Array, ...]:
    jolts = footage.measures["jolt"][:, 0]
    jolts = np.maximum(jolts, np.r_[jolts[1:], 0])  # or that of a frame which is not kept would be missed
    return footage.outline, footage.vector[:, HEIGHT], jolts, footage.places, footage.turned
