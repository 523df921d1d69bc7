"""Moves with marks and times, performed one leg after another, each from where the last has ended."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..body.body import FPS
from ..common import Array, PhrasebookError
from ..plan.plan import Step
from .approach import OutOfTimeError, approached
from .edges import CONTEXT
from .lineup import Leg
from .marks import Mark, goal_of, has_mark, is_a_stride, mark_of
from .performing import Performance, Performer
from .scenery import Scenery
from .scheduling import Schedule
from .settling import Course, Stance
from .surfaces import as_points
from .track import TURN, Track

_MOST_HURRIED = 0.6  # of the time that legs take by themselves
_BESIDE = 1.5  # leg lengths


@dataclass(frozen=True, eq=False)
class Blocking:
    """What a run of moves has to meet."""

    steps: Sequence[Step]
    scenery: Scenery
    pins: Mapping[int, float]  # as a Staging's
    frame_at: Callable[[float], float]  # the scene's frame at such a second
    following: Step | None = None  # the move after the last
    mark: Mark | None = None  # of the whole. If the last move has its own, only the heading counts, and as a wish


def way_to(steps: Sequence[Step], number: int) -> int:
    """The step with which the way to a step's mark begins: the last stride before it that may go any distance."""
    goal = goal_of(steps[number])
    for earlier in range(number, -1, -1) if goal else ():
        step, its = steps[earlier], goal_of(steps[earlier])
        if earlier < number and has_mark(step) and not (its and goal and its.prop == goal.prop and is_a_stride(step)):
            break
        if is_a_stride(step):
            return earlier if earlier == number or not (step.distance or step.steps or step.angle) else number
    return number


def mark_for(steps: Sequence[Step], number: int, scenery: Scenery, following: Step | None, start: complex) -> Mark:
    """With the way that the moves before it take, where they are bound for the same prop."""
    earlier = [
        place for step in steps[way_to(steps, number) : number] for place in step.places if place != goal_of(step)
    ]
    step = replace(steps[number], places=(*earlier, *steps[number].places))
    return mark_of(step, scenery, start, _runs_on_into(following))


def _runs_on_into(step: Step | None) -> bool:
    return is_a_stride(step) or bool(step and step.on_the_move)


def leg_ends(steps: Sequence[Step]) -> list[int]:
    """The steps that have a mark or a time, but for those on the way to a later one's mark."""
    passed = {earlier for number in range(len(steps)) for earlier in range(way_to(steps, number), number)}
    return [n for n, step in enumerate(steps) if (has_mark(step) or step.arrives is not None) and n not in passed]


def performed(performer: Performer, blocking: Blocking, start: Stance, hurried: bool = False) -> Course:
    """Where a leg is short of time, those before it that have no time of their own are `hurried` alike."""
    steps, ends = blocking.steps, leg_ends(blocking.steps)
    edges, course, began = sorted({0, *(end + 1 for end in ends), len(steps)}), None, {0: 0.0}
    for first, last in itertools.pairwise(edges):
        try:
            new = _next_leg(performer, blocking, first, last, course, start)
        except OutOfTimeError as error:
            if last - 1 not in ends:
                raise
            needed = began[first] + error.since + error.seconds
            if not (hurried or error.since) and (pins := _shared_out(blocking.pins, began, needed)):
                with suppress(PhrasebookError):
                    return performed(performer, replace(blocking, pins=pins), start, hurried=True)
            raise OutOfTimeError(error.doing, error.seconds, until=blocking.frame_at(needed)) from error
        if last - 1 in ends:  # it has arrived only once it has stopped and turned
            new.performance.made.spans[-1, 1] = len(new.root) - 1
        course = _chained(course, new) if course else new
        began[last] = (len(course.root) - 1) / FPS
    assert course
    spans = course.performance.made.spans
    _check_origins(blocking, course.traced()[0][[0, *spans[:-1, 1]]])
    for number, step in enumerate(steps[:-1]):
        if step.arrives is not None and number not in ends:
            spans[number, 1] = spans[number + 1, 0]
        elif step.arrives is None and number + 1 in {*edges} & {*blocking.pins}:
            spans[number + 1, 0] = spans[number, 1]
    return course


