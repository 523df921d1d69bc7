"""Putting words on motion."""

import itertools

import numpy as np

from ..body.body import FPS
from ..common import Array, Span
from ..index.descriptors import describe_ranges
from ..index.index import Index
from ..index.occurrences import Occurrence
from ..index.parts import Part
from ..index.windows import LONGEST_MOVE, window_ranges, with_surroundings
from ..motion.warping import distances
from .guessing import recognised_as
from .ranking import nearest_gap
from .settings import NAMING, WORDS, NamingSettings

_FAR = 2 * WORDS.familiar


def name_motion(
    index: Index, vector: Array, edges: Array, activities: Array, settings: NamingSettings = NAMING
) -> list[Span]:
    """From the edges of its gestures and activities, and in their frames. What no word resembles is left out."""
    part, examples = Part.of(index.body, "whole"), index.examples("whole")
    starts, stops, around, _ = with_surroundings(activities, *window_ranges(activities))
    rows = describe_ranges(vector, starts, stops, part)
    written = {found.move.keys[0]: found.move.word for found in reversed(index.occurrences)}
    keys = np.array([index.occurrences[use].move.keys[0] for use in examples.uses])
    gaps = np.empty((len(rows), len(written)))
    # Each labelled stretch has one vote, or a long and varied one would have a window like anything.
    votes = 1 / np.bincount(examples.uses)[examples.uses]
    loose = np.array([index.body.is_human and _is_loose(index.occurrences[use]) for use in examples.uses])
    for column, key in enumerate(written):
        apart = distances(rows, examples.descriptors[keys == key]) + settings.loose * loose[keys == key]
        near, softness = apart.min(1), settings.softness
        gaps[:, column] = np.minimum(
            near - softness * np.log(np.exp((near[:, None] - apart) / softness) @ votes[keys == key]), _FAR
        )
        if len(rejected := index.rejected({key})):
            gaps[nearest_gap(rows, index.describe(rejected[:, 0], rejected[:, 1], part)) < near, column] = _FAR
    # A short window of almost anything is like some word, so it is judged with the activity that it is part of.
    gaps += settings.context * np.maximum(gaps[around] - gaps, 0)
    # A gesture is as near to a word as the best window over it. One that reaches into another activity counts less.
    middles = (edges[:-1] + edges[1:]) // 2
    astride = np.searchsorted(activities, starts + FPS / 2) < np.searchsorted(activities, stops - FPS / 2)
    costs = np.full((len(middles), gaps.shape[1]), _FAR)
    for start, stop, row in zip(*np.searchsorted(middles, [starts, stops]), gaps + settings.astride * astride[:, None]):
        np.minimum(costs[start:stop], row, out=costs[start:stop])
    costs = np.column_stack([costs, _cost_of_no_name(costs, settings)])
    switches = np.where(np.isin(edges[:-1], activities), settings.switch_at_change, settings.switch)
    path = _cheapest_path(costs * np.diff(edges)[:, None] / FPS, switches)
    bounds = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    names = [index.vocabulary.spelling.get(key, word) for key, word in written.items()]
    return [
        Span(names[path[a]], int(edges[a]), int(edges[b]))
        for a, b in itertools.pairwise(bounds)
        if path[a] < len(names)
    ]


def _is_loose(found: Occurrence) -> bool:
    return found.company > 1 and found.end - found.start > LONGEST_MOVE and not recognised_as(found.move)


def _cost_of_no_name(costs: Array, settings: NamingSettings) -> Array:
    """Among many words, some are always fairly near by chance."""
    if costs.shape[1] <= settings.rival:
        return np.full(len(costs), WORDS.familiar)
    return np.asarray(np.clip(settings.stands_out * np.sort(costs)[:, settings.rival], settings.sure, WORDS.familiar))


def _cheapest_path(costs: Array, switches: Array) -> Array:
    totals = costs.copy()
    for step in range(1, len(costs)):
        totals[step] += np.minimum(totals[step - 1], totals[step - 1].min() + switches[step])
    path = np.full(len(costs), totals[-1].argmin())
    for step in range(len(costs) - 1, 0, -1):
        stays = totals[step - 1, path[step]] <= totals[step - 1].min() + switches[step]
        path[step - 1] = path[step] if stays else totals[step - 1].argmin()
    return path
