"""Keeping the markers, the strips and the list true while the user works."""

from typing import Any

import bpy

from . import view
from .anchors import forget
from .armatures import active_armature
from .curves import live_strips
from .markers import forget_take, notice_take
from .older_notes import update_file
from .source import active_action

_SUBSCRIBER = object()
_PAUSE = 0.2  # seconds between an edit and the view's catching up
_DRAGS = ("TRANSFORM_OT", "NLA_OT", "ACTION_OT", "GRAPH_OT", "MARKER_OT")


def _action_changed() -> None:
    obj, scene = active_armature(bpy.context), bpy.context.scene
    if obj and scene and active_action(obj) and not obj.library:
        view.refresh(bpy.context)


def _catch_up() -> float | None:
    """Not during a drag, which holds on to the strips and the markers."""
    windows = bpy.context.window_manager.windows if bpy.context.window_manager else ()
    if any(operator.bl_idname.startswith(_DRAGS) for window in windows for operator in window.modal_operators):
        return _PAUSE
    view.catch_up(bpy.context)
    return None


def _catch_up_soon() -> None:
    if bpy.app.background:  # no timer will fire. The strips wait for an operator, since an exporter may be using them
        view.catch_up(bpy.context, strips=False)
    elif not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up, first_interval=_PAUSE)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _updated(scene: bpy.types.Scene, graph: bpy.types.Depsgraph) -> None:
    if scene != bpy.context.scene:
        return
    notice_take(bpy.context)
    obj = active_armature(bpy.context)
    # Moving a strip counts as a change to its object, but so does every move of a bone.
    may_be_strips = obj and live_strips(obj) and any(u.id and u.id.original == obj for u in graph.updates)
    if graph.id_type_updated("ACTION") or may_be_strips:
        forget()
        _catch_up_soon()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _undone(*_: Any) -> None:
    forget()
    forget_take()
    notice_take(bpy.context)
    _catch_up_soon()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _loaded(*_: Any) -> None:
    _subscribe()
    update_file()
    _undone()


def _subscribe() -> None:
    """The view follows the action that the user picks. Loading a file ends every subscription."""
    bpy.msgbus.clear_by_owner(_SUBSCRIBER)
    key: Any
    for key in (
        (bpy.types.AnimData, "action"),
        (bpy.types.SpaceDopeSheetEditor, "action"),
        (bpy.types.LayerObjects, "active"),
    ):
        if key[1] in key[0].bl_rna.properties:
            bpy.msgbus.subscribe_rna(key=key, owner=_SUBSCRIBER, args=(), notify=_action_changed)


_HANDLERS: tuple[tuple[Any, Any], ...] = (
    (bpy.app.handlers.load_post, _loaded),
    (bpy.app.handlers.depsgraph_update_post, _updated),
    (bpy.app.handlers.undo_post, _undone),
    (bpy.app.handlers.redo_post, _undone),
)


def register() -> None:
    _subscribe()
    for handlers, handler in _HANDLERS:
        handlers.append(handler)
    # The open file cannot be read while an add-on is being enabled.
    bpy.app.timers.register(update_file, first_interval=_PAUSE)


def unregister() -> None:
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
    for timer in (_catch_up, update_file):
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
    bpy.msgbus.clear_by_owner(_SUBSCRIBER)
