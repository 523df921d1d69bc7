"""From a performance to motion on the rig: placed, planted, and sampled at the rate that is wanted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..body.body import FPS, BodyMotion
from ..body.placing import starting_at, travel_removed
from ..common import Array
from ..motion.motion import Motion
from ..plan.plan import Step
from .finishing import on_rig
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
    made, rig, loop = performance.made, performer.rig, performer.loop
    heading, length = staging.heading + performance.sway, len(made.track) - 1
    # Of three turns of a loop, the middle one is planted as if it had no ends.
    body = (Track.chained([made.track[:-1]] * 3) if loop else made.track).performed(heading, staging.position)
    body = planted(along_path(body, staging.path) if staging.path else body, rig)
    if staging.onto_scenery:
        body = staging.onto_scenery(body)
    if staging.in_place:
        body = replace(body, root=body.root + travel_removed(body.root, FPS))
    times, edges = _sampling(
        made.spans,
        length,
        steps,
        dict([*staging.pins.items(), *((n + 0.5, s) for n, s in staging.arrivals.items())]),
        staging.fps,
    )
    motion, bones = on_rig(body, rig, times + length * loop, staging.fps)
    if loop:
        motion = starting_at(motion, rig, heading, staging.position)
    return Realised(motion, bones, edges)


def _sampling(
    spans: Array, length: int, steps: Sequence[Step], pins: dict[float, float], fps: float
) -> tuple[Array, Array]:
    """The Body's frame for each of the result's, and the spans in those. Every time that was asked for is exact."""
    old = np.r_[0, spans.ravel(), length]
    sizes = np.round(np.diff(old) * fps / FPS)
    for number, step in enumerate(steps):
        if (
            step.seconds
            and abs(sizes[2 * number + 1] - (asked := round((step.seconds + (step.hold or 0)) * fps))) <= fps / FPS + 1
        ):
            sizes[2 * number + 1] = asked
    new = np.r_[0, sizes.cumsum()]
    pinned = {0: 0} | {round(2 * number + 1): round(second * fps) for number, second in sorted(pins.items()) if number}
    beyond = new[-1] + 1
    new = np.interp(
        new, [*new[list(pinned)], beyond], [*pinned.values(), beyond + [*pinned.values()][-1] - new[max(pinned)]]
    ).round()
    edges = new[1:-1].reshape(-1, 2).astype(int)
    edges[-1, 1] += edges[-1, 1] == new[-1] and not steps[-1].seconds
    return np.interp(np.arange(max(new[-1], 1) + 1), new, old), edges
