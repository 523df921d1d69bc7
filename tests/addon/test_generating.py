import shutil

import bpy
import numpy as np
import pytest

from support.blender import (
    addon,
    body_of,
    finish,
    frames_of,
    keys_of,
    markers,
    performer,
    reopened,
    run,
    take_file,
    world_matrices,
)
from support.shared import data
from tools.installed import MODULE


def hips(obj):
    return world_matrices(obj, frames_of(obj), ["hips"])[:, 0, :3, 3]


def generated(obj, **options):
    run.generate(**options)
    return keys_of(obj.animation_data.action)


def test_a_second_generation_is_another_and_a_seed_brings_one_back(scene):
    obj = performer("wave")
    assert generated(obj, words="walk jump") != generated(obj, words="walk jump")
    assert generated(obj, words="walk jump", seed=4) == generated(obj, words="walk jump", seed=4)
    assert len(bpy.data.actions) == 5
    assert [name for _, name in markers()] == ["walk", "jump"]
    notes = addon("scene.notes").read_notes(obj.animation_data.action)["generated"]
    assert (notes["prompt"], notes["seed"]) == ("walk jump", 4)


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ", "ZXY"])
def test_keys_are_on_the_scenes_frames_with_no_flip_or_jump(scene, mode):
    obj, scene.render.fps = performer("wave"), 60
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    scene.phrasebook.generate.path, bpy.context.view_layer.objects.active = bpy.context.object, obj
    for pose in obj.pose.bones:
        pose.rotation_mode = mode
    for keys in map(np.array, generated(obj, words="walk", seed=1).values()):
        assert not (keys[:, 0] % 1).any()
        assert np.abs(np.diff(keys[:, 1])).max() < 0.35
    assert np.abs(np.hypot(*hips(obj)[:, :2].T) - 2).max() < 0.15
    assert np.linalg.norm(hips(obj)[-1] - hips(obj)[0]) < 0.4


def test_it_starts_at_the_playhead_from_the_present_pose(scene):
    obj = performer("walk")
    obj.location, obj.rotation_euler.z, scene.phrasebook.generate.start = (3, 1, 0), 1.0, "PLAYHEAD"
    pose = world_matrices(obj, [50])
    run.generate(words="wave", seed=1)
    assert frames_of(obj)[0] == 50
    assert np.allclose(world_matrices(obj, [50]), pose, atol=1e-3)
    assert np.linalg.norm(hips(obj)[-1] - pose[0, 0, :3, 3]) < 0.5


def test_carrying_on_leaves_everything_earlier_playing_as_it_did(scene):
    obj, scene.phrasebook.generate.start = performer("walk run"), "PLAYHEAD"
    for frame, x in ((1, 0), (160, 3)):  # travel that the new action has no keys for
        obj.location.x = x
        obj.keyframe_insert("location", frame=frame)
    take, keys = obj.animation_data.action, keys_of(obj.animation_data.action)
    for playhead, words in ((60, "wave"), (60, "wave"), (100, "jump")):  # the second replaces the first
        before = world_matrices(obj, range(1, playhead + 1))
        run.generate(words=words, seed=1)
        assert np.allclose(world_matrices(obj, range(1, playhead + 1)), before, atol=2e-3)
        assert np.ptp(hips(obj)[:, 0]) < 0.5
    assert (len(addon("scene.curves").live_strips(obj)), keys_of(take)) == (2, keys)


def test_a_frame_range_or_markers_give_the_timing(scene):
    obj, settings = performer("wave"), scene.phrasebook.generate
    settings.timing, scene.frame_start, scene.frame_end = "RANGE", 10, 300
    run.generate(words="walk jump run", seed=1)
    assert frames_of(obj) == range(10, 301)
    wanted, settings.timing = [(20, "run"), (100, "wave"), (190, "walk")], "MARKERS"
    for frame, name in wanted:
        scene.timeline_markers.new(name, frame=frame)
    run.generate(seed=1)
    points = body_of(obj, range(200))[0]
    assert markers() == wanted
    assert 100 < points["right_hand"][:, 2].argmax() < 190


def test_a_loop_in_place(scene):
    obj, settings = performer("wave"), scene.phrasebook.generate
    settings.loop = settings.in_place = True
    run.generate(words="run", seed=1)
    poses = world_matrices(obj, frames_of(obj))
    assert np.allclose(poses[0], poses[-1], atol=1e-3)
    assert obj.animation_data.action.use_cyclic


def test_variations_are_flipped_through_and_one_word_is_redone(scene):
    obj, scene.phrasebook.generate.variations = performer("wave"), 3
    run.generate(words="walk wave jump", seed=1)
    seen, (_, (wave, _), (jump, _)) = [], markers()
    for _ in range(4):
        seen.append(obj.animation_data.action.name)
        run.flip()
    assert seen[0] == seen[3] != seen[1] != seen[2]
    run.flip(step=-1)
    old = world_matrices(obj, frames_of(obj))
    scene.frame_set(wave + 5)
    run.regenerate(seed=9)
    changes = np.abs(world_matrices(obj, frames_of(obj)) - old).max((1, 2, 3))
    assert max(changes[:60].max(), changes[jump:].max()) < 1e-3 < 0.05 < changes[wave:jump].max()
    assert obj.animation_data.action.name not in seen


