"""Finding one whole performance of a move that has a beginning and an end."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import POINTS
from ..common import Array
from ..meaning.lexicon import lexicon
from ..meaning.states import State
from ..motion.sampling import runs
from .beats import LEVELS, OF_THE_BODY, Beat, beat_of, unasked_in
from .cycles import with_cycles
from .excerpts import Excerpt, Key
from .likeness import ARM_RAISED, NOT_IT, doubt, oddness
from .places import Places, Survey
from .stillness import resting, without_idling
from .wants import Want

_READ = 24
_MARGIN, _CONTEXT = round(0.8 * FPS), round(2 * FPS)
_LONGEST, _LONGEST_UNLABELLED = round(8 * FPS), round(5 * FPS)
_SLACK = round(2 * FPS)  # by which a label may be longer than its beat, and still be all one move
_NO_CYCLE = 1.5  # the cost of a move such as waving that is not seen to go round
_BOTH = 0.55  # of what the busier limb does


def find_acts(survey: Survey, want: Want, places: Places) -> list[Excerpt]:
    move = want.step.move
    if not beat_of(move) and places.labelled:
        places = _parted(survey, move, places)
    if not lexicon()[move].happens_once:
        places = places.tiled(_LONGEST if places.labelled else _LONGEST_UNLABELLED)
    found: dict[Key, Excerpt] = {}
    for around in survey.read(places, _unlikeliness(survey, want, places), _READ, _CONTEXT):
        for act in _beats_in(around, move, places.labelled) if beat_of(move) else _whole(around, move, places.labelled):
            if State.ALOFT not in (act.opening, act.closing) or lexicon()[move].kind != "one-off":
                found.setdefault(act.key, act)
    acts = [act.costing(oddness(survey, act, move)) for act in list(found.values())[: 2 * _READ]]
    if lexicon()[move].kind == "cycle":
        ways = (one for act in acts for one in with_cycles(act))
        acts = [replace(one, breaks_off=not one.steady, cost=one.cost + _NO_CYCLE * (not one.cycle)) for one in ways]
    doubts = [doubt(survey, act, move) for act in acts]
    return [act.costing(min(its, NOT_IT) / 2) for act, its in zip(acts, doubts) if places.labelled or its < NOT_IT]


def side_of(excerpt: Excerpt, part: str) -> str:
    """The hand or foot that does the most in its core, or both."""
    measures, (limbs, raised) = excerpt.middle.measures, ("legs", "kick") if part == "legs" else ("arms", "raise")
    left, right = (measures[limbs] + 3 * measures[raised].clip(0)).mean(0)
    return "both" if min(left, right) > _BOTH * max(left, right) else "left" if left > right else "right"


def _parted(survey: Survey, move: str, labels: Places) -> Places:
    """A long label in which the recogniser sees a one-off, as each of those."""
    long = (labels.ends - labels.starts > _LONGEST_UNLABELLED) & lexicon()[move].happens_once
    if not long.any():
        return labels
    seen = survey.recognised(move)
    seen = seen[seen.touching(np.column_stack([labels.starts, labels.ends])[long])]
    kept = labels[~long | ~labels.touching(np.column_stack([seen.starts, seen.ends]))]
    return replace(
        labels,
        starts=np.r_[kept.starts, seen.starts],
        ends=np.r_[kept.ends, seen.ends],
        costs=np.r_[kept.costs, seen.costs],
    )


def _unlikeliness(survey: Survey, want: Want, places: Places) -> Array:
    step, measured = want.step, survey.stretches(survey.widened(places, _MARGIN // 2))
    costs = np.abs(np.abs(measured.turn) - np.degrees(abs(want.angle))) / 60
    if want.before.travels:
        costs += np.abs(measured.pace - (3 if want.before == State.RUNNING else 1.2))
    elif step.bearing is not None or want.reach:
        costs += np.abs(np.abs(measured.bearing) - abs(step.bearing or 0)) / 45 + 2 * np.maximum(0.5 - measured.pace, 0)
    else:
        costs += 2 * measured.pace
    return np.asarray(costs)


def _beats_in(around: Excerpt, move: str, labelled: bool) -> list[Excerpt]:
    name, (start, end) = beat_of(move), around.core
    levels, found = LEVELS[name], []
    beats = _merged(around.footage.beats[name])
    others = [*beats, *(beat for other in unasked_in(move) for beat in around.footage.beats[other])]
    inside = [beat for beat in beats if start <= beat.peak <= end]
    for beat in inside:
        rivals = [other for other in others if other is not beat]
        if any(beat.start <= other.peak < beat.end for other in rivals) or beat.end - beat.start > _LONGEST:
            continue
        first = max([0, *(min(other.end, beat.start) for other in rivals if other.peak < beat.peak)])
        last = min([len(around), *(max(other.start, beat.end) for other in rivals if other.peak > beat.peak)])
        hurried = 0.5 if State(around.footage.states[beat.peak]) == State.RUNNING else 1
        core = (beat.start - round(hurried * levels.before * FPS), beat.end + round(hurried * levels.after * FPS))
        cramped = (
            (max(first - core[0], 0) + max(core[1] - last, 0)) / FPS + (beat.start == 0) + (beat.end == len(around))
        )
        if labelled and len(inside) == 1 and hurried == 1:
            whole = without_idling(around).core
            if whole[1] - whole[0] < core[1] - core[0] + _SLACK:
                core = (min(core[0], whole[0]), max(core[1], whole[1]))
        first, last = max(first, core[0] - _MARGIN), min(last, core[1] + _MARGIN)
        act = around.cut(first, last, core).costing(4 * cramped)
        side = beat.side if beat.side or "side" not in lexicon()[move].takes else side_of(act, lexicon()[move].part)
        rest = act.core[1] if name == "jump" else beat.peak - first
        found.append(replace(act, side=side, size=beat.size / levels.full, rest=(rest, rest)))
    return found


def _merged(beats: list[Beat]) -> list[Beat]:
    """Those of the two limbs that peak together, as one."""
    merged: list[Beat] = []
    for beat in beats:
        if (
            merged
            and (last := merged[-1]).side != beat.side
            and beat.start < last.peak
            and last.start < beat.peak < last.end
        ):
            merged[-1] = last._replace(end=max(last.end, beat.end), side="both")
        else:
            merged.append(beat)
    return merged


def _whole(around: Excerpt, move: str, labelled: bool) -> list[Excerpt]:
    entry = lexicon()[move]
    start, end = (without_idling(around) if labelled and entry.kind != "posture" else around).core
    if not labelled:  # the recogniser's range is the height of the move, and an arm has to get there and back
        raised = (
            runs(around.footage.measures["raise"].max(1) > ARM_RAISED) if entry.part == "arms" else np.empty((0, 2))
        )
        start = min([start, *(a for a, b in raised if a < start < b and start - a < _MARGIN)]) - _MARGIN // 5
        end = max([end, *(b for a, b in raised if a < end < b and b - end < _MARGIN)]) + _MARGIN // 5
    if end - start > 1.5 * _LONGEST or (not labelled and around.footage.beats.within(unasked_in(move), start, end)):
        return []
    others = [beat for name in (*OF_THE_BODY, "punch", "raise") for beat in around.footage.beats[name]]
    first = max([start - _MARGIN, *(min(beat.end, start) for beat in others if beat.peak < start and beat.end < end)])
    last = min(
        [end + _MARGIN, *(max(beat.start, end + 1) for beat in others if beat.peak > end and beat.start > start)]
    )
    act = around.cut(first, last, (start, end))
    if entry.kind == "posture":
        act = replace(resting(act, *act.core), breaks_off=True)
    elif entry.happens_once:  # it is kept up, if that is asked for, where it is furthest from how it began
        away = np.linalg.norm(act.middle.vector[:, POINTS] - act.middle.vector[0, POINTS], axis=1)
        act = replace(act, rest=(act.core[1] if act.closing.is_down else act.core[0] + int(away.argmax()),) * 2)
    side = side_of(act, entry.part) if {"side", "support"} & entry.takes else ""
    return [replace(act, side=side)]
