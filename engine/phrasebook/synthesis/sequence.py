"""Performances, one after another, as a single track with the timing that is asked for."""

from dataclasses import dataclass

import numpy as np
import scipy

from ..common import Array
from .joins import USUAL_GAP, gap_frames, join
from .performance import Performance
from .track import Track


@dataclass(frozen=True, eq=False)
class Sequence:
    track: Track
    ranges: Array  # (performances, 2)

    def retimed(self, ranges: Array, frames: int) -> "Sequence":
        """With these ranges, and this many frames in all. The tempo changes smoothly between them."""
        old, new = np.r_[0, self.ranges.ravel(), len(self.track)], np.r_[0, ranges.ravel(), frames]
        if np.array_equal(old, new):
            return self
        new, kept = np.unique(new, return_index=True)
        times = scipy.interpolate.PchipInterpolator(new, old[kept])(np.arange(frames))
        return Sequence(self.track.at(np.minimum(times, len(self.track) - 1)), np.round(ranges).astype(int))


def in_sequence(performances: list[Performance], exact: list[bool], loop: bool) -> Sequence:
    """A loop ends with the gap that leads back to its start."""
    first = performances[0]
    start = entry = USUAL_GAP if loop and first.period else first.spare[0] * loop
    pieces: list[Track] = []
    for index, (this, is_exact) in enumerate(zip(performances, exact)):
        closing = index == len(performances) - 1
        if closing and not loop:
            pieces.append(this.track[entry : entry + this.frames if this.period else None])
            break
        following = performances[(index + 1) % len(performances)]
        end = min(entry + this.frames, len(this.track)) if this.period else len(this.track)
        gap = gap_frames(this.track[max(end - 2, 0) : end], following.track[:2])
        entries = range(start, start + 1) if closing else following.entries(gap)
        joined = join(this.track, this.exits(entry, gap, is_exact and not loop), following.track, entries, gap)
        pieces += [this.track[entry : joined.leave], joined.gap]
        entry = joined.enter
    edges = np.cumsum([0, *map(len, pieces)])
    return Sequence(Track.chained(pieces), edges[: 2 * len(performances)].reshape(-1, 2))


def with_lengths(sequence: Sequence, lengths: list[int | None]) -> Sequence:
    """Each range with a length given is made exactly that long. The gaps keep theirs."""
    sizes = np.diff(np.r_[sequence.ranges.ravel(), len(sequence.track)])
    sizes[::2] = [size if length is None else length for size, length in zip(sizes[::2], lengths)]
    edges = np.r_[0, sizes.cumsum()]
    return sequence.retimed(edges[:-1].reshape(-1, 2), int(edges[-1]))


def with_starts(sequence: Sequence, starts: dict[int, int], frames: int) -> Sequence:
    """The ranges of these indexes start at these frames. All between two of them is stretched alike."""
    old = np.r_[sequence.ranges.ravel(), len(sequence.track)].astype(float)
    pins = {0: 0} | {2 * index: frame for index, frame in starts.items()} | {len(old) - 1: frames}
    new = np.interp(old, old[list(pins)], list(pins.values()))
    new[-1] = frames
    return sequence.retimed(new[:-1].reshape(-1, 2), frames)
