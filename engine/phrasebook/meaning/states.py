"""The state that a body is in: how it travels, or else its posture. Starts, stops and getting up change it."""

from enum import IntEnum

import numpy as np

from ..body.body import Body
from ..body.features import AHEAD, HEIGHT, SIDEWAYS
from ..common import Array
from ..motion.kinematics import world_positions
from ..motion.quaternions import identity
from .figure import FEET, HEAD, Figure, Z, averaged
from .measures import POSTURES, postures
from .network import WINDOW

_MOVING, _RUNNING = 0.3, 2.3  # leg lengths a second
_STRIDE = 0.6  # seconds, over which sway evens out
_ALOFT = 0.3  # leg lengths from the floor to the lower foot, for longer than a jump lasts
_ON_THE_FLOOR = 0.27  # leg lengths: hips that sit lower than this have no seat
_BEHIND, _UPRIGHT = 0.2, 35  # leg lengths behind the feet, and degrees: a trunk there would fall but for a seat
_DOWN = 0.55  # of a creature's standing height


class State(IntEnum):
    STANDING = 0
    WALKING = 1
    RUNNING = 2
    BACKING = 3
    SIDESTEPPING = 4
    CROUCHING = 5
    SITTING = 6
    SITTING_ON_THE_FLOOR = 7
    KNEELING = 8
    ON_ALL_FOURS = 9
    LYING = 10
    ALOFT = 11  # on a ladder or a stair, or upside down

    @property
    def travels(self) -> bool:
        return State.STANDING < self < State.CROUCHING

    @property
    def is_down(self) -> bool:
        """Whether it takes more than straightening the knees to stand."""
        return State.CROUCHING < self < State.ALOFT

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


_OF_POSTURE = {"bent": State.STANDING, "upside down": State.ALOFT}
_POSTURE_STATES = np.array(
    [_OF_POSTURE[p] if p in _OF_POSTURE else State[p.upper().replace(" ", "_")] for p in POSTURES]
)


def states_of(body: Body, vector: Array) -> Array:
    """For each frame of a recognition vector."""
    sideways, ahead = averaged(vector[:, [SIDEWAYS, AHEAD]], _STRIDE).T
    speed = np.hypot(sideways, ahead)
    gaits = np.select(
        [speed < _MOVING, np.abs(sideways) > 1.2 * np.abs(ahead), ahead < 0, speed > _RUNNING],
        [State.STANDING, State.SIDESTEPPING, State.BACKING, State.RUNNING],
        State.WALKING,
    )
    held = _human_postures(Figure(vector)) if body.is_human else _creature_postures(body, vector)
    upright = (held == State.STANDING) | ((held == State.CROUCHING) & (speed > 2 * _MOVING))
    return np.where(upright, gaits, held).astype(np.uint8)


def window_states(body: Body, vector: Array) -> Array:
    """At the middle of each of the recogniser's windows."""
    return states_of(body, vector).take(np.arange(0, len(vector), WINDOW) + WINDOW // 2, mode="clip")


def _human_postures(figure: Figure) -> Array:
    states = _POSTURE_STATES[postures(figure)]
    off_balance = (figure.points[:, FEET, Z].min(1) - figure.points[:, HEAD, Z] / 2 > _BEHIND) & (
        figure.tilt < _UPRIGHT
    )
    states[(states == State.CROUCHING) & off_balance] = State.SITTING
    states[(states == State.SITTING) & (figure.vector[:, HEIGHT] < _ON_THE_FLOOR)] = State.SITTING_ON_THE_FLOOR
    raised = averaged(figure.heights[:, FEET].min(1) > _ALOFT, 1.2) > 0.75
    return np.where(raised & (figure.vector[:, HEIGHT] > 2 * _ALOFT), State.ALOFT, states)


def _creature_postures(body: Body, vector: Array) -> Array:
    feet = [leg.end for leg in body.legs]
    standing = -world_positions(body.parents, identity(1, len(body)), body.offsets)[0, feet, 1].min(initial=0)
    return np.where((vector[:, HEIGHT] < _DOWN * standing) & (standing > 0), State.LYING, State.STANDING)
