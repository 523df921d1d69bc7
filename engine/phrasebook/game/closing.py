"""Making a lap end as it starts, in pose and in velocity, on planted feet."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, UP, BodyMotion
from ..body.placing import placed, root_track
from ..body.rig import Rig
from ..body.skin import skin_of
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import forward, local_rotations, world_rotations
from ..motion.motion import Motion
from ..motion.sampling import ease, rotations_at, smoothed, values_at
from ..synthesis.planting import footholds, planted
from ..synthesis.surfaces import as_points, on_floor
from .laps import Lap
from .settings import LOOPING

_FIRM = 0.02  # what a frame on planted feet counts for, beside one in a step


def miss(lap: Lap) -> float:
    """The furthest that a joint ends from where it began, with the way and the turn taken out."""
    rig = lap.rig
    first, last = rig.upright_places(forward(lap.poses.picked([0, -1]))[1][:, rig.bones[rig.bones >= 0]])
    return float(quat.length(last - first).max())


def closed(lap: Lap) -> Lap:
    """In pose and in velocity. One that goes round smoothly already keeps its velocities."""
    return met(lap) if miss(lap) < LOOPING.same and not has_a_kink(met(lap)) else unkinked(met(lap))


def met(lap: Lap) -> Lap:
    """With each bone's difference in pose shared between the two ends."""
    poses, time = lap.poses, lap.shares * lap.seconds
    near = 1 - ease(time / min(LOOPING.easing, lap.seconds / 2))
    weights = ((near - near[::-1]) / 2)[:, None, None]
    gap = quat.log(quat.relative(poses.rotations[0], poses.rotations[-1]))
    rotations = _turned(poses.rotations, weights[:, 0, 0], gap)
    translations = poses.translations + weights * (poses.translations[-1] - poses.translations[0])
    return replace(lap, poses=replace(poses, rotations=rotations, translations=translations))


def unkinked(lap: Lap) -> Lap:
    """With each bone's difference in velocity dying away on both sides of the seam."""
    poses, time, ends = lap.poses, lap.shares * lap.seconds, [0, 1, 2, -3, -2, -1]
    rotations, translations = poses.rotations, poses.translations
    turning = quat.log(quat.relative(rotations[ends][:-1], rotations[ends][1:]))
    weights = _coasting(time)
    rotations = _turned(rotations, weights, _kink(turning))
    translations = translations + np.multiply.outer(weights, _kink(np.diff(translations[ends], axis=0)))
    headings = np.exp(1j * lap.headings)
    steps = np.diff(lap.places[ends]) / headings[ends][:-1]
    places = lap.places + weights * _kink(steps) * headings
    return replace(lap, poses=replace(poses, rotations=rotations, translations=translations), places=places)


