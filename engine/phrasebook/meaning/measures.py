"""Measures of a stretch of motion: whatever about a move is a matter of geometry."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.body import FPS, LEG_METRES
from ..body.features import AHEAD, HEIGHT, SIDEWAYS, TURN
from ..common import Array
from ..motion.quaternions import length
from ..motion.sampling import runs
from .figure import FEET, HANDS, HEAD, KNEES, Figure, X, Y, Z, averaged

LIMBS = ("left_hand", "right_hand", "left_foot", "right_foot")
POSTURES = ("standing", "bent", "crouching", "sitting", "kneeling", "on all fours", "lying", "upside down")
# What is followed through time, with the most that each can be. Lengths are in leg lengths.
TRACKS = {
    "sideways": 12.0,  # a second, to the left
    "ahead": 12.0,
    "turn": 25.0,  # radians a second, to the left
    "lean_left": 1.0,  # of the head, from the hips
    "lean_ahead": 1.0,
    "crouch": 1.0,  # how far the hips are below those of straight legs
    "reach": 1.2,  # of the further hand from the hips, over the ground
    "leg_lift": 2.0,  # of one foot above the other
    "footfalls": FPS,  # a second
    "flight": 1.0,  # the share of the time
    "vigour": 12.0,  # the mean speed of the head and limbs
    **dict.fromkeys(LIMBS, 16.0),  # how much each acts: its speed, and how far it is raised
}


@dataclass(frozen=True)
class Limits:
    swing_speed: float = 0.55  # leg lengths a second, above which a foot is on its way
    least_step: float = 0.2  # leg lengths
    falling: float = -6.5  # leg lengths a second squared; gravity is -11.5
    shortest_flight: float = 0.09  # seconds
    raised: float = 3.0  # a limb held a leg length up acts as much as one that moves at this speed
    acting: float = 0.45  # the least that an acting limb acts
    rival: float = 0.7  # of what its twin does


LIMITS = Limits()


def tracks(figure: Figure) -> dict[str, Array]:
    """Each of TRACKS, at every frame."""
    vector, head, hands, feet = figure.vector, *(figure.points[:, part] for part in (HEAD, HANDS, FEET))
    above = feet[..., Y] - feet[:, ::-1, Y]
    arms = figure.hand_speeds + LIMITS.raised * np.maximum(hands[..., Y] - 0.25 * head[:, None, Y], 0)
    legs = figure.foot_speeds + LIMITS.raised * np.maximum(above, 0)
    return {
        "sideways": vector[:, SIDEWAYS],
        "ahead": vector[:, AHEAD],
        "turn": vector[:, TURN],
        "lean_left": head[:, X],
        "lean_ahead": head[:, Z],
        "crouch": 1 - figure.stance,
        "reach": np.hypot(hands[..., X], hands[..., Z]).max(1),
        "leg_lift": above.max(1),
        "footfalls": footfalls(figure) * FPS,
        "flight": flight(figure),
        "vigour": length(figure.ground_velocities).mean(1),
        **dict(zip(LIMBS, [*arms.T, *legs.T])),
    }


def footfalls(figure: Figure) -> Array:
    """How many feet come down at each frame."""
    falls = np.zeros(len(figure), np.float32)
    for side, foot in enumerate(FEET):
        # A runner's foot is never quite still.
        limit = LIMITS.swing_speed + 0.3 * length(figure.hip_velocity)
        starts, ends = runs(figure.foot_speeds[:, side] > limit).T
        way = np.cumsum(np.r_[0, length(figure.ground_velocities[:, foot]) / FPS])
        falls[ends[(way[ends] - way[starts] > LIMITS.least_step) & (ends < len(figure))] - 1] += 1
    return falls


def flight(figure: Figure) -> Array:
    """Falling freely, while neither foot stands. It needs no floor, so it holds on stairs and platforms."""
    loose = averaged(figure.foot_speeds.min(1), 0.2) > LIMITS.swing_speed
    flying = np.zeros(len(figure), np.float32)
    for start, end in runs((averaged(figure.lift, 0.07) < LIMITS.falling) & loose):
        flying[start:end] = end - start >= LIMITS.shortest_flight * FPS
    return flying


@dataclass(frozen=True, eq=False)
class Stretches:
    """Many stretches, none of them empty, measured at once. A track is read only if a measure needs it."""

    read: Callable[[str, Array], Array]  # a track's values at some places
    rate: float  # places a second
    starts: Array
    ends: Array

    @cached_property
    def _firsts(self) -> Array:
        return np.asarray(np.cumsum(self.ends - self.starts) - (self.ends - self.starts))

    @cached_property
    def places(self) -> Array:
        counts = self.ends - self.starts
        return np.asarray(np.arange(counts.sum()) + np.repeat(self.starts - self._firsts, counts))

    @property
    def seconds(self) -> Array:
        return np.asarray((self.ends - self.starts) / self.rate)

    def total(self, values: Array) -> Array:
        """The integral over time of values at `places`."""
        return np.asarray(np.add.reduceat(values, self._firsts) / self.rate)

    def mean(self, track: str) -> Array:
        return np.asarray(self.total(self.read(track, self.places)) / self.seconds)

    @cached_property
    def distance(self) -> Array:
        """Metres, along the path."""
        return self.total(np.hypot(self.read("sideways", self.places), self.read("ahead", self.places))) * LEG_METRES

    @property
    def pace(self) -> Array:
        return np.asarray(self.distance / self.seconds)

    @property
    def bearing(self) -> Array:
        """Degrees to the left of the way that the body faces as it goes."""
        return np.asarray(np.degrees(np.arctan2(self.mean("sideways"), self.mean("ahead"))))

    @cached_property
    def turn(self) -> Array:
        """Degrees to the left."""
        return np.asarray(np.degrees(self.mean("turn") * self.seconds))

    @property
    def steps(self) -> Array:
        return np.asarray(self.mean("footfalls") * self.seconds)

    def leftness(self, limb: str) -> Array:
        """The left "hand" or "foot"'s share of what the two do: 0.5 is both alike."""
        left, right = (self.total(self.read(f"{side}_{limb}", self.places) ** 2) + 1e-4 for side in ("left", "right"))
        return np.asarray(left / (left + right))


