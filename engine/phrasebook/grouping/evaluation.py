"""Scoring boundaries against marks, as in the paper's Table 8, and against another performance's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .levels import NAMED_LEVELS, Group, Level
from .tree import Grouping

_NOTICEABLE = 1.15  # a ratio of durations


@dataclass(frozen=True)
class LevelScore:
    level: Level
    correct: int
    oversegmented: int
    undetected: int
    precision: float
    recall: float
    f: float


@dataclass(frozen=True)
class Counterparts:
    """The same stretch of the choreography in both: one group each, or more where they are grouped differently."""

    first: tuple[Group, ...]
    second: tuple[Group, ...]
    first_seconds: float
    second_seconds: float
    distance: float  # between their poses, once aligned; about 0.3 for two takes of one move

    @property
    def grouping_differs(self) -> bool:
        return len(self.first) > 1 or len(self.second) > 1

    @property
    def timing_differs(self) -> bool:
        return not 1 / _NOTICEABLE <= self.second_seconds / self.first_seconds <= _NOTICEABLE

    @property
    def verdict(self) -> str:
        differences = [f"{len(self.first)} against {len(self.second)} groups"] * self.grouping_differs
        differences += [f"{self.second_seconds / self.first_seconds - 1:+.0%} in time"] * self.timing_differs
        return ", ".join(differences) or "same"


def score_levels(tree: Grouping, marks: Iterable[int], tolerance: float = 0.25) -> list[LevelScore]:
    """For each numbered level, then each named one. `tolerance` is in seconds."""
    inner = sorted({mark for mark in marks if 0 < mark < tree.frames})
    scores = []
    for level in (*range(1, tree.depth + 1), *NAMED_LEVELS):
        found = tree.boundaries(level)
        hits = len(paired(found, inner, tolerance * tree.fps))
        precision, recall = hits / max(len(found), 1), hits / max(len(inner), 1)
        f = 2 * hits / max(len(found) + len(inner), 1)
        scores.append(LevelScore(level, hits, len(found) - hits, len(inner) - hits, precision, recall, f))
    return scores


def paired(first: Sequence[float], second: Sequence[float], tolerance: float) -> list[tuple[int, int]]:
    """As many pairs of indexes as there can be, each index used once. Both lists are in order."""
    pairs, j = [], 0
    for i, moment in enumerate(first):
        while j < len(second) and second[j] < moment - tolerance:
            j += 1
        if j < len(second) and second[j] <= moment + tolerance:
            pairs.append((i, j))
            j += 1
    return pairs
