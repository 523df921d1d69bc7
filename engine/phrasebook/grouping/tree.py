"""Grouping: a take's hierarchy as it was found, with the user's edits on top. Frames here are the take's own."""

import itertools
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Literal

from ..common import PhrasebookError, Span

NAMED_LEVELS = ("activity", "phrase", "gesture")
Level = int | float | str  # 2.5 is level 2 and the stronger half of level 3
FORMAT = 1
_SAME_CUT = 0.25  # seconds: an edit finds its boundary again if a new analysis has moved it no further


@dataclass(frozen=True)
class Boundary:
    frame: int
    level: int
    kind: str  # the coarsest named level that it is on
    strength: float  # from 0 to 1
    rules: tuple[str, ...]  # grouping rules, "activity" for a change in the kind of motion, or "edit"


@dataclass(frozen=True)
class Group:
    start: int
    end: int
    letter: str  # shared by repeats of one move
    repeat: bool
    name: str = ""  # the user's

    @property
    def label(self) -> str:
        return self.name or self.letter + "'" * self.repeat


@dataclass(frozen=True)
class Edit:
    action: Literal["split", "merge", "move", "name"]
    level: Level
    frame: int
    to: int = 0
    name: str = ""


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
        return _on_level(self._edited.cuts, level)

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
            groups.append(
                Group(start, end, seen.setdefault(key, letter(len(seen))), repeat, self._names.get((start, end), ""))
            )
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

    def with_words(self, spans: Iterable[Span]) -> "Grouping":
        """With each span an activity of that name, except where the user has named one already."""
        tree, named = self, [group for group in self.groups("activity") if group.name]
        for span in spans:
            if any(group.start < span.end and group.end > span.start for group in named):
                continue
            start = span.start * (span.start > _SAME_CUT * self.fps)
            for frame in {start, span.end} - {0, self.frames, *tree.boundaries("activity")}:
                tree = tree.split(frame, "activity")
            for frame in [frame for frame in tree.boundaries("activity") if start < frame < span.end]:
                tree = tree.merge(frame, "activity")
            tree = tree.rename(start, span.word, "activity")
        return tree

    def named_spans(self) -> list[Span]:
        """The groups that the user has named, leaving out any that holds another."""
        named = sorted((end, -start, name) for (start, end), name in self._names.items() if name)
        spans: list[Span] = []
        for end, start, name in named:
            if not spans or -start >= spans[-1].end:
                spans.append(Span(name, -start, end))
        return spans

    def with_edits(self, edits: tuple[Edit, ...], shift: int = 0) -> "Grouping":
        """With these edits in place of its own, such as those of an earlier analysis, `shift` frames later."""
        return replace(self, edits=tuple(replace(edit, frame=edit.frame + shift, to=edit.to + shift) for edit in edits))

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
    def _edited(self) -> "_Edited":
        edited = _Edited(self)
        for edit in self.edits:
            edited.apply(edit)
        return edited

    @cached_property
    def _names(self) -> dict[tuple[int, int], str]:
        """By range, so that a name shows on every level that has its group."""
        names = {}
        for (level, start), name in self._edited.names.items():
            edges = [0, *self.boundaries(level), self.frames]
            if start in edges[:-1]:
                names[start, edges[edges.index(start) + 1]] = name
        return names


class _Edited:
    """The boundaries, and the letters and names by the frame at which each group starts, as edits are replayed."""

    def __init__(self, tree: Grouping) -> None:
        self.tree, self.cuts = tree, list(tree.found)
        self.names: dict[tuple[Level, int], str] = {}
        self.letters: dict[tuple[Level, int], str] = {
            (level, start): name
            for level, names in tree.letters.items()
            for start, name in zip([0, *(cut.frame for cut in _on_level(self.cuts, level))], names)
        }

    def apply(self, edit: Edit) -> None:
        level, on_level = edit.level, _on_level(self.cuts, edit.level)
        near = min(on_level, key=lambda cut: abs(cut.frame - edit.frame), default=None)
        if near and abs(near.frame - edit.frame) > _SAME_CUT * self.tree.fps:
            near = None
        if edit.action == "name":
            start = max((cut.frame for cut in on_level if cut.frame <= edit.frame), default=0)
            self.names.pop((level, start), None)  # the latest name of a range wins, whichever level it was given on
            self.names[level, start] = edit.name
        elif edit.action == "merge" and near:
            self._demote(near, level)
        elif edit.action == "move" and near and 0 < edit.to < self.tree.frames:
            self.cuts.remove(near)
            for table in (self.names, self.letters):
                for key in [key for key in table if key[1] == near.frame]:
                    table[key[0], edit.to] = table.pop(key)
            self._put(replace(near, frame=edit.to, rules=("edit",)))
        elif edit.action in ("split", "move"):  # a boundary that the user placed stays, though the analysis drops it
            self._put(self._new(edit.to if edit.action == "move" else edit.frame, level, on_level))

    def _new(self, frame: int, level: Level, on_level: list[Boundary]) -> Boundary:
        if not isinstance(level, str):
            return Boundary(frame, max(1, math.floor(level)), "gesture", 1.0, ("edit",))
        deepest = max((cut.level for cut in on_level), default=1)
        return Boundary(frame, 1 if level == "activity" else deepest, level, 1.0, ("edit",))

    def _put(self, new: Boundary) -> None:
        for old in [cut for cut in self.cuts if cut.frame == new.frame]:
            self.cuts.remove(old)
            new = replace(new, level=min(old.level, new.level), kind=min(old.kind, new.kind, key=NAMED_LEVELS.index))
        if 0 < new.frame < self.tree.frames:
            self.cuts.insert(bisect_left(self.cuts, new.frame, key=lambda cut: cut.frame), new)

    def _demote(self, cut: Boundary, level: Level) -> None:
        on_level = _on_level(self.cuts, level)
        self.cuts.remove(cut)
        if level == "gesture" or (not isinstance(level, str) and len(on_level) > len(self.cuts)):
            return
        if isinstance(level, str):
            deeper = max(other.level for other in on_level) + 1
            self._put(replace(cut, level=deeper, kind=NAMED_LEVELS[NAMED_LEVELS.index(level) + 1]))
        else:
            self._put(replace(cut, level=math.ceil(level) + 1, kind="phrase" if cut.kind == "activity" else cut.kind))


def letter(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (letter(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def _on_level(cuts: list[Boundary], level: Level) -> list[Boundary]:
    if level in NAMED_LEVELS:
        kinds = NAMED_LEVELS[: NAMED_LEVELS.index(level) + 1]
        return [cut for cut in cuts if cut.kind in kinds]
    if isinstance(level, str) or not 0 <= level < math.inf:
        raise PhrasebookError(
            f"There is no level {level!r}: give a number from 0 up, or one of {', '.join(NAMED_LEVELS)}."
        )
    whole = math.floor(level)
    finer = sorted((cut for cut in cuts if cut.level == whole + 1), key=lambda cut: -cut.strength)
    extra = {cut.frame for cut in finer[: round((level - whole) * len(finer))]}
    return [cut for cut in cuts if cut.level <= whole or cut.frame in extra]
