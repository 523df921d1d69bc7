"""One move, performed: its guide's chain, played for as long as is wanted."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.body import FPS
from ..index.index import Index
from .bridges import FAR, posture_gap
from .chain import build_chain, perform
from .cycles import Cycles, find_cycles, frames_lasting
from .joins import USUAL_GAP, coasting, gap_frames, join, spliced
from .selection import Choice
from .track import FORWARD, SIDEWAYS, TURN, Track

_SHORTEST_STEADY = round(2 * FPS)  # a walk or a run with no duration given
_TRAVELLING = 0.4  # leg lengths a second
_RETIMED = 1.3  # a move is slowed by up to this much before anything is added to it


@dataclass(frozen=True, eq=False)
class Performance:
    """A track, and how much of each end of it a join may use up."""

    track: Track
    frames: int  # the length that it should have between its joins
    period: int = 0  # of a steady move, whose track is longer than `frames` by a cycle and a gap at each end
    spare: tuple[int, int] = (0, 0)

    @property
    def speed(self) -> float:
        return float(np.hypot(*self.track.root[:, [SIDEWAYS, FORWARD]].mean(0)))

    @property
    def travels(self) -> bool:
        return self.speed > _TRAVELLING

    def entries(self, gap: int) -> range:
        if self.period:
            return range(min(gap, USUAL_GAP), USUAL_GAP + self.period)
        return range(min(gap, self.spare[0]) // 2, self.spare[0] + 1)

    def exits(self, entry: int, gap: int, exact: bool) -> range:
        if self.period:
            slack = min(self.period // 2, self.frames // (16 if exact else 3))
            return range(entry + self.frames - slack, min(entry + self.frames + slack + 1, len(self.track)))
        return range(len(self.track) - self.spare[1], len(self.track) - min(gap, self.spare[1]) // 2 + 1)


class Performer:
    """Holds what every length of one move has in common."""

    def __init__(self, index: Index, choice: Choice, pace: float, variety: float, seed: int) -> None:
        self.pace, self.variety, self.seed = pace, variety, seed
        self.first, self.last = choice.guide[0], choice.guide[1] - 1
        self.guide = source_track(index, choice.guide, choice.mirrored)
        partner = source_track(index, choice.partner, choice.mirrored) if choice.partner else None
        self.symbols = index.gestures_in(*choice.guide)[0].tolist()
        self.chain = build_chain(index, self.first, self.guide, partner)
        self.settles = bool(posture_gap(index.frames[self.first], index.frames[self.last]) > FAR)
        self.cycles: Cycles | None = None if self.settles else find_cycles(self.guide)
        self.steady = bool(self.cycles and self.cycles.steady)
        self.natural = max(round(len(self.guide) / pace), _SHORTEST_STEADY if self.steady else 2)

    def perform(self, frames: int | None = None) -> Performance:
        random, frames = np.random.default_rng(self.seed), frames or self.natural
        if self.cycles and self.steady:
            period = min(round(self.cycles.period / self.pace), 2 * USUAL_GAP)
            length = frames + 2 * (USUAL_GAP + period)
            track = self._played(round(1.3 * length * self.pace), random)
            track = track[:length] if len(track) >= length else track.lasting(length)
            # A slight curve in the capture would become a circle.
            return Performance(
                replace(track, root=track.root - np.eye(4)[TURN] * track.root[:, TURN].mean()), frames, period
            )
        track = self._played(round(frames * self.pace), random)
        while frames > _RETIMED * max(len(track), self.natural):
            track = (
                self._held(track, frames)
                if self.settles or self.guide.energy.mean() < 0.02
                else self._again(track, random)
            )
        if len(track) > 2 * frames:  # too much to hurry through
            track = track[: max(round(1.3 * frames), 2)]
        speeds = np.hypot(*track.root[[0, -1]][:, [SIDEWAYS, FORWARD]].T)
        before, after = (min(USUAL_GAP // 2, len(track) // 6) if speed > _TRAVELLING else 0 for speed in speeds)
        return Performance(track, frames, spare=(before, after))

    def _played(self, frames: int, random: np.random.Generator) -> Track:
        count = len(self.guide)
        longer = self.cycles and (self.steady or frames > 1.15 * count)
        sources = frames_lasting(self.cycles, count, frames, random) if self.cycles and longer else np.arange(count)
        track, durations = perform(self.chain, spliced(self.guide, sources), sources, self.variety, random)
        times = np.r_[0, durations[:-1].cumsum()] / self.pace
        return track.at(
            np.interp(np.linspace(0, times[-1], max(round(times[-1]) + 1, 2)), times, np.arange(len(track)))
        )

    def _again(self, track: Track, random: np.random.Generator) -> Track:
        again = self._played(len(self.guide), random)
        gap = join(track, range(len(track), len(track) + 1), again, range(1), gap_frames(track[-2:], again[:2])).gap
        return Track.chained([track, gap, again])

    @staticmethod
    def _held(track: Track, frames: int) -> Track:
        """A move that ends in a posture, such as sitting down, stays in it."""
        return Track.chained([track, coasting(track, frames - len(track))])


def source_track(index: Index, frames: tuple[int, int], mirrored: bool) -> Track:
    motion = index.body_motion(*frames)
    return Track.of(motion.mirrored() if mirrored else motion)
