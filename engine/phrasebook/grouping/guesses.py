"""Names that Phrasebook has guessed for a take's groups, apart from the user's own.

A guess is a name that ends in a question mark, so it follows its motion and is stored just as any name is.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ..common import Array, Span
from .edits import SAME_CUT, Edit
from .tree import Grouping

_MARK = "?"
_UNNAMED, _USERS = -1, -2


def is_guess(name: str) -> bool:
    return name.endswith(_MARK)


def without_mark(name: str) -> str:
    return name.removesuffix(_MARK)


def guessed_spans(tree: Grouping) -> list[Span]:
    return [Span(without_mark(name), start, end) for _, start, end, name in tree.names() if is_guess(name)]


def users_spans(tree: Grouping) -> list[Span]:
    return _renamed(tree, keep=False).named_spans()


def users_cuts(tree: Grouping) -> list[int]:
    """The boundaries of the activities once they have been edited, except those that only a guess has put there."""
    guessed = {frame for span in guessed_spans(tree) for frame in (span.start, span.end)}
    own = {frame for span in users_spans(tree) for frame in (span.start, span.end)}
    return (
        [frame for frame in tree.boundaries("activity") if frame in own or frame not in guessed] if tree.edits else []
    )


def accept_guesses(tree: Grouping, frame: int | None = None) -> Grouping:
    """Makes them the user's own names: all, or the one that holds `frame`."""
    return _renamed(tree, keep=True, frame=frame)


def with_guesses(tree: Grouping, spans: Iterable[Span]) -> Grouping:
    """With each span an activity, in place of earlier guesses. What the user has named stays as it is."""
    earlier = {frame for span in guessed_spans(tree) for frame in (span.start, span.end)}
    tree = _renamed(tree, keep=False)
    names = tree.names()
    own = {(start, end) for _, start, end, _ in names}
    spans = [span for span in _fitted(tree, list(spans)) if (span.start, span.end) not in own]
    edges = sorted({frame for span in spans for frame in (span.start, span.end)})
    kept = {*edges, *(frame for named in own for frame in named)}
    found, near = {cut.frame for cut in tree.found if cut.kind == "activity"}, round(SAME_CUT * tree.fps)
    covered = np.zeros(tree.frames, bool)
    for span in spans:  # a boundary just outside a move is the same change, and would leave a sliver
        covered[max(span.start - near, 0) : span.end + near] = True
    now = tree.boundaries("activity")
    merged = [frame for frame in now if frame not in kept and (covered[frame] or frame in earlier - found)]
    split = sorted(set(edges) - {0, tree.frames, *now})
    return tree.with_edits(
        (
            *tree.edits,
            *(Edit("merge", "activity", frame) for frame in merged),
            *(Edit("split", "activity", frame) for frame in split),
            *(Edit("name", "activity", (span.start + span.end) // 2, name=span.word + _MARK) for span in spans),
            # Given again, since of two names for one range the later counts, even if it is empty.
            *(Edit("name", level, (start + end) // 2, name=name) for level, start, end, name in names),
        )
    )


def _fitted(tree: Grouping, spans: list[Span]) -> list[Span]:
    """The spans, without the user's activities, without cutting a named group, and with no slivers between them."""
    owners, sliver = np.full(tree.frames, _UNNAMED), SAME_CUT * tree.fps
    for number, span in enumerate(spans):
        owners[span.start : span.end] = number
    for level, start, end, _ in sorted(tree.names(), key=lambda name: name[0] == "activity"):
        owners[start:end] = _USERS if level == "activity" else owners[(start + end) // 2]
    for start, end in _runs(owners):
        neighbours = [owners[frame] for frame in (start - 1, end) if 0 <= frame < tree.frames and owners[frame] >= 0]
        if end - start <= sliver and owners[start] != _USERS:
            owners[start:end] = neighbours[0] if neighbours else _UNNAMED
    return [Span(spans[owners[start]].word, start, end) for start, end in _runs(owners) if owners[start] >= 0]


def _runs(values: Array) -> list[tuple[int, int]]:
    return list(pairwise([0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)]))


def _renamed(tree: Grouping, keep: bool, frame: int | None = None) -> Grouping:
    edits = [
        Edit("name", level, (start + end) // 2, name=without_mark(name) if keep else "")
        for level, start, end, name in tree.names()
        if is_guess(name) and (frame is None or start <= frame < end)
    ]
    return tree.with_edits((*tree.edits, *edits)) if edits else tree
