"""Changing the moves of a loop."""

from collections.abc import Sequence
from dataclasses import replace

from ..body.rig import Rig
from ..index.index import Index
from ..plan.plan import Plan
from ..synthesis.edits import Edit
from ..synthesis.results import Cue, Generated
from ..synthesis.revising import revise
from ..synthesis.settings import Shot
from .generating import loop_of_plan


def revise_loop(index: Index, made: Generated, cues: Sequence[Cue], rig: Rig, shot: Shot) -> Generated:
    """One that keeps none of its moves is made anew, so that a walk is still one even cycle."""
    edit = Edit(index, made, cues, shot := replace(shot, fps=made.motion.fps, in_place=made.in_place))
    if (any(move.kept for move in edit.moves) and len(made.spans) > 1) or edit.is_idle:
        return revise(index, made, cues, rig, shot)
    same = all(move.redone for move in edit.moves) and len(cues) == len(made.spans)
    seconds = edit.steps[-1].arrives or ((len(made.motion) - 1) / made.motion.fps if same else None)
    plan, seed = Plan(tuple(replace(step, arrives=None) for step in edit.steps)), cues[0].seed
    new = loop_of_plan(index, plan, rig, made.seed if seed is None else seed, replace(shot, seconds=seconds, loop=True))
    return replace(new, cues=tuple(move.cue_at(n, shot, new.seed) for n, move in enumerate(edit.moves)))
