"""Search by example (section II-A), with near symbols standing in for each other."""

import numpy as np

from ..body.features import ROOT_COLUMNS
from ..body.model import FPS
from ..common import Array
from ..motion import quaternions as quat
from ..motion.warping import accumulate, distances, trace
from ..symbols.corpus import Corpus, surroundings
from ..symbols.hmms import Hmms
from ..symbols.observations import gestures
from .descriptors import SAMPLES, Describer, describe_ranges, pose_weights, sample_frames
from .hits import Hit, best_ranges, key_ranges, range_keys

_SHORT_LIST = 400  # clips
_PLACES_IN_A_CLIP = 4
_WINDOWS = 64
_FITTED = 20  # ranges whose ends are fitted to the example frame by frame
_MOST_GESTURES = 12  # of a long example, which stand for it in the short list
_WHOLE = 1.9  # an activity or a clip up to this many times the example's length is also tried whole
_CONTEXT = 0.6  # how much the rest of its activity counts against a range
_NEIGHBOURS, _SPREADS = 6, 3
_COMPARED = 128  # ranges that share their evidence
_HALF_SCORE = 1.85  # the distance past which two ranges are different moves


def search_by_example(describer: Describer, examples: list[Array], edges: Array, top: int, per_clip: int) -> list[Hit]:
    """`examples` are the recognition vector and, if wanted, its mirror image's. `edges` part its gestures."""
    corpus, found = describer.corpus, [_candidates(describer, example, edges, top, per_clip) for example in examples]
    starts, ends, rows, gaps = (np.concatenate(parts) for parts in zip(*found))
    mirrored = np.arange(len(starts)) >= len(found[0][0])
    kept = np.array(best_ranges(corpus, starts, ends, gaps, max(top, _COMPARED), per_clip))
    gaps, best = gaps[kept], kept[:_COMPARED]
    finer = _shared(gaps[:_COMPARED], rows[best])
    gaps = np.r_[finer, finer.max() + gaps[_COMPARED:] - gaps[len(best) - 1]]
    scores = 1 / (1 + (gaps / _HALF_SCORE) ** 2)
    return [
        Hit(starts[n], ends[n], float(score), bool(mirrored[n]))
        for score, n in sorted(zip(scores, kept), key=lambda p: -p[0])[:top]
    ]


