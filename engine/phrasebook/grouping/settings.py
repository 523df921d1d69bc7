"""The settings of the grouping pipeline: the default, and the published method."""

import math
from dataclasses import dataclass
from typing import Literal

from ..common import PhrasebookError

RULES = ("2'", "3'a", "3'b", "3'c", "3'd")  # stillness; change of direction, amount, speed and duration


@dataclass(frozen=True)
class GroupingSettings:
    # "duels": regression events and paired comparisons, as published. "stillness": the body's slowest moments.
    local_boundaries: Literal["stillness", "duels"] = "stillness"
    # What a change of activity must explain, in seconds of wholly unlike motion. None looks for no activities.
    activity_penalty: float | None = 0.65
    shortest_activity: float = 2.0  # seconds
    phrase_seconds: float = 3.0  # where nothing repeats
    repeat_horizon: float = 20.0  # seconds between the two appearances of a common motion, at most
    # Table 6 of the paper. The priorities are w_xy for each pair of RULES, row by row above the diagonal.
    priorities: tuple[int, ...] = (2, 1, 3, 2, 0, 3, 1, -2, -2, 3)
    t0: float = 0.25 * math.pi  # radians, over all joints: poses closer than this are the same
    sigma: float = 0.05  # width of the symmetry rule, as a share of the group
    w0: float = 0.4  # weight of a split in three, on the top level
    alpha: float = 0.8  # how fast that weight fades with each level

    def __post_init__(self) -> None:
        positive = (self.shortest_activity, self.phrase_seconds, self.repeat_horizon, self.t0, self.sigma)
        if not all(0 < value < math.inf for value in (*positive, self.activity_penalty or 1)):
            raise PhrasebookError("A duration, t0, sigma or the activity penalty is not above zero: correct it.")
        if not (0 <= self.w0 <= 1 and self.alpha >= 0):
            raise PhrasebookError("w0 must lie from 0 to 1, and alpha must not be negative: correct them.")
        if len(self.priorities) != 10 or any(abs(weight) > 3 for weight in self.priorities):
            raise PhrasebookError("The priorities are ten whole numbers from -3 to 3: correct them.")
        if self.local_boundaries not in ("stillness", "duels"):
            raise PhrasebookError('Local boundaries come from "stillness" or "duels": choose one.')


DEFAULT = GroupingSettings()
PAPER = GroupingSettings(local_boundaries="duels", activity_penalty=None, repeat_horizon=60.0)
