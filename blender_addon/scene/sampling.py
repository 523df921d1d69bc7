"""Reading a Source as Motion, in short slices, without changing anything that the user has."""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from .armatures import describe, matrices, pose_bones, require_bones
from .curves import bone_path, curve_at, curves_of, key_frames, play, values_at
from .own_pose import own_pose, take_own_pose
from .source import Source, active_action

SLICE = 0.05  # seconds for which the window is held
_ROWS_AT_ONCE = 2048
Reading = Generator[tuple[float, str], None, "engine.Motion"]
_Parts = Generator[tuple[float, str], None, list["engine.Motion"]]


def read_motion(source: Source, rate: float, frames: "Array | None" = None, world: Any = None) -> Reading:
    """As seen from the object's place at the first frame, unless `world` is another matrix. Yields progress."""
    frames = source.frames if frames is None else frames
    if only_keys_move_it(source):
        parts = yield from _from_keys(source, rate, frames)
    else:
        parts = yield from _evaluated(source, rate, frames, world)
    return engine.Motion.joined(parts).with_own_sample_poses()


def read_part(source: Source, rate: float, frames: Array) -> Reading:
    """With the sample poses of the whole source: a few frames of lying down cannot say where the floor is."""
    samples = source.sample_frames
    motion = yield from read_motion(source, rate, np.r_[samples, frames])
    return replace(
        motion[len(samples) :], skeleton=bridge.sample_poses_from(motion[: len(samples)], source.rows).skeleton
    )


def present_pose(obj: bpy.types.Object, armature: "bridge.Armature") -> "engine.Motion":
    seen = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    poses = matrices(pose_bones(seen), "matrix")[None, list(armature.joints)]
    if not np.linalg.det(poses).all():  # a hidden rig has never been posed
        return armature.skeleton.at_rest()
    return bridge.motion_from_matrices(armature, poses, np.array(seen.matrix_world)[None], 30)


def only_keys_move_it(source: Source) -> bool:
    """Whether its bones' own curves give the very pose that Blender would evaluate."""
    obj, data = source.obj, source.obj.animation_data
    if source.layered or source.action is None or obj.constraints or obj.rigid_body:
        return False
    if data and (data.drivers or data.action_influence != 1 or data.action_blend_type != "REPLACE"):
        return False
    parent = obj.parent
    while parent:
        if parent.animation_data or parent.constraints or parent.rigid_body:
            return False
        parent = parent.parent
    for pose in pose_bones(obj):
        usual = pose.bone.use_inherit_rotation and pose.bone.use_local_location
        if pose.constraints or not usual or max(abs(size - 1) for size in pose.scale) > 1e-4:
            return False
    for curve in curves_of(source.action, source.slot):
        on_bone = curve.data_path.startswith("pose.bones[")
        if not on_bone and any(word in curve.data_path for word in ("location", "rotation", "scale")):
            return False
        if on_bone and curve.data_path.endswith(".scale") and (curve.modifiers or _scales(curve)):
            return False
    return True


def _scales(curve: bpy.types.FCurve) -> bool:
    return bool(abs(key_frames(curve)[:, 1] - 1).max(initial=0) > 1e-4)


def read_curve(source: Source, path: str, index: int, frames: Array) -> Array:
    assert source.action
    if (curve := curve_at(source.action, source.slot, path, index)) is None:
        raise engine.PhrasebookError(f'The channels of "{source.action.name}" have changed in the meantime: try again.')
    return values_at(curve, frames)


def _from_keys(source: Source, rate: float, frames: Array) -> _Parts:
    assert source.action
    armature, action = describe(source.obj), source.action
    live = [c for c in curves_of(action, source.slot) if not (c.mute or c.is_empty or (c.group and c.group.mute))]
    keyed = {(curve.data_path, curve.array_index) for curve in live}
    channels: list[Array] = []
    own = {} if action == active_action(source.obj) else own_pose(source.obj)
    for done, (bone, mode) in enumerate(zip(armature.names, armature.modes)):
        bones = require_bones(source.obj, armature.names)
        unkeyed = {name: getattr(bones[bone], name)[:] for name in ("location", bridge.rotation_property(mode))}
        for name, pose in unkeyed.items():
            path, values = bone_path(bone, name), np.empty((len(pose), len(frames)), np.float32)
            for index, value in enumerate(own.get(path, pose)):
                values[index] = read_curve(source, path, index, frames) if (path, index) in keyed else value
                yield done / len(armature.names), "Reading the action"
            channels.append(values.T)
    parts = []
    for start in range(0, len(frames), _ROWS_AT_ONCE):
        rows = [values[start : start + _ROWS_AT_ONCE] for values in channels]
        parts.append(bridge.motion_from_channels(armature, np.stack(rows[::2], axis=1), rows[1::2], rate))
        yield 1, "Reading the action"
    return parts


def _evaluated(source: Source, rate: float, frames: Array, world: Any) -> _Parts:
    armature, parts, done = describe(source.obj, world), list["engine.Motion"](), 0
    while done < len(frames):
        poses, worlds = [], []
        require_bones(source.obj, armature.names)
        with _stand_in(source) as (scene, double):
            deadline = time.perf_counter() + (SLICE if not bpy.app.background else 16 * SLICE)
            for frame in frames[done : done + _ROWS_AT_ONCE].tolist():
                scene.frame_set(int(frame // 1), subframe=frame % 1)
                seen = double.evaluated_get(scene.view_layers[0].depsgraph)
                poses.append(matrices(pose_bones(seen), "matrix")[list(armature.joints)])
                worlds.append(np.array(seen.matrix_world))
                if time.perf_counter() > deadline:
                    break
        if world is None and not parts:
            armature = replace(armature, world=worlds[0])
        parts.append(bridge.motion_from_matrices(armature, np.array(poses), np.array(worlds), rate))
        done += len(poses)
        yield done / len(frames), "Playing the rig"
    return parts


@contextmanager
def _stand_in(source: Source) -> Iterator[tuple[bpy.types.Scene, Any]]:
    """A copy of the rig alone in a scene: it plays though the rig is hidden, and no mesh has to follow it."""
    scene = bpy.data.scenes.new("Phrasebook")
    double: Any = source.obj.copy()
    made: list[Any] = [double, scene]
    try:
        bones: Any = double.data
        if bones.pose_position == "REST":
            made.append(bones.copy())
            double.data, made[-1].pose_position = made[-1], "POSE"
        double.hide_viewport = False
        data = double.animation_data_create()
        assert data
        if not source.layered:
            if source.action != data.action:
                take_own_pose(double)
            data.use_nla = False
            play(data, source.action, source.slot)
        scene.collection.objects.link(double)
        yield scene, double
    finally:
        bpy.data.batch_remove(made)