def test_a_blend_file_plays_without_the_add_on_and_disabling_leaves_nothing(scene, tmp_path):
    obj = performer("wave")
    run.generate(words="walk jump", seed=1)
    run.segment()
    played, process = hips(obj), addon("jobs.worker")._worker.process
    bpy.ops.preferences.addon_disable(module=MODULE)
    try:
        assert process.poll() is not None
        lists = [
            handlers for name in dir(bpy.app.handlers) if isinstance(handlers := getattr(bpy.app.handlers, name), list)
        ]
        assert not [handler for handlers in lists for handler in handlers if MODULE in handler.__module__]
        assert np.allclose(hips(reopened(tmp_path)), played)
    finally:
        bpy.ops.preferences.addon_enable(module=MODULE)


@pytest.mark.parametrize(("scale", "unit"), [(0.8, 1), (120, 0.01)])
def test_a_metre_is_the_scenes(scene, scale, unit):
    obj, scene.unit_settings.scale_length = performer("wave"), unit
    obj.scale = (scale,) * 3
    bpy.context.view_layer.update()
    run.generate(words="walk 4 metres", seed=1)
    assert np.linalg.norm((hips(obj)[-1] - hips(obj)[0])[:2]) * unit == pytest.approx(4, rel=0.05)


def test_it_ends_on_its_mark_on_the_last_frame(scene):
    obj, door = performer("wave"), bpy.data.objects.new("Door", None)
    scene.collection.objects.link(door)
    obj.location, obj.rotation_euler.z = (1, 1, 0), 0.5
    door.location, door.rotation_euler.z = (2, -3, 1), np.pi / 2
    scene.phrasebook.generate.timing, scene.frame_end = "RANGE", 140
    bpy.context.view_layer.update()
    run.generate(words="walk", seed=1)
    run.change_move(move=0, mark="Door", faces_as_mark=True)
    points = body_of(obj, [140])[0]
    left = (points["left_thigh"] - points["right_thigh"])[0, :2]
    assert frames_of(obj)[-1] == 140
    assert np.allclose(points["hips"][0, :2], (2, -3), atol=0.05)
    assert left[1] / np.linalg.norm(left) > np.cos(np.radians(15))


def plan_for(scene, words):
    scene.phrasebook.generate.words = words
    finish(addon("jobs.library").refresh_understanding(scene))
    lines = bpy.context.window_manager.phrasebook.understanding
    return [line.name for line in lines if not line.is_problem], " ".join(
        line.name for line in lines if line.is_problem
    )


def test_the_plan_is_shown_with_what_cannot_be_used_or_supplied(scene):
    session = bpy.context.window_manager.phrasebook
    (walk, jump), problems = plan_for(scene, "walk for 48 frames, jump")
    assert ("2 s" in walk, "jump" in jump, problems, session.lacks_moves) == (True, True, "", False)
    assert "blorpily" in plan_for(scene, "walk blorpily")[1]
    assert ("kick" in plan_for(scene, "walk, kick")[1], session.lacks_moves) == (True, True)


def test_each_word_keeps_its_source_clips_through_redoing_and_saving(scene, tmp_path):
    def sources(obj):
        return [move.clips for move in addon("scene.cues").moves_of(obj)]

    obj = performer("run")
    run.generate(words="wave, jump", seed=1)
    wave, jump = sources(obj)
    assert "wave" in wave[0] and "jump" in jump[0]
    scene.frame_set(markers()[1][0] + 5)
    run.regenerate(seed=2)
    assert sources(reopened(tmp_path))[0] == wave


def test_counts_and_distances_are_no_words_of_a_generated_action(scene, tmp_path):
    performer("wave")
    run.generate(words="walk slowly 2 m, then jump twice", seed=1)
    assert [name for _, name in markers()] == ["walk slowly", "jump", "jump"]
    scene.phrasebook.library = str(tmp_path / "own.phrasebook")
    run.add_action()
    assert set(bpy.context.window_manager.phrasebook.vocabulary.keys()) == {"walk", "slowly", "jump"}


def test_a_move_from_the_starter_is_said_to_be(scene, tmp_path):
    (starter := tmp_path / "takes" / "CMU starter").mkdir(parents=True)
    (starter / "CREDIT.txt").write_text(addon("engine.library.starter_clips").CREDIT, encoding="utf-8")
    for name in ("16_01", "16_02"):
        shutil.copy(data(f"cmu/{name}.bvh"), starter)
    take_file("wave", folder=starter.parent)
    scene.phrasebook.library, obj = str(tmp_path / "own.phrasebook"), performer("walk")
    run.add_folder(directory=str(starter.parent))
    run.train()
    run.generate(words="jump", seed=1)
    assert "starter" in bpy.context.window_manager.phrasebook.report[0].name
    assert addon("scene.cues").moves_of(obj)[0].clips[0].endswith("(starter)")
