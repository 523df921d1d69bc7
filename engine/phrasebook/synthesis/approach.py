"""Reaching one mark, on time. The search finds the turns and the steps, and only the remainder is warped."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..common import PhrasebookError
from ..motion.quaternions import wrapped
from .excerpts import Excerpt
from .lineup import AT_REST, CURVED, NEAR, SHORTEST, Amounts, Leg, Lineup, Rehearsal
from .marks import FACING, THERE, is_sitting
from .performing import Performer
from .settling import Course, Stance

_ROUNDS = 4  # of searching with better amounts
_TRIES = 3  # with other luck
_CLOSE = (0.12, math.radians(15))  # the share of the way, and the angle, that may be left to the warp
_SHARPEST = math.radians(260)  # a second
_WIDER = 0.15  # leg lengths that each try keeps further off an obstacle
_ASIDE = 0.2  # leg lengths that sitting down may go to one side
_GLANCE = math.radians(60)  # within which one who is sitting faces something
_TOWARDS = (3.5, 0.7)  # leg lengths that a walk towards something goes, and at most what share of the way
_HURRIED, _LEISURELY = 0.7, 1.25  # of a leg's own time: less is hopeless, and more is spent waiting


class OutOfTimeError(PhrasebookError):
    def __init__(
        self, doing: str, seconds: float, since: float = 0, hopeless: bool = False, until: float | None = None
    ) -> None:
        """`since` is the second of the leg at which that begins, and `until` the scene's frame at which it ends."""
        frame = "" if until is None else f", until frame {until:.0f}"
        super().__init__(f"{doing} takes about {seconds:.1f} seconds{frame}: allow nearer to that.")
        self.doing, self.seconds, self.since, self.hopeless = doing, seconds, since, hopeless


class _Miss(NamedTuple):
    course: Course  # bent along its route
    swing: float = 0  # radians, between the way that it sets out and the route
    left: float = 0  # and by which all of it has still to swing round its start
    way: float | None = None  # that would do better
    far_enough: bool = True


def approached(performer: Performer, leg: Leg, start: Stance) -> Course:
    """After a failure it turns sooner and gives a wider berth, and at last it takes any way of sitting down."""

    def course(tries: int) -> Course:
        return _Approach(replace(performer, seed=performer.seed + tries, failed=set()), leg, start, tries).course()

    for tries in range(_TRIES - 1):
        try:
            return course(tries)
        except PhrasebookError as error:
            if isinstance(error, OutOfTimeError) and error.hopeless:
                raise
    return course(_TRIES - 1)


