"""A shot's props and ground, as the Body sees them: in leg lengths, with Y up from the rig's floor."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.rig import Rig
from ..body.skin import ground_level
from ..common import Array, PhrasebookError
from .routes import Footprint
from .settings import Point, Prop, Shot
from .surfaces import Surface, on_floor

_STEP, _HEAD = 0.28, 2.0  # leg lengths: what is lower is stepped on, and what is higher is walked under
_THIGH = 0.27  # leg lengths from the front of a seat to the hips on it


@dataclass(frozen=True)
class Seat:
    name: str
    place: complex  # of the hips on it
    heading: float | None
    top: float | None  # None for a mark on the floor, which says nothing of a seat's height


@dataclass(frozen=True, eq=False)
class Thing:
    name: str
    origin: Array
    front: float | None
    surface: Surface | None
    floor: float  # the level of the ground at it

    @cached_property
    def footprint(self) -> Footprint | None:
        """None if it is in nobody's way."""
        if not self.surface:
            return None
        heights = self.surface.triangles[..., 1] - self.floor
        in_the_way = (heights.max(1) > _STEP) & (heights.min(1) < _HEAD)
        return Footprint.of(self.name, on_floor(self.surface.triangles[in_the_way])) if in_the_way.any() else None

    @cached_property
    def place(self) -> complex:
        """A solid's middle, since its origin may be at a hinge, or far away."""
        if not self.footprint:
            return complex(on_floor(self.origin))
        corners = self.footprint.outline(0)
        return complex(corners.real.min() + corners.real.max(), corners.imag.min() + corners.imag.max()) / 2

    @cached_property
    def seat(self) -> Seat:
        if not self.surface:
            return Seat(
                self.name, self.place, self.front, self.origin[1] if self.origin[1] > self.floor + _STEP else None
            )
        place = self.place
        if self.footprint and self.front is not None:  # on a deep one, the knees must still clear its front
            ahead = complex(np.exp(1j * self.front))
            place += ahead * max(abs(self.footprint.edge(place, ahead) - place) - _THIGH, 0)
        around = place + 0.05 * np.array([0, 1, 1j, -1, -1j])  # a slatted seat has gaps
        top = float(self.surface.top(around, self.floor + _HEAD).max())
        if top == -np.inf:
            raise PhrasebookError(f'"{self.name}" has no top to sit on at its middle: put an empty on its seat.')
        return Seat(self.name, place, self.front if self.footprint else None, top if top > self.floor + 0.03 else None)


@dataclass(frozen=True, eq=False)
class Scenery:
    things: dict[str, Thing]
    ground: Surface | None

    @property
    def obstacles(self) -> tuple[Footprint, ...]:
        return tuple(thing.footprint for thing in self.things.values() if thing.footprint)

    @classmethod
    def of(cls, shot: Shot, rig: Rig, trodden: Iterable[str] = ()) -> "Scenery":
        """Props that are `trodden` count as ground, if they are low enough."""
        floor = ground_level(rig)

        def upright(points: Point) -> Array:
            placed = np.asarray(points, float).reshape(-1, 3) @ rig.upright_places(np.eye(3))
            placed[:, 1] -= floor
            return np.asarray(placed.reshape(np.shape(points)))

        def thing(name: str, prop: Prop) -> Thing:
            surface = Surface(upright(prop.surface)) if prop.surface is not None and len(prop.surface) else None
            origin, level = upright(prop.place), 0.0
            if ground:
                foot = surface.triangles.reshape(-1, 3) if surface else origin[None]
                middle = on_floor(foot.mean(0, keepdims=True))
                level = float(np.nan_to_num(ground.top(middle, foot[:, 1].min() + _STEP)[0], neginf=0))
            return Thing(name, origin, None if prop.front is None else heading_of(prop.front, rig), surface, level)

        ground = None if shot.ground is None else Surface(upright(shot.ground))
        things = {name: thing(name, prop) for name, prop in shot.props.items()}
        low = [things[name].surface for name in trodden if not things[name].footprint]
        parts = [surface.triangles for surface in (ground, *low) if surface]
        return cls(things, Surface(np.concatenate(parts)) if len(parts) > bool(ground) else ground)


def heading_of(direction: Point, rig: Rig) -> float | None:
    """None for one that is straight up or down."""
    upright = rig.upright_places(np.asarray(direction, float))
    along = complex(on_floor(upright))
    return float(np.angle(along)) if abs(along) > 1e-3 * abs(upright[1]) else None
