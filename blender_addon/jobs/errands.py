"""Quiet work that only fills a panel. It waits until no job is running."""

from collections.abc import Callable
from typing import Any

import bpy

from .. import engine
from .running import INTERRUPTIONS, TICK, Running, busy, redraw
from .worker import Job

Errand = Callable[[bpy.types.Scene], Job[None]]
_waiting: list[Errand] = []
_current: Running | None = None


def run_errand(errand: Errand) -> None:
    """It is given the scene that is current when its turn comes."""
    if errand not in _waiting:
        _waiting.append(errand)
    if not bpy.app.timers.is_registered(_take_turn):
        bpy.app.timers.register(_take_turn, first_interval=TICK)


def _take_turn() -> float | None:
    global _current
    if (job := busy()) and not job.gives_way:
        return 10 * TICK
    if not _current or _current.over:
        if not (_waiting and bpy.context.scene):
            return None
        _current = Running(_waiting.pop(0)(bpy.context.scene), "")
    try:
        _current.advance()
    except Exception as error:
        engine.explain(error)  # the button that needs this result will say what is wrong
    if _current.over:
        redraw()
    return TICK


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _interrupt(*_: Any) -> None:
    global _current
    if _current:
        _current.job.close()
    _current = None


def register() -> None:
    for handlers in INTERRUPTIONS:
        handlers.append(_interrupt)


def unregister() -> None:
    _interrupt()
    _waiting.clear()
    if bpy.app.timers.is_registered(_take_turn):
        bpy.app.timers.unregister(_take_turn)
    for handlers in INTERRUPTIONS:
        handlers.remove(_interrupt)
