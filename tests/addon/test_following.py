"""What is noted about an action follows its motion, or is out of date and is not used."""

import csv
import json

import bpy
import numpy as np
import pytest

from support.blender import (
    activated,
    addon,
    curves,
    imported,
    markers,
    own_library,
    pb,
    performer,
    reopened,
    retime,
    run,
    take_file,
    tracks,
)

WORDS = ["stroll", "hop", "greet", "dash"]


def named(fps=24):
    """With each activity named, and the first frame of each."""
    obj, scene = performer(fps=fps), bpy.context.scene
    run.segment()
    starts = [frame for frame, _ in markers()]
    for start, word in zip(starts, WORDS, strict=True):
        scene.frame_current = start + 5
        run.name_group(name=word)
    return obj, np.array(starts)


def shows(words, frames, slack=1):
    assert [name for _, name in markers()] == words
    assert [frame for frame, _ in markers()] == pytest.approx(list(frames), abs=slack)


def swap(first, second, end):
    """Two stretches of keys change places."""
    return lambda f: np.select([f < first, f < second, f < end], [f, f + end - second, f - second + first], f)


def as_released(holder):
    """The notes as Phrasebook 0.1 wrote them."""
    notes = json.loads(holder["phrasebook_notes"])
    for record in (notes, *notes.get("groupings", {}).values(), notes.get("generated", {})):
        record.pop("anchor", None)
        record.pop("aside", None)
    holder["phrasebook_notes"] = json.dumps(notes)


@pytest.mark.parametrize(
    ("fps", "scale", "offset", "snap"),
    [(24, 1, 100, False), (24, 2, -1, False), (24, 0.6, 30, True), (24, 1.3, 0, True), (120, 1.5, 7, False)],
)
def test_groups_and_names_follow_keys_that_are_moved_and_scaled(scene, tmp_path, fps, scale, offset, snap):
    (obj, starts), clips = named(fps), own_library(tmp_path)
    retime(obj, lambda frames: frames * scale + offset, snap)
    starts = starts * scale + offset
    shows(WORDS, starts, 1.5)
    run.export_boundaries(filepath=str(tmp_path / "cuts.csv"))
    assert [start for _, start, _ in tracks(obj)[-1][2]] == pytest.approx(starts, abs=1.5)
    with (tmp_path / "cuts.csv").open(encoding="utf-8-sig") as file:
        seconds = [float(row["seconds"]) for row in csv.DictReader(file) if row["kind"] == "activity"]
    assert seconds == pytest.approx((starts[1:] - starts[0]) / 24, abs=0.1)
    run.add_action()
    (clip,) = clips()
    assert [span.word for span in clip.spans] == WORDS
    assert [span.start / clip.fps for span in clip.spans] == pytest.approx((starts - starts[0]) / 24, abs=0.1)
    run.split_into_actions()
    assert np.ptp(bpy.data.actions["hop"].frame_range[:]) == pytest.approx(starts[2] - starts[1], abs=2)
    run.segment()
    shows(WORDS, starts, 1.5)


def test_trimmed_keys_take_their_names_with_them_and_bring_them_back(scene):
    obj, starts = named()
    action = obj.animation_data.action
    action.use_frame_range, action.frame_start, action.frame_end = True, starts[1] + 10, starts[3] - 1
    run.segment()
    shows(["hop", "greet"], [starts[1] + 10, starts[2]])
    action.use_frame_range = False
    run.segment()
    assert [name for _, name in markers() if name in WORDS] == WORDS
    retime(obj, lambda frames: np.where(frames >= starts[2], frames - starts[2] + 1, np.nan))
    shows(["greet", "dash"], starts[2:] - starts[2] + 1)
    assert addon("scene.groupings").grouping_on(obj).names_aside == ["stroll", "hop"]


