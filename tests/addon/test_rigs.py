"""Motion carried to the rigs that users bring, measured on Blender's evaluated pose."""

import bpy
import numpy as np
import pytest

from support.blender import (
    activated,
    addon,
    body_of,
    curves,
    cuts_of,
    finish,
    frames_of,
    imported,
    pb,
    performer,
    rigify,
    roles_of,
    run,
    world_matrices,
)
from support.conventions import CONVENTIONS
from support.limbs import LIMBS, direction_errors, hinge_in_bone, twist_error
from support.shared import data

FILES = [
    "mixamo_waving.fbx",
    "ue4_mannequin_walk.fbx",
    "quaternius_human.glb",
    "daz.bvh",
    "four_chest_joints.bvh",
    "kinect.bvh",
    "max_biped.bvh",
    "unity_locomotion.bvh",
]
SOURCES = {"walk": ("cmu/35_01.bvh", 1, 80), "kick": ("cmu/135_04.bvh", 40, 140)}
Y, Z = [0, 1, 0], [0, 0, 1]


def source(name):
    file, start, end = SOURCES[name]
    return pb.read_bvh(data(file))[start:end]


def points_of(motion):
    places = addon("engine.motion.kinematics").forward(motion)[1]
    return {role: places[:, motion.skeleton.names.index(bone)] for role, bone in pb.inspect_rig(motion).roles.items()}


def carry(obj, motion, plant=False):
    scene = bpy.context.scene
    scene.render.fps = 30
    made = pb.transfer(motion, finish(addon("scene.poses").read_rig(obj, scene)), plant=plant)
    addon("scene.actions").activate(obj, finish(addon("jobs.motion").action_from("carried", obj, made, 1, scene)))


def edited(obj, change):
    bpy.ops.object.mode_set(mode="EDIT")
    change(obj.data.edit_bones)
    bpy.ops.object.mode_set(mode="OBJECT")


def bare_performer():
    obj = performer("wave")
    obj.animation_data_clear()
    for pose in obj.pose.bones:
        pose.matrix_basis.identity()
    return obj


def a_pose_with_odd_rolls():
    obj = bare_performer()
    for side in ("left", "right"):
        obj.pose.bones[f"{side}_upper_arm"].rotation_quaternion = (0.92, -0.38, 0, 0)
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.armature_apply()
    edited(obj, lambda bones: [setattr(bone, "roll", 1.3 * number) for number, bone in enumerate(bones)])
    for pose, mode in zip(obj.pose.bones, ["XYZ", "ZXY", "AXIS_ANGLE", "YZX", "QUATERNION"] * 5):
        pose.rotation_mode, pose.name = mode, f'"{pose.name}"\\ü'
    return obj


def tiny_turned_and_parented():
    obj, parent = bare_performer(), bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    obj.rotation_euler.x, obj.scale = -np.pi / 2, (100, 100, 100)
    bpy.ops.object.transform_apply()
    obj.rotation_euler.x, obj.scale, obj.parent = np.pi / 2, (0.01, 0.01, 0.01), parent
    parent.rotation_euler.z, parent.location.x = 2, 5
    for role, name in CONVENTIONS["mixamo1"].items():
        obj.data.bones[role].name = name
    return obj


def nameless_with_twist_bones():
    def change(bones):
        for name in [f"{side}_{bone}" for side in ("left", "right") for bone in ("upper_arm", "forearm", "thigh")] + [
            "spine",
            "chest",
        ]:
            whole, half = bones[name], bones.new("half")
            half.head, half.tail = (whole.head + whole.tail) / 2, whole.tail
            for child in whole.children:
                child.parent = half
            half.parent = whole
        for name in ("left_collar", "right_collar"):
            bones.remove(bones[name])

    obj = bare_performer()
    edited(obj, change)
    for number, bone in enumerate(obj.data.bones):
        bone.name = f"Bone {number}"
    return obj


