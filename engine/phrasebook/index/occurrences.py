"""Where each word of a clip's labels happens."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..body.body import FPS
from ..body.retarget_to_body import Clock
from ..common import Span
from ..grouping.scatter import KernelScatter
from ..language.alignment import align
from ..language.labels import Label, Move, read_label
from .windows import LONGEST_MOVE


class Occurrence(NamedTuple):
    start: int
    end: int
    move: Move
    tags: tuple[str, ...]
    label: int  # 0 for the clip's own, and then its timed ones in turn
    company: int  # the number of moves in that label

    @property
    def is_plain(self) -> bool:
        """Whether its label says this and no more, of a range that is timed or is short enough to be one move."""
        return self.company == 1 and (self.label > 0 or self.end - self.start <= LONGEST_MOVE)

    def to_record(self) -> list[Any]:
        return [self.start, self.end, self.move.word, self.move.keys, self.move.modifiers, *self[3:]]

    @classmethod
    def from_record(cls, record: list[Any], origin: int) -> "Occurrence":
        """On a timeline on which its clip starts at `origin`."""
        start, end, word, keys, modifiers, tags, *rest = record
        return cls(origin + start, origin + end, Move(word, tuple(keys), tuple(modifiers)), tuple(tags), *rest)


def body_range(clock: Clock, span: Span) -> tuple[int, int]:
    start = min(clock.in_body(span.start), clock.body_frames - 1)
    return start, max(clock.in_body(span.end), start + 1)


def find_occurrences(
    clock: Clock, words: str | Move, timed: Sequence[Span], mixedness: Callable[[], KernelScatter]
) -> list[Occurrence]:
    """In order, in the clip's Body frames. Where a timed label and the clip's own overlap, the timed one stands."""
    sure = [
        found
        for label, span in enumerate(timed, 1)
        for found in _aligned(span.word, label, *body_range(clock, span), mixedness)
    ]
    rest = (_beside(found, sure) for found in _aligned(words, 0, 0, clock.body_frames, mixedness))
    return sorted([*sure, *filter(None, rest)], key=lambda found: found.start)


def in_take(found: Sequence[Occurrence], origin: int, clock: Clock, timed: Sequence[Span]) -> list[Span]:
    """A clip's occurrences in its take's frames. Timed words keep their very frames."""
    spans: list[Span] = []
    for one in found:
        start, end = clock.in_take(one.start - origin), clock.in_take(one.end - origin)
        if one.label:
            span = timed[one.label - 1]
            first, last = body_range(clock, span)
            start, end = (
                span.start if one.start - origin == first else start,
                span.end if one.end - origin == last else end,
            )
        else:
            end = min([end, *(span.start for span in timed if span.start >= start)])
        if (start := max(start, spans[-1].end if spans else 0)) < end:
            spans.append(Span(one.move.word, start, end))
    return spans


def _aligned(
    text: str | Move, number: int, start: int, end: int, mixedness: Callable[[], KernelScatter]
) -> list[Occurrence]:
    label = Label((text,), ()) if isinstance(text, Move) else read_label(text)
    count = len(label.moves)
    edges = np.linspace(start, end, count + 1).round().astype(int)
    if 1 < count < end - start:
        places, scatter = mixedness().between(start, end, 2 * count + 1)
        edges = places[align(places / FPS, scatter, count)]
    ranges = zip(label.moves, edges.tolist(), edges[1:].tolist())
    return [Occurrence(a, b, move, label.tags, number, count) for move, a, b in ranges if b > a]


def _beside(found: Occurrence, timed: list[Occurrence]) -> Occurrence | None:
    """The longest part of it that no timed label takes, unless one of them says the same word there."""
    inside = [other for other in timed if other.start < found.end and other.end > found.start]
    if any(set(other.move.keys) & set(found.move.keys) for other in inside):
        return None
    gaps = zip([found.start, *(other.end for other in inside)], [*(other.start for other in inside), found.end])
    start, end = max(gaps, key=lambda gap: gap[1] - gap[0])
    return found._replace(start=start, end=end) if end > start else None
