"""Mark: where a move ends and how it then faces, from what its words say of the props."""

from dataclasses import dataclass

import numpy as np

from ..body.rig import Rig
from ..common import Array, PhrasebookError
from ..meaning.lexicon import lexicon, lineage
from ..motion.quaternions import wrapped
from ..plan.plan import Place, Step
from .routes import CLEARANCE, Footprint, route
from .scenery import Scenery, Thing, heading_of
from .settings import Shot
from .surfaces import on_floor

GOALS = ("to", "on", "through", "past")  # the relations that say where a move ends
THERE, FACING = 0.03, np.radians(4)  # leg lengths and radians, within which a mark is hit
_BEFORE = 0.5  # leg lengths from a solid to the hips of one who has come up to it
_BERTH = 0.5  # by which a run keeps further off
_BEYOND = 1.0  # by which one goes on through a door


@dataclass(frozen=True, eq=False)
class Mark:
    name: str  # as a message calls it
    place: complex | None = None
    heading: float | None = None
    target: complex | None = None  # that it faces from wherever it ends, or with a `heading`, is turned by that from
    via: tuple[complex, ...] = ()
    obstacles: tuple[Footprint, ...] = ()
    berth: float = 0  # leg lengths by which it keeps further off them than a walk needs to
    usual_heading: float | None = None  # that it takes if it comes near to it anyway

    @classmethod
    def of_shot(cls, shot: Shot, rig: Rig, scenery: Scenery) -> "Mark":
        heading = None if shot.facing is None else heading_of(shot.facing, rig)
        if shot.facing is not None and heading is None:
            raise PhrasebookError("The facing points nowhere along the ground: give a direction that does.")
        place = None if shot.to is None else complex(on_floor(rig.upright_places(np.asarray(shot.to, float))))
        return cls("the mark", place, heading, obstacles=scenery.obstacles)

    def route(self, start: complex, end: complex | None = None) -> Array:
        """To its place, or to one that is just short of it."""
        end = self.place if end is None else end
        return route(
            [start, *self.via, start if end is None else end], [one.grown(self.berth) for one in self.obstacles]
        )

    def heading_at(self, place: complex) -> float | None:
        return self.heading if self.target is None else float(np.angle(self.target - place)) + (self.heading or 0)

    def is_hit(self, places: Array, heading: float, leeway: float = 1) -> bool:
        """By a course of the hips that ends with this heading."""
        wanted = self.heading_at(complex(places[-1]))
        return bool(
            (self.place is None or abs(places[-1] - self.place) < leeway * THERE)
            and (wanted is None or abs(wrapped(np.array(heading - wanted))) < leeway * FACING)
            and all(np.abs(places - place).min() < CLEARANCE for place in self.via)
            and not self.bumped(places)
        )

    def bumped(self, places: Array) -> Footprint | None:
        """An obstacle that a course touches, other than to leave it at the start or to end on it."""
        away = np.minimum(np.abs(places - places[0]), np.abs(places - places[-1])) > 1.3 * CLEARANCE
        for one in (one for one in self.obstacles if one.distance(places[0]) > 0):
            if one.distance(places[away]).min(initial=np.inf) < min(CLEARANCE / 4, one.distance(places[[0, -1]]).max()):
                return one
        return None


def goal_of(step: Step) -> Place | None:
    return next((place for place in reversed(step.places) if place.relation in GOALS), None)


def has_mark(step: Step) -> bool:
    return any(place.relation != "from" for place in step.places)


def is_a_stride(step: Step | None) -> bool:
    return bool(step and step.move and "steps" in lexicon()[step.move].takes and step.path != "spot")


def is_sitting(step: Step) -> bool:
    """On a prop."""
    return "sit" in lineage(step.move) and any(place.relation == "on" for place in step.places)


def mark_of(step: Step, scenery: Scenery, start: complex, runs_on: bool) -> Mark:
    """For a move that sets out from `start`. If it `runs_on`, another that travels follows with no stop."""
    things = {place: scenery.things[place.prop] for place in step.places}
    ways = [(place.relation, thing) for place, thing in things.items() if place.relation in (*GOALS, "round")]
    stations, heading, target, berth = [start], None, None, _BERTH * ("run" in lineage(step.move))
    for number, (relation, thing) in enumerate(ways):
        last = number + 1 == len(ways)
        if last and is_sitting(step):
            stations, heading = [*stations, thing.seat.place], thing.seat.heading
        elif last and relation == "round":
            stations += _lap(_solid(thing).grown(berth), stations[-1])
        elif last or relation not in ("round", "past"):
            stations += _stations(relation, thing, stations[-1], goes_on=not last or runs_on)
    for relation, thing in reversed([way for way in ways[:-1] if way[0] in ("round", "past")]):
        stations[1:1] = _detour(relation, _solid(thing).grown(berth), stations[0], stations[1])
    for place, thing in things.items():
        if place.relation in ("facing", "towards", "away from"):
            travel = np.radians(step.bearing or 0) * (place.relation != "facing")
            target, heading = thing.place, np.pi * (place.relation == "away from") - travel
    if step.faces_as_mark and things and (front := (ways[-1][1] if ways else [*things.values()][-1]).front) is not None:
        target, heading = None, front
    entered = {place.prop for place in step.places if place.relation in ("through", "from")}
    name = f'"{ways[-1][1].name if ways else step.places[-1].prop}"'
    # One who starts in a doorway, or on a seat, has no need to go round it.
    named = {place.prop for place in step.places}
    footprints = tuple(
        one for one in scenery.obstacles if one.name not in entered and (one.name in named or one.distance(start) > 0)
    )
    return Mark(name, stations[-1] if ways else None, heading, target, tuple(stations[1:-1]), footprints, berth)


def _solid(thing: Thing) -> Footprint:
    return thing.footprint or Footprint.of(thing.name, np.array([thing.place])).grown(_BERTH / 2)


def _lap(solid: Footprint, start: complex) -> list[complex]:
    """Once round it, to its near side."""
    middle = complex(solid.outline(0).mean())
    end = solid.edge(middle, complex(np.exp(1j * (np.angle(start - middle) - 0.3))), CLEARANCE + 0.2)
    return [*solid.wrapped(start, end, 1), end]


def _detour(relation: str, solid: Footprint, start: complex, end: complex) -> list[complex]:
    """The places that lead round its far side, or past its near one. None, if it stands in the way already."""
    if solid.blocks(np.array([start, end]))[0, 1]:
        return []
    middle, along = complex(solid.outline(0).mean()), (end - start) / (abs(end - start) or 1)
    side = 1 if ((middle - start) * along.conjugate()).imag >= 0 else -1
    if relation == "round":
        return [*solid.wrapped(start, end, -side)]
    return [solid.edge(middle, -1j * side * along, CLEARANCE)]


def _stations(relation: str, thing: Thing, start: complex, goes_on: bool) -> list[complex]:
    """The places that a relation to a prop leads through, for one who comes from `start`."""
    solid, place = thing.footprint, thing.place
    way = complex(np.exp(1j * np.angle(place - start)))
    if relation == "through":
        return [place] if goes_on else [place, place + _BEYOND * way]
    if relation == "past":
        beside = solid.edge(place, 1j * way, CLEARANCE) if solid else place + 1j * way * CLEARANCE
        return [beside] if goes_on else [beside, beside + 2 * _BEYOND * way]
    if relation == "on" and solid:
        raise PhrasebookError(
            f'Only sitting can end on top of "{thing.name}": to walk up it, make it the ground, with a mark on it.'
        )
    return [solid.edge(place, -way, _BEFORE) if solid else place]
