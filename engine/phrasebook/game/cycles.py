"""One cycle of a move, cut from a performance of a few."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..body.rig import Rig
from ..index.index import Index
from ..plan.plan import Plan
from ..synthesis.excerpts import Excerpt
from ..synthesis.generate import perform_plan
from ..synthesis.method import METHOD
from ..synthesis.planning import Planner
from ..synthesis.production import metre_of
from ..synthesis.repertoire import Repertoire
from ..synthesis.results import Generated
from ..synthesis.settings import Shot
from ..synthesis.surfaces import on_floor
from .laps import Lap
from .periods import Reading, best_stride, period
from .settings import LOOPING
from .strides import cut

_FINEST = 48, 240  # frames a second: the rates between which a cycle is performed


class Cycle(NamedTuple):
    made: Generated  # what it was cut from
    lap: Lap
    excerpt: Excerpt

    @property
    def drawn(self) -> bool:
        return self.excerpt.drawing is not None


def one_cycle(index: Index, plan: Plan, rig: Rig, seed: int, shot: Shot) -> Cycle | None:
    """Of the plan's one step, whatever its amounts. None if the step is more than a cycle that goes round."""
    step, fps = plan.steps[0], shot.fps or FPS
    if step.angle or step.meanwhile or step.hold or step.places:
        return None
    seconds = step.seconds or shot.seconds
    speed = step.speed or (step.distance / seconds if step.distance and seconds else None)
    step = replace(step, seconds=None, distance=None, steps=None, count=None, speed=speed, arrives=None)
    task, *others = Planner(Repertoire.of(index, METHOD), metre_of(rig, shot.metre)).tasks([step])
    if others or not (task.pool[0].steady or task.want.way == "gait"):
        return None
    if task.pool[0].steady:
        longest = max(len(one) / one.tempo for one in task.pool if one.steady) / FPS
        step = replace(step, seconds=math.ceil(2 * (longest + LOOPING.settling)))
    finer = math.ceil(_FINEST[0] / fps)  # a multiple of the rate keeps an animator's keys on whole frames
    rate = min(fps * finer, _FINEST[1])
    made = perform_plan(index, replace(plan, steps=(step,)), rig, seed, Shot(rate, shot.variety, metre=shot.metre))
    used = _used(index, made, task.pool)
    settling = finer * math.ceil(LOOPING.settling * rate / finer) * used.steady
    reading = Reading.of(made.motion[settling : len(made.motion) - settling], rig)
    if used.drawing and used.steady:  # its second lap, which starts as it was drawn
        lap = cut(made.motion, rig, *[used.drawing.seconds / used.tempo * rate] * 2)
        drawn = on_floor(used.drawing.body.root[0]) * np.exp(1j * (rig.facing - used.drawing.rig.facing))
        return Cycle(made, replace(lap, places=lap.places + (drawn - lap.places[0]) * used.drawing.travels), used)
    if used.steady and (length := period(reading)):
        return Cycle(made, cut(made.motion, rig, settling, length), used)
    # With much variety no two cycles are the same, and a clip of a gait may have none that is straight.
    found = best_stride(reading, share=0)
    return Cycle(made, cut(made.motion, rig, settling + found[0], found[1]), used) if found else None


def _used(index: Index, made: Generated, pool: list[Excerpt]) -> Excerpt:
    """The one that has most in common with what it was made from."""
    source = made.sources[0][0]

    def shared(excerpt: Excerpt) -> float:
        clip, start, end = index.in_take(int(excerpt.footage.frames.min()), int(excerpt.footage.frames.max()) + 1)
        both, either = min(end, source.end) - max(start, source.start), max(end, source.end) - min(start, source.start)
        return both / either if clip == source.clip else -math.inf

    return max(pool, key=shared)
