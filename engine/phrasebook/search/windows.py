"""Windows over motion, each compared with the labelled examples of every word."""

import math
from collections import defaultdict
from functools import cached_property

import numpy as np

from ..body.body import FPS
from ..body.features import mirrored_vector
from ..common import Array
from ..language.labels import read_label
from ..symbols.corpus import LONGEST_MOVE, surroundings
from ..symbols.word_model import WordModel
from .descriptors import describe_ranges
from .hits import key_ranges, range_keys
from .nearest import LazyRows, gaps_to_groups
from .parts import Part

SCALES = (1 * FPS, 2 * FPS, 4 * FPS)
FAMILIAR = 1.7  # the distance within which a window may be called by an example's word
_EXAMPLES_OF_A_WORD = 96
_RIVALS = 12  # nearest wordings that each window remembers


def window_ranges(starts: Array, activity_edges: Array) -> tuple[Array, Array]:
    """Half-overlapping windows of each scale in each clip, and each short clip or activity whole."""
    ranges = [
        np.column_stack([edges[:-1], edges[1:]])[np.diff(edges) <= LONGEST_MOVE] for edges in (starts, activity_edges)
    ]
    ranges += [_tiled(starts[:-1], starts[1:], np.full(len(starts) - 1, scale))[0] for scale in SCALES]
    return key_ranges(np.unique(range_keys(*np.vstack(ranges).T)))


def context_windows(activity_edges: Array, starts: Array, ends: Array) -> Array:
    """For each of `window_ranges`, the window that is its whole activity, or else itself."""
    return np.searchsorted(range_keys(starts, ends), range_keys(*surroundings(activity_edges, starts, ends)))


class WordWindows:
    """The examples of all words, and the corpus's own windows, on one part of the body."""

    def __init__(self, words: WordModel, part: Part) -> None:
        self.words, self.corpus, self.part = words, words.corpus, part
        # A move is an example whole, since part of a throw is no throw. One that goes on is an example in any part.
        long = words.ends - words.starts > LONGEST_MOVE
        tiled = [_tiled(words.starts, words.ends, np.where(long, scale, np.inf)) for scale in SCALES[1:]]
        ranges = np.vstack([np.column_stack([words.starts, words.ends])[~long], *(tiles for tiles, _ in tiled)])
        uses = np.concatenate([np.flatnonzero(~long), *(owners for _, owners in tiled)])
        wordings = self._by_wording(uses)
        kept = [example for examples in wordings for example in examples]
        self._wording_edges = np.cumsum([0, *map(len, wordings)]).tolist()
        self.example_ranges, self.example_uses = ranges[kept], uses[kept]
        self.examples = self.describe(self.corpus.frames, *self.example_ranges.T)

    def describe(self, frames: Array, starts: Array, ends: Array) -> Array:
        return describe_ranges(frames, starts, ends, self.part, in_order=False)

    @cached_property
    def ranges(self) -> tuple[Array, Array]:
        return window_ranges(self.corpus.starts, self.corpus.activity_edges)

    @cached_property
    def rows(self) -> LazyRows:
        """The descriptors of `ranges`."""
        starts, ends = self.ranges
        return LazyRows(len(starts), lambda windows: self.describe(self.corpus.frames, starts[windows], ends[windows]))

    @cached_property
    def contexts(self) -> Array:
        return context_windows(self.corpus.activity_edges, *self.ranges)

    def rival_gaps(self, windows: Array, own: Array) -> Array:
        """From each window to the nearest example that is not one of `own`, or FAMILIAR if none is nearer."""
        wordings, gaps = self._nearest_wordings[windows].swapaxes(0, 1)
        is_own = own[self._wording_edges[:-1]][wordings.astype(int)]
        return np.asarray(np.where(is_own, np.inf, gaps).min(1, initial=FAMILIAR))

    def mirrored_examples(self, examples: Array) -> Array:
        pieces = [mirrored_vector(self.corpus.body, self.corpus.frames[a:b]) for a, b in self.example_ranges[examples]]
        edges = np.cumsum([0, *map(len, pieces)])
        return self.describe(np.concatenate(pieces), edges[:-1], edges[1:])

    def rejections(self, keys: set[str]) -> Array:
        """(ranges, 2): where the user has said that one of these words does not happen."""
        ranges = [
            self.corpus.on_timeline(index, span)
            for index, clip in enumerate(self.corpus.clips)
            for span in clip.rejected
            if any(keys.intersection(move.keys) for move in read_label(span.word).moves)
        ]
        return np.array(ranges, int).reshape(-1, 2)

    @cached_property
    def _nearest_wordings(self) -> LazyRows:
        """(windows, 2, _RIVALS): their numbers, and their distances."""

        def work_out(windows: Array) -> Array:
            gaps = gaps_to_groups(self.rows[windows], self.examples, self._wording_edges)
            nearest = np.argpartition(gaps, min(_RIVALS, gaps.shape[1]) - 1)[:, :_RIVALS]
            return np.stack([nearest, np.take_along_axis(gaps, nearest, 1)], axis=1, dtype=np.float32)

        return LazyRows(len(self.ranges[0]), work_out)

    def _by_wording(self, uses: Array) -> list[list[int]]:
        """The examples whose labels say the very same, thinned where they are many."""
        vocabulary, groups = self.words.vocabulary, defaultdict(list)
        for example, use in enumerate(uses.tolist()):
            groups[frozenset(vocabulary.keys[use]), frozenset(vocabulary.terms[use])].append(example)
        return [group[:: math.ceil(len(group) / _EXAMPLES_OF_A_WORD)] for group in groups.values()]


def _tiled(starts: Array, ends: Array, lengths: Array) -> tuple[Array, Array]:
    """Windows that cover each range that is long enough, and the range that each belongs to."""
    counts = np.where(ends - starts >= lengths, np.ceil(2 * (ends - starts) / lengths) - 1, 0).astype(int)
    owners = np.repeat(np.arange(len(starts)), counts)
    steps = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    firsts = starts[owners] + steps * (ends - starts - lengths)[owners] / np.maximum(counts[owners] - 1, 1)
    return np.column_stack([firsts, firsts + lengths[owners]]).round().astype(int), owners
