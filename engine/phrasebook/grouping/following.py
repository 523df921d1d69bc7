"""Taking a grouping, or only its edits and names, to where their motion has gone.

`origins` has, for each frame of the take as it is now, the frame of the old grouping that it shows, or NaN.
"""

from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..common import Array
from .edits import SAME_CUT, Edit, Edited
from .levels import NAMED_LEVELS, Boundary, Level, on_level
from .tree import Grouping

Name = tuple[Level, int, int, str]


def follow_grouping(old: Grouping, origins: Array, fps: float) -> tuple[Grouping, Grouping]:
    """For motion that is still in its order. As `carry_edits`, with the old boundaries in place of a new analysis."""
    moved, cuts = _Moved(origins), dict[int, Boundary]()
    for cut in sorted(old.found, key=lambda cut: (NAMED_LEVELS.index(cut.kind), cut.level)):  # the coarser one stays
        for frame in filter(None, moved.frames(cut.frame)):
            cuts.setdefault(frame, replace(cut, frame=frame))
    found, letters = [cuts[frame] for frame in sorted(cuts)], {}
    for level, old_letters in old.letters.items():
        before = [cut.frame for cut in on_level(list(old.found), level)]
        edges = [0, *(cut.frame for cut in on_level(found, level)), len(origins)]
        middles = (round(origins[(start + end) // 2]) for start, end in pairwise(edges))
        letters[level] = [old_letters[bisect_right(before, middle)] for middle in middles]
    return carry_edits(old, origins, Grouping(len(origins), fps, tuple(found), letters))


def carry_edits(old: Grouping, origins: Array, onto: Grouping) -> tuple[Grouping, Grouping]:
    """`onto` with the old edits and names added; and those whose motion is nowhere, at their old frames."""
    moved, edits, left = _Moved(origins), list(onto.edits), []
    for edit in (edit for edit in old.edits if edit.action != "name"):
        frames, targets = moved.frames(edit.frame), moved.frames(edit.to) if edit.action == "move" else []
        if edit.action != "move":
            edits += [replace(edit, frame=frame) for frame in frames if frame or edit.action == "split"]
        elif len(frames) == len(targets):
            edits += [replace(edit, frame=frame, to=to) for frame, to in zip(frames, targets)]
        else:
            edits += [Edit("merge", edit.level, frame) for frame in frames]
            edits += [Edit("split", edit.level, to) for to in targets]
        if not (frames or targets):
            left.append(edit)
    places = {name: moved.ranges(*name[1:3], SAME_CUT * old.fps) for name in old.names()}
    names = [(level, *place, name) for (level, _, _, name), ranges in places.items() for place in ranges]
    return (
        _named(onto.with_edits(tuple(edits)), names),
        _named(Grouping(old.frames, old.fps, (), {}, tuple(left)), [name for name in places if not places[name]]),
    )


class _Moved:
    """Old frames on the new take, once for each stretch of it that plays them forwards."""

    def __init__(self, origins: Array) -> None:
        edges = [0, *(np.flatnonzero(~(np.diff(origins) > 0)) + 1).tolist(), len(origins)]
        runs = [(start, origins[start:end]) for start, end in pairwise(edges) if end - start > 1]
        self._runs = [(start, run, float(np.median(np.diff(run)))) for start, run in runs]

    def frames(self, old: int) -> list[int]:
        return [
            start + at
            for start, run, step in self._runs
            if (at := int(run.searchsorted(old - step / 2))) < len(run) and abs(run[at] - old) < step
        ]

    def ranges(self, first: int, end: int, sliver: float) -> list[tuple[int, int]]:
        """A seam is known only to a few frames, so a sliver of a longer range does not count."""
        ranges = []
        for start, run, step in self._runs:
            low, high = run.searchsorted([first - step / 2, end - step / 2]).tolist()
            if (high - low) * step > min((end - first) / 2, sliver):
                ranges.append((start + low, start + high + int(high == len(run) - 1 and run[high] - end < step)))
        return ranges


def _named(tree: Grouping, names: list[Name]) -> Grouping:
    """With each range one group of that name."""
    edited, edits = Edited(tree.found, tree.letters, tree.frames, tree.fps), list[Edit]()
    fixed = {frame for _, start, end, _ in names for frame in (start, end)}

    def apply(*more: Edit) -> None:
        for edit in more:
            edits.append(edit)
            edited.apply(edit)

    def cuts(level: Level) -> list[int]:
        return [cut.frame for cut in on_level(edited.cuts, level)]

    apply(*tree.edits)
    for level, start, end, _ in sorted(names, key=lambda name: name[1] - name[2]):
        for edge in sorted({start, end} - {0, tree.frames, *cuts(level)}):
            near = min(cuts(level), key=lambda frame: abs(frame - edge), default=0)
            is_same = near and near not in fixed and abs(near - edge) <= SAME_CUT * tree.fps
            apply(Edit("move", level, near, edge) if is_same else Edit("split", level, edge))
        apply(*(Edit("merge", level, frame) for frame in cuts(level) if start < frame < end))
    apply(*(Edit("name", level, (start + end) // 2, name=name) for level, start, end, name in names))
    return tree.with_edits(tuple(edits))
