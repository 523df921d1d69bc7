"""Clips that lead from one loop's first pose into another's: starts, stops, turns, and a whole jump."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.body import FPS, BodyMotion
from ..body.features import recognition_vector
from ..body.placing import placed, root_track, travel_removed
from ..body.root_motion import travel_on_root, with_root
from ..common import Array, PhrasebookError
from ..meaning.states import State
from ..motion import quaternions as quat
from ..motion.motion import Motion
from ..synthesis.crediting import notes_on, source_of
from ..synthesis.excerpts import Excerpt
from ..synthesis.footage import Footage
from ..synthesis.performing import Performance
from ..synthesis.results import Source
from ..synthesis.scheduling import Schedule
from ..synthesis.seams import Side, between
from ..synthesis.stillness import unease
from .casting import Cast
from .laps import Lap, in_space, on_floor
from .settings import LOCOMOTION

_CONTEXT = 1.0  # seconds of each loop, which show what it is doing
_READY = round(0.15 * FPS)  # frames of standing that are kept before the first movement and after the last
_SHORTEST = round(0.6 * FPS)
_HASTE = 0.15 / FPS  # of a difference in pose: what a frame more of a start or a stop is worth


@dataclass(frozen=True, eq=False)
class Transition:
    motion: Motion
    bones: tuple[str, ...]
    way: complex
    turn: float
    sources: tuple[Source, ...]
    notes: tuple[str, ...]


def start(cast: Cast, gait: str, idle: Lap, cycle: Lap) -> Transition:
    performance, body = _performed(cast, f"stand, {gait} for 4 seconds")
    links = _links(performance, f"start from standing into a {gait}")
    first = max(int(performance.made.handovers[links[0], 0]) - _READY, 0)
    later = np.arange(first + _SHORTEST, len(body) - 1)
    last = int(later[(_unlike(body, cycle)[later] + _HASTE * later).argmin()])
    return _straight(cast, performance, links, body[first : last + 1], idle, cycle)


def stop(cast: Cast, gait: str, idle: Lap, cycle: Lap) -> Transition:
    performance, body = _performed(cast, f"{gait} for 4 seconds, stand")
    links = _links(performance, f"stop from a {gait}")
    last = min(int(performance.made.handovers[links[-1], 1]) + _READY, len(body) - 1)
    earlier = np.arange(1, last - _SHORTEST)
    first = int(earlier[(_unlike(body, cycle)[earlier] - _HASTE * earlier).argmin()])
    return _straight(cast, performance, links, body[first : last + 1], cycle, idle)


def turn(cast: Cast, degrees: int, idle: Lap) -> Transition:
    performance, body = _performed(cast, f"turn {'left' if degrees > 0 else 'right'} {abs(degrees)} degrees")
    for excerpt in (piece.excerpt for piece in performance.made.pieces):
        if abs(excerpt.offset) > LOCOMOTION.turning_room or not _is_plain(excerpt):
            raise PhrasebookError("The library has no plain turn on the spot: add a clip of one.")
    return _between(cast, performance, _busy(performance, body), idle, idle, 0, float(np.radians(degrees)))


def jump(cast: Cast, idle: Lap) -> Transition:
    performance, body = _performed(cast, "jump")
    if abs(on_floor(body.root[-1] - body.root[0])) > LOCOMOTION.turning_room:
        raise PhrasebookError("The library has no jump on the spot: add a clip of one.")
    return _between(cast, performance, _busy(performance, body), idle, idle, 0, 0)


def _performed(cast: Cast, words: str) -> tuple[Performance, BodyMotion]:
    performance = cast.performer().perform(cast.plan(words).steps, Schedule())
    return performance, performance.made.track.performed(cast.rig.facing, np.zeros(3))


def _links(performance: Performance, what: str) -> list[int]:
    """The pieces of real motion between the standing and the gait. Without any, the two would only be blended."""
    pieces = performance.made.pieces
    links = [number for number, piece in enumerate(pieces) if not piece.task]
    states = {state for link in links for state in (pieces[link].excerpt.opening, pieces[link].excerpt.closing)}
    if State.STANDING not in states or not all(_is_plain(pieces[link].excerpt) for link in links):
        raise PhrasebookError(f"The library has no {what}: add a clip of one.")
    return links


def _is_plain(excerpt: Excerpt) -> bool:
    """Whether nothing else goes on in it: a lunge is no start, and a spinning blow is no turn."""
    return bool(unease(excerpt.footage).mean() < LOCOMOTION.unease)


def _busy(performance: Performance, body: BodyMotion) -> BodyMotion:
    """Without the standing about on either side of the move."""
    made = performance.made
    first, last = made.pieces[0], made.pieces[-1]
    before, after = first.excerpt.core[0] - first.entry, last.exit - last.excerpt.core[1]
    return body[max(before - 2 * _READY, 0) : len(body) - max(after - 2 * _READY, 0)]


def _unlike(body: BodyMotion, cycle: Lap) -> Array:
    """How far each frame is from the cycle's first, in pose and velocity."""
    laps = cycle.thrice()
    ours, its = (Footage.of(body.body, recognition_vector(motion)).outline for motion in (body, laps))
    return quat.length(ours - its[len(laps) // 3])


def _straight(
    cast: Cast, performance: Performance, links: list[int], body: BodyMotion, leaves: Lap, joins: Lap
) -> Transition:
    way = abs(on_floor(body.root[-1] - body.root[0])) * np.exp(1j * cast.rig.facing)
    return _between(cast, performance, body, leaves, joins, complex(way), 0, links)


def _between(
    cast: Cast,
    performance: Performance,
    body: BodyMotion,
    leaves: Lap,
    joins: Lap,
    way: complex,
    angle: float,
    own: list[int] | None = None,
) -> Transition:
    """From the first pose of one loop at the origin, to that of another which starts at `way`, turned by `angle`."""
    rig, fps, pieces = cast.rig, cast.fps, performance.made.pieces
    frames, joins = np.arange(round(_CONTEXT * fps) + 1), joins.turned(angle)
    before = leaves.at(-frames[::-1] / leaves.frames, fps)
    after = replace(joins, places=joins.places + way).at(frames / joins.frames, fps)
    first, second = Side.of(before, rig, at_end=True), Side.of(after, rig, at_end=False)
    body = replace(body, root=body.root - in_space(on_floor(body.root[0] - first.motion.root[-1])))
    middle, bones = between(body, rig, first, second, max(round((len(body) - 1) / FPS * fps) - 1, 1), fps)
    motion = Motion.joined([before[-1:], middle, after[:1]])
    used = (pieces[n].excerpt.footage[pieces[n].frames] for n in own or range(len(pieces)))
    sources = (source_of(cast.index, int(its.frames.min()), int(its.frames.max()), its.mirrored) for its in used)
    notes = notes_on(cast.performer().repertoire, performance)
    return Transition(motion, bones, way, angle, tuple(dict.fromkeys(sources)), notes)


def on_its_root(cast: Cast, made: Transition) -> Motion:
    """The root starts at rest, and ends where the next loop's starts."""
    rig, motion, way = cast.rig, made.motion, made.way
    if cast.shot.in_place and way:
        shift = on_floor(travel_removed(root_track(motion, rig)[1], cast.fps))
        shift = shift - np.linspace(shift[0], shift[-1] + way, len(motion))
        motion, way = placed(motion, rig, quat.IDENTITY, in_space(shift)), 0
    if rig.root is None:
        return motion
    roots = np.array([[0, 0, 0, rig.facing], [way.imag, 0, way.real, rig.facing + made.turn]])
    ends = with_root(motion.picked([0, -1]), rig, roots)
    return travel_on_root(motion, rig, after=ends[:1], before=ends[1:])
