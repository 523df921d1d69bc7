"""Work that only fills a panel. It waits until no job is running, and is seen only if it reports progress."""

from collections.abc import Callable
from typing import Any

import bpy

from ..engine import bridge
from . import worker
from .running import INTERRUPTIONS, TICK, Running, busy, redraw
from .worker import Job

Task = Callable[[bpy.types.Scene], Job[None]]
_waiting: list[Task] = []
_current: Running | None = None
_started: Task | None = None  # of which _current is the run


def run_in_background(task: Task) -> None:
    """It is given the scene that is current when its turn comes."""
    if task not in _waiting:
        _waiting.append(task)
    if not bpy.app.timers.is_registered(_take_turn):
        bpy.app.timers.register(_take_turn, first_interval=TICK)


def reporting() -> Running | None:
    """The task that has progress to show, as when the library's index is rebuilt."""
    return _current if _current and not _current.over and _current.doing not in ("", worker.WORKING[1]) else None


def cancel() -> None:
    if reporting():
        _interrupt()
        _waiting.clear()
        worker.stop()


def _take_turn() -> float | None:
    global _current, _started
    if (job := busy()) and not job.gives_way:
        return 10 * TICK
    if not _current or _current.over:
        if not (_waiting and bpy.context.scene):
            return None
        _started = _waiting.pop(0)
        _current = Running(_started(bpy.context.scene), "")
    shown = (_current.share, _current.doing)
    try:
        _current.advance()
    except worker.Stopped:
        _waiting.clear()  # or they would start again what the user has just cancelled
    except Exception as error:
        bridge.explain(error)  # the button that needs this result will say what is wrong
    if _current.over or shown != (_current.share, _current.doing):
        redraw()
    return TICK


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _interrupt(*_: Any) -> None:
    """Undo and loading free what a task refers to, so it starts again."""
    global _current
    if _current and _started and not _current.over:
        _current.job.close()
        run_in_background(_started)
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
