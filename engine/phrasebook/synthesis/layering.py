"""Two moves at once: the arms or the head of one, over the body of another."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, Body
from ..common import Array
from ..meaning.lexicon import lexicon
from ..motion import quaternions as quat
from ..motion.kinematics import world_rotations
from ..motion.sampling import ease
from .acts import side_of
from .fitting import Amounts, Piece, fit, piece_of
from .method import Method
from .tasks import Task
from .track import Track

_FADE = 0.35 * FPS
_MOST_LEAN = np.radians(40)  # that is made up for in full; at twice this, as in lying, the arms go with the trunk


def layer_pieces(layer: Task, frames: int, variety: float, random: np.random.Generator, method: Method) -> list[Piece]:
    """A cycle or a pose goes on for all the frames, and a one-off is done as often as was asked."""
    once = bool(layer.want.step.move) and lexicon()[layer.want.step.move].happens_once
    counted = bool(layer.want.step.count) and not once and bool(layer.pool[0].cycle)
    task = replace(layer, frames=None if once or counted else frames, count=layer.count if counted else None)
    options = []
    for excerpt in layer.pool:
        laps, missed = fit(task, excerpt, excerpt.core[0], Amounts(), method)
        row = int((missed[:, 0] + 0.3 * (excerpt.exits != excerpt.core[1])).argmin())
        cost = excerpt.cost + missed[row, 0] - method.chance * variety * random.random()
        options.append((cost, piece_of(task, excerpt, excerpt.core[0], int(excerpt.exits[row]), int(laps[row, 0]))))
    return [min(options, key=lambda option: option[0])[1]] * ((layer.count or 1) if once else 1)


def layered(track: Track, start: int, end: int, layer: Track, piece: Piece) -> Track:
    """The layer lies in the middle of the range, and is hurried or slowed a little to fill it."""
    frames = end - start + 1 if len(layer) > 0.8 * (end - start) else len(layer)
    start, joints = start + (end - start + 1 - frames) // 2, _joints(track.body, piece)
    fade = min(_FADE, frames / 4)
    weights = ease(np.minimum(np.arange(frames), np.arange(frames)[::-1]) / fade)
    pose = track.pose.copy()
    under = pose[start : start + frames, joints]
    over = _kept_level(track.body, layer.lasting(frames).pose, pose[start : start + frames])[:, joints]
    pose[start : start + frames, joints] = quat.slerp(under, over, weights[:, None])
    return replace(track, pose=pose)


def _kept_level(body: Body, over: Array, under: Array) -> Array:
    """The arms make up for the stoop of the trunk that they are put on, so that a raised hand stays as high."""
    if not body.is_human:
        return over
    level, worlds = over.copy(), [world_rotations(body.parents, pose) for pose in (over, under)]
    upwards = np.tile([0.0, 1.0, 0.0], (len(over), 1))
    for collar in np.flatnonzero(np.isin(body.joints, ["left_collar", "right_collar"])):
        ups = [quat.rotate(quat.inverse(world[:, body.parents[collar]]), upwards) for world in worlds]
        lean = np.minimum(quat.log(quat.between(*ups)), 0) * [1, 0, 0]  # forwards only: no hand is lowered
        share = np.clip(2 - quat.length(lean) / _MOST_LEAN, 0, 1)[:, None]
        turn = quat.exp(quat.rotate(quat.inverse(over[:, collar]), lean * share))
        for arm in np.flatnonzero(np.equal(body.parents, collar)):
            level[:, arm] = quat.multiply(turn, over[:, arm])
    return level


def _joints(body: Body, piece: Piece) -> Array:
    assert piece.task
    if not body.is_human:
        return np.flatnonzero(~body.lower_body)
    move, side = piece.task.want.step.move, piece.task.want.step.side or side_of(piece.excerpt, "arms")
    arms = [f"{one}_collar" for one in ("left", "right") if side in (one, "both")]
    taken = np.isin(body.joints, ["neck"] if move and lexicon()[move].part == "head" else arms)
    for joint, parent in enumerate(body.parents[1:], 1):
        taken[joint] |= taken[parent]
    return np.flatnonzero(taken)
