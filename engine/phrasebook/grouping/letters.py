"""Letters that tell which groups are the same move: A B A'."""

import itertools

import numpy as np

from ..common import Array
from .levels import letter
from .settings import LetterSettings
from .signals import KIND_STRIDE, Signals

_MOMENTS = 6  # poses that stand for a gesture or a phrase


def activity_letters(signals: Signals, edges: Array, settings: LetterSettings) -> list[str]:
    """Activities are alike if they hold the same kind of motion, in whatever order and for however long."""
    kinds = [
        signals.kind[start // KIND_STRIDE : -(-end // KIND_STRIDE)].mean(0) for start, end in itertools.pairwise(edges)
    ]
    return _lettered(np.array(kinds), settings.same_kind)


def move_letters(signals: Signals, edges: Array, settings: LetterSettings) -> list[str]:
    """Phrases and gestures are alike if they pass through the same poses in about the same time."""
    lengths = np.diff(edges)
    moments = (edges[:-1, None] + lengths[:, None] * (np.arange(_MOMENTS) + 0.5) / _MOMENTS).astype(int)
    courses = signals.pose[moments].reshape(len(lengths), -1) / np.sqrt(_MOMENTS)
    rows = np.column_stack([courses, settings.duration_weight * np.log(lengths)])
    return _lettered(rows.astype(np.float32), settings.same_course)


def _lettered(rows: Array, same: float) -> list[str]:
    """Each row joins the letter whose mean so far is nearest, if that is near enough."""
    means, squares, counts, letters = np.empty_like(rows), np.empty(len(rows)), list[int](), []
    for row in rows - rows.mean(0):
        gaps = squares[: len(counts)] - 2 * (means[: len(counts)] @ row) + row @ row
        nearest = int(gaps.argmin()) if counts and gaps.min() < same**2 else len(counts)
        if nearest == len(counts):
            counts.append(0)
            means[nearest] = 0
        counts[nearest] += 1
        means[nearest] += (row - means[nearest]) / counts[nearest]
        squares[nearest] = means[nearest] @ means[nearest]
        letters.append(letter(nearest))
    return letters
