"""The ranges that fit a query, in many clips' evidence."""

from dataclasses import dataclass, replace

import numpy as np

from ..common import Array
from .evidence import Evidence
from .fits import range_fit, window_fit
from .lexicon import lexicon
from .network import RATE, WINDOW, network
from .queries import MAX_STEPS, Query, Step
from .ranges import Ranges, ranges_of


@dataclass(frozen=True)
class Finding:
    least: float = 0.1  # the score below which a range does not fit
    borrowed: float = 0.6  # the share of a broader move's score that a narrower one gets
    apart: float = 0.25  # the share of its score that a move gets when it was asked for during another, and is not
    pause: float = 0.04  # the share of a step that a sentence loses for each second between two of its moves
    rarity: float = 0.15  # in a sentence, a move weighs the inverse of how common it is, to this power
    whole_clip: float = 0.15  # the share of the score that depends on how much of its clip a range fills
    look_back: int = 8  # the earlier ranges that one may follow on from


FINDING = Finding()


@dataclass(frozen=True)
class Found:
    clip: int  # its place in the evidence's starts
    start: int  # frames of the clip's vector; the end may pass the last by less than a window
    end: int
    score: float
    missing: tuple[str, ...] = ()  # the moves of a sentence that the range does not hold


def find(
    query: Query, evidence: Evidence, top: int = 20, per_clip: int = 20, settings: Finding = FINDING
) -> list[Found]:
    """The best first. No two overlap, and there are none if nothing fits."""
    steps = [
        replace(step, count=0)
        for step in query.steps
        for _ in range(int(min(max(step.count, 1), MAX_STEPS)) if lexicon()[step.evidence].happens_once else 1)
    ][: 2 * MAX_STEPS]
    wanted = [(step, before.evidence if step.meanwhile else "") for before, step in zip([steps[0], *steps], steps)]
    ranges = {key: _ranges(*key, query.avoided, evidence, settings) for key in set(wanted)}
    chains = _chains(steps, [ranges[key] for key in wanted], evidence, settings)
    clips = evidence.clip_of(chains.starts)
    filled = np.minimum((chains.ends - chains.starts) / (evidence.ends - evidence.starts)[clips], 1)
    scores = chains.scores * (1 - settings.whole_clip * (1 - filled))
    fitting = np.flatnonzero(scores >= settings.least)
    found: list[Found] = []
    listed: dict[int, list[Found]] = {}
    for at in fitting[np.argsort(-scores[fitting], kind="stable")]:
        if len(found) >= top:
            break
        clip = int(clips[at])
        start, end = (int(edge[at] - evidence.starts[clip]) * WINDOW for edge in (chains.starts, chains.ends))
        missing = tuple(step.move for number, step in enumerate(steps) if not chains.held[at] >> number & 1)
        # A part of a sentence is worth listing only as the best that its clip has.
        others = listed.get(clip, [])
        if len(others) < per_clip and not any(missing or (start < other.end and other.start < end) for other in others):
            found.append(Found(clip, start, end, float(scores[at]), missing))
            listed.setdefault(clip, []).append(found[-1])
    return found


def _ranges(step: Step, during: str, avoided: tuple[str, ...], evidence: Evidence, settings: Finding) -> Ranges:
    floor = settings.least / 2
    windows = np.flatnonzero(evidence.row(step.evidence) >= int(floor * 255))
    likelihoods = evidence.likelihood(step.evidence, windows) * window_fit(step, evidence, windows)
    if during:
        likelihoods *= settings.apart + (1 - settings.apart) * evidence.likelihood(during, windows)
    for move in avoided:
        likelihoods *= 1 - evidence.likelihood(move, windows)
    ranges = ranges_of(step.evidence, evidence, windows[likelihoods >= floor], likelihoods[likelihoods >= floor])
    if not len(ranges.starts):
        return ranges
    scores = ranges.scores * range_fit(step, evidence, evidence.stretches(ranges.starts, ranges.ends))
    scores *= settings.borrowed if step.borrowed else 1
    return Ranges(ranges.starts[scores >= floor], ranges.ends[scores >= floor], scores[scores >= floor])


@dataclass(frozen=True, eq=False)
class _Chains:
    """For each range of each step, the best way through the sentence that ends with it."""

    starts: Array
    ends: Array
    scores: Array
    held: Array  # a bit for each step
    begun: Array  # the time after which the next step may come


def _chains(steps: list[Step], ranges: list[Ranges], evidence: Evidence, settings: Finding) -> _Chains:
    weights = np.array([network().commonness(step.evidence) ** -settings.rarity for step in steps])
    chains = _Chains(*(np.zeros(0, kind) for kind in (int, int, float, int, float)))
    for number, (step, own, weight) in enumerate(zip(steps, ranges, weights / weights.sum())):
        # A one-off happens at its middle. A cycle may go on round other moves: "walks, turns and walks back".
        once = lexicon()[step.evidence].happens_once
        middles = (own.starts + own.ends) / 2
        latest = own.ends if step.meanwhile else middles if once else own.ends - 1
        starts, ends, gains = own.starts.copy(), own.ends.copy(), np.zeros(len(own.starts))
        held = np.zeros(len(starts), int)
        if len(chains.starts):
            order, firsts = np.argsort(chains.begun, kind="stable"), evidence.starts[evidence.clip_of(own.starts)]
            nearest = np.searchsorted(chains.begun[order], latest)
            for back in range(1, settings.look_back + 1):
                before = order[np.maximum(nearest - back, 0)]
                pause = np.maximum(own.starts - chains.ends[before], 0) / RATE
                gain = chains.scores[before] - settings.pause * pause / len(steps)
                better = np.flatnonzero((nearest >= back) & (chains.starts[before] >= firsts) & (gain > gains))
                gains[better], held[better] = gain[better], chains.held[before[better]]
                starts[better] = np.minimum(own.starts[better], chains.starts[before[better]])
                ends[better] = np.maximum(own.ends[better], chains.ends[before[better]])
        held |= (own.scores >= settings.least).astype(int) << number
        new = (starts, ends, gains + weight * own.scores, held, middles if once else own.starts + 1.0)
        old = (chains.starts, chains.ends, chains.scores, chains.held, chains.begun)
        chains = _Chains(*map(np.concatenate, zip(old, new)))
    return chains
