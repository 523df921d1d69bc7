"""Boundaries and groups, and which boundaries a level has."""

import math
from dataclasses import dataclass

from ..common import PhrasebookError

NAMED_LEVELS = ("activity", "phrase", "gesture")
Level = int | float | str  # 2.5 is level 2 and the stronger half of level 3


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


def letter(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (letter(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def on_level(cuts: list[Boundary], level: Level) -> list[Boundary]:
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
