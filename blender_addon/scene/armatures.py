"""An armature object, described for the engine."""

from dataclasses import replace
from typing import Any

import bpy

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from .bone_maps import remembered_roles
from .homes import can_travel, home_of

_WORLD_SPACES = {"WORLD", "POSE"}


def active_armature(context: bpy.types.Context) -> bpy.types.Object | None:
    """The active object, or the armature that deforms it."""
    obj = context.view_layer.objects.active if context.view_layer else None
    return obj if obj is None or obj.type == "ARMATURE" else obj.find_armature()


def require_armature(context: bpy.types.Context) -> bpy.types.Object:
    obj = active_armature(context)
    if obj is None:
        raise engine.PhrasebookError("No armature is active: select one.")
    if obj.mode == "EDIT":
        raise engine.PhrasebookError("The armature is in Edit Mode: leave it first.")
    if obj.animation_data and obj.animation_data.use_tweak_mode:
        raise engine.PhrasebookError("A strip is being tweaked: leave tweak mode in the NLA editor first.")
    return obj


def require_editable_armature(context: bpy.types.Context) -> bpy.types.Object:
    """Blender saves nothing that is done to a linked object, such as giving it an action."""
    obj = require_armature(context)
    if obj.library:
        raise engine.PhrasebookError(
            f'"{obj.name}" is linked from another file and would lose this on saving: '
            "choose Object > Library Override > Make first."
        )
    return obj


def require_bones(obj: bpy.types.Object, names: tuple[str, ...]) -> Any:
    """Its pose bones, for a job that has yielded since it listed them. Touching a deleted bone crashes Blender."""
    if tuple(pose_bones(obj).keys()) != names:
        raise engine.PhrasebookError(f'The bones of "{obj.name}" have changed in the meantime: try again.')
    return pose_bones(obj)


def metre_of(obj: bpy.types.Object, scene: bpy.types.Scene) -> float:
    """The scene's metre, in the armature's own units."""
    units = scene.unit_settings
    return 1 / ((obj.matrix_world.median_scale or 1) * (1 if units.system == "NONE" else units.scale_length))


def pose_bones(obj: bpy.types.Object) -> Any:
    assert obj.pose
    return obj.pose.bones


def selected_bones(obj: bpy.types.Object) -> list[str]:
    """Blender 5 keeps the selection on pose bones, and Blender 4 on bones."""
    return [pose.name for pose in pose_bones(obj) if (pose if hasattr(pose, "select") else pose.bone).select]


def matrices(items: Any, name: str) -> Array:
    flat = np.empty(16 * len(items), np.float32)
    items.foreach_get(name, flat)
    return flat.reshape(-1, 4, 4).transpose(0, 2, 1)


def describe(obj: bpy.types.Object, world: Any = None) -> "bridge.Armature":
    """Its bones are in the order of `obj.pose.bones`. An object that carries root motion is described at home."""
    posed = list(pose_bones(obj))
    bones, number = [pose.bone for pose in posed], {pose.name: index for index, pose in enumerate(posed)}
    armature = bridge.Armature(
        names=tuple(number),
        parents=tuple(number[bone.parent.name] if bone.parent else -1 for bone in bones),
        rest=np.array([bone.matrix_local for bone in bones]).reshape(-1, 4, 4),
        tails=np.array([bone.tail_local for bone in bones]).reshape(-1, 3),
        basis=matrices(pose_bones(obj), "matrix_basis"),
        modes=tuple(pose.rotation_mode for pose in posed),
        connected=np.array([bone.use_connect for bone in bones]),
        inherits_rotation=np.array([bone.use_inherit_rotation for bone in bones]),
        local_location=np.array([bone.use_local_location for bone in bones]),
        world=np.array(obj.matrix_world if world is None else world),
        constraints=tuple(
            tuple(_constraint(obj, number, c) for c in pose.constraints if c.enabled and c.influence) for pose in posed
        ),
        name=obj.name,
        placing=np.array(home_of(obj)) if can_travel(obj) else None,
        object_mode=obj.rotation_mode,
    )
    roles = remembered_roles(armature.skeleton, obj)
    armature = armature if roles is None else replace(armature, roles=roles)
    if world is None and armature.outer_root == bridge.OBJECT:
        return replace(armature, world=np.array(_parent_space(obj)) @ armature.placing)
    return armature


def _parent_space(obj: bpy.types.Object) -> Any:
    return obj.matrix_world @ obj.matrix_basis.inverted_safe() if obj.parent else np.eye(4)


def _constraint(obj: bpy.types.Object, number: dict[str, int], constraint: Any) -> "bridge.Constraint":
    def bone(holder: Any, prefix: str = "") -> int:
        own = getattr(holder, f"{prefix}target", None) == obj
        return number.get(getattr(holder, f"{prefix}subtarget", ""), -1) if own else -1

    heaviest = max(
        (t for t in getattr(constraint, "targets", ()) if t.weight), key=lambda t: t.weight, default=constraint
    )
    in_world = {constraint.owner_space, constraint.target_space} <= _WORLD_SPACES
    return bridge.Constraint(constraint.type, bone(heaviest), constraint.influence, bone(constraint, "pole_"), in_world)


def all_armatures() -> list[bpy.types.Object]:
    return [obj for obj in bpy.data.objects if obj.type == "ARMATURE"]
