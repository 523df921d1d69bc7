"""What a Blender in the background does to export clips. It works on copies, so it may change what it likes."""

import json
import math
import os
import sys
from itertools import count
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..engine import bridge
from .armatures import pose_bones
from .curves import add_held_curves, bone_path, curves_of, play, slots_in, start_action

Values = dict[tuple[str, int], float]  # by path and index
_AT_REST = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}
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
    _lay_tracks(rig, [(parcel["actions"][str(number)].copy(), clip) for number, clip in enumerate(order["clips"])])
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


def _lay_tracks(rig: Any, clips: list[tuple[Any, dict[str, Any]]]) -> None:
    """A track for each clip, from frame 0. The active action is the rest pose, which a file's nodes then have."""
    starts = [_first_values(action, clip["slot"], clip["first"]) for action, clip in clips]
    rest = {
        (bone_path(pose.name, channel), index): float(value)
        for pose in pose_bones(rig)
        for channel, values in _AT_REST.items()
        for index, value in enumerate(values)
    }
    # What a clip has no keys for stays as it is in the user's scene, whichever clip was exported before it.
    keyed = {channel for start in starts for channel in start}
    present = {channel: value for channel in (*rest, *keyed) if (value := _value(rig, *channel)) is not None}
    present = {channel: value for channel, value in present.items() if channel in keyed or value != rest[channel]}
    for start in reversed(starts):  # but the place of a rig that its clips carry is only where the last one left it
        present |= {channel: value for channel, value in start.items() if channel[0] in _AT_REST}
    data = rig.animation_data_create()
    data.use_nla, data.action_blend_type, data.action_influence = True, "REPLACE", 1
    for (action, clip), start in zip(clips, starts):
        lacking = {channel: value for channel, value in present.items() if channel not in start}
        add_held_curves(action, clip["slot"], lacking | _to_origin(rig, present | start))
        track = data.nla_tracks.new()
        strip = track.strips.new(clip["name"], 0, action)
        play(strip, action, clip["slot"])
        track.name = strip.name = clip["name"]
        span = max(clip["last"] - clip["first"], 0.01)
        strip.use_sync_length = False
        strip.action_frame_start, strip.action_frame_end = clip["first"], clip["first"] + span
        strip.action_frame_start, strip.scale = clip["first"], clip["length"] / span
        strip.frame_start_raw, strip.frame_end_raw = 0, clip["length"]
    start_action(resting := bpy.data.actions.new("Rest"), rig.name)
    values = {channel: rest.get(channel, value) for channel, value in present.items()} | _to_origin(rig, present)
    add_held_curves(resting, slots_in(resting)[0], values)
    play(data, resting)
    data.action_extrapolation = "HOLD"


def _first_values(action: Any, slot: str, frame: float) -> Values:
    live = [c for c in curves_of(action, slot) if not (c.mute or c.is_empty or (c.group and c.group.mute))]
    return {(curve.data_path, curve.array_index): curve.evaluate(frame) for curve in live}


def _value(rig: Any, path: str, index: int) -> float | None:
    """None for a channel that this rig lacks."""
    try:
        value = rig.path_resolve(path)
        return float(value[index] if hasattr(value, "__len__") else value)
    except (ValueError, TypeError, IndexError):
        return None


def _to_origin(rig: Any, values: Values) -> Values:
    """What puts the rig above the world's origin when it has these values, wherever it stands in the scene."""
    space = rig.parent.matrix_world @ rig.matrix_parent_inverse if rig.parent else Matrix()
    location = Vector([values.get(("location", axis), rig.location[axis]) for axis in range(3)])
    wanted = space.inverted_safe() @ Vector((0, 0, (space @ (location + rig.delta_location)).z))
    return {("delta_location", axis): wanted[axis] - location[axis] for axis in range(3)}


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
        export_animation_mode="NLA_TRACKS",
        export_reset_pose_bones=False,
        export_optimize_animation_keep_anim_object=True,
    )


def _write_fbx(order: dict[str, Any], rig: Any) -> None:
    # An FBX is in centimetres unless it says otherwise. Engines want a root whose scale is 1.
    in_centimetres = abs(math.log10(100 * rig.matrix_world.median_scale * order["unit"] or 1)) < 1
    bpy.ops.export_scene.fbx(
        filepath=order["file"],
        use_selection=True,
        apply_scale_options="FBX_SCALE_NONE" if in_centimetres else "FBX_SCALE_ALL",
        add_leaf_bones=False,
        use_armature_deform_only=order["is_rigify"],
        bake_anim_use_all_actions=False,
        bake_anim_simplify_factor=0,
        path_mode="COPY",
        embed_textures=True,
    )
