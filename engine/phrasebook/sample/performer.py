"""The synthetic performer. Footsteps are planned first, and the body follows them, so planted feet never slide."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..common import Array, PhrasebookError, Span
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.sampling import ease, smoothed
from .figure import HIP_WIDTH, arm, posed

MOVES = ("walk", "run", "jump", "wave", "turn", "sit", "stand")
_GRAVITY = 11.5  # leg lengths a second squared
_TURN_OF_A_STEP = np.pi / 4
_SEAT = (0.44, 0.43)  # how far the hips go back, and down
_SITTING_SECONDS = 1.5


@dataclass(frozen=True)
class _Gait:
    steps: int
    step_seconds: float
    step_length: float
    swing_seconds: float
    lift: float
    hip_height: float
    elbow: float
    lean: float


_GAITS = {
    "walk": _Gait(6, 0.55, 0.62, 0.43, 0.11, 0.955, 0.3, 0.04),
    "run": _Gait(8, 0.35, 1.05, 0.5, 0.33, 0.9, 1.5, 0.2),
}
_ON_THE_SPOT = _Gait(0, 0.45, 0, 0.38, 0.07, 0.97, 0.2, 0)


class _Swing(NamedTuple):
    foot: int
    start: float
    end: float
    way: complex  # on the floor: forwards is real, and to the left imaginary
    turn: float
    lift: float


def synthetic_take(words: str, seed: int = 0, fps: float = 30.0) -> tuple[Motion, list[Span]]:
    """The synthetic performer doing the moves in turn, and where each happens. A seed gives a style of its own.

    A turn is a quarter turn to the left, taken on the move if a walk comes before it. To stand is to get up.
    """
    if not words.split() or not set(words.split()) <= set(MOVES):
        raise PhrasebookError(f"The synthetic performer can only {', '.join(MOVES)}: use those words.")
    script = _Script(np.random.default_rng(seed))
    for move, following in zip(words.split(), [*words.split()[1:], ""]):
        script.add(move, following)
    time = np.arange(round(script.now * fps)) / fps
    edges = [0, *(round(end * fps) for _, _, end in script.moves)]
    return script.motion(time, fps), [Span(*span) for span in zip(words.split(), edges, edges[1:])]


@dataclass
class _Script:
    random: np.random.Generator
    now: float = 0.15
    moves: list[tuple[str, float, float]] = field(default_factory=list)
    swings: list[_Swing] = field(default_factory=list)
    flights: list[tuple[float, float]] = field(default_factory=list)
    places: list[complex] = field(default_factory=lambda: [0j, 0j])  # of the hips, if they stood over each foot
    headings: list[float] = field(default_factory=lambda: [0.0, 0.0])  # of each foot
    seatings: list[tuple[float, int]] = field(default_factory=list)  # when it starts down (1) or up (-1)

    def __post_init__(self) -> None:
        self.tempo, self.size, self.flair = self.random.uniform([0.92, 0.92, 0.8], [1.08, 1.06, 1.2])

    def add(self, move: str, following: str) -> None:
        start, seated = self.now, sum(way for _, way in self.seatings)
        if move != "wave" and seated != (move == "stand"):
            raise PhrasebookError('The synthetic performer must "sit" before "stand", and "stand" before moving.')
        goes_on = following in _GAITS or (following == "turn" and move != "run")
        if move == "turn" and self._is_standing:
            for turn in (_TURN_OF_A_STEP, _TURN_OF_A_STEP, 0):
                self._step(_ON_THE_SPOT, 0, turn)
            self.now += 0.5 * (following != "turn")
        elif gait := _GAITS.get("walk" if move == "turn" else move):
            turns = [_TURN_OF_A_STEP] * 2 + [0] * (not goes_on) if move == "turn" else [0] * gait.steps
            for step, turn in enumerate(turns, 1):
                closing = step == len(turns) and not goes_on
                self._step(gait, 0 if closing else 0.6 if self._is_standing else 0.8 if turn else 1, turn)
            self.now += 0.25 * (not goes_on)
            move = "walk turn" if move == "turn" else move
        elif move in ("sit", "stand"):
            self.seatings.append((start + 0.4, 1 if move == "sit" else -1))
            self.now += (_SITTING_SECONDS + (2.0 if move == "sit" else 1.0)) * self.tempo
        elif move == "jump":
            self.flights.append((start + 0.75 * self.tempo, start + 0.75 * self.tempo + 0.5 * self.size))
            self.now = self.flights[-1][1] + 0.85 * self.tempo
        else:
            self.now += 3.0 * self.tempo
        self.moves.append((move, start, self.now))

    def motion(self, time: Array, fps: float) -> Motion:
        def during(word: str, easing: float = 0.15) -> Array:
            spans = ((start <= time) & (time < end) for words, start, end in self.moves if word in words.split())
            return smoothed(sum(spans, np.zeros(len(time))), easing * fps)

        def by_gait(standing: float, name: str) -> Array:
            return np.asarray(
                standing + sum((getattr(gait, name) - standing) * during(word) for word, gait in _GAITS.items())
            )

        places, lifts, headings = self._feet(time)
        (air, crouch), (seated, stoop) = self._jumps(time), self._seated(time)
        heading, between = smoothed(headings.mean(1), 0.14 * fps), places.mean(1)
        centre = smoothed(between.real, 0.14 * fps) + 1j * smoothed(between.imag, 0.14 * fps)
        centre -= _SEAT[0] * seated * np.exp(1j * heading)
        feet = places + [1j * HIP_WIDTH, -1j * HIP_WIDTH] * np.exp(1j * headings)
        feet = (feet - centre[:, None]) * np.exp(-1j * heading[:, None])
        ankles = np.stack([feet.imag, lifts + 1.15 * air[:, None], feet.real], axis=-1)
        reach = (lifts + np.sqrt(np.maximum(0.985**2 - feet.real**2, 0.1))).min(1)
        carried = smoothed(np.minimum(by_gait(0.98, "hip_height"), reach - 0.01), 0.04 * fps)
        height = np.minimum(np.minimum(carried, reach), 0.98 - _SEAT[1] * seated) + air - crouch
        hips = np.stack([centre.imag, height, centre.real], axis=-1)

        stride, waving = smoothed(ankles[:, 0, 2] - ankles[:, 1, 2], 0.05 * fps), self._waving(time)
        throw = smoothed(6 * air - 2.5 * crouch, 0.07 * fps) * self.flair
        throw += 0.7 * stoop + 0.15 * seated * (1 - waving)
        elbow, nothing = by_gait(0.2, "elbow") + 0.8 * seated * (1 - waving), np.zeros(len(time))
        flutter = 0.45 * self.flair * np.sin(2 * np.pi * 1.8 * time / self.tempo)
        turns = arm("left", nothing + 0.12, throw - 0.6 * self.flair * stride, elbow, nothing)
        turns |= arm(
            "right",
            0.12 + 1.45 * waving,
            throw + 0.6 * self.flair * stride,
            elbow + (1.2 + flutter) * waving,
            1.5 * waving,
        )
        turns["spine"] = quat.about([1, 0, 0], by_gait(0, "lean") + 1.6 * crouch + 0.75 * stoop)
        drift = 0.06 * np.sin(0.4 * time)  # no performer comes back to the very same pose
        turns["upper_chest"] = quat.about([0, 1, 0], 0.15 * stride + drift)
        return posed(fps, hips, heading, ankles, headings - heading[:, None], turns)

    @property
    def _is_standing(self) -> bool:
        return self.places[0] == self.places[1]

    def _step(self, gait: _Gait, share: float, turn: float) -> None:
        level = self._is_standing and self.headings[0] == self.headings[1]
        foot = 0 if level else 1 - self.swings[-1].foot
        length = share * gait.step_length * self.size * self.random.uniform(0.98, 1.02)
        landing = self.places[1 - foot] + length * np.exp(1j * (self.headings[1 - foot] + turn / 2))
        heading = self.headings[1 - foot] + turn
        self.now += gait.step_seconds * self.tempo
        free = max(
            [swing.end + 0.08 for swing in self.swings if swing.foot == foot]
            + [self.moves[-1][2] - 0.15 if self.moves else 0.05]
        )
        start = max(self.now - gait.swing_seconds * self.tempo, free)
        way, turn = landing - self.places[foot], heading - self.headings[foot]
        self.swings.append(_Swing(foot, start, self.now, way, turn, gait.lift))
        self.places[foot], self.headings[foot] = landing, heading

    def _feet(self, time: Array) -> tuple[Array, Array, Array]:
        """The place, the height and the heading of each: (frames, 2)."""
        places, lifts, headings = (np.zeros((len(time), 2), kind) for kind in (complex, float, float))
        for foot, start, end, way, turn, lift in self.swings:
            share = np.clip((time - start) / (end - start), 0, 1)
            places[:, foot] += way * ease(share)
            lifts[:, foot] += lift * np.sin(np.pi * share) ** 2
            headings[:, foot] += turn * ease(share)
        return places, lifts, headings

    def _seated(self, time: Array) -> tuple[Array, Array]:
        """How far down it is, and how far it leans to keep its weight over its feet on the way."""
        shares = (way * ease((time - start) / (_SITTING_SECONDS * self.tempo)) for start, way in self.seatings)
        seated = np.asarray(sum(shares, np.zeros(len(time))))
        return seated, np.sin(np.pi * seated)

    def _jumps(self, time: Array) -> tuple[Array, Array]:
        """The height in flight, and the depth of the crouch before and after it, which meet at one speed."""
        air, crouch = np.zeros(len(time)), np.zeros(len(time))
        for start, end in self.flights:
            air += np.maximum(_GRAVITY / 2 * (time - start) * (end - time), 0)
            away = np.maximum(start - time, time - end).clip(0, 0.65)
            crouch += _GRAVITY / 2 * (end - start) * away * (1 - away / 0.65) ** 2
        return air, crouch

    def _waving(self, time: Array) -> Array:
        raised = [
            ease((time - start) / 0.6) * ease((end - 0.1 - time) / 0.6)
            for word, start, end in self.moves
            if word == "wave"
        ]
        return np.asarray(sum(raised, np.zeros(len(time))))
