"""A new armature for a take."""

from contextlib import suppress
from typing import Any

import bpy

from ..engine import bridge


def build_armature(
    context: bpy.types.Context, name: str, new: "bridge.NewArmature"
) -> tuple[bpy.types.Object, list[str]]:
    """The object, which becomes active, and the names that its bones have got."""
    assert context.view_layer and context.collection
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    data: Any = bpy.data.armatures.new(name)
    obj = bpy.data.objects.new(name, data)
    context.collection.objects.link(obj)
    for other in context.selected_objects or ():
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    made: list[Any] = []
    for wanted, parent, head, tail, z_axis in zip(new.names, new.parents, new.heads, new.tails, new.z_axes):
        made.append(bone := data.edit_bones.new(wanted))
        bone.head, bone.tail, bone.parent = head, tail, made[parent] if parent >= 0 else None
        bone.align_roll(z_axis)
    names = [bone.name for bone in made]
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj, names


def remove_armature(obj: bpy.types.Object) -> None:
    with suppress(ReferenceError):  # the user was first
        bpy.data.batch_remove([obj, obj.data])
