"""Search by example: ranges near the short list's places, ranked by their descriptors."""

from typing import NamedTuple

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.warping import accumulate, distances, trace
from ..symbols.corpus import Corpus, surroundings
from .descriptors import SAMPLES, Describer, describe_ranges, sample_frames
from .hits import Hit, best_ranges, key_ranges, range_keys
from .parts import Part
from .short_list import ShortLister, symbol_costs

_SHORT_LIST = 400  # clips
_PLACES_IN_A_CLIP = 4
_WINDOWS = 64  # of the example's length that are tried, for each of two reasons
_FITTED = 20  # ranges whose ends are fitted to the example frame by frame
_WHOLE = 1.9  # an activity or a clip up to this many times the example's length is also tried whole
_CONTEXT = 0.6  # how much the rest of its activity counts against a range
_NEIGHBOURS, _SPREADS = 6, 3  # with how many each range shares its evidence, and how many times over
_COMPARED = 128  # ranges that share their evidence
_OUTSIDE = 1e3  # the cost of a frame of another clip
_HALF_SCORE = 1.85  # the distance past which two ranges are different moves


class _Ranges(NamedTuple):
    starts: Array
    ends: Array
    rows: Array  # their descriptors
    gaps: Array  # from the example

    @classmethod
    def joined(cls, parts: "list[_Ranges]") -> "_Ranges":
        return cls(*map(np.concatenate, zip(*parts)))