class _Approach:
    def __init__(self, performer: Performer, leg: Leg, start: Stance, tries: int) -> None:
        self.performer, self.leg, self.start, self.tries = performer, leg, start, tries
        self.mark = mark = leg.mark_from(start.place)
        way = 0 if mark.place is None else float(abs(mark.place - start.place))
        self.lineup = Lineup(performer, leg, mark, way, curves=not tries)
        self.backs_in = tries + 1 < _TRIES and is_sitting(leg.steps[-1]) and mark.heading is not None

    def course(self) -> Course:
        amounts, free = self._refined(self._guess(), {})
        *earlier, last = self.leg.steps
        ending = len(free.performance.made.track) - 1 - free.performance.made.spans[free.numbers.index(len(earlier)), 1]
        if last.seconds and self.leg.helped and 0 < 2 * ending / FPS < last.seconds:  # they include coming to rest
            leg = replace(self.leg, steps=[*earlier, replace(last, seconds=last.seconds - ending / FPS)])
            self.lineup = replace(self.lineup, leg=leg)
            amounts, free = self._refined(amounts, {})
        if not self.leg.pins:
            return self._finished(free)
        # The frames that each part between two pins is given, and those that it takes by itself.
        numbers, frames = np.array([(0, 0), *sorted(self.leg.pins.items())]).T
        given, natural = np.diff(frames), np.diff([0, *map(free.start_of, numbers[1:])]).clip(1)
        own = min(int(np.searchsorted(numbers[1:], self.leg.since, "right")), len(given) - 1)
        spare, timed = given[own] - natural[own], any(self.leg.steps[n].seconds for n in self.lineup.moving)
        usable = 0 if timed or self.tries else (_LEISURELY - 1) * natural[own]  # by going slower
        if self.leg.helped and spare > usable + AT_REST and not self._goes_on(free):
            amounts = replace(amounts, wait=float(spare - usable / 2) / FPS)

        def late(part: int) -> OutOfTimeError:
            goes = part == own and (self.mark.place is not None or self.mark.heading is not None)
            doing = f"Reaching {self.mark.name}" if goes else f'"{self.leg.steps[numbers[part + 1] - 1].line}"'
            return OutOfTimeError(
                doing, natural[part] / FPS, frames[part] / FPS, given[part] < _HURRIED * natural[part]
            )

        if (given < _HURRIED / 2 * natural).any():
            raise late(int((given / natural).argmin()))
        self.performer.failed.clear()
        try:
            return self._finished(self._refined(amounts, self.leg.pins)[1])
        except PhrasebookError as error:
            self._finished(free)  # which fails too, if time is not the trouble
            steps = enumerate(self.leg.steps[: numbers[-1]])
            blamed = [int(sum(numbers[1:] <= n)) for n, step in steps if f'"{step.word}"' in str(error)] or [own]
            raise late(blamed[(given / natural)[blamed].argmin()]) from error

    def _goes_on(self, made: Rehearsal) -> bool:
        """Whether a move of the leg can take any time that is left over."""
        pieces = made.performance.made.pieces
        cyclic = (made.numbers[p.task.span] for p in pieces if p.task and (p.excerpt.cycle or p.excerpt.holds))
        free = (self.leg.steps[n] for n in cyclic if n is not None and (self.mark.place is None or n < self.leg.since))
        return any(not (step.seconds or step.distance or step.steps or step.count) for step in free)

    def _guess(self) -> Amounts:
        mark, (place, heading), moving = self.mark, self.start, self.lineup.moving
        if mark.place is None:
            wanted = mark.heading_at(place)
            turn = 0 if wanted is None else float(wrapped(np.array(wanted - heading)))
            if not self.lineup.turns_first or mark.target is None:
                return Amounts(twist=turn)
            nears = np.cos((mark.heading or 0) + np.radians(self.leg.steps[-1].bearing or 0)) > 0
            way = min(_TOWARDS[0], _TOWARDS[1] * abs(mark.target - place))
            return Amounts(turn, way if nears and not self.leg.steps[-1].seconds else None)
        sides = np.diff(mark.route(place))
        bearing = np.radians(self.leg.steps[moving[0]].bearing or 0) if moving else 0
        wanted, way = mark.heading_at(mark.place), float(np.abs(sides).sum())
        first, last = np.angle(sides[[0, -1]]) - bearing if way > NEAR else (heading, heading)
        turn, twist = wrapped(np.array([first - heading, 0 if wanted is None else wanted - last])).tolist()
        return Amounts(turn, way, twist)

    def _refined(self, amounts: Amounts, pins: Mapping[int, int]) -> tuple[Amounts, Rehearsal]:
        for rounds in range(_ROUNDS):
            made = self.lineup.rehearse(amounts, pins)
            while self.backs_in and (crooked := _crooked_sitting(Course(made.performance, self.start))):
                self.performer.failed.add(crooked.key)
                made = self.lineup.rehearse(amounts, pins)
            made, better = self._corrected(made, amounts)
            if not better or rounds + 1 == _ROUNDS:
                break
            amounts = better
        return amounts, made

    def _corrected(self, made: Rehearsal, amounts: Amounts) -> tuple[Rehearsal, Amounts | None]:
        """Bent along its route; and unless these are near enough, the amounts that would do better."""
        course = Course(made.performance, self.start)
        mark = self.leg.mark_from(complex(course.traced()[0][made.origin]))
        self.mark = mark = replace(mark, berth=mark.berth + _WIDER * self.tries)
        miss = _Miss(course, way=amounts.way) if mark.place is None else self._miss(course, made, mark.place, amounts)
        end = miss.course.end
        heading, arrival = mark.heading_at(end.place if mark.place is None else mark.place), end.heading + miss.left
        if heading is None and mark.usual_heading is not None and np.cos(mark.usual_heading - arrival) > np.cos(CURVED):
            self.mark = replace(mark, heading=mark.usual_heading)
        twist = 0.0 if heading is None else heading - arrival
        missing = wrapped(np.array([twist, 0] if self.lineup.turns_first else [miss.swing, twist]))
        turns = np.array([amounts.turn, amounts.twist])
        taken = np.abs(turns) >= self.lineup.least
        near = miss.far_enough and (np.abs(missing) < np.where(taken, _CLOSE[1], self.lineup.least)).all()
        turn, twist = wrapped(turns * taken + missing).tolist()
        better = None if near or self.lineup.stays_down else Amounts(turn, miss.way, twist, amounts.wait)
        return replace(made, performance=miss.course.performance), better

    def _miss(self, course: Course, made: Rehearsal, place: complex, amounts: Amounts) -> _Miss:
        (first, last), (places, headings), lineup = made.strides, course.traced(), self.lineup
        # What follows the strides, such as sitting down, takes the hips a little further.
        heading, start, tail = self.mark.heading_at(place), places[first], places[-1] - places[last]
        turned = np.angle(place - start) - np.angle(places[-1] - start) if heading is None else heading - headings[-1]
        goal = place - tail * np.exp(1j * turned)
        corners = self.mark.route(start, goal)
        needed, chord = float(np.abs(np.diff(corners)).sum()), places[last] - start
        swing = left = float(np.angle(corners[1] - start) - (np.angle(chord) if last > first else headings[first]))
        if last == first:
            if needed > THERE and not lineup.walks:
                raise PhrasebookError(
                    "None of these moves travels, so they cannot reach a mark: add one such as a walk."
                )
            return _Miss(course, swing, swing, needed, far_enough=False) if needed > NEAR else _Miss(course, way=needed)
        gone = max(float(abs(chord)), THERE)
        factor, curves = needed / gone, len(corners) > 2 or (self.leg.helped and np.cos(swing) < np.cos(_CLOSE[1]))
        if curves and needed > 2 * SHORTEST:
            if np.cos(swing) > np.cos(lineup.least[0]):  # it curves onto the route from the way that it sets out
                corners = np.r_[start, self.mark.route(start + 1.5 * course.rounding(first, last) * chord / gone, goal)]
            (course, factor), left = course.bent(corners, first, last), 0
        way = max(amounts.way or 0, lineup.shortest) * factor
        fixed = max(way, amounts.way or 0) <= lineup.shortest or not (lineup.open or lineup.walks)
        return _Miss(course, swing, left, way, fixed or abs(factor - 1) < _CLOSE[0])

    def _finished(self, made: Rehearsal) -> Course:
        course, mark = Course(made.performance, self.start), self.mark
        if self.lineup.stays_down:
            if not mark.is_hit(course.traced()[0], course.end.heading, _GLANCE / FACING):
                raise PhrasebookError(f"One who is not standing cannot turn to {mark.name}: stand up first.")
        elif mark.target is not None and abs(mark.target - course.end.place) < 2 * NEAR:
            raise PhrasebookError(f"The character stands on {mark.name}, and cannot face it: move it further off.")
        elif mark.place is not None or mark.heading is not None:
            if mark.place is not None and not mark.via and made.strides[1] > made.strides[0]:
                course = course.shortened(mark.place, *made.strides, self.lineup.shortest)
            course = course.settled(mark, made.origin)
            if self.leg.helped and course.sharpest(*made.strides) > _SHARPEST:
                raise PhrasebookError(f"The way to {mark.name} bends too sharply: leave it more room, or go slower.")
            if obstacle := mark.bumped(course.traced()[0][made.origin :]):
                raise PhrasebookError(f'The way to {mark.name} does not clear "{obstacle.name}": leave it more room.')
        return replace(course, performance=replace(made, performance=course.performance).without_help())


def _crooked_sitting(course: Course) -> Excerpt | None:
    """The last sitting down, if it comes from the side or turns as it does so, and would pass through a chair's arm."""
    made, (places, headings) = course.performance.made, course.traced()
    for piece, (start, end) in zip(made.pieces[::-1], made.ranges[::-1]):
        if piece.task and piece.task.want.way == "change" and not piece.task.want.step.pin:
            aside = ((places[end] - places[start]) * np.exp(-1j * headings[end])).imag
            return piece.excerpt if abs(aside) > _ASIDE or abs(headings[end] - headings[start]) > CURVED else None
    return None
