"""Clips that lead from one loop's first pose into another's: starts, stops, turns, and a whole jump."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..body.body import FPS, UP, BodyMotion
from ..body.features import recognition_vector
from ..body.placing import placed, root_track, travel_removed
from ..body.rig import Rig
from ..body.root_motion import travel_on_root, with_root
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.kinematics import forward
from ..motion.motion import Motion
from ..motion.sampling import rate_of_change, smoothed
from ..synthesis.crediting import notes_on, source_of
from ..synthesis.excerpts import Excerpt
from ..synthesis.footage import Footage
from ..synthesis.performing import Performance
from ..synthesis.results import Source
from ..synthesis.seams import Side, between
from ..synthesis.surfaces import as_points, on_floor
from . import auditions
from .casting import Cast
from .laps import Lap
from .settings import LOCOMOTION

_CONTEXT = 1.0  # seconds of each loop, which show what it is doing
_READY = round(0.15 * FPS)  # frames of standing that are kept before the first movement and after the last
_SHORTEST = round(0.6 * FPS)
_UNDER_WAY, _DAWDLING = 0.85, 3.0  # the share of a cycle's pace at which a body is in it, and the cost of less
_CHOICES = 4
_SWINGING = 1.5  # leg lengths a second
_BEARING = 0.02  # leg lengths above the floor, within which a sole bears weight
_HASTE = 0.15 / FPS  # of a difference in pose: what a frame more of a start or a stop is worth


@dataclass(frozen=True, eq=False)
class Transition:
    motion: Motion
    bones: tuple[str, ...]
    way: complex
    turn: float
    sources: tuple[Source, ...]
    notes: tuple[str, ...]


def start(cast: Cast, gait: str, stride: Excerpt, idle: Lap, cycle: Lap) -> Transition:
    def made(performance: Performance) -> Transition:
        body, links = _body(cast, performance), _links(performance)
        first = max(int(performance.made.handovers[links[0], 0]) - _READY, 0)
        later = np.arange(first + _SHORTEST, len(body) - 1)
        last = int(later[(_unlike(body, cycle)[later] + _HASTE * later).argmin()])
        return _straight(cast, performance, body[first : last + 1], idle, cycle)

    performances = auditions.leads(cast, f"stand, {gait} for 4 seconds", gait, stride)
    return _firmest(cast, map(made, performances), f"start from standing into a {gait}")


def stop(cast: Cast, gait: str, stride: Excerpt, idle: Lap, cycle: Lap) -> Transition:
    def made(performance: Performance) -> Transition:
        body, links = _body(cast, performance), _links(performance)
        last = min(int(performance.made.handovers[links[-1], 1]) + _READY, len(body) - 1)
        earlier = np.arange(1, last - _SHORTEST)
        first = int(earlier[(_unlike(body, cycle)[earlier] - _HASTE * earlier).argmin()])
        return _straight(cast, performance, body[first : last + 1], cycle, idle)

    performances = auditions.leads(cast, f"{gait} for 4 seconds, stand", gait, stride)
    return _firmest(cast, map(made, performances), f"stop from a {gait}")


def turn(cast: Cast, degrees: int, idle: Lap) -> Transition:
    made = (
        _between(cast, one, _busy(cast, one), idle, idle, 0, math.radians(degrees))
        for one in auditions.turns(cast, degrees)
    )
    return _firmest(cast, made, "plain turn on the spot")


def jump(cast: Cast, idle: Lap) -> Transition:
    made = (_between(cast, one, _busy(cast, one), idle, idle, 0, 0) for one in auditions.jumps(cast))
    return _firmest(cast, made, "plain jump on the spot")


def _firmest(cast: Cast, transitions: Iterator[Transition], what: str) -> Transition:
    """The first whose feet stay where they are put, or else the best of a few."""
    tried = []
    for made in itertools.islice(transitions, _CHOICES):
        tried.append((_slip(cast.rig, made.motion), made))
        if tried[-1][0] < LOCOMOTION.slips[0]:
            break
    slip, best = min(tried, key=lambda one: one[0], default=(math.inf, None))
    if not best or slip > LOCOMOTION.slips[1]:
        raise PhrasebookError(f"The library has no {what}: add a clip of one.")
    return best


def _slip(rig: Rig, motion: Motion) -> float:
    """Leg lengths a second, by which a foot that bears weight slides: the mean of the worst quarter of the time."""
    soles = rig.soles(*forward(motion))
    heights = np.maximum(soles[1:, ..., 1], soles[:-1, ..., 1])
    down = heights < np.percentile(heights.min((1, 2)), 25) + _BEARING
    speeds = np.where(down, np.abs(np.diff(on_floor(soles), axis=0)) * motion.fps, np.inf).min((1, 2))
    hips = np.abs(np.diff(on_floor(root_track(motion, rig)[1]))) * motion.fps
    speeds = np.sort(np.r_[0, speeds[speeds < np.maximum(hips, _SWINGING)]])  # a foot that overtakes them is in the air
    return float(speeds[3 * len(speeds) // 4 :].mean())


def _body(cast: Cast, performance: Performance) -> BodyMotion:
    return performance.made.track.performed(cast.rig.facing, np.zeros(3))


def _links(performance: Performance) -> list[int]:
    return [number for number, piece in enumerate(performance.made.pieces) if not piece.task]


def _busy(cast: Cast, performance: Performance) -> BodyMotion:
    """Without the standing about on either side of the move."""
    made, body = performance.made, _body(cast, performance)
    first, last = made.pieces[0], made.pieces[-1]
    before, after = first.excerpt.core[0] - first.entry, last.exit - last.excerpt.core[1]
    return body[max(before - 2 * _READY, 0) : len(body) - max(after - 2 * _READY, 0)]


def _unlike(body: BodyMotion, cycle: Lap) -> Array:
    """How far each frame is from the cycle's first, in pose, velocity and pace."""
    laps = cycle.about_its_seam(cycle.seconds)[0]
    ours, its = (Footage.of(body.body, recognition_vector(motion)).outline for motion in (body, laps))
    paces = smoothed(np.abs(rate_of_change(on_floor(body.root))), _READY) * FPS / (abs(cycle.way) / cycle.seconds)
    return np.asarray(quat.length(ours - its[len(laps) // 2]) + _DAWDLING * (_UNDER_WAY - paces).clip(0))


def _straight(cast: Cast, performance: Performance, body: BodyMotion, leaves: Lap, joins: Lap) -> Transition:
    way = abs(on_floor(body.root[-1] - body.root[0])) * np.exp(1j * cast.rig.facing)
    return _between(cast, performance, body, leaves, joins, complex(way), 0)


def _between(
    cast: Cast,
    performance: Performance,
    body: BodyMotion,
    leaves: Lap,
    joins: Lap,
    way: complex,
    angle: float,
) -> Transition:
    """From the first pose of one loop at the origin, to that of another which starts at `way`, turned by `angle`."""
    rig, fps, pieces = cast.rig, cast.fps, performance.made.pieces
    frames, joins = np.arange(round(_CONTEXT * fps) + 1), joins.turned(angle)
    before = leaves.at(-frames[::-1] / leaves.frames, fps)
    after = replace(joins, places=joins.places + way).at(frames / joins.frames, fps)
    first, second = _side(before, rig, at_end=True), _side(after, rig, at_end=False)
    body = replace(body, root=body.root - as_points(on_floor(body.root[0] - first.motion.root[-1])))
    middle, bones = between(body, rig, first, second, max(round((len(body) - 1) / FPS * fps) - 1, 1), fps)
    motion = Motion.joined([before[-1:], middle, after[:1]])
    used = (pieces[n].excerpt.footage[pieces[n].frames] for n in _links(performance) or range(len(pieces)))
    sources = (source_of(cast.index, int(its.frames.min()), int(its.frames.max()), its.mirrored) for its in used)
    notes = notes_on(cast.performer().repertoire, performance)
    return Transition(motion, bones, way, angle, tuple(dict.fromkeys(sources)), notes)


def _side(loop: Motion, rig: Rig, at_end: bool) -> Side:
    """On the level that it was made for, though boots on tiptoe seem to show a higher one."""
    side = Side.of(loop, rig, at_end)
    root = side.motion.root + (side.level + rig.floor - rig.stage) * UP
    return replace(side, motion=replace(side.motion, root=root), level=0)


def on_its_root(cast: Cast, made: Transition) -> Motion:
    """The root starts at rest, and ends where the next loop's starts."""
    rig, motion, way = cast.rig, made.motion, made.way
    if cast.shot.in_place and way:
        shift = on_floor(travel_removed(root_track(motion, rig)[1], cast.fps))
        shift = shift - np.linspace(shift[0], shift[-1] + way, len(motion))
        motion, way = placed(motion, rig, quat.IDENTITY, as_points(shift)), 0
    if rig.root is None:
        return motion
    roots = np.array([[0, 0, 0, rig.facing], [way.imag, 0, way.real, rig.facing + made.turn]])
    ends = with_root(motion.picked([0, -1]), rig, roots)
    return travel_on_root(motion, rig, after=ends[:1], before=ends[1:])
