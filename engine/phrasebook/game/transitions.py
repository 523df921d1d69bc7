"""Clips that lead from one loop's first pose into another's: starts, stops, turns, and a whole jump."""

import math
from collections.abc import Callable
from contextlib import suppress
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
from ..motion.sampling import rate_of_change, runs, smoothed
from ..synthesis.crediting import notes_on, source_of
from ..synthesis.fitting import Piece
from ..synthesis.footage import Footage
from ..synthesis.performing import Performance
from ..synthesis.results import Source
from ..synthesis.scheduling import Schedule
from ..synthesis.seams import Side, between
from ..synthesis.stillness import unease
from .casting import Cast
from .idles import is_at_ease
from .laps import Lap, in_space, on_floor
from .settings import LOCOMOTION

_CONTEXT = 1.0  # seconds of each loop, which show what it is doing
_READY = round(0.15 * FPS)  # frames of standing that are kept before the first movement and after the last
_SHORTEST = round(0.6 * FPS)
_STEP = round(0.35 * FPS)
_UNDER_WAY, _DAWDLING = 0.85, 3.0  # the share of a cycle's pace at which a body is in it, and the cost of less
_TRIES = 8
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
    performance, body, links = _linked(cast, f"stand, {gait} for 4 seconds", f"start from standing into a {gait}")
    first = max(int(performance.made.handovers[links[0], 0]) - _READY, 0)
    later = np.arange(first + _SHORTEST, len(body) - 1)
    last = int(later[(_unlike(body, cycle)[later] + _HASTE * later).argmin()])
    return _straight(cast, performance, links, body[first : last + 1], idle, cycle)


def stop(cast: Cast, gait: str, idle: Lap, cycle: Lap) -> Transition:
    performance, body, links = _linked(cast, f"{gait} for 4 seconds, stand", f"stop from a {gait}")
    last = min(int(performance.made.handovers[links[-1], 1]) + _READY, len(body) - 1)
    earlier = np.arange(1, last - _SHORTEST)
    first = int(earlier[(_unlike(body, cycle)[earlier] - _HASTE * earlier).argmin()])
    return _straight(cast, performance, links, body[first : last + 1], cycle, idle)


def turn(cast: Cast, degrees: int, idle: Lap) -> Transition:
    survey = cast.performer().repertoire.survey

    def is_fit(piece: Piece, _: Performance) -> bool:
        footage = piece.excerpt.footage
        plain = piece.excerpt.own or unease(footage).mean() + survey.foreign("turn", footage) < LOCOMOTION.unease
        return bool(plain and abs(piece.excerpt.offset) < LOCOMOTION.room)

    words = f"turn {'left' if degrees > 0 else 'right'} {abs(degrees)} degrees"
    performance, body = _performed(cast, words, is_fit, "plain turn on the spot")
    return _between(cast, performance, _with_steps(_busy(performance, body)), idle, idle, 0, math.radians(degrees))


def jump(cast: Cast, idle: Lap) -> Transition:
    performer = cast.performer()
    pool, survey = performer.tasks(cast.plan("jump").steps)[0].pool, performer.repertoire.survey
    plainest = min(survey.foreign("jump", one.footage) for one in pool)

    def is_fit(piece: Piece, _: Performance) -> bool:
        plain = piece.excerpt.own or survey.foreign("jump", piece.excerpt.footage) < plainest + LOCOMOTION.foreign / 4
        return plain and abs(piece.excerpt.offset) < LOCOMOTION.room

    performance, body = _performed(cast, "jump", is_fit, "plain jump on the spot")
    return _between(cast, performance, _busy(performance, body), idle, idle, 0, 0)


def _performed(
    cast: Cast, words: str, is_fit: Callable[[Piece, Performance], bool], what: str
) -> tuple[Performance, BodyMotion]:
    """The best performance whose pieces are all fit for a game."""
    performer, steps = cast.performer(), cast.plan(words).steps
    performer.tasks(steps)  # a move that the library lacks altogether is refused in its own words
    with suppress(PhrasebookError):
        for _ in range(_TRIES):
            performance = performer.perform(steps, Schedule())
            if not (unfit := [one.excerpt.key for one in performance.made.pieces if not is_fit(one, performance)]):
                return performance, performance.made.track.performed(cast.rig.facing, np.zeros(3))
            performer.failed.update(unfit)
    raise PhrasebookError(f"The library has no {what}: add a clip of one.")


def _linked(cast: Cast, words: str, what: str) -> tuple[Performance, BodyMotion, list[int]]:
    """And the pieces of real motion between the standing and the gait. Without any, the two are only blended."""
    survey = cast.performer().repertoire.survey

    def is_fit(piece: Piece, performance: Performance) -> bool:
        """A lunge is no start."""
        link, gaits = (
            piece.excerpt,
            [one for one in performance.made.pieces if one.task and one.excerpt.opening.travels],
        )
        if piece.task or not (gaits and gaits[0].task):
            return True
        foreign = survey.foreign(gaits[0].task.want.step.move, link.footage)
        return link.way[-1] > LOCOMOTION.step and foreign < LOCOMOTION.foreign and is_at_ease(link, gaits[0].excerpt)

    performance, body = _performed(cast, words, is_fit, what)
    links = {number: piece.excerpt for number, piece in enumerate(performance.made.pieces) if not piece.task}
    if not any(State.STANDING in (link.opening, link.closing) for link in links.values()):
        raise PhrasebookError(f"The library has no {what}: add a clip of one.")
    return performance, body, list(links)


def _with_steps(body: BodyMotion) -> BodyMotion:
    """A foot that only shuffles round could not go from one stance to the other. It is lifted where it moves most."""
    assert body.contacts is not None
    contacts, ankles = body.contacts.copy(), body.points[:, [leg.end for leg in body.body.legs]] + body.root[:, None]
    for leg, moves in enumerate(quat.length(np.diff(ankles, axis=0)).T):
        down = contacts.max(2)
        if np.diff(runs(~down[:, leg])).max(initial=0) < _STEP / 2 and len(moves) > _STEP + 2 * _READY:
            worth = np.convolve(np.where(down[1:, 1 - leg], moves, -1)[_READY:-_READY], np.ones(_STEP), "valid")
            contacts[_READY + int(worth.argmax()) :][:_STEP, leg] = False
    return replace(body, contacts=contacts)


def _busy(performance: Performance, body: BodyMotion) -> BodyMotion:
    """Without the standing about on either side of the move."""
    made = performance.made
    first, last = made.pieces[0], made.pieces[-1]
    before, after = first.excerpt.core[0] - first.entry, last.exit - last.excerpt.core[1]
    return body[max(before - 2 * _READY, 0) : len(body) - max(after - 2 * _READY, 0)]


def _unlike(body: BodyMotion, cycle: Lap) -> Array:
    """How far each frame is from the cycle's first, in pose, velocity and pace."""
    laps = cycle.thrice()
    ours, its = (Footage.of(body.body, recognition_vector(motion)).outline for motion in (body, laps))
    paces = smoothed(np.abs(rate_of_change(on_floor(body.root))), _READY) * FPS / (abs(cycle.way) / cycle.seconds)
    return np.asarray(quat.length(ours - its[len(laps) // 3]) + _DAWDLING * (_UNDER_WAY - paces).clip(0))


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
