"""The peaks of a signal, as scipy.signal defines them. Importing that takes longer than cutting half an hour."""

from dataclasses import dataclass

import numpy as np

from ..common import Array


@dataclass(frozen=True, eq=False)
class Peaks:
    signal: Array
    frames: Array
    prominences: Array  # how far each stands above the higher of the valleys that part it from higher ground

    def sides(self, drops: Array) -> tuple[Array, Array]:
        """The fractional frames, before and after each peak, at which the signal is lower by its drop."""
        levels = self.signal[self.frames] - drops
        return self._crossings(levels, -1), self._crossings(levels, 1)

    def _crossings(self, levels: Array, step: int) -> Array:
        frames, above = self.frames.copy(), np.arange(len(levels))
        while len(above):
            frames[above] += step
            above = above[self.signal[frames[above]] > levels[above]]
        low, high = self.signal[frames], self.signal[frames - step]
        return np.asarray(frames - step * (levels - low) / (high - low))


def find_peaks(signal: Array, least_prominence: float, least_gap: int = 1) -> Peaks:
    """Of two that are nearer than `least_gap` frames, the higher stays. A flat top counts at its middle."""
    signal = signal.astype(float)
    steps = np.flatnonzero(np.diff(signal))
    rising = signal[steps + 1] > signal[steps]
    tops = np.flatnonzero(rising[:-1] & ~rising[1:])
    frames = (steps[tops] + 1 + steps[tops + 1]) // 2
    heights, valleys = signal[frames].tolist(), np.minimum.reduceat(signal, np.r_[0, frames]).tolist()
    bases = np.maximum(_bases(heights, valleys), _bases(heights[::-1], valleys[::-1])[::-1])
    prominences = signal[frames] - bases
    kept = _spaced(frames, signal[frames], least_gap) & (prominences >= max(least_prominence, 1e-12))
    return Peaks(signal, frames[kept], prominences[kept])


def _bases(heights: list[float], valleys: list[float]) -> list[float]:
    """The lowest level between each peak and the last one that is higher. Valley n lies before peak n."""
    bases, higher = [], list[tuple[float, float]]()
    for height, base in zip(heights, valleys):
        while higher and higher[-1][0] <= height:
            base = min(base, higher.pop()[1])
        higher.append((height, base))
        bases.append(base)
    return bases


def _spaced(frames: Array, heights: Array, gap: int) -> Array:
    kept = np.ones(len(frames), bool)
    firsts, lasts = np.searchsorted(frames, [frames - gap + 1, frames + gap])
    for peak in np.argsort(heights, kind="stable")[::-1]:
        if kept[peak]:
            kept[firsts[peak] : lasts[peak]] = False
            kept[peak] = True
    return kept