class ExampleSearch:
    """Of one corpus, on one part of the body."""

    def __init__(self, corpus: Corpus, part: Part) -> None:
        self.corpus, self.part = corpus, part
        self._describer, self._short_lister = Describer(corpus, part), ShortLister(corpus)

    def hits(self, examples: list[Array], edges: Array, top: int, per_clip: int) -> list[Hit]:
        """`examples` are the recognition vector and, if wanted, its mirror image's. `edges` part its gestures."""
        each = [self._candidates(example, edges, top, per_clip) for example in examples]
        starts, ends, rows, gaps = _Ranges.joined(each)
        kept = np.array(best_ranges(self.corpus, starts, ends, gaps, max(top, _COMPARED), per_clip))
        best, rest = kept[:_COMPARED], kept[_COMPARED:]
        finer = _with_shared_evidence(gaps[best], rows[best])
        gaps = np.r_[finer, finer.max() + gaps[rest] - gaps[best[-1]]]
        scores, mirrored = 1 / (1 + (gaps / _HALF_SCORE) ** 2), kept >= len(each[0].starts)
        return [
            Hit(starts[kept[n]], ends[kept[n]], float(scores[n]), bool(mirrored[n]))
            for n in np.argsort(-scores, kind="stable")[:top]
        ]

    def _candidates(self, example: Array, edges: Array, top: int, per_clip: int) -> _Ranges:
        corpus, length = self.corpus, len(example)
        wanted = describe_ranges(example, np.array([0]), np.array([length]), self.part)
        costs = symbol_costs(corpus.symbols.hmms, example, edges, self.part.columns)
        middles = self._short_lister.middles(costs, length, max(top, _SHORT_LIST), max(per_clip, _PLACES_IN_A_CLIP))
        found = self._judged(self._around(middles, length, wanted, max(top * per_clip, _WINDOWS)), wanted)
        parts = np.flatnonzero(found.ends - found.starts < np.diff(corpus.starts)[corpus.clip_at(found.starts)])
        if not len(parts):
            return found
        nearest = parts[np.argsort(found.gaps[parts])[:_FITTED]]
        fitted = _fitted(corpus, example, found.starts[nearest], self.part.weights)
        return _Ranges.joined([found, self._judged(fitted, wanted)])

    def _around(self, middles: Array, length: int, wanted: Array, windows: int) -> Array:
        """(ranges, 2): the clips and activities that are about as long as the example, and windows of its length."""
        corpus = self.corpus
        clips, after = corpus.clip_at(middles), np.searchsorted(corpus.activity_edges, middles, "right")
        first, last = corpus.starts[clips], corpus.starts[clips + 1]
        opening, closing = corpus.activity_edges[after - 1], corpus.activity_edges[after]
        wholes = np.column_stack([np.r_[first, opening], np.r_[last, closing]])
        fitting = np.abs(np.log(np.diff(wholes)[:, 0] / length)) <= np.log(_WHOLE)
        # Windows are tried where the symbols fit best, and where the whole activity does.
        promise = np.argsort(self._describer.gaps(opening, closing, wanted))
        tried = np.union1d(np.arange(min(windows, len(middles))), promise[:_WINDOWS])
        starts = np.maximum(np.minimum(middles - length // 2, last - length), first)
        return np.vstack([np.column_stack([starts, np.minimum(starts + length, last)])[tried], wholes[fitting]])

    def _judged(self, ranges: Array, wanted: Array) -> _Ranges:
        """A range that is only a piece of some other move, as raising a hand is of waving, counts for less."""
        starts, ends = key_ranges(np.unique(range_keys(*ranges.T)))
        rows = self._describer.rows(starts, ends)
        first, last = surroundings(self.corpus.activity_edges, starts, ends)
        gaps, piece = quat.length(rows - wanted), last - first > ends - starts
        around = self._describer.gaps(first[piece], last[piece], wanted)
        gaps[piece] = gaps[piece] ** (1 - _CONTEXT) * np.maximum(gaps[piece], around) ** _CONTEXT
        return _Ranges(starts, ends, rows, gaps)


def _fitted(corpus: Corpus, example: Array, starts: Array, weights: Array) -> Array:
    """The range near each start that warps best onto the example, and the example's own length at the best few."""
    length, clips = len(example), corpus.clip_at(starts)
    ranges, costs = _warped(corpus, example, starts, weights)
    best, half_step = np.argsort(costs)[:2], length // SAMPLES // 2
    nudges = np.arange(-half_step - 2, half_step + 3)[:: 1 + half_step // 8]
    nudged = (ranges[best].mean(1).astype(int)[:, None] - length // 2 + nudges).ravel()
    ranges = np.vstack([ranges, np.column_stack([nudged, nudged + length])])
    clips = np.r_[clips, clips[best].repeat(len(nudges))]
    ranges = np.clip(ranges, corpus.starts[clips, None], corpus.starts[clips + 1, None])
    return np.asarray(ranges[np.diff(ranges)[:, 0] >= max(length / 2, 1)])


def _warped(corpus: Corpus, example: Array, starts: Array, weights: Array) -> tuple[Array, Array]:
    """The ranges, and what each costs. All are warped in one table, with two empty columns after each."""
    length, clips, each = len(example), corpus.clip_at(starts), np.arange(len(starts))
    sampled = sample_frames(starts - length // 2, starts + length + length // 2, 2 * SAMPLES).T
    at = np.clip(sampled, corpus.starts[clips, None], corpus.starts[clips + 1, None] - 1)
    wanted = example[sample_frames(np.array([0]), np.array([length]), SAMPLES)[:, 0]] * weights
    apart = distances(wanted, corpus.frames.take(at.ravel(), axis=0) * weights).reshape(SAMPLES, *at.shape)
    table = np.full((SAMPLES, len(at), 2 * SAMPLES + 2), np.inf, np.float32)
    table[..., :-2] = apart + np.float32(_OUTSIDE) * (at != sampled)
    off_pace = 0.5 * float(quat.length(np.diff(wanted, axis=0)).mean()) + 0.02
    totals = accumulate(table.reshape(SAMPLES, -1), off_pace, open_start=True)
    finals, origins = totals[-1].reshape(len(at), -1), each * table.shape[2]
    path = trace(totals, origins + finals.argmin(1), off_pace) - origins
    half_step = length / SAMPLES / 2
    ranges = np.column_stack([at[each, path[0]] - half_step, at[each, path[-1]] + half_step + 1])
    return ranges.round().astype(int), finals.min(1)


def _with_shared_evidence(gaps: Array, rows: Array) -> Array:
    """Ranges that are like each other share their evidence, so that one move's performances rank together."""
    if len(gaps) <= 2 * _NEIGHBOURS:
        return gaps
    apart = distances(rows, rows)
    neighbours = np.argpartition(apart, _NEIGHBOURS)[:, : _NEIGHBOURS + 1]
    apart = np.take_along_axis(apart, neighbours, 1)
    weights = np.exp(-((apart / (np.median(apart.max(1)) + 1e-3)) ** 2))
    spread = gaps
    for _ in range(_SPREADS):
        spread = (spread[neighbours] * weights).sum(1) / weights.sum(1)
    # What is nearer to the example than to anything else, such as the example itself, needs no witnesses.
    trust = 0.7 * np.minimum(gaps / (np.sort(apart, axis=1)[:, 1] + 1e-6), 1)
    return np.asarray(gaps ** (1 - trust) * spread**trust)
