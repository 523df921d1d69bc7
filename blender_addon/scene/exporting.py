"""What a Blender in the background does to export clips. It works on copies, so it may change what it likes."""

import json
import math
import os
import sys
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..arrays import Array, np
from ..engine import bridge
from .armatures import pose_bones
from .curves import AT_REST, bone_path, curves_of, values_at, write_curves
from .own_pose import take_own_pose

_TOLD_EVERY = 10  # frames


def serve() -> None:
    """The other end of bridge.deliver."""
    try:
        _export(json.load(sys.stdin))
    except Exception as error:  # exporters raise whatever they like
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
        _say(lines[-1].strip()[:200] if lines else type(error).__name__)
    else:
        _say(None)


def _say(what: float | str | None) -> None:
    print(f"\n{bridge.SAYS}{json.dumps(what)}", flush=True)


def _export(order: dict[str, Any]) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    context: Any = bpy.context
    scene, is_gltf = context.scene, order["file"].endswith(".glb")
    context.preferences.filepaths.use_scripts_auto_execute = order["runs_scripts"]
    scene.render.fps, scene.unit_settings.scale_length = order["fps"], order["unit"]
    with context.blend_data.libraries.load(order["parcel"]) as (_, wanted):
        wanted.collections = [order["collection"]]
    parcel = wanted.collections[0]
    rig = _set_out(scene, parcel, order["unit"] if is_gltf else 1)
    if order["is_rigify"] and "root" in rig.data.bones:
        _hang_from_root(rig)
    _key_clips(rig, [(parcel["actions"][str(number)], clip) for number, clip in enumerate(order["clips"])])
    scene.frame_start, scene.frame_end = 0, max(clip["length"] for clip in order["clips"])
    scene.frame_set(0)
    _tell_progress(Path(order["parcel"]), sum(clip["length"] + 2 for clip in order["clips"]))
    (_write_gltf if is_gltf else _write_fbx)(order, rig)


def _set_out(scene: Any, parcel: Any, scale: float) -> Any:
    """The rig and its meshes, selected, with none of the scene's animation."""
    rig, objects = parcel["rig"], list(parcel.objects)
    for holder in (*bpy.data.objects, *bpy.data.shape_keys, *bpy.data.armatures):
        if data := holder.animation_data:
            data.use_tweak_mode, data.action = False, None
            for track in data.nla_tracks[:]:
                data.nla_tracks.remove(track)
    for obj in objects:
        scene.collection.objects.link(obj)
        obj.hide_viewport = obj.hide_select = False
        obj.select_set(True)
    rig.data.pose_position = "POSE"
    take_own_pose(rig)
    scene.view_layers[0].update()
    for mesh in (obj for obj in objects if obj != rig and obj not in rig.children_recursive):
        world, mesh.parent, mesh.parent_type = mesh.matrix_world.copy(), rig, "OBJECT"
        mesh.matrix_world = world
    top = rig
    while top.parent:  # unselected, so that they place the rig but are not written
        top = top.parent
        scene.collection.objects.link(top)
        top.hide_viewport = False
    if scale != 1:  # glTF is in metres, and its exporter does not read the scene's unit
        top.parent = bpy.data.objects.new("Metres", None)
        top.parent.scale, top.matrix_parent_inverse = (scale,) * 3, Matrix()
        scene.collection.objects.link(top.parent)
    scene.view_layers[0].update()
    return rig


def _hang_from_root(rig: Any) -> None:
    """Rigify's deforming bones hang from its machinery. A game needs them in one tree, as a body is, under the root."""
    context: Any = bpy.context
    rig.data = rig.data.copy()  # it may be linked
    context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bones, stand_ins = rig.data.edit_bones, {}
    tops = [bone for bone in bones if bone.use_deform and not (bone.parent and bone.parent.use_deform)]
    for bone in (bone for bone in tops if bone.name != "root"):
        above = (bones.get(its.name.replace("ORG-", "DEF-", 1)) for its in bone.parent_recursive)
        parents = [its for its in above if its and its.use_deform and bone not in (its, *its.parent_recursive)]
        stand_in = bones.new(f"MCH-{bone.name}")
        stand_in.head, stand_in.tail, stand_in.roll, stand_in.use_deform = bone.head, bone.tail, bone.roll, False
        stand_in.parent, stand_in.inherit_scale = bone.parent, bone.inherit_scale
        bone.use_connect = False
        bone.parent, stand_ins[bone.name] = next(iter(parents), bones["root"]), stand_in.name
    bones["root"].use_deform = True
    bpy.ops.object.mode_set(mode="OBJECT")
    for name, stand_in in stand_ins.items():
        constraints = rig.pose.bones[name].constraints
        copy = constraints.new("COPY_TRANSFORMS")
        copy.target, copy.subtarget = rig, stand_in
        constraints.move(len(constraints) - 1, 0)


