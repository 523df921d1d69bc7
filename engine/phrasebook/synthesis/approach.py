"""Reaching one mark, on time. The search finds the turns and the steps, and only the remainder is warped."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..common import Array, PhrasebookError
from ..meaning.lexicon import lexicon, lineage
from ..motion.quaternions import wrapped
from ..plan.plan import Step
from .excerpts import Excerpt
from .marks import FACING, THERE, Mark, is_sitting
from .performing import Performance, Performer, state_at
from .repertoire import LackError
from .scheduling import Schedule
from .settling import Course, Stance
from .tasks import Task

_ROUNDS = 4  # of searching with better amounts
_TRIES = 3  # with other luck
_CURVED, _SWERVED = math.radians(30), math.radians(75)  # a smaller turn is a curve in a short stride, or a long one
_SHARPEST = math.radians(260)  # a second
_UNDER_WAY = 1.7  # times that, where a turn would need a stop
_CURVE = math.radians(18)  # for each leg length of its way
_CLOSE = (0.12, np.radians(15))  # the share of the way, and the angle, that may be left to the warp
_SHORTEST = 1.2  # leg lengths of a start and a stop: a shorter way is made with shorter steps
_LEAP = 2.0  # leg lengths, the longest
_SWIVELLED = math.radians(10)  # a smaller turn on the spot takes no step
_ASIDE = 0.2  # leg lengths
_WIDER = 0.15  # leg lengths
_NEAR = 0.12  # leg lengths that are made up with no step
_GLANCE = np.radians(60)  # within which one who is sitting faces something
_AT_REST = round(0.25 * FPS)  # after the last step, in which the body comes to rest
_LEISURELY = 1.25  # of a leg's own time: more than that is spent waiting
_NO_TRAVEL = "None of these moves travels, so they cannot reach a mark: add one such as a walk."


@dataclass(frozen=True, eq=False)
class Leg:
    """Moves of which the last has a mark or a time to arrive at."""

    steps: Sequence[Step]
    pins: Mapping[int, int]  # as a Schedule's
    mark_from: Callable[[complex], Mark]  # given the place at which the way to it begins
    since: int = 0  # the step that it begins with
    rests: bool = False  # at the mark
    helped: bool = False  # by a walk to a mark, or a wait for the time, that was not asked for


class OutOfTimeError(PhrasebookError):
    def __init__(self, mark: str, seconds: float) -> None:
        super().__init__(f"Reaching {mark} takes about {seconds:.1f} seconds: allow nearer to that.")
        self.mark, self.seconds = mark, seconds


@dataclass(frozen=True)
class _Amounts:
    turn: float = 0  # radians, before the first stride
    way: float | None = None  # leg lengths, of all the strides whose distance is open
    twist: float = 0  # radians, after the last
    wait: float = 0  # seconds


@dataclass(frozen=True, eq=False)
class _Try:
    course: Course
    numbers: list[int | None]  # of the leg's step, for each that was performed
    origin: int  # the frame at which the way begins
    strides: tuple[int, int]  # and those at which its travel begins and ends


class _Miss(NamedTuple):
    course: Course  # bent along its route
    swing: float  # radians, between the way that it sets out and the route
    left: float  # and by which all of it has still to swing round its start
    way: float | None  # that would do better
    far_enough: bool = True


def approached(performer: Performer, leg: Leg, start: Stance) -> Course:
    errors = []
    for luck in range(_TRIES):
        lucky = replace(performer, seed=performer.seed + luck, failed=set())
        try:
            return _Approach(lucky, leg, start, luck).course()
        except PhrasebookError as error:
            errors.append(error)
    raise errors[-1]


def has_open_distance(task: Task) -> bool:
    step = task.want.step
    return task.travels and not (step.distance or step.steps or step.angle or (step.speed and step.seconds))


class _Approach:
    """A turn towards the mark comes before the first stride, and a turn to its facing after the last."""

    def __init__(self, performer: Performer, leg: Leg, start: Stance, tries: int) -> None:
        """After other `tries` it turns sooner and gives a wider berth, and at last it takes any way of sitting down."""
        self.performer, self.start, self.mark = performer, start, leg.mark_from(start.place)
        way = 0 if self.mark.place is None else float(abs(self.mark.place - start.place))
        leaps = leg.helped and way > _NEAR and _leaps(leg.steps[-1])
        if leaps and way > _LEAP:  # it walks up, and leaps the last of the way
            leap = replace(leg.steps[-1], distance=_SHORTEST / performer.metre)
            leg, leaps = replace(leg, steps=[*leg.steps[:-1], leap]), False
        self.leg, self.backs_in = leg, tries + 1 < _TRIES and is_sitting(leg.steps[-1]) and self.mark.heading is not None
        tasks, last = performer.tasks(leg.steps), leg.steps[-1]
        own = [task for task in tasks if task.span >= leg.since]
        moving = [task.span for task in own if task.travels or task.want.before.travels]
        self.open = {task.span for task in own if has_open_distance(task)}
        if leaps:
            moving, self.open = [*moving, len(leg.steps) - 1], self.open or {len(leg.steps) - 1}
        # The steps before which the two turns go.
        self.first, self.last = (moving[0], moving[-1] + 1) if moving else (leg.since, leg.since)
        self.walks = leg.helped and not moving and self.mark.place is not None
        self.is_a_turn = "turn" in lineage(last.move) and last.angle is None and self.mark.heading is not None
        self.turns_first = self.mark.place is None and self.mark.target is not None and not self.is_a_turn
        before = [task.pool[0].closing for task in tasks if task.span < self.first]
        state = before[-1] if before else state_at(performer.opening, -1)
        self.stays_down = bool(state and state.is_down and tasks[-1].pool[0].closing.is_down and not moving)
        self.stays_down &= self.mark.place is None
        curved = min(max(_CURVE * way, _CURVED), _SWERVED) * (_UNDER_WAY if state and state.travels else 1)
        self.berth = _WIDER * tries
        self.least = (_CURVED if tries else curved, _CURVED) if moving or self.walks else (_SWIVELLED, _SWIVELLED)  # of the two turns
        self.stops = leg.rests and tasks[-1].pool[0].closing.travels and not performer.close

    def course(self) -> Course:
        amounts, made = self._refined(self._guess(), {})
        if self.leg.pins:
            number = min(number for number in {*self.leg.pins, len(self.leg.steps)} if number > self.leg.since)
            frame = self.leg.pins.get(number, 0)
            spans, whole = made.course.performance.made.spans, len(made.course.root) - 1
            natural = spans[made.numbers.index(number), 0] if number < len(self.leg.steps) else whole
            if self.leg.helped and frame > _LEISURELY * natural + _AT_REST and not self._goes_on(made):
                amounts = replace(amounts, wait=(frame - (1 + _LEISURELY) / 2 * natural) / FPS)
            try:
                if number in self.leg.pins and frame < natural / 3:
                    raise PhrasebookError("There is too little time.")
                self.performer.failed.clear()
                return self._finished(self._refined(amounts, self.leg.pins)[1])
            except PhrasebookError as error:
                self._finished(made)
                raise OutOfTimeError(self.mark.name, natural / FPS) from error
        return self._finished(made)

    def _goes_on(self, made: _Try) -> bool:
        """Whether a move of the leg can take any time that is left over."""
        pieces = made.course.performance.made.pieces
        cyclic = (made.numbers[p.task.span] for p in pieces if p.task and (p.excerpt.cycle or p.excerpt.holds))
        free = (n for n in cyclic if n is not None and (self.mark.place is None or n < self.leg.since))
        return any(
            not (step.seconds or step.distance or step.steps or step.count)
            for step in map(self.leg.steps.__getitem__, free)
        )

    def _guess(self) -> _Amounts:
        mark, (place, heading) = self.mark, self.start
        if mark.place is None:
            wanted = mark.heading_at(place)
            turn = 0 if wanted is None else float(wrapped(np.array(wanted - heading)))
            way = min(3.5, 0.7 * abs(mark.target - place)) if mark.target is not None and not mark.heading else None
            return _Amounts(turn, way) if self.turns_first else _Amounts(twist=turn)
        sides = np.diff(mark.route(place))
        bearing = np.radians(self.leg.steps[self.first].bearing or 0) * (self.last > self.first)
        wanted, way = mark.heading_at(mark.place), float(np.abs(sides).sum())
        first, last = np.angle(sides[[0, -1]]) - bearing if way > _NEAR else (heading, heading)
        turn, twist = wrapped(np.array([first - heading, 0 if wanted is None else wanted - last])).tolist()
        return _Amounts(turn, way, twist)

    def _refined(self, amounts: _Amounts, pins: Mapping[int, int]) -> tuple[_Amounts, _Try]:
        for round_ in range(_ROUNDS):
            made = self._performed(amounts, pins)
            while self.backs_in and (crooked := _crooked_sitting(made.course)):
                self.performer.failed.add(crooked.key)
                made = self._performed(amounts, pins)
            made, better, near = self._corrected(made, amounts)
            if near or round_ + 1 == _ROUNDS:
                break
            amounts = better
        return amounts, made

    def _corrected(self, made: _Try, amounts: _Amounts) -> tuple[_Try, _Amounts, bool]:
        """Bent along its route; the amounts that would do better; and whether these are near enough."""
        mark = self.leg.mark_from(complex(made.course.traced()[0][made.origin]))
        self.mark = mark = replace(mark, berth=mark.berth + self.berth)
        miss = _Miss(made.course, 0, 0, amounts.way) if mark.place is None else self._miss(made, mark.place, amounts)
        end = miss.course.end
        heading, arrival = mark.heading_at(end.place if mark.place is None else mark.place), end.heading + miss.left
        if heading is None and mark.usual_heading is not None:
            is_near = np.cos(mark.usual_heading - arrival) > np.cos(_CURVED)
            self.mark = replace(mark, heading=mark.usual_heading) if is_near else mark
        twist = 0.0 if heading is None else heading - arrival
        missing = wrapped(np.array([twist, 0] if self.turns_first else [miss.swing, twist]))
        turns = np.array([amounts.turn, amounts.twist])
        least = np.array([self.least[0], _SWIVELLED if self.is_a_turn else self.least[1]])
        taken = np.abs(turns) >= least
        near = miss.far_enough and (np.abs(missing) < np.where(taken, _CLOSE[1], least)).all()
        turn, twist = wrapped(turns * taken + missing).tolist()
        better = _Amounts(turn, miss.way and float(miss.way), twist, amounts.wait)
        return replace(made, course=miss.course), better, bool(near or self.stays_down)

    def _miss(self, made: _Try, place: complex, amounts: _Amounts) -> _Miss:
        course, (first, last), (places, headings) = made.course, made.strides, made.course.traced()
        # What follows the strides, such as sitting down, takes the hips a little further.
        heading, start, tail = self.mark.heading_at(place), places[first], places[-1] - places[last]
        turned = np.angle(place - start) - np.angle(places[-1] - start) if heading is None else heading - headings[-1]
        goal = place - tail * np.exp(1j * turned)
        corners = self.mark.route(start, goal)
        needed, gone = float(np.abs(np.diff(corners)).sum()), places[last] - start
        swing = float(np.angle(corners[1] - start) - (np.angle(gone) if last > first else headings[first]))
        if last == first:
            if needed > THERE and not self.walks:
                raise PhrasebookError(_NO_TRAVEL)
            there = needed <= _NEAR
            return _Miss(course, swing * (not there), swing * (not there), needed, there)
        left = swing
        if (len(corners) > 2 or np.cos(swing) < np.cos(_CLOSE[1])) and needed > 2 * _SHORTEST and self.leg.helped:
            if np.cos(swing) > np.cos(self.least[0]):  # it curves onto the route from the way that it sets out
                ahead = start + 1.5 * course.rounding(first, last) * gone / abs(gone)
                corners = np.r_[start, self.mark.route(ahead, goal)]
            (course, needed), gone = course.bent(corners, first, last), course.way(first, last)[-1]
            left = float(np.angle((goal - start) / (course.traced()[0][last] - start)))
        way = max(amounts.way or 0, _SHORTEST) * needed / max(abs(gone), THERE)
        fixed = max(way, amounts.way or 0) <= _SHORTEST or not (self.open or self.walks)
        return _Miss(course, swing, left, way, fixed or abs(needed / abs(gone) - 1) < _CLOSE[0])

    def _performed(self, amounts: _Amounts, pins: Mapping[int, int]) -> _Try:
        try:
            return self._tried(self._numbered(amounts), pins)
        except LackError:  # with no turns in the library, the strides curve
            if self.first == self.last and not self.walks:
                raise
            return self._tried(self._numbered(replace(amounts, turn=0, twist=0)), pins)

    def _numbered(self, amounts: _Amounts) -> list[tuple[int | None, Step]]:
        """The steps to perform, each with its number in the leg, or None for one that the sentence does not name."""
        steps, metres = list(self.leg.steps), max(amounts.way or 0, _SHORTEST) / self.performer.metre
        for number in self.open if amounts.way is not None else ():
            steps[number] = replace(steps[number], distance=metres / len(self.open))
        before = [Step("stop", "wait", seconds=amounts.wait)] if amounts.wait else []
        before += [_turn(amounts.turn)] * (abs(amounts.turn) >= self.least[0] and not self.stays_down)
        before += [Step("walk", "walk", distance=metres, line="walk")] * (self.walks and (amounts.way or 0) > _NEAR)
        turn = replace(_turn(amounts.twist), path="spot" * (self.leg.rests or self.is_a_turn or self.walks))
        after = [turn] * (abs(amounts.twist) >= self.least[1] and not (self.is_a_turn or self.stays_down))
        if self.is_a_turn:
            turns = abs(amounts.twist) >= _SWIVELLED and not self.stays_down
            own = replace(steps[-1], angle=turn.angle, path="spot") if turns else Step("stop", steps[-1].word)
            steps[-1] = replace(own, seconds=steps[-1].seconds)
        numbered: list[tuple[int | None, Step]] = list(enumerate(steps))
        numbered[self.last : self.last] = [(None, step) for step in after]
        numbered[self.first : self.first] = [(None, step) for step in before]
        return numbered + [(None, Step("stop", "stop"))] * (self.stops and numbered[-1][0] is not None)

    def _tried(self, numbered: list[tuple[int | None, Step]], pins: Mapping[int, int]) -> _Try:
        numbers, steps = [number for number, _ in numbered], [step for _, step in numbered]
        halts = numbers[-1] is None and steps[-1].move == "stop"
        places = {number: new for new, number in enumerate(numbers)} | {len(self.leg.steps): len(steps) - halts}
        ends = {number: frame - _AT_REST * (halts and number == len(self.leg.steps)) for number, frame in pins.items()}
        performance = self.performer.perform(steps, Schedule({places[n]: frame for n, frame in ends.items() if n}))
        if halts:
            performance = _until(performance, int(performance.made.spans[-1, 0]) + _AT_REST)
        made = performance.made
        origin = int(made.spans[places[self.leg.since - 1], 1]) if self.leg.since else 0
        theirs = {
            new
            for new, number in enumerate(numbers)
            if (steps[new].move == "walk" if number is None else self.first <= number < self.last)
        }
        travels = [made.travel(n) for n, piece in enumerate(made.pieces) if piece.task and piece.task.span in theirs]
        strides = (travels[0][0], travels[-1][1]) if travels else (origin, origin)
        return _Try(Course(performance, self.start), numbers, origin, strides)

    def _finished(self, made: _Try) -> Course:
        course, mark = made.course, self.mark
        if self.stays_down:
            if not mark.is_hit(course.traced()[0], course.end.heading, _GLANCE / FACING):
                raise PhrasebookError(f"One who is not standing cannot turn to {mark.name}: stand up first.")
        elif mark.place is not None or mark.heading is not None:
            if mark.place is not None and made.strides[1] > made.strides[0]:
                course = course.shortened(mark.place, *made.strides, _SHORTEST)
            course = course.settled(mark, made.origin)
            if course.sharpest(*made.strides) > _SHARPEST:
                raise PhrasebookError(f"The way to {mark.name} bends too sharply: leave it more room, or go slower.")
            if obstacle := mark.bumped(course.traced()[0][made.origin :]):
                raise PhrasebookError(f'The way to {mark.name} does not clear "{obstacle.name}": leave it more room.')
        return replace(course, performance=_without_help(course.performance, made.numbers))


def _crooked_sitting(course: Course) -> Excerpt | None:
    """The last sitting down, if it comes from the side or turns as it does so, and would pass through a chair's arm."""
    made, (places, headings) = course.performance.made, course.traced()
    for piece, (start, end) in zip(made.pieces[::-1], made.ranges[::-1]):
        if piece.task and piece.task.want.way == "change":
            aside = ((places[end] - places[start]) * np.exp(-1j * headings[end])).imag
            return piece.excerpt if abs(aside) > _ASIDE or abs(headings[end] - headings[start]) > _CURVED else None
    return None


