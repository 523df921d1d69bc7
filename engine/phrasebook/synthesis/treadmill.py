"""How fast a body goes that steps on the spot: as fast as its standing foot slides back.

`soles` are (frames, legs, 2, 3): each heel and toe, with Y up and in leg lengths.
"""

import numpy as np

from ..body.placing import FLAT
from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import smoothed

_SUNK, _RAISED = 0.05, 0.025  # leg lengths below and above the level that a foot stands on
_ONE_WAY, _ASKEW = 0.8, np.radians(45)  # the share of the time, and how nearly: a dancer's feet go to and fro
_EASING = 0.08  # seconds


def bearing_weight(soles: Array) -> Array:
    """(frames, legs, 2). Each leg has its own level, as a beast's ankles are not all at one height."""
    lowest = soles[..., 1].min(2)
    levels = np.minimum(np.percentile(lowest, 20, axis=0), lowest.min(0) + _SUNK)
    return np.asarray(soles[..., 1] < levels[:, None] + _RAISED)


def ground_velocity(soles: Array, fps: float, sure: bool) -> Array:
    """Of a cycle: the even pace at which its feet slide least. Unless it is `sure` to go, they must have one way."""
    slides, standing = _slides(soles)
    if not len(slides := slides[standing]):
        return np.zeros(3)
    usual = np.median(slides, axis=0)
    back = slides @ usual > np.cos(_ASKEW) * quat.length(slides) * np.linalg.norm(usual)  # not a foot that brushes by
    if not back.any() or not (sure or back.mean() > _ONE_WAY):
        return np.zeros(3)
    return np.asarray(-quat.unit(slides[back].sum(0)) * np.median(quat.length(slides[back])) * fps)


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
