"""The local boundaries of a take, which part its gestures, by either method."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..motion.peaks import find_peaks
from ..motion.sampling import runs
from .duels import Duels
from .events import regression_events
from .parallelism import Repeat, counterpart_classes, fit_to_events, pose_threshold
from .rules import rule_indexes, rule_scores, saliency
from .selection import local_boundaries
from .settings import GroupingSettings, StillnessSettings
from .signals import Signals


@dataclass(frozen=True)
class LocalBoundaries:
    frames: Array
    rules: Array  # (boundaries, settings.RULES): whether each holds
    classes: Array  # one label for the boundaries that are counterparts in common motions
    intensity: Callable[[Array], Array]  # GPR 4', from 0 to 1, of some of the boundaries among themselves

    def including(self, frames: Array) -> "LocalBoundaries":
        """With boundaries at these frames too, which no rule supports and which are never compared."""
        extra = np.setdiff1d(frames, self.frames)
        order = np.argsort(np.r_[self.frames, extra])
        known = order < len(self.frames)

        def intensity(some: Array) -> Array:
            values = np.ones(len(some))
            values[known[some]] = self.intensity(order[some[known[some]]])
            return values

        return LocalBoundaries(
            np.r_[self.frames, extra][order],
            np.vstack([self.rules, np.zeros((len(extra), self.rules.shape[1]), bool)])[order],
            np.r_[self.classes, self.classes.max(initial=0) + 1 + np.arange(len(extra))][order],
            intensity,
        )


def by_duels(signals: Signals, repeats: list[Repeat], settings: GroupingSettings) -> LocalBoundaries:
    """Sections 4.2 and 4.3 of the paper."""
    edges = regression_events(signals.exp_maps)
    scores = rule_scores(rule_indexes(signals.rotations, signals.angular_speeds, edges))
    duels = Duels(scores, settings.priorities)
    pairs = fit_to_events(repeats, signals.exp_maps, edges, pose_threshold(signals.exp_maps, settings))
    kept = local_boundaries(scores.max(1) > 0, duels.beats_next(), pairs)
    chosen, classes = np.flatnonzero(kept), counterpart_classes(pairs[kept[pairs].all(1)], len(edges))
    return LocalBoundaries(
        edges[chosen], scores[chosen] > 0, classes[chosen], lambda some: duels.win_shares(chosen[some])
    )


def by_stillness(signals: Signals, repeats: list[Repeat], settings: GroupingSettings) -> LocalBoundaries:
    """GPR 2' on the limbs' speed, which unlike a duel depends on nothing far away. Repeats vote together (GPR 6')."""
    still, shortest = settings.stillness, round(settings.stillness.shortest_gesture * FPS)
    frames, depths = _dips(signals, still)
    classes, lonely = _counterparts(frames, repeats, round(still.counterpart_slack * FPS))
    votes = np.bincount(classes, np.minimum(depths, 2 * still.least_dip)) / np.bincount(classes, 1 + lonely)
    kept = votes[classes] >= still.least_dip

    hold_edges = []
    for start, end in runs(signals.limb_speed < still.speed_floor / 2):
        if end - start >= still.shortest_hold * FPS:
            kept &= (frames < start - shortest) | (frames > end + shortest)
            hold_edges += [start, end]
    rises = np.r_[depths.clip(0, 2)[kept], np.full(len(hold_edges), 2.0)]
    classes = np.r_[classes[kept], len(frames) + np.arange(len(hold_edges))]
    frames, first = np.unique(np.r_[frames[kept], hold_edges].astype(int), return_index=True)
    inner = (frames >= shortest // 2) & (frames < len(signals) - shortest // 2)
    frames, chosen = frames[inner], first[inner]
    strengths = 0.5 * (1 - np.exp(-rises[chosen])) + 0.5 * _pose_change(
        signals.pose, frames, round(still.context * FPS)
    )
    return LocalBoundaries(frames, _rules_at(signals, frames), classes[chosen], lambda some: strengths[some])


def _dips(signals: Signals, settings: StillnessSettings) -> tuple[Array, Array]:
    """The frames at which the limbs slow down, and by how much."""
    slowness = -np.log(signals.limb_speed.astype(float) + settings.speed_floor)
    dips = find_peaks(slowness, settings.least_dip / 5, round(settings.shortest_gesture * FPS))
    # The lowest point of a broad dip is a matter of jitter. Its middle is not.
    first, last = dips.sides(np.minimum(dips.prominences, settings.least_dip) / 2)
    return np.round((first + last) / 2).astype(int), dips.prominences


def _counterparts(frames: Array, repeats: list[Repeat], slack: int) -> tuple[Array, Array]:
    """The class of each dip, and in how many common motions it has no counterpart."""
    pairs, lonely = [np.empty((0, 2), int)], np.zeros(len(frames))
    for start, end, lag in repeats if len(frames) else ():
        for first, last, shift in ((start, end, lag), (start + lag, end + lag, -lag)):
            inside = np.arange(*np.searchsorted(frames, [first + slack, last - slack]))
            nearest = np.searchsorted((frames[:-1] + frames[1:]) / 2, frames[inside] + shift)
            met = np.abs(frames[nearest] - frames[inside] - shift) <= slack
            pairs.append(np.column_stack([inside, nearest])[met])
            lonely[inside[~met]] += 1
    return counterpart_classes(np.vstack(pairs), len(frames)), lonely


def _pose_change(pose: Array, frames: Array, context: int) -> Array:
    """From 0 to 1: how unlike the mean pose is in the `context` frames on either side."""
    sums = np.vstack([np.zeros(pose.shape[1]), pose.cumsum(0, float)])
    starts, ends = np.maximum(frames - context, 0), np.minimum(frames + context, len(pose))
    before = (sums[frames] - sums[starts]) / (frames - starts)[:, None]
    after = (sums[ends] - sums[frames]) / (ends - frames)[:, None]
    return np.asarray(1 - np.exp(-np.linalg.norm(after - before, axis=1)))


def _rules_at(signals: Signals, frames: Array) -> Array:
    """GPR 2' holds at every cut. GPR 3' is read with each gesture as two events: speeding up and slowing down."""
    ends = np.r_[0, frames, len(signals) - 1]
    peaks = [
        start + 1 + signals.limb_speed[start + 1 : end].argmax()
        for start, end in itertools.pairwise(ends)
        if end > start + 1
    ]
    edges = np.unique(np.r_[ends, peaks].astype(int))
    indexes = rule_indexes(signals.rotations, signals.angular_speeds, edges)
    rules = saliency(indexes)[np.searchsorted(edges, frames)] > 0
    rules[:, 0] = True
    return np.asarray(rules)
