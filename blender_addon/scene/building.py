"""A new armature for a take."""

from typing import Any

import bpy

from .. import engine
from .armatures import pose_bones


def build_armature(
    context: bpy.types.Context, name: str, skeleton: "engine.Skeleton", bones: "engine.Bones"
) -> tuple[bpy.types.Object, list[int]]:
    """The object, which becomes active, and the skeleton's joint for each of its pose bones."""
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
    for bone, parent, head, tail in zip(skeleton.names, skeleton.parents, bones.heads, bones.tails):
        made.append(data.edit_bones.new(bone))
        made[-1].head, made[-1].tail, made[-1].parent = head, tail, made[parent] if parent >= 0 else None
    joints = {bone.name: joint for joint, bone in enumerate(made)}  # Blender shortens names, and tells twins apart
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj, [joints[pose.name] for pose in pose_bones(obj)]


def remove_armature(obj: bpy.types.Object) -> None:
    bpy.data.batch_remove([obj, obj.data])
