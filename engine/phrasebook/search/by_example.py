"""Search by example: ranges near the windows that are most like it, ranked by descriptor and by gist."""

from typing import NamedTuple

import numpy as np

from ..common import Array
from ..index.descriptors import SAMPLES, describe_ranges, sample_frames
from ..index.gists import gist_of
from ..index.index import Index
from ..index.parts import Part
from ..index.windows import SCALES, distinct, with_surroundings
from ..motion import quaternions as quat
from ..motion.warping import accumulate, distances, trace
from .ranking import Hit, best_ranges
from .settings import EXAMPLES, ExampleSettings

_OUTSIDE = 1e3  # the cost of a frame of another clip


class _Candidates(NamedTuple):
    starts: Array
    ends: Array
    descriptors: Array
    gists: Array  # with no columns where the recogniser has no say
    gaps: Array  # from the example

    def joined(self, *others: "_Candidates") -> "_Candidates":
        return _Candidates(*map(np.concatenate, zip(self, *others)))


def search_by_example(
    index: Index, part: Part, examples: list[Array], top: int, per_clip: int, settings: ExampleSettings = EXAMPLES
) -> list[Hit]:
    """`examples` are the recognition vector and, if wanted, its mirror image's."""
    # The recogniser reads a human's whole body, and its moves have no sides.
    gist = gist_of(examples[0]) if index.body.is_human and part.name == "whole" else np.empty(0)
    each = [_candidates(index, part, example, gist, top, per_clip, settings) for example in examples]
    starts, ends, rows, gists, gaps = _Candidates.joined(*each)
    kept = best_ranges(index, starts, ends, gaps, max(top, settings.compared), per_clip)
    best, rest = kept[: settings.compared], kept[settings.compared :]
    apart = distances(rows[best], rows[best]) * _doubt(gists[best], gists[best], settings)
    finer = _with_shared_evidence(gaps[best], apart, settings)
    gaps = np.r_[finer, finer.max() + gaps[rest] - gaps[best[-1]]]
    scores, mirrored = 1 / (1 + (gaps / settings.half_score) ** 2), kept >= len(each[0].starts)
    return [
        Hit(starts[kept[n]], ends[kept[n]], float(scores[n]), bool(mirrored[n]))
        for n in np.argsort(-scores, kind="stable")[:top]
    ]


def _candidates(
    index: Index, part: Part, example: Array, gist: Array, top: int, per_clip: int, settings: ExampleSettings
) -> _Candidates:
    wanted = describe_ranges(example, np.array([0]), np.array([len(example)]), part, settings.descriptor)

    def judged(ranges: Array) -> _Candidates:
        """A range that is only a piece of some other move, as raising a hand is of waving, counts for less."""
        starts, ends, around, asked = with_surroundings(index.activity_edges, *distinct(*ranges.T))
        rows = index.describe(starts, ends, part, settings.descriptor)
        gists = index.gists().of(starts, ends) if len(gist) else rows[:, :0]
        gaps = quat.length(rows - wanted) * _doubt(gists, gist, settings)
        gaps = gaps ** (1 - settings.context) * np.maximum(gaps, gaps[around]) ** settings.context
        return _Candidates(*(values[asked] for values in (starts, ends, rows, gists, gaps)))

    found = starts, ends, _, _, gaps = judged(_short_list(index, part, example, top, per_clip, settings))
    pieces = np.flatnonzero(ends - starts < np.diff(index.starts)[index.clip_at(starts)])
    if not len(pieces):
        return found
    nearest = starts[pieces[np.argsort(gaps[pieces])[: settings.fitted]]]
    return found.joined(judged(_fitted(index, example, nearest, part.weights)))


def _doubt(first: Array, second: Array, settings: ExampleSettings) -> Array:
    """What the gaps between these gists' ranges are multiplied by.

    Only close agreement tells much: in a style that is strange to it, the recogniser takes one move for another.
    """
    if not first.size:
        return np.ones(1)
    return np.asarray(1 + settings.recogniser * (0.5 - (first @ second.T) ** settings.strictness))


