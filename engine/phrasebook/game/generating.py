"""A loop from words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.rig import Rig
from ..common import PhrasebookError, Span
from ..index.index import Index
from ..meaning.lexicon import lexicon
from ..plan.plan import Plan, Step
from ..synthesis.cues import cue_of, performances
from ..synthesis.generate import check_shot, perform_plan
from ..synthesis.method import METHOD
from ..synthesis.planning import Planner
from ..synthesis.production import metre_of
from ..synthesis.repertoire import Repertoire
from ..synthesis.results import Generated
from ..synthesis.settings import Shot
from ..synthesis.tasks import single_steps
from ..synthesis.understanding import plan_for
from .closing import met
from .cycles import Cycle, one_cycle
from .laps import Lap
from .loops import brought_round, from_the_origin, loop_clip
from .settings import LOOPING
from .strides import Stride, is_final, laps_in, timed

_HELD = 3.0  # seconds of a posture, where none are given


def generate_loop(index: Index, text: str, rig: Rig, seed: int, shot: Shot) -> Generated:
    return loop_of_plan(index, plan_for(index, text, shot).strictly(), rig, seed, shot)


def loop_of_plan(index: Index, plan: Plan, rig: Rig, seed: int, shot: Shot) -> Generated:
    made, lap, even = performed_loop(index, plan, rig, seed, shot)
    motion = loop_clip(lap, metre_of(rig, shot.metre), shot.in_place, even).motion
    cues = tuple(cue_of(step, shot, seed, number) for number, step in enumerate(performances(plan.steps)))
    return replace(made, motion=motion, loop=True, in_place=shot.in_place, cues=cues)


def performed_loop(index: Index, plan: Plan, rig: Rig, seed: int, shot: Shot) -> tuple[Generated, Lap, bool]:
    """What it was made from, the loop, and whether that goes in a straight line at one pace."""
    steps = single_steps(plan.steps)
    check_shot(shot, steps, rig)
    if len(steps) == 1 and (cycle := one_cycle(index, plan, rig, seed, shot)):
        lap = _gone_round(cycle, steps[0], shot, metre_of(rig, shot.metre))
        return replace(cycle.made, spans=[Span(steps[0].word, 0, lap.frames + 1)]), lap, True
    shot, only = replace(shot, loop=True, in_place=False), steps[0] if len(steps) == 1 else None
    if only and (found := _posture_held(index, plan, rig, seed, shot)):
        return replace(found[0], spans=[Span(only.word, 0, found[1].frames + 1)]), found[1], True
    if only and only.seconds and not shot.seconds:  # the way back to its start is part of that time
        shot = replace(shot, seconds=only.seconds + (only.hold or 0))
        plan = replace(plan, steps=(replace(only, seconds=None, hold=None),))
    made = perform_plan(index, plan, rig, seed, shot)
    lap, keyed = Lap.of(made.motion, rig), {index.names[clip] for clip in index.keyed}
    as_drawn = all(source.clip in keyed for span in made.sources for source in span) and is_final(lap)
    # An animator's clip may open with a snap, which is no kink to smooth away.
    lap = met(lap) if as_drawn and abs(lap.way) < LOOPING.same else _closed_as_asked(lap, steps)
    if only and _steps_along(only):
        lap = from_the_origin(Stride(lap, 0).played(shot.fps or FPS))
        return replace(made, spans=[Span(only.word, 0, lap.frames + 1)]), lap, False
    return made, from_the_origin(lap) if abs(lap.way) > LOOPING.stays else lap, False


def _posture_held(index: Index, plan: Plan, rig: Rig, seed: int, shot: Shot) -> tuple[Generated, Lap] | None:
    """A loop of "sit" stays seated. One of "sit down" sits down and gets up."""
    step, fps = plan.steps[0], shot.fps or FPS
    tasks = Planner(Repertoire.of(index, METHOD), metre_of(rig, shot.metre)).tasks([step])
    if not step.move or lexicon()[step.move].kind != "posture" or step.clip:
        return None
    if drawn := next((task.pool[0] for task in tasks if task.pool[0].drawing and task.pool[0].steady), None):
        middle = replace(step, clip=index.in_take(*drawn.key)[0], seconds=step.seconds or step.hold, hold=None)
        return performed_loop(index, replace(plan, steps=(middle,)), rig, seed, shot)[:2]
    if tasks[0].want.way != "change":
        return None
    seconds = shot.seconds or step.seconds or step.hold or _HELD
    steps = (
        replace(step, seconds=None, hold=None, meanwhile=None),
        replace(step, seconds=seconds + LOOPING.settling, hold=None),
    )
    made = perform_plan(index, replace(plan, steps=steps), rig, seed, Shot(fps, shot.variety, metre=shot.metre))
    lap = brought_round(Lap.of(made.motion[-max(round(seconds * fps), 4) - 1 :], rig), 0, travels=False)
    last = {name: getattr(made, name)[-1:] for name in ("sources", "labels")}
    return replace(made, phrases=(step.line,), cues=made.cues[:1], **last), from_the_origin(lap)


def _closed_as_asked(lap: Lap, steps: Sequence[Step]) -> Lap:
    """It turns and travels only as its steps say. A word of the user's own says what its clips do."""
    turn = float(np.radians(sum(step.angle or 0 for step in steps)))
    own = any(not step.move or step.clip for step in steps)
    if own and abs(lap.turn - turn) > LOOPING.twist and abs(lap.way) > LOOPING.stays:
        turn = lap.turn
    goes = any(map(_goes, steps)) or abs(lap.way) > LOOPING.slowest * lap.seconds * (1 if own else 2)
    circles = abs(turn) > np.pi and abs(np.sin(turn / 2)) < LOOPING.same
    near = LOOPING.stays + circles * 0.15 * np.abs(np.diff(lap.places)).sum()
    asked = len(steps) == 1 and steps[0].distance and not circles
    return brought_round(lap, turn, bool(asked) or (goes and abs(lap.way) > near))


