"""Where a move comes round to itself, so that it can go on for any length."""

from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..motion.warping import distances
from .track import TURN, Track

_SHORTEST = round(0.4 * FPS)
_LOOSEST = 0.55  # of the move's own spread: two frames further apart are not the same point of a cycle


@dataclass(frozen=True, eq=False)
class Cycles:
    jumps: Array  # (jumps, 2): from a frame, back to an earlier one that is like it
    period: int
    steady: bool  # whether the move is its cycle from end to end, as a walk is, and so may start and stop anywhere


def find_cycles(track: Track) -> Cycles | None:
    count, outline = len(track), track.outline
    if count <= _SHORTEST + 2:
        return None
    apart = distances(outline, outline)
    spread = np.sqrt(outline.var(0).sum())
    later, earlier = np.indices(apart.shape)
    effort = np.r_[0, track.energy.cumsum()]
    # A cycle is a true return, not the next frame of a hold, and it has its share of the move's energy.
    padded = np.pad(apart, ((0, 0), (1, 1)), constant_values=np.inf)
    returns = (later - earlier >= _SHORTEST) & (apart <= padded[:, :-2]) & (apart <= padded[:, 2:])
    lively = effort[later] - effort[earlier] >= 0.8 * track.energy.mean() * (later - earlier)
    strays = np.maximum.accumulate(np.tril(apart)[:, ::-1], axis=1)[:, ::-1] > np.maximum(2 * apart, 0.7 * spread)
    costs = np.where(returns & lively & strays, apart, np.inf)
    if costs.min() > _LOOSEST * spread + 0.03:
        return None
    jumps = np.argwhere(costs <= costs.min() + 0.15 * spread)
    moving = min(track.energy[:5].mean(), track.energy[-5:].mean()) > 0.4 * np.median(track.energy)
    inside = apart[[0, -1], jumps[:, 1].min() : jumps[:, 0].max() + 1]
    straight = np.abs(track.root[:, TURN].sum()) / FPS < np.radians(35)
    lags = jumps[:, 0] - jumps[:, 1]
    return Cycles(jumps, int(lags.min()), bool(moving and straight and inside.min(1).max() < spread))


def frames_lasting(cycles: Cycles, count: int, wanted: int, random: np.random.Generator) -> Array:
    """A walk through a move's `count` frames that jumps back, never the same way for long, until it is `wanted` long.

    A steady move is then cut to length. Any other keeps its beginning and its end, and comes as near as it can.
    """
    pieces, frame, played = list[Array](), 0, 0
    while (short := wanted - played - (count - frame)) > 0:
        ahead = cycles.jumps[cycles.jumps[:, 0] > frame + (_SHORTEST // 2 if pieces else 0)]
        ahead = ahead if len(ahead) else cycles.jumps[cycles.jumps[:, 0] > frame]
        lags = ahead[:, 0] - ahead[:, 1]
        if not cycles.steady:
            if short < lags.min() / 2:
                break
            ahead = ahead[lags <= max(short + cycles.period / 2, lags.min())]
            lags = ahead[:, 0] - ahead[:, 1]
        source, target = ahead[random.choice(len(ahead), p=lags / lags.sum())]
        pieces.append(np.arange(frame, source))
        frame, played = target, played + source - frame
    frames = np.concatenate([*pieces, np.arange(frame, count)])
    return np.asarray(frames[:wanted] if cycles.steady else frames)
