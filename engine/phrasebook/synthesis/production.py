"""Production: all that the moves of one shot share, and the performing of any run of them on the rig."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..body.body import FPS, LEG_METRES, BodyMotion
from ..body.rig import Rig
from ..body.root_motion import root_stilled, travel_on_root
from ..common import PhrasebookError, Span
from ..index.index import Index
from ..language.limits import MAX_FRAMES
from ..motion.motion import Motion
from ..plan.plan import Step
from .crediting import notes_on, sources_of, symbols_of
from .edges import Edge, edge_of
from .finishing import eased_from
from .legs import Blocking, mark_for, performed
from .marks import Mark, goal_of, has_mark, is_a_stride, is_sitting
from .method import Method
from .paths import to_the_end
from .performing import Performance, Performer
from .realising import Staging, keeps_its_root, realised
from .repertoire import Repertoire
from .results import Generated
from .scenery import Scenery, Seat
from .scheduling import Schedule
from .settings import Shot
from .settling import Course, Stance
from .steering import Path, ending_at
from .surfaces import as_points, on_floor
from .terrain import on_ground, on_seats
from .track import Track

_PLAUSIBLE = (0.15, 3.0)  # metres of thigh and shin
_CUSHION, _FLOOR = 0.2, 3.5  # leg lengths high, and wide
_ENTERING = 1.4  # leg lengths from a door, before one makes for somewhere else
_SAME_END = (0.05, np.radians(6))  # leg lengths and radians, by which a move that has a mark may be steered off it


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Of a run of moves that is only a part of its shot."""

    began: float = 0  # seconds into the shot
    following: Step | None = None
    close: Motion | None = None  # that it leads into, wherever that then has to be
    aims: bool = False  # whether its strides make for where the close is now


@dataclass(frozen=True, eq=False)
class Production:
    repertoire: Repertoire
    rig: Rig
    scenery: Scenery
    seats: tuple[Seat, ...]

    @classmethod
    def of(cls, index: Index, steps: Sequence[Step], rig: Rig, shot: Shot, method: Method) -> "Production":
        places = [place for step in steps for place in step.places]
        if places and (shot.loop or shot.in_place or shot.path is not None):
            raise PhrasebookError(
                f'Motion that loops, stays in place or follows a path cannot also make for "{places[0].prop}": '
                "choose one."
            )
        trodden = [
            goal.prop for step in steps if (goal := goal_of(step)) and goal.relation == "on" and not is_sitting(step)
        ]
        shot = replace(shot, ground=None) if shot.loop or shot.in_place else shot
        scenery = Scenery.of(shot if places or shot.to is not None else replace(shot, props={}), rig, trodden)
        seats = [goal.prop for step in steps if (goal := goal_of(step)) and is_sitting(step)]
        seats += [place.prop for place in steps[0].places if place.relation == "from" and steps[0].move == "stand up"]
        return cls(Repertoire.of(index, method), rig, scenery, tuple(scenery.things[name].seat for name in seats))

    def perform(self, steps: Sequence[Step], seed: int, shot: Shot, around: Surroundings = Surroundings()) -> Generated:
        """With no cues. Times in the steps are from the start of the whole shot, and those in `shot` from its own."""
        rig, fps, steps = self.rig, shot.fps or FPS, [*map(self._as_low_as_its_seat, steps)]
        (opening, level), (close, _) = self.edge(shot.after, at_end=True), self.edge(around.close, at_end=False)
        # With no variety there is one performance, whatever the seed.
        luck = seed % 2**64 * (shot.variety > 0)
        performer = Performer(
            self.repertoire, rig, metre_of(rig, shot.metre), shot.variety, luck, opening, close, shot.loop
        )
        start = Stance(complex(on_floor(opening.root[-1])), opening.heading[-1]) if opening else self.start(steps)
        if not opening and steps[0].places and steps[0].places[0].relation == "from":
            level = self.scenery.things[steps[0].places[0].prop].floor
        pins = _pins(steps, shot, around.began)
        path = None if shot.path is None else Path(rig.upright_places(np.asarray(shot.path, float)))
        if path:
            schedule = Schedule({number: round(second * FPS) for number, second in pins.items()})
            performance = to_the_end(performer, steps, schedule, path)
        else:
            performance = self._onto_marks(performer, steps, start, pins, shot, around)
        check_frames((len(performance.made.track) - 1) / FPS, fps)
        onto = partial(self._onto_scenery, level=level) if self.scenery.ground or self.seats else None
        stays = shot.in_place and (rig.root is None or bool(close))
        arrivals = {n: pins.pop(n + 1) for n, step in enumerate(steps[:-1]) if step.arrives is not None}
        staging = Staging(start.heading, as_points(start.place), fps, pins, stays, path, onto, arrivals)
        motion, bones, edges = realised(performer, performance, steps, staging)
        as_drawn = keeps_its_root(performer, performance, staging, motion)
        if shot.after is not None and not path:
            motion = eased_from(motion, shot.after[-1:])
        return Generated(
            motion,
            [Span(step.word, first, max(last, first + 1)) for step, (first, last) in zip(steps, edges.tolist())],
            tuple(step.line for step in steps),
            bones,
            seed,
            notes_on(self.repertoire, performance),
            shot.in_place,
            shot.loop,
            symbols_of(self.repertoire, performance),
            sources_of(self.repertoire, performance),
            shot.metre,
            tuple(step.gist for step in steps),
            as_drawn=as_drawn,
        )

    def _as_low_as_its_seat(self, step: Step) -> Step:
        """To sit on a rug or a cushion is to sit on the floor, and a floor is no place to go to."""
        thing = self.scenery.things[goal.prop] if (goal := goal_of(step)) and is_sitting(step) else None
        if thing and thing.surface and (thing.seat.top or thing.floor) - thing.floor < _CUSHION:
            is_a_floor = np.ptp(thing.surface.triangles[..., ::2], axis=(0, 1)).min() > _FLOOR
            return replace(step, move="sit on floor", label=None, own=None, places=() if is_a_floor else step.places)
        return step

    def _onto_marks(
        self,
        performer: Performer,
        steps: Sequence[Step],
        start: Stance,
        pins: dict[int, float],
        shot: Shot,
        around: Surroundings,
    ) -> Performance:
        close, fps = performer.close, shot.fps or FPS
        end = Stance(complex(on_floor(close.root[0])), close.heading[0]) if close else None
        mark = Mark("where it ended", *end) if end and around.aims else None
        mark = Mark.of_shot(shot, self.rig, self.scenery) if shot.to is not None or shot.facing is not None else mark
        if _only_enters(steps):
            steps = [replace(steps[0], distance=_ENTERING / performer.metre), *steps[1:]]
        first_frame = shot.first_frame + around.began * fps
        blocking = Blocking(steps, self.scenery, pins, lambda at: first_frame + at * fps, around.following, mark)
        course = performed(performer, blocking, start)
        return _steered(course, end, has_mark(steps[-1])) if end and not shot.in_place else course.performance

    def start(self, steps: Sequence[Step]) -> Stance:
        """At the origin; or at the prop that the first move comes from, and facing the way that it will go."""
        if not (origins := [place.prop for place in steps[0].places if place.relation == "from"]):
            return Stance(0j, self.rig.facing)
        thing = self.scenery.things[origins[0]]
        place = thing.seat.place if steps[0].move == "stand up" else thing.place
        heading = self.rig.facing if thing.front is None else thing.front
        going = int(_only_enters(steps))
        if goal_of(steps[going]):
            mark = mark_for(steps, going, self.scenery, None, place)
            heading = float(np.angle(mark.route(place)[1] - place)) - np.radians(steps[0].bearing or 0)
        return Stance(place, heading)

    def edge(self, motion: Motion | None, at_end: bool) -> Edge:
        return edge_of(motion, self.rig, self.scenery.ground, at_end)

    def _onto_scenery(self, flat: BodyMotion, level: float) -> BodyMotion:
        motion = on_ground(flat, self.rig, self.scenery.ground, level) if self.scenery.ground else flat
        return on_seats(motion, self.rig, self.seats, (motion.root - flat.root)[:, 1]) if flat.body.is_human else motion


