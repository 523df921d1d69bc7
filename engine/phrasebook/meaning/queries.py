"""What the recogniser's evidence can be searched for. plan/queries.py reads it from a sentence."""

from dataclasses import dataclass

from .lexicon import lexicon
from .network import network

MAX_STEPS = 12


@dataclass(frozen=True)
class Step:
    """One move of a query. A quantity that was not given is empty or 0. Left and right are the character's."""

    move: str  # of the lexicon
    evidence: str = ""  # the move whose evidence stands for it: itself, or a broader one
    bearing: str = ""  # forward, backward, sideways, left or right
    side: str = ""  # left, right or both: the limb that acts, or that is stood on
    pace: str = ""  # slow or fast
    size: str = ""  # big or small: of the strides, or of a jump
    turning: str = ""  # left or right
    path: str = ""  # straight, circle or in place
    angle: float = 0  # degrees
    count: float = 0
    steps: float = 0
    distance: float = 0  # metres
    seconds: float = 0
    meanwhile: bool = False  # whether it happens during the step before

    @property
    def borrowed(self) -> bool:
        """Whether the recogniser cannot tell the move from others of the broader sort that it is searched as."""
        entry = lexicon()[self.move]
        return self.evidence != (entry.broader if entry.manner else self.move)


@dataclass(frozen=True)
class Query:
    steps: tuple[Step, ...]
    avoided: tuple[str, ...] = ()  # moves that must not happen
    unknown: tuple[str, ...] = ()  # moves of the lexicon that the recogniser cannot recognise
    unused: tuple[str, ...] = ()  # other words that made no difference, as they were typed

    @property
    def caveats(self) -> tuple[str, ...]:
        """What to tell the user beside the results, as sentences."""
        borrowed = dict.fromkeys((step.move, step.evidence) for step in self.steps if step.borrowed)
        rough = dict.fromkeys(step.evidence for step in self.steps if step.evidence not in network().nameable)
        return (
            *(f'"{move}" is recognised only roughly: check the results.' for move in rough),
            *(f'"{move}" was searched as "{broader}".' for move, broader in borrowed),
            *(f'"{move}" cannot be recognised without labels.' for move in self.unknown),
            *([f"Not used: {', '.join(self.unused)}."] if self.unused else []),
        )
