import shutil

import bpy
import numpy as np
import pytest

from support.blender import (
    body_of,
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
from support.shared import data


@pytest.fixture
def own(scene, tmp_path):
    """A copy of the sample library."""
    scene.phrasebook.library = str(shutil.copy(scene.phrasebook.library, tmp_path / "own.phrasebook"))
    return bpy.context.window_manager.phrasebook


def test_a_folder_of_every_format_leaves_nothing_in_the_scene(scene, own, tmp_path):
    (folder := tmp_path / "takes" / "deeper").mkdir(parents=True)
    performer("wave").animation_data.action.name = "Greet"
    bpy.ops.export_scene.fbx(filepath=str(folder / "Hello_01.fbx"))
    bpy.ops.export_scene.gltf(filepath=str(folder / "Salute.glb"))
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "0042.blend"), copy=True)
    (folder / "broken.fbx").write_text("no")
    take_file("run", folder=folder.parent)
    before = (len(bpy.data.objects), len(bpy.data.actions))
    run.add_folder(directory=str(folder.parent))
    assert {clip.name: clip.words for clip in own.clips if "synthetic" not in clip.name} == {
        "run": "run",
        "0042": "Greet",
        "Hello_01": "Hello",
        "Salute": "Salute",
    }
    assert ["broken.fbx" in line.name for line in own.report] == [True]
    assert before == (len(bpy.data.objects), len(bpy.data.actions))
    scene.phrasebook.search.by = "FRAMES"
    run.search()
    assert {result.name for result in scene.phrasebook.search.results[:3]} == {"0042", "Hello_01", "Salute"}


def test_words_come_from_typing_groups_markers_or_the_name(scene, own):
    def added(words, prepare):
        performer(words).animation_data.action.name = f"My_{words.title()}_02"
        prepare()
        run.add_action()
        return own.clips[-1].words, own.clips[-1].timed

    assert added("walk", lambda: None) == ("My Walk", "")
    assert added("run", lambda: setattr(scene.phrasebook, "words", "dash")) == ("dash", "")
    assert added("jump wave", lambda: (run.name_take(), run.accept_name(group=0))) == ("", "jump")
    assert added(
        "wave", lambda: [scene.timeline_markers.new(name, frame=frame) for name, frame in (("greet", 5), ("F_50", 50))]
    ) == ("", "greet")


def test_clips_are_relabelled_renamed_and_removed(scene, own):
    run.refresh_library()
    own.clip, count = 0, len(own.clips)
    run.relabel_clip(words="stroll")
    run.rename_clip(name="first")
    run.search(words="strolling")
    assert scene.phrasebook.search.results[0].name == "first"
    run.remove_clip()
    assert (len(own.clips), "stroll" in own.vocabulary) == (count - 1, False)


def test_unnamed_motion_is_found_named_and_judged(scene, tmp_path):
    scene.phrasebook.library = str(tmp_path / "new.phrasebook")
    for seed, word in enumerate(("wave", "wave", "jump")):
        take_file(word, seed, folder=tmp_path).rename(tmp_path / f"{seed}.bvh")
    run.add_folder(directory=str(tmp_path))
    run.train()
    run.find_unnamed()
    run.name_result(words="hello", unnamed=True)
    run.search(words="hello")
    assert {result.name for result in scene.phrasebook.search.results if result.score > 0.5} == {"0", "1"}
    scene.phrasebook.search.result = 1
    run.judge(accept=False)
    run.search(words="hello")
    assert sum(result.score > 0.5 for result in scene.phrasebook.search.results) == 1


def test_selected_frames_are_the_example(scene):
    performer()
    run.segment()
    scene.phrasebook.segment.group, scene.phrasebook.search.by = 2, "FRAMES"
    run.search()
    assert scene.phrasebook.search.results[0].words == "wave"


def test_on_its_own_skeleton_a_result_is_the_original(scene, own):
    obj = imported(data("rigs/kinect.bvh"))
    scene.render.fps, poses = 30, world_matrices(obj, frames_of(obj))
    with pb.Library(scene.phrasebook.library) as library:
        library.add(data("rigs/kinect.bvh"), "fidget")
    run.search(words="fidget")
    run.insert()
    assert obj.animation_data.action.name == "Fidget_Kinect"
    assert np.allclose(world_matrices(obj, frames_of(obj)), poses, atol=0.01)


def test_a_repeated_strip_carries_on_and_does_not_teleport(scene):
    obj = performer("walk")
    run.search(words="walk")
    for scene.frame_current in (85, 165):
        scene.frame_set(scene.frame_current)
        run.insert(to="STRIP")
    hips = world_matrices(obj, range(1, 250), ["hips"])[:, 0, :3, 3]
    assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 0.08
    assert np.linalg.norm(hips[-1] - hips[0]) > 2.5 * np.linalg.norm(hips[84] - hips[0])


def test_clips_for_export_and_a_preview_that_leaves_no_trace(scene):
    obj = performer("wave")
    run.search(words="jump")
    state = (len(bpy.data.actions), [pose.matrix_basis.copy() for pose in obj.pose.bones], tracks(obj))
    run.preview()
    assert state == (len(bpy.data.actions), [pose.matrix_basis for pose in obj.pose.bones], tracks(obj))
    for result in scene.phrasebook.search.results[:2]:
        result.chosen = True
    run.insert(to="CLIPS")
    assert [(mute, len(strips)) for _, mute, strips in tracks(obj)] == [(True, 1)] * 2


def test_the_starter_download_needs_online_access():
    with pytest.raises(RuntimeError, match="Allow online access"):
        run.download_starter(mirror="http://127.0.0.1:9")


def test_cmu_finds_runs_and_walks_then_jumps_on_mixamo(scene, tmp_path):
    scene.phrasebook.library = str(tmp_path / "cmu.phrasebook")
    run.add_folder(directory=str(data("cmu")))
    run.train()
    run.search(words="run")
    assert all("run" in result.words.lower() for result in scene.phrasebook.search.results)
    obj = imported(data("rigs/mixamo_waving.fbx"))
    waving = obj.animation_data.action
    name, keys = waving.name, keys_of(waving)
    run.generate(words="walk jump", seed=1)
    (_, first), (jump, second) = markers()
    points = body_of(obj)[0]
    leg, lowest = (
        np.linalg.norm(points["left_thigh"] - points["left_foot"], axis=1).max(),
        np.minimum(points["left_foot"], points["right_foot"])[:, 2],
    )
    assert (first, second) == ("walk", "jump")
    assert np.linalg.norm(points["hips"][jump] - points["hips"][0]) > 2 * leg
    assert lowest[jump:].max() > lowest[:jump].max() + 0.1 * leg
    reopened(tmp_path)
    assert keys_of(bpy.data.actions[name]) == keys
