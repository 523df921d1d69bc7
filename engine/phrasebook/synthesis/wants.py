"""Want: all about a step that decides which excerpts can stand for it."""

from dataclasses import dataclass
from typing import Literal

from ..meaning.states import State
from ..plan.plan import Step

Way = Literal["gait", "act", "turn", "change", "hold"]


@dataclass(frozen=True)
class Want:
    step: Step
    way: Way
    before: State = State.STANDING  # the travel that must carry through it, or the posture that it leaves
    goal: State = State.STANDING  # the posture that a change ends in, or that is held
    speed: float | None = None  # leg lengths a second
    reach: float | None = None  # leg lengths that a one-off covers
    angle: float = 0  # radians, of a turn
