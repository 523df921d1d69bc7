"""Performing one move of a generated motion anew."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.placing import in_place, root_track, starting_at
from ..body.rig import Rig
from ..common import PhrasebookError, Span
from ..index.index import Index
from ..motion.motion import Motion
from .crediting import notes_on, sources_of
from .finishing import eased_from, on_rig
from .generate import edge_of, metre_of
from .method import METHOD
from .performing import Performer
from .planting import planted
from .repertoire import Repertoire
from .results import Generated
from .scheduling import Schedule
from .steering import ending_at
from .tasks import single_steps
from .understanding import plan_of

_IN_REACH = 0.1  # leg lengths: a new move that ends further from the old one's end takes the rest along
_SAME_HEADING = 0.25  # radians, likewise


def regenerate(index: Index, made: Generated, number: int, rig: Rig, seed: int, variety: float) -> Generated:
    """The frames before the move are untouched. Those after it keep their poses, and their place if it is in reach."""
    old, spans = made.motion, made.spans
    if not 0 <= number < len(spans):
        raise PhrasebookError(f"There is no move {number} in a motion of {len(spans)}: count from 0.")
    pinned = (number > 0 or made.loop, number + 1 < len(spans) or made.loop)
    first = spans[number - 1].end - 1 if number else 0
    last = spans[number + 1].start if number + 1 < len(spans) else len(old) - 1
    before, after = edge_of(old[: first + 1], rig, at_end=True), edge_of(old[last:], rig, at_end=False)
    step = replace(single_steps(plan_of(index, made.phrases[number], old.fps).steps)[0], seconds=None)
    count = max(round((last - first) * FPS / old.fps), 8) + 1
    opening, close = (edge if pin else None for edge, pin in zip((before, after), pinned))
    repertoire = Repertoire.of(index, METHOD)
    performer = Performer(repertoire, rig, metre_of(rig, made.metre), variety, seed % 2**64, opening, close)
    performance = performer.perform([step], Schedule({1: count - 1}))
    body = performance.made.track.performed(before.heading[-1], before.root[-1])
    body = planted(ending_at(body, after.heading[0], after.root[0]) if pinned[1] and not made.in_place else body, rig)
    times = np.linspace(0, count - 1, last - first + 1)
    middle, bones = on_rig(body, rig, times, old.fps)
    middle, tail = in_place(middle, rig) if made.in_place else middle, old[last:]
    # Bones that the new performance leaves alone go on as they were.
    kept = ~np.isin(old.skeleton.names, bones)
    middle = replace(middle, rotations=np.where(kept[:, None], old.rotations[first : last + 1], middle.rotations))
    if pinned[0]:
        middle = eased_from(middle, old[first : first + 1])
    if pinned[1]:
        (heading, position), (old_heading, old_position) = root_track(middle[-1:], rig), root_track(tail[:1], rig)
        strayed = np.linalg.norm((position - old_position)[0, ::2]) > _IN_REACH
        if strayed or np.cos(heading[0] - old_heading[0]) < np.cos(_SAME_HEADING):
            tail = starting_at(tail, rig, heading[0], position[0])
        middle = eased_from(middle, tail[:1], at_end=True)
    motion = Motion.joined([old[:first], middle, tail[1:]])
    start, end = (first + np.searchsorted(times, performance.made.spans[0] - 1e-6)).tolist()
    start = max(start, spans[number - 1].end) if number else start
    span = Span(spans[number].word, start, max(end + (number + 1 == len(spans) and end == last), start + 1))
    sources = list(made.sources or [()] * len(spans))
    sources[number] = sources_of(repertoire, performance)[0]
    return replace(
        made,
        symbols=[],
        motion=motion,
        spans=[*spans[:number], span, *spans[number + 1 :]],
        seed=seed,
        notes=notes_on(repertoire, performance),
        sources=tuple(sources),
    )
