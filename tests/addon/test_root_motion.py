"""Root motion, IK helpers and soles on real rigs, measured on what Blender evaluates."""

import bpy
import numpy as np
import pytest

from support.blender import (
    activated,
    addon,
    finish,
    frames_of,
    imported,
    keys_of,
    pb,
    performer,
    rigify,
    run,
    world_matrices,
)
from support.shared import data

QUATERNIUS, KAYKIT = "rigs/quaternius_human.glb", "keyed/Rig_Medium_MovementBasic.glb"
UNREAL = "rigs/ue4_mannequin_walk.fbx"
HIPS = {QUATERNIUS: "DEF-hips", KAYKIT: "hips", UNREAL: "pelvis", "rigify": "ORG-spine"}


def rig_called(name):
    return rigify() if name == "rigify" else imported(data(name))


def carry(obj, take="16_17", frames=slice(1, None)):
    """The default turns left by a quarter as it walks."""
    scene = bpy.context.scene
    made = pb.transfer(pb.read_bvh(data(f"cmu/{take}.bvh"))[frames], finish(addon("scene.poses").read_rig(obj, scene)))
    addon("scene.actions").activate(obj, finish(addon("jobs.motion").action_from("Carried", obj, made, 1, scene)))


def played(obj, action):
    addon("scene.curves").play(obj.animation_data, action)
    return action


def root_of(obj, frames=None):
    frames = frames or frames_of(obj)
    if "root" in obj.pose.bones:
        return world_matrices(obj, frames, ["root"])[:, 0]
    return np.array([bpy.context.scene.frame_set(frame) or np.array(obj.matrix_world) for frame in frames])


def places(obj, *bones):
    return world_matrices(obj, frames_of(obj), bones)[..., :3, 3].swapaxes(0, 1)


def turn_of(root):
    x, y, _ = (root[-1, :3, :3] @ np.linalg.inv(root[0, :3, :3]))[:, 0]
    return np.degrees(np.arctan2(y, x))


def lowest(meshes, frames):
    levels = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        levels.append(np.inf)
        for mesh in meshes:
            vertices = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
            vertices.foreach_get("co", flat := np.empty(3 * len(vertices), np.float32))
            up = np.array(mesh.matrix_world)[2]
            levels[-1] = min(levels[-1], (flat.reshape(-1, 3) @ up[:3]).min() + up[3])
    return np.array(levels)


def without_root(obj):
    activated(obj)
    run.check_rig()
    bpy.context.window_manager.phrasebook.root = ""
    run.set_bone_map(to="SHOWN")


@pytest.mark.parametrize("name", HIPS)
def test_the_root_takes_the_travel_and_the_body_is_where_it_would_be_without(scene, name):
    obj = rig_called(name)
    run.check_rig()
    assert bpy.context.window_manager.phrasebook.root == ("<object>" if name == UNREAL else "root")
    carry(obj)
    root, (hips,) = root_of(obj), places(obj, HIPS[name])
    assert np.abs(root[0, :3, 3]).max() < 1e-4 and np.abs(root[:, 2, 3]).max() < 1e-4
    assert np.abs(root[:, :2, 3] - hips[:, :2]).max() < 0.2 < 1 < np.abs(hips[-1, :2]).max()
    assert turn_of(root) == pytest.approx(90, abs=20)
    carry(obj)  # with the playhead at the far end of the last one
    assert root_of(obj) == pytest.approx(root, abs=1e-4)

    scene.frame_set(1)
    without_root(obj)
    carry(obj)
    assert np.ptp(root_of(obj), axis=0).max() < 1e-5
    assert places(obj, HIPS[name])[0] == pytest.approx(hips, abs=1e-3)


@pytest.mark.parametrize("name", [QUATERNIUS, UNREAL, "rigify"])
def test_generated_motion_travels_on_the_root_unless_it_is_in_place(scene, name):
    obj = rig_called(name)
    run.generate(words="walk, turn left, walk", seed=1)
    root, hips = root_of(obj), world_matrices(obj, frames_of(obj), [HIPS[name]])[:, 0]
    assert np.abs(root[-1, :2, 3]).min() > 0.5 and turn_of(root) == pytest.approx(90, abs=15)
    scene.phrasebook.generate.in_place = True
    run.generate(words="walk, turn left, walk", seed=1)
    still = world_matrices(obj, frames_of(obj), [HIPS[name]])[:, 0]
    assert np.ptp(root_of(obj), axis=0).max() < 1e-5 and abs(turn_of(still)) < 20
    assert still[:, :3, 3] == pytest.approx((root[0] @ np.linalg.inv(root) @ hips)[:, :3, 3], abs=0.1)


