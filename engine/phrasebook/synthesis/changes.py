"""Finding real motion from one state to another: starts, stops, sitting down, getting up."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import HEIGHT
from ..meaning.figure import averaged
from ..meaning.network import RATE, WINDOW
from ..meaning.states import State
from ..motion.sampling import rate_of_change, runs
from .beats import OF_THE_BODY
from .excerpts import ASKEW, STILL, Excerpt
from .places import Places, Survey
from .stillness import resting, unease

_READ = 16
_LONGEST_OF_GAIT, _LONGEST_OF_POSTURE = 1.2, 8  # seconds between the two states
_MARGIN, _STAYING = 1.4, 4  # seconds that are kept of a state, and of a posture that is come to
_CALM = 0.5  # leg lengths a second, of the body and limbs together, from which a stop has ended
_SETTLED = 0.08  # leg lengths a second, of the hips' height
_CHAIR, _FLAT = 0.55, 0.12  # leg lengths from the ankles up to the hips
_NOT_SO = 3.5  # the cost from which a posture is not the one that it looks like
_UPRIGHT = [state for state in State if state == State.STANDING or state.travels]
PLAYED_BACKWARDS = "The library has no motion from {} to {}, so the opposite is played backwards: add a clip of it."


def places_between(survey: Survey, before: State, after: State) -> Places:
    """From the last window in one state to the first in the other. A change of posture may start or end in any gait."""
    edges, states = survey.state_runs
    of_posture = not {before, after} <= {*_UPRIGHT}
    starting, ending = (
        np.isin(list(State), _UPRIGHT if of_posture and s in _UPRIGHT else s)[states] for s in (before, after)
    )
    marked = np.flatnonzero((starting | ending) & survey.lasting_runs)
    pairs = starting[marked[:-1]] & ending[marked[1:]]
    starts, ends = edges[marked[:-1][pairs] + 1] - 1, edges[marked[1:][pairs]] + 1
    one_clip = np.searchsorted(survey.firsts, starts, "right") == np.searchsorted(survey.firsts, ends - 1, "right")
    kept = one_clip & (ends - starts - 2 <= RATE * (_LONGEST_OF_POSTURE if of_posture else _LONGEST_OF_GAIT))
    room = np.minimum(np.diff(edges) / RATE, 1)
    costs = 2 - room[marked[:-1][pairs]] - room[marked[1:][pairs]]
    costs += (0.1 if of_posture else 1) * (ends - starts - 2) / RATE
    return survey.places_of(starts[kept], ends[kept], costs[kept])


def find_changes(survey: Survey, before: State, after: State, places: Places) -> list[Excerpt]:
    of_posture = not {before, after} <= {*_UPRIGHT}
    ranking = np.zeros(len(places))
    if survey.human and len(places):
        wide = survey.widened(places, round(0.8 * FPS))
        ranking = np.abs(survey.stretches(wide).turn) / 40 + (
            0 if of_posture else 4 * survey.likelihood("striking", wide)
        )
    found = []
    for around in survey.read(places, ranking, _READ, round((_STAYING if of_posture else _MARGIN) * FPS)):
        core = (around.core[0] + WINDOW // 2, around.core[1] + 1 - WINDOW // 2)
        change = (_of_posture if of_posture else _of_gait)(
            around.cut(0, len(around), (core[0], max(core))), before, after
        )
        footage, cost = change.footage, 1.5 * abs(change.angle)
        if not survey.human:
            found.append(change.costing(cost))
        elif of_posture and (footage.beats["jump"] or change.tumbles or State.RUNNING in footage.states):
            continue
        elif of_posture:
            cost += unease(footage)[0 if before in _UPRIGHT else -1] + 0.5 * abs(change.offset)
            if (bad := _bad_rest(survey, change, after)) < _NOT_SO or places.labelled:
                found.append(change.costing(cost + bad))
        elif not footage.beats.within(OF_THE_BODY) and abs(change.angle) < ASKEW:
            found.append(change.costing(cost + unease(footage).mean() + 3 * survey.foreign("walk", footage)))
    return found


def _bad_rest(survey: Survey, change: Excerpt, posture: State) -> float:
    """A squat can look like sitting, and a push-up like lying. A seat is best at a chair's height."""
    if posture == State.LYING:
        return float(15 * max(change.footage.vector[change.core[1], HEIGHT] - _FLAT, 0))
    if posture == State.KNEELING:
        return float(4 * (1 - survey.likelihood("kneel", Places.of(change.footage[change.core[1] :]))[0]))
    if posture != State.SITTING:
        return 0
    seen = survey.likelihood("sit", Places.of(change.footage[change.core[1] :]))[0]
    return float(4 * (1 - seen) + 6 * abs(change.footage.vector[change.core[1], HEIGHT] - _CHAIR))


def reversed_changes(changes: list[Excerpt], before: State, after: State) -> list[Excerpt]:
    """Those from `after` to `before`, for a library that has none the right way round."""
    note, found = PLAYED_BACKWARDS.format(before.words, after.words), []
    for change in changes:
        back = change.cut(0, change.core[1] + round(_MARGIN * FPS), change.core).played_backwards()
        found.append(replace(resting(back, back.core[1], len(back) - 1), shortfall=note, cost=back.cost + 1))
    return found


def _extent(around: Excerpt, frame: int, states: Collection[State]) -> tuple[int, int]:
    """The run of frames in these states that a frame lies in."""
    spans = runs(np.isin(around.footage.states, list(states)))
    return next(((a, b) for a, b in spans.tolist() if a <= frame < b), (frame, frame + 1))


def _of_gait(around: Excerpt, before: State, after: State) -> Excerpt:
    start, end = around.core
    change = around.cut(_extent(around, start, [before])[0], _extent(around, end, [after])[1], around.core)
    # The travel of a stop is that of the move before it, and a start's is that of the move after.
    calm, frame = np.flatnonzero(change.footage.bustle < _CALM), sum(change.core) // 2
    if not after.travels:
        frame = calm[calm >= change.core[1]].min(initial=len(change) - 1)
    elif not before.travels:
        frame = calm[calm <= change.core[0]].max(initial=0)
    return replace(change, handover=int(frame))


def _of_posture(around: Excerpt, before: State, after: State) -> Excerpt:
    start, end = around.core
    first = _extent(around, start, _UPRIGHT if before in _UPRIGHT else [before])[0]
    last = _extent(around, end, _UPRIGHT if after in _UPRIGHT else [after])[1]
    settled = np.flatnonzero(np.abs(averaged(rate_of_change(around.footage.vector[:, HEIGHT]) * FPS, 0.3)) < _SETTLED)
    start = max(settled[settled <= start].max(initial=0), first)
    end = min(settled[settled >= end].min(initial=len(around) - 1), last - 1)
    margin = round(_MARGIN * FPS)
    change = around.cut(max(first, start - margin), last if after.is_down else min(last, end + margin), (start, end))
    if not after.is_down:
        return change

    # It rests where it first is still, right down, and unless it lies, sitting up.
    staying = change.footage[change.core[1] :]
    slump = staying.measures["bend"][:, 0] if "bend" in staying.measures and after != State.LYING else 0
    unrest = staying.bustle + 6 * staying.vector[:, HEIGHT] + 2 * slump + 0.15 * np.arange(len(staying)) / FPS
    calm = change.core[1] + int(unrest.argmin())
    still = [run for run in runs(change.footage.bustle <= STILL).tolist() if run[0] <= calm < run[1]]
    first, last = (calm, still[0][1] - 1) if still else (calm, calm)
    return resting(change, first, last).costing(2 * max(change.footage.bustle[calm] - STILL, 0))