def with_leg_ik_and_a_hinged_head():
    def change(bones):
        bones["head"].use_inherit_rotation = False
        for side in ("left", "right"):
            bones[f"{side}_shin"].head.y = bones[f"{side}_thigh"].tail.y = -0.02
            target = bones.new(f"foot_ik.{side}")
            target.head, target.tail = bones[f"{side}_foot"].head, bones[f"{side}_foot"].tail

    obj = bare_performer()
    edited(obj, change)
    for side in ("left", "right"):
        constraint = obj.pose.bones[f"{side}_shin"].constraints.new("IK")
        constraint.target, constraint.subtarget, constraint.chain_count = obj, f"foot_ik.{side}", 2
    return obj


def own_hinges(obj):
    """The axis of each limb in its upper bone, as the rig's own take bends it, or else as it stands at rest."""
    action = obj.animation_data and obj.animation_data.action
    points, turns = body_of(obj, frames_of(obj)[:: 1 + len(frames_of(obj)) // 200] if action else [1])
    hinges = {limb: hinge_in_bone(points, turns, limb, limb[0], 25 if action else 12) for limb in LIMBS}
    left = points["left_thigh"][0] - points["right_thigh"][0]
    usual = {
        limb: left if "thigh" in limb[0] else np.cross(points[limb[1]][0] - points[limb[0]][0], np.cross(left, Z))
        for limb in LIMBS
    }
    return {
        limb: hinges[limb].mean(0) if len(hinges[limb]) else turns[limb[0]][0].T @ usual[limb]
        for limb in LIMBS
        if len(hinges[limb]) or not action
    }


def check_carried(obj, name, hinges, slack=0.02):
    carry(obj, source(name))
    points, turns = body_of(obj)
    assert max(direction_errors(points, points_of(source(name)), Z, Y).values()) < 5
    for limb, own in hinges.items():
        carried = hinge_in_bone(points, turns, limb, limb[0])
        assert not len(carried) or twist_error(carried, own) < 10, limb
    made = points_of(
        pb.transfer(source(name), finish(addon("scene.poses").read_rig(obj, bpy.context.scene)), plant=False).motion
    )
    for role, places in points.items():  # Blender puts every joint, toes and head too, where the engine meant it
        ours, meant = (
            np.linalg.norm(p - q["hips"], axis=1) / np.linalg.norm(q["left_shin"] - q["left_thigh"], axis=1)
            for p, q in ((places, points), (made[role], made))
        )
        assert ours == pytest.approx(meant, abs=slack), role


def floor_under(obj):
    """How low its feet come, and the length of its leg."""
    roles, animated = roles_of(obj), obj.animation_data and obj.animation_data.action
    names = [roles[role] for role in roles if role.endswith(("foot", "toes"))]
    feet = world_matrices(obj, frames_of(obj)[:: 1 + len(frames_of(obj)) // 200] if animated else [1], names)
    points = [feet[..., 2, 3]] + (
        [] if "left_toes" in roles else [feet[..., 2, 3] + feet[..., 2, 1] * obj.data.bones[names[0]].length]
    )
    ends = [obj.matrix_world @ obj.data.bones[roles[role]].head_local for role in ("left_thigh", "left_foot")]
    return np.percentile(np.hstack(points).min(1), 10), (ends[0] - ends[1]).length


def check_on_the_floor(obj, floor):
    carry(obj, source("walk"), plant=True)
    level, leg = floor_under(obj)
    assert level == pytest.approx(floor, abs=0.05 * leg)


@pytest.mark.parametrize(
    "rig",
    [*FILES, a_pose_with_odd_rolls, tiny_turned_and_parented, nameless_with_twist_bones, with_leg_ik_and_a_hinged_head],
)
def test_a_walk_and_a_kick_carry_over(scene, rig):
    obj = rig() if callable(rig) else imported(data(f"rigs/{rig}"))
    if rig == "quaternius_human.glb":  # its mesh bends as it was modelled, and its actions twist that
        obj.animation_data_clear()
        for pose in obj.pose.bones:
            pose.matrix_basis.identity()
    hinges = own_hinges(obj)
    if rig == "ue4_mannequin_walk.fbx":  # its own walk sinks through the floor that it was built on
        obj.data.pose_position = "REST"
    floor, obj.data.pose_position = floor_under(obj)[0], "POSE"
    for name in SOURCES:
        check_carried(obj, name, hinges)
    check_on_the_floor(obj, floor)


def test_rigify_plays_in_both_ik_and_fk_from_its_controls(scene):
    obj = rigify()
    hinges, rest = own_hinges(obj), floor_under(obj)[0]
    for mode in (0.0, 1.0):
        for pose in obj.pose.bones:
            if "IK_FK" in pose:
                pose["IK_FK"] = mode
        obj.update_tag()
        for name in SOURCES:
            check_carried(obj, name, hinges, slack=0.02 if mode else 0.06)  # Rigify's IK shrinks a limb as it bends
        check_on_the_floor(obj, rest)
    assert not any(prefix in curve.data_path for curve in curves(obj) for prefix in ("ORG-", "DEF-", "MCH-"))
    run.segment()
    assert cuts_of(obj) == pytest.approx(pb.segment(source("walk")).boundaries("gesture"), abs=2)


def test_one_performance_on_two_rigs_has_the_same_cuts_and_finds_itself(scene, tmp_path):
    scene.phrasebook.library, take = str(tmp_path / "a.phrasebook"), pb.read_bvh(data("cmu/49_02.bvh"))[1:300]
    with pb.Library(scene.phrasebook.library) as library:
        for name in ("49_02", "49_03", "16_01", "16_05", "131_03"):
            library.add(data(f"cmu/{name}.bvh"))
    run.train()
    for file in FILES[:3]:
        obj = imported(data(f"rigs/{file}"))
        carry(obj, take)
        run.segment()
        assert cuts_of(obj) == pytest.approx(pb.segment(take).boundaries("gesture"), abs=3)
        scene.phrasebook.search.by = "FRAMES"
        run.search()
        assert scene.phrasebook.search.results[0].name == "49_02"


def test_travel_on_the_object_is_read(scene):
    obj = imported(data("rigs/ue4_mannequin_walk.fbx"))
    for frame in (1, 26):
        obj.location.y = -frame / 20
        obj.keyframe_insert("location", frame=frame)
    motion = finish(addon("scene.sampling").read_motion(addon("scene.source").playing(obj), 25))
    assert np.linalg.norm(np.ptp(points_of(motion)["hips"], axis=0)) == pytest.approx(125, rel=0.1)


def test_a_correction_is_remembered_for_every_clip_on_the_skeleton(scene):
    def swapped():
        obj = performer("walk")
        for old, new in (("left", "?"), ("right", "left"), ("?", "right")):
            for bone in obj.data.bones:
                bone.name = bone.name.replace(old, new)
        return obj

    swapped()
    with pytest.raises(RuntimeError, match="Rig panel"):
        run.generate(words="walk")
    run.check_rig()
    session = bpy.context.window_manager.phrasebook
    assert any(line.is_problem for line in session.rig_verdict)
    session.roles["head"].bone = ""
    run.set_bone_map(to="SHOWN")
    library = scene.phrasebook.library
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.phrasebook.library = library
    assert "head" not in roles_of(swapped())
    assert run.generate(words="walk") == {"FINISHED"}


def test_the_fox_has_a_body_and_a_library_of_its_own(scene, tmp_path):
    fox = imported(data("rigs/fox.glb"))
    assert roles_of(fox) == {}
    addon("scene.curves").play(
        fox.animation_data, next(action for action in bpy.data.actions if "Survey" in action.name)
    )
    run.segment()
    assert len(cuts_of(fox)) >= 1
    with pytest.raises(RuntimeError, match="library of its own"):
        run.generate(words="walk")
    scene.phrasebook.library = str(tmp_path / "fox.phrasebook")
    run.add_all_actions()
    run.train()
    run.search(words="running")
    assert "Run" in scene.phrasebook.search.results[0].name
    run.generate(words="walk for 3 seconds, survey, run", seed=1)
    paw = world_matrices(fox, range(1, 72), ["b_LeftFoot02_018"])[:, 0, :3, 3]
    assert np.ptp(paw[48:], axis=0).max() > 0.1 * fox.dimensions.length
    performer("walk")
    with pytest.raises(RuntimeError, match="library of its own"):
        run.add_action()
    assert activated(fox).animation_data.action.name == "Walk_Survey_Run"
