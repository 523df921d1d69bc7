"""What loops and the locomotion set answer with."""

from dataclasses import dataclass

from ..motion.motion import Motion
from ..synthesis.results import Source


@dataclass(frozen=True)
class GameClip:
    name: str
    motion: Motion  # from the origin, facing as the rest pose does. A loop's last frame repeats its first
    bones: tuple[str, ...]  # those that it moves; the rest keep their pose
    loop: bool
    speed: float  # m/s over the ground. In place, it is what the game must give it
    bearing: float = 0  # degrees of that travel from ahead, positive to the left
    turn: float = 0  # degrees, positive to the left
    in_place: bool = False
    sources: tuple[Source, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class LocomotionSet:
    clips: tuple[GameClip, ...]
    lacking: dict[str, str]  # for the name of each clip that is not there, why, and what to add
    notes: tuple[str, ...]
