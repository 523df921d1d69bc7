"""Finding a straight, even stride of a move that travels."""

import numpy as np

from ..body.body import FPS, LEG_METRES
from ..body.features import POINTS, mirrored_vector
from ..meaning.lexicon import lineage
from ..meaning.states import State
from ..plan.plan import Step
from .beats import PLAIN_GAITS, unasked_in
from .cycles import one_cycle
from .excerpts import Excerpt
from .places import OWN_ODDNESS, Places, Survey
from .wants import Want

_PACES = {"walk": (0.85, 1.3, 1.7), "run": (2.5, 3.2, 4.6)}  # metres a second: slow, usual and fast
_ACROSS = {"walk": 0.65, "run": 0.85}  # of that, backwards or sideways
_TILE, _READ = round(2.6 * FPS), 24
_SLOWEST = 0.25  # leg lengths a second
_MOST_BENT = 0.5  # radians a second
_ARMS_DOWN = {"walk": 0.15, "run": 0.4}  # leg lengths from the hips up to the hands


def usual_speed(step: Step) -> float | None:
    """In leg lengths a second, for a plain walk or run at the step's pace."""
    if step.move not in PLAIN_GAITS:
        return None
    speed = _PACES[gait := lineage(step.move)[-1]][("slow", "", "fast").index(step.pace)] / LEG_METRES
    return speed * (_ACROSS[gait] if abs(step.bearing or 0) > 60 else 1)


def find_gaits(survey: Survey, want: Want, places: Places) -> list[Excerpt]:
    step, tiles = want.step, places.tiled(_TILE)
    measured, speed = (
        survey.stretches(tiles),
        want.speed or (usual_speed(step) if step.pace or not places.own else None),
    )
    astray = np.abs(np.abs(measured.bearing) - abs(step.bearing or 0)) / 20
    costs = np.maximum(astray - 0.5, 0) + 3 * np.abs(measured.mean("turn")) + 1.5 / measured.seconds
    if speed:
        costs += 3 * np.abs(np.log((measured.pace / LEG_METRES + 0.05) / speed))
    if step.move in PLAIN_GAITS and not places.own:
        costs += 3 * survey.likelihood("striking", tiles)
    strides = filter(None, map(one_cycle, survey.read(tiles, costs, _READ)))
    heeded = OWN_ODDNESS if places.own else 1
    return [one.costing(heeded * _oddness(survey, one, step.move)) for one in strides if _is_a_stride(one, step.move)]


def _is_a_stride(stride: Excerpt, move: str) -> bool:
    if stride.speed < _SLOWEST or abs(stride.angle) * FPS / len(stride) > _MOST_BENT or stride.opening == State.ALOFT:
        return False
    return move not in PLAIN_GAITS or (stride.opening.travels and not stride.footage.beats.within(unasked_in(move)))


def _oddness(survey: Survey, stride: Excerpt, move: str) -> float:
    cost = 3 * abs(stride.angle) * FPS / len(stride) + 2 * survey.foreign(move, stride.footage)
    if move in PLAIN_GAITS:
        own, twin = (
            vector[:, POINTS]
            for vector in (stride.footage.vector, mirrored_vector(stride.footage.body, stride.footage.vector))
        )
        lopsided = np.linalg.norm(own.mean(0) - twin.mean(0)) + np.linalg.norm(own.std(0) - twin.std(0))
        measures = {name: stride.footage.measures[name].mean(0).max() for name in ("raise", "squat", "bend")}
        raised = max(measures["raise"] - _ARMS_DOWN[lineage(move)[-1]], 0)
        cost += 2 * lopsided + 6 * raised + 5 * max(measures["squat"] - 0.1, 0) + 4 * max(measures["bend"] - 0.15, 0)
    return float(cost)
