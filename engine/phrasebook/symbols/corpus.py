"""Corpus: a library's clips in memory, end to end on one timeline of Body frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..body.body import FPS, Body, BodyMotion
from ..body.retarget_to_body import Clock
from ..common import Array, Span
from ..grouping.scatter import KernelScatter
from .model import Symbols

LONGEST_MOVE = 10 * FPS


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    clock: Clock
    edges: Array  # of its gestures, from 0 to its length
    changes: Array  # for each edge, the strength of the change of activity there, or 0
    symbols: Array  # Eq. 2: one for each gesture
    words: str  # the label of the whole clip
    timed: tuple[Span, ...]  # labels of its parts, in the take's frames
    rejected: tuple[Span, ...]  # where the user has said that a word does not happen
    mixedness: Callable[[], KernelScatter]  # these two are large, and are read when they are needed
    motion: Callable[[], BodyMotion]


class Corpus:
    def __init__(self, body: Body, symbols: Symbols, clips: Sequence[Clip], frames: Array) -> None:
        """`frames` is the clips' recognition vectors, end to end."""
        self.body, self.symbols, self.clips, self.frames = body, symbols, clips, frames
        self.starts = np.cumsum([0, *(clip.edges[-1] for clip in clips)], dtype=np.int64)
        self.gesture_clips = np.arange(len(clips)).repeat([len(clip.symbols) for clip in clips])
        firsts = np.concatenate([clip.edges[:-1] for clip in clips]) + self.starts[self.gesture_clips]
        self.gesture_edges = np.r_[firsts, len(frames)]
        self.gesture_symbols = np.concatenate([clip.symbols for clip in clips]).astype(int)
        changes = np.concatenate([*(clip.changes[:-1] for clip in clips), [0]])
        self.activity_edges = np.union1d(self.starts, self.gesture_edges[changes > 0])

    def clip_at(self, frames: Array | int) -> Array:
        return np.asarray(np.searchsorted(self.starts, frames, "right") - 1)

    def gestures_in(self, start: int, end: int) -> tuple[Array, Array]:
        """The symbols of the gestures that a range touches, and their edges, cut to the range."""
        first, last = np.searchsorted(self.gesture_edges, [start + 1, end])
        return self.gesture_symbols[first - 1 : last], np.clip(self.gesture_edges[first - 1 : last + 1], start, end)

    def in_take(self, start: int, end: int) -> tuple[Clip, int, int]:
        """The clip that holds a range of the timeline, and the range in that take's own frames."""
        index = int(self.clip_at(start))
        clip, origin = self.clips[index], int(self.starts[index])
        first = clip.clock.in_take(start - origin)
        return clip, first, max(clip.clock.in_take(end - origin), first + 1)

    def on_timeline(self, index: int, span: Span) -> tuple[int, int]:
        clip, origin = self.clips[index], int(self.starts[index])
        start = min(clip.clock.in_body(span.start), int(clip.edges[-1]) - 1)
        return origin + start, origin + max(clip.clock.in_body(span.end), start + 1)


def surroundings(activity_edges: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Each range, grown to the activity that it lies in if that is short enough to be a single move."""
    after = np.searchsorted(activity_edges, (starts + ends) // 2, "right")
    first, last = activity_edges[after - 1], activity_edges[after]
    inside = (last - first <= LONGEST_MOVE) & (first <= starts) & (ends <= last)
    return np.where(inside, first, starts), np.where(inside, last, ends)
