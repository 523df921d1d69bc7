"""A range of frames as one vector, so that distance means unlikeness whoever performs and however fast.

Performers differ mostly in mean pose and amplitude, yet some moves differ in nothing else. So the movement is
described with both taken out, and the mean pose counts on its own, for less.
"""

from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..body.features import GROUND_SPEED, TRAVEL, TURN
from ..common import Array
from .parts import Part

SAMPLES = 24
_COURSE_POINTS = 6
_BATCH = 128
_QUARTILES = [SAMPLES // 4 - 1, SAMPLES // 2, 3 * SAMPLES // 4]
# The hips swing at each step, and only at a range's ends does that fail to cancel out. So the ends count less.
_TAPER = np.sin(np.pi * (np.arange(SAMPLES, dtype=np.float32) + 0.5) / SAMPLES) * np.float32(np.pi / 2 / SAMPLES)


@dataclass(frozen=True)
class DescriptorSettings:
    """What each aspect counts for. tools/tuning/search.py chooses them."""

    speed: float = 0.9
    turn: float = 0.6
    veer: float = 1.5  # whether it travels to the left, straight on or to the right
    mean_pose: float = 1.05
    extremes: float = 0.6
    dwelling: float = 0.8  # the quartiles: a wave stays up where a raised hand comes down again
    sweeps: float = 1.8
    tempo: float = 1.5
    efforts: float = 1.35  # which parts do the moving
    course: float = 0.8  # the poses in their order
    still_pose: float = 0.05  # leg lengths: less movement than this is noise, and is not magnified
    still_speed: float = 0.15  # the same, a second
    travelling: float = 0.7  # leg lengths a second, at which a veer counts half
    curving: float = 0.2  # radians a second: past this, how sharply it veers is the performer's choice


IN_ORDER = DescriptorSettings()
ANY_ORDER = DescriptorSettings(course=0)  # a word's move may be met at any point of its cycle


def sample_frames(starts: Array, ends: Array, count: int) -> Array:
    """(count, ranges): frames spread evenly over each range."""
    return np.asarray(starts + ((np.arange(count)[:, None] + 0.5) / count * (ends - starts)).astype(int))


def describe_ranges(
    frames: Array, starts: Array, ends: Array, part: Part, settings: DescriptorSettings = ANY_ORDER
) -> Array:
    """One row for each range."""
    batches = range(0, max(len(starts), 1), _BATCH)
    return np.vstack(
        [_described(frames, starts[n : n + _BATCH], ends[n : n + _BATCH], part, settings) for n in batches]
    )


def _described(frames: Array, starts: Array, ends: Array, part: Part, weight: DescriptorSettings) -> Array:
    at, scale = sample_frames(starts, ends, SAMPLES), part.weights
    values = frames.take(at, axis=0)
    steps = frames.take(np.minimum(at + 1, ends - 1), axis=0) - frames.take(np.maximum(at - 1, starts), axis=0)
    means = values.mean(0)
    moves, velocities = (values - means) * scale, steps * (scale * np.float32(FPS / 2))
    amplitude = np.sqrt(np.einsum("sri,sri->r", moves, moves) / SAMPLES + weight.still_pose**2)[:, None]
    efforts = np.einsum("sri,sri->ri", velocities, velocities) / SAMPLES
    speed = np.sqrt(efforts.sum(1, keepdims=True) + weight.still_speed**2)
    travel = means[:, TRAVEL] * part.columns[TRAVEL]
    ordered = np.sort(moves, axis=0) / amplitude
    aspects = [
        np.array([weight.speed, weight.speed, weight.turn], np.float32) * travel / np.sqrt(np.abs(travel) + 0.05),
        weight.veer * _veer(values, means, weight) * part.columns[TURN],
        weight.mean_pose * means * scale,
        *(weight.extremes * ordered[[0, -1]]),
        *(weight.dwelling * ordered[_QUARTILES]),
        weight.sweeps * _swept_areas(moves.take(part.tips, 2), velocities.take(part.tips, 2)) / (amplitude * speed),
        weight.tempo * np.log(speed / amplitude),
        weight.efforts * np.sqrt(efforts) / speed,
    ]
    if weight.course:
        course = moves.reshape(_COURSE_POINTS, SAMPLES // _COURSE_POINTS, *means.shape).mean(1) / amplitude
        aspects += list(course * np.float32(weight.course / _COURSE_POINTS**0.5))
    return np.hstack(aspects)


def _veer(values: Array, means: Array, settings: DescriptorSettings) -> Array:
    squared_speed = (means[:, GROUND_SPEED] ** 2).sum(1)
    side = np.tanh(_TAPER @ values[..., TURN] / settings.curving)
    return np.asarray((side * squared_speed / (squared_speed + settings.travelling**2))[:, None])


def _swept_areas(moves: Array, velocities: Array) -> Array:
    """For each two columns, the signed area that they sweep a second: it tells a circle from a line, and who leads."""
    products = moves.transpose(1, 2, 0) @ velocities.transpose(1, 0, 2) / SAMPLES
    above_diagonal = ~np.tri(moves.shape[2], dtype=bool)
    return np.asarray((products - products.swapaxes(1, 2))[:, above_diagonal])