def with_root_motion(made: Generated, rig: Rig, shot: Shot, before: Motion | None = None) -> Generated:
    """A root bone carries the travel, or in place, stays still."""
    motion = made.motion if made.as_drawn else travel_on_root(made.motion, rig, shot.loop, shot.after, before)
    return replace(made, motion=root_stilled(motion, rig) if shot.in_place and rig.root is not None else motion)


def metre_of(rig: Rig, metre: float | None) -> float:
    """In leg lengths."""
    plausible = metre and _PLAUSIBLE[0] <= rig.leg_length / metre <= _PLAUSIBLE[1]
    return metre / rig.leg_length if metre and plausible else 1 / LEG_METRES


def check_frames(seconds: float, fps: float) -> None:
    if seconds * fps > MAX_FRAMES:
        raise PhrasebookError(
            f"{seconds:.0f} seconds at {fps:g} fps are past the limit of {MAX_FRAMES:,} frames: "
            "lower the frame rate, or ask for less."
        )


def _only_enters(steps: Sequence[Step]) -> bool:
    """Whether the first move comes from a prop, and leaves it to the next to say where to."""
    first = steps[0]
    said = first.distance or first.seconds or first.steps or first.arrives or has_mark(first)
    return is_a_stride(first) and bool(first.places) and not said and len(steps) > 1 and has_mark(steps[1])


def _pins(steps: Sequence[Step], shot: Shot, began: float) -> dict[int, float]:
    """The second at which a step starts, or for the number after the last, at which all end."""
    pins = dict(enumerate(shot.starts or ())) | ({} if shot.seconds is None else {len(steps): shot.seconds})
    for number, step in enumerate(steps):
        if (
            step.arrives is not None
            and abs(pins.setdefault(number + 1, step.arrives - began) + began - step.arrives) > 0.02
        ):
            raise PhrasebookError(f'"{step.word}" is given one time to end at, and the timing another: keep one.')
    return dict(sorted(pins.items()))


def _steered(course: Course, end: Stance, marked: bool) -> Performance:
    """Onto the very place and heading at which the motion that follows begins, if it comes near to them."""
    performance, (place, heading) = course.performance, course.end
    if marked and (abs(place - end.place) > _SAME_END[0] or np.cos(heading - end.heading) < np.cos(_SAME_END[1])):
        return performance
    body = performance.made.track.performed(course.start.heading, as_points(course.start.place))
    steered = ending_at(body, end.heading, as_points(end.place))
    if steered is body or not performance.carries_on:
        return performance
    return replace(performance, made=replace(performance.made, track=Track.of(steered)))
