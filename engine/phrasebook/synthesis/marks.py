"""Ending on a mark, or at a path's end. The search finds the turns and the steps, and only the remainder is warped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy

from ..body.body import FPS
from ..body.rig import Rig
from ..common import Array, PhrasebookError
from ..motion.sampling import smoothed
from ..plan.plan import Step
from .performing import Performance, Performer
from .repertoire import LackError
from .scheduling import Schedule
from .settings import Shot
from .steering import Path, distance_travelled
from .track import FORWARD, SIDEWAYS, TURN

_ROUNDS = 4  # of searching with better amounts
_CURVED, _TURNED = np.radians(30), np.radians(4)  # a smaller turn is a curve in the stride; with no stride, none
_CLOSE = (0.12, np.radians(15))  # the share of the way, and the angle, that may be left to the warp
_MOST_STRETCHED = 0.35
_MOST_CURVED = np.radians(120)  # a second
_THERE = 0.03  # leg lengths


@dataclass(frozen=True)
class Mark:
    """From where and how the motion starts."""

    place: complex | None  # leg lengths ahead, and as the imaginary part, to the left
    heading: float | None  # radians to the left

    @classmethod
    def of(cls, shot: Shot, rig: Rig, heading: float, position: Array) -> "Mark":
        place = turn = None
        if shot.to is not None:
            left, _, ahead = rig.upright_places(np.asarray(shot.to, float)) - position
            place = complex(ahead, left) * np.exp(-1j * heading)
        if shot.facing is not None:
            left, up, ahead = rig.upright_places(np.asarray(shot.facing, float))
            if np.hypot(left, ahead) <= 1e-3 * abs(up):
                raise PhrasebookError("The facing points nowhere along the ground: give a direction that does.")
            turn = float(np.arctan2(left, ahead)) - heading
        return cls(place, turn)


def onto_mark(performer: Performer, steps: Sequence[Step], schedule: Schedule, mark: Mark) -> Performance:
    return _in_time(_Approach(performer, steps, mark).performance, performer, schedule, "the mark")


def to_the_end(performer: Performer, steps: Sequence[Step], schedule: Schedule, path: Path) -> Performance:
    """With the moves that travel going on until the path ends, unless the sentence says how far or how long."""
    first = performer.perform(steps, Schedule())
    ways = {span: way for span, way in _free_ways(first, steps).items() if not steps[span].seconds}
    if not ways:
        return performer.perform(steps, schedule)
    short = path.length - distance_travelled(first.made.track.performed(0, np.zeros(3)))
    longer = _going(steps, ways, max(1 + short / sum(ways.values()), 0.05), performer.metre)
    return _in_time(partial(performer.perform, longer), performer, schedule, "the path's end")


def _in_time(
    perform: Callable[[Schedule], Performance], performer: Performer, schedule: Schedule, goal: str
) -> Performance:
    try:
        return perform(schedule)
    except PhrasebookError as error:
        if not schedule.pins:
            raise
        performer.failed.clear()
        seconds = len(perform(Schedule()).made.track) / FPS
        raise PhrasebookError(f"Reaching {goal} takes about {seconds:.1f} seconds: allow nearer to that.") from error


def _free_ways(performance: Performance, steps: Sequence[Step]) -> dict[int, float]:
    """By step, the leg lengths of each stride whose distance the sentence leaves open."""
    places, ways = _course(performance)[0], {}
    for number, piece in enumerate(performance.made.pieces):
        if piece.task and piece.task.travels:
            step, (start, end) = steps[piece.task.span], performance.made.travel(number)
            if not (step.distance or step.steps or step.angle or (step.speed and step.seconds)):
                ways[piece.task.span] = float(abs(places[end] - places[start]))
    return ways


def _going(steps: Sequence[Step], ways: dict[int, float], scale: float, metre: float) -> list[Step]:
    return [replace(step, distance=scale * ways[n] / metre) if n in ways else step for n, step in enumerate(steps)]


class _Approach:
    """A turn towards the mark comes before the first stride, and a turn to its facing after the last."""

    def __init__(self, performer: Performer, steps: Sequence[Step], mark: Mark) -> None:
        self.performer, self.steps, self.mark = performer, list(steps), mark
        self.first = performer.perform(steps, Schedule())
        tasks = [piece.task for piece in self.first.made.pieces if piece.task]
        moving = [task.span for task in tasks if task.travels or task.want.before.travels]
        self.places = (moving[0], moving[-1] + 1) if moving else (0, 0)  # among the steps, of the two turns
        self.least, self.ways = _CURVED if moving else _TURNED, _free_ways(self.first, steps)

    def performance(self, schedule: Schedule) -> Performance:
        turns, scale, made = np.zeros(2), 1.0, self.first
        for _ in range(_ROUNDS):
            places, headings = _course(made)
            wanted = self.mark.place if self.mark.place is not None else places[-1]
            stretch, swing = self._shortfall(places[-1], wanted)
            twist = 0.0 if self.mark.heading is None else self.mark.heading - headings[-1] - swing
            missing, taken = _wrapped(np.array([swing, twist])), np.abs(turns) >= self.least
            near = np.abs(missing) < np.where(taken, _CLOSE[1], self.least)
            if made is not self.first and abs(stretch) < _CLOSE[0] and near.all():
                break
            scale, turns = max(scale * (1 + stretch), 0.05), _wrapped(turns * taken + missing)
            made = self._performed(scale, turns, schedule)
        return _settled(made, self.mark)

    def _shortfall(self, reached: complex, wanted: complex) -> tuple[float, float]:
        """The share by which the free strides must grow, and the angle by which all must swing round the start."""
        if abs(wanted - reached) < _THERE:
            return 0, 0
        if self.least == _TURNED:
            raise PhrasebookError("None of these moves travels, so they cannot reach a mark: add one such as a walk.")
        return (abs(wanted) / max(abs(reached), _THERE) - 1) * bool(self.ways), float(np.angle(wanted / (reached or 1)))

    def _performed(self, scale: float, turns: Array, schedule: Schedule) -> Performance:
        steps = _going(self.steps, self.ways, scale, self.performer.metre)
        numbered: list[tuple[int | None, Step]] = list(enumerate(steps))
        for place, angle in reversed(list(zip(self.places, np.degrees(turns).tolist()))):
            if abs(angle) >= np.degrees(self.least):
                numbered.insert(place, (None, Step("turn", "turn", angle=angle, line=f"turn {abs(angle):.0f} degrees")))
        try:
            return _performed_with_turns(self.performer, numbered, schedule)
        except LackError:  # with no turns in the library, the strides curve
            return self.performer.perform(steps, schedule)


def _performed_with_turns(
    performer: Performer, numbered: list[tuple[int | None, Step]], schedule: Schedule
) -> Performance:
    """The turns that the sentence does not name have no spans, as links have none."""
    numbers = [number for number, _ in numbered]
    kept = [new for new, number in enumerate(numbers) if number is not None]
    pins = {[*kept, len(numbers)][number]: frame for number, frame in schedule.pins.items() if number}
    performance = performer.perform([step for _, step in numbered], Schedule(pins))
    pieces = [
        replace(piece, task=None if (span := numbers[task.span]) is None else replace(task, span=span))
        if (task := piece.task)
        else piece
        for piece in performance.made.pieces
    ]
    made = replace(performance.made, pieces=pieces, spans=performance.made.spans[kept])
    return replace(performance, made=made, layers={kept.index(span): its for span, its in performance.layers.items()})


def _course(performance: Performance, root: Array | None = None) -> tuple[Array, Array]:
    """The place and the heading of each frame."""
    root = performance.made.track.root if root is None else root
    headings = performance.sway + np.r_[0, root[:-1, TURN].cumsum()] / FPS
    return np.r_[0, ((root[:, FORWARD] + 1j * root[:, SIDEWAYS]) * np.exp(1j * headings))[:-1].cumsum()] / FPS, headings


def _wrapped(radians: Array) -> Array:
    return np.asarray(np.angle(np.exp(1j * radians)))


def _settled(performance: Performance, mark: Mark) -> Performance:
    """With a little more turning early and late, and longer or shorter steps, so that it ends just on the mark."""
    made, root = performance.made, performance.made.track.root
    speeds = smoothed(np.hypot(root[:, FORWARD], root[:, SIDEWAYS]), 0.2 * FPS)
    stepping = smoothed(1.0 - made.track.standing.min(1, initial=True), 0.1 * FPS) + (not made.track.body.legs)
    effort = (speeds + np.abs(smoothed(root[:, TURN], 0.2 * FPS))) * np.minimum(2 * stepping, 1) + 1e-4
    done = speeds.cumsum() / (speeds.sum() + 1e-9)
    early, late = (
        effort * np.exp(-5 * share) * FPS / (effort * np.exp(-5 * share))[:-1].sum() for share in (done, 1 - done)
    )

    def changed(amounts: Array) -> Array:
        new = root.copy()
        new[:, TURN] += amounts[0] * early + amounts[1] * late
        new[:, [FORWARD, SIDEWAYS]] *= 1 + amounts[2] * np.minimum(speeds, 1)[:, None]
        return new

    def misses(amounts: Array) -> Array:
        places, headings = _course(performance, changed(amounts))
        away = 0j if mark.place is None else places[-1] - mark.place
        askew = 0 if mark.heading is None else _wrapped(headings[-1] - mark.heading)
        return np.array([away.real, away.imag, askew, *(amounts * 1e-2)])

    most = min(_MOST_CURVED / max(early.max(), late.max()), np.pi) + _CLOSE[1]
    limits = np.array([most, most, _MOST_STRETCHED])
    solved = scipy.optimize.least_squares(misses, np.zeros(3), bounds=(-limits, limits))
    if np.hypot(*solved.fun[:2]) > _THERE or abs(solved.fun[2]) > _TURNED:
        raise PhrasebookError(
            "These moves cannot end on the mark with real steps: move it, or leave out their distances."
        )
    return replace(performance, made=replace(made, track=replace(made.track, root=changed(solved.x))))
