import csv

import bpy
import numpy as np
import pytest

from support.blender import (
    addon,
    cuts_of,
    frames_of,
    imported,
    keys_of,
    markers,
    pb,
    performer,
    reopened,
    run,
    take_file,
    tracks,
    world_matrices,
)
from support.shared import ROOT, data


def test_markers_and_tracks_appear_and_the_character_plays_as_before(scene):
    obj = performer()
    action = obj.animation_data.action
    keys, poses = keys_of(action), world_matrices(obj, frames_of(obj))
    run.segment()
    assert [name for _, name in markers()] == ["A", "B", "C", "D"]
    assert [(name, mute) for name, mute, _ in tracks(obj)] == [
        (f"Phrasebook {level}", True) for level in reversed(pb.NAMED_LEVELS)
    ]
    assert [(start, name) for name, start, _ in tracks(obj)[-1][2]] == markers()
    assert (obj.animation_data.action, keys_of(action)) == (action, keys)
    assert np.array_equal(world_matrices(obj, frames_of(obj)), poses)
    run.edit_as_strips()
    assert obj.animation_data.action is None
    assert np.allclose(world_matrices(obj, range(1, len(poses) + 1)), poses, atol=1e-4)


def test_running_again_replaces_only_what_phrasebook_made(scene):
    obj = performer()
    scene.timeline_markers.new("A", frame=1)
    own = obj.animation_data.nla_tracks.new()
    own.name, own.mute = "Phrasebook activity", True
    own.strips.new("mine", 500, obj.animation_data.action)
    run.segment()
    scene.timeline_markers["B"].name = "renamed, and so mine"
    before = (tracks(obj), markers())
    run.segment()
    assert (tracks(obj), [marker for marker in markers() if marker[1] != "B"]) == before
    run.clear_grouping()
    assert (tracks(obj), [name for _, name in markers()]) == (before[0][:1], ["A", "renamed, and so mine"])


@pytest.mark.parametrize("method", ["DEFAULT", "PAPER"])
@pytest.mark.parametrize("name", ["cmu/02_02.bvh", "cmu/02_04.bvh", "rigs/daz.bvh"])
def test_a_120_fps_take_from_blenders_importer_is_cut_where_the_file_is(scene, name, method):
    obj, scene.phrasebook.segment.method = imported(data(name)), method
    run.segment()
    if run.accept_rate.poll():
        run.accept_rate()
    assert (scene.phrasebook.segment.rate, scene.render.fps) == (120, 24)
    assert cuts_of(obj) == pb.segment(pb.read_bvh(data(name)), getattr(pb, method)).boundaries("gesture")


def test_the_users_capture_rate_is_final(scene):
    obj = imported(take_file("walk jump", fps=120))
    scene.phrasebook.segment.rate = 24
    run.segment()
    assert addon("scene.groupings").grouping_on(obj).tree.fps == 24


def test_levels_detail_list_and_stepping(scene):
    obj, settings = performer("walk walk"), scene.phrasebook.segment
    run.segment()
    assert len(markers()) == len(cuts_of(obj, "phrase")) + 1  # one activity, so the next level down
    counts = []
    for settings.detail in (0, 0.5, 1):
        counts.append(len(settings.groups))
    assert counts[0] < counts[1] < counts[2] == len(cuts_of(obj)) + 1 == len(markers())
    settings.group = 2
    assert (scene.frame_current, scene.frame_preview_start, scene.frame_preview_end + 1) == (
        markers()[2][0],
        markers()[2][0],
        markers()[3][0],
    )
    run.step()
    assert scene.frame_current == markers()[3][0]
    run.step(back=True)
    assert scene.frame_current == markers()[2][0]


def test_edits_are_saved_and_survive_segmenting_until_discarded(scene, tmp_path):
    performer()
    run.segment()
    found = markers()
    for frame, edit in (
        (40, run.split_group),
        (found[2][0], run.merge_groups),
        (found[3][0] + 6, run.move_boundary),
        (45, lambda: run.name_group(name="歩く")),
    ):
        scene.frame_current = frame
        edit()
    edited = markers()
    assert [frame for frame, _ in edited] == [1, 40, found[1][0], found[3][0] + 6]
    assert edited[1][1] == "歩く"
    reopened(tmp_path)
    run.segment()
    assert markers() == edited
    run.discard_edits()
    assert markers() == found


