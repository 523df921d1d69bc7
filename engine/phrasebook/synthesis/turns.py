"""Finding one turn of about the right size, on the spot or on the move."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import TURN, lower_body_columns
from ..meaning.figure import averaged
from ..meaning.states import State
from ..motion.sampling import runs
from .beats import OF_THE_BODY
from .excerpts import Excerpt
from .places import Places, Survey
from .stillness import unease
from .wants import Want

_READ = 40
_MARGIN, _CONTEXT = round(0.6 * FPS), round(1.5 * FPS)
_TURNING, _LEAST = 0.3, np.radians(20)  # radians a second, and in all
_PACES = {State.STANDING: 0.15, State.RUNNING: 2.8}  # metres a second through the turn; a walker's is about 1


def find_turns(survey: Survey, want: Want, places: Places) -> list[Excerpt]:
    measured = survey.stretches(survey.widened(places, _MARGIN // 2))
    costs = 2 * np.abs(np.log((np.radians(np.abs(measured.turn)) + 0.1) / abs(want.angle)))
    costs += 2.5 * np.abs(measured.pace - _PACES.get(want.before, 1)) + 3 * survey.likelihood("striking", places)
    turns = filter(None, map(_turn_in, survey.read(places, costs, _READ, _CONTEXT)))
    return [
        turn.costing(2 * survey.foreign(want.step.move, turn.footage))
        for turn in {one.key: one for one in turns}.values()
    ]


def _turn_in(around: Excerpt) -> Excerpt | None:
    """All of the turning to one side that its core holds most of."""
    rates = averaged(around.footage.vector[:, TURN], 0.5)
    turning = np.vstack([runs(rates > _TURNING), runs(rates < -_TURNING)]).tolist()
    if not turning:
        return None
    start, end = max(
        turning, key=lambda run: abs(rates[max(run[0], around.core[0]) : min(run[1], around.core[1])].sum())
    )
    turn = around.cut(start - _MARGIN, end + _MARGIN, (start, end))
    if abs(turn.angle) < _LEAST or turn.footage.beats.within(OF_THE_BODY):
        return None
    apex = int(np.abs(turn.footage.turned - turn.footage.turned[turn.core[0]] - turn.angle / 2).argmin())
    cut_short = abs(rates[0]) * (start == 0) + abs(rates[-1]) * (end == len(rates))
    # A plain turn leaves the arms and the trunk as it found them.
    first, last = turn.footage.vector[[0, -1]][:, ~lower_body_columns(turn.footage.body)]
    return replace(
        turn,
        handover=apex,
        cost=float(
            1.5 * np.linalg.norm(last - first) + unease(turn.footage).mean() + 0.5 * (end - start) / FPS + cut_short
        ),
    )
