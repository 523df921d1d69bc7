"""What a Library is given and what it answers with. Frames are those of the clip that is named."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..common import CLOSE, Span
from ..motion.motion import Motion


@dataclass(frozen=True)
class Take:
    """A motion on its way into a library."""

    name: str
    motion: Motion
    words: str = ""
    spans: Sequence[Span] = ()
    cuts: tuple[int, ...] = ()  # frames at which the user has parted activities
    source: str = ""  # the file that it came from
    part: str = ""  # the action within that file


@dataclass
class Intake:
    """What became of a batch. The first three are names of clips."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)  # a file or a take, and the reason

    @property
    def summary(self) -> str:
        counts = [f"{len(clips)} {outcome}" for outcome, clips in vars(self).items() if clips]
        return f"Clips: {', '.join(counts) or 'none'}"


@dataclass(frozen=True)
class Match:
    clip: str
    start: int
    end: int
    score: float  # from 0 to 1
    words: str = ""  # those that label this range, unless they are guessed
    mirrored: bool = False  # whether it is the mirror image that matches
    guessed: bool = False  # whether the words are the built-in recogniser's
    missing: tuple[str, ...] = ()  # the moves of a sentence that the range does not hold

    @property
    def close(self) -> bool:
        """False for a result that is doubtful, partial or only the least unlike."""
        return self.score >= CLOSE and not self.missing


def remark_on(matches: Sequence[Match]) -> str:
    """What the user should be told beside these results, if anything."""
    if any(match.close for match in matches):
        return ""
    return f"Nothing in the library resembles that{': these are only the nearest' * bool(matches)}."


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

    @property
    def summary(self) -> str:
        state = "not trained" if not self.trained else "training again would help" if self.needs_training else "trained"
        return f"{len(self.clips)} clip{'s' * (len(self.clips) != 1)}, {self.seconds / 60:.1f} min, {state}"


@dataclass(frozen=True)
class UnnamedKind:
    """A kind of motion that has no word yet, shown by its most typical range."""

    clip: str
    start: int
    end: int
    seconds: float  # of it, in the whole library
    clips: int


@dataclass(frozen=True)
class HeldMove:
    """A move that a library holds."""

    word: str
    count: int
    seconds: float
    guessed: bool  # by the built-in recogniser, and not said by the user