@pytest.mark.parametrize("kind", ["gltf", "fbx"])
def test_split_actions_export_as_one_clip_each(scene, tmp_path, kind):
    obj = performer()
    obj.pose.bones["head"]["blink"] = 0.5
    obj.pose.bones["head"].keyframe_insert('["blink"]', frame=1)
    run.name_take()
    starts, poses = [frame for frame, _ in markers()], world_matrices(obj, frames_of(obj))
    run.split_into_actions()
    assert set(keys_of(bpy.data.actions["Jump_01"])) == set(keys_of(obj.animation_data.action))
    path = tmp_path / f"clips.{'glb' if kind == 'gltf' else kind}"
    getattr(bpy.ops.export_scene, kind)(filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True)
    obj = imported(path)
    names = [action.name.rpartition("|")[2].removesuffix("_walk_jump_wave_run") for action in bpy.data.actions]
    assert all(names.count(word) == 1 for word in ("Walk_01", "Jump_01", "Wave_01", "Run_01"))
    addon("scene.curves").play(obj.animation_data, bpy.data.actions[names.index("Jump_01")])
    assert np.allclose(
        world_matrices(obj, frames_of(obj)[-(starts[2] - starts[1] + 1) :], ["hips"])[:, 0, :3, 3],
        poses[starts[1] - 1 : starts[2], 0, :3, 3],
        atol=0.01,
    )


@pytest.mark.parametrize(("place", "travels"), [("ORIGIN", True), ("IN_PLACE", False)])
def test_split_actions_start_at_the_origin_or_stay_there(scene, place, travels):
    obj = performer()
    run.name_take()
    run.split_into_actions(place=place)
    addon("scene.curves").play(obj.animation_data, bpy.data.actions["Run_01"])
    hips = world_matrices(obj, frames_of(obj), ["hips"])[:, 0, :2, 3]
    assert np.abs(hips[0]).max() < 0.01
    assert (np.abs(hips).max() > 1) == travels


def test_many_at_once_exported_scored_and_compared(scene, tmp_path):
    other, obj = performer("walk wave", fps=20).animation_data.action, performer("walk wave")
    run.segment_all()
    run.export_boundaries(filepath=str(tmp_path / "all.csv"))
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        assert {row["take"] for row in csv.DictReader(file)} == {"walk_wave", "walk_wave.001"}
    scene.timeline_markers.new("mine", frame=cuts_of(obj, "activity")[0] + 2)
    run.score()
    report = bpy.context.window_manager.phrasebook.report
    assert "Activity:  P 1.00  R 1.00  F 1.00" in report
    scene.phrasebook.segment.other = other
    run.compare()
    assert [line.name.rpartition(" ")[2] for line in report] == ["same", "same"]
    take_file("run", folder=tmp_path)
    run.segment_files(directory=str(tmp_path))
    assert "run.bvh" in (tmp_path / "boundaries.csv").read_text()


def test_selected_bones_only(scene):
    obj = performer("walk wave")
    for pose in obj.pose.bones:
        (pose if hasattr(pose, "select") else pose.bone).select = pose.name == "left_shin"
    scene.phrasebook.segment.selected_bones = True
    run.segment()
    assert len(cuts_of(obj)) > 2
    assert max(cuts_of(obj)) < 100  # the wave does not move it


def test_errors_are_one_sentence(scene, tmp_path):
    (tmp_path / "bad.bvh").write_text("HIERARCHY\nROOT")
    with pytest.raises(RuntimeError, match=r"^Error: bad.bvh ends before[^\n]*\.\n?$"):
        run.import_take(filepath=str(tmp_path / "bad.bvh"))
    with pytest.raises(RuntimeError, match="Select an armature"):
        run.segment()
    performer("wave").animation_data.action = bpy.data.actions.new("Empty")
    with pytest.raises(RuntimeError, match='"Empty" has no keys'):
        run.segment()
    with pytest.raises(RuntimeError, match='"wlak": try walk'):
        run.generate(words="wlak")


def test_notes_of_format_1_open_whole(scene):
    obj = performer("walk")
    obj.animation_data.action["phrasebook_notes"] = (ROOT / "tests" / "stored" / "notes-1.json").read_text()
    scene.phrasebook.segment.level = "activity"
    assert markers() == [(1, "A"), (41, "stride")]
