"""The synthetic performer. Footsteps are planned first, and the body follows them, so planted feet never slide."""

from dataclasses import dataclass, field

import numpy as np

from ..common import Array, PhrasebookError, Span
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.sampling import ease, smoothed
from .figure import HIP_WIDTH, arm, posed

MOVES = ("walk", "run", "jump", "wave")
_GRAVITY = 11.5  # leg lengths a second squared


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


def synthetic_take(words: str, seed: int = 0, fps: float = 30.0) -> tuple[Motion, list[Span]]:
    """The synthetic performer doing the moves in turn, and where each happens. A seed gives a style of its own."""
    if not words.split() or not set(words.split()) <= set(MOVES):
        raise PhrasebookError(f"The synthetic performer can only {', '.join(MOVES)}: use those words.")
    script = _Script(np.random.default_rng(seed))
    for move, following in zip(words.split(), [*words.split()[1:], ""]):
        script.add(move, following)
    time = np.arange(round(script.now * fps)) / fps
    edges = [0, *(round(end * fps) for _, _, end in script.moves)]
    return script.motion(time, fps), [Span(word, a, b) for (word, _, _), a, b in zip(script.moves, edges, edges[1:])]


@dataclass
class _Script:
    random: np.random.Generator
    now: float = 0.15
    moves: list[tuple[str, float, float]] = field(default_factory=list)
    swings: list[tuple[int, float, float, float, float]] = field(default_factory=list)  # foot, start, end, way, lift
    flights: list[tuple[float, float]] = field(default_factory=list)
    places: list[float] = field(default_factory=lambda: [0.0, 0.0])

    def __post_init__(self) -> None:
        self.tempo, self.size, self.flair = self.random.uniform([0.92, 0.92, 0.8], [1.08, 1.06, 1.2])

    def add(self, move: str, following: str) -> None:
        start = self.now
        if gait := _GAITS.get(move):
            for step in range(gait.steps):
                closing = step == gait.steps - 1 and following not in _GAITS
                self._step(gait, 0 if closing else 0.6 if self.places[0] == self.places[1] else 1)
            self.now += 0.25 * (following not in _GAITS)
        elif move == "jump":
            self.flights.append((start + 0.75 * self.tempo, start + 0.75 * self.tempo + 0.5 * self.size))
            self.now = self.flights[-1][1] + 0.85 * self.tempo
        else:
            self.now += 3.0 * self.tempo
        self.moves.append((move, start, self.now))

    def motion(self, time: Array, fps: float) -> Motion:
        def during(word: str, easing: float = 0.15) -> Array:
            return smoothed(
                sum(((start <= time) & (time < end) for w, start, end in self.moves if w == word), np.zeros(len(time))),
                easing * fps,
            )

        def by_gait(standing: float, name: str) -> Array:
            return np.asarray(
                standing + sum((getattr(gait, name) - standing) * during(word) for word, gait in _GAITS.items())
            )

        ankles = np.tile([[HIP_WIDTH, 0.0, 0.0], [-HIP_WIDTH, 0.0, 0.0]], (len(time), 1, 1))
        for foot, start, end, way, lift in self.swings:
            share = np.clip((time - start) / (end - start), 0, 1)
            ankles[:, foot] += np.outer(ease(share), [0, 0, way]) + np.outer(np.sin(np.pi * share) ** 2, [0, lift, 0])
        air, crouch = self._jumps(time)
        hips = np.zeros((len(time), 3))
        hips[:, 2] = smoothed(ankles[..., 2].mean(1), 0.14 * fps)
        reach = (ankles[..., 1] + np.sqrt(np.maximum(0.985**2 - (ankles[..., 2] - hips[:, 2:]) ** 2, 0.1))).min(1)
        carried = smoothed(np.minimum(by_gait(0.98, "hip_height"), reach - 0.01), 0.04 * fps)
        hips[:, 1] = np.minimum(carried, reach) + air - crouch
        ankles[..., 1] += 1.15 * air[:, None]

        stride, waving = smoothed(ankles[:, 0, 2] - ankles[:, 1, 2], 0.05 * fps), self._waving(time)
        throw = smoothed(6 * air - 2.5 * crouch, 0.07 * fps) * self.flair
        elbow, nothing = by_gait(0.2, "elbow"), np.zeros(len(time))
        flutter = 0.45 * self.flair * np.sin(2 * np.pi * 1.8 * time / self.tempo)
        turns = arm("left", nothing + 0.12, throw - 0.6 * self.flair * stride, elbow, nothing)
        turns |= arm(
            "right",
            0.12 + 1.45 * waving,
            throw + 0.6 * self.flair * stride,
            elbow + (1.2 + flutter) * waving,
            1.5 * waving,
        )
        turns["spine"] = quat.about([1, 0, 0], by_gait(0, "lean") + 1.6 * crouch)
        turns["upper_chest"] = quat.about([0, 1, 0], 0.15 * stride)
        return posed(fps, hips, ankles, turns)

    def _step(self, gait: _Gait, share: float) -> None:
        foot = int(self.places[1] < self.places[0])
        landing = self.places[1 - foot] + share * gait.step_length * self.size * self.random.uniform(0.98, 1.02)
        self.now += gait.step_seconds * self.tempo
        free = max(
            [end + 0.08 for other, _, end, _, _ in self.swings if other == foot]
            + [self.moves[-1][2] - 0.15 if self.moves else 0.05]
        )
        start = max(self.now - gait.swing_seconds * self.tempo, free)
        self.swings.append((foot, start, self.now, landing - self.places[foot], gait.lift))
        self.places[foot] = landing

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