def test_unreal_keeps_its_place_its_ik_bones_and_its_root_motion_through_fbx(scene, tmp_path):
    obj = imported(data(UNREAL))
    obj.animation_data_clear()
    obj.location, obj.rotation_euler.z = (3, 2, 0), 1
    bpy.context.view_layer.update()
    carry(obj)
    root = root_of(obj)
    assert root[0, :3, 3] == pytest.approx([3, 2, 0], abs=1e-4)
    helpers = places(obj, "ik_foot_l", "ik_foot_r", "ik_hand_l", "ik_hand_r", "ik_hand_gun")
    assert helpers == pytest.approx(places(obj, "foot_l", "foot_r", "hand_l", "hand_r", "hand_r"), abs=1e-4)
    assert places(obj, "ik_foot_root")[0] == pytest.approx(root[:, :3, 3], abs=1e-4)
    scene.frame_end = frames_of(obj)[-1]
    only_it = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "walk.fbx"), **only_it)
    bpy.ops.wm.read_homefile(use_empty=True)
    assert root_of(imported(tmp_path / "walk.fbx"))[:, :3, 3] == pytest.approx(root[:, :3, 3], abs=0.02)


@pytest.mark.parametrize("name", [QUATERNIUS, KAYKIT])
def test_the_mesh_stands_on_the_floor(scene, name):
    obj = imported(data(name))
    carry(obj, "35_01")
    assert lowest(obj.children, frames_of(obj)[::2]) == pytest.approx(0, abs=0.006)
    for take in ("16_35", "16_01"):  # a run and a jump
        carry(obj, take)
        levels = lowest(obj.children, frames_of(obj))
        assert levels.min() == pytest.approx(0, abs=0.006) and levels.max() > 0.005


def test_mirrored_boots_and_boots_that_hang_from_a_bone_are_soles_too(scene):
    obj = performer("wave")
    obj.animation_data_clear()
    for pose in obj.pose.bones:
        pose.matrix_basis.identity()

    def boot(side):
        ankle = obj.data.bones[f"{side}_foot"].head_local
        bpy.ops.mesh.primitive_cube_add(size=1, location=(ankle.x, ankle.y - 0.1, 0.05), scale=(0.1, 0.45, 0.1))
        bpy.ops.object.transform_apply()
        return bpy.context.object

    pair = boot("left")
    pair.vertex_groups.new(name="left_foot").add(range(8), 1, "REPLACE")
    pair.vertex_groups.new(name="right_foot")
    pair.modifiers.new("Mirror", "MIRROR")
    pair.modifiers.new("Armature", "ARMATURE").object = obj
    singles = [boot("left"), boot("right")]
    for side, single in zip(("left", "right"), singles):
        bone = obj.data.bones[f"{side}_foot"]
        single.parent, single.parent_type, single.parent_bone = obj, "BONE", bone.name
        single.matrix_parent_inverse = bone.matrix_local.inverted()
        single.matrix_parent_inverse.translation.y -= bone.length
    for shown in ([pair], singles, []):
        for mesh in (pair, *singles):
            mesh.hide_render = mesh not in shown
        carry(obj, "35_01")
        assert (np.abs(lowest(shown or [pair], frames_of(obj))).max() < 0.006) == bool(shown)


@pytest.mark.parametrize("name", [KAYKIT, UNREAL])
@pytest.mark.parametrize("place", ["KEEP", "ORIGIN", "IN_PLACE"])
def test_clips_that_are_split_from_a_take_on_the_hips_get_root_motion(scene, name, place):
    obj = imported(data(name))
    without_root(obj)
    carry(obj)
    run.set_bone_map(to="AUTOMATIC")
    take, (hips,) = obj.animation_data.action, places(obj, HIPS[name])
    keys, before = keys_of(take), set(bpy.data.actions)
    run.segment()
    run.split_into_actions(place=place)
    clip = played(obj, max(set(bpy.data.actions) - before, key=lambda action: action.name))
    root, (its_hips,) = root_of(obj)[:, :3, 3], places(obj, HIPS[name])
    assert keys_of(take) == keys and np.abs(root - its_hips)[:, :2].max() < 0.2
    assert any(marker.name.startswith("Foot_") for marker in clip.pose_markers)
    way = np.linalg.norm(hips[-1] - hips[-len(root)])
    assert np.linalg.norm(root[-1] - root[0]) == pytest.approx(way * (place != "IN_PLACE"), abs=0.05)
    if place == "KEEP":
        assert its_hips == pytest.approx(hips[-len(root) :], abs=1e-3)
    else:
        assert root[0] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(("fps", "place"), [(60, "KEEP"), (20, "KEEP"), (50, "ORIGIN")])
