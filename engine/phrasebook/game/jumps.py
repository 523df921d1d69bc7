"""A jump in three parts: up to the top, a loop in the air, and down."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..body.placing import root_track
from ..body.root_motion import travel_on_root
from ..common import PhrasebookError
from ..motion.motion import Motion
from ..motion.sampling import rotations_at, runs
from ..synthesis.results import Source
from ..synthesis.transfer import transfer
from .casting import Cast
from .clips import GameClip
from .contacts import clip_facts
from .laps import Lap
from .loops import make_loop
from .naming import game_name
from .settings import LOCOMOTION
from .transitions import jump, on_its_root

NAMES = ("Jump_Start", "Jump_Loop", "Jump_Land")
_PACKS_NAMES = (("Jump_Start",), ("Jump_Loop", "Jump_Idle", "Jump_Idle_Loop"), ("Jump_Land", "Jump_End"))
_SWAY = 0.12  # of the flight, on each side of its top: the limbs go to and fro through so much of it in the air


def drawn_jump(cast: Cast, take: Callable[[str], Motion]) -> list[GameClip]:
    """A pack's own three parts, if the library has them."""
    held = {game_name(name.rpartition("|")[2]): name for name in cast.index.names}
    clips = [next((held[name] for name in names if name in held), "") for names in _PACKS_NAMES]
    parts = []
    for name, clip in zip(NAMES, clips if all(clips) else ()):
        whole, loop = take(clip), name == NAMES[1]
        made = transfer(
            make_loop(whole, cast.fps).motion if loop else whole, cast.rig.shape.skeleton, cast.fps, plant=False
        )
        source = Source(clip, 0, len(whole))
        motion = travel_on_root(made.motion, cast.rig, loop)
        parts.append(GameClip(name, motion, made.bones, loop, 0, in_place=cast.shot.in_place, sources=(source,)))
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
