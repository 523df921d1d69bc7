"""Scenes for the add-on's tests, and what Blender itself evaluates in them."""

import tempfile
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np

from tools.installed import MODULE

run = bpy.ops.phrasebook


def addon(name):
    return import_module(f"{MODULE}.{name}")


pb = addon("engine")


def finish(job):
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


def take_file(words, seed=0, fps=24, folder=None):
    path = Path(folder or tempfile.mkdtemp(dir=bpy.app.tempdir), f"{words.replace(' ', '_')}.bvh")
    pb.write_bvh(pb.synthetic_take(words, seed, fps)[0], path)
    return path


def performer(words="walk jump wave run", fps=24):
    run.import_take(filepath=str(take_file(words, fps=fps)))
    return bpy.context.object


def imported(path):
    """By Blender's own importer, with its default settings."""
    before = set(bpy.data.objects)
    {".bvh": bpy.ops.import_anim.bvh, ".fbx": bpy.ops.import_scene.fbx, ".glb": bpy.ops.import_scene.gltf}[path.suffix](
        filepath=str(path)
    )
    return activated(next(obj for obj in bpy.data.objects if obj.type == "ARMATURE" and obj not in before))


def activated(obj):
    bpy.context.view_layer.objects.active = obj
    return obj


def rigify():
    import addon_utils

    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_basic_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    bpy.ops.object.mode_set(mode="OBJECT")
    return bpy.context.object


def curves(obj):
    module = addon("scene.curves")
    return module.curves_of(obj.animation_data.action, module.slot_of(obj))


def keys_of(action):
    module = addon("scene.curves")
    return {
        (c.data_path, c.array_index): module.key_frames(c).tolist()
        for s in module.slots_in(action)
        for c in module.curves_of(action, s)
    }


def frames_of(obj):
    first, last = obj.animation_data.action.frame_range
    return range(round(first), int(last + 1e-3) + 1)


def world_matrices(obj, frames, bones=None):
    rows = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        rows.append(
            [np.array(obj.matrix_world @ obj.pose.bones[name].matrix) for name in bones or obj.pose.bones.keys()]
        )
    return np.array(rows)


def roles_of(obj):
    activated(obj)
    run.check_rig()
    return {
        item.name: item.bone
        for item in bpy.context.window_manager.phrasebook.roles
        if item.bone and not item.name[-1].isdigit()
    }


def body_of(obj, frames=None):
    """By role: positions, and rotations without scale."""
    roles = roles_of(obj)
    matrices = world_matrices(obj, frames or frames_of(obj), list(roles.values())).swapaxes(0, 1)
    turns = matrices[..., :3, :3] / np.linalg.norm(matrices[..., :3, :3], axis=-2, keepdims=True)
    return dict(zip(roles, matrices[..., :3, 3])), dict(zip(roles, turns))


def markers():
    return sorted((marker.frame, marker.name) for marker in bpy.context.scene.timeline_markers)


def cuts_of(obj, level="gesture"):
    return addon("scene.groupings").grouping_on(obj).tree.boundaries(level)


def tracks(obj):
    return [
        (track.name, track.mute, [(s.name, s.frame_start, s.frame_end) for s in track.strips])
        for track in obj.animation_data.nla_tracks
    ]


def reopened(tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    return bpy.context.object


def retime(obj, new_frames, snap=False):
    """As the Dope Sheet does it. `new_frames` takes a curve's frames, and gives NaN for the keys to delete."""
    for curve in curves(obj):
        keys = addon("scene.curves").key_frames(curve)
        keys[:, 0] = np.round(new_frames(keys[:, 0])) if snap else new_frames(keys[:, 0])
        keys = keys[~np.isnan(keys[:, 0])]
        keys = keys[np.unique(keys[:, 0], return_index=True)[1]]
        curve.keyframe_points.clear()
        curve.keyframe_points.add(len(keys))
        curve.keyframe_points.foreach_set("co", keys.ravel())
        curve.keyframe_points.foreach_set("interpolation", [1] * len(keys))
        curve.update()
    obj.animation_data.action.update_tag()
    bpy.context.view_layer.update()


def own_library(tmp_path):
    """An empty one for the scene. Gives a function that lists its clips."""
    path = bpy.context.scene.phrasebook.library = str(tmp_path / "own.phrasebook")

    def clips():
        with pb.Library(path) as library:
            return library.info().clips

    return clips
