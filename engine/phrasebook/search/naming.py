"""Putting words on motion."""

import itertools

import numpy as np

from ..body.body import FPS
from ..common import Array, Span
from ..motion.warping import distances
from .nearest import nearest_gap
from .windows import FAMILIAR, WordWindows, context_windows, window_ranges

_CONTEXT = 0.5
_SWITCH = 0.5  # what a change of word costs inside an activity, in distance times seconds
_SWITCH_AT_CHANGE = 0.05
_SOFTNESS = 0.1  # examples within about this distance of the nearest add their votes to it
_STANDS_OUT = 0.82  # a word must be this much nearer than the one that comes _RIVAL places behind the nearest
_RIVAL = 3
_SURE = 0.9  # this near, it need not stand out: the others are its synonyms


def name_motion(windows: WordWindows, vector: Array, edges: Array, changes: Array) -> list[Span]:
    """Spans in the vector's frames. Gestures that no word's examples resemble are left out."""
    words, ends = windows.words, np.array([0, len(vector)])
    activities = np.union1d(ends, edges[changes > 0])
    starts, stops = window_ranges(ends, activities)
    rows = windows.describe(vector, starts, stops)
    first_use = {occurrence.move.keys[0]: use for use, occurrence in reversed(list(enumerate(words.occurrences)))}
    keys = np.array([words.occurrences[use].move.keys[0] for use in windows.example_uses])
    gaps = np.empty((len(rows), len(first_use)))
    # Each labelled stretch has one vote, or a long and varied one would have a window like anything.
    votes = 1 / np.bincount(windows.example_uses)[windows.example_uses]
    for column, key in enumerate(first_use):
        apart = distances(rows, windows.examples[keys == key])
        near = apart.min(1)
        voted = near - _SOFTNESS * np.log(np.exp((near[:, None] - apart) / _SOFTNESS) @ votes[keys == key])
        refused = nearest_gap(rows, windows.describe(windows.corpus.frames, *windows.rejections({key}).T))
        gaps[:, column] = np.where(refused < near, 2 * FAMILIAR, np.minimum(voted, 2 * FAMILIAR))
    # A short window of almost anything is like some word, so it is judged with the activity that it is part of.
    gaps += _CONTEXT * np.maximum(gaps[context_windows(activities, starts, stops)] - gaps, 0)
    # A gesture is as near to a word as the best window over it. One that reaches into another activity counts less.
    middles = (edges[:-1] + edges[1:]) // 2
    astride = np.searchsorted(activities, starts + FPS / 2) < np.searchsorted(activities, stops - FPS / 2)
    costs = np.full((len(middles), gaps.shape[1]), 2 * FAMILIAR)
    for start, stop, row in zip(*np.searchsorted(middles, [starts, stops]), gaps + 0.3 * astride[:, None]):
        np.minimum(costs[start:stop], row, out=costs[start:stop])
    costs = np.column_stack([costs, _cost_of_no_name(costs)])
    path = _cheapest_path(costs * np.diff(edges)[:, None] / FPS, np.where(changes[:-1] > 0, _SWITCH_AT_CHANGE, _SWITCH))
    bounds = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    names = [words.vocabulary.spelling.get(key, words.occurrences[use].move.word) for key, use in first_use.items()]
    return [
        Span(names[path[a]], int(edges[a]), int(edges[b]))
        for a, b in itertools.pairwise(bounds)
        if path[a] < len(names)
    ]


def _cost_of_no_name(costs: Array) -> Array:
    """Among many words, some are always fairly near by chance."""
    if costs.shape[1] <= _RIVAL:
        return np.full(len(costs), FAMILIAR)
    return np.asarray(np.clip(_STANDS_OUT * np.sort(costs)[:, _RIVAL], _SURE, FAMILIAR))


def _cheapest_path(costs: Array, switches: Array) -> Array:
    totals = costs.copy()
    for step in range(1, len(costs)):
        totals[step] += np.minimum(totals[step - 1], totals[step - 1].min() + switches[step])
    path = np.full(len(costs), totals[-1].argmin())
    for step in range(len(costs) - 1, 0, -1):
        stays = totals[step - 1, path[step]] <= totals[step - 1].min() + switches[step]
        path[step - 1] = path[step] if stays else totals[step - 1].argmin()
    return path
