"""The one job that is running, and the events that end it."""

import time
from dataclasses import dataclass, field
from typing import Any, cast

import bpy

from .. import engine
from ..scene.sampling import SLICE
from . import worker
from .worker import Job

TICK = 0.01  # seconds between a job's turns
INTERRUPTIONS = (bpy.app.handlers.undo_pre, bpy.app.handlers.redo_pre, bpy.app.handlers.load_pre)


@dataclass
class Running:
    job: Job[str | None]
    doing: str
    gives_way: bool = False  # to the next job, and to saving
    share: float = 0.0
    over: bool = False
    scene: Any = field(default_factory=lambda: bpy.context.scene)

    def advance(self) -> str | None:
        """Until the job waits, has had its time, or ends with a message for the user."""
        deadline = time.perf_counter() + SLICE
        try:
            _ = self.scene and self.scene.name  # raises if it is deleted, where touching its settings would crash
            while (step := next(self.job)) is not None:
                self.share, self.doing = step
                if time.perf_counter() > deadline:
                    break
        except StopIteration as end:
            self.over = True
            return cast(str | None, end.value)
        except BaseException:
            self.over = True
            self.job.close()
            raise
        return None


current: Running | None = None


def busy() -> Running | None:
    return current if current and not current.over else None


def cancel() -> None:
    if running := busy():
        running.over = True
        running.job.close()  # first, since Windows cannot delete the worker's folder while the job has a file open
        if not running.gives_way:
            worker.stop()


def make_way() -> None:
    """Buttons are not greyed meanwhile, since the one under the pointer would stay grey until the pointer moved."""
    if (running := busy()) and not running.gives_way:
        raise engine.PhrasebookError(f'"{running.doing}" is still running: wait for it, or press Esc.')
    cancel()


def redraw() -> None:
    for window in bpy.context.window_manager.windows if bpy.context.window_manager else ():
        for area in window.screen.areas:
            for region in area.regions:
                if region.type == "UI" or area.type in ("DOPESHEET_EDITOR", "NLA_EDITOR"):
                    region.tag_redraw()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _interrupt(*_: Any) -> None:
    """Undo and loading free all that a job refers to."""
    cancel()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_saving(*_: Any) -> None:
    if (running := busy()) and running.gives_way:
        cancel()


def register() -> None:
    for handlers in INTERRUPTIONS:
        handlers.append(_interrupt)
    bpy.app.handlers.save_pre.append(_before_saving)


def unregister() -> None:
    cancel()
    for handlers in INTERRUPTIONS:
        handlers.remove(_interrupt)
    bpy.app.handlers.save_pre.remove(_before_saving)
    worker.stop()
