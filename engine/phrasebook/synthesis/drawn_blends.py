"""The frames in which a piece that is played as drawn is blended with another.

Nothing in such a piece is changed for a join. The blend has frames of its own, through which a cycle goes on.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import ease
from .drawn_pieces import BLEND, drawn_track, goes_on, is_elastic, strides
from .fitting import Clock, Piece
from .joins import coasting, faded, stepping_leg
from .track import FORWARD, SIDEWAYS, TURN, Track

_SHORTEST_BLEND, _LONGEST_BLEND, _PER_LEG_LENGTH = 4, 12, 25  # frames, for poses that are further and further apart
_SAME = 0.012  # leg lengths between two poses that need no blend
_ONE_STANCE = 0.05  # and between two of one way of standing


def blend_between(pieces: tuple[Piece | None, Piece | None], old: Track, new: Track, wraps: bool) -> int | None:
    """The frames from the last of one track to the first of the next, if either is drawn. A given pose has no piece."""
    before, after = pieces
    if not any(piece and piece.excerpt.drawing for piece in pieces):
        return None
    if before and after and goes_on(before, after) and not wraps:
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
        first = sway(before, early, end - start)
        if not early and _apart(old[-1:], coming[-1:]) < _ONE_STANCE:  # a given pose does not say how it sways
            first = sway(after, late, 0)
        headings = np.linspace(first, sway(after, late, 0), frames + 1)
        turns = np.r_[track.root[end, TURN], going.root[:-1, TURN]], np.r_[coming.root[:-1, TURN], 0]
        own = headings[0] + turns[0].cumsum() / FPS, headings[-1] - turns[1][::-1].cumsum()[::-1] / FPS
        going, coming = (_swung(one, its - headings[1:]) for one, its in zip((going, coming), own))
        if frames > 1:
            put(end + 1, faded(going[:-1], coming[:-1], stepping_leg(going[:1], coming[-1:])))
        track.root[end:begin, TURN] = np.diff(headings) * FPS
        if before and after and early and late and _share_a_spot(before, after):
            way = _hips_of(after, late, 0) - _hips_of(before, early, end - start)
            speeds = way * np.diff(ease(np.linspace(0, 1, frames + 1))) * np.exp(-1j * headings[:-1]) * FPS
            track.root[end:begin, FORWARD], track.root[end:begin, SIDEWAYS] = speeds.real, speeds.imag
    return track


def _share_a_spot(before: Piece, after: Piece) -> bool:
    """Whether both were drawn about one origin, which then stays where it is while the hips shift."""
    drawing = before.excerpt.drawing
    return bool(drawing and drawing.keeps_its_spot) and not strides(after)


def _hips_of(piece: Piece, clock: Clock, frame: int) -> complex:
    """From its origin: ahead, and as the imaginary part to the left."""
    drawing = piece.excerpt.drawing
    assert drawing
    x, _, z = drawing.body_at(clock.at(np.array([frame / FPS]))).root[0]
    return complex((z + 1j * x) * np.exp(-1j * drawing.rig.facing))


def _swung(track: Track, radians: Array) -> Track:
    """With its travel that much further to the left."""
    root, velocity = track.root.copy(), (track.root[:, FORWARD] + 1j * track.root[:, SIDEWAYS]) * np.exp(1j * radians)
    root[:, FORWARD], root[:, SIDEWAYS] = velocity.real, velocity.imag
    return replace(track, root=root)


def _apart(old: Track, new: Track) -> float:
    first, second = (one.performed(0, np.zeros(3)) for one in (old, new))
    gaps = (first.marks + first.root - second.marks - second.root)[0]
    return float(np.sqrt((quat.length(gaps) ** 2).mean()))
