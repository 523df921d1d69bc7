"""The few names that every part of the engine shares."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Progress = Callable[[float, str], None]  # the share of the work that is done, and what is being done
CLOSE = 0.5  # the score of a search result that is a real likeness


class PhrasebookError(Exception):
    """A fault that the user can mend. The text names the cause and the way out."""

    def about(self, name: str) -> str:
        """The text, for a list in which it must name its file or take."""
        return str(self) if name in str(self) else f"{name}: {self}"


@dataclass(frozen=True)
class Span:
    """A word and the half-open range of frames in which it happens."""

    word: str
    start: int
    end: int


def explain(error: Exception) -> str:
    """One sentence for the user. A fault of Phrasebook's own also goes to the console in full."""
    if isinstance(error, PhrasebookError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that: try a shorter take."
    if isinstance(error, OSError):
        return f"A file could not be read or written ({error}): check the disk, and try again."
    traceback.print_exception(error)
    return f"Phrasebook has a fault of its own ({error!r}): please report it."


def silent(share: float, doing: str) -> None:
    """The Progress of a caller who is not watching."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of a step that fills the range from `start` to `end` of a longer job."""
    return lambda share, doing: progress(start + share * (end - start), doing)