@dataclass(frozen=True)
class Measures:
    """Left and right are the character's. Thigh and shin together are taken to be 0.85 m."""

    seconds: float
    distance: float  # metres along the path
    offset: tuple[float, float]  # metres to the left and ahead of where and how it started
    bearing: float  # degrees to the left of the way that the body faces as it goes: 180 is backwards
    turn: float  # degrees to the left
    pace: float  # metres a second
    steps: int
    flights: int
    flight: float  # seconds in the air
    start_posture: str  # one of POSTURES
    end_posture: str
    limbs: tuple[str, ...]  # those of LIMBS that act


def measure(vector: Array) -> Measures:
    """Of the whole of a human's recognition vector: slice it to measure a part."""
    figure = Figure(vector)
    followed = tracks(figure)
    whole = Stretches(lambda track, at: followed[track][at], FPS, np.array([0]), np.array([len(figure)]))
    heading = (np.cumsum(followed["turn"]) - followed["turn"] / 2) / FPS
    offset = np.sum((followed["ahead"] + 1j * followed["sideways"]) * np.exp(1j * heading)) / FPS * LEG_METRES
    acts = np.array([np.sqrt(np.mean(followed[limb] ** 2)) for limb in LIMBS])
    acting = (acts > LIMITS.acting) & (acts > LIMITS.rival * acts[[1, 0, 3, 2]])
    return Measures(
        seconds=len(figure) / FPS,
        distance=float(whole.distance[0]),
        offset=(float(offset.imag), float(offset.real)),
        bearing=float(whole.bearing[0]),
        turn=float(whole.turn[0]),
        pace=float(whole.pace[0]),
        steps=round(whole.steps[0]),
        flights=len(runs(followed["flight"] > 0)),
        flight=float(followed["flight"].sum() / FPS),
        start_posture=posture(vector[0]),
        end_posture=posture(vector[-1]),
        limbs=tuple(limb for limb, acts in zip(LIMBS, acting) if acts),
    )


def posture(frame: Array) -> str:
    """Of one row of a recognition vector."""
    return POSTURES[int(postures(Figure(frame[None]))[0])]


def postures(figure: Figure) -> Array:
    """Each frame's place in POSTURES. The lengths are those of the standard body, in leg lengths."""
    head, knees, feet = (figure.points[:, part] for part in (HEAD, KNEES, FEET))
    tilt, stance, height = figure.tilt, figure.stance, figure.vector[:, HEIGHT]
    knee_down = np.any(
        (knees[..., Y] < 0.1 - stance[:, None]) & (knees[..., Y] < -0.2) & (feet[..., Z] < knees[..., Z] - 0.2), axis=1
    )
    rules = {
        "upside down": (head[:, Y] < -0.3) & (stance < 0),
        "lying": (tilt > 60) & ((height < 0.25) | ((stance < 0.3) & ~knee_down & (head[:, Z] < 0.3))),
        "on all fours": (tilt > 55) & (stance < 0.65) & (feet[..., Z].max(1) < -0.2),
        "kneeling": knee_down & (stance < 0.65),
        "sitting": (knees[..., Y].min(1) > -0.3) & ((feet[..., Z].mean(1) > 0.33) | (stance < 0.15)),
        "crouching": stance < 0.68,
        "bent": tilt > 45,
    }
    return np.select(list(rules.values()), [POSTURES.index(name) for name in rules], POSTURES.index("standing"))
