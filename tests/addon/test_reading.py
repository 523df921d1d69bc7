"""Motion is read as the user sees it."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from support.blender import (
    addon,
    curves,
    cuts_of,
    finish,
    markers,
    pb,
    performer,
    run,
    take_file,
    world_matrices,
)
from support.shared import data


def sparse(obj):
    for curve in curves(obj):
        for key in reversed(list(curve.keyframe_points)[1:-1]):
            if key.co.x % 5:
                curve.keyframe_points.remove(key, fast=True)
        for key in curve.keyframe_points:
            key.interpolation = "BEZIER"
        curve.update()


def noisy(obj):
    curves(obj)[0].modifiers.new("NOISE")


def muted(obj):
    curves(obj)[1].mute = True


def negative(obj):
    for curve in curves(obj):
        for key in curve.keyframe_points:
            key.co.x -= 50


def other_modes(obj):
    for pose, mode in zip(obj.pose.bones, ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "AXIS_ANGLE"] * 4):
        pose.rotation_mode = mode
        for frame in (1, 60):
            pose.rotation_euler, pose.rotation_axis_angle = (0.01 * frame, 0.4, -0.3), (0.01 * frame, 1, 2, 0)
            pose.keyframe_insert("rotation_axis_angle" if mode == "AXIS_ANGLE" else "rotation_euler", frame=frame)


def reaching(obj):
    target = bpy.data.objects.new("Target", None)
    target.location = (1, -1, 1.5)
    bpy.context.scene.collection.objects.link(target)
    constraint = obj.pose.bones["left_forearm"].constraints.new("IK")
    constraint.target, constraint.chain_count = target, 2


def travelling(obj):
    for frame in (1, 80):
        obj.location.x, obj.rotation_euler.z = (frame - 1) / 20, (frame - 1) / 50
        obj.keyframe_insert("location", frame=frame)
        obj.keyframe_insert("rotation_euler", frame=frame)


def layered(obj):
    data = obj.animation_data
    strip = data.nla_tracks.new().strips.new("under", 1, data.action)
    addon("scene.curves").play(strip, data.action)
    data.action = None
    data.action_blend_type, obj.pose.bones["spine"].rotation_quaternion = "COMBINE", (0.9, 0, 0.4, 0)
    for frame in (1, 80):
        obj.pose.bones["spine"].keyframe_insert("rotation_quaternion", frame=frame)


def second_slot(obj):
    if bpy.app.version < (4, 4):
        pytest.skip("needs slots")
    obj.animation_data.action_slot = obj.animation_data.action.slots.new("OBJECT", "Second")
    other_modes(obj)


@pytest.mark.parametrize(
    ("change", "fast"),
    [
        (sparse, True),
        (noisy, True),
        (muted, True),
        (negative, True),
        (other_modes, True),
        (second_slot, True),
        (reaching, False),
        (travelling, False),
        (layered, False),
    ],
)
@pytest.mark.parametrize("hidden", [False, True])
def test_what_is_read_is_what_blender_shows(scene, change, fast, hidden):
    obj = performer("walk")
    change(obj)
    obj.animation_data.action.update_tag()
    source = addon("scene.source").playing(obj)
    shown = world_matrices(obj, source.frames)[..., :3, 3]
    obj.hide_viewport, obj.data.pose_position = hidden, "REST" if hidden else "POSE"
    state = (scene.frame_current, len(bpy.data.objects), len(bpy.data.scenes), len(bpy.data.armatures))
    motion = finish(addon("scene.sampling").read_motion(source, 24))
    assert addon("scene.sampling").only_keys_move_it(source) == fast
    assert np.allclose(
        addon("engine.motion.kinematics").forward(motion)[1], shown[..., [0, 2, 1]] * [1, 1, -1], atol=1e-3
    )
    assert state == (scene.frame_current, len(bpy.data.objects), len(bpy.data.scenes), len(bpy.data.armatures))


def test_a_stack_of_strips_is_segmented(scene):
    obj = performer("walk wave")
    run.segment()
    cuts, found = cuts_of(obj), markers()
    run.edit_as_strips()
    run.segment()
    assert (cuts_of(obj), markers()) == (cuts, found)


def test_an_odd_rate_plays_at_its_true_speed_and_the_scenes_rate_stays(scene):
    scene.render.fps, scene.render.fps_base = 24, 1.001
    run.import_take(filepath=str(take_file("walk wave", fps=29.476)))
    first, last = bpy.context.object.animation_data.action.frame_range
    assert (last - first) * 1.001 / 24 == pytest.approx(6.7, abs=0.15)
    assert (scene.render.fps, scene.phrasebook.segment.rate) == (24, pytest.approx(29.476))
    run.segment()
    assert markers()[1][0] == pytest.approx(3.7 * 24, abs=10)


def test_an_imported_take_has_the_files_pose_whatever_its_bones_are_called(scene, tmp_path):
    take = pb.synthetic_take("jump wave", fps=24)[0]
    names = {"left_toes": "toe", "right_toes": "toe", "spine": "s" * 300}
    renamed = replace(take.skeleton, names=tuple(names.get(name, name) for name in take.skeleton.names))
    pb.write_bvh(replace(take, skeleton=renamed), tmp_path / "take.bvh")
    run.import_take(filepath=str(tmp_path / "take.bvh"))
    shown = world_matrices(bpy.context.object, range(1, len(take) + 1))[..., :3, 3]
    wanted = addon("engine.motion.kinematics").forward(take)[1][..., [0, 2, 1]] * [1, -1, 1]
    assert np.linalg.norm(shown[:, :, None] - wanted[:, None], axis=3).max(0).min(0).max() < 1e-4


def test_a_selection_is_read_as_that_part_of_the_whole_take(scene):
    run.import_take(filepath=str(data("cmu/16_01.bvh")))  # a jump, on a skeleton whose rest pose shows no floor
    source = addon("scene.source").playing(bpy.context.object)
    captured, signals = addon("jobs.motion").captured, addon("engine.grouping.segment").read_signals
    whole = finish(captured(source, scene))
    flight = int(whole.translations[:, 0, 1].argmax())
    part = finish(captured(source, scene, source.between(source.time(flight - 2), source.time(flight + 2))))
    assert np.allclose(signals(part)[0].vector, signals(whole[flight - 2 : flight + 3])[0].vector, atol=0.01)
