"""A path's pieces as one track, in which each step takes the time that it is given."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common import Array
from .drawn_blends import blend_between, drawn_into
from .drawn_pieces import is_elastic, strides, with_clocks
from .fitting import Piece, handover
from .joins import joined
from .timing import clock_of, retimed
from .track import Track


@dataclass(frozen=True, eq=False)
class Assembly:
    """Ranges are of the track's frames, each with its last."""

    track: Track
    pieces: Sequence[Piece]
    ranges: Array  # (pieces, 2)
    handovers: Array  # (pieces, 2): up to where each goes on with the travel before it, and from where with that after
    spans: Array  # (steps, 2)
    durations: Array  # of each frame, as it would be played if no time were asked for

    def timed(self, lengths: Sequence[int | None], gaps: Sequence[int | None] = ()) -> "Assembly":
        """With the spans of these lengths, and likewise what lies before, between and after them."""
        edges = [0, *self.spans.ravel().tolist(), len(self.track) - 1]
        wanted = [one for pair in itertools.zip_longest(gaps or [None] * (len(lengths) + 1), lengths) for one in pair]
        clock = clock_of(self.track, self.durations, edges, wanted[:-1])
        clock = self._sparing_drawings(clock, edges)
        ranges, handovers, spans = (clock[old].round().astype(int) for old in (self.ranges, self.handovers, self.spans))
        track = retimed(self.track, clock)
        return replace(
            self, track=track, ranges=ranges, handovers=handovers, spans=spans, durations=np.ones(len(track))
        )

    def redrawn(self, opening: Track | None, close: Track | None, loop: bool) -> "Assembly":
        """With each drawn piece read anew for the frames that it now has."""
        pieces = with_clocks(self.pieces, self.ranges)
        return replace(self, pieces=pieces, track=drawn_into(self.track, pieces, self.ranges, (opening, close), loop))

    @property
    def drawn(self) -> Array:
        """Whether each frame is of a drawn piece, or of a blend beside one."""
        drawn, edges = np.zeros(len(self.track), bool), [0, *self.ranges.ravel().tolist(), len(self.track)]
        for number, piece in enumerate(self.pieces):
            drawn[edges[2 * number] : edges[2 * number + 3]] |= bool(piece.excerpt.drawing)
        return drawn

    def _sparing_drawings(self, clock: Array, edges: Sequence[int]) -> Array:
        """Among drawings, the cycles make up the time by going on for longer. With none, all share it evenly."""
        drawn, elastic, clock = self.drawn, np.zeros(len(clock)), clock.copy()
        for piece, (start, end) in zip(self.pieces, self.ranges.tolist()):
            elastic[start:end] = is_elastic(piece)
        for start, end in itertools.pairwise(edges):
            if drawn[start:end].any():
                durations, pliable = self.durations[start:end], elastic[start:end]
                spare = clock[end] - clock[start] - durations.sum()
                pliable = pliable if pliable.any() and spare > -0.7 * pliable.sum() else durations
                clock[start + 1 : end + 1] = clock[start] + np.cumsum(durations + spare * pliable / pliable.sum())
        return clock

    def extent(self, number: int) -> tuple[int, int]:
        """The frames of a task's piece: a stride's with its start and stop, and a wait's with their standing."""
        piece = self.pieces[number]
        if piece.task and piece.task.travels:
            return self._reach(number, -1, links_only=True), self._reach(number, 1, links_only=True)
        edges = self.ranges[number].tolist()
        for side, at in enumerate((number - 1, number + 1)):
            if piece.excerpt.holds and 0 <= at < len(self.pieces):
                edges[side] = int((self.ranges if self.pieces[at].task else self.handovers)[at, 1 - side])
        return edges[0], edges[1]

    def travel(self, number: int) -> tuple[int, int]:
        """The frames whose travel is a task's: a stride's with its share of whatever is beside it."""
        task = self.pieces[number].task
        if task and task.travels:
            return self._reach(number, -1, links_only=False), self._reach(number, 1, links_only=False)
        return self.extent(number)

    def _reach(self, number: int, way: int, links_only: bool) -> int:
        side, stride = int(way > 0), self.pieces[number]

        edge = self.ranges[number, side]
        for at in range(number + way, len(self.pieces) if side else -1, way):
            excerpt, link = self.pieces[at].excerpt, not self.pieces[at].task
            near, far = (excerpt.opening, excerpt.closing)[::way]
            if (stride.excerpt.drawing or excerpt.drawing) and not link and at == number + way:
                far_edge = self.ranges[at, 1 - side]  # of the blend, which two strides share
                return int(edge if links_only else (edge + far_edge) // 2 if strides(self.pieces[at]) else far_edge)
            if not links_only and _turns_on_the_spot(self.pieces[at]):  # whatever way it makes is taken out
                return int(self.ranges[at, 1 - side])
            if links_only and excerpt.drawing:
                break  # a pack's start or stop takes its own time
            if links_only and near != stride.excerpt.opening and not (stride.task and stride.task.frames):
                break  # the walking that a run starts with is no run
            of_gait = link and excerpt.handover is not None and near.travels
            if excerpt.steady or excerpt.holds or (not of_gait and (links_only or at != number + way)):
                break
            edge = (
                self.ranges[at, side] if of_gait and not (far.travels or links_only) else self.handovers[at, 1 - side]
            )
            if not (of_gait and far.travels):
                break
        return int(edge)

    @property
    def lengths(self) -> Array:
        """Of what lies before the first span, the span, and so on to what lies after the last."""
        return np.diff(np.r_[0, self.durations.cumsum()][[0, *self.spans.ravel(), len(self.track) - 1]])


def assembled(
    pieces: Sequence[Piece],
    played: Sequence[tuple[Track, Array]],
    opening: Track | None,
    close: Track | None,
    loop: bool,
) -> Assembly:
    """Of `opening` and `close`, only the frame that touches it is in the result. A loop ends on its first frame."""
    tracks = [track for track, _ in played]
    head, tail = ([tracks[-1]], [tracks[0]]) if loop else ([opening] if opening else [], [close] if close else [])
    ends = ([pieces[-1]], [pieces[0]]) if loop else ([None] * len(head), [None] * len(tail))
    parts: list[tuple[Piece | None, Track]] = [*zip([*ends[0], *pieces, *ends[1]], [*head, *tracks, *tail])]
    blends = [
        blend_between((before, after), old, new, wraps=loop and number in (0, len(parts) - 2))
        for number, ((before, old), (after, new)) in enumerate(itertools.pairwise(parts))
    ]
    track, ranges = joined([its for _, its in parts], (bool(opening), bool(close)), blends)
    first, last = ranges[1, 0] if loop else ranges[0, 1] if head else 0, ranges[-1, 0 if tail else 1]
    track, ranges = track[first : last + 1], ranges[len(head) :][: len(tracks)] - first
    durations = np.ones(len(track))
    for (start, end), (_, its) in zip(ranges, played):
        durations[start : end + 1] = its
    handovers = np.array([_handover(piece, start, end) for piece, (start, end) in zip(pieces, ranges)])
    made = Assembly(track, pieces, ranges, handovers, ranges, durations)
    spans: dict[int, list[int]] = {}
    for number, piece in enumerate(pieces):
        if piece.task:
            start, end = made.extent(number)
            spans.setdefault(piece.task.span, [start, end])[1] = end
    return replace(made, spans=np.maximum.accumulate(np.ravel(list(spans.values()))).reshape(-1, 2))


def _turns_on_the_spot(piece: Piece) -> bool:
    want = piece.task.want if piece.task and not piece.excerpt.literal else None
    return want is not None and want.way == "turn" and not want.before.travels


def _handover(piece: Piece, start: int, end: int) -> Array:
    arrives, departs = handover(piece.excerpt)
    if piece.excerpt.steady or piece.excerpt.holds:
        return np.array([start, end])
    return np.asarray(np.clip([start + arrives - piece.entry, end + departs - piece.exit], start, end))