def test_rearranged_keys_are_out_of_date_until_segmenting_carries_the_edits_over(scene, tmp_path):
    (obj, starts), clips = named(), own_library(tmp_path)
    scene.frame_current = starts[1] + 30
    run.split_group()
    scene.timeline_markers.new("F_1", frame=-5)
    retime(obj, swap(*starts[1:]))
    assert markers() == [(-5, "F_1")]
    for use in (run.split_into_actions, run.add_action, run.add_all_actions, run.score, run.merge_groups, run.step):
        with pytest.raises(RuntimeError, match="out of date"):
            use()
    with pytest.raises(RuntimeError, match="out of date"):
        run.export_boundaries(filepath=str(tmp_path / "cuts.csv"))
    assert (tracks(obj), len(scene.phrasebook.segment.groups), len(bpy.data.actions), clips()) == ([], 0, 1, ())
    scene.timeline_markers.clear()
    reopened(tmp_path)
    run.segment()
    second = starts[1] + starts[3] - starts[2]
    assert markers()[3][0] == second + 30
    assert [mark for mark in markers() if mark[1] in WORDS] == list(
        zip([1, starts[1], second, starts[3]], ["stroll", "greet", "hop", "dash"])
    )


def test_a_pause_that_is_put_in_gets_no_name(scene):
    obj, starts = named(fps=30)
    retime(obj, lambda frames: frames + 40 * (frames >= starts[2]))
    run.segment()
    groups = [group for group in scene.phrasebook.segment.groups if group.name in WORDS]
    assert [group.name for group in groups] == WORDS
    assert (groups[1].end, groups[2].start) == pytest.approx((starts[2], starts[2] + 40), abs=3)


def test_a_change_to_one_bone_or_to_its_name_leaves_the_groups(scene):
    obj, starts = named()
    for curve in curves(obj):
        for key in curve.keyframe_points if "left_thigh" in curve.data_path else ():
            key.co.y += 0.3
    for bone in obj.data.bones:
        bone.name = f"rig:{bone.name}"
    retime(obj, lambda frames: frames + 3)
    shows(WORDS, starts + 3, 0)


def test_motion_that_cannot_be_recognised_loses_no_name(scene):
    obj, starts = named()
    for curve in curves(obj):
        for key in curve.keyframe_points:
            key.co.y += 0.5
    retime(obj, lambda frames: frames)
    assert markers() == []
    run.keep_grouping()
    shows(WORDS, starts, 0)
    last = obj.animation_data.action.frame_range[1]
    retime(obj, lambda frames: last + 1 - frames)
    run.segment()
    assert not {name for _, name in markers()} & set(WORDS)
    retime(obj, lambda frames: last + 1 - frames)
    run.segment()
    shows(WORDS, starts, 0)


@pytest.mark.parametrize("fps", [24, 60])
def test_names_follow_strips(scene, fps):
    obj, starts = named(fps)
    run.edit_as_strips()
    run.segment()
    shows(WORDS, starts)
    strips = next(track for track in obj.animation_data.nla_tracks if not track.mute).strips

    def slide(strip, by):
        strip.frame_start_raw, strip.frame_end_raw = strip.frame_start + by, strip.frame_end + by

    for strip in strips:
        slide(strip, -20)
    run.step()
    shows(WORDS, starts - 20)
    end = strips[-1].frame_end
    moved = obj.animation_data.nla_tracks.new().strips.new("again", int(end), strips[0].action)
    addon("scene.curves").play(moved, strips[0].action)
    moved.action_frame_end, moved.extrapolation = strips[0].action_frame_end, "NOTHING"
    strips.remove(strips[0])
    with pytest.raises(RuntimeError, match="out of date"):
        run.split_into_actions()
    assert markers() == []
    run.segment()
    shows([*WORDS[1:], "stroll"], [*(starts[1:] - 20), end])


