"""Running one job at a time: blocking from a script, and on a timer, with progress and cancel, from the window."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import bpy

from .. import engine
from ..scene.sampling import SLICE
from . import worker
from .worker import Job

_TICK = 0.01  # seconds
_INTERRUPTIONS = (bpy.app.handlers.undo_pre, bpy.app.handlers.redo_pre, bpy.app.handlers.load_pre)


@dataclass
class Running:
    job: Job[Any]
    doing: str
    yields: bool = False  # whether it gives way to the next job, and to saving
    share: float = 0.0
    over: bool = False
    result: Any = None

    def advance(self, seconds: float) -> None:
        """Until the job waits, ends, or has had its time."""
        deadline = time.perf_counter() + seconds
        try:
            while (step := next(self.job)) is not None:
                self.share, self.doing = step
                if time.perf_counter() > deadline:
                    break
        except StopIteration as end:
            self.over, self.result = True, end.value
        except BaseException:
            self.over = True
            raise


current: Running | None = None
_errands: dict[str, Callable[[], Job[Any]]] = {}
_errand: Running | None = None


def busy() -> Running | None:
    return current if current and not current.over else None


def cancel() -> None:
    if running := busy():
        running.over = True
        if not running.yields:
            worker.stop()
        running.job.close()


def _make_way() -> None:
    """Buttons are not greyed meanwhile, since the one under the pointer would stay grey until the pointer moved."""
    if (running := busy()) and not running.yields:
        raise engine.PhrasebookError(f'"{running.doing}" is still running: wait for it, or press Esc.')
    cancel()


def run_errand(name: str, make: Callable[[], Job[Any]]) -> None:
    """Quiet work that only fills a panel. It waits for its turn, and a later one of its name replaces it."""
    _errands[name] = make
    if not bpy.app.timers.is_registered(_do_errands):
        bpy.app.timers.register(_do_errands, first_interval=_TICK)


def sentence(error: Exception) -> str:
    if isinstance(error, engine.PhrasebookError):
        return str(error)
    if isinstance(error, ReferenceError):
        return "Something that Phrasebook was working on has been deleted: try again."
    if isinstance(error, OSError):
        return f"A file could not be read or written ({error}): check the disk, and try again."
    traceback.print_exception(error)
    return f"Phrasebook has a fault of its own ({error!r}): please report it."


def redraw() -> None:
    for window in bpy.context.window_manager.windows if bpy.context.window_manager else ():
        for area in window.screen.areas:
            for region in area.regions:
                if region.type == "UI" or area.type in ("DOPESHEET_EDITOR", "NLA_EDITOR"):
                    region.tag_redraw()


class Operator(bpy.types.Operator):
    """Does `run`, and gives any error to the user as one sentence."""

    bl_options: Any = {"UNDO"}  # noqa: RUF012

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        """Why it cannot run now."""
        return None

    @classmethod
    def poll(cls, context: Any) -> bool:
        if reason := cls.obstacle(context):
            cls.poll_message_set(reason)
        return not reason

    def run(self, context: Any) -> str | None:
        """Gives what to tell the user."""
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        return self._reporting(lambda: _make_way() or self.run(context))  # type: ignore[func-returns-value]

    def _reporting(self, work: Callable[[], str | None]) -> set[Any]:
        try:
            if message := work():
                self.report({"INFO"}, message)
        except Exception as error:
            self.report({"ERROR"}, sentence(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class JobOperator(Operator):
    """Does `job`. Once invoked from the window it runs on a timer, even if a file browser comes between."""

    yields: ClassVar[bool] = False
    _from_window = False

    def job(self, context: Any) -> Job[str | None]:
        raise NotImplementedError

    def ask(self, context: Any) -> set[Any] | None:
        """Opens a dialog or a file browser first, if the job needs one."""
        return None

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self._from_window = True
        return self.ask(context) or self.execute(context)

    def run(self, context: Any) -> str | None:
        running = Running(self.job(context), self.bl_label)
        try:
            while not running.over:
                running.advance(SLICE)
                time.sleep(0.001)
        except KeyboardInterrupt:
            worker.stop()
            raise
        return running.result  # type: ignore[no-any-return]

    def execute(self, context: Any) -> set[Any]:
        global current
        if not self._from_window:
            return super().execute(context)
        if "CANCELLED" in (outcome := self._reporting(_make_way)):
            return outcome
        current = self._running = Running(self.job(context), self.bl_label, self.yields)
        self._timer = context.window_manager.event_timer_add(_TICK, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        running = self._running
        if event.type == "ESC" and event.value == "PRESS" and running is current:
            cancel()
        outcome = {"CANCELLED"}
        if not running.over:
            if event.type != "TIMER":
                return {"PASS_THROUGH"}
            shown = (running.share, running.doing)
            outcome = self._reporting(lambda: running.advance(SLICE) or running.result)  # type: ignore[func-returns-value]
            if not running.over:
                if shown != (running.share, running.doing):
                    context.workspace.status_text_set(f"{running.doing}: {running.share:.0%}. Esc cancels.")
                    redraw()
                return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)
        redraw()
        return outcome if event.type == "ESC" or "FINISHED" in outcome else outcome | {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        if getattr(self, "_running", None):
            if self._running is current:
                cancel()
            context.window_manager.event_timer_remove(self._timer)
            if context.workspace:
                context.workspace.status_text_set(None)


def _do_errands() -> float | None:
    global _errand
    if (running := busy()) and not running.yields:
        return 10 * _TICK
    try:
        if not _errand or _errand.over:
            if not _errands:
                return None
            _errand = Running(_errands.pop(next(iter(_errands)))(), "")
        _errand.advance(SLICE)
    except Exception as error:
        sentence(error)  # the button that needs this result will say what is wrong
    if not _errand or _errand.over:
        redraw()
    return _TICK


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _interrupt(*_: Any) -> None:
    """Undo and loading free all that a job refers to."""
    global _errand
    cancel()
    if _errand:
        _errand.job.close()
    _errand = None


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_saving(*_: Any) -> None:
    if (running := busy()) and running.yields:
        cancel()


def register() -> None:
    for handlers in _INTERRUPTIONS:
        handlers.append(_interrupt)
    bpy.app.handlers.save_pre.append(_before_saving)


def unregister() -> None:
    _interrupt()
    _errands.clear()
    if bpy.app.timers.is_registered(_do_errands):
        bpy.app.timers.unregister(_do_errands)
    for handlers in _INTERRUPTIONS:
        handlers.remove(_interrupt)
    bpy.app.handlers.save_pre.remove(_before_saving)
    worker.stop()
