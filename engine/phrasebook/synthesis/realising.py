"""From a performance to motion on the rig: placed, planted, and sampled at the rate that is wanted."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..body.body import FPS, BodyMotion
from ..body.placing import starting_at, travel_removed
from ..body.root_motion import root_keeps_up
from ..common import Array
from ..motion.motion import Motion
from ..plan.plan import Step
from .as_drawn import as_drawn, as_it_stood, changed_alike, is_all_drawn, own_bones
from .assembly import Assembly
from .drawn_pieces import ROUNDING, is_elastic, own_seconds, strides
from .finishing import on_rig
from .fitting import Piece
from .performing import Performance, Performer
from .planting import planted
from .steering import Path, along_path
from .track import Track


@dataclass(frozen=True, eq=False)
class Staging:
    """Where and when a performance happens."""

    heading: float
    position: Array
    fps: float
    pins: dict[int, float]  # the second at which a step starts, or for the number after the last, the whole ends
    in_place: bool = False
    path: Path | None = None
    onto_scenery: Callable[[BodyMotion], BodyMotion] | None = None  # from the flat floor to the ground and the seats
    arrivals: dict[int, float] = field(default_factory=dict)  # the second at which a step ends


class Realised(NamedTuple):
    motion: Motion
    bones: tuple[str, ...]  # those that it moves
    edges: Array  # (steps, 2): of the spans


def realised(performer: Performer, performance: Performance, steps: Sequence[Step], staging: Staging) -> Realised:
    made, rig = performance.made, performer.rig
    times, edges = _sampling(made, steps, staging)
    on_own_bones = any(own_bones(piece, rig) is not None for piece in made.pieces)
    motion, bones = (_bone_for_bone if on_own_bones else _through_the_body)(performer, performance, staging, times)
    free = not (performance.carries_on or staging.path or staging.onto_scenery or any(map(_has_a_goal, made.pieces)))
    if free and not made.ranges[0, 0] and all(piece.excerpt.drawing for piece in made.pieces):
        motion = as_it_stood(motion, made, rig, staging.heading, staging.position)
    return Realised(motion, bones, edges)


def _bone_for_bone(
    performer: Performer, performance: Performance, staging: Staging, times: Array
) -> tuple[Motion, tuple[str, ...]]:
    made, rig = performance.made, performer.rig
    flat = replace(staging, onto_scenery=None)
    whole = is_all_drawn(made, rig) and not (made.ranges[0, 0] or made.ranges[-1, 1] < len(made.track) - 1)
    under, bones = (
        (None, ()) if whole and not staging.onto_scenery else _through_the_body(performer, performance, flat, times)
    )
    body = _on_its_way(made.track, staging.heading + performance.sway, staging)
    body = _kept_in_place(body) if staging.in_place else body
    spot = staging.position if staging.in_place and not performance.carries_on else None
    motion, driven = as_drawn(under, made, body, rig, times, staging.fps, spot, performer.loop)
    if under and staging.onto_scenery:
        motion = changed_alike(motion, rig, under, _through_the_body(performer, performance, staging, times)[0])
    names = [name for joint, name in enumerate(rig.shape.skeleton.names) if joint in driven or name in bones]
    return motion, tuple(names)


def keeps_its_root(performer: Performer, performance: Performance, staging: Staging, motion: Motion) -> bool:
    """Whether what `realised` gave has its root bone where an animator put it, so that it must not be derived anew."""
    rig = performer.rig
    drawn = is_all_drawn(performance.made, rig) and not staging.onto_scenery
    return drawn and root_keeps_up(replace(motion, skeleton=replace(motion.skeleton, sample_poses=None)), rig)


def _has_a_goal(piece: Piece) -> bool:
    """Whether the hips may have to end on a mark, so that they must start where they were meant to."""
    task = piece.task
    return bool(task.distance or task.want.step.places or (task.count and strides(piece))) if task else strides(piece)


def _through_the_body(
    performer: Performer, performance: Performance, staging: Staging, times: Array
) -> tuple[Motion, tuple[str, ...]]:
    track, rig, loop, heading = (
        performance.made.track,
        performer.rig,
        performer.loop,
        staging.heading + performance.sway,
    )
    # Of three turns of a loop, the middle one is planted as if it had no ends.
    body = planted(_on_its_way(Track.chained([track[:-1]] * 3) if loop else track, heading, staging), rig)
    if staging.onto_scenery:
        body = staging.onto_scenery(body)
    motion, bones = on_rig(
        _kept_in_place(body) if staging.in_place else body, rig, times + (len(track) - 1) * loop, staging.fps
    )
    return starting_at(motion, rig, heading, staging.position) if loop else motion, bones


def _on_its_way(track: Track, heading: float, staging: Staging) -> BodyMotion:
    body = track.performed(heading, staging.position)
    return along_path(body, staging.path) if staging.path else body


def _kept_in_place(body: BodyMotion) -> BodyMotion:
    return replace(body, root=body.root + travel_removed(body.root, FPS))


def _at_its_rate(made: Assembly, fps: float) -> tuple[Array, Array]:
    """Frames of the Body, and the whole frames at that rate on which they fall. A drawing takes just its own time."""
    drawn = {tuple(edges): piece for piece, edges in zip(made.pieces, made.ranges.tolist()) if piece.clock}
    knots = np.unique([0, *made.spans.ravel(), *itertools.chain(*drawn), len(made.track) - 1]).tolist()
    lengths = np.diff(knots).astype(float)
    for number, edges in enumerate(itertools.pairwise(knots)):
        if edges in drawn and abs((own := own_seconds(drawn[edges]) * FPS) - lengths[number]) < ROUNDING:
            lengths[number] = own
    return np.array(knots), np.r_[0, np.round(lengths * fps / FPS).cumsum()]


def _sampling(made: Assembly, steps: Sequence[Step], staging: Staging) -> tuple[Array, Array]:
    """The Body's frame for each of the result's, and the spans in those. Every time that was asked for is exact."""
    knots, falls = _at_its_rate(made, fps := staging.fps)
    old = falls[np.searchsorted(knots, [0, *made.spans.ravel(), len(made.track) - 1])]
    sizes = np.diff(old)
    for number, step in enumerate(steps):
        if (
            step.seconds
            and abs(sizes[2 * number + 1] - (asked := round((step.seconds + (step.hold or 0)) * fps))) <= fps / FPS + 1
        ):
            sizes[2 * number + 1] = asked
    new = np.r_[0, sizes.cumsum()]
    seconds = {0: 0.0} | {2 * number + 1: second for number, second in staging.pins.items() if number}
    seconds |= {2 * number + 2: second for number, second in staging.arrivals.items()}
    pinned = {edge: round(seconds[edge] * fps) for edge in sorted(seconds)}
    beyond = new[-1] + 1
    new = np.interp(
        new, [*new[list(pinned)], beyond], [*pinned.values(), beyond + [*pinned.values()][-1] - new[max(pinned)]]
    ).round()
    edges = new[1:-1].reshape(-1, 2).astype(int)
    edges[-1, 1] += edges[-1, 1] == new[-1] and not steps[-1].seconds
    falls = _moved(falls, old, new, np.searchsorted(knots, made.ranges[[*map(is_elastic, made.pieces)], 1]))
    return np.interp(np.arange(max(new[-1], 1) + 1), falls, knots), edges


def _moved(falls: Array, old: Array, new: Array, elastic: Array) -> Array:
    """As the `old` of them move to the `new`. A drawn cycle, which ends at an `elastic` one, takes all of that."""
    moved = np.interp(falls, old, new)
    for (start, end), (first, last) in zip(itertools.pairwise(old), itertools.pairwise(new)):
        inside = (start < falls) & (falls < end)
        if len(cycles := elastic[(start < falls[elastic]) & (falls[elastic] <= end)]):
            moved[inside] = falls[inside] + np.where(falls[inside] < falls[cycles[0]], first - start, last - end)
    return np.maximum.accumulate(moved)