def test_generated_words_follow_their_keys(scene, tmp_path):
    obj = performer("wave")
    run.generate(words="walk wave jump", seed=1)
    starts = np.array([frame for frame, _ in markers()])
    retime(obj, lambda frames: frames + 40)
    shows(["walk", "wave", "jump"], starts + 40, 0)
    scene.frame_current = starts[1] + 45
    run.regenerate(seed=2)
    shows(["walk", "wave", "jump"], starts + 40, 12)  # the new performance has its own lead-in
    run.flip()
    clips = own_library(tmp_path)
    retime(obj, lambda frames: np.where(frames >= starts[1] + 40, 2 * frames, np.nan))
    shows(["wave", "jump"], 2 * (starts[1:] + 40), 0)
    run.add_action()
    assert [(span.word, span.start / clips()[0].fps) for span in clips()[0].spans] == [
        ("wave", 0),
        ("jump", pytest.approx((starts[2] - starts[1]) / 12)),
    ]
    retime(obj, swap(*(2 * (starts[1:] + 40)), obj.animation_data.action.frame_range[1]))
    assert markers() == []
    with pytest.raises(RuntimeError, match="out of date"):
        run.add_action()


@pytest.mark.parametrize("snap", [False, True])
def test_a_take_that_is_scaled_to_its_true_speed_keeps_its_length(scene, tmp_path, snap):
    path, clips = take_file("walk jump", fps=120), own_library(tmp_path)
    obj, scene.phrasebook.segment.rate = imported(path), 120
    retime(obj, lambda frames: frames / 5, snap)
    run.add_action()
    assert clips()[0].frames / clips()[0].fps == pytest.approx(len(pb.read_bvh(path)) / 120, abs=0.1)


def test_an_import_that_is_slowed_down_has_a_lower_rate(scene):
    retime(performer("walk", fps=120), lambda frames: frames * 2)
    assert scene.phrasebook.segment.rate == pytest.approx(60)


def test_strips_keep_a_typed_rate(scene):
    obj, scene.phrasebook.segment.rate = imported(take_file("walk wave", fps=50)), 48
    run.segment()
    run.edit_as_strips()
    run.segment()
    assert scene.phrasebook.segment.rate == addon("scene.groupings").grouping_on(obj).tree.fps == 48


def test_the_files_rate_outlasts_trimming(scene):
    obj = imported(path := take_file("wave", fps=40))
    bpy.context.window_manager.operator_properties_last("import_anim.bvh").filepath = str(path)  # as the window does
    run.segment()
    retime(obj, lambda frames: np.where(frames > 20, frames, np.nan))
    run.segment()
    assert scene.phrasebook.segment.rate == 40


@pytest.mark.parametrize("sure", [False, True])
def test_only_a_sure_guess_at_the_rate_acts_alone(scene, monkeypatch, sure):
    def call(name, *arguments):
        return pb.RateGuess(120, sure) if str(name) == "guess_rate" else (yield from real(name, *arguments))

    obj, real = imported(take_file("walk wave", fps=120)), addon("jobs.motion").call
    monkeypatch.setattr(addon("jobs.motion"), "call", call)
    run.segment()
    assert scene.phrasebook.segment.rate == addon("scene.groupings").grouping_on(obj).tree.fps == (120 if sure else 24)
    assert run.accept_rate.poll() != sure
    if not sure:
        run.accept_rate()
    assert (scene.phrasebook.segment.rate, len(markers()), run.accept_rate.poll()) == (120, 2, False)


@pytest.mark.parametrize("stale", [False, True])
def test_a_grouping_from_the_last_release_follows_once_its_file_is_open(scene, tmp_path, stale):
    obj, starts = named()
    as_released(obj.animation_data.action)
    if stale:
        retime(obj, lambda frames: 2 * frames - 1)
    retime(reopened(tmp_path), lambda frames: 3 * frames)
    shows(*(([], []) if stale else (WORDS, 3 * starts)))


@pytest.mark.parametrize("added", [False, True])
def test_markers_left_from_one_take_are_not_the_words_of_the_next(scene, tmp_path, added):
    first, clips = performer("walk wave"), own_library(tmp_path)
    scene.timeline_markers.new("stroll", frame=1)
    scene.timeline_markers.new("greet", frame=40)
    if added:
        run.add_action()
    imported(take_file("jump"))
    reopened(tmp_path)
    run.add_action()
    first = activated(bpy.data.objects["walk_wave"])
    first.animation_data.action.name = "renamed"
    run.add_action()
    labels = {(clip.words, " ".join(span.word for span in clip.spans)) for clip in clips()}
    assert labels == {("jump", ""), ("", "stroll greet")}