def has_a_kink(lap: Lap) -> bool:
    """Whether some joint's velocity changes more at the seam than any does elsewhere."""
    near = min((lap.frames + 1) // 2 + 1, lap.frames - 1, round(LOOPING.longest_cycle * lap.poses.fps))
    motion, rig = lap.at(np.arange(-near, near + 1) / lap.frames, lap.poses.fps), lap.rig
    jolts = quat.length(np.diff(forward(motion)[1][:, rig.bones[rig.bones >= 0]], 2, axis=0)).max(1)
    return bool(jolts[near - 1] > LOOPING.kink * np.delete(jolts, near - 1).max())


def _kink(steps: Array) -> Array:
    """By how much the acceleration at the seam exceeds the mean of that on its two sides."""
    return np.asarray(steps[0] - steps[-1] - (steps[1] - steps[0] + steps[-1] - steps[-2]) / 2)


def _coasting(time: Array) -> Array:
    """How much of a kink to add at each frame, so that none is left."""
    coasting = time * np.exp(-time / LOOPING.coasting) * (1 - time / time[-1]) * (time <= max(LOOPING.easing, time[2]))
    coasting = coasting + coasting[::-1]
    return np.asarray(coasting / (coasting[2] - 4 * coasting[1]))


def _turned(rotations: Array, weights: Array, turns: Array) -> Array:
    near, rotations = np.flatnonzero(weights), rotations.copy()
    rotations[near] = quat.multiply(rotations[near], quat.exp(np.multiply.outer(weights[near], turns)))
    return rotations


def evened(lap: Lap) -> Lap:
    """A stride that gathers speed or loses it ends at the pace that it starts at."""
    steps, few = np.diff(lap.places) / np.exp(1j * lap.headings[:-1]), max(lap.frames // 16, 1)
    gain = steps[-few:].mean() - steps[:few].mean()
    return _stepping(lap, steps - gain * np.linspace(-0.5, 0.5, lap.frames), lap.headings)


def unhurried(lap: Lap) -> Lap:
    """Two steps of a straight gait, with neither much faster than the other."""
    swing, along = np.exp(2j * np.pi * lap.shares), (lap.going(0).places / lap.way).real
    surge = 2 * (along / swing)[:-1].mean()
    excess = max(1 - LOOPING.surge / max(2 * np.pi * abs(surge), 1e-9), 0)
    return replace(lap, places=lap.places - excess * (surge * swing).real * lap.way) if excess else lap


def upright(lap: Lap) -> Lap:
    """A body that went round a curve has leant into it. It is tipped back until its head is over its feet."""
    rig = lap.rig
    feet = np.mean([rig.in_world(lap.poses, leg.end)[1] for leg in rig.body.legs], axis=(0, 1))
    ahead = lap.way / abs(lap.way) * np.exp(-1j * lap.headings[0])
    tall = rig.in_world(lap.poses, int(rig.sources[rig.body.joints.index("head")]))[1].mean(0) - feet
    lean = np.arctan2((on_floor(tall) / ahead).imag, tall[1])
    turns = np.tile(quat.about(as_points(np.asarray(ahead)), lean), (lap.frames + 1, len(rig.body), 1))
    return replace(lap, poses=reposed(lap.poses, rig, turns))


def turning_by(lap: Lap, turn: float, pliable: Array) -> Lap:
    """The way bends with the body. `pliable` is how much of the change each step between two frames takes."""
    change = float(quat.wrapped(np.asarray(turn - lap.turn))) * _shares(pliable)
    return _stepping(lap, np.diff(lap.places) / np.exp(1j * lap.headings[:-1]), lap.headings + change)


def returning(lap: Lap, pliable: Array) -> Lap:
    return replace(lap, places=lap.places - lap.way * _shares(pliable))


def in_a_step(lap: Lap, body: BodyMotion) -> Array:
    """Between each two frames of the lap, about 1 if a foot is lifted and about 0 if none is."""
    assert body.contacts is not None
    lifted = smoothed(1.0 - body.contacts.max(2).min(1, initial=True), 0.1 * FPS) + _FIRM
    return np.asarray(np.interp(lap.shares[:-1], np.linspace(0, 1, len(body)), lifted))


def _shares(pliable: Array) -> Array:
    return np.asarray(np.r_[0, pliable.cumsum()] / pliable.sum())


def _stepping(lap: Lap, steps: Array, headings: Array) -> Lap:
    places = lap.places[0] + np.r_[0, (steps * np.exp(1j * headings[:-1])).cumsum()]
    return replace(lap, headings=headings, places=places)


def replanted(lap: Lap, natural: Lap | None = None, everywhere: bool = True) -> Lap:
    """With each foot held where it comes down. Where the steps have been changed, `natural` shows when that is.

    It is planted as if it had no ends. Unless it must be `everywhere`, a long lap is planted only about its seam.
    """
    rig, times = lap.rig, ((lap.shares + 0.5) % 1 - 0.5) * lap.seconds
    weights, reach = np.ones(len(times)), 1.5 * lap.seconds
    if lap.seconds > LOOPING.long and not everywhere:
        weights, reach = ease((LOOPING.long / 2 - np.abs(times)) / LOOPING.easing), LOOPING.long / 2 + LOOPING.easing
    body, rate = lap.about_its_seam(reach)
    body = replace(body, contacts=natural.about_its_seam(reach)[0].contacts) if natural else body
    if not len(levels := footholds(body, rig)):
        return lap
    level = np.median(levels)
    if skin_of(rig):  # its floor is known. A big boot, on the tip of its toe for much of a run, would show a higher one
        level = rig.stage + body.root[len(body) // 2, 1] - root_track(lap.poses[:1], rig)[1][0, 1]
    body, near = replace(body, root=body.root - level * UP), np.flatnonzero(weights)
    held, frames = planted(body, rig), len(body) // 2 + times[near] * rate
    turns = quat.log(rotations_at(quat.multiply(held.rotations, quat.inverse(body.rotations)), frames))
    turned = lap.headings[0] + lap.turn * times[near] / lap.seconds
    turns = quat.exp(quat.rotate(quat.about(UP, -turned)[:, None], turns) * weights[near, None, None])
    changed = reposed(
        lap.poses.picked(near), rig, turns, values_at(held.root - body.root, frames)[:, 1] * weights[near]
    )
    rotations, translations = lap.poses.rotations.copy(), lap.poses.translations.copy()
    rotations[near], translations[near] = changed.rotations, changed.translations
    return replace(lap, poses=replace(lap.poses, rotations=rotations, translations=translations))


def reposed(motion: Motion, rig: Rig, turns: Array, rise: Array | float = 0) -> Motion:
    """With each joint of the Body turned so in the world, (frames, joints, 4). Other bones go with the one above."""
    skeleton, mapped = motion.skeleton, rig.bones[: turns.shape[1]]
    joints = np.full(len(skeleton), -1)
    joints[mapped[mapped >= 0]] = np.flatnonzero(mapped >= 0)
    if (top := rig.shape.fork(*mapped[mapped >= 0].tolist())) >= 0:
        joints[top] = 0
    for bone, parent in enumerate(skeleton.parents):
        if joints[bone] < 0 <= parent:
            joints[bone] = joints[parent]
    turns = quat.multiply(quat.relative(rig.upright, turns), rig.upright)
    turns = np.concatenate([turns, quat.identity(len(turns), 1)], axis=1)[:, joints]
    world = quat.multiply(turns, world_rotations(skeleton.parents, motion.rotations))
    turned = replace(motion, rotations=local_rotations(skeleton.parents, world))
    shift = root_track(motion, rig)[1] - root_track(turned, rig)[1] + np.multiply.outer(rise, UP)
    return placed(turned, rig, quat.IDENTITY, shift)
