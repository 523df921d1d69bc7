"""Edits to a move's fields, which wait until the user pauses and are then performed as one change."""

from typing import Any

import bpy

from .running import INTERRUPTIONS, busy

_PAUSE = 0.25  # seconds, so that dragging a number is one change
_asked: dict[int, dict[str, Any]] = {}  # by move: arguments of change_move
_started: dict[int, dict[str, Any]] = {}  # likewise, while the operator runs


def ask(move: int, name: str, value: Any) -> None:
    _asked.setdefault(move, {})[name] = value
    _stop_timer()
    bpy.app.timers.register(_perform, first_interval=_PAUSE)


def asked_of(move: int) -> dict[str, Any]:
    return (_started.get(move, {}) if busy() else {}) | _asked.get(move, {})


def _perform() -> float | None:
    if (job := busy()) and not job.gives_way:
        return _PAUSE
    _started.clear()
    if not _asked:
        return None
    move = next(iter(_asked))
    _started[move] = _asked.pop(move)
    context: Any = bpy.context
    change: Any = bpy.ops.phrasebook.change_move  # type: ignore[attr-defined]
    with context.temp_override(window=context.window or context.window_manager.windows[0]):
        if change.poll():
            change("INVOKE_DEFAULT", True, move=move, **_started[move])
    return _PAUSE


def _stop_timer() -> None:
    if bpy.app.timers.is_registered(_perform):
        bpy.app.timers.unregister(_perform)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _forget(*_: Any) -> None:
    _asked.clear()
    _started.clear()


def register() -> None:
    for handlers in INTERRUPTIONS:
        handlers.append(_forget)


def unregister() -> None:
    _forget()
    _stop_timer()
    for handlers in INTERRUPTIONS:
        handlers.remove(_forget)
