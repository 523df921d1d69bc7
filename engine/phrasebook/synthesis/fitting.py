"""Piece: an excerpt from its entry to its exit, gone round or lingered over until it meets a task's amounts."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..common import Array
from .excerpts import Excerpt
from .method import Method
from .tasks import Task

_LEAST = 0.2 * FPS  # frames of a stride
_MISCOUNT = 6.0  # the cost of each footfall or repetition too many or too few
_BREAKING_OFF = 6.0  # the cost of leaving a move unfinished when no time is asked for
_USUAL = 0.06  # what the usual length counts for, beside one that was asked for


class Amounts(NamedTuple):
    """What a start, a stop or a turn does towards the amounts of the stride beside it."""

    frames: Array | float = 0
    way: Array | float = 0
    counted: Array | float = 0


class Clock(NamedTuple):
    start: float  # the second of its drawing at which a piece is entered
    rate: float

    def at(self, seconds: Array) -> Array:
        return self.start + self.rate * seconds


@dataclass(frozen=True, eq=False)
class Piece:
    excerpt: Excerpt
    entry: int
    exit: int  # of a steady one, counted on round its cycle
    laps: int = 0  # more of its cycle, or one fewer
    task: Task | None = None  # a link has none
    linger: float = 0  # frames
    clock: Clock | None = None  # of a drawing, once it has its frames in a track

    @property
    def frames(self) -> Array:
        """The excerpt's own, up to and with its exit."""
        frames = np.arange(self.entry, self.exit + 1)
        if self.excerpt.steady:
            return np.asarray(frames % (len(self.excerpt) - 1))
        if not (self.laps and self.excerpt.cycle):
            return frames
        start, end = self.excerpt.cycle
        laps = np.tile(np.arange(start, end), self.laps + 1)
        return np.concatenate([np.arange(self.entry, start), laps, np.arange(end, self.exit + 1)])


def handover(excerpt: Excerpt) -> tuple[int, int]:
    """Up to which of its frames the travel before it goes on, and from which the travel after it has begun."""
    return excerpt.core if excerpt.handover is None else (excerpt.handover,) * 2


def amounts_between(excerpt: Excerpt, starts: Array | int, ends: Array | int, link: bool) -> Amounts:
    if excerpt.steady or excerpt.holds:
        return Amounts(*np.zeros((3, *np.broadcast(starts, ends).shape)))
    ends = np.maximum(starts, ends)
    steps = (excerpt.counted[ends] - excerpt.counted[starts]) * (not excerpt.cycle)
    return Amounts(
        (ends - starts) * (link and excerpt.handover is not None), excerpt.way[ends] - excerpt.way[starts], steps
    )


def fit(task: Task, excerpt: Excerpt, entry: int, beside: Amounts, method: Method) -> tuple[Array, Array]:
    """For each of its exits, and each of the amounts: how often it goes round, and the cost of what is then missed."""
    exits, clock = excerpt.exits[:, None], np.arange(len(excerpt)) / excerpt.tempo
    beside, weight = beside if task.travels else Amounts(), method.warp
    if excerpt.drawing and not (task.travels and (task.distance or task.count)):  # it is given its length later
        return np.zeros((len(exits), 1), int), np.zeros((len(exits), 1))
    unfinished = _BREAKING_OFF * ((exits < excerpt.core[1]) + 1.0 * (entry > excerpt.core[0]))
    unfinished *= not (excerpt.steady or task.frames or task.count)
    if task.distance and excerpt.cycle:
        sums, whole, wanted = excerpt.way, task.distance, task.distance - beside.way
    elif task.count:
        sums, whole, wanted, weight = excerpt.counted, 1.0, task.count - beside.counted, _MISCOUNT
    elif task.frames:
        sums, whole, wanted = clock, task.frames, task.frames - beside.frames
    elif excerpt.cycle and task.usual:
        sums, whole, wanted, weight = (
            clock,
            task.usual,
            task.usual - beside.frames * (0 if excerpt.own else 0.5),
            _USUAL * weight,
        )
    else:
        return np.zeros((len(exits), 1), int), unfinished
    done, laps = sums[exits] - sums[entry] + np.zeros_like(wanted), np.zeros((len(exits), 1))
    if excerpt.cycle:
        start, end = excerpt.cycle
        lap = max(float(sums[end] - sums[start]), 1e-3)
        fewest = (
            np.ceil((_LEAST + entry - exits) / (end - start)) if excerpt.steady else -bool(task.frames or task.count)
        )
        laps = np.maximum(np.round((wanted - done) / lap), fewest) * (
            excerpt.steady | ((exits >= end) & (entry <= start))
        )
        done = done + laps * lap
    missed = (done - wanted) / whole
    if sums is clock and excerpt.rest and task.stays:
        missed = np.maximum(missed, 0)  # it can linger for the rest
    return laps.astype(int), weight * np.minimum(missed**2, np.abs(missed)) + unfinished


def with_stillness_shared(pieces: list[Piece]) -> list[Piece]:
    """The standing that a stop ends with, and that a start begins with, is part of a wait between them."""
    shared = list(pieces)
    for number, piece in enumerate(pieces):
        if piece.excerpt.holds and piece.task and piece.task.frames:
            before, after = (
                [one for one in near if not one.task] for near in (pieces[:number][-1:], pieces[number + 1 :][:1])
            )
            stood = sum(max(one.exit - handover(one.excerpt)[1], 0) for one in before)
            stood += sum(max(handover(one.excerpt)[0] - one.entry, 0) for one in after)
            shared[number] = replace(piece, linger=max(piece.linger - stood, 2))
    return shared


def piece_of(task: Task | None, excerpt: Excerpt, entry: int, exit_: int, laps: int) -> Piece:
    if excerpt.steady:
        return Piece(excerpt, entry, exit_ + laps * (len(excerpt) - 1), 0, task)
    piece = Piece(excerpt, entry, exit_, laps, task)
    if not (task and excerpt.rest):
        return piece
    lacking = task.frames * excerpt.tempo - len(piece.frames) + 1 if task.frames else task.usual * (not task.hold)
    return replace(piece, linger=max(lacking, 0) * task.stays + task.hold)
