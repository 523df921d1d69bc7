"""A move's HMMs in series (Fig. 4), and a new performance drawn from them.

The chain's states, with explicit durations, decide what happens and when. Each state's mean lies between two real
performances that are aligned to it. The guide's frames, less their own state means, give the fine detail.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..index.index import Index
from ..motion.sampling import rate_of_change, smoothed
from ..motion.warping import accumulate, distances, trace
from ..symbols.observations import observations
from .track import Track
from .trajectory import likeliest_trajectory

JITTER = 0.018 * FPS  # capture noise is shorter than this, and no move is
_MOST_SHIFT = 0.6  # radians, or leg lengths: a state's mean moves no further from the guide's
_MOST_DELTA_SHIFT = 0.1  # the same, a frame
_MOST_SHARE = 0.6  # of the way to the partner, at full variety
_TEMPO_SPREAD = 0.08  # of log duration, at full variety
_POSE_SPREAD = 0.35  # of each number's own spread in the move, at full variety


@dataclass(frozen=True, eq=False)
class Chain:
    states: Array  # of each frame of the guide
    gestures: Array  # of each state
    precisions: Array  # of each state, about 1
    shifts: Array  # (states, columns): the partner's mean less the guide's
    delta_shifts: Array
    stretches: Array  # of each state: the log of the partner's duration over the guide's
    gain: float  # the log of the partner's energy over the guide's


def build_chain(index: Index, start: int, guide: Track, partner: Track | None) -> Chain:
    hmms, (symbols, edges) = index.symbols().hmms, index.gestures_in(start, start + len(guide))
    seen, edges = observations(index.frames[start : start + len(guide)]), edges - start
    bounds = np.array([a + hmms.state_edges(symbol, seen[a:b]) for symbol, a, b in zip(symbols, edges, edges[1:])])
    visited = np.diff(bounds) > 0
    firsts, durations, gestures = bounds[:, :-1][visited], np.diff(bounds)[visited], np.nonzero(visited)[0]
    precisions = np.exp(-0.5 * np.log(hmms.variances[symbols]).mean(2))[visited]

    def state_means(values: Array) -> Array:
        return np.asarray(np.add.reduceat(values, firsts) / durations[:, None])

    shifts = delta_shifts = np.zeros((len(firsts), guide.vector.shape[1]))
    stretches, gain = np.zeros(len(firsts)), 0.0
    if partner is not None:
        frames, trust, pace = _aligned(guide, partner, edges)
        trust, style = trust[gestures, None], partner.vector.mean(0) - guide.vector.mean(0)
        shifts = trust * state_means(partner.vector[frames] - guide.vector) + (1 - trust) * style / 2
        shifts = _MOST_SHIFT * np.tanh(shifts / _MOST_SHIFT)
        their_deltas = rate_of_change(partner.vector)[frames] * pace[gestures].repeat(durations)[:, None]
        delta_shifts = trust * state_means(their_deltas - rate_of_change(guide.vector))
        delta_shifts = delta_shifts.clip(-_MOST_DELTA_SHIFT, _MOST_DELTA_SHIFT)
        stretches = trust[:, 0] * np.log(pace[gestures])
        gain = float(np.log((partner.energy.mean() + 0.01) / (guide.energy.mean() + 0.01)))
    states = np.arange(len(firsts)).repeat(durations)
    return Chain(states, gestures, precisions / precisions.mean(), shifts, delta_shifts, stretches, gain)


def perform(
    chain: Chain, track: Track, sources: Array, variety: float, random: np.random.Generator
) -> tuple[Track, Array]:
    """`track` is the guide's frames `sources`. Gives it varied, and how long each of its frames should last."""
    states, share = chain.states[sources], _MOST_SHARE * variety * random.uniform()
    passes = np.r_[0, np.cumsum(np.diff(chain.gestures[states]) != 0)]  # a gesture is drawn anew each time it comes
    vector = track.vector
    mean, spread = vector.mean(0), np.minimum(vector.std(0), 0.3)
    spread[:-4] += 0.03 * ~track.body.lower_body.repeat(3)
    spread[:-4] *= np.where(track.body.lower_body.repeat(3), 0.3, 1)  # the legs have a floor to keep to
    spread[[3 * leg.end + axis for leg in track.body.legs for axis in range(3)]] = 0  # and the feet lie flat on it
    spread[-4:] = 0

    drawn = random.standard_normal((passes[-1] + 2, len(mean))) * spread * _POSE_SPREAD * variety
    wander = smoothed(drawn[passes], 0.2 * FPS) + drawn[-1]
    shifts = likeliest_trajectory(
        share * chain.shifts[states], share * chain.delta_shifts[states], chain.precisions[states]
    )
    track = track.softened(JITTER)
    moved = track.vector + shifts + wander
    varied = track.towards(moved)

    tempos = _TEMPO_SPREAD * variety * random.standard_normal(passes[-1] + 1)
    durations = np.exp(smoothed(share * chain.stretches[states] + tempos[passes], 0.25 * FPS))
    # A mean of two performances moves less than either, so their spread is put back.
    wanted = track.energy.mean() * np.exp(share * chain.gain) * durations.mean()
    gain = np.clip(wanted / (varied.energy.mean() + 1e-9), 0.95, 1.12)
    return track.towards(moved.mean(0) + (moved - moved.mean(0)) * gain), durations


def _aligned(guide: Track, partner: Track, edges: Array) -> tuple[Array, Array, Array]:
    """The partner's frame for each of the guide's, and for each gesture how well it fits and its relative duration."""
    ours, theirs = (track.outline - track.outline.mean(0) for track in (guide, partner))
    costs = distances(ours, theirs)
    costs += 0.1 * costs.mean() * np.abs(np.linspace(0, 1, len(ours))[:, None] - np.linspace(0, 1, len(theirs)))
    off_pace, paths, trust = 0.2 * float(costs.mean()), [], []
    for start, end in itertools.pairwise(edges):
        totals = accumulate(costs[start:end], off_pace, open_start=True)
        paths.append(trace(totals, totals[-1:].argmin(1), off_pace)[:, 0])
        sizes = (ours[start:end] ** 2).sum() + (theirs[paths[-1]] ** 2).sum() + 1e-9
        trust.append(np.clip(2 - 3 * ((ours[start:end] - theirs[paths[-1]]) ** 2).sum() / sizes, 0, 1))
    pace = np.clip([(path[-1] - path[0] + 1) / len(path) for path in paths], 0.6, 1.6)
    return np.concatenate(paths), np.array(trust), pace
