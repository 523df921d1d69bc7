"""How fast a body goes that steps on the spot: as fast as its standing foot slides back.

`soles` are (frames, legs, 2, 3): each heel and toe, with Y up and in leg lengths.
"""

import numpy as np

from ..body.body import FORWARD, UP
from ..body.placing import FLAT
from ..body.retarget_to_body import floats
from ..body.rig import Rig
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import forward
from ..motion.motion import Motion
from ..motion.sampling import smoothed

_SUNK, _RAISED = 0.05, 0.025  # leg lengths below and above the level that a foot stands on
_ONE_WAY, _MOSTLY = 0.8, 0.55  # shares of the time that feet are down
_ALIKE, _MANY = 0.1, 0.4  # the share by which speeds differ that count as one, and the share of all that are many
_ASKEW, _ASTRAY = np.radians([45, 10])
_EASING = 0.08  # seconds


def soles_of(take: Motion, rig: Rig) -> Array:
    """A toy's leg is one bone, which stands on the floor under its joint."""
    turns, places = forward(take)
    if rig.body.legs:
        return rig.soles(turns, places)
    skeleton = take.skeleton
    legs = [n for n, name in enumerate(skeleton.names) if "leg" in name.casefold() and not skeleton.children[n]]
    feet = places[:, legs] - quat.rotate(turns[:, legs], rig.shape.rest[legs] * UP)
    return rig.upright_places(feet)[:, :, None].repeat(2, 2)


def bearing_weight(soles: Array) -> Array:
    """(frames, legs, 2). Each leg has its own level, as a beast's ankles are not all at one height."""
    lowest = soles[..., 1].min(2)
    levels = np.minimum(np.percentile(lowest, 20, axis=0), lowest.min(0) + _SUNK)
    return np.asarray(soles[..., 1] < levels[:, None] + _RAISED)


def ground_velocity(soles: Array, fps: float, sure: bool, facing: float | None = None) -> Array:
    """Of a cycle: the even pace at which its feet slide least. Zero if they have no one way, as a dancer's have not.

    One that is `sure` to go needs no such proof, and goes the way of `facing` if both feet keep to the floor.
    """
    slides, standing = _slides(soles)
    if not len(slides := slides[standing]) or (not sure and floats(standing, fps)):
        return np.zeros(3)

    def going(way: Array) -> Array:
        return np.asarray(slides @ way > np.cos(_ASKEW) * quat.length(slides) * np.linalg.norm(way))

    back = going(np.median(slides, axis=0))  # not a foot that brushes by
    if sure and facing is not None and back.mean() < _MOSTLY:
        back = going(-quat.rotate(quat.about(UP, facing), FORWARD))
    if not back.any() or not (sure or back.mean() > _ONE_WAY):
        return np.zeros(3)
    return np.asarray(-quat.unit(slides[back].sum(0)) * _usual(quat.length(slides[back])) * fps)


def squared(velocity: Array) -> Array:
    """Onto the nearest of eight bearings: feet that turn as they roll would take a straight walk a little astray."""
    bearing = np.arctan2(velocity[0], velocity[2])
    astray = np.round(bearing / (np.pi / 4)) * np.pi / 4 - bearing
    return quat.rotate(quat.about(UP, astray), velocity) if abs(astray) < _ASTRAY else velocity


def way_covered(soles: Array, fps: float) -> Array:
    """(frames, 3): up to each frame of a start or a stop."""
    slides, standing = _slides(soles)
    frames, down = np.arange(len(slides)), standing.any(1)
    if not down.any():
        return np.zeros((len(soles), 3))
    known = (slides * standing[..., None]).sum(1)[down] / standing.sum(1)[down, None]
    steps = np.column_stack([np.interp(frames, frames[down], axis) for axis in known.T])
    return np.vstack([np.zeros(3), -smoothed(steps, _EASING * fps).cumsum(0)])


def _usual(speeds: Array) -> float:
    """The one that many share. A sprinter's foot stands for hardly longer than it takes to come down and to lift."""
    alike = np.abs(speeds - speeds[:, None]) <= _ALIKE * speeds[:, None]
    most = alike[alike.sum(1).argmax()]
    return float(np.median(speeds[most] if most.mean() >= _MANY else speeds))


def _slides(soles: Array) -> tuple[Array, Array]:
    """From each frame to the next, for each leg: how far its lower end goes, and whether that bears weight."""
    if not soles.size:
        return np.zeros((len(soles) - 1, 0, 3)), np.zeros((len(soles) - 1, 0), bool)
    down = np.asarray(bearing_weight(soles).any(2))
    lower = (soles[1:, ..., 1] + soles[:-1, ..., 1]).argmin(2)
    slides = np.take_along_axis(np.diff(soles, axis=0), lower[..., None, None], 2)[:, :, 0] * FLAT
    both = down[1:] & down[:-1]
    return slides, np.where(both.any(0), both, down[1:] | down[:-1])  # a sprinter's may touch for one frame
