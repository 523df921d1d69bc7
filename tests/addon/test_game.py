"""Clips for a game: made, exported, imported again, and played in an engine."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

from support.blender import (
    addon,
    frames_of,
    imported,
    keys_of,
    own_library,
    performer,
    retime,
    rigify,
    roles_of,
    run,
    tracks,
    world_matrices,
)
from support.shared import data, lacking
from tools import environments


def play(obj, action):
    addon("scene.curves").play(obj.animation_data, action, addon("scene.clips").slot_for(obj, action))


def steps_of(action):
    return [(marker.name, marker.frame) for marker in sorted(action.pose_markers, key=lambda marker: marker.frame)]


def listed(path):
    return {clip["name"]: clip for clip in json.loads(Path(f"{path}.json").read_bytes())["clips"]}


def state():
    blocks = {kind: getattr(bpy.data, kind).keys() for kind in ("objects", "collections", "scenes", "actions")}
    rigs = [
        (obj.animation_data.action, tracks(obj), [np.array(pose.matrix_basis).tolist() for pose in obj.pose.bones])
        for obj in bpy.data.objects
        if obj.pose
    ]
    actions = [(keys_of(its), steps_of(its), its.users, its.get("phrasebook_notes")) for its in bpy.data.actions]
    return blocks, rigs, actions, bpy.context.scene.frame_current, bpy.context.selected_objects


def made_clips(scene):
    settings, actions = scene.phrasebook.generate, []
    for words, settings.loop, settings.in_place in (("walk", True, False), ("run", True, True), ("jump", False, False)):
        run.generate(words=words, seed=1)
        actions.append(bpy.context.object.animation_data.action)
    return actions


def in_three(path, nodes):
    if not (shutil.which("node") and shutil.which("npm")):
        lacking("node and npm")
    command = ["node", Path(__file__).with_name("in_three.mjs"), environments.node_packages(), path, *nodes]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])


@pytest.mark.parametrize("file", ["quaternius_human.glb", "ue4_mannequin_walk.fbx"])
def test_exports_hold_the_clips_as_they_play_and_nothing_else(scene, tmp_path, file):
    obj = imported(data(f"rigs/{file}"))
    scene.frame_start, scene.render.fps, obj.location.xy = 10, 30, (4, 3)
    bpy.ops.mesh.primitive_cube_add()
    roles = roles_of(obj)
    bones, actions, played = [roles[role] for role in ("hips", "left_foot", "right_hand")], made_clips(scene), {}
    for action in actions:
        play(obj, action)
        places = world_matrices(obj, frames_of(obj), bones)
        scene.frame_set(10)
        played[action.name] = places[..., :3, 3] - np.array(obj.matrix_world.translation) * [1, 1, 0], steps_of(action)
    wanted = {its.name for its in obj.children_recursive} | {obj.name}
    before = state()
    for ending in (".glb", ".fbx"):
        run.export_clips(filepath=str(tmp_path / f"hero{ending}"))
    assert state() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "hero.fbx",
        "hero.fbx.json",
        "hero.glb",
        "hero.glb.json",
    ]
    assert list(played) == ["Walk_Fwd_Loop", "Run_Fwd_Loop", "Jump"]

    for path in (tmp_path / "hero.glb", tmp_path / "hero.fbx"):
        facts = listed(path)
        assert b"phrasebook" not in path.read_bytes().lower().replace(b"phrasebook-", b"")
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = 30
        obj = imported(path)
        assert {its.name for its in bpy.context.scene.objects if its.visible_get()} == wanted
        found = {action.name.rpartition("|")[2].removesuffix(f"_{obj.name}"): action for action in bpy.data.actions}
        assert found.keys() == facts.keys() == played.keys()
        obj.animation_data.use_nla = False
        for name, (places, steps) in played.items():
            play(obj, found[name])
            assert len(frames_of(obj)) == len(places) == round(facts[name]["seconds"] * 30) + 1
            assert np.abs(world_matrices(obj, frames_of(obj), bones)[..., :3, 3] - places).max() < 0.002
            downs = [
                (f"Foot_{step['foot'][0].upper()}_Down", 10 + round(step["time"] * 30)) for step in facts[name]["steps"]
            ]
            assert sorted(downs) == sorted(step for step in steps if step[0].endswith("Down")) != []
        walk, run_, jump = (facts[name] for name in played)
        assert [(clip["loop"], clip["in_place"]) for clip in (walk, run_)] == [(True, False), (True, True)]
        assert not jump["loop"] and run_["speed"] > walk["speed"] > 0.5

    if sys.platform == "win32":  # under Wine, node cannot be run
        return
    assert in_three(tmp_path / "hero.fbx", [])["clips"].keys() == played.keys()
    root, facts = "root", listed(tmp_path / "hero.glb")
    seen = in_three(tmp_path / "hero.glb", [root, *bones])
    assert [problem for problem in seen["problems"] if problem["code"] != "NODE_SKINNED_MESH_NON_ROOT"] == []
    assert seen["clips"].keys() == played.keys()
    for name, clip in seen["clips"].items():
        ends = np.array(clip["ends"])[..., [0, 2, 1]] * [1, -1, 1]
        assert (clip["start"], clip["seconds"]) == (0, pytest.approx(facts[name]["seconds"], abs=1e-3))
        assert clip["extras"] | {"name": name} == facts[name]
        assert np.abs(ends[:, 1:] - played[name][0][[0, -1]]).max() < 0.002
        if facts[name]["loop"]:  # the root goes straight ahead at the listed speed, and the body's pose on it closes
            way = facts[name]["speed"] * clip["seconds"] * (not facts[name]["in_place"])
            assert np.abs(ends[:, 0] - [[0, 0, 0], [0, -way, 0]]).max() < 0.01
            assert np.abs(np.diff(ends - ends[:, :1], axis=0)).max() < 0.002


def test_what_is_written_is_true_of_edited_keys_in_any_unit_and_at_any_rate(scene, tmp_path):
    obj, path = performer("wave"), tmp_path / "hero.glb"
    scene.phrasebook.generate.loop = True
    run.generate(words="walk", seed=1)
    walk, hips = obj.animation_data.action, roles_of(obj)["hips"]
    speed, frames = addon("scene.notes").read_notes(walk)["speed"], len(frames_of(obj)) - 1
    walk.use_frame_range, walk.name = False, "散歩_Loop"
    retime(obj, lambda frames: frames * 2 - 40.5)
    run.generate(words="walk", seed=1)
    obj.animation_data.action.frame_end -= 6
    broken = obj.animation_data.action.name
    scene.render.fps, scene.render.fps_base, scene.unit_settings.scale_length = 48, 2.002, 0.5
    run.export_clips(filepath=str(path))
    facts = listed(path)[walk.name]
    assert (facts["loop"], listed(path)[broken]["loop"]) == (True, False)
    assert broken in bpy.context.window_manager.phrasebook.report[0].name
    assert (facts["speed"], facts["seconds"]) == pytest.approx((speed / 4, frames / 12), rel=0.01)
    bpy.ops.wm.read_homefile(use_empty=True)
    obj = imported(path)
    play(obj, next(action for action in bpy.data.actions if action.name.startswith("散歩_Loop")))
    first, last = world_matrices(obj, frames_of(obj), [hips])[[0, -1], 0, :3, 3]
    assert frames_of(obj) == range(2 * frames + 1)
    assert np.linalg.norm(last - first) == pytest.approx(facts["speed"] * facts["seconds"], rel=0.01)


def test_only_an_earlier_export_is_replaced_and_a_failure_changes_nothing(scene, tmp_path, monkeypatch):
    performer("wave")
    path, beside = tmp_path / "hero.fbx", tmp_path / "hero.fbx.json"
    with pytest.raises(RuntimeError, match="is ticked"):
        run.export_clips(filepath=str(path))
    run.tick_clip(action="wave")
    for name, reason in (("hero.blend", "the ending .glb"), ("absent/hero.glb", "Cannot write"), ("", "No file")):
        with pytest.raises(RuntimeError, match=reason):
            run.export_clips(filepath=str(tmp_path / name))
    with pytest.raises(RuntimeError, match="no action called"):
        run.export_clips(filepath=str(path), clips=[{"name": "Wave"}])
    for theirs in (beside, path):
        theirs.write_text('{"mine": 1}')
        with pytest.raises(RuntimeError, match=f"{theirs.name} is there already"):
            run.export_clips(filepath=str(path), overwrite=theirs == beside)
        assert [file.read_text() for file in tmp_path.iterdir()] == ['{"mine": 1}']
        beside.unlink(missing_ok=True)
    run.export_clips(filepath=str(path), overwrite=True)
    files, before = {file: file.read_bytes() for file in tmp_path.iterdir()}, state()
    monkeypatch.setattr(addon("operators.exporting"), "background_blender", lambda _: [sys.executable, "-c", "pass"])
    with pytest.raises(RuntimeError, match="exporter failed"):  # and so it was willing to replace its own file
        run.export_clips(filepath=str(path))
    assert ({file: file.read_bytes() for file in tmp_path.iterdir()}, state()) == (files, before)


def test_clips_have_game_names_whole_frames_and_footfalls_that_are_no_words(scene, tmp_path):
    obj, scene.render.fps = performer("wave"), 25
    for _ in range(2):
        run.generate(words="walk for 2 seconds, then jump twice", seed=1)
    run.search(words="run")
    run.insert()
    assert {"Walk_Jump", "Walk_Jump_02"} < set(bpy.data.actions.keys())
    action = obj.animation_data.action
    assert all(frame % 1 == 0 for keys in keys_of(action).values() for frame, _ in keys)
    assert {name for name, _ in steps_of(action)} == {f"Foot_{side}_{way}" for side in "LR" for way in ("Down", "Up")}
    clips = own_library(tmp_path)
    run.add_action()
    assert "foot" not in repr(clips()).lower()


def test_marking_contacts_again_follows_the_keys_and_spares_the_users_markers(scene):
    obj = performer("wave")
    run.generate(words="walk", seed=1)
    action = obj.animation_data.action
    steps = steps_of(action)
    action.pose_markers.new("Foot_L_Down").frame = -5
    retime(obj, lambda frames: frames + 100)
    run.measure_clips()
    assert steps_of(action) == [("Foot_L_Down", -5), *((name, frame + 100) for name, frame in steps)]
    assert "m/s" in bpy.context.window_manager.phrasebook.report[0].name


def test_a_range_of_a_take_is_looped_into_a_new_action(scene):
    obj = performer("jump walk wave")
    take = obj.animation_data.action
    keys = keys_of(take)
    run.name_take()
    scene.phrasebook.segment.group = scene.phrasebook.segment.groups.find("walk")
    run.make_loop()
    loop = obj.animation_data.action
    assert (loop.name, loop.use_cyclic, keys_of(take)) == ("Walk_Fwd_Loop", True, keys)
    assert (scene.frame_preview_start, scene.frame_preview_end + 1) == loop.frame_range[:]
    first, last = world_matrices(obj, frames_of(obj))[[0, -1]]
    assert np.abs(first - last)[:, :3, :3].max() < 1e-3 and 15 < len(frames_of(obj)) < 40
    assert steps_of(loop)[0][0] == "Foot_L_Down"


def test_a_locomotion_set_is_listed_with_speeds_and_what_is_lacking(scene):
    obj, scene.phrasebook.game.in_place = performer("wave"), True
    run.locomotion_set()
    ticked = {its.name: its for its in addon("scene.clips").ticked_actions(obj, scene)}
    walk, run_ = (addon("scene.notes").read_notes(ticked[f"{gait}_Fwd_Loop"])["speed"] for gait in ("Walk", "Run"))
    assert run_ > walk > 0.5 and "wave" not in ticked
    told = " ".join(line.name for line in bpy.context.window_manager.phrasebook.report)
    assert all(
        name in ticked or name in told for name in ("Idle_Loop", "Run_BwdLeft_Loop", "Turn_Left_180", "Jump_Land")
    )
    play(obj, ticked["Walk_Fwd_Loop"])
    assert np.ptp(world_matrices(obj, frames_of(obj))[:, 0, :2, 3], axis=0).max() < 0.2
    run.measure_clips()
    stayed = {name: addon("scene.notes").read_notes(its)["speed"] for name, its in ticked.items() if "Fwd" in name}
    bpy.data.batch_remove(list(ticked.values()))
    scene.phrasebook.game.in_place = False
    run.locomotion_set()
    travelled = {name: addon("scene.notes").read_notes(bpy.data.actions[name])["speed"] for name in stayed}
    assert stayed == pytest.approx(travelled, rel=0.04)


@pytest.mark.parametrize("theirs", [b"", b"VERSION 1\r\n\r\n11111111-2222-4333-8444-555555555555:Props:Props"])
def test_assets_are_catalogued_by_move_once_the_file_has_a_place(scene, tmp_path, theirs):
    performer("wave")
    catalogues = tmp_path / "blender_assets.cats.txt"
    if theirs:
        catalogues.write_bytes(theirs)
    walk, running, jump = made_clips(scene)
    jump.asset_mark()
    jump.asset_data.catalog_id, jump.asset_data.description = "11111111-2222-4333-8444-555555555555", "Mine"
    run.mark_assets()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "clips.blend"))
    run.mark_assets()
    lines = catalogues.read_text().splitlines()
    assert catalogues.read_bytes().startswith(theirs) and lines[0] == "VERSION 1"
    paths = [line.split(":")[:2] for line in lines if ":Clips/" in line]
    assert paths == [[running.asset_data.catalog_id, "Clips/Run"], [walk.asset_data.catalog_id, "Clips/Walk"]]
    assert (jump.asset_data.description, jump.asset_data.catalog_id[:4]) == ("Mine", "1111")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "clips.blend"))
    assets = [action for action in bpy.data.actions if action.asset_data]
    assert len({tuple(action.preview.image_pixels) for action in assets}) == len(assets) == 3


def test_a_rigify_rig_is_exported_as_one_tree_of_deforming_bones(tmp_path):
    obj, bones = rigify(), ["root", "DEF-spine.006", "DEF-foot.L", "DEF-hand.R"]
    run.generate(words="walk", seed=1)
    places = world_matrices(obj, frames_of(obj), bones)[..., :3, 3]
    run.export_clips(filepath=str(tmp_path / "hero.glb"))
    bpy.data.batch_remove([obj, *bpy.data.actions])
    obj = imported(tmp_path / "hero.glb")
    assert [bone.name for bone in obj.data.bones if not (bone.parent and bone.name.startswith("DEF-"))] == ["root"]
    assert obj.data.bones["DEF-thigh.L"].parent.name == "DEF-spine"
    assert np.abs(world_matrices(obj, frames_of(obj), bones)[..., :3, 3] - places).max() < 0.01