def test_split_clips_have_keys_on_whole_frames_and_the_takes_poses_there(scene, fps, place):
    obj = performer("walk jump wave", fps=fps)
    heights = places(obj, "left_hand")[0, :, 2]
    run.name_take()
    run.split_into_actions(place=place)
    in_turn = []
    for name in ("Walk_01", "Jump_01", "Wave_01"):
        assert all(
            frame % 1 == 0 for keys in keys_of(played(obj, bpy.data.actions[name])).values() for frame, _ in keys
        )
        in_turn[-1:] = places(obj, "left_hand")[0, :, 2]
    assert in_turn == pytest.approx(heights, abs=0.005)


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        (QUATERNIUS, ["Swim_Fwd_Loop"]),
        ("keyed/Rig_Medium_General.glb", ["Death_A", "Death_A_Pose", "Death_B"]),
        ("keyed/Rig_Medium_CombatMelee.glb", ["Melee_Blocking"]),
    ],
)
def test_an_action_that_swims_falls_or_slides_its_thighs_does_not_mislead(scene, name, actions):
    obj = imported(data(name))
    for action in actions:
        played(obj, next(its for its in bpy.data.actions if its.name.removesuffix(f"_{obj.name}") == action))
        carry(obj, "35_01", slice(1, 30))
        aside, behind, _ = root_of(obj)[-1, :3, 3]
        assert abs(aside) < -0.15 * behind and lowest(obj.children, [1, 10]) == pytest.approx(0, abs=0.006)


@pytest.mark.parametrize("name", [QUATERNIUS, UNREAL])
def test_a_bridge_and_an_inserted_strip_carry_the_root_on(scene, name):
    obj = imported(data(name))
    run.generate(words="walk for 4 seconds", seed=1)
    frames, root = frames_of(obj), root_of(obj)[:, :3, 3]
    scene.frame_set(50)
    scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end = True, 36, 58
    run.bridge(seed=1)
    run.search(words="walk")
    scene.frame_set(frames[-1])
    run.insert(to="STRIP")
    frames = range(1, frames[-1] + 24)
    bridged, (hips,) = (
        root_of(obj, frames)[:, :3, 3],
        world_matrices(obj, frames, [HIPS[name]])[..., :3, 3].swapaxes(0, 1),
    )
    assert bridged[: len(root)] == pytest.approx(root, abs=0.15) and np.linalg.norm(bridged[-1] - root[-1]) > 0.3
    assert np.abs(bridged - hips)[:, :2].max() < 0.15 and np.abs(np.diff(bridged, axis=0)).max() < 0.1


def test_an_action_with_no_keys_on_the_root_plays_where_it_did(scene):
    obj = imported(data(UNREAL))
    own, module = obj.animation_data.action, addon("scene.curves")
    for holder in module._holders(own, module.slot_of(obj)):
        for curve in [curve for curve in holder.fcurves if not curve.data_path.startswith("pose")]:
            holder.fcurves.remove(curve)
    obj.location, obj.rotation_euler.z, frames = (3, 2, 0), 1, [1, 10]
    before = world_matrices(obj, frames)
    run.generate(words="walk 2 m", seed=1)
    made = obj.animation_data.action
    for _ in range(2):  # as it is made, and as it is chosen from the list
        played(obj, made)
        assert np.linalg.norm(root_of(obj, [200])[0, :2, 3] - [3, 2]) > 1
        played(obj, own)
        assert world_matrices(obj, frames) == pytest.approx(before, abs=1e-4)
    scene.frame_set(20)
    scene.phrasebook.generate.start = "PLAYHEAD"
    run.generate(words="walk 2 m", seed=1)
    assert world_matrices(obj, frames) == pytest.approx(before, abs=1e-4)


def test_a_mesh_is_twisted_alike_whichever_action_it_had(scene):
    obj, poses = imported(data(QUATERNIUS)), []
    for name in ("Walk_Loop", "Spell_Simple_Idle_Loop"):
        played(obj, next(action for action in bpy.data.actions if action.name.startswith(name)))
        carry(obj, frames=slice(1, 20))
        poses.append(world_matrices(obj, [1], ["DEF-thigh.L", "DEF-upper_arm.L"])[..., :3, :3])
    assert poses[0] == pytest.approx(poses[1], abs=0.02)


def test_big_boots_run_on_the_floor_in_a_loop(scene):
    obj = imported(data(KAYKIT))
    scene.phrasebook.generate.loop = scene.phrasebook.generate.in_place = True
    run.generate(words="run", seed=1)
    assert abs(lowest([its for its in obj.children if its.type == "MESH"], frames_of(obj)).min()) < 0.01
    assert len(obj.animation_data.action.pose_markers) == 4
