"""What all operators share: a reason for each greyed button, errors as one sentence, and running a job."""

import secrets
import time
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import bpy

from ..engine import bridge
from ..jobs import running, worker
from ..jobs.running import Running
from ..jobs.worker import Job
from ..scene import view
from ..scene.anchors import forget

_POLLING = 0.0005  # seconds between a script's looks for the worker's answer


def _prepare(context: Any) -> None:
    """A script can edit keys without Blender telling anyone, so nothing that drawing remembers is trusted."""
    running.make_way()
    forget()
    view.catch_up(context)


class Operator(bpy.types.Operator):
    """Does `run`."""

    bl_options: Any = {"UNDO"}  # noqa: RUF012
    described_by: ClassVar[str] = ""  # an enum property, each of whose values has a button and a tooltip of its own

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        """Why it cannot run now."""
        return None

    def run(self, context: Any) -> str | None:
        """Gives what to tell the user."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        if reason := cls.obstacle(context):
            cls.poll_message_set(reason)
        return not reason

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if not cls.described_by:
            return cls.bl_description
        items = properties.bl_rna.properties[cls.described_by].enum_items
        return str(items[getattr(properties, cls.described_by)].description)

    def execute(self, context: Any) -> set[Any]:
        def work() -> str | None:
            _prepare(context)
            return self.run(context)

        return self._reporting(work)

    def _reporting(self, work: Callable[[], str | None]) -> set[Any]:
        try:
            message = work()
        except ReferenceError:
            self.report({"ERROR"}, "Something that Phrasebook was working on has been deleted: try again.")
            return {"CANCELLED"}
        except Exception as error:
            self.report({"ERROR"}, bridge.explain(error))
            return {"CANCELLED"}
        if message:
            self.report({"INFO"}, message)
        return {"FINISHED"}


class JobOperator(Operator):
    """Does `job`: blocking from a script, and on a timer once invoked from the window, even after a file browser."""

    browses: ClassVar[bool] = False  # whether a file browser comes first
    gives_way: ClassVar[bool] = False
    _from_window = False

    def job(self, context: Any) -> Job[str | None]:
        raise NotImplementedError

    def ask(self, context: Any) -> set[Any] | None:
        """Opens a dialog first, if the job needs one."""
        return None

    def warn_scripts(self, lines: Iterable[str]) -> None:
        """Of what the panel shows, which a script cannot see."""
        for line in () if self._from_window else filter(None, lines):
            self.report({"WARNING"}, line)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self._from_window = True
        if self.browses:
            context.window_manager.fileselect_add(self)
            return {"RUNNING_MODAL"}
        return self.ask(context) or self.execute(context)

    def run(self, context: Any) -> str | None:
        job = Running(self.job(context), self.bl_label)
        try:
            message = job.advance()
            while not job.over:
                time.sleep(_POLLING)
                message = job.advance()
        except KeyboardInterrupt:
            worker.stop()
            raise
        return message

    def execute(self, context: Any) -> set[Any]:
        if not self._from_window:
            return super().execute(context)
        if "CANCELLED" in (outcome := self._reporting(lambda: _prepare(context))):
            return outcome
        running.current = self._running = Running(self.job(context), self.bl_label, self.gives_way)
        self._timer = context.window_manager.event_timer_add(running.TICK, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        job, outcome = self._running, {"CANCELLED"}
        if event.type == "ESC" and event.value == "PRESS" and job is running.current:
            running.cancel()
        if event.type == "TIMER" and not job.over:
            shown = (job.share, job.doing)
            outcome = self._reporting(job.advance)
            if shown != (job.share, job.doing):
                context.workspace.status_text_set(f"{job.doing}: {job.share:.0%}. Esc cancels.")
                running.redraw()
        if not job.over:
            return {"PASS_THROUGH"}
        self._tidy(context)
        running.redraw()
        return outcome if event.type == "ESC" or "FINISHED" in outcome else outcome | {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        if getattr(self, "_running", None):
            if self._running is running.current:
                running.cancel()
            self._tidy(context)

    def _tidy(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)


def seed_or_new(given: int = -1) -> int:
    """Below 0, none has been given."""
    return secrets.randbelow(1_000_000) if given < 0 else given