def _short_list(index: Index, part: Part, example: Array, top: int, per_clip: int, settings: ExampleSettings) -> Array:
    """(ranges, 2): around each place, the example's length, and the clip or the activity if it is about as long."""
    length, windows = len(example), index.windows(part.name)
    margins = np.array([0, max(length - int(SCALES[-1]), 0) // 2])  # no window is like all of a long example
    gaps = windows.rough_gaps(describe_ranges(example, margins, length - margins, part))
    gaps[windows.ends - windows.starts < min(length, SCALES[-1]) / settings.whole_clip] *= 2
    in_a_clip = max(settings.places_in_a_clip, 2 * per_clip)
    places = np.union1d(
        best_ranges(index, windows.starts, windows.ends, gaps, max(top, settings.places), 1),
        best_ranges(index, windows.starts, windows.ends, gaps, max(top, settings.places // 2), in_a_clip),
    )
    middles = (windows.starts[places] + windows.ends[places]) // 2
    clips, after = index.clip_at(middles), np.searchsorted(index.activity_edges, middles, "right")
    first, last = index.starts[clips], index.starts[clips + 1]
    wholes = np.column_stack([np.r_[first, index.activity_edges[after - 1]], np.r_[last, index.activity_edges[after]]])
    most = np.repeat([settings.whole_clip, settings.whole_activity], len(places))
    fitting = np.abs(np.log(np.diff(wholes)[:, 0] / length)) <= np.log(most)
    starts = np.maximum(np.minimum(middles - length // 2, last - length), first)
    return np.vstack([np.column_stack([starts, np.minimum(starts + length, last)]), wholes[fitting]])


def _fitted(index: Index, example: Array, starts: Array, weights: Array) -> Array:
    """The range near each start that warps best onto the example, and the example's own length at the best few."""
    length, clips = len(example), index.clip_at(starts)
    ranges, costs = _warped(index, example, starts, weights)
    best, half_step = np.argsort(costs)[:2], length // SAMPLES // 2
    nudges = np.arange(-half_step - 2, half_step + 3)[:: 1 + half_step // 8]
    nudged = (ranges[best].mean(1).astype(int)[:, None] - length // 2 + nudges).ravel()
    ranges = np.vstack([ranges, np.column_stack([nudged, nudged + length])])
    clips = np.r_[clips, clips[best].repeat(len(nudges))]
    ranges = np.clip(ranges, index.starts[clips, None], index.starts[clips + 1, None])
    return np.asarray(ranges[np.diff(ranges)[:, 0] >= max(length / 2, 1)])


def _warped(index: Index, example: Array, starts: Array, weights: Array) -> tuple[Array, Array]:
    """The ranges, and what each costs. All are warped in one table, with two empty columns after each."""
    length, clips, each = len(example), index.clip_at(starts), np.arange(len(starts))
    sampled = sample_frames(starts - length // 2, starts + length + length // 2, 2 * SAMPLES).T
    at = np.clip(sampled, index.starts[clips, None], index.starts[clips + 1, None] - 1)
    wanted = example[sample_frames(np.array([0]), np.array([length]), SAMPLES)[:, 0]] * weights
    apart = distances(wanted, index.frames[at.ravel()] * weights).reshape(SAMPLES, *at.shape)
    table = np.full((SAMPLES, len(at), 2 * SAMPLES + 2), np.inf, np.float32)
    table[..., :-2] = apart + np.float32(_OUTSIDE) * (at != sampled)
    off_pace = 0.5 * float(quat.length(np.diff(wanted, axis=0)).mean()) + 0.02
    totals = accumulate(table.reshape(SAMPLES, -1), off_pace, open_start=True)
    finals, origins = totals[-1].reshape(len(at), -1), each * table.shape[2]
    path = trace(totals, origins + finals.argmin(1), off_pace) - origins
    half_step = length / SAMPLES / 2
    ranges = np.column_stack([at[each, path[0]] - half_step, at[each, path[-1]] + half_step + 1])
    return ranges.round().astype(int), finals.min(1)


def _with_shared_evidence(gaps: Array, apart: Array, settings: ExampleSettings) -> Array:
    """Ranges that are like each other share their evidence, so that one move's performances rank together."""
    if len(gaps) <= 2 * settings.neighbours:
        return gaps
    neighbours = np.argpartition(apart, settings.neighbours)[:, : settings.neighbours + 1]
    apart = np.take_along_axis(apart, neighbours, 1)
    weights = np.exp(-((apart / (np.median(apart.max(1)) + 1e-3)) ** 2))
    spread = gaps
    for _ in range(settings.spreads):
        spread = (spread[neighbours] * weights).sum(1) / weights.sum(1)
    # What is nearer to the example than to anything else, such as the example itself, needs no witnesses.
    trust = settings.trust * np.minimum(gaps / (np.sort(apart, axis=1)[:, 1] + 1e-6), 1)
    return np.asarray(gaps ** (1 - trust) * spread**trust)
