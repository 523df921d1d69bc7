"""Root motion: sharing a body's travel and heading between a rig's root bone and its hips.

The body's pose in the world is the same however they are shared. A rig with no root is left as it is.
"""

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import in_world, with_joints_at
from ..motion.motion import Motion
from .body import UP, twist
from .ground_track import FLOOR, FOLLOWING, HEADING, LEVEL, PLACE, cycled, followed, under
from .rig import Rig

_ASKEW = np.radians(80)  # hips that are turned further from a root do not face its way
_TIPPED = 0.2  # the cosine of a lean past which the hips no longer show a heading
DRAWN_LEASH = 1.3  # leg lengths that an animator lets a fall or a lunge go from the root


def travel_on_root(
    motion: Motion, rig: Rig, loop: bool = False, after: Motion | None = None, before: Motion | None = None
) -> Motion:
    """With the smoothed travel and heading on the root, whatever carried them.

    A `loop` ends on its first pose. The root starts as it ends in `after`, and ends as it starts in `before`. Where
    those leave it far behind the body, it stays there, since a blend of the two ways would throw the body aside.
    """
    if rig.root is None or not len(motion):
        return motion
    sides = [side for side in (after and after[-1:], before and before[:1]) if side]
    if sides and all(_gaps(side, rig)[0] > DRAWN_LEASH for side in sides):
        ends = root_poses(sides[0], rig)[0], root_poses(sides[-1], rig)[0]
        if np.allclose(*ends, atol=1e-3):
            return with_root(motion, rig, ends[0][None])
    start, end = root_poses(after[-1:], rig)[0] if after else None, root_poses(before[:1], rig)[0] if before else None
    return with_root(motion, rig, root_way(motion, rig, _at_rest(rig), loop, start, end))


def root_way(
    motion: Motion, rig: Rig, rest: Array, loop: bool, start: Array | None = None, end: Array | None = None
) -> Array:
    """The `root_poses` for this motion, of a root that has that pose at rest."""
    hips, feet = _tracks(motion, rig)
    start = _start(hips, rest, rig, motion.fps) if start is None else start
    return cycled(hips, feet, motion.fps, start) if loop else followed(hips, feet, motion.fps, start, end)


def travel_on_hips(motion: Motion, rig: Rig) -> Motion:
    """With the root at rest."""
    return motion if rig.root is None else with_root(motion, rig, _at_rest(rig)[None])


def root_stilled(motion: Motion, rig: Rig) -> Motion:
    """With the root held on its first pose, and the body on it."""
    return with_root(motion, rig, root_poses(motion[:1], rig), body_too=True)


def root_keeps_up(motion: Motion, rig: Rig) -> bool:
    """Whether the root is with the body already, here and all over the take, as in clips that were made for a game."""
    takes = motion, motion.skeleton.sample_poses or motion
    return rig.root is not None and all(_gaps(take, rig).max() < DRAWN_LEASH for take in takes)


def root_bones(rig: Rig) -> tuple[str, ...]:
    """The bones to key besides the body's: the root, the IK helpers, and all that they hang from."""
    skeleton = rig.shape.skeleton
    lowest = [*rig.followers, *([] if rig.root is None else rig.carriers[0])]
    return tuple(skeleton.names[joint] for joint in sorted({j for low in lowest for j in skeleton.lineage(low)}))


def root_poses(motion: Motion, rig: Rig) -> Array:
    """(frames, 4): the root bone's place, with Y up and in leg lengths, and the heading of a body at rest on it."""
    assert rig.root is not None
    rotation, position = in_world(motion, rig.root)
    turned = twist(quat.multiply(quat.multiply(rig.upright, rotation), quat.inverse(rig.upright)), 0)
    return np.column_stack([rig.upright_places(position) - _height(rig), turned + rig.facing])


def with_root(motion: Motion, rig: Rig, poses: Array, body_too: bool = False) -> Motion:
    """With the root at those `root_poses`, or at the one. The body stays where it is, unless it is to go along."""
    assert rig.root is not None
    unright, hips = quat.inverse(rig.upright), rig.carriers[0][-1]
    turns = quat.about(quat.rotate(unright, UP), poses[:, HEADING] - rig.facing)
    joints = {rig.root: (turns, quat.rotate(unright, (poses[:, PLACE] + _height(rig)) * rig.leg_length))}
    return with_followers(with_joints_at(motion, joints | ({} if body_too else {hips: in_world(motion, hips)})), rig)


def with_followers(motion: Motion, rig: Rig) -> Motion:
    """With each IK helper on its hand or foot."""
    leaders = {leader: in_world(motion, leader) for leader in set(rig.followers.values())}
    return with_joints_at(motion, {helper: leaders[leader] for helper, leader in rig.followers.items()})


def hips_at_rest(rig: Rig) -> Array:
    return rig.upright_places(rig.shape.rest[list(rig.anchors)].mean(0))


def _at_rest(rig: Rig) -> Array:
    return np.append(rig.upright_places(rig.shape.rest[rig.root]) - _height(rig), rig.facing)


def _height(rig: Rig) -> Array:
    """The root's own, from which its poses are measured."""
    return np.asarray(rig.upright_places(rig.shape.rest[rig.root]) * UP)


def _start(hips: Array, rest: Array, rig: Rig, fps: float) -> Array:
    """At rest, if the body is on it there: a game's clip starts so. Otherwise under the hips."""
    start = under(hips, fps)
    homes = [rest[PLACE]] + [hips_at_rest(rig)] * (not rig.body.is_human)  # a beast's root is under its belly
    if quat.length((start[PLACE] - homes)[:, FLOOR]).min() > FOLLOWING.leash:
        return start
    return rest if np.cos((start - rest)[HEADING]) > np.cos(_ASKEW) else np.append(rest[PLACE], start[HEADING])


def _gaps(motion: Motion, rig: Rig) -> Array:
    """Along the floor from the root to the hips."""
    assert rig.root is not None
    gaps = rig.upright_places(in_world(motion, rig.carriers[0][-1])[1] - in_world(motion, rig.root)[1])
    return quat.length(gaps[:, FLOOR])


def _tracks(motion: Motion, rig: Rig) -> tuple[Array, Array]:
    """Of the hips, at the height of the body's lowest part above the floor, and of each foot."""
    turns, places = rig.in_world(motion, 0)
    upright = np.flatnonzero(quat.rotate(turns, UP)[:, 1] > _TIPPED)
    upright = upright if len(upright) else np.arange(len(motion))
    hips = np.c_[places, np.interp(np.arange(len(motion)), upright, twist(turns[upright], 0))]
    ends = [rig.in_world(motion, leg.end) for leg in rig.body.legs]
    feet = np.stack([np.c_[place, twist(turn, 0)] for turn, place in ends] or [hips], axis=1)
    lowest = np.minimum(hips[:, LEVEL], feet[..., LEVEL].min(1))
    hips[:, LEVEL] = (lowest - rig.stage) * bool(ends)
    return hips, feet
