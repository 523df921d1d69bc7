"""Lineup: the moves of a leg, with the turns, the walk, the wait and the stop that bring them to its mark."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..body.body import FPS
from ..common import PhrasebookError
from ..meaning.lexicon import lexicon, lineage
from ..meaning.states import State
from ..plan.plan import Step
from .marks import Mark, is_a_stride
from .performing import Performance, Performer, state_at
from .repertoire import LackError
from .scheduling import Schedule
from .tasks import Task

SHORTEST, _STEP = 1.2, 0.4  # leg lengths of a start and a stop, and of a step on the way
NEAR = 0.12  # leg lengths that are made up with no step
CURVED = math.radians(30)  # a smaller turn is a curve in the stride
AT_REST = round(0.25 * FPS)  # after the last step, in which the body comes to rest
_CURVE, _SWERVED = math.radians(18), math.radians(75)  # by which a longer stride may curve for each leg length, at most
_UNDER_WAY = 1.7  # times that, where a turn would need a stop
_SWIVELLED = math.radians(10)  # a smaller turn on the spot takes no step
_LEAP = 2.0  # leg lengths, the longest
_STOP = Step("stop", "stop")


@dataclass(frozen=True, eq=False)
class Leg:
    """Moves of which the last has a mark or a time to arrive at."""

    steps: Sequence[Step]
    pins: Mapping[int, int]  # as a Schedule's
    mark_from: Callable[[complex], Mark]  # given the place at which the way to it begins
    since: int = 0  # the step that it begins with
    rests: bool = False  # at the mark
    helped: bool = False  # by a walk to the mark, or a wait for the time, that was not asked for


@dataclass(frozen=True)
class Amounts:
    turn: float = 0  # radians, before the first stride
    way: float | None = None  # leg lengths, of all the strides whose distance is open
    twist: float = 0  # radians, after the last
    wait: float = 0  # seconds


@dataclass(frozen=True, eq=False)
class Rehearsal:
    performance: Performance
    numbers: list[int | None]  # for each step that was performed, the leg's; None for one that it does not name
    origin: int  # the frame at which the way begins
    strides: tuple[int, int]  # and those at which its travel begins and ends

    def start_of(self, number: int) -> int:
        """The frame at which a step of the leg starts, or for the number after the last, at which all end."""
        made = self.performance.made
        return int(made.spans[self.numbers.index(number), 0]) if number in self.numbers else len(made.track) - 1

    def without_help(self) -> Performance:
        """The moves that the leg does not name have no spans, as links have none."""
        performance, numbers = self.performance, self.numbers
        kept = [new for new, number in enumerate(numbers) if number is not None]
        pieces = [
            replace(piece, task=None if (span := numbers[task.span]) is None else replace(task, span=span))
            if (task := piece.task)
            else piece
            for piece in performance.made.pieces
        ]
        made = replace(performance.made, pieces=pieces, spans=performance.made.spans[kept])
        return replace(performance, made=made, layers={kept.index(n): its for n, its in performance.layers.items()})


def has_open_distance(task: Task) -> bool:
    step = task.want.step
    return task.travels and not (step.distance or step.steps or step.angle or (step.speed and step.seconds))


@dataclass(frozen=True, eq=False)
class Lineup:
    """A turn towards the mark comes before the first stride, and a turn to its facing after the last."""

    performer: Performer
    leg: Leg
    mark: Mark  # as it is from the leg's start
    way: float  # in a straight line from there
    curves: bool  # widely, in place of a turn

    def rehearse(self, amounts: Amounts, pins: Mapping[int, int]) -> Rehearsal:
        if self.walks and is_a_stride(last := self.steps[-1]):
            way_out = "pin a longer result" if last.pin else "add a longer clip of it"
            raise PhrasebookError(f'"{last.word}" has no whole stride with which to go to {self.mark.name}: {way_out}.')
        try:
            return self._performed(self._numbered(amounts), pins)
        except LackError:  # with no turns in the library, the strides curve
            if not (self.moving or self.walks):
                raise
            return self._performed(self._numbered(replace(amounts, turn=0, twist=0)), pins)

    @cached_property
    def steps(self) -> list[Step]:
        """One who has far to go to jump onto a mark walks up, and leaps the last of the way."""
        *earlier, last = self.leg.steps
        far = self._ends_with_a_leap and self.way > _LEAP
        return [*earlier, replace(last, distance=SHORTEST / self.performer.metre) if far else last]

    @cached_property
    def moving(self) -> list[int]:
        """The steps that travel to the mark."""
        tasks = (task for task in self._tasks if task.span >= self.leg.since)
        return [task.span for task in tasks if task.travels or task.want.before.travels] + self._leap

    @cached_property
    def open(self) -> set[int]:
        """Those of them that share the way."""
        return {task.span for task in self._tasks if task.span in self.moving and has_open_distance(task)} or {
            *self._leap
        }

    @property
    def walks(self) -> bool:
        """Whether a walk is added."""
        return self.leg.helped and not self.moving and self.mark.place is not None

    @property
    def is_a_turn(self) -> bool:
        """Whether the last step is itself the turn to the facing."""
        last = self.steps[-1]
        return (
            "turn" in lineage(last.move) and (last.angle is None or last.usual_angle) and self.mark.target is not None
        )

    @property
    def turns_first(self) -> bool:
        """To face a prop, and not to go anywhere."""
        return self.mark.place is None and self.mark.target is not None and not self.is_a_turn

    @property
    def stays_down(self) -> bool:
        down = self._state is not None and self._state.is_down and self._tasks[-1].pool[0].closing.is_down
        return down and not self.moving and self.mark.place is None

    @property
    def shortest(self) -> float:
        """Of the ways that strides are asked for. One that is shorter still is made with shorter steps."""
        flows = (self._state is None or self._state.travels) and self._tasks[-1].travels and not self.leg.rests
        return _STEP if flows else SHORTEST

    @cached_property
    def least(self) -> tuple[float, float]:
        """The angles from which each of the two turns is a move of its own."""
        if not (self.moving or self.walks):
            return _SWIVELLED, _SWIVELLED
        under_way = self._state is not None and self._state.travels
        curved = min(max(_CURVE * self.way, CURVED), _SWERVED) * (_UNDER_WAY if under_way else 1)
        return curved if self.curves else CURVED, _SWIVELLED if self.is_a_turn else CURVED

    @cached_property
    def _tasks(self) -> list[Task]:
        return self.performer.tasks(self.steps)

    @property
    def _ends_with_a_leap(self) -> bool:
        last = self.leg.steps[-1]
        jumps = "jump" in lineage(last.move) and "distance" in lexicon()[last.move].takes and not last.distance
        return jumps and self.leg.helped and self.way > NEAR

    @property
    def _leap(self) -> list[int]:
        return [len(self.steps) - 1] if self._ends_with_a_leap and self.way <= _LEAP else []

    @property
    def _turns_before(self) -> tuple[int, int]:
        """The steps before which the two turns go."""
        return (self.moving[0], self.moving[-1] + 1) if self.moving else (self.leg.since, self.leg.since)

    @cached_property
    def _state(self) -> State | None:
        """Before the first turn."""
        before = [task.pool[0].closing for task in self._tasks if task.span < self._turns_before[0]]
        return before[-1] if before else state_at(self.performer.opening, -1)

    def _numbered(self, amounts: Amounts) -> list[tuple[int | None, Step]]:
        steps, metres = list(self.steps), max(amounts.way or 0, self.shortest) / self.performer.metre
        for number in self.open if amounts.way is not None else ():
            steps[number] = replace(steps[number], distance=metres / len(self.open))
        turns, twists = (
            abs(angle) >= least and not self.stays_down
            for angle, least in zip((amounts.turn, amounts.twist), self.least)
        )
        before = [Step("stop", "wait", seconds=amounts.wait)] if amounts.wait else []
        before += [_turn(amounts.turn, on_the_spot=False)] if turns else []
        if self.walks and (amounts.way or 0) > NEAR:
            before.append(Step("walk", "walk", distance=metres, line="walk"))
        twist = _turn(amounts.twist, self.leg.rests or self.is_a_turn or self.walks)
        if self.is_a_turn:
            own = replace(twist, pin=steps[-1].pin, pace=steps[-1].pace) if twists else Step("stop", steps[-1].word)
            steps[-1] = replace(own, seconds=steps[-1].seconds)
        numbered: list[tuple[int | None, Step]] = list(enumerate(steps))
        first, last = self._turns_before
        numbered[last:last] = [(None, twist)] if twists and not self.is_a_turn else []
        numbered[first:first] = [(None, step) for step in before]
        under_way = numbered[-1][0] is not None and self._tasks[-1].pool[0].closing.travels and not self.is_a_turn
        return [*numbered, (None, _STOP)] if self.leg.rests and under_way and not self.performer.close else numbered

    def _performed(self, numbered: list[tuple[int | None, Step]], pins: Mapping[int, int]) -> Rehearsal:
        numbers, steps, whole = [number for number, _ in numbered], [step for _, step in numbered], len(self.steps)
        halts = steps[-1] is _STOP
        places = {number: new for new, number in enumerate(numbers)} | {whole: len(steps) - halts}
        schedule = Schedule({places[n]: frame - AT_REST * (halts and n == whole) for n, frame in pins.items() if n})
        performance = self.performer.perform(steps, schedule)
        if halts:
            performance = _until(performance, int(performance.made.spans[-1, 0]) + AT_REST)
        made, (first, last) = performance.made, self._turns_before
        origin = int(made.spans[places[self.leg.since - 1], 1]) if self.leg.since else 0
        going = [step.move == "walk" if number is None else first <= number < last for number, step in numbered]
        travels = [made.travel(n) for n, piece in enumerate(made.pieces) if piece.task and going[piece.task.span]]
        return Rehearsal(performance, numbers, origin, (travels[0][0], travels[-1][1]) if travels else (origin, origin))


def _turn(angle: float, on_the_spot: bool) -> Step:
    degrees = math.degrees(angle)
    return Step("turn", "turn", angle=degrees, path="spot" * on_the_spot, line=f"turn {abs(degrees):.0f} degrees")


def _until(performance: Performance, frame: int) -> Performance:
    made = performance.made
    frame = min(frame, len(made.track) - 1)
    made = replace(
        made,
        track=made.track[: frame + 1],
        durations=made.durations[: frame + 1],
        ranges=made.ranges.clip(max=frame),
        handovers=made.handovers.clip(max=frame),
        spans=made.spans.clip(max=frame),
    )
    return replace(performance, made=made)
