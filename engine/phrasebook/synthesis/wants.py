"""Want: all about a step that decides which excerpts can stand for it."""

from dataclasses import dataclass, replace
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
    angle: float = 0  # radians, of a turn or a one-off

    def bare(self) -> "Want":
        """Without the amounts that any of its excerpts can be made to meet."""
        step = replace(
            self.step, text="", line="", gist="", count=None, seconds=None, distance=None, steps=None, hold=None
        )
        step = replace(step, places=(), arrives=None, faces_as_mark=False, stays_down=False)
        return replace(self, step=replace(step, meanwhile=None, angle=step.angle and 1, radius=None, speed=None))

    @property
    def is_measured(self) -> bool:
        """Whether the step says how the move is done in a way that measures can tell."""
        step = self.step
        return bool(step.side or step.pace or step.size or step.path or step.angle or step.bearing is not None)
