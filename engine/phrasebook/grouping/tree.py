"""Grouping: a take's hierarchy as it was found, with the user's edits on top. Frames here are the take's own."""

import itertools
from bisect import bisect_left, bisect_right
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from ..common import PhrasebookError, Span
from .edits import Edit, Edited
from .levels import NAMED_LEVELS, Boundary, Group, Level, letter, on_level

FORMAT = 1


@dataclass(frozen=True)
class Grouping:
    frames: int
    fps: float
    found: tuple[Boundary, ...]
    letters: dict[str, list[str]]  # of the groups that were found, on each named level
    edits: tuple[Edit, ...] = ()

    @property
    def depth(self) -> int:
        return max((cut.level for cut in self.cuts()), default=0)

    @property
    def coarsest(self) -> str:
        """The first named level that cuts the take at all."""
        return next((level for level in NAMED_LEVELS if self.boundaries(level)), NAMED_LEVELS[0])

    def cuts(self, level: Level = "gesture") -> list[Boundary]:
        """The boundaries of a level and of all above it, in order."""
        return on_level(self._edited.cuts, level)

    def boundaries(self, level: Level) -> list[int]:
        return [cut.frame for cut in self.cuts(level)]

    def groups(self, level: Level) -> list[Group]:
        edges = [0, *self.boundaries(level), self.frames]
        ranges, gestures = list(itertools.pairwise(edges)), [0, *self.boundaries("gesture")]
        known = self._edited.letters
        if isinstance(level, str):
            keys: list[object] = [known.get((level, start), start) for start, _ in ranges]
        else:  # two groups on a numbered level are one move if their gestures are
            spelled = [known.get(("gesture", start), start) for start in gestures]
            keys = [tuple(spelled[bisect_left(gestures, a) : bisect_left(gestures, b)]) for a, b in ranges]
        groups, seen = [], dict[object, str]()
        for key, (start, end) in zip(keys, ranges):
            repeat = key in seen
            _, name = self._names.get((start, end), (level, ""))
            groups.append(Group(start, end, seen.setdefault(key, letter(len(seen))), repeat, name))
        return groups

    def group_at(self, frame: int, level: Level) -> Group:
        return self.groups(level)[bisect_right(self.boundaries(level), frame)]

    def split(self, frame: int, level: Level) -> "Grouping":
        if not 0 < frame < self.frames or frame in self.boundaries(level):
            raise PhrasebookError("A group is split at a frame inside it: choose one.")
        return self._with(Edit("split", level, frame))

    def merge(self, frame: int, level: Level) -> "Grouping":
        """Joins the two groups that meet at `frame`. The boundary stays on the finer levels."""
        self._require_boundary(frame, level)
        return self._with(Edit("merge", level, frame))

    def move(self, frame: int, to: int, level: Level) -> "Grouping":
        self._require_boundary(frame, level)
        if not self.group_at(frame - 1, level).start < to < self.group_at(frame, level).end:
            raise PhrasebookError("A boundary cannot pass the ones beside it: choose a frame between them.")
        return self._with(Edit("move", level, frame, to))

    def rename(self, frame: int, name: str, level: Level) -> "Grouping":
        """Names the group that holds `frame`. An empty name gives it its letter back."""
        group = self.group_at(frame, level)
        return self._with(Edit("name", level, (group.start + group.end) // 2, name=name.strip()))

    def named_spans(self) -> list[Span]:
        """The groups that the user has named, leaving out any that holds another."""
        named = sorted((end, -start, name) for _, start, end, name in self.names())
        spans: list[Span] = []
        for end, start, name in named:
            if not spans or -start >= spans[-1].end:
                spans.append(Span(name, -start, end))
        return spans

    def names(self) -> list[tuple[Level, int, int, str]]:
        """Each name that the user has given, after its level and its group's start and end."""
        return [(level, *where, name) for where, (level, name) in self._names.items() if name]

    def with_edits(self, edits: tuple[Edit, ...]) -> "Grouping":
        """With these edits in place of its own, such as those of an earlier analysis."""
        return replace(self, edits=tuple(edits))

    def to_record(self) -> dict[str, Any]:
        """Plain values for JSON. This layout is stored in .blend files."""
        found = [(cut.frame, cut.level, cut.kind, cut.strength, cut.rules) for cut in self.found]
        edits = [asdict(edit) for edit in self.edits]
        return {
            "format": FORMAT,
            "frames": self.frames,
            "fps": self.fps,
            "found": found,
            "letters": self.letters,
            "edits": edits,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Grouping":
        if record["format"] > FORMAT:
            raise PhrasebookError("This grouping was made by a newer Phrasebook: update Phrasebook to use it.")
        found = tuple(
            Boundary(frame, level, kind, strength, tuple(rules))
            for frame, level, kind, strength, rules in record["found"]
        )
        return cls(
            record["frames"], record["fps"], found, record["letters"], tuple(Edit(**edit) for edit in record["edits"])
        )

    def _with(self, edit: Edit) -> "Grouping":
        return replace(self, edits=(*self.edits, edit))

    def _require_boundary(self, frame: int, level: Level) -> None:
        if frame not in self.boundaries(level):
            raise PhrasebookError("No two groups of this level meet there: choose a boundary.")

    @cached_property
    def _edited(self) -> Edited:
        edited = Edited(self.found, self.letters, self.frames, self.fps)
        for edit in self.edits:
            edited.apply(edit)
        return edited

    @cached_property
    def _names(self) -> dict[tuple[int, int], tuple[Level, str]]:
        """By range, so that a name shows on every level that has its group."""
        names = {}
        for (level, start), name in self._edited.names.items():
            edges = [0, *self.boundaries(level), self.frames]
            if start in edges[:-1]:
                names[start, edges[edges.index(start) + 1]] = level, name
        return names
