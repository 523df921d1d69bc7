"""The way that a root takes under a body: smooth while that travels or turns, and still while it does not.

A track is (frames, 4): a place with Y up, in leg lengths, and then a heading in radians.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import ease, rate_of_change, runs, smoothed_line
from .body import UP

PLACE, FLOOR, LEVEL, HEADING = slice(0, 3), slice(0, 3, 2), 1, 3


@dataclass(frozen=True)
class Following:
    sway: float = 0.3  # seconds: what the hips do in less than this stays on the hips
    rounding: float = 0.05  # seconds in which the root sets off and stops
    least_speed: float = 0.12  # leg lengths or radians a second, of the smoothed hips
    stepping_speed: float = 0.35  # leg lengths a second, of a foot
    pivoting_speed: float = 0.8  # radians a second, of a foot
    pause: float = 0.5  # seconds with all feet still, before, between and after steps, that belong to them
    least_way: float = 0.25  # leg lengths that the hips and every foot must go for it to be travel
    least_turn: float = 0.45  # radians, likewise
    creeping: float = 3.0  # times as much, where they go there without a step, or come back
    catching_up: float = 1.5  # leg lengths and radians, in which a root that was left comes under the hips again
    airborne: float = 1.5  # seconds: feet that are up for longer have higher ground under them
    lowest_step: float = 0.12  # leg lengths
    leash: float = 0.7  # leg lengths from the hips, within which a root is under the body


FOLLOWING = Following()


def followed(hips: Array, feet: Array, fps: float, start: Array, end: Array | None = None) -> Array:
    """`hips` is a track whose height is that of the body's lowest part, and `feet` is (frames, feet, 4)."""
    settings, sway = FOLLOWING, FOLLOWING.sway * fps
    line = hips.copy()
    line[:, LEVEL] = _ground(hips[:, LEVEL], fps)
    line[:, PLACE] = smoothed_line(line[:, PLACE], sway, round(3 * sway))
    line[:, HEADING] = scipy.ndimage.gaussian_filter1d(hips[:, HEADING], sway, mode="reflect")
    speeds, foot_speeds = rate_of_change(line) * fps, rate_of_change(feet) * fps
    pace, turning = quat.length(speeds[:, FLOOR]), np.abs(speeds[:, HEADING])
    steps = quat.length(foot_speeds[..., FLOOR]).max(1) > settings.stepping_speed
    pivots = steps | (np.abs(foot_speeds[..., HEADING]).max(1) > settings.pivoting_speed)
    stepping = _stirring(steps, pace, fps)
    travels = _going(line[:, FLOOR], feet[..., FLOOR], stepping, settings.least_way)
    pivoting = _stirring(pivots, turning, fps) | travels
    turns = _going(line[:, HEADING:], feet[..., HEADING:], pivoting, settings.least_turn, travels)
    progress = np.cumsum(pace * travels + turning * turns + 1e-3) / fps
    start = facing_near(start, line[0, HEADING])
    track = np.hstack(
        [_held(line[:, PLACE], travels, start[PLACE], progress), _held(line[:, 3:], turns, start[3:], progress)]
    )
    track = start + smoothed_line(track - start, settings.rounding * fps, round(4 * settings.rounding * fps) + 1)
    if end is None and (travels | turns).any() and _ends_as_it_starts(hips, feet):
        end = _carried(start, hips)  # so that both ends blend into the same idle
    if end is not None and len(track) > 1:
        share = (progress - progress[0]) / (progress[-1] - progress[0])
        track += np.outer(ease(share), facing_near(end, track[-1, HEADING]) - track[-1])
    return np.asarray(track)


