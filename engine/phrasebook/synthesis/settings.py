"""Shot: what is wanted of generated motion, besides its words."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..common import Array, PhrasebookError
from ..language.limits import MAX_SECONDS, SHORTEST_SECONDS
from ..motion.motion import Motion

Point = Sequence[float] | Array


def _check_points(*points: Point | None) -> None:
    for point in (point for point in points if point is not None):
        if np.shape(point) != (3,) or np.asarray(point).dtype.kind not in "iuf" or not np.isfinite(point).all():
            raise PhrasebookError("A mark's place and its facing are three numbers each: correct it.")


def _check_surface(triangles: Array | None) -> None:
    if triangles is not None and (np.shape(triangles)[1:] != (3, 3) or not np.isfinite(triangles).all()):
        raise PhrasebookError("A surface is a list of triangles, each three points of three numbers: correct it.")


@dataclass(frozen=True, eq=False)
class Prop:
    """An object of the scene, in the rig's world."""

    place: Point
    front: Point | None = None  # the way that it faces
    surface: Array | None = None  # (triangles, 3, 3), if it is solid

    def __post_init__(self) -> None:
        _check_points(self.place, self.front)
        _check_surface(self.surface)


@dataclass(frozen=True, eq=False)
class Shot:
    fps: float | None = None  # the rig's, if it is a Motion; else 30
    variety: float = 0.5  # from 0, the typical performance, to 1, a varied one
    seconds: float | None = None  # the length of the whole
    starts: tuple[float, ...] | None = None  # the second at which each move starts
    after: Motion | None = None  # on the rig's skeleton: the motion carries on from its last pose and place
    in_place: bool = False
    loop: bool = False  # the last frame repeats the first
    path: Array | None = None  # (points, 3), in the rig's world: the line to travel along
    metre: float | None = None  # its length in the rig's world, which holds if the rig's size is then plausible
    to: Point | None = None  # in the rig's world: where the hips end, over the ground
    facing: Point | None = None  # in the rig's world: the way that they then face
    before: Motion | None = None  # like `after`, but to lead into. With both, neither's frame is repeated
    props: dict[str, Prop] = field(default_factory=dict)  # by the names that the words and the cues call them
    ground: Array | None = None  # (triangles, 3, 3), in the rig's world: the slopes and steps to walk on
    first_frame: float = 0  # the scene's number for the first frame, by which "at frame 96" is read

    def __post_init__(self) -> None:
        if not 0 <= self.variety <= 1:
            raise PhrasebookError("The variety must lie from 0 to 1: correct it.")
        if self.metre is not None and not 0 < self.metre < math.inf:
            raise PhrasebookError("The length of a metre must be above 0: correct it.")
        if self.fps is not None and not 1 <= self.fps <= 1000:
            raise PhrasebookError("The frame rate must lie from 1 to 1000: correct it.")
        times = [*(self.starts or (0,)), *([] if self.seconds is None else [self.seconds])]
        if not all(math.isfinite(time) and 0 <= time <= MAX_SECONDS for time in times):
            raise PhrasebookError(f"Times must lie from 0 to the limit of {MAX_SECONDS // 60} minutes: correct them.")
        if any(later - earlier < SHORTEST_SECONDS for earlier, later in itertools.pairwise(times)):
            raise PhrasebookError(f"A move needs at least {SHORTEST_SECONDS} seconds: allow more time.")
        if self.loop and (self.after is not None or self.path is not None):
            raise PhrasebookError("A loop cannot also follow a path or start from a pose: choose one.")
        _check_points(self.to, self.facing)
        _check_surface(self.ground)
        if not all(isinstance(name, str) and isinstance(prop, Prop) for name, prop in self.props.items()):
            raise PhrasebookError('Props are given by name, as in {"Door": Prop((1, 0, 2))}: correct them.')
        if (self.to is not None or self.facing is not None) and (self.loop or self.in_place or self.path is not None):
            raise PhrasebookError("Motion that loops, stays in place or follows a path has no mark: choose one.")
        places = (self.path, self.to, self.facing)
        if self.before is not None and (self.loop or self.in_place or any(its is not None for its in places)):
            raise PhrasebookError("A bridge cannot also loop, stay in place, or have a path or a mark: choose one.")
        if self.before is not None and self.after is None and self.ground is not None:
            raise PhrasebookError("A bridge over the ground needs motion on both sides: give both.")
        if self.path is not None:
            if self.in_place:
                raise PhrasebookError("Motion in place cannot follow a path: choose one.")
            if np.ndim(self.path) != 2 or np.shape(self.path)[1] != 3 or not np.isfinite(self.path).all():
                raise PhrasebookError("A path is a list of points of three numbers each: correct it.")
