"""From words to motion on a rig."""

from collections.abc import Sequence
from dataclasses import replace

from ..body.body import FPS
from ..body.rig import Rig
from ..common import PhrasebookError
from ..index.index import Index
from ..plan.plan import Plan, Step
from .cues import cue_of, performances
from .marks import has_mark
from .method import METHOD, Method
from .production import Production, check_frames, with_root_motion
from .results import Generated
from .settings import Shot
from .understanding import plan_for


def generate(index: Index, text: str, rig: Rig, seed: int, shot: Shot, method: Method = METHOD) -> Generated:
    return perform_plan(index, plan_for(index, text, shot).strictly(), rig, seed, shot, method)


def perform_plan(index: Index, plan: Plan, rig: Rig, seed: int, shot: Shot, method: Method = METHOD) -> Generated:
    steps = performances(plan.steps)
    check_shot(shot, steps, rig)
    made = Production.of(index, steps, rig, shot, method).perform(steps, seed, shot)
    ends = [*(shot.starts or [None] * len(steps))[1:], shot.seconds]
    timed = (step if end is None else replace(step, arrives=end) for step, end in zip(steps, ends))
    return replace(
        with_root_motion(made, rig, shot),
        notes=(*plan.doubts, *made.notes),
        cues=tuple(cue_of(step, shot, seed, number) for number, step in enumerate(timed)),
    )


def check_shot(shot: Shot, steps: Sequence[Step], rig: Rig) -> None:
    planned = max(sum(step.seconds or 0 for step in steps), *(step.arrives or 0 for step in steps))
    check_frames(shot.seconds or (shot.starts[-1] if shot.starts else planned), shot.fps or FPS)
    if shot.starts and len(shot.starts) != len(steps):
        raise PhrasebookError(f"There are {len(shot.starts)} start times for {len(steps)} moves: give one for each.")
    if shot.seconds and shot.seconds * FPS < 5 * len(steps):
        raise PhrasebookError(f"{shot.seconds:g} seconds are too few for these moves: allow more time.")
    if shot.after is not None and not (len(shot.after) and shot.after.skeleton.names == rig.shape.skeleton.names):
        raise PhrasebookError("The motion to carry on from is not on the rig's skeleton: give one that is.")
    if (shot.to is not None or shot.facing is not None) and has_mark(steps[-1]):
        raise PhrasebookError(f'"{steps[-1].word}" has a mark in the words, and another besides: keep one.')
