"""Where in the library a move may be: by its labels, or by the recogniser's evidence."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ..common import Array
from ..index.index import Index
from ..language.words import key_of
from ..meaning.evidence import PLAIN
from ..meaning.lexicon import lexicon, lineage
from ..meaning.measures import Stretches
from ..meaning.network import WINDOW, network
from ..meaning.ranges import ranges_of
from ..plan.plan import Step
from .excerpts import Excerpt
from .footage import Footage

_FLOOR = 0.2  # of a likelihood
_SURE, _SURE_IF_RARE = 0.45, 0.75  # the least score of a move that the recogniser knows well, and of another
_PER_CLIP = 4


@dataclass(frozen=True, eq=False)
class Places:
    """Ranges of the timeline, each within one clip."""

    starts: Array
    ends: Array
    costs: Array
    labelled: bool = False

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Array) -> "Places":
        return Places(self.starts[which], self.ends[which], self.costs[which], self.labelled)

    def rows(self) -> list[tuple[int, int, float]]:
        return list(zip(self.starts.tolist(), self.ends.tolist(), self.costs.tolist()))

    def tiled(self, frames: int) -> "Places":
        """Each that is longer, as even parts of about that length."""
        lengths = self.ends - self.starts
        counts = np.maximum(np.round(lengths / frames).astype(int), 1)
        owners = np.arange(len(self)).repeat(counts)
        parts = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        starts, ends = (self.starts[owners] + n * lengths[owners] // counts[owners] for n in (parts, parts + 1))
        return Places(starts, ends, self.costs[owners], self.labelled)

    def touching(self, ranges: Array) -> Array:
        """Whether each overlaps any of these (ranges, 2)."""
        begun, over = np.sort(ranges[:, 0]), np.sort(ranges[:, 1])
        return np.asarray(np.searchsorted(begun, self.ends) > np.searchsorted(over, self.starts, "right"))


def evidence_name(move: str) -> str:
    """The move by which the recogniser finds this one: a jog is a run of a certain pace, but a jab is not any punch."""
    if not move or move in network().moves:
        return move
    return evidence_name(lexicon()[move].broader) if lexicon()[move].manner else ""


@cache
def _unrelated(move: str) -> Array:
    """The rows of the evidence for moves that are not plain, and neither a sort of this one nor it of them."""
    related = (*PLAIN, *lineage(move))
    return np.flatnonzero([other not in related and move not in lineage(other) for other in network().moves])


class Survey:
    """The index by windows, for choosing a few places among many without reading their frames."""

    def __init__(self, index: Index) -> None:
        self.index, self.human = index, index.body.is_human
        self.firsts = np.r_[0, (-(-np.diff(index.starts) // WINDOW)).cumsum()]  # the window at which each clip starts

    def windows_of(self, frames: Array) -> Array:
        clips = self.index.clip_at(frames)
        return np.asarray(self.firsts[clips] + (frames - self.index.starts[clips]) // WINDOW)

    def places_of(self, starts: Array, ends: Array, costs: Array) -> Places:
        """From ranges of windows."""
        clips = np.searchsorted(self.firsts, starts, "right") - 1
        first, last = (self.index.starts[clips] + (edge - self.firsts[clips]) * WINDOW for edge in (starts, ends))
        return Places(first, np.minimum(last, self.index.starts[clips + 1]), costs)

    @cached_property
    def _sound(self) -> Array:
        """(ranges, 2), in order: each clip, but of one of the starter's only what it has words for."""
        index, (starts, ends) = self.index, self.index.word_ranges.T
        clips = index.clip_at(starts)
        starts, ends, clips = (values[index.of_starter()[clips]] for values in (starts, ends, clips))
        parted = (starts[1:] > ends[:-1] + 1) | (clips[1:] != clips[:-1])
        worded = np.column_stack([starts[np.r_[True, parted][: len(starts)]], ends[np.r_[parted, True][: len(ends)]]])
        ranges = np.vstack([np.delete(np.column_stack([index.starts[:-1], index.starts[1:]]), clips, axis=0), worded])
        return np.asarray(ranges[ranges[:, 0].argsort()])

    def _bounds(self, starts: Array, ends: Array) -> Array:
        return np.asarray(self._sound[np.searchsorted(self._sound[:, 0], (starts + ends) // 2, "right") - 1].T)

    def widened(self, places: Places, frames: int) -> Places:
        first, last = self._bounds(places.starts, places.ends)
        starts, ends = np.maximum(places.starts - frames, first), np.minimum(places.ends + frames, last)
        return Places(starts, ends, places.costs, places.labelled)

    def usable(self, places: Places) -> Places:
        cut = self.widened(places, 0)
        return cut[(cut.ends - cut.starts > 2) & (2 * (cut.ends - cut.starts) > places.ends - places.starts)]

    def read(
        self, places: Places, ranking: Array | float = 0, count: int | None = None, context: int = 0
    ) -> list[Excerpt]:
        """The cheapest once `ranking` is added, with few from any one clip. Each has its place for its core."""
        order = np.argsort(places.costs + ranking, kind="stable")[: count and 50 * count]
        clips = self.index.clip_at(places.starts[order])
        by_clip, ranks = np.argsort(clips, kind="stable"), np.empty(len(order), int)
        ranks[by_clip] = np.arange(len(order)) - np.searchsorted(clips[by_clip], clips[by_clip])
        best = places[order[np.argsort(ranks >= _PER_CLIP, kind="stable")[:count]]]
        wide = self.widened(best, context)
        footages = Footage.read(self.index, wide.starts, wide.ends)
        return [Excerpt.of(its, cost, (start, end)) for its, (start, end, cost) in zip(footages, best.rows())]

    def stretches(self, places: Places) -> Stretches:
        return self.index.evidence().stretches(self.windows_of(places.starts), self.windows_of(places.ends - 1) + 1)

    def likelihood(self, move: str, places: Places) -> Array:
        """The mean over each place."""
        stretches = self.stretches(places)
        return np.asarray(stretches.total(self.index.evidence().likelihood(move, stretches.places)) / stretches.seconds)

    def foreign(self, move: str, footage: Footage) -> float:
        """How likely it is, on average, that some quite other move goes on in it."""
        windows = self.windows_of(footage.frames[::WINDOW])
        return float(self.index.evidence().table[:, windows][_unrelated(move)].max(0).mean() / 255)

    def labelled(self, step: Step) -> Places:
        """A label that says more than was asked for costs more: for "walk", those that say nothing else come first."""
        uses = list(step.own.uses) if step.own else []
        asked, found = {*step.label.keys} if step.label else set(), [self.index.occurrences[use] for use in uses]
        extras = [
            2 * asked.isdisjoint(one.move.keys) + sum(not word[0].isdecimal() for word in one.move.modifiers)
            for one in found
        ]
        starts, ends = self.index.word_ranges[uses].T
        vague = np.array([one.company > 1 for one in found], bool)
        # The starter's clips have timed words, but for those that an earlier release downloaded.
        vague = vague + 9 * (self.index.of_starter()[self.index.clip_at(starts)] * [not one.label for one in found])
        return Places(starts, ends, 0.6 * (np.array(extras) - min(extras, default=0)) + 0.3 * vague, labelled=True)

    def recognised(self, move: str) -> Places:
        if not (self.human and (name := evidence_name(move))):
            return Places(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
        evidence = self.index.evidence()
        windows = np.flatnonzero(evidence.row(name) >= _FLOOR * 255)
        ranges = ranges_of(name, evidence, windows, evidence.likelihood(name, windows))
        sure = ranges.scores >= (_SURE if name in network().nameable else _SURE_IF_RARE)
        return self.places_of(ranges.starts[sure], ranges.ends[sure], 2 * (1 - ranges.scores[sure]))

    def rejected(self, step: Step) -> Array:
        """(ranges, 2): where the user has said that the step's word, or the move that it is a sort of, is not."""
        names = [step.word, *(saying for move in lineage(step.move) for saying in lexicon()[move].sayings)]
        keys = {*map(key_of, names), *(step.label.keys if step.label else ())} if self.index.rejections else set()
        return self.index.rejected(keys)

    @cached_property
    def state_runs(self) -> tuple[Array, Array]:
        """The edges, in windows, of the runs of one state in one clip; and their states."""
        states = self.index.states()
        edges = np.union1d(np.flatnonzero(np.diff(states)) + 1, self.firsts)
        return edges, states[edges[:-1]]
