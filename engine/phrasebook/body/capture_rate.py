"""The rate at which a take was captured, from how fast people move. Importers often lose it."""

from dataclasses import dataclass, replace

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..motion.peaks import find_peaks
from ..motion.sampling import rate_of_change, smoothed
from .body import FPS, LEG_METRES, BodyMotion
from .retarget_to_body import to_body
from .rigging import inspect_rig, rig_of

# Rates that capture comes in, and how much evidence, in squared standard deviations, each needs to be believed.
_RATES = {30.0: 4.0, 60.0: 5.0, 120.0: 4.5, 240.0: 12.0}
_SEVERAL_TIMES = 1.9  # nearer rates cannot be told apart by the motion
_EXCERPT = 4000  # frames
# For each cue, what is usual, and the spread of its logarithm between takes.
_SWING_SECONDS = (0.4, 0.25)  # a leg is a pendulum, in a walk, a run or a dance
_SHARPNESS = (8.5, 0.35)  # acceleration over speed, a second
_TEMPO = (7.0, 0.55)  # speed over amplitude, a second
_FALL = (9.81 / LEG_METRES, 0.3)  # of the hips, with both feet in the air
_PEAK_SPEED = (1.3 / LEG_METRES, 0.8)


@dataclass(frozen=True)
class RateSettings:
    """When a guess is sure, in squared standard deviations. tools/tuning/capture_rate.py chooses these."""

    least_gain: float = 25.0  # of the guess over the motion's own rate
    oddness_weight: float = 2.0  # a take that is odd at any rate, such as a swim, needs this much more for each unit
    least_lead: float = 4.0  # of the guess over the next best rate


@dataclass(frozen=True)
class RateGuess:
    """A guess that is not `sure` is for a person to confirm."""

    rate: float
    sure: bool


def guess_rate(motion: Motion) -> RateGuess:
    """The motion's own rate, unless at that rate a human would be moving several times too slowly or too fast."""
    return judged(rate_costs(motion), motion.fps, RateSettings())


def likely_rate(motion: Motion) -> float:
    return guess_rate(motion).rate


def judged(costs: dict[float, float], own_rate: float, settings: RateSettings) -> RateGuess:
    best, *others = sorted(costs, key=costs.__getitem__)
    if best == own_rate:
        return RateGuess(best, True)
    gain, lead = costs[own_rate] - costs[best], costs[others[0]] - costs[best]
    return RateGuess(
        best, gain > settings.least_gain + settings.oddness_weight * costs[best] and lead >= settings.least_lead
    )


def rate_costs(motion: Motion) -> dict[float, float]:
    """The evidence against the motion's own rate and each other candidate, in squared standard deviations."""
    report = inspect_rig(motion.skeleton)
    if not report.human or report.doubts:
        return {motion.fps: 0.0}
    start = max(motion.first_live_frame, (len(motion) - _EXCERPT) // 2)
    excerpt = motion[start : start + _EXCERPT]
    others = {rate: cost for rate, cost in _RATES.items() if abs(np.log(rate / motion.fps)) >= np.log(_SEVERAL_TIMES)}
    return {
        rate: cost + _strangeness(to_body(replace(excerpt, fps=rate), rig_of(motion.skeleton)))
        for rate, cost in {motion.fps: 0.0, **others}.items()
        if rate == motion.fps or len(excerpt) >= 0.7 * rate
    }


def _strangeness(motion: BodyMotion) -> float:
    amplitude = np.sqrt(motion.marks.var(0).sum(1).mean())
    if len(motion) < 10 or amplitude < 0.03:  # idling is slow at any rate
        return 0.0
    velocity = _velocity(motion.marks)
    speed, acceleration = (
        np.percentile(np.sqrt((v**2).sum(2).mean(1)), 90) + 1e-6 for v in (velocity, rate_of_change(velocity) * FPS)
    )
    cues = [(acceleration / speed, _SHARPNESS), (speed / amplitude, _TEMPO), (speed, _PEAK_SPEED)]
    feet = motion.points[:, [leg.end for leg in motion.body.legs]] + motion.root[:, None]
    if swings := [seconds for foot in quat.length(_velocity(feet)).T for seconds in _swings(foot)]:
        cues.append((np.median(swings), _SWING_SECONDS))
    else:  # arms alone may move as slowly as they like
        cues = [(value, (usual, 1.4 * spread)) for value, (usual, spread) in cues]
    if falls := _falls(motion.root[:, 1], feet[..., 1].min(1)):
        cues.append((np.median(falls), _FALL))
    return float(sum((np.log(value / usual) / spread) ** 2 for value, (usual, spread) in cues))


def _swings(speed: Array) -> list[float]:
    peaks = find_peaks(speed, 0.5 * speed.max())
    first, last = peaks.sides(0.6 * peaks.prominences)
    seconds = (last - first) / FPS
    return list(seconds[seconds * speed[peaks.frames] > 0.2])  # those that carry the foot somewhere


def _falls(hips: Array, lowest_foot: Array) -> list[float]:
    """The hips' acceleration in each leap: where the feet rise together and the hips draw a parabola."""
    falls, leaps = [], find_peaks(lowest_foot, 0.1)
    for first, last in zip(*leaps.sides(leaps.prominences / 2)):
        frames = np.arange(int(first), int(last) + 2).clip(max=len(hips) - 1)
        if len(frames) >= 5:
            fit = np.polynomial.Polynomial.fit(frames / FPS, hips[frames], 2)
            if fit.coef[2] < -0.03 and np.std(fit(frames / FPS) - hips[frames]) < -0.04 * fit.coef[2]:
                falls.append(-float(fit.deriv(2)(0)))
    return falls


def _velocity(values: Array) -> Array:
    return rate_of_change(smoothed(values, 0.7)) * FPS