def _leaps(step: Step) -> bool:
    """Whether it is a single move that can go any distance, as a jump can."""
    return "jump" in lineage(step.move) and "distance" in lexicon()[step.move].takes and not step.distance


def _turn(angle: float) -> Step:
    degrees = float(np.degrees(angle))
    return Step("turn", "turn", angle=degrees, line=f"turn {abs(degrees):.0f} degrees")


def _until(performance: Performance, frame: int) -> Performance:
    made, frame = performance.made, min(frame, len(performance.made.track) - 1)
    cut: dict[str, Array] = {name: np.minimum(getattr(made, name), frame) for name in ("ranges", "handovers", "spans")}
    made = replace(made, track=made.track[: frame + 1], durations=made.durations[: frame + 1], **cut)  # type: ignore[arg-type]
    return replace(performance, made=made)


def _without_help(performance: Performance, numbers: Sequence[int | None]) -> Performance:
    """The moves that the sentence does not name have no spans, as links have none."""
    kept = [new for new, number in enumerate(numbers) if number is not None]
    pieces = [
        replace(piece, task=None if (span := numbers[task.span]) is None else replace(task, span=span))
        if (task := piece.task)
        else piece
        for piece in performance.made.pieces
    ]
    made = replace(performance.made, pieces=pieces, spans=performance.made.spans[kept])
    return replace(performance, made=made, layers={kept.index(span): its for span, its in performance.layers.items()})
