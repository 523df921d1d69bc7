"""Between a plan's steps, and the cues by which a user changes them."""

import itertools
import math
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from ..common import PhrasebookError
from ..index.index import Index
from ..language.limits import MAX_SECONDS, SHORTEST_SECONDS
from ..meaning.lexicon import lineage
from ..plan.lines import with_places, with_seconds
from ..plan.plan import Place, Step
from .marks import goal_of, is_a_stride
from .results import Cue, Source
from .settings import Point, Shot
from .tasks import single_steps
from .understanding import plan_for

_LEAST_PINNED = 6  # Body frames


def performances(steps: Sequence[Step]) -> list[Step]:
    """A step for each. Of several, the first makes for the mark, and the last has the time."""
    singles = []
    for step in steps:
        each = single_steps([step])
        if len(each) == 1:
            singles += _by_goal(step) or each
            continue
        for number, one in enumerate(each):
            one = one if number + 1 == len(each) else replace(one, arrives=None)
            places = () if number else one.places
            line = with_places(one if one.seconds else replace(one, count=None), places).line
            singles.append(replace(one, places=places, line=line))
    return singles


def _by_goal(step: Step) -> list[Step]:
    """ "Walk through Door to Chair" is two walks, so that there can be a turn between them."""
    ends = [number + 1 for number, place in enumerate(step.places) if place.relation in ("to", "on", "through")][:-1]
    if not ends or not is_a_stride(step) or step.distance or step.seconds or step.steps:
        return []
    *earlier, last = (with_places(step, step.places[a:b]) for a, b in itertools.pairwise([0, *ends, None]))
    return [*(replace(one, arrives=None) for one in earlier), last]


def cue_of(step: Step, shot: Shot, seed: int, number: int) -> Cue:
    mark = _main_place(step)
    return Cue(
        step.line,
        mark.prop if mark else "",
        arrives=step.arrives,
        seed=seed,
        number=number,
        digest=digest_of(step, shot),
    )


def digest_of(step: Step, shot: Shot) -> int:
    """Of all in the scene that the step depends on, whatever it is called."""
    floor, props = _digests(shot)
    solids = sorted(props[name] for name, prop in shot.props.items() if prop.surface is not None)
    return (
        zlib.crc32(repr([*(props[one.prop] for one in step.places), solids]).encode(), floor) if step.places else floor
    )


@lru_cache(maxsize=1)
def _digests(shot: Shot) -> tuple[int, dict[str, int]]:
    """Of its path and ground, and of each prop."""

    def digest(*parts: Point | None) -> int:
        arrays = (np.ascontiguousarray(part, np.float32) for part in parts if part is not None)
        return reduce(lambda so_far, array: zlib.crc32(array.data, so_far), arrays, 0)

    props = {name: digest(prop.place, prop.front, prop.surface) for name, prop in shot.props.items()}
    return digest(shot.path, shot.ground), props


def steps_of(index: Index, cue: Cue, shot: Shot, unmarked: bool) -> list[Step]:
    """Its mark, times and pin are those of the last move in its words. If it is `unmarked`, that loses its own."""
    for time in (time for time in (cue.arrives, cue.seconds) if time is not None):
        if not (math.isfinite(time) and SHORTEST_SECONDS <= time <= MAX_SECONDS):
            raise PhrasebookError(
                f'The times of "{cue.words}" must lie from {SHORTEST_SECONDS} seconds after the start '
                f"to the limit of {MAX_SECONDS // 60} minutes: correct them."
            )
    if cue.mark and cue.mark not in shot.props:
        raise PhrasebookError(
            f'There is no object called "{cue.mark}" for "{cue.words}" to go to: choose another mark.'
        )
    *earlier, step = performances(plan_for(index, cue.words, shot).strictly().steps)
    if cue.mark and cue.mark not in (place.prop for place in step.places):
        step = _with_mark(step, cue.mark)
    if unmarked:
        step = with_places(step, [place for place in step.places if place.relation == "from"])
    if cue.seconds is not None:
        step = replace(with_seconds(step, cue.seconds), line=step.line)
    arrives = step.arrives if cue.arrives is None else cue.arrives
    pin = _pinned(index, cue.pin) if cue.pin else None
    return [
        *earlier,
        replace(step, arrives=arrives, pin=pin, faces_as_mark=cue.faces_as_mark and bool(_main_place(step))),
    ]


def _main_place(step: Step) -> Place | None:
    return goal_of(step) or next((place for place in reversed(step.places) if place.relation != "from"), None)


def _with_mark(step: Step, prop: str) -> Step:
    if main := _main_place(step):
        return with_places(step, [Place(one.relation, prop) if one == main else one for one in step.places])
    if "turn" in lineage(step.move) and step.usual_angle:
        return with_places(replace(step, angle=None, usual_angle=False, either_way=False), [Place("facing", prop)])
    return with_places(step, [*step.places, Place("on" if "sit" in lineage(step.move) else "to", prop)])


def _pinned(index: Index, source: Source) -> tuple[int, int, bool]:
    if source.clip not in index.names:
        raise PhrasebookError(f'The library no longer has "{source.clip}", to which a move is pinned: unpin it.')
    clip = index.names.index(source.clip)
    start, end = (int(index.starts[clip]) + index.clock(clip).in_body(frame) for frame in (source.start, source.end))
    if end - start < _LEAST_PINNED:
        raise PhrasebookError(f'The pinned frames of "{source.clip}" are too few to perform: pin a longer result.')
    return start, end, source.mirrored