def _key_clips(rig: Any, clips: list[tuple[Any, dict[str, Any]]]) -> None:
    """Leaves the clips as the only actions, each from frame 0, and the rig at rest, which a file's nodes then are."""
    sampled = [_sampled(rig, action, clip) for action, clip in clips]
    bpy.data.batch_remove(bpy.data.actions[:])
    rest = {
        (bone_path(pose.name, channel), index): float(value)
        for pose in pose_bones(rig)
        for channel, values in AT_REST.items()
        for index, value in enumerate(values)
    }
    # What a clip has no keys for stays as it is in the user's scene, whichever clip was exported before it.
    keyed = {channel for curves in sampled for channel in curves}
    keyed |= {("location", axis) for axis in range(3) if any(path == "location" for path, _ in keyed)}
    present = {channel: _value(rig, *channel) or 0.0 for channel in (*rest, *keyed)}
    present = {channel: value for channel, value in present.items() if channel in keyed or value != rest[channel]}
    for curves in reversed(sampled):  # but a rig that its clips carry is only where the last one left it
        present |= {channel: float(values[0]) for channel, values in curves.items() if channel[0] in AT_REST}
    for (_, clip), curves in zip(clips, sampled):
        frames = np.arange(clip["length"] + 1)
        curves = {channel: np.full(len(frames), value) for channel, value in present.items()} | curves
        if ("location", 0) in curves:
            shift = _to_origin(rig, [curves["location", axis][0] for axis in range(3)])
            curves |= {("location", axis): curves["location", axis] + shift[axis] for axis in range(3)}
        action = bpy.data.actions.new(clip["name"])
        for _ in write_curves(action, rig.name, frames, {(*channel, ""): values for channel, values in curves.items()}):
            pass
    for pose in pose_bones(rig):
        pose.matrix_basis = Matrix()
    for (path, index), value in present.items():
        if path in AT_REST:
            getattr(rig, path)[index] = value
    rig.location += _to_origin(rig, rig.location)
    data = rig.animation_data_create()
    data.action_blend_type, data.action_influence = "REPLACE", 1


def _sampled(rig: Any, action: Any, clip: dict[str, Any]) -> dict[tuple[str, int], Array]:
    """By path and index."""
    frames = np.linspace(clip["first"], clip["last"], clip["length"] + 1)
    return {
        (curve.data_path, curve.array_index): values_at(curve, frames)
        for curve in curves_of(action, clip["slot"])
        if not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))
        and _value(rig, curve.data_path, curve.array_index) is not None
    }


def _value(rig: Any, path: str, index: int) -> float | None:
    """None for a channel that this rig lacks."""
    try:
        value = rig.path_resolve(path)
        return float(value[index] if hasattr(value, "__len__") else value)
    except (ValueError, TypeError, IndexError):
        return None


def _to_origin(rig: Any, location: Any) -> Any:
    """What to add to a location of the rig's to put it above the world's origin."""
    space = rig.parent.matrix_world @ rig.matrix_parent_inverse if rig.parent else Matrix()
    place = Vector(location) + rig.delta_location
    return space.inverted_safe() @ Vector((0, 0, (space @ place).z)) - place


def _tell_progress(parcel: Path, frames: int) -> None:
    counted = count()

    def tell(*_: Any) -> None:
        if (done := next(counted)) % _TOLD_EVERY == 0:
            if not parcel.exists():  # the job has been cancelled
                os._exit(1)
            _say(min(done / frames, 1))

    bpy.app.handlers.frame_change_post.append(tell)


def _write_gltf(order: dict[str, Any], rig: Any) -> None:
    modifiers = [its for obj in rig.children_recursive for its in obj.modifiers if its.show_viewport]
    bpy.ops.export_scene.gltf(
        filepath=order["file"],
        use_selection=True,
        export_apply=any(modifier.type != "ARMATURE" for modifier in modifiers),
        export_def_bones=order["is_rigify"],
        export_reset_pose_bones=False,
        export_morph_animation=False,
        export_optimize_disable_viewport=True,  # so that no mesh is deformed at each frame
        export_optimize_animation_keep_anim_object=True,
    )


def _write_fbx(order: dict[str, Any], rig: Any) -> None:
    # It would call each take "Rig|Walk", and has no setting against that. Strips keep their names, but are slow.
    exporter: Any = import_module("io_scene_fbx.export_fbx_bin")
    name_of = exporter.get_blenderID_name
    exporter.get_blenderID_name = lambda of: of[1].name if _is_take(of) else name_of(of)
    # An FBX is in centimetres unless it says otherwise. Engines want a root whose scale is 1.
    in_centimetres = abs(math.log10(100 * rig.matrix_world.median_scale * order["unit"] or 1)) < 1
    bpy.ops.export_scene.fbx(
        filepath=order["file"],
        use_selection=True,
        apply_scale_options="FBX_SCALE_NONE" if in_centimetres else "FBX_SCALE_ALL",
        add_leaf_bones=False,
        use_armature_deform_only=order["is_rigify"],
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0,
        path_mode="COPY",
        embed_textures=True,
    )


def _is_take(named: Any) -> bool:
    return isinstance(named, tuple) and isinstance(named[-1], bpy.types.Action)
