"""The few names that every part of the engine shares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Progress = Callable[[float, str], None]  # the share of the work that is done, and what is being done


class PhrasebookError(Exception):
    """A fault that the user can mend. The text names the cause and the way out."""


@dataclass(frozen=True)
class Span:
    """A word and the half-open range of frames in which it happens."""

    word: str
    start: int
    end: int


def silent(share: float, doing: str) -> None:
    """The Progress of a caller who is not watching."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of a step that fills the range from `start` to `end` of a longer job."""
    return lambda share, doing: progress(start + share * (end - start), doing)
