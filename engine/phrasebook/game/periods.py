"""Where a take comes round to itself."""

from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..body.features import AHEAD, HEIGHT, POINTS, SIDEWAYS, TURN, lower_body_columns, point_columns, recognition_vector
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.sampling import rate_of_change
from ..synthesis.footage import sums_before
from ..synthesis.surfaces import on_floor
from .settings import LOOPING

_UPPER_BODY = 0.5  # arms close more kindly than legs
_LOOK_AHEAD = 0.1  # seconds: a velocity counts as the distance that it covers in this time
_SWING = 0.2  # leg lengths by which a gait's pose strays from its first, at the least
_RETURN = 0.5  # of that, within which it must come back
_SAMPLES = 16  # of a stride
_STALL = 0.2  # of a stride's mean speed, under which it has stalled
_STEP, _ONCE = 0.1, 0.8  # leg lengths by which the feet swing past each other, and the share of that in one swing
_BUSY = 0.5  # leg lengths a second, of all the limbs together
_REPEATS = 0.15  # of a pose's mean distance from the others, within which it is the same pose again


class Reading(NamedTuple):
    """Of every so many frames of a take, at about the Body's rate."""

    every: int
    rate: float
    poses: Array  # weighted so that distance is about how far a foot would have to move
    velocities: Array  # over the floor: ahead, and as the imaginary part to the left, in leg lengths a second
    turned: Array
    parted: Array | None  # likewise: from a human's right foot to the left

    @classmethod
    def of(cls, take: Motion, rig: Rig) -> "Reading":
        every = max(round(take.fps / FPS), 1)
        body, rate = to_body(take, rig, frames=np.arange(0, len(take), every)), take.fps / every
        vector = recognition_vector(body)
        weights = np.where(lower_body_columns(rig.body) | (not rig.body.legs), 1, _UPPER_BODY)[POINTS]
        weights = weights * min(1, 3 / len(rig.body.watched) ** 0.5)
        poses = np.column_stack([vector[:, HEIGHT], vector[:, POINTS] * weights])
        velocities = (vector[:, AHEAD] + 1j * vector[:, SIDEWAYS]) * rate / FPS
        parted = None
        if rig.body.is_human:
            left, right = (vector[:, point_columns(rig.body, leg.end)] for leg in rig.body.legs)
            parted = on_floor(left - right)
        return cls(every, rate, poses, velocities, sums_before(vector[:, TURN]) / FPS, parted)

    def are_strides(self, starts: Array, lengths: Array) -> Array:
        """Whether in each of these ranges the body gets on all the while, and a human's feet pass once each."""
        frames = starts[:, None] + np.round(np.outer(lengths, np.arange(_SAMPLES) / _SAMPLES)).astype(int)
        velocities = self.velocities[frames]
        way = velocities.mean(1, keepdims=True)
        ahead = np.exp(-1j * np.angle(way))
        strides = (np.abs(way[:, 0]) > LOOPING.slowest) & ((velocities * ahead).real > _STALL * np.abs(way)).all(1)
        if self.parted is None:
            return np.asarray(strides)
        parted = (self.parted[frames] * ahead).real
        once = np.abs(np.fft.rfft(parted)[:, 1]) * 2 / _SAMPLES
        return np.asarray(strides & (once > _STEP) & (once**2 / 2 > _ONCE * parted.var(1)))

    def apart(self, lags: Array, moving: bool = False) -> Array:
        """(frames, lags): from each pose to the one so much later, or infinite. `moving` heeds velocity too."""
        rows = self.poses
        rows = np.column_stack([rows, rate_of_change(rows) * _LOOK_AHEAD * self.rate]) if moving else rows
        apart = np.full((len(rows), len(lags)), np.inf)
        for column, lag in enumerate(lags[lags < len(rows)].tolist()):
            apart[: len(rows) - lag, column] = quat.length(rows[lag:] - rows[: len(rows) - lag])
        return apart


def best_stride(reading: Reading, share: float = LOOPING.gait_share) -> tuple[int, float] | None:
    """The first frame and the length, in the take's frames, of the straightest and most usual cycle of a gait.

    None if less than that `share` of the take, its stillness aside, is spent in one.
    """
    lags, count = np.arange(round(LOOPING.longest_cycle * reading.rate) + 2), len(reading.poses)
    apart = reading.apart(lags, moving=True)
    furthest, inner = np.maximum.accumulate(apart, axis=1)[:, 1:-1], apart[:, 1:-1]
    returns = (inner <= apart[:, :-2]) & (inner < apart[:, 2:]) & (inner < _RETURN * furthest) & (furthest > _SWING)
    returns &= lags[1:-1] >= LOOPING.shortest * reading.rate
    starts = np.flatnonzero(returns.any(1))
    lengths = returns[starts].argmax(1) + 1
    strides = reading.are_strides(starts, lengths)
    starts, lengths, ways = starts[strides], lengths[strides], np.r_[0, reading.velocities.cumsum()]
    ends, speeds = starts + lengths, np.abs(ways[starts + lengths] - ways[starts]) / lengths
    within = (np.bincount(starts, minlength=count) - np.bincount(ends, minlength=count)).cumsum() > 0
    busy = quat.length(rate_of_change(reading.poses)) * reading.rate > _BUSY
    if not within.any() or within.sum() < share * busy.sum():
        return None
    costs = apart[starts, lengths] + 0.5 * np.abs(reading.turned[ends] - reading.turned[starts])
    costs += 0.5 * np.abs(reading.velocities[ends] - reading.velocities[starts]) / speeds
    costs += 0.5 * np.abs(np.log(speeds / np.median(speeds))) + np.abs(np.log(lengths / np.median(lengths)))
    start, length = int(starts[costs.argmin()]), int(lengths[costs.argmin()])
    return start * reading.every, (length + _dip(apart[start, length - 1 : length + 2])) * reading.every


def period(reading: Reading) -> float | None:
    """In the take's frames: the least after which all of it repeats, as motion that goes round one cycle does."""
    lags = np.arange(round(len(reading.poses) * 0.7))
    apart = reading.apart(lags)
    apart = apart.mean(0, where=np.isfinite(apart))
    usual = apart.cumsum() / np.maximum(lags, 1)
    dips = 1 + np.flatnonzero((apart[1:-1] <= apart[:-2]) & (apart[1:-1] < apart[2:]))
    for lag in dips[dips >= LOOPING.shortest * reading.rate].tolist():
        before, here, after = apart[lag - 1 : lag + 2] ** 2
        dip = _dip(apart[lag - 1 : lag + 2])
        if here + dip * (after - before) / 4 < (_REPEATS * usual[lag]) ** 2:
            return float((lag + dip) * reading.every)
    return None


def _dip(distances: Array) -> float:
    """Where the least lies, from the middle one of three."""
    if not np.isfinite(distances).all() or distances[1] < distances.max() / 20:
        return 0
    before, here, after = distances**2
    return float((before - after) / (2 * (before - 2 * here + after)))
