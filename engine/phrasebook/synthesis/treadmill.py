"""How fast a body goes that steps on the spot: as fast as its standing foot slides back.

`soles` are (frames, legs, 2, 3): each heel and toe, with Y up and in leg lengths.
"""

import numpy as np

from ..body.placing import FLAT
from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import smoothed

_SUNK, _RAISED = 0.05, 0.025  # leg lengths below and above the level that a foot stands on
_ONE_WAY = 0.75  # of how far the feet slide in all: a dancer's go to and fro
_EASING = 0.08  # seconds


def bearing_weight(soles: Array) -> Array:
    """(frames, legs, 2). Each leg has its own level, as a beast's ankles are not all at one height."""
    lowest = soles[..., 1].min(2)
    levels = np.minimum(np.percentile(lowest, 20, axis=0), lowest.min(0) + _SUNK)
    return np.asarray(soles[..., 1] < levels[:, None] + _RAISED)


def ground_velocity(soles: Array, fps: float) -> Array:
    """Of a cycle: the even pace at which its feet come up where they went down. Zero if they have no one way."""
    slides, standing = _slides(soles)
    if not standing.any():
        return np.zeros(3)
    slides = slides[standing]
    if np.linalg.norm(slides.sum(0)) <= _ONE_WAY * quat.length(slides).sum():
        return np.zeros(3)
    return np.asarray(-slides[slides @ slides.sum(0) > 0].mean(0) * fps)  # not a foot that brushes the floor


def way_covered(soles: Array, fps: float) -> Array:
    """(frames, 3): up to each frame of a start or a stop."""
    slides, standing = _slides(soles)
    frames, down = np.arange(len(slides)), standing.any(1)
    if not down.any():
        return np.zeros((len(soles), 3))
    known = (slides * standing[..., None]).sum(1)[down] / standing.sum(1)[down, None]
    steps = np.column_stack([np.interp(frames, frames[down], axis) for axis in known.T])
    return np.vstack([np.zeros(3), -smoothed(steps, _EASING * fps).cumsum(0)])


def _slides(soles: Array) -> tuple[Array, Array]:
    """From each frame to the next, for each leg: how far its lower end goes, and whether that bears weight."""
    if not soles.size:
        return np.zeros((len(soles) - 1, 0, 3)), np.zeros((len(soles) - 1, 0), bool)
    down = np.asarray(bearing_weight(soles).any(2))
    lower = (soles[1:, ..., 1] + soles[:-1, ..., 1]).argmin(2)
    slides = np.take_along_axis(np.diff(soles, axis=0), lower[..., None, None], 2)[:, :, 0] * FLAT
    both = down[1:] & down[:-1]
    return slides, np.where(both.any(0), both, down[1:] | down[:-1])  # a sprinter's may touch for one frame
