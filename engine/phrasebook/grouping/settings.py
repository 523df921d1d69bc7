"""The settings of the grouping pipeline: the default, and the published method."""

import math
from dataclasses import dataclass
from typing import Literal

from ..common import PhrasebookError

RULES = ("2'", "3'a", "3'b", "3'c", "3'd")  # stillness; change of direction, amount, speed and duration


@dataclass(frozen=True)
class SignalSettings:
    jitter: float = 0.023  # seconds of smoothing before any speed is taken
    beat: float = 0.13  # seconds; evens out the limbs' separate stops within one beat
    running: tuple[float, float] = (1.15, 1.45)  # leg lengths a second: limbs this fast have beats half as long
    turning: float = 0.5  # the share of the limbs' speed that is read with the body's turn left in: a spin is no rest
    point_weight: float = 0.7  # in the pose, for each leg length
    angle_weight: float = 0.35  # for each radian
    turn_weight: float = 0.2  # for each radian of heading
    effort_seconds: float = 0.3  # over which the speed of each number of the pose is averaged
    effort_weight: float = 0.84  # of the square root of that speed, beside the pose


@dataclass(frozen=True)
class ActivitySettings:
    """tools/tuning/activities.py compares weights, leaving each performer out. From 0.4 to 0.5 they score alike."""

    bandwidth: float = 2.0  # in Signals.kind; fixed, so that a take of one activity is not magnified into several
    kind_weight: float = 0.4  # for a human, what a wholly other pose and effort take from two moments' likeness
    moves_weight: float = 0.5  # and what wholly other moves take, as the built-in recogniser sees them
    familiar: float = 0.71  # in Signals.kind: from a moment to its nearest twin in another stretch of the same activity
    snap: float = 0.3  # seconds within which a change moves to a local boundary; less would leave slivers of gestures


@dataclass(frozen=True)
class StillnessSettings:
    speed_floor: float = 0.1  # leg lengths a second, added to every speed: slower motion is as good as still
    least_dip: float = 0.05  # of log speed, from the lower of the peaks on either side
    shortest_gesture: float = 0.3  # seconds
    shortest_hold: float = 1.0  # seconds: a hold of this length is a gesture of its own
    counterpart_slack: float = 0.15  # seconds by which a dip may miss its place in a repeat
    context: float = 2.0  # seconds on either side of a boundary, whose mean poses give half of its intensity


@dataclass(frozen=True)
class PhraseSettings:
    """Costs and merits are in squares of the logarithm of a phrase's length over the wanted one."""

    longest_cycle: float = 8.0  # seconds
    least_split: float = 1.5  # wanted lengths: a shorter activity is one phrase
    cycle_weight: float = 4.0  # of the cost, where the wanted length is a cycle's
    cut_short_weight: float = 0.05  # of the cost, where an activity starts or ends in mid-phrase
    usual_intensity: float = 0.4  # from 0 to 1: a boundary's merit is its intensity above this
    first_leg_merit: float = 0.15  # of starting a cycle with the first leg ahead


@dataclass(frozen=True)
class LetterSettings:
    same_course: float = 0.3  # in Signals.pose: the most that two performances of one move differ
    same_kind: float = 0.6  # the same for the mean of Signals.kind over two activities
    duration_weight: float = 0.3  # of the logarithm of a move's length, beside its poses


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
    signals: SignalSettings = SignalSettings()
    activities: ActivitySettings = ActivitySettings()
    stillness: StillnessSettings = StillnessSettings()
    phrases: PhraseSettings = PhraseSettings()
    letters: LetterSettings = LetterSettings()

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