def _candidates(describer: Describer, example: Array, edges: Array, top: int, per_clip: int) -> tuple[Array, ...]:
    """Starts, ends, descriptors and distances."""
    corpus, columns, length = describer.corpus, describer.columns, len(example)
    wanted = describe_ranges(example, np.array([0]), np.array([length]), columns)

    def judged(starts: Array, ends: Array) -> tuple[Array, ...]:
        """A range that is only a piece of some other move, as raising a hand is of waving, counts for less."""
        rows, (first, last) = describer.rows(starts, ends), surroundings(corpus.activity_edges, starts, ends)
        gaps, piece = quat.length(rows - wanted), last - first > ends - starts
        around = quat.length(describer.rows(first[piece], last[piece]) - wanted)
        gaps[piece] = gaps[piece] ** (1 - _CONTEXT) * np.maximum(gaps[piece], around) ** _CONTEXT
        return starts, ends, rows, gaps

    middles = _by_symbols(corpus, example, edges, columns, max(top, _SHORT_LIST), max(per_clip, _PLACES_IN_A_CLIP))
    clips, after = corpus.clip_at(middles), np.searchsorted(corpus.activity_edges, middles, "right")
    first, last = corpus.starts[clips], corpus.starts[clips + 1]
    opening, closing = corpus.activity_edges[after - 1], corpus.activity_edges[after]
    # Windows of the example's length are tried where the symbols fit best, and where the whole activity does.
    promise = np.argsort(quat.length(describer.rows(opening, closing) - wanted))
    tried = np.union1d(np.arange(min(max(top * per_clip, _WINDOWS), len(middles))), promise[:_WINDOWS])
    starts = np.maximum(np.minimum(middles - length // 2, last - length), first)
    windows = np.column_stack([starts, np.minimum(starts + length, last)])[tried]
    wholes = np.column_stack([np.r_[first, opening], np.r_[last, closing]])
    fitting = np.abs(np.log(np.diff(wholes)[:, 0] / length)) <= np.log(_WHOLE)
    starts, ends, _, gaps = found = judged(*_distinct(np.vstack([windows, wholes[fitting]])))

    parts = np.flatnonzero(ends - starts < np.diff(corpus.starts)[corpus.clip_at(starts)])
    parts = parts[np.argsort(gaps[parts])[:_FITTED]]
    if not len(parts):
        return found
    more = judged(*_distinct(_fitted(corpus, example, starts[parts], ends[parts], pose_weights(columns))))
    return tuple(np.concatenate(pair) for pair in zip(found, more))


def _by_symbols(corpus: Corpus, example: Array, edges: Array, columns: Array, clips: int, per_clip: int) -> Array:
    """The middle frames of the runs of gestures whose symbols best explain the example's."""
    hmms, seen = corpus.symbols.hmms, gestures(example, edges)
    first = max(0, len(seen) - _MOST_GESTURES) // 2
    seen = seen[first : first + _MOST_GESTURES]
    if not columns.all():
        kept = np.r_[columns, columns[ROOT_COLUMNS:]]
        hmms, seen = (
            Hmms(hmms.means[..., kept], hmms.variances[..., kept], hmms.stay),
            [frames[:, kept] for frames in seen],
        )
    likelihoods, lengths = hmms.log_likelihoods(seen), np.array([[len(frames)] for frames in seen])
    # The recognised symbol costs nothing, and any other its Kullback-Leibler distance as this gesture samples it.
    costs = (np.sqrt((likelihoods.max(1, keepdims=True) - likelihoods) / lengths) * lengths / lengths.mean()).astype(
        np.float32
    )
    places = np.arange(len(corpus.gesture_symbols)) + 2 * corpus.gesture_clips  # two empty columns part the clips
    table = np.full((len(costs), places[-1] + 1), np.inf, np.float32)
    table[:, places] = costs[:, corpus.gesture_symbols]
    totals = accumulate(table, off_pace=0.5, open_start=True)
    final = totals[-1, places]
    dips = np.flatnonzero(
        (final <= np.roll(totals[-1], 1)[places]) & (final <= np.roll(totals[-1], -1)[places])
        | (np.diff(places, prepend=-9) > 1)
    )
    dips = dips[np.argsort(final[dips], kind="stable")]
    by_clip = np.argsort(corpus.gesture_clips[dips], kind="stable")
    sorted_clips = corpus.gesture_clips[dips][by_clip]
    rank = np.empty(len(dips), int)
    rank[by_clip] = np.arange(len(dips)) - np.searchsorted(sorted_clips, sorted_clips)
    # A long take gets more places than a short clip, and every clip its best before any gets a second.
    room = per_clip * np.diff(corpus.starts)[corpus.gesture_clips[dips]] / (4 * max(len(example), FPS))
    lasts = np.r_[dips[rank == 0][:clips], dips[(rank > 0) & (rank < room)][: clips * per_clip // 8]]
    firsts = np.searchsorted(places, trace(totals, places[lasts], off_pace=0.5)[0])
    return np.asarray((corpus.gesture_edges[firsts] + corpus.gesture_edges[lasts + 1]) // 2)


def _fitted(corpus: Corpus, example: Array, starts: Array, ends: Array, weights: Array) -> Array:
    """The range near each that warps best onto the example, and the example's own length at the best few."""
    clips, margin = corpus.clip_at(starts), len(example) // 2
    at = sample_frames(starts - margin, starts + len(example) + margin, 2 * SAMPLES).T
    outside = (at < corpus.starts[clips, None]) | (at >= corpus.starts[clips + 1, None])
    at = np.clip(at, corpus.starts[clips, None], corpus.starts[clips + 1, None] - 1)
    wanted = example[sample_frames(np.array([0]), np.array([len(example)]), SAMPLES)[:, 0]] * weights
    table = np.full((SAMPLES, len(at), 2 * SAMPLES + 2), np.inf, np.float32)
    table[..., :-2] = distances(wanted, corpus.frames[at.ravel()] * weights).reshape(SAMPLES, *at.shape) + 1e3 * outside
    off_pace = 0.5 * float(np.linalg.norm(np.diff(wanted, axis=0), axis=1).mean()) + 0.02
    totals = accumulate(table.reshape(SAMPLES, -1), off_pace, open_start=True)
    finals, origins, rows = totals[-1].reshape(len(at), -1), np.arange(len(at)) * table.shape[2], np.arange(len(at))
    path = trace(totals, origins + finals.argmin(1), off_pace) - origins
    half_step = len(example) / SAMPLES / 2
    ranges = np.column_stack([at[rows, path[0]] - half_step, at[rows, path[-1]] + half_step + 1]).round().astype(int)
    best = np.argsort(finals.min(1))[:2]
    nudged = (
        ranges[best].mean(1).astype(int)[:, None]
        - margin
        + np.arange(-int(half_step) - 2, int(half_step) + 3)[:: 1 + int(half_step) // 8]
    )
    ranges = np.vstack([ranges, np.stack([nudged.ravel(), nudged.ravel() + len(example)], 1)])
    clips = np.r_[clips, clips[best].repeat(nudged.shape[1])]
    ranges = np.clip(ranges, corpus.starts[clips, None], corpus.starts[clips + 1, None])
    return np.asarray(ranges[np.diff(ranges)[:, 0] >= max(len(example) / 2, 1)])


def _distinct(ranges: Array) -> tuple[Array, Array]:
    return key_ranges(np.unique(range_keys(*ranges.T)))


def _shared(gaps: Array, rows: Array) -> Array:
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
