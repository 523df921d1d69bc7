"""Going on until a path ends."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..common import PhrasebookError
from ..plan.plan import Step
from .approach import OutOfTimeError
from .lineup import has_open_distance
from .performing import Performance, Performer
from .scheduling import Schedule
from .settling import Course, Stance
from .steering import Path, distance_travelled


def to_the_end(performer: Performer, steps: Sequence[Step], schedule: Schedule, path: Path) -> Performance:
    """With the moves that travel going on until the path ends, unless the sentence says how far or how long."""
    first = performer.perform(steps, Schedule())
    places = Course(first, Stance(0j, 0)).traced()[0]
    ways = {
        piece.task.span: float(abs(np.diff(places[list(first.made.travel(number))])[0]))
        for number, piece in enumerate(first.made.pieces)
        if piece.task and has_open_distance(piece.task) and not steps[piece.task.span].seconds
    }
    if not ways:
        return performer.perform(steps, schedule)
    short = path.length - distance_travelled(first.made.track.performed(0, np.zeros(3)))
    scale = max(1 + short / sum(ways.values()), 0.05) / performer.metre
    longer = [replace(step, distance=scale * ways[n]) if n in ways else step for n, step in enumerate(steps)]
    try:
        return performer.perform(longer, schedule)
    except PhrasebookError as error:
        if not schedule.pins:
            raise
        performer.failed.clear()
        raise OutOfTimeError(
            "Reaching the path's end", len(performer.perform(longer, Schedule()).made.track) / FPS
        ) from error
