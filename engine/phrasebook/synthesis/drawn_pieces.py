"""Pieces that are played as drawn: where each is entered and left, its clock, and the frames in which two are blended.

Nothing in such a piece is changed for a join. The blend has frames of its own, through which a cycle goes on.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..body.body import FPS
from ..body.features import POINTS
from ..common import Array
from ..motion import quaternions as quat
from .excerpts import Excerpt
from .fitting import Clock, Piece
from .joins import coasting, faded, stepping_leg
from .track import FORWARD, SIDEWAYS, TURN, Track

ROUNDING = 0.51  # frames
BLEND = 8  # frames from the last of a stride to the first of another move
_SHORTEST_BLEND, _LONGEST_BLEND, _PER_LEG_LENGTH = 4, 12, 25  # frames, for poses that are further and further apart
_SAME = 0.012  # leg lengths between two poses that need no blend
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
        if early and late and _goes_on(pieces[number - 1], pieces[number]) and end == ranges[number, 0]:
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


def blend_between(pieces: tuple[Piece | None, Piece | None], old: Track, new: Track, wraps: bool) -> int | None:
    """The frames from the last of one track to the first of the next, if either is drawn. A given pose has no piece."""
    before, after = pieces
    if not any(piece and piece.excerpt.drawing for piece in pieces):
        return None
    if before and after and _goes_on(before, after) and not wraps:
        return 0
    apart, striding = _apart(old[-1:], new[:1]), any(piece and strides(piece) for piece in pieces)
    timed = before and before.task and before.task.frames and is_elastic(before)  # its exit may yet move
    # A stride is entered and left on whole frames, so it meets a pose no more nearly than by one.
    steps = [_apart(its[:1], its[1:]) for piece, its in zip(pieces, (old[-2:], new[:2])) if piece and strides(piece)]
    near = max(steps, default=0)
    if apart < max(_SAME, near) and not timed:
        return 0
    return BLEND if striding else min(round(_SHORTEST_BLEND + _PER_LEG_LENGTH * apart), _LONGEST_BLEND)


def drawn_into(
    track: Track, pieces: Sequence[Piece], ranges: Array, beside: tuple[Track | None, Track | None], loop: bool
) -> Track:
    """With each drawn piece read anew for its range, and the blends on either side. `beside` are the given ends."""
    clocks, last = [piece.clock for piece in pieces], len(track) - 1
    if not any(clocks):
        return track
    track = replace(track, pose=track.pose.copy(), root=track.root.copy(), contacts=track.contacts.copy())

    def put(first: int, part: Track) -> None:
        at = slice(first, first + len(part))
        track.pose[at], track.root[at], track.contacts[at] = part.pose, part.root, part.contacts

    def sway(piece: Piece | None, clock: Clock | None, frame: int) -> float:
        drawing = piece.excerpt.drawing if piece else None
        return drawing.sway(float(clock.at(np.array(frame / FPS)))) if drawing and clock else 0

    for piece, clock, (start, end) in zip(pieces, clocks, ranges.tolist()):
        if clock:
            put(start, drawn_track(piece, clock, 0, end - start))
    sides: list[tuple[Piece | None, Clock | None, list[int]]] = [*zip(pieces, clocks, ranges.tolist())]
    sides = [(None, None, [0, 0]), *sides, (pieces[0], clocks[0], [last, last]) if loop else (None, None, [last, last])]
    for (before, early, (start, end)), (after, late, (begin, _)) in pairwise(sides):
        if not (frames := begin - end) and early and late and end:  # each smooths the heading over its own frames
            track.root[end - 1, TURN] += (sway(after, late, 0) - sway(before, early, end - start)) * FPS
        if frames < 1 or not (early or late):
            continue
        old = beside[0] if before is None and beside[0] else track[max(end - 1, 0) : end + 1]
        new = beside[1] if after is None and beside[1] else track[begin : begin + 2]
        going = (
            drawn_track(before, early, end - start + 1, begin - start) if before and early else coasting(old, frames)
        )
        if after and late:
            coming = drawn_track(after, late, 1 - frames, 0)
        else:
            coming = Track.chained([coasting(new[::-1], frames)[-2::-1], new[:1]])
        # The character faces and travels the same way throughout, whatever stance the hips take.
        headings = np.linspace(sway(before, early, end - start), sway(after, late, 0), frames + 1)
        turns = np.r_[track.root[end, TURN], going.root[:-1, TURN]], np.r_[coming.root[:-1, TURN], 0]
        own = headings[0] + turns[0].cumsum() / FPS, headings[-1] - turns[1][::-1].cumsum()[::-1] / FPS
        going, coming = (_swung(one, its - headings[1:]) for one, its in zip((going, coming), own))
        if frames > 1:
            put(end + 1, faded(going[:-1], coming[:-1], stepping_leg(going[:1], coming[-1:])))
        track.root[end:begin, TURN] = np.diff(headings) * FPS
    return track


def _swung(track: Track, radians: Array) -> Track:
    """With its travel that much further to the left."""
    root, velocity = track.root.copy(), (track.root[:, FORWARD] + 1j * track.root[:, SIDEWAYS]) * np.exp(1j * radians)
    root[:, FORWARD], root[:, SIDEWAYS] = velocity.real, velocity.imag
    return replace(track, root=root)


def _goes_on(before: Piece, after: Piece) -> bool:
    return before.excerpt.drawing is after.excerpt.drawing and before.excerpt.steady and after.excerpt.steady


def _apart(old: Track, new: Track) -> float:
    first, second = (one.performed(0, np.zeros(3)) for one in (old, new))
    gaps = (first.marks + first.root - second.marks - second.root)[0]
    return float(np.sqrt((quat.length(gaps) ** 2).mean()))


def _frames_for(piece: Piece, body_frames: float) -> int:
    assert piece.excerpt.drawing
    return max(round(body_frames * piece.excerpt.tempo / FPS / piece.excerpt.drawing.tick), 2)


def _loop(piece: Piece, before: Piece | None) -> Piece:
    assert piece.task
    task, period = piece.task, len(piece.excerpt) - 1
    laps = task.count or max(round(task.usual / period), 1)
    frames = _frames_for(piece, task.frames) if task.frames and not task.count else laps * period
    entry = before.exit % period if before and _goes_on(before, piece) else 0
    return replace(piece, entry=entry, exit=entry + frames)


def _phase_like(cycle: Excerpt, other: Excerpt, frame: int) -> int:
    """By the pose alone where the other ends, since its speed cannot be read there."""
    ours, theirs = (one.footage.outline if other.steady else one.footage.vector[:, POINTS] for one in (cycle, other))
    return int(quat.length(ours[:-1] - theirs[frame]).argmin())


def _stride(piece: Piece, before: Piece | None, after: Piece | None, opens: bool, closes: bool) -> Piece:
    """The search matches the poses at a join, but it is in the middle of the blend that they must agree."""
    assert piece.task
    task, excerpt, period, half = piece.task, piece.excerpt, len(piece.excerpt) - 1, BLEND // 2
    blends = [bool(one and one.task and not _goes_on(one, piece)) for one in (before, after)]
    entry, frames = piece.entry, piece.exit - piece.entry
    if before is None:
        entry *= not opens
    elif _goes_on(before, piece):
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
