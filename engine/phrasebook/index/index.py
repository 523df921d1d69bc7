"""Index: a library's clips end to end on one timeline of Body frames, with their gestures, words and symbols."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..body.body import Body, BodyMotion
from ..body.retarget_to_body import Clock
from ..common import Array
from ..language.labels import Move
from ..language.vocabulary import Meaning, Vocabulary
from ..meaning.evidence import Evidence
from ..meaning.naming import Named
from ..motion.motion import Motion
from ..symbols.proto_symbols import Symbols
from .descriptors import ANY_ORDER, DescriptorSettings, describe_ranges
from .frames import Frames
from .gists import Gists
from .occurrences import Occurrence
from .parts import Part, PartName
from .titles import Title
from .windows import Windows

_EXAMPLES_OF_A_WORDING = 96
# An edge of a gesture: where it is in the Body's frames and the take's, the strength of the change of activity there
# or 0, and the POSTURE on either side.
EDGE = np.dtype([("frame", "<i4"), ("take_frame", "<i4"), ("change", "<f4"), ("postures", "<f4", (2, 3))])


class Keyed(NamedTuple):
    titles: tuple[Title, ...]  # its own, and then any that the user has given all of it
    beyond: int | None  # frames from its last to where its first comes again, if it comes round


class Examples(NamedTuple):
    """The labelled ranges that words are recognised by."""

    ranges: Array
    uses: Array  # the occurrence that each comes from
    descriptors: Array

    def thinned(self, wordings: Array) -> "Examples":
        """Where those whose labels say the very same are many."""
        groups = defaultdict(list)
        for example, wording in enumerate(wordings[self.uses].tolist()):
            groups[wording].append(example)
        kept = [n for group in groups.values() for n in group[:: math.ceil(len(group) / _EXAMPLES_OF_A_WORDING)]]
        return Examples(self.ranges[kept], self.uses[kept], self.descriptors[kept].astype(np.float32))


@dataclass(frozen=True, eq=False)
class Index:
    """What is large, or is not needed by every job, is a function that reads it when it is first called."""

    body: Body
    names: Sequence[str]  # of the clips
    of_starter: Callable[[], Array]  # for each clip, whether it came with the starter library
    clock: Callable[[int], Clock]
    starts: Array  # of the clips, and the end of the last
    gesture_edges: Array
    activity_edges: Array
    postures: Array  # (gestures, 2, 3): at the first frame and at the last
    occurrences: Sequence[Occurrence]
    rejections: Sequence[Occurrence]  # where the user has said that a word does not happen
    vocabulary: Vocabulary  # whose uses are the occurrences
    keyed: Mapping[int, Keyed]  # by number, the clips that are an animator's finished moves
    poses: Collection[int]  # the clips that are a rig's reference pose, or one pose with no words
    take: Callable[[int], Motion]
    frames: Frames
    motion: Callable[[int], BodyMotion]
    windows: Callable[[PartName], Windows]
    examples: Callable[[PartName], Examples]
    evidence: Callable[[], Evidence]  # of the built-in recogniser, for a human
    guesses: Callable[[Sequence[int]], list[Named]]  # its names for the moves of these clips, on the timeline
    gists: Callable[[], Gists]
    symbols: Callable[[], Symbols]
    gesture_symbols: Callable[[], Array]  # Eq. 2
    states: Callable[[], Array]  # the State of each window, laid out as the evidence is
    memo: dict[object, Any] = field(default_factory=dict)  # what its readers have worked out from it

    @cached_property
    def gesture_clips(self) -> Array:
        return self.clip_at(self.gesture_edges[:-1])

    @cached_property
    def word_ranges(self) -> Array:
        """(occurrences, 2)."""
        return np.array([found[:2] for found in self.occurrences], int).reshape(-1, 2)

    def clip_at(self, frames: Array | int) -> Array:
        return np.asarray(np.searchsorted(self.starts, frames, "right") - 1)

    def gestures_in(self, start: int, end: int) -> tuple[Array, Array]:
        """The symbols of the gestures that a range touches, and their edges, cut to the range."""
        first, last = np.searchsorted(self.gesture_edges, [start + 1, end])
        return self.gesture_symbols()[first - 1 : last], np.clip(self.gesture_edges[first - 1 : last + 1], start, end)

    def body_motion(self, start: int, end: int) -> BodyMotion:
        clip = int(self.clip_at(start))
        return self.motion(clip)[start - self.starts[clip] : end - self.starts[clip]]

    def describe(self, starts: Array, ends: Array, part: Part, settings: DescriptorSettings = ANY_ORDER) -> Array:
        pool, firsts = self.frames.pooled(starts)
        return describe_ranges(pool, firsts, firsts + ends - starts, part, settings)

    def in_take(self, start: int, end: int) -> tuple[str, int, int]:
        """The clip that holds a range of the timeline, and the range in that take's own frames."""
        clip = int(self.clip_at(start))
        first, last = (self.clock(clip).in_take(int(frame - self.starts[clip])) for frame in (start, end))
        return self.names[clip], first, max(last, first + 1)

    def meaning(self, move: Move) -> Meaning:
        return self.vocabulary.meaning(move, may_mirror=bool(self.body.mirror))

    def within(self, start: int, end: int) -> Sequence[Occurrence]:
        """The occurrences that a range of the timeline touches."""
        starts, ends = self.word_ranges.T
        return self.occurrences[int(np.searchsorted(ends, start, "right")) : int(np.searchsorted(starts, end))]

    def words_over(self, start: int, end: int) -> list[str]:
        """Those that fill half of a range of the timeline, or have half of their own length in it."""
        return [
            found.move.word
            for found in self.within(start, end)
            if 2 * (min(found.end, end) - max(found.start, start)) >= min(found.end - found.start, end - start)
        ]

    def rejected(self, keys: set[str]) -> Array:
        """(ranges, 2): where one of these words does not happen."""
        ranges = [found[:2] for found in self.rejections if keys.intersection(found.move.keys)]
        return np.array(ranges, int).reshape(-1, 2)
