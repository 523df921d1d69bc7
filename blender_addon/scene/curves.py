"""F-curves, in Blender with slots and without."""

from collections.abc import Iterator
from typing import Any, cast

import bpy

from ..arrays import Array, np

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
AT_REST = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}
_LINEAR = 1  # Blender's number for this interpolation
_KEYS_PER_EVALUATION = 6  # that can be fetched in the same time
_SAME_FRAME = 1e-2
_SAME_VALUE = 2e-6


def slot_played_by(user: Any) -> str:
    """Of animation data or of a strip."""
    return str(user.action_slot.identifier) if HAS_SLOTS and user and user.action_slot else ""


def slot_of(obj: bpy.types.Object) -> str:
    return slot_played_by(obj.animation_data)


def live_strips(obj: bpy.types.Object) -> list[bpy.types.NlaStrip]:
    data = obj.animation_data
    tracks = list(data.nla_tracks) if data and data.use_nla else []
    tracks = [track for track in tracks if track.is_solo] or [track for track in tracks if not track.mute]
    return [strip for track in tracks for strip in track.strips if not strip.mute]


def slots_in(action: bpy.types.Action) -> list[str]:
    return [slot.identifier for slot in action.slots] if HAS_SLOTS else [""]


def name_of(action: bpy.types.Action, slot: str) -> str:
    """With the slot's name where there are several. Its identifier starts with two letters for its type."""
    return f"{action.name} {slot[2:]}" if len(slots_in(action)) > 1 else action.name


def curves_of(action: bpy.types.Action, slot: str) -> list[bpy.types.FCurve]:
    return [curve for holder in _holders(action, slot) for curve in holder.fcurves]


def curve_at(action: bpy.types.Action, slot: str, path: str, index: int) -> bpy.types.FCurve | None:
    """A job looks a curve up again after each yield, since touching a deleted one crashes Blender."""
    return next((curve for holder in _holders(action, slot) if (curve := holder.fcurves.find(path, index=index))), None)


def _holders(action: Any, slot: str) -> list[Any]:
    if not HAS_SLOTS:
        return [action]
    strips = [strip for layer in action.layers for strip in layer.strips]
    return [bag for strip in strips for bag in strip.channelbags if bag.slot.identifier == slot]


def play(user: Any, action: bpy.types.Action | None, slot: str = "") -> None:
    """Gives an action to animation data or to a strip, with that slot or else its first."""
    user.action = action
    if HAS_SLOTS and action and action.slots:
        user.action_slot = next((its for its in action.slots if its.identifier == slot), action.slots[0])


def bone_path(bone: str, channel: str) -> str:
    """With no bone, the object's own channel."""
    return f'pose.bones["{bpy.utils.escape_identifier(bone)}"].{channel}' if bone else channel


def bone_of(curve: bpy.types.FCurve) -> str | None:
    """The bone that a curve animates."""
    opening, _, rest = curve.data_path.partition('pose.bones["')
    if opening or not rest:
        return None
    end = 0
    while end < len(rest) and rest[end] != '"':
        end += 2 if rest[end] == "\\" else 1
    return str(bpy.utils.unescape_identifier(rest[:end]))


def key_frames(curve: bpy.types.FCurve) -> Array:
    """(keys, 2): frames and values."""
    keys = np.empty((len(curve.keyframe_points), 2), np.float32)
    curve.keyframe_points.foreach_get("co", keys.ravel())
    return keys


def values_at(curve: bpy.types.FCurve, frames: Array) -> Array:
    """Straight from the keys where there is one on each frame, unless so few are wanted that evaluating is faster."""
    if 0 < len(curve.keyframe_points) < _KEYS_PER_EVALUATION * len(frames) and not curve.modifiers:
        keys = key_frames(curve)
        at = np.searchsorted(keys[:-1, 0], frames - _SAME_FRAME)
        if _is_held(curve, keys) or np.abs(keys[at, 0] - frames).max() < _SAME_FRAME:
            return np.asarray(keys[at, 1])
    return np.array([curve.evaluate(frame) for frame in frames.tolist()], np.float32)


def _is_held(curve: bpy.types.FCurve, keys: Array) -> bool:
    level = len(keys) == 2 and abs(keys[0, 1] - keys[1, 1]) < _SAME_VALUE
    return len(keys) == 1 or (level and curve.keyframe_points[0].interpolation == "LINEAR")


def write_curves(
    action: bpy.types.Action, owner: str, frames: Array, values: dict[tuple[str, int, str], Array]
) -> Iterator[float]:
    """Adds curves from (path, index, group) -> values, and yields the share that is done."""
    if HAS_SLOTS and not action.slots:
        action.layers.new("Layer").strips.new(type="KEYFRAME")
        action.slots.new("OBJECT", owner)
    elif not HAS_SLOTS:
        cast(Any, action).id_root = "OBJECT"  # or the glTF exporter passes over it until it has been played
    keys, linear = np.empty((len(frames), 2), np.float32), np.full(len(frames), _LINEAR, np.int32)
    keys[:, 0] = frames
    for done, ((path, index, group), column) in enumerate(values.items()):
        keys[:, 1] = column
        # A channel that never changes needs only its ends, which keep the action's length.
        used = keys[[0, -1]] if len(keys) > 2 and np.ptp(column) < _SAME_VALUE else keys
        holder = _holder_of_curves(action)
        curve = holder.fcurves.new(path, index=index)
        curve.auto_smoothing = "NONE"  # linear keys ignore their handles, and smooth ones are slow to work out
        if group:
            curve.group = holder.groups.get(group) or holder.groups.new(group)
        curve.keyframe_points.add(len(used))
        curve.keyframe_points.foreach_set("co", used.ravel())
        curve.keyframe_points.foreach_set("interpolation", linear[: len(used)])
        curve.update()
        yield done / len(values)


def _holder_of_curves(action: Any) -> Any:
    """Looked up after every yield: Blender tells Python of a deleted action, but not of its deleted parts."""
    return action.layers[0].strips[0].channelbag(action.slots[0], ensure=True) if HAS_SLOTS else action
