"""What synthesis answers with."""

from dataclasses import dataclass, field

from ..common import Span
from ..motion.motion import Motion


@dataclass(frozen=True)
class Generated:
    motion: Motion
    spans: list[Span]  # one for each move
    phrases: tuple[str, ...]  # each move with its modifiers
    bones: tuple[str, ...]  # those that the motion moves; the rest keep their pose
    seed: int
    notes: tuple[str, ...] = ()  # what could not be done as asked
    in_place: bool = False
    loop: bool = False
    symbols: list[int] = field(default_factory=list)  # whose HMMs it was drawn from, in order


@dataclass(frozen=True)
class Understanding:
    moves: tuple[str, ...]  # each as it was read, such as "walk (slowly), 3 s"
    notes: tuple[str, ...]  # what cannot be done as asked


@dataclass(frozen=True)
class Transferred:
    motion: Motion
    bones: tuple[str, ...]  # those that it moves; the rest keep their pose
