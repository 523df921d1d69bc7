"""Pieces that are played as drawn: where each is entered and left, and its clock."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.features import POINTS
from ..common import Array
from ..motion import quaternions as quat
from .excerpts import Excerpt
from .fitting import Clock, Piece
from .track import Track

ROUNDING = 0.51  # frames
BLEND = 8  # frames from the last of a stride to the first of another move
_IN_STEP = 0.03  # the share by which strides may be lengthened so that they meet a stop
_MARGIN = round(0.4 * FPS)  # frames on either side, beyond which nothing bears on a Body's heading


def strides(piece: Piece) -> bool:
    return bool(piece.excerpt.drawing and piece.excerpt.drawing.travels)


def is_elastic(piece: Piece) -> bool:
    """Whether it meets a time by going on for just so long, and not by its tempo."""
    task = piece.task
    return bool(piece.excerpt.drawing and piece.excerpt.steady and not (task and (task.distance or task.count)))


def own_seconds(piece: Piece) -> float:
    assert piece.excerpt.drawing
    return (piece.exit - piece.entry) * piece.excerpt.drawing.tick / piece.excerpt.tempo


def with_clocks(pieces: Sequence[Piece], ranges: Array) -> list[Piece]:
    """For these ranges of Body frames. One that is out by no more than rounding keeps its own tempo."""
    timed = list(pieces)
    for number, (piece, (first, last)) in enumerate(zip(pieces, ranges.tolist())):
        if drawing := piece.excerpt.drawing:
            own, frames = own_seconds(piece) * FPS, max(last - first, 1)
            rate = piece.excerpt.tempo * (1 if is_elastic(piece) or abs(own - frames) < ROUNDING else own / frames)
            start = round(piece.entry * drawing.tick * drawing.take.fps) / drawing.take.fps
            timed[number] = replace(piece, clock=Clock(start, rate))
    return [
        replace(piece, clock=clock) if clock else piece for piece, clock in zip(timed, running_on(timed, ranges, FPS))
    ]


def running_on(pieces: Sequence[Piece], ranges: Array, fps: float) -> list[Clock | None]:
    """Their clocks, with a cycle going on from just where the piece before has left it."""
    clocks = [piece.clock for piece in pieces]
    for number in range(1, len(pieces)):
        (early, late), (start, end) = clocks[number - 1 : number + 1], ranges[number - 1]
        if early and late and goes_on(pieces[number - 1], pieces[number]) and end == ranges[number, 0]:
            clocks[number] = late._replace(start=float(early.at((end - start) / fps)))
    return clocks


def drawn_track(piece: Piece, clock: Clock, first: int, last: int) -> Track:
    """These frames of it, which may lie before its entry or after its exit."""
    assert piece.excerpt.drawing
    seconds = clock.at(np.arange(first - _MARGIN, last + 1 + _MARGIN) / FPS)
    return Track.of(piece.excerpt.drawing.body_at(seconds))[_MARGIN:-_MARGIN]


def played_as_drawn(piece: Piece) -> Track:
    frames = max(round(own_seconds(piece) * FPS), 1)
    clock = with_clocks([piece], np.array([[0, frames]]))[0].clock
    assert clock
    return drawn_track(piece, clock, 0, frames)


def fitted(pieces: Sequence[Piece], opens: bool, closes: bool) -> list[Piece]:
    """With each drawn cycle going on for just its amount, or for whole laps. `opens` if no motion comes before."""
    made: list[Piece] = []
    for piece, after in zip(pieces, [*pieces[1:], None]):
        if piece.excerpt.drawing and piece.excerpt.steady and piece.task:
            before = made[-1] if made else None
            piece = _stride(piece, before, after, opens, closes) if strides(piece) else _loop(piece, before)
        made.append(piece)
    return made


def goes_on(before: Piece, after: Piece) -> bool:
    return before.excerpt.drawing is after.excerpt.drawing and before.excerpt.steady and after.excerpt.steady


def _frames_for(piece: Piece, body_frames: float) -> int:
    assert piece.excerpt.drawing
    return max(round(body_frames * piece.excerpt.tempo / FPS / piece.excerpt.drawing.tick), 2)


def _loop(piece: Piece, before: Piece | None) -> Piece:
    assert piece.task
    task, period = piece.task, len(piece.excerpt) - 1
    laps = task.count or max(round(task.usual / period), 1)
    frames = _frames_for(piece, task.frames) if task.frames and not task.count else laps * period
    entry = before.exit % period if before and goes_on(before, piece) else 0
    return replace(piece, entry=entry, exit=entry + frames)


def _phase_like(cycle: Excerpt, other: Excerpt, frame: int) -> int:
    """By the pose alone where the other ends, since its speed cannot be read there."""
    ours, theirs = (one.footage.outline if other.steady else one.footage.vector[:, POINTS] for one in (cycle, other))
    return int(quat.length(ours[:-1] - theirs[frame]).argmin())


def _stride(piece: Piece, before: Piece | None, after: Piece | None, opens: bool, closes: bool) -> Piece:
    """The search matches the poses at a join, but it is in the middle of the blend that they must agree."""
    assert piece.task
    task, excerpt, period, half = piece.task, piece.excerpt, len(piece.excerpt) - 1, BLEND // 2
    blends = [bool(one and one.task and not goes_on(one, piece)) for one in (before, after)]
    entry, frames = piece.entry, piece.exit - piece.entry
    if before is None:
        entry *= not opens
    elif goes_on(before, piece):
        entry = before.exit % period
    elif blends[0] and before.excerpt.drawing:
        theirs = (before.exit + half) % (len(before.excerpt) - 1) if before.excerpt.steady else before.exit
        entry = (_phase_like(excerpt, before.excerpt, theirs) + half) % period
    elif before.excerpt.drawing:  # a start
        entry = _phase_like(excerpt, before.excerpt, before.exit)
    links = [one.excerpt for one in (before, after) if one and not one.task]
    if not all(link.drawing for link in links) and (task.distance or task.count):
        return piece  # a captured start or stop does part of it, which the search has counted
    stop = _phase_like(excerpt, after.excerpt, 0) if after and after.excerpt.drawing and not after.task else None
    if task.distance:
        way = task.distance - sum(abs(link.offset) for link in links if link.handover is not None)
        frames = round(way / abs(excerpt.offset) * period - half * excerpt.tempo * sum(blends))
        if stop is not None:  # it is better to meet the stop in step, if the rest is no more than a blend covers
            late = (stop - entry - frames + period // 2) % period - period // 2
            frames += late if abs(late) <= _IN_STEP * frames else -half
    elif task.count:
        frames = round(task.count * period / 2 - half * sum(blends))
    elif task.frames:
        frames = _frames_for(piece, task.frames)
    elif task.angle:
        frames = _frames_for(piece, task.usual)
    elif after is None and closes:
        frames = period * (1 if task.want.step.clip else max(round(task.usual / period), 1))
    else:
        frames = (piece.exit - half * blends[1] if stop is None else stop) - entry
        frames += period * max(round((_frames_for(piece, task.usual) - frames) / period), int(frames < period))
    return replace(piece, entry=entry, exit=entry + max(frames, 2))
