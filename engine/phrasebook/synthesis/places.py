"""Where in the library a move may be: by its labels, or by the recogniser's evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from ..common import Array
from ..index.index import Index
from ..language.labels import Move
from ..language.words import key_of
from ..meaning.evidence import PLAIN
from ..meaning.lexicon import lexicon, lineage
from ..meaning.measures import Stretches
from ..meaning.network import WINDOW, network
from ..meaning.ranges import ranges_of
from ..meaning.states import State
from ..plan.plan import Step
from ..plan.sayings import move_named
from .beats import PLAIN_GAITS, has_a_shape
from .excerpts import Excerpt
from .footage import Footage

_FLOOR = 0.2  # of a likelihood
_SURE, _SURE_UNSEEN = 0.45, 0.66  # the least score of a move that measures can confirm, and of any other
_PER_CLIP = 4
OWN_ODDNESS = 0.4  # what being unusual counts for among the user's examples of a word


@dataclass(frozen=True, eq=False)
class Places:
    """Ranges of the timeline, each within one clip."""

    starts: Array
    ends: Array
    costs: Array
    labelled: bool = False
    own: bool = False  # the labels are the user's
    barred: Array = field(default_factory=lambda: np.zeros((0, 2), int))  # ranges that they are not widened into

    @classmethod
    def of(cls, footage: Footage) -> "Places":
        return cls(footage.frames.min(keepdims=True), footage.frames.max(keepdims=True) + 1, np.zeros(1))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Array) -> "Places":
        return replace(self, starts=self.starts[which], ends=self.ends[which], costs=self.costs[which])

    def rows(self) -> list[tuple[int, int, float]]:
        return list(zip(self.starts.tolist(), self.ends.tolist(), self.costs.tolist()))

    def tiled(self, frames: int) -> "Places":
        """Each that is longer, as even parts of about that length."""
        lengths = self.ends - self.starts
        counts = np.maximum(np.round(lengths / frames).astype(int), 1)
        owners = np.arange(len(self)).repeat(counts)
        parts = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        starts, ends = (self.starts[owners] + n * lengths[owners] // counts[owners] for n in (parts, parts + 1))
        return replace(self[owners], starts=starts, ends=ends)

    def touching(self, ranges: Array) -> Array:
        """Whether each overlaps any of these (ranges, 2)."""
        begun, over = np.sort(ranges[:, 0]), np.sort(ranges[:, 1])
        return np.asarray(np.searchsorted(begun, self.ends) > np.searchsorted(over, self.starts, "right"))


def evidence_name(move: str) -> str:
    """The move by which the recogniser finds this one: a jog is a run of a certain pace, but a jab is not any punch."""
    if not move or move in network().moves:
        return move
    return _without_manner(move) if _without_manner(move) != move else ""


@cache
def _without_manner(move: str) -> str:
    entry = lexicon()[move]
    measurable = entry.manner and (entry.kind != "cycle" or move in PLAIN_GAITS)  # a moonwalk is more than backwards
    return _without_manner(entry.broader) if measurable else move


def _said_of(move: Move) -> int:
    return sum(not word[0].isdecimal() for word in move.modifiers)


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
        middles = (places.starts + places.ends) // 2
        for start, end in places.barred.tolist():
            starts = np.where(end <= middles, np.maximum(starts, end), starts)
            ends = np.where(start > middles, np.minimum(ends, start), ends)
        return replace(places, starts=starts, ends=ends)

    def usable(self, places: Places) -> Places:
        cut = self.widened(places, 0)
        return cut[
            ((cut.ends - cut.starts > 2) | places.labelled)
            & (2 * (cut.ends - cut.starts) > places.ends - places.starts)
        ]

    def read(
        self, places: Places, ranking: Array | float = 0, count: int | None = None, context: int = 0
    ) -> list[Excerpt]:
        """The cheapest once `ranking` is added, with few from any one clip. Each has its place for its core."""
        order = np.argsort(places.costs + ranking, kind="stable")[: count and 50 * count]
        if np.ndim(ranking):  # copies of one clip cost the very same
            order = order[np.diff((places.costs + ranking)[order], prepend=-1) != 0]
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

    def labelled(self, uses: Sequence[int], asked: Move) -> Places:
        """A label that says more than was asked for costs more: for "walk", those that say nothing else come first."""
        found = [self.index.occurrences[use] for use in uses]
        extras = np.array([2 * {*asked.keys}.isdisjoint(one.move.keys) + _said_of(one.move) for one in found], int)
        costs = 0.6 * (extras - extras.min(initial=99)) + 0.3 * np.array([one.company > 1 for one in found])
        starts, ends = self.index.word_ranges[list(uses)].T
        return Places(starts, ends, costs, labelled=True)

    def labelled_as(self, step: Step) -> Places:
        """By the lexicon's meaning of each label, in which a jog is a run and a run may be a jog."""
        fitting = {move for move in lexicon() if _without_manner(move) == _without_manner(step.move)}
        moves = [step.move if narrow == step.move else move for move, narrow in self._lexicon_moves]
        uses = [use for use, move in enumerate(moves) if move in fitting]
        said, found = {*step.own.uses} if step.own else set(), [self.index.occurrences[use] for use in uses]
        extras = [
            0 if step.label and step.label.modifiers and use in said else 1 + _said_of(one.move)
            for use, one in zip(uses, found)
        ]
        other = [moves[use] != step.move for use in uses]
        untimed = [not one.label for one in found]  # as an earlier release downloaded them
        starts, ends = self.index.word_ranges[uses].T
        return Places(
            starts,
            ends,
            0.3 * np.array(extras) + (0.5 if step.move in PLAIN_GAITS else 2) * np.array(other) + 3 * np.array(untimed),
            True,
        )

    @cached_property
    def _lexicon_moves(self) -> list[tuple[str, str]]:
        """Of each of the index's occurrences: alone, and with its first modifier, as in "front kick"."""
        moves = [one.move for one in self.index.occurrences]
        return [
            (move_named(one.keys[0]), move_named("_".join([*map(key_of, one.modifiers[:1]), one.keys[0]])))
            for one in moves
        ]

    def in_state(self, state: State) -> Places:
        edges, states = self.state_runs
        runs = np.flatnonzero(states == state)
        return self.places_of(edges[runs], edges[runs + 1], np.zeros(len(runs)))

    def recognised(self, move: str) -> Places:
        if not (self.human and (name := evidence_name(move)) in network().nameable):
            return Places(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
        evidence = self.index.evidence()
        windows = np.flatnonzero(evidence.row(name) >= _FLOOR * 255)
        ranges = ranges_of(name, evidence, windows, evidence.likelihood(name, windows))
        sure = ranges.scores >= (_SURE if has_a_shape(move) else _SURE_UNSEEN)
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

    @cached_property
    def lasting_runs(self) -> Array:
        """Whether each of those is more than a flicker, or may be, as its clip cuts it short."""
        edges, opens = self.state_runs[0], np.zeros(self.firsts[-1] + 1, bool)
        opens[self.firsts] = True
        return np.asarray((np.diff(edges) > 1) | opens[edges[1:]] | opens[edges[:-1]])
