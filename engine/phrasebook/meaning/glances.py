"""Moves that turn the head or the chest about the spine. The recogniser reads places, so these are measured."""

from dataclasses import dataclass

import numpy as np

from ..body.body import FORWARD, BodyMotion
from ..body.features import TURN
from ..common import Array
from ..motion import quaternions as quat
from .figure import Figure, X, Z, averaged


@dataclass(frozen=True)
class Glancing:
    """Each is the value at which the move is as likely as not. Angles are in degrees."""

    seconds: float = 3.0  # over which a swing is measured
    look: float = 20.0  # the spread of the head's heading against the hips'
    twist: float = 20.0  # the same of the chest's
    turning: float = 60.0  # a second: the head leads any turn that is faster
    tilt: float = 40.0  # of the trunk, past which headings mean little
    flailing: float = 1.5  # leg lengths a second: the head of someone whose hands are faster only follows them


GLANCING = Glancing()
MEASURED = ("look around", "twist")


def glances(motion: BodyMotion, figure: Figure, settings: Glancing = GLANCING) -> dict[str, Array]:
    """The likelihood of each move, at every frame."""

    def swing(joint: str) -> Array:
        ahead = quat.rotate(quat.multiply(motion.unturn, motion.rotations[:, motion.body.joints.index(joint)]), FORWARD)
        angles = np.degrees(np.arctan2(ahead[:, X], np.maximum(ahead[:, Z], 0.2)))
        squares = averaged(angles**2, settings.seconds) - averaged(angles, settings.seconds) ** 2
        return np.asarray(np.sqrt(np.maximum(squares, 0)))

    def over(values: Array, level: float) -> Array:
        return np.asarray(1 - 1 / (1 + (values / level) ** 4))

    turning = np.degrees(averaged(np.abs(figure.vector[:, TURN]), settings.seconds / 2))
    upright = 1 - over(averaged(figure.tilt, settings.seconds / 2), settings.tilt)
    calm = 1 - over(averaged(figure.hand_speeds.max(1), settings.seconds), settings.flailing)
    planted = 1 - over(averaged(figure.foot_speeds.max(1), settings.seconds), 0.5)
    twist = over(swing("upper_chest"), settings.twist) * upright * planted
    look = over(swing("head"), settings.look) * upright * calm * (1 - over(turning, settings.turning)) * (1 - twist)
    return dict(zip(MEASURED, (look, twist)))
