"""The user's edits to a grouping, replayed over the boundaries that were found."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from .levels import NAMED_LEVELS, Boundary, Level, on_level

SAME_CUT = 0.25  # seconds: an edit finds its boundary again if a new analysis has moved it no further


@dataclass(frozen=True)
class Edit:
    action: Literal["split", "merge", "move", "name"]
    level: Level
    frame: int
    to: int = 0
    name: str = ""


class Edited:
    """The boundaries, and the letters and names by the frame at which each group starts, as edits are replayed."""

    def __init__(self, found: Iterable[Boundary], letters: dict[str, list[str]], frames: int, fps: float) -> None:
        self.cuts, self.frames, self.fps = list(found), frames, fps
        self.names: dict[tuple[Level, int], str] = {}
        self.letters: dict[tuple[Level, int], str] = {
            (level, start): name
            for level, names in letters.items()
            for start, name in zip([0, *(cut.frame for cut in on_level(self.cuts, level))], names)
        }

    def apply(self, edit: Edit) -> None:
        level, shown = edit.level, on_level(self.cuts, edit.level)
        near = min(shown, key=lambda cut: abs(cut.frame - edit.frame), default=None)
        if near and abs(near.frame - edit.frame) > SAME_CUT * self.fps:
            near = None
        if edit.action == "name":
            start = max((cut.frame for cut in shown if cut.frame <= edit.frame), default=0)
            self.names.pop((level, start), None)  # the latest name of a range wins, whichever level it was given on
            self.names[level, start] = edit.name
        elif edit.action == "merge" and near:
            self._demote(near, level)
        elif edit.action == "move" and near and 0 < edit.to < self.frames:
            self.cuts.remove(near)
            for table in (self.names, self.letters):
                for key in [key for key in table if key[1] == near.frame]:
                    table[key[0], edit.to] = table.pop(key)
            self._put(replace(near, frame=edit.to, rules=("edit",)))
        elif edit.action in ("split", "move"):  # a boundary that the user placed stays, though the analysis drops it
            self._put(self._new(edit.to if edit.action == "move" else edit.frame, level, shown))

    def _new(self, frame: int, level: Level, shown: list[Boundary]) -> Boundary:
        if not isinstance(level, str):
            return Boundary(frame, max(1, math.floor(level)), "gesture", 1.0, ("edit",))
        deepest = max((cut.level for cut in shown), default=1)
        return Boundary(frame, 1 if level == "activity" else deepest, level, 1.0, ("edit",))

    def _put(self, new: Boundary) -> None:
        for old in [cut for cut in self.cuts if cut.frame == new.frame]:
            self.cuts.remove(old)
            new = replace(new, level=min(old.level, new.level), kind=min(old.kind, new.kind, key=NAMED_LEVELS.index))
        if 0 < new.frame < self.frames:
            self.cuts.insert(bisect_left(self.cuts, new.frame, key=lambda cut: cut.frame), new)

    def _demote(self, cut: Boundary, level: Level) -> None:
        shown = on_level(self.cuts, level)
        self.cuts.remove(cut)
        if level == "gesture" or (not isinstance(level, str) and len(shown) > len(self.cuts)):
            return
        if isinstance(level, str):
            deeper = max(other.level for other in shown) + 1
            self._put(replace(cut, level=deeper, kind=NAMED_LEVELS[NAMED_LEVELS.index(level) + 1]))
        else:
            self._put(replace(cut, level=math.ceil(level) + 1, kind="phrase" if cut.kind == "activity" else cut.kind))
