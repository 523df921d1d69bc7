"""Sharing out the time between a shot's markers, or that of the whole, among the steps that it holds."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..body.body import FPS
from ..common import Array, PhrasebookError
from ..plan.plan import Step
from .assembly import Assembly

_LEAST = 6  # frames of a move


@dataclass(frozen=True)
class Schedule:
    """`pins` has the frame at which a step starts, or for the number after the last, at which the whole ends."""

    pins: Mapping[int, int] = field(default_factory=dict)

    def _parts(self, steps: Sequence[Step]) -> Iterator[tuple[Array, int]]:
        """For each two pins: the places in Assembly.lengths of all that lies between them, and its frames."""
        pins = {0: 0} | {2 * number + 1: frame for number, frame in sorted(self.pins.items()) if number}
        for (first, start), (last, end) in itertools.pairwise(pins.items()):
            if sum((step.seconds or 0) * FPS for step in steps[first // 2 : last // 2]) > end - start + 1:
                raise PhrasebookError("The sentence's own durations exceed the time that it is given: shorten them.")
            yield np.arange(first, last), end - start

    def shared_out(self, steps: Sequence[Step], made: Assembly) -> list[Step]:
        """Time goes to the steps that can go on, and else to all alike."""
        lengths, shared = made.lengths, list(steps)
        going_on = {
            p.task.span
            for p in made.pieces
            if p.task and (p.excerpt.cycle or p.excerpt.holds or p.excerpt.closing.is_down)
        }
        travelling = {piece.task.span for piece in made.pieces if piece.task and piece.task.travels}
        for places, frames in self._parts(steps):
            inside = (places[places % 2 == 1] // 2).tolist()
            free = [n for n in inside if not steps[n].seconds] or inside
            cyclic = [n for n in free if n in going_on and not (steps[n].distance or steps[n].steps or steps[n].count)]
            spare = frames - lengths[places].sum()
            strides = [n for n in free if n in travelling]  # whose pace can change
            options = (these for these in (cyclic, strides) if these and spare > -0.7 * lengths[1::2][these].sum())
            pliable = next(options, free)
            for n in pliable:
                own = max(lengths[2 * n + 1] * (1 + spare / max(lengths[1::2][pliable].sum(), 1)), _LEAST)
                shared[n] = replace(steps[n], seconds=float(own / FPS))
        return shared

    def lengths(self, steps: Sequence[Step], made: Assembly) -> tuple[list[int | None], list[int | None]]:
        """In frames, of each span and of what lies before, between and after them. None is as it comes."""
        natural, wanted = made.lengths, np.zeros(2 * len(steps) + 1, int)
        for n, step in enumerate(steps):
            tasks = [piece.task for piece in made.pieces if piece.task and piece.task.span == n] if step.speed else []
            seconds = step.seconds + (step.hold or 0) if step.seconds else sum(task.frames or 0 for task in tasks) / FPS
            wanted[2 * n + 1] = round(seconds * FPS)
        for places, frames in self._parts(steps):
            free = places[wanted[places] == 0]
            if natural[free].sum() < _LEAST:
                free = places
            left = max(frames - wanted[np.setdiff1d(places, free)].sum(), 0)
            wanted[free] = np.diff(np.round(np.r_[0, natural[free].cumsum()] * left / max(natural[free].sum(), 1)))
        return [int(n) or None for n in wanted[1::2]], [int(n) or None for n in wanted[::2]]
