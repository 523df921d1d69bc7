"""A copy of a rig, its meshes and some clips in a file, with the order for the Blender that is to export them."""

from pathlib import Path
from typing import Any

import bpy

from .. import engine
from .armatures import describe, pose_bones
from .clips import Clip

_LONGEST_NAME = 63  # bytes, at which Blender 4 cuts a name


def meshes_of(obj: bpy.types.Object, scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """Those that it deforms or carries, but for bones' shapes and what is left out of renders."""
    carried, shapes = set(obj.children_recursive), {pose.custom_shape for pose in pose_bones(obj)}
    shown = [its for its in scene.objects if its.type == "MESH" and not its.hide_render and its not in shapes]
    return [mesh for mesh in shown if mesh in carried or mesh.find_armature() == obj]


def check_names(actions: list[bpy.types.Action]) -> None:
    names = [action.name for action in actions]
    for name in names:
        if len(name.encode()) > _LONGEST_NAME:
            raise engine.PhrasebookError(f'"{name}" is longer than the limit of {_LONGEST_NAME} bytes: rename it.')
        if names.count(name) > 1:
            raise engine.PhrasebookError(f'Two of the clips are called "{name}": untick one, or rename it.')


def write_parcel(
    folder: Path, ending: str, obj: bpy.types.Object, clips: list[Clip], fps: int, scene: bpy.types.Scene
) -> dict[str, Any]:
    parcel, units = bpy.data.collections.new("Phrasebook parcel"), scene.unit_settings
    order = {
        "parcel": str(folder / "parcel.blend"),
        "collection": parcel.name,
        "file": str(folder / f"clips{ending}"),
        "fps": fps,
        "unit": 1 if units.system == "NONE" else units.scale_length,
        "is_rigify": describe(obj).is_rigify,
        "runs_scripts": _runs_scripts(obj),
        "clips": [
            {
                "name": clip.action.name,
                "slot": clip.source.slot,
                "first": clip.first,
                "last": clip.last,
                "length": clip.length,
            }
            for clip in clips
        ],
    }
    try:
        for its in (obj, *meshes_of(obj, scene)):
            parcel.objects.link(its)
        parcel["rig"], parcel["actions"] = obj, {str(number): clip.action for number, clip in enumerate(clips)}
        bpy.data.libraries.write(str(order["parcel"]), {parcel}, path_remap="ABSOLUTE")
    finally:
        bpy.data.collections.remove(parcel)
    return order


def _runs_scripts(obj: bpy.types.Object) -> bool:
    """Whether the rig has drivers in Python, and this Blender has been allowed to run them."""
    drivers = [curve.driver for curve in obj.animation_data.drivers if not curve.mute] if obj.animation_data else []
    in_python = [its for its in drivers if its and its.type == "SCRIPTED" and not its.is_simple_expression]
    return any(driver.is_valid and driver.expression for driver in in_python) and not bpy.app.autoexec_fail
