"""What a Library answers with. Frames are those of the clip that is named."""

from dataclasses import dataclass

from ..common import Span

CLOSE = 0.5


@dataclass(frozen=True)
class Match:
    clip: str
    start: int
    end: int
    score: float  # from 0 to 1
    words: str = ""  # those that label this range
    mirrored: bool = False  # whether it is the mirror image that matches

    @property
    def close(self) -> bool:
        """False for a result that is only the least unlike."""
        return self.score >= CLOSE


@dataclass(frozen=True)
class ClipInfo:
    name: str
    frames: int
    fps: float
    words: str
    spans: tuple[Span, ...]  # timed words, as they were given
    source: str


@dataclass(frozen=True)
class LibraryInfo:
    clips: tuple[ClipInfo, ...]
    seconds: float
    body: str  # "human" or "creature"; empty while there are no clips
    vocabulary: dict[str, int]  # each word, and how many times it is used
    trained: bool
    needs_training: bool  # whether training would help


@dataclass(frozen=True)
class UnnamedKind:
    """A kind of motion that has no word yet, shown by its most typical range."""

    clip: str
    start: int
    end: int
    seconds: float  # of it, in the whole library
    clips: int
