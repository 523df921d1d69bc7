"""The edge of a rig's motion, from which a performance carries on or into which it leads."""

from typing import NamedTuple

import numpy as np

from ..body.body import FPS, UP, BodyMotion
from ..body.placing import placed
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..motion import quaternions as quat
from ..motion.motion import Motion
from .surfaces import Surface
from .terrain import level_under

CONTEXT = 3  # Body frames, from which its speed is read
SIDE = 100  # frames of the rig's, which hold those at any rate


class Edge(NamedTuple):
    motion: BodyMotion | None  # on the flat floor
    level: float = 0  # of the ground that it was on


def edge_of(motion: Motion | None, rig: Rig, ground: Surface | None, at_end: bool) -> Edge:
    if motion is None:
        return Edge(None)
    side = motion[-SIDE:] if at_end else motion[:SIDE]
    frames = np.arange(CONTEXT) * side.fps / FPS
    frames = (len(side) - 1 - frames[::-1] if at_end else frames).clip(0, len(side) - 1)
    edge = to_body(side, rig, whole=True, frames=frames)
    if not (ground and (level := level_under(edge[-1:] if at_end else edge, ground))):
        return Edge(edge)
    # It is read again, since its feet are found to be planted only near the floor.
    return Edge(to_body(lifted(side, rig, -level), rig, whole=True, frames=frames), level)


def lifted(motion: Motion, rig: Rig, height: float) -> Motion:
    return placed(motion, rig, quat.IDENTITY, height * UP)
