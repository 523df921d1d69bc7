"""What synthesis answers with."""

from dataclasses import dataclass, field

from ..common import Span
from ..motion.motion import Motion


@dataclass(frozen=True)
class Source:
    """Frames of a clip that new motion was made from."""

    clip: str
    start: int
    end: int
    mirrored: bool = False
    starter: bool = False  # whether the clip came with the starter library


@dataclass(frozen=True)
class Cue:
    """What one move of a shot is asked to be. A changed copy of it asks for a change."""

    words: str
    mark: str = ""  # the name of the prop that it ends at
    faces_as_mark: bool = False  # it ends facing as that does
    arrives: float | None = None  # the second, from the start of the whole, at which it ends
    seconds: float | None = None  # its length, whatever the words say
    pin: Source | None = None  # the frames to perform it from
    seed: int | None = None  # another gives another performance
    locked: bool = False  # its performance is kept, whatever else changes
    number: int | None = None  # of its span in the motion that it came with; a new move has none
    digest: int | None = None  # of the props and the ground as it was performed with them


@dataclass(frozen=True)
class Generated:
    motion: Motion
    spans: list[Span]  # one for each move
    phrases: tuple[str, ...]  # what each span was asked to be, in words that can be read again
    bones: tuple[str, ...]  # those that the motion moves; the rest keep their pose
    seed: int
    notes: tuple[str, ...] = ()  # what was borrowed from the starter, or made do with
    in_place: bool = False
    loop: bool = False
    symbols: list[int] = field(default_factory=list)  # whose HMMs it was drawn from, in order
    sources: tuple[tuple[Source, ...], ...] = ()  # of each span: the move's own first, then what leads into it
    metre: float | None = None  # the Shot's
    labels: tuple[str, ...] = ()  # of each span, without its amounts: fit for a marker or a label
    cues: tuple[Cue, ...] = ()  # of each span
    as_drawn: bool = False  # all of it is an animator's keys, with the root bone where they put it


@dataclass(frozen=True)
class Understanding:
    moves: tuple[str, ...]  # each as it was read, in plain English
    notes: tuple[str, ...]  # doubtful readings, and what would be borrowed or made do with
    unused: tuple[str, ...] = ()  # a sentence for each word that matters and cannot be used
    ignored: tuple[str, ...] = ()  # subjects and props, as typed
    lacking: tuple[str, ...] = ()  # a sentence for each move that the library cannot supply
    props: tuple[str, ...] = ()  # those of the scene that it names


@dataclass(frozen=True)
class Transferred:
    motion: Motion
    bones: tuple[str, ...]  # those that it moves; the rest keep their pose
