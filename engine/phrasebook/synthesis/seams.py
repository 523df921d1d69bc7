"""Fitting new motion between two animations, so that it meets each in pose, place and velocity."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.body import FPS, UP, BodyMotion
from ..body.placing import FLAT
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.kinematics import local_rotations, world_rotations
from ..motion.motion import Motion
from ..motion.sampling import ease
from .edges import edge_of, lifted
from .finishing import eased_from, on_rig
from .joins import SETTLING
from .planting import footholds, planted
from .surfaces import Surface
from .terrain import on_ground

_CONTEXT = round(FPS)  # frames of each side, which show what it is doing
_COASTING = 0.15  # seconds in which a difference of velocity at an end dies away
_MANNER = 2.0 * FPS  # frames in which a side's own way of holding itself does
_LOWEST_STEP = 0.08  # leg lengths


@dataclass(frozen=True, eq=False)
class Side:
    """The frames of an animation next to the bridge."""

    pose: Motion  # the frame that touches it, on the rig
    motion: BodyMotion
    level: float  # of the ground that it last stood on, or first stands on, which `motion` takes for the floor

    @classmethod
    def of(cls, motion: Motion, rig: Rig, at_end: bool, terrain: Surface | None = None) -> "Side":
        if not len(motion) or motion.skeleton.names != rig.shape.skeleton.names:
            raise PhrasebookError("The motion to join is not on the rig's skeleton: give one that is.")
        if terrain:
            level, pose = edge_of(motion, rig, terrain, at_end).level, motion[-1:] if at_end else motion[:1]
            return cls(pose, cls.of(lifted(motion, rig, -level), rig, at_end).motion, level)
        frames = np.arange(_CONTEXT) * motion.fps / FPS
        frames = np.pad(frames[frames <= len(motion) - 1], (0, int(len(motion) <= motion.fps / FPS + 1)), "edge")
        frames = len(motion) - 1 - frames[::-1] if at_end else frames
        body, edge = to_body(motion, rig, whole=True, frames=frames), -1 if at_end else 0
        drift = to_body(motion, rig, frames=frames[[edge]]).root[0, 1] - body.root[edge, 1]
        grounds = footholds(body, rig)
        ground = grounds[edge] if len(grounds) and grounds[edge] > _LOWEST_STEP else 0
        return cls(motion.picked([edge]), replace(body, root=body.root - ground * UP), float(drift + ground))


def turn_between(first: BodyMotion, second: BodyMotion, near: float = 0) -> float:
    """From the one's last heading to the other's first, the way round that is nearest to `near`."""
    return float(near + np.angle(np.exp(1j * (second.heading[0] - first.heading[-1] - near))))


def between(
    body: BodyMotion,
    rig: Rig,
    first: Side,
    second: Side,
    count: int,
    fps: float,
    terrain: Surface | None = None,
    coasting: float = _COASTING,
) -> tuple[Motion, tuple[str, ...]]:
    """`count` frames on the rig. The body's first frame and its last stand for those of the two sides."""
    before, after, time = first.motion, second.motion, np.arange(len(body))
    share = ease(time / time[-1])
    turn = before.heading[-1] + turn_between(before, after, body.heading[-1] - body.heading[0]) - body.heading[-1]
    turns = quat.about(UP, (before.heading[-1] - body.heading[0]) * (1 - share) + turn * share)
    steps = quat.rotate(turns[:-1], np.diff(body.root, axis=0))
    root = body.root[0] + np.vstack([np.zeros(3), steps.cumsum(0)])
    body = replace(body, rotations=quat.multiply(turns[:, None], body.rotations), root=root)
    # One side's manner turns into the other's slowly, and the place is made up while the body travels.
    way = np.r_[0, (quat.length(steps * FLAT) + 0.004).cumsum()]
    manner = 1 - ease(time / min(_MANNER, time[-1]))
    body = _met(body, before, after, (manner, manner[::-1]), (1 - way / way[-1], way / way[-1]), coasting)
    start, end = len(before) - 1, len(before) + len(body) - 2
    body = planted(_chained(before[:-1], body, after[1:]), rig, fixed=(start, end))[start : end + 1]
    near = 1 - ease(time / min(SETTLING, time[-1]))  # planting has moved the feet a little at both ends
    body = _met(body, before, after, (near, near[::-1]), (near, near[::-1]), _COASTING)
    ramp = np.outer(np.linspace(first.level, second.level, len(body)), UP)
    body = on_ground(body, rig, terrain, first.level) if terrain else replace(body, root=body.root + ramp)
    motion, bones = on_rig(body, rig, np.linspace(0, time[-1], count + 2), fps)
    return eased_from(eased_from(motion, first.pose), second.pose, at_end=True)[1:-1], bones


def _met(
    body: BodyMotion,
    before: BodyMotion,
    after: BodyMotion,
    posing: tuple[Array, Array],
    placing: tuple[Array, Array],
    seconds: float,
) -> BodyMotion:
    """The difference at each end is added, by those weights at each frame. That of velocity lasts `seconds`."""
    parents, time = body.body.parents, np.arange(len(body))
    coasting = time * np.exp(-time / (seconds * FPS)) * (1 - time / time[-1])
    pose, turns, root = local_rotations(parents, body.rotations), np.zeros(3), body.root
    for way, side, turning, shifting in zip((1, -1), (before, after), posing, placing):
        (outer, touching), (edge, inner) = local_rotations(parents, side.rotations[::way][-2:]), pose[::way][:2]
        faster = quat.log(quat.relative(outer, touching)) - quat.log(quat.relative(edge, inner))
        turns = turns + np.multiply.outer(turning, quat.log(quat.relative(edge, touching)))
        turns = turns + np.multiply.outer(coasting[::way], faster)
        (outer, touching), (edge, inner) = side.root[::way][-2:], body.root[::way][:2]
        root = root + np.outer(shifting, touching - edge) + np.outer(coasting[::way], touching - outer - inner + edge)
    rotations = world_rotations(parents, quat.multiply(pose, quat.exp(turns))).astype(np.float32)
    return replace(body, rotations=rotations, root=root)


def _chained(*motions: BodyMotion) -> BodyMotion:
    parts = zip(*((motion.rotations, motion.root, motion.contacts) for motion in motions))
    rotations, root, contacts = map(np.concatenate, parts)
    return replace(motions[1], rotations=rotations, root=root, contacts=contacts, offsets=None)
