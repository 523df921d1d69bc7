"""The limits of loops and of the locomotion set. Lengths are in leg lengths, times in seconds, angles in radians."""

from dataclasses import dataclass
from math import radians


@dataclass(frozen=True)
class Looping:
    shortest: float = 0.3  # of any loop
    longest_cycle: float = 2.6  # of a gait
    slowest: float = 0.25  # a second: a body that gets on more slowly has no gait
    gait_share: float = 0.4  # of a range, that must be spent in a gait for one cycle to stand for it
    same: float = 0.01  # by which each point may miss its start, in a lap that is left as it is
    nearly: float = 0.03  # likewise, in a cycle on the spot, which no performer makes
    kink: float = 1.25  # times the largest elsewhere, from which the acceleration at its seam shows
    surge: float = 0.1  # of a stride's speed, by which one step may be faster and the other slower
    alike: float = 0.55  # likewise, in one that can be closed
    level: float = 0.15  # and between the heights of its two ends
    easing: float = 1.0  # on each side of a seam, over which the difference in pose is made up
    long: float = 10.0  # a lap that lasts longer is planted again only for this long, about its seam
    creep: float = 0.02  # a second: unless its feet would slide by more than this elsewhere
    coasting: float = 0.08  # in which the difference in velocity falls to a third
    settling: float = 0.6  # at each end of a performance, in which its feet are not planted as in the middle
    curving: float = radians(15)  # in a cycle, from which a body leans into its curve
    stays: float = 0.6  # a range with no gait that ends nearer to its start than this does not travel
    twist: float = radians(40)  # that can be taken out of a loop on planted feet
    twist_rate: float = radians(90)  # and more, for each second that it is stepping
    shear: float = radians(10)  # by which steps may be bent to face a body along its way
    ahead: float = radians(30)  # a gait that strays less from its heading is meant to go forwards
    tempos: tuple[float, float] = (0.5, 2.0)  # to which a cycle is brought, to fill a time
    strides: tuple[float, float] = (0.55, 1.45)  # and to which its steps are, to cover a distance


@dataclass(frozen=True)
class Locomotion:
    astray: float = radians(25)  # from a direction, within which a stride is one in that direction
    tempos: tuple[float, float] = (0.75, 1.33)  # within which a direction takes the forward cycle's length
    limp: float = 0.03  # of a cycle, by which the right foot may come down away from the middle
    most_limp: float = 0.2  # and which can be put right
    room: float = 0.9  # within which a turn or a jump is one on the spot
    step: float = 0.5  # that a start or a stop covers, at the least
    unease: float = 1.0  # as `stillness.unease` has it: more is a fighter's guard, a reach or a crouch
    foreign: float = 0.2  # the likelihood that quite another move goes on in a start or a stop
    slips: tuple[float, float] = (0.15, 0.8)  # a second, of a standing foot at its worst: good, and too much
    lopsided: float = 4.0  # the cost of each radian by which an idle's joints differ from its mirror image's
    in_the_air: float = 1.0


LOOPING, LOCOMOTION = Looping(), Locomotion()