def cycled(hips: Array, feet: Array, fps: float, start: Array) -> Array:
    """For a loop, whose last frame is its first at another place: an even pace and turn, if the body keeps to it."""
    turn, share, end = hips[-1, HEADING] - hips[0, HEADING], np.linspace(0, 1, len(hips)), _carried(start, hips)
    track = start + np.outer(share, end - start)
    if abs(np.sin(turn / 2)) > 1e-3:  # each chord of an arc is turned by half of the arc that it leaves out
        chords = np.outer(np.sin(share * turn / 2) / np.sin(turn / 2), (end - start)[PLACE])
        track[:, FLOOR] = start[FLOOR] + quat.rotate(quat.about(UP, (share - 1) * turn / 2), chords)[:, FLOOR]
    strays = quat.length((track - hips - track[0] + hips[0])[:, FLOOR]).max() > FOLLOWING.leash / 2
    return followed(hips, feet, fps, start, end) if strays else track


def under(hips: Array, fps: float) -> Array:
    """Where a root starts that has nowhere else to."""
    start = hips[0].copy()
    start[LEVEL] = _ground(hips[:, LEVEL], fps)[0]
    start[HEADING] = hips[: round(2 * FOLLOWING.sway * fps) + 1, HEADING].mean()
    return np.asarray(start)


def facing_near(pose: Array, heading: float) -> Array:
    """The same pose, by the whole turns that bring its heading nearest to that one."""
    return np.append(pose[PLACE], heading + np.angle(np.exp(1j * (pose[HEADING] - heading))))


def _ends_as_it_starts(hips: Array, feet: Array) -> bool:
    return all(np.allclose(_carried(first, hips)[FLOOR], last[FLOOR], atol=2e-3) for first, last in zip(*feet[[0, -1]]))


def _carried(pose: Array, hips: Array) -> Array:
    """Where it is at the last frame if it is fixed to the hips at the first."""
    turn = hips[-1, HEADING] - hips[0, HEADING]
    place = hips[-1, PLACE] + quat.rotate(quat.about(UP, turn), pose[PLACE] - hips[0, PLACE])
    if abs(place[LEVEL] - pose[LEVEL]) < FOLLOWING.lowest_step:
        place[LEVEL] = pose[LEVEL]
    return np.append(place, pose[HEADING] + turn)


def _ground(lowest: Array, fps: float) -> Array:
    level = scipy.ndimage.grey_opening(lowest, round(FOLLOWING.airborne * fps) | 1, mode="reflect")
    return np.where(np.abs(level) > FOLLOWING.lowest_step, level, 0)


def _stirring(steps: Array, speed: Array, fps: float) -> Array:
    """The stretches in which the hips move and the feet step, from the lean that leads in until they have settled."""
    fast, reach = speed > FOLLOWING.least_speed, round(FOLLOWING.pause * fps)
    stirring = fast & scipy.ndimage.maximum_filter1d(steps & fast, 2 * reach + 1)
    for start, end in runs(~stirring).tolist():
        stirring[start:end] = start > 0 and end < len(speed) and end - start < reach
    return np.asarray(stirring)


def _going(line: Array, feet: Array, stirring: Array, least: float, surely: Array | None = None) -> Array:
    """The stretches that take the hips and every foot away from where the root last came to rest."""
    going, rested = np.zeros(len(line), bool), 0
    for start, end in sorted([*runs(stirring).tolist(), *runs(~stirring).tolist()]):
        since = rested if stirring[start] else start
        hips, steps = quat.length(line[start:end] - line[since]), quat.length(feet[start:end] - feet[since])
        way = max(hips[-1], hips.max() / FOLLOWING.creeping)  # a lunge that comes back is no travel
        far = min(way, steps.max(0).min()) > least * (1 if stirring[start] else FOLLOWING.creeping)
        if far or (surely is not None and surely[start:end].any()):
            going[start:end], rested = True, end - 1
    return going


def _held(line: Array, going: Array, start: Array, progress: Array) -> Array:
    """Along the line while it goes, and otherwise where it stopped."""
    track = np.tile(start, (len(line), 1))
    for first, end in runs(going).tolist():
        way = progress[first:end] - progress[first]
        left = 1 - ease(way / np.clip(way[-1], 1e-9, FOLLOWING.catching_up))
        track[first:end] = line[first:end] + np.outer(left, track[first] - line[first])
        track[end:] = track[end - 1]
    return track
