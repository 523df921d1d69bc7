"""Task: one performance that the search has to find, and the amounts that it must meet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..meaning.lexicon import lexicon
from ..plan.plan import Step
from .excerpts import Excerpt
from .wants import Want


@dataclass(frozen=True, eq=False)
class Task:
    """One performance. Lengths are in leg lengths, and times in Body frames."""

    want: Want
    pool: list[Excerpt]
    span: int = 0  # the step that it is part of
    frames: float | None = None
    distance: float | None = None
    count: int | None = None  # footfalls, or repetitions of a cycle
    angle: float | None = None  # radians
    usual: float = 0  # the length of a stride, or the time spent at rest, where nothing else gives it
    hold: float = 0
    stays: bool = False  # the time that is left over is spent at its rest

    meanwhile: "Task | None" = None

    @property
    def travels(self) -> bool:
        return self.pool[0].steady and self.pool[0].opening.travels

    @property
    def natural(self) -> float:
        """About how long one performance takes."""
        return float(np.median([(one.core[1] - one.core[0]) / one.tempo for one in self.pool[:5]]))


def counts_side_steps(step: Step) -> bool:
    """Whether its count is one of steps to the side, and not of whole stretches of them."""
    return step.move == "sidestep" and not (step.seconds or step.distance or step.steps)


def single_steps(steps: Sequence[Step]) -> list[Step]:
    """A step for each performance. The count of a cycle such as clapping stays with it."""

    def is_repeated(step: Step) -> bool:
        once = not step.move or lexicon()[step.move].kind != "cycle"
        return once or ("distance" in lexicon()[step.move].takes and not counts_side_steps(step))

    return [
        one for s in steps for one in ([replace(s, count=s.count and 1)] * (s.count or 1) if is_repeated(s) else [s])
    ]
