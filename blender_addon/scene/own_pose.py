"""The pose that an armature had before Phrasebook's keys moved it, which it gets back when they stop playing.

Blender leaves a channel where the last action put it. An action with no keys on the root would play far from home.
"""

from contextlib import suppress
from typing import Any, cast

import bpy

from ..arrays import np
from .armatures import active_armature
from .curves import AT_REST, curves_of, live_strips, slots_in, write_curves
from .notes import can_keep_notes, read_notes, write_notes
from .source import active_action

_AT_REST_WITHIN = 1e-4


def own_pose(obj: bpy.types.Object) -> dict[str, list[float]]:
    """By data path. Empty unless keys of Phrasebook's are playing."""
    pose: dict[str, list[float]] = read_notes(obj).get("own_pose", {})
    return pose


def note_own_pose(obj: bpy.types.Object, actions: list[bpy.types.Action]) -> None:
    """Of the channels that these are about to move."""
    if (pose := _pose_under(obj, actions)) and can_keep_notes(obj):
        write_notes(obj, own_pose=own_pose(obj) | pose)


def held_pose(
    obj: bpy.types.Object, action: bpy.types.Action, beneath: list[bpy.types.Action], frame: float
) -> bpy.types.Action | None:
    """A new action, for the channels that it moves and those beneath it do not. The NLA would put them at rest."""
    keyed, curves = _channels(beneath), {}
    for path, values in _pose_under(obj, [action]).items():
        for index, (value, rest) in enumerate(zip(values, AT_REST.get(path.rpartition(".")[2], ()))):
            if (path, index) not in keyed and abs(value - rest) > _AT_REST_WITHIN:
                curves[path, index, ""] = np.full(2, value)
    if not (curves and beneath):
        return None
    held = bpy.data.actions.new("Held Pose")
    for _ in write_curves(held, obj.name, np.array([frame, frame + 1]), curves):
        pass
    return held


def take_own_pose(obj: bpy.types.Object) -> None:
    for path, values in own_pose(obj).items():
        with suppress(ValueError, TypeError):  # the bone has gone
            cast(Any, obj.path_resolve(path))[:] = values


def _channels(actions: list[bpy.types.Action]) -> set[tuple[str, int]]:
    curves = (curve for action in set(actions) for slot in slots_in(action) for curve in curves_of(action, slot))
    return {(curve.data_path, curve.array_index) for curve in curves}


def _pose_under(obj: bpy.types.Object, actions: list[bpy.types.Action]) -> dict[str, list[float]]:
    pose, noted = {}, own_pose(obj)
    for path in sorted({path for path, _ in _channels(actions)}):
        with suppress(ValueError, TypeError):  # a bone that this rig lacks, or a lone number
            pose[path] = noted.get(path) or [float(value) for value in cast(Any, obj.path_resolve(path))]
    return pose


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _before_playing(scene: bpy.types.Scene, *_: Any) -> None:
    obj = active_armature(bpy.context) if scene == bpy.context.scene else None
    if not (obj and can_keep_notes(obj)):
        return
    playing = [active_action(obj), *(strip.action for strip in live_strips(obj))]
    made = [action for action in playing if action and read_notes(action).get("made")]
    if made and not own_pose(obj):
        note_own_pose(obj, made)
    elif own_pose(obj) and not made:
        take_own_pose(obj)
        write_notes(obj, own_pose=None)


_HANDLERS: tuple[Any, ...] = (bpy.app.handlers.depsgraph_update_pre, bpy.app.handlers.frame_change_pre)


def register() -> None:
    for handlers in _HANDLERS:
        handlers.append(_before_playing)


def unregister() -> None:
    for handlers in _HANDLERS:
        handlers.remove(_before_playing)
