"""The grouping pipeline, from a Body's motion to its boundaries."""

import itertools
from dataclasses import dataclass

import numpy as np

from ..common import Array
from .activities import activity_changes
from .hierarchy import ACTIVITY, GESTURE, PHRASE, selection_three
from .local import LocalBoundaries, by_duels, by_stillness
from .parallelism import Repeat, find_repeats
from .phrases import choose_phrases, phrase_lengths, phrase_level
from .settings import GroupingSettings, PhraseSettings
from .signals import Signals


@dataclass(frozen=True)
class Cuts:
    """A take's boundaries before they have levels."""

    local: LocalBoundaries
    changes: Array  # for each boundary, the strength of the change of activity there, or 0
    repeats: list[Repeat]


def find_cuts(signals: Signals, settings: GroupingSettings) -> Cuts:
    if len(signals) < 4:
        return Cuts(
            LocalBoundaries(np.empty(0, int), np.empty((0, 5), bool), np.empty(0, int), np.asarray), np.empty(0), []
        )
    repeats = find_repeats(signals.exp_maps, settings)
    local = (by_duels if settings.local_boundaries == "duels" else by_stillness)(signals, repeats, settings)
    if settings.activity_penalty is None:
        return Cuts(local, np.zeros(len(local.frames)), repeats)
    frames, strengths = activity_changes(signals.moments, local.frames, settings)
    local = local.including(frames)
    changes = np.zeros(len(local.frames))
    changes[np.searchsorted(local.frames, frames)] = strengths
    return Cuts(local, changes, repeats)


def rank_cuts(signals: Signals, cuts: Cuts, settings: GroupingSettings) -> tuple[Array, Array]:
    """Each boundary's numbered level, and whether it is an ACTIVITY's, a PHRASE's or only a GESTURE's."""
    local, ranks = cuts.local, np.where(cuts.changes > 0, ACTIVITY, GESTURE)
    lengths, cyclic = phrase_lengths(cuts.repeats, len(signals), settings)
    edges = np.r_[0, local.frames, len(signals)]

    def activities() -> list[tuple[int, int]]:
        bounds = [0, *(np.flatnonzero(ranks == ACTIVITY) + 1).tolist(), len(edges) - 1]
        return list(itertools.pairwise(bounds))

    if settings.local_boundaries == "stillness":
        # The symmetry rule hangs on where a take starts and ends. Phrases must not, so they are chosen first.
        merits = np.r_[0, _merits(signals, local, cyclic, settings.phrases), 0]
        for first, last in activities():
            chosen = choose_phrases(
                edges[first : last + 1], merits[first : last + 1], lengths, cyclic, settings.phrases
            )
            ranks[first - 1 + np.array(chosen, int)] = PHRASE
    levels = selection_three(local.frames, len(signals), ranks, local.classes, local.intensity, settings)
    if settings.activity_penalty is None:
        ranks[levels == 1] = ACTIVITY
    if settings.local_boundaries == "duels":
        for first, last in activities():
            inner = levels[first : last - 1]
            ranks[first : last - 1][inner <= phrase_level(edges[first : last + 1], inner, lengths)] = PHRASE
    return levels, ranks


def _merits(signals: Signals, local: LocalBoundaries, cyclic: Array, settings: PhraseSettings) -> Array:
    """What each boundary gains by starting a phrase: its intensity above the usual."""
    merits = local.intensity(np.arange(len(local.frames))) - settings.usual_intensity
    body = signals.motion.body
    if len(body.legs) == 2 and all(leg.end in body.watched for leg in body.legs):
        # Of a walk's two equal steps, the one with the first leg ahead starts the cycle, in every take alike.
        first, second = (signals.motion.marks[local.frames, body.watched.index(leg.end), 2] for leg in body.legs)
        merits = merits + settings.first_leg_merit * np.tanh(4 * (first - second)) * cyclic[local.frames]
    return np.asarray(merits)
