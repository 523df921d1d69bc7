"""Where an armature object is at home, whatever frame of its root motion is showing."""

from typing import Any

from mathutils import Euler, Matrix, Quaternion

from ..engine import bridge
from .curves import curve_at, live_strips, slot_of, slot_played_by


def home_of(obj: Any) -> Any:
    """Its matrix in its parent's space, at the first keys of the animation that it plays."""
    strip = min(live_strips(obj), key=lambda its: its.frame_start, default=None)
    action, slot = obj.animation_data and obj.animation_data.action, slot_of(obj)
    if not action and strip:
        action, slot = strip.action, slot_played_by(strip)

    def first(path: str) -> list[float]:
        curves = [(action and curve_at(action, slot, path, n), now) for n, now in enumerate(getattr(obj, path))]
        return [curve.evaluate(action.frame_range[0]) if curve and not curve.mute else now for curve, now in curves]

    mode = obj.rotation_mode
    values = first(bridge.rotation_property(mode))
    if mode == "AXIS_ANGLE":
        turn = Quaternion(values[1:], values[0])
    else:
        turn = Quaternion(values).normalized() if mode == "QUATERNION" else Euler(values, mode).to_quaternion()
    return Matrix.LocRotScale(first("location"), turn, obj.scale)


def can_travel(obj: Any) -> bool:
    """Whether keys on its location and rotation alone move it, and rigidly."""
    plain = not (any(obj.delta_location) or any(obj.delta_rotation_euler) or any(obj.delta_rotation_quaternion[1:]))
    return plain and not obj.constraints and 0 < max(obj.scale) < 1.001 * min(obj.scale)