def _goes(step: Step) -> bool:
    said = step.distance or step.steps or step.bearing is not None
    return step.path != "spot" and bool(said or _steps_along(step))


def _steps_along(step: Step) -> bool:
    return bool(step.move) and "steps" in lexicon()[step.move].takes


def _gone_round(cycle: Cycle, step: Step, shot: Shot, metre: float) -> Lap:
    """As often as the step's amounts ask for."""
    lap, fps, seconds = cycle.lap, shot.fps or FPS, shot.seconds or step.seconds
    drawing = cycle.excerpt.drawing
    if not (drawing.travels if drawing else abs(lap.way) > LOOPING.slowest * lap.seconds or _goes(step)):
        return timed(brought_round(lap, 0, False, cycle.drawn), fps, seconds, step.count)
    stride = Stride.of(
        lap, None if step.either_side or step.bearing is None else float(np.radians(step.bearing)), cycle.drawn
    )
    if (step.steps or 0) % 2:
        raise PhrasebookError(
            f"A loop ends on the foot that it starts on, and cannot take {step.steps} steps: make them even."
        )
    natural, laps = abs(stride.lap.way), step.steps and step.steps // 2
    if step.speed and step.distance and not seconds:
        seconds = step.distance / step.speed
    if not (way := (step.distance or (step.speed or 0) * (seconds or 0)) * metre):
        way = (step.speed or 0) * metre * timed(lap, fps, None, laps).seconds
    if way:
        laps = laps or laps_in(way / natural * lap.seconds, lap)
        if not LOOPING.strides[0] <= way / laps / natural <= LOOPING.strides[1]:
            raise PhrasebookError(
                f"The loop covers about {laps * natural / metre:.1f} m, and not {way / metre:.1f}: change its distance."
            )
        stride = stride.covering(way / laps)
    return stride.played(fps, seconds, laps)
