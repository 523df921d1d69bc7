"""Two performances of one choreography, group by group."""

import itertools

import numpy as np

from ..body.body import FPS
from ..common import Array, PhrasebookError
from ..motion.motion import Motion
from ..motion.sampling import rate_of_change
from ..motion.warping import accumulate, distances, trace
from .evaluation import Counterparts, paired
from .levels import Level
from .segment import read_signals, segment
from .signals import Signals
from .tree import Grouping

_MOST_SAMPLES = 4000
_TOLERANCE = 0.25  # seconds, once the two are aligned


def compare(
    first: Motion, second: Motion, level: Level = "gesture", trees: tuple[Grouping, Grouping] | None = None
) -> list[Counterparts]:
    """`trees` are their groupings, if they have been made or edited already."""
    trees = trees or (segment(first), segment(second))
    (ours, our_clock), (theirs, their_clock) = read_signals(first), read_signals(second)
    if not ours.motion.body.same_kind(theirs.motion.body) or ours.pose.shape[1] != theirs.pose.shape[1]:
        raise PhrasebookError(
            "The two takes are of different kinds of body: compare two humans, or two takes of one rig."
        )
    moments, their_moments, gaps = _aligned(ours, theirs)
    our_cuts, their_cuts = (
        [clock.in_body(frame) for frame in tree.boundaries(level)]
        for clock, tree in zip((our_clock, their_clock), trees)
    )
    shared = paired(np.interp(our_cuts, moments, their_moments).tolist(), their_cuts, _TOLERANCE * FPS)
    groups = [tree.groups(level) for tree in trees]
    edges = [(0, 0), *((i + 1, j + 1) for i, j in shared), (len(groups[0]), len(groups[1]))]
    rows = []
    for (a, c), (b, d) in itertools.pairwise(edges):
        one, other = groups[0][a:b], groups[1][c:d]
        start, end = np.searchsorted(moments, [our_clock.in_body(one[0].start), our_clock.in_body(one[-1].end)])
        distance = float(gaps[min(start, len(gaps) - 1) : end + 1].mean())
        seconds = (one[-1].end - one[0].start) / first.fps, (other[-1].end - other[0].start) / second.fps
        rows.append(Counterparts(tuple(one), tuple(other), *seconds, distance))
    return rows


def _aligned(first: Signals, second: Signals) -> tuple[Array, Array, Array]:
    """Frames of the first, the second's frame for each, and how unlike they are."""
    count = min(len(first), _MOST_SAMPLES)
    moments = [np.linspace(0, len(signals) - 1, count).round().astype(int) for signals in (first, second)]
    ours, theirs = (
        np.column_stack([signals.pose - signals.pose.mean(0), 3 * rate_of_change(signals.pose)])[frames]
        for signals, frames in zip((first, second), moments)
    )
    costs = distances(ours, theirs)
    off_pace = 0.15 * float(costs.mean())
    # Either may wait a while before or after the dance, but what is left out of the second is not free.
    skipped = 0.25 * float(costs.mean()) * np.arange(count, dtype=np.float32)
    priced = costs.copy()
    priced[0] += skipped
    totals = accumulate(priced, off_pace, open_start=True)
    path = trace(totals, np.array([(totals[-1] + skipped[::-1]).argmin()]), off_pace)[:, 0]
    return moments[0], moments[1][path], costs[np.arange(count), path]
