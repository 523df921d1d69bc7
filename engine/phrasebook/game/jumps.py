"""A jump in three parts: up to the top, a loop in the air, and down."""

from dataclasses import replace

import numpy as np

from ..body.placing import root_track
from ..common import PhrasebookError
from ..motion.sampling import rotations_at, runs
from ..plan.plan import Plan, Step
from ..synthesis.generate import perform_plan
from ..synthesis.wants import Want
from .casting import Cast
from .clips import GameClip
from .contacts import clip_facts
from .generating import loop_of_plan
from .laps import Lap
from .settings import LOCOMOTION
from .transitions import jump, on_its_root

NAMES = ("Jump_Start", "Jump_Loop", "Jump_Land")
_SWAY = 0.12  # of the flight, on each side of its top: the limbs go to and fro through so much of it in the air


def drawn_jump(cast: Cast) -> list[GameClip]:
    """A pack's own three parts, if the library has them."""
    suite = cast.performer().repertoire.pack.suite(Want(Step("jump", "jump"), "act"))
    parts = []
    for name, (excerpt, *_) in zip(NAMES, suite if suite and all(suite) else ()):
        clip, loop = cast.index.in_take(*excerpt.key)[0], name == NAMES[1]
        plan, shot = Plan((Step("", clip, clip=clip),)), replace(cast.shot, loop=loop)
        made = (loop_of_plan if loop else perform_plan)(cast.index, plan, cast.rig, cast.seed, shot)
        parts.append(GameClip(name, made.motion, made.bones, loop, 0, 0, 0, shot.in_place, made.sources[0], made.notes))
    return parts


def cut_jump(cast: Cast, idle: Lap) -> list[GameClip]:
    """One jump from the idle's pose back to it, cut at its top."""
    made = jump(cast, idle)
    motion = on_its_root(cast, made)
    aloft = np.ones(len(motion), bool)
    for contact in clip_facts(motion).contacts:
        aloft[contact.down : contact.up + 1] = False
    top = int(root_track(motion, cast.rig)[1][:, 1].argmax())
    if not (flights := [end - start for start, end in runs(aloft).tolist() if start <= top < end]):
        raise PhrasebookError("The library has no jump that leaves the ground: add a clip of one.")
    frames = max(round(LOCOMOTION.in_the_air * cast.fps), 2)
    sway = top + _SWAY * flights[0] * np.sin(2 * np.pi * np.arange(frames + 1) / frames)
    air = replace(motion.picked([top] * (frames + 1)), rotations=rotations_at(motion.rotations, sway))
    return [
        GameClip(name, part, made.bones, name == NAMES[1], 0, 0, 0, cast.shot.in_place, made.sources, made.notes)
        for name, part in zip(NAMES, (motion[: top + 1], air, motion[top:]))
    ]