def _next_leg(
    performer: Performer, blocking: Blocking, first: int, last: int, so_far: Course | None, start: Stance
) -> Course:
    began = len(so_far.root) - 1 if so_far else 0
    pins = {n - first: round(second * FPS) - began for n, second in blocking.pins.items() if first < n <= last}
    performer = replace(performer, close=performer.close if last == len(blocking.steps) else None, failed=set())
    if so_far:
        places, headings = so_far.traced()
        opening = so_far.performance.made.track[-CONTEXT:].performed(headings[-CONTEXT], as_points(places[-CONTEXT]))
        performer, start = replace(performer, opening=opening), Stance(places[-1], opening.heading[-1])
    if leg := _leg(blocking, first, last, pins):
        return approached(performer, leg, start)
    return Course(performer.perform(blocking.steps[first:last], Schedule(pins)), start)


def _shared_out(pins: Mapping[int, float], began: Mapping[int, float], needed: float) -> dict[int, float] | None:
    """With a pin for each leg since the last that has one, so that the next, which `needed` longer, can be met."""
    last, given = max(n for n in began if not n or n in pins), pins[min(n for n in pins if n > max(began))]
    share = (given - began[last]) / (needed - began[last])
    more = {n: began[last] + share * (second - began[last]) for n, second in began.items() if n > last}
    return dict(sorted((more | dict(pins)).items())) if more and _MOST_HURRIED < share < 1 else None


def _check_origins(blocking: Blocking, starts: Array) -> None:
    """Only the first move can start wherever it says."""
    for step, start in zip(blocking.steps, starts):
        for thing in (blocking.scenery.things[place.prop] for place in step.places if place.relation == "from"):
            if (thing.footprint.distance(start) if thing.footprint else abs(thing.place - start)) > _BESIDE:
                raise PhrasebookError(f'"{step.word}" does not start at "{thing.name}": put a move to there before it.')


def _leg(blocking: Blocking, first: int, last: int, pins: Mapping[int, int]) -> Leg | None:
    steps, final = blocking.steps[first:last], last == len(blocking.steps)
    following, whole = blocking.following if final else blocking.steps[last], blocking.mark if final else None
    if not has_mark(steps[-1]):
        if whole:
            return Leg(steps, pins, lambda _: whole)
        return None if steps[-1].arrives is None else Leg(steps, pins, lambda _: Mark(""), len(steps) - 1, helped=True)
    own = partial(mark_for, steps, len(steps) - 1, blocking.scenery, following)

    def mark_from(start: complex) -> Mark:
        return replace(own(start), usual_heading=whole.heading if whole else None)

    goal, faces = goal_of(steps[-1]), own(0j).heading is not None
    passes = _runs_on_into(following) if following else goal and goal.relation in ("through", "past")
    solid = goal and goal.relation == "to" and blocking.scenery.things[goal.prop].footprint
    rests = bool(goal and (faces or solid or not passes))
    return Leg(steps, pins, mark_from, way_to(steps, len(steps) - 1), rests, helped=True)


def _chained(first: Course, second: Course) -> Course:
    """The second's first frame stands for the first's last."""
    one, two, frames = first.performance, second.performance, len(first.root) - 1
    root = first.root[:-1].copy()
    root[-1, TURN] += (second.start.heading - first.end.heading) * FPS
    track = Track.chained([replace(one.made.track[:-1], root=root), two.made.track])
    steps = len(one.made.spans)
    pieces = [replace(p, task=p.task and replace(p.task, span=p.task.span + steps)) for p in two.made.pieces]
    made = replace(
        one.made,
        track=track,
        pieces=[*one.made.pieces, *pieces],
        ranges=np.vstack([one.made.ranges, two.made.ranges + frames]),
        handovers=np.vstack([one.made.handovers, two.made.handovers + frames]),
        spans=np.vstack([one.made.spans, two.made.spans + frames]),
        durations=np.ones(len(track)),
    )
    layers = {**one.layers, **{span + steps: its for span, its in two.layers.items()}}
    whole: Performance = replace(one, made=made, layers=layers, notes=(*one.notes, *two.notes))
    return Course(whole, first.start)
