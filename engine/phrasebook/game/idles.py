"""The idle of a locomotion set. Every start, stop, turn and jump meets its stance, so that must be a plain one."""

from dataclasses import replace

from ..common import PhrasebookError
from ..motion import quaternions as quat
from ..synthesis.excerpts import Excerpt
from ..synthesis.results import Generated
from ..synthesis.stillness import unease
from .casting import Cast
from .generating import performed_loop
from .laps import Lap
from .settings import LOCOMOTION


def idle(cast: Cast) -> tuple[Lap, Generated]:
    plan, pool = cast.plan("idle"), cast.pool("idle")
    if not pool[0].own:
        if not (plain := [one for one in pool if is_at_ease(one)]):
            raise PhrasebookError("The library has no plain standing: add a clip of an idle.")
        if (best := min(plain, key=lambda one: one.cost + LOCOMOTION.lopsided * _lopsided(cast, one))).holds:
            pin = int(best.footage.frames.min()), int(best.footage.frames.max()) + 1, False
            plan = replace(plan, steps=(replace(plan.steps[0], pin=pin),))
    made, lap, _ = performed_loop(cast.index, plan, cast.rig, cast.seed, cast.shot)
    return lap, made


def is_at_ease(excerpt: Excerpt, beside: Excerpt | None = None) -> bool:
    """Upright, with the arms down; or not much less so than the motion that it goes with."""
    return bool(unease(excerpt.footage).mean() < LOCOMOTION.unease + (unease(beside.footage).mean() if beside else 0))


def _lopsided(cast: Cast, stance: Excerpt) -> float:
    """Radians: the root of the mean square, over the joints."""
    pose = cast.index.body_motion(stance.key[0], stance.key[0] + 1)
    angles = quat.angle(pose.pose(), pose.mirrored().pose())[0, : len(cast.rig.body)]
    return float((angles**2).mean() ** 0.5)
