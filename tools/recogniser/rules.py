"""Geometric rules that place moves in time. They only make labels: the product never runs them.

Lengths are in leg lengths, speeds in leg lengths a second, and angles in degrees.
"""

from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from phrasebook.body.body import FPS
from phrasebook.body.features import HEIGHT, TURN
from phrasebook.common import Array
from phrasebook.meaning.figure import ELBOWS, FEET, HANDS, HEAD, KNEES, Figure, X, Y, Z, averaged
from phrasebook.motion.quaternions import length
from phrasebook.motion.sampling import runs

from .masks import bridged, frames, holding, kept, lasting, later, mask_of, widened
from .posing import chest_axes, shoulders


class Cues:
    """What several rules read."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.count = figure, len(figure)
        points = figure.points
        self.head, self.hands, self.knees, self.feet = (points[:, part] for part in (HEAD, HANDS, KNEES, FEET))
        self.stance, self.tilt, self.height = figure.stance, figure.tilt, figure.vector[:, HEIGHT]
        self.speed = length(averaged(figure.hip_velocity * [1, 0, 1], 0.5))
        self.rise = averaged(figure.hip_velocity[:, Y], 0.2)
        self.turning = np.degrees(averaged(figure.vector[:, TURN], 0.6))
        self.foot_heights = figure.heights[:, FEET]
        self.hand_speeds = averaged(figure.hand_speeds, 0.1)
        self.busy_hands = averaged(figure.hand_speeds, 0.6).max(1)
        self.head_speed = length(averaged(figure.ground_velocities[:, HEAD], 0.2))
        # (frames, 2, 3): from each shoulder, along the trunk's own axes
        axes, tops = chest_axes(self.head).transpose(0, 2, 1), shoulders(self.head)
        self.arms, self.upper_arms = (self.hands - tops) @ axes, (points[:, ELBOWS] - tops) @ axes
        self.reach = length(self.arms)
        self.hand_gap = length(self.hands[:, 0] - self.hands[:, 1])
        self.to_head = length(self.hands - self.head[:, None])
        self.planted = (figure.foot_speeds < 0.5).all(1)
        self.on_feet = (self.stance > 0.35) & (self.head[:, Y] > -0.35) & (self.feet[..., Z].min(1) > -0.75)
        self.upright = (self.stance > 0.74) & (self.tilt < 32)

    @cached_property
    def swings(self) -> list[Array]:
        """For each foot, when it is on its way to another place."""

        def swings(side: int) -> Array:
            ground = self.figure.ground_velocities[:, FEET[side]] * [1, 0, 1]
            return kept(self.figure.foot_speeds[:, side] > 0.55, lambda a, b: length(ground[a:b].sum(0)) > 0.2 * FPS)

        return [swings(0), swings(1)]

    @cached_property
    def flights(self) -> dict[str, Array]:
        """Times in the air, told apart by the feet that leave and land."""
        found: dict[str, list[tuple[int, int]]] = {"hop": [], "jump": []}
        lowest, apart = self.foot_heights.min(1), self.foot_heights[:, 0] - self.foot_heights[:, 1]
        spread = np.abs(self.feet[:, 0, Z] - self.feet[:, 1, Z])
        for start, end in runs(bridged(self.figure.lift < -6.5, 0.07) & (self.tilt < 65)):
            before, after = max(start - 3, 0), min(end + 2, self.count - 1)
            ground = max(lowest[max(start - 8, 0) : start + 1].min(), lowest[end - 1 : end + 8].min())
            clear, seconds = lowest[start:end].max() - ground, (end - start) / FPS
            level = [abs(apart[at]) < 0.07 and spread[at] < 0.35 for at in (before, after)]
            if not any(level) and apart[before] * apart[after] < 0 and seconds < 0.42:
                continue  # a stride
            if clear > 0.06 and (np.abs(apart[before : after + 1]).min() > 0.07) and seconds > 0.15:
                found["hop"].append((start, end))
            elif clear > 0.1 and seconds > 0.19:
                found["jump"].append((start, end))
        return {name: mask_of(ranges, self.count) for name, ranges in found.items()}

    @cached_property
    def running(self) -> Array:
        loose = (self.figure.foot_speeds.min(1) > 0.45) & (
            length(self.figure.velocities[:, FEET[0]] - self.figure.velocities[:, FEET[1]]) > 1.2
        )
        strides = lasting(bridged((self.figure.lift < -6) & loose & self.on_feet, 0.07), 0.06) & ~self.jumping
        series = kept(bridged(strides, 0.35), lambda a, b: len(runs(strides[a:b])) >= (2 if self.speed[a] > 1.3 else 3))
        racing = lasting((self.speed > 2.6) & self.on_feet, 0.4)
        return np.asarray(bridged(widened(series, 0.2) | racing, 0.3) & ~widened(self.flights["jump"], 0.1))

    @cached_property
    def jumping(self) -> Array:
        return widened(self.flights["jump"], 0.35, 0.3) | widened(self.flights["hop"], 0.2)

    @cached_property
    def stepping(self) -> Array:
        swings = self.swings[0] | self.swings[1]
        return np.asarray(widened(bridged(swings, 0.55), 0.1) & self.on_feet & ~self.running & ~self.jumping)

    @cached_property
    def walking(self) -> Array:
        def goes_somewhere(start: int, end: int) -> bool:
            steps = sum(len(runs(swing[start:end])) for swing in self.swings)
            way = length(self.figure.hip_velocity[start:end] * [1, 0, 1]).sum() / FPS
            return bool(
                steps >= 2
                and way > 0.9
                and length(self.figure.hip_velocity[start:end].sum(0)) / FPS > 0.45 * min(way, 2)
            )

        return kept(bridged(self.stepping & (self.speed > 0.22) & (self.stance > 0.55), 0.4), goes_somewhere)

    @cached_property
    def kicking(self) -> Array:
        out = np.hypot(self.feet[..., X], self.feet[..., Z])
        above = self.feet[..., Y] - self.feet[:, ::-1, Y]
        fast = maximum_filter1d(self.figure.foot_speeds, frames(0.4), axis=0) > 3
        struck = ((above > 0.3) & (out > 0.62) & (length(self.feet) > 0.85) & fast & (self.feet[..., Z] > -0.35)).any(1)
        return widened(
            lasting(struck & (self.stance > 0.6) & (self.tilt < 75), 0.03, 0.7) & ~self.running & (self.speed < 2),
            0.35,
            0.45,
        )

    @cached_property
    def seated(self) -> Array:
        thighs = (self.knees[..., Y].mean(1) > -0.37) & (self.knees[..., Y].min(1) > -0.43)
        still = (self.speed < 0.13) & (np.abs(self.rise) < 0.12)
        return lasting(bridged(thighs & still & (self.tilt < 65), 0.6), 0.6)

    @cached_property
    def kneeling(self) -> Array:
        floor = self.feet[..., Y].min(1)
        down = (self.knees[..., Y] < floor[:, None] + 0.07) & (self.feet[..., Z] < self.knees[..., Z] - 0.2)
        low = (self.height < 0.62) & (self.knees[..., Y].min(1) < -0.3) & (self.speed < 0.3)
        return lasting(down.any(1) & low & (self.tilt < 62), 0.35)

    @cached_property
    def squatting(self) -> Array:
        under = (np.abs(self.feet[..., Z].mean(1)) < 0.36) & (np.abs(self.feet[:, 0, Z] - self.feet[:, 1, Z]) < 0.55)
        bent = under & (self.stance > 0.05) & (self.tilt < 68) & (self.speed < 0.45) & ~self.jumping & ~self.kneeling
        deep = lasting((self.stance < 0.63) & bent & ~self.walking & (self.foot_heights.min(1) < 0.2), 0.2)
        return bridged(holding(bent & (self.stance < 0.85) & widened(deep, 0.5), deep), 0.4)

    @cached_property
    def bending(self) -> Array:
        over = (self.head[:, Z] > 0.2) & (self.stance > 0.55) & self.on_feet & ~self.jumping & ~self.kicking
        over &= ~lasting(self.walking & (self.tilt > 28), 1.2)
        deep = lasting(over & (self.tilt > 55) & (self.speed < 0.5), 0.2)
        return holding(over & (self.tilt > 28) & widened(deep, 0.5), deep)

    @cached_property
    def stooping(self) -> Array:
        """Going down, with a hand as low as the knees or lower, and coming up again."""
        low = self.hands[..., Y].min(1) + self.stance
        return holding(
            self.head[:, Y] + self.stance < np.percentile(self.head[:, Y] + self.stance, 80) - 0.1, low < 0.6
        )

    @cached_property
    def inverted(self) -> Array:
        return np.asarray((self.head[:, Y] < -0.3) & (self.feet[..., Y].max(1) > 0.2))

    @cached_property
    def active(self) -> Array:
        """Not the standing about at each end of a trial."""
        effort = averaged(length(self.figure.ground_velocities).mean(1), 0.7)
        return lasting(bridged(effort > max(0.12, 0.4 * np.percentile(effort, 75)), 1.5), 0.6)

    def hand_bursts(self, speed: float) -> Array:
        return np.asarray(self.hand_speeds.max(1) > speed)

    def to_and_fro(self, values: Array, least: float) -> Array:
        """Where a signal swings about its own mean, by at least that much, several times in a row."""
        swing = values - averaged(values, 0.7)
        highs, lows = swing > least, swing < -least
        return kept(bridged(highs | lows, 0.27), lambda a, b: min(len(runs(highs[a:b])), len(runs(lows[a:b]))) >= 2)


def plain_moves(c: Cues) -> dict[str, Array]:
    """The moves that geometry alone tells, in any trial."""
    turned = np.cumsum(np.r_[0, c.turning]) / FPS
    turns = [kept(sign * c.turning > 35, lambda a, b: abs(turned[b] - turned[a]) > 55) for sign in (1, -1)]
    turn = holding(turns[0] | turns[1], np.abs(c.turning) > 60) & ~widened(c.inverted, 0.4) & (c.tilt < 70)
    spin = kept(
        turn & (np.abs(c.turning) > 110), lambda a, b: abs(turned[b] - turned[a]) > max(270, 210 * (b - a) / FPS)
    )
    above = np.abs(c.feet[:, 0, Y] - c.feet[:, 1, Y])
    one_leg = (above > 0.16) & (c.stance > 0.7) & (c.figure.foot_speeds.min(1) < 0.4) & ~c.jumping & ~c.running
    lifted = (c.knees[..., Y].max(1) > -0.2) | (above > 0.45)
    hands_up = (c.hands[..., Y] > c.head[:, None, Y] + 0.14) | (
        (c.reach > 0.57) & (c.hands[..., Y] > c.head[:, None, Y] - 0.05)
    )
    raised = [
        holding(c.arms[:, side, Y] > -0.15, hands_up[:, side] & (c.reach[:, side] > 0.42))
        & widened(hands_up[:, side], 0.5)
        for side in (0, 1)
    ]
    free = c.on_feet & (c.tilt < 45)
    level = (np.abs(c.arms[..., Y]) < 0.22) & (c.arms[..., X] * [1, -1] > 0.45)
    apart = length((c.feet[:, 0] - c.feet[:, 1]) * [1, 0, 1])
    lunge = (apart > 0.85) & (c.stance < 0.76) & (above < 0.25) & (c.tilt < 45) & (c.speed < 0.7) & ~c.jumping
    lunge &= np.abs(c.knees[:, 0, Y] - c.knees[:, 1, Y]) > 0.13
    still = c.planted & (c.speed < 0.2) & (c.head_speed < 0.35) & (np.abs(c.turning) < 35)
    flat = (c.tilt > 62) & (c.height < 0.25) & (c.figure.heights[:, HEAD] < 0.4) & (c.knees[..., Y].min(1) > -0.25)
    all_fours = (
        (c.tilt > 58) & (c.head[:, Z] > 0) & (c.hands[..., Y].min(1) + c.stance < 0.2) & (c.height < 0.8) & ~flat
    )
    moving, quiet = c.walking | c.running, lasting((c.speed < 0.2) & (np.abs(c.turning) < 40), 0.4) & c.upright
    side_lean = np.degrees(np.arctan2(np.abs(c.head[:, X]), c.head[:, Y]))
    low = c.kneeling | lasting(c.squatting & (c.stance < 0.63), 1.2)
    return {
        "stand": lasting(
            still & c.upright & (above < 0.14) & (c.busy_hands < 0.55) & (c.arms[..., Y] < -0.12).all(1), 0.3
        ),
        "walk": c.walking,
        "run": c.running,
        "jump": c.jumping,
        "hop": widened(c.flights["hop"], 0.2),
        "step": lasting(holding(c.stepping & ~c.walking, c.speed > 0.25) & ~c.kicking & c.upright, 0.4, 2),
        "stop": widened(moving & later(quiet, 0.3), 0.4, 0.3) & (later(c.speed, -0.7) > 0.5),
        "turn": turn,
        "spin": spin,
        "raise leg": lasting(
            holding(one_leg, lifted) & ~c.kicking & ~c.walking & (c.stance > 0.8) & (c.speed < 0.4), 0.5
        ),
        "balance": lasting(one_leg & (c.speed < 0.3) & ~c.walking, 1.3),
        "squat": c.squatting,
        "kneel": widened(c.kneeling, 0.5, 0.1),
        "stand up": rising_from(c, low),
        "bend over": c.bending,
        "lean": lasting(
            holding((side_lean > 14) & (c.stance > 0.7), side_lean > 26)
            & c.planted
            & (c.head[:, Z] < 0.3)
            & (c.tilt < 65),
            0.5,
        ),
        "lunge": widened(lasting(lunge & c.on_feet & ~c.running, 0.3), 0.3),
        "raise arm": lasting((raised[0] | raised[1]) & free & ~c.jumping & ~turn, 0.7),
        "spread arms": widened(lasting(level.all(1) & free, 0.5), 0.15),
        "t-pose": lasting((level & (c.reach > 0.52)).all(1) & still & (c.tilt < 15) & (c.busy_hands < 0.5), 0.4),
        "touch head": widened(lasting(((c.to_head < 0.25) & (c.hand_speeds < 0.7)).any(1), 0.5), 0.25),
        "lie": lasting(flat & (c.head_speed < 0.4), 0.7),
        "crawl": lasting(bridged(all_fours & (c.speed > 0.17) & (c.feet[..., Z].mean(1) < -0.1), 0.7), 1.5),
        "handstand": widened(lasting(c.inverted & (c.feet[..., Y].min(1) > 0.1), 0.9), 0.3),
    }


def rising_from(c: Cues, low: Array) -> Array:
    up = bridged((c.rise > 0.12) | (c.figure.ground_velocities[:, HEAD, Y] > 0.25), 0.2) & ~c.jumping
    return widened(holding(holding(up, widened(low, 0, 0.5)), c.stance > 0.8) & ~later(low, 0.5), 0.3, 0.1)


def described_moves(c: Cues) -> dict[str, Array]:
    """Where a move must be, given that the trial is said to hold it."""
    out = np.hypot(c.hands[..., X], c.hands[..., Z])
    thrust = (
        (later(out, 0.1) - later(out, -0.1) > 0.14) & (later(c.hands[..., Y], 0.1) > 0.25) & (later(out, 0.1) > 0.52)
    )
    punch = widened((thrust & (c.hand_speeds > min(1.8, 0.5 * c.hand_speeds.max()))).any(1), 0.25, 0.4) & ~c.kicking
    overhead = maximum_filter1d(c.arms[..., Y], frames(0.6), axis=0) > 0
    hurled = (overhead & (c.hand_speeds > 3) & (c.figure.velocities[:, HANDS, Z] > 1.5)).any(1)
    forearm_up = (c.arms[..., Y] > c.upper_arms[..., Y] + 0.05) & (c.arms[..., Y] > -0.15)
    waving = [c.to_and_fro(c.arms[:, side, X], 0.025) & bridged(forearm_up[:, side], 0.4) for side in (0, 1)]
    stoops = runs(lasting(c.stooping, 0.5))
    after_stoop = mask_of(zip(stoops[::2, 1], [*stoops[1::2, 0], c.count]), c.count)
    ground = averaged(minimum_filter1d(c.foot_heights.min(1), frames(0.3)), 0.6)
    slope = later(ground, 0.5) - later(ground, -0.5)
    on_stairs = c.stepping & (c.tilt < 50)
    sitting = bridged((c.rise < -0.1) | (c.figure.ground_velocities[:, HEAD, Y] < -0.25), 0.2)
    sitting = holding(sitting & ~later(c.seated, -0.3), later(c.seated, 0.4))
    arrives = ~c.seated & later(c.seated, 0.7) & ~later(c.seated, -0.5)
    leaves = ~c.seated & later(c.seated, -0.8) & ~later(c.seated, 0.5)
    flipped = widened(c.inverted, 0.6)
    hands_out = (c.reach > 0.45) & (c.arms[..., Y] > -0.3)
    hands_busy = lasting(bridged(c.busy_hands > 0.45, 1), 0.6)
    gait = bridged(c.walking | (c.stepping & (c.speed > 0.12)), 0.6)
    front = (c.arms[..., Z] > 0.12).all(1)
    return {
        "walk": gait,
        "run": (c.running | lasting(c.speed > 1.45, 0.4)) & ~c.jumping,
        "jump": c.jumping | widened(lasting(c.figure.lift < -6.5, 0.33), 0.35, 0.3),
        "hop": bridged(c.jumping | widened(c.figure.lift < -6.5, 0.2), 0.4),
        "jumping jack": lasting(bridged(c.jumping, 0.5), 1),
        **dict.fromkeys(GAITS, gait),
        "crouch walk": gait & ((c.stance < 0.85) | (c.tilt > 35)),
        "walk upstairs": lasting(widened(on_stairs & (slope > 0.11), 0.2), 0.6),
        "walk downstairs": lasting(widened(on_stairs & (slope < -0.11), 0.2), 0.6),
        "step over": widened(
            holding(
                c.swings[0] | c.swings[1],
                np.abs(c.feet[:, 0, Y] - c.feet[:, 1, Y]) > 0.85 * np.abs(c.feet[:, 0, Y] - c.feet[:, 1, Y]).max(),
            ),
            0.3,
            0.6,
        ),
        "climb": lasting(
            bridged((np.abs(later(c.height, 0.6) - later(c.height, -0.6)) > 0.17) & (c.foot_heights.max(1) > 0.25), 1)
            & ~c.jumping,
            1,
        ),
        "hang": lasting(bridged((c.arms[..., Y] > 0.25).all(1) & (c.foot_heights.min(1) > 0.15), 0.5), 1),
        "sit": c.seated,
        "sit down": widened(sitting | arrives, 0.2),
        "stand up": rising_from(c, c.seated) | leaves,
        "bow": lasting(c.bending & ~holding(c.bending, c.hands[..., Y].min(1) + c.stance < 0.55), 0.5, 4),
        "duck": widened(c.head[:, Y] + c.stance < 1.3, 0.2),
        "pick up": mask_of(stoops[::2], c.count),
        "put down": mask_of(stoops[1::2], c.count),
        "carry": after_stoop & gait,
        "kick": c.kicking
        | widened((c.figure.foot_speeds > max(3.4, 0.7 * c.figure.foot_speeds.max())).any(1), 0.35, 0.5),
        "punch": punch,
        "block": widened(c.hand_bursts(1.5), 0.25) & ~c.kicking,
        "throw": widened(hurled, 0.6, 0.45),
        "slash": widened(c.hand_bursts(2), 0.4),
        "bat swing": widened(c.hand_bursts(2.5), 0.6),
        "shoot basket": widened(holding(c.arms[..., Y].max(1) > 0, c.arms[..., Y].max(1) > 0.35), 0.4, 0.2),
        "dribble": c.active & ~widened(c.arms[..., Y].max(1) > 0.1, 0.5),
        "wave": widened(lasting(waving[0] | waving[1], 0.6), 0.25),
        "clap": widened(holding(c.to_and_fro(c.hand_gap, 0.035) & front, c.hand_gap < 0.2), 0.15)
        & (averaged(c.hand_gap, 0.6) < 0.42),
        "flap arms": c.to_and_fro(c.upper_arms[:, 0, Y], 0.04)
        & c.to_and_fro(c.upper_arms[:, 1, Y], 0.04)
        & (c.upper_arms[..., X] * [1, -1] > 0.1).all(1),
        "drink": widened(lasting(c.to_head.min(1) < min(c.to_head.min() + 0.09, 0.4), 0.4), 0.5),
        "point": widened(lasting((hands_out & (c.reach > 0.52) & (c.hand_speeds < 0.7)).sum(1) == 1, 0.4), 0.25),
        "reach": widened(lasting(hands_out.any(1), 0.25) | c.stooping, 0.3),
        "shake hands": widened((c.arms[:, 1, Z] > 0.3) & (c.speed < 0.7), 0.2),
        "high five": widened(c.arms[..., Y].max(1) > 0.05, 0.3),
        **dict.fromkeys(("talk", "wipe", "wash", "signal"), hands_busy & ~c.walking),
        **dict.fromkeys(("cartwheel", "flip"), lasting(flipped, 0, 2.6)),
        "cross arms": lasting((c.arms[..., X] * [1, -1] < -0.18).all(1) & (c.busy_hands < 0.5), 0.5),
        "hands on hips": lasting(
            ((c.arms[..., Z] < 0.2) & (c.reach < 0.5) & (c.upper_arms[..., X] * [1, -1] > 0.12)).all(1), 0.5
        ),
        "roll": widened(c.tilt > 95, 0.4, 0.5),
        "swim": c.active & (c.busy_hands > 0.4),
        "look around": lasting(~c.walking & (c.head_speed > 0.1), 0.5),
        "lunge": widened(lasting((length(c.feet[:, 0] - c.feet[:, 1]) > 0.75) & (c.stance < 0.85), 0.3), 0.3),
    }


GAITS = ("sneak", "limp", "march", "tiptoe", "stagger", "zombie walk", "strut")
