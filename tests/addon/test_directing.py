import json

import bpy
import numpy as np
import pytest

from support.blender import (
    activated,
    addon,
    body_of,
    curves,
    finish,
    frames_of,
    keys_of,
    markers,
    performer,
    reopened,
    retime,
    rigify,
    run,
    world_matrices,
)


def moves():
    return addon("scene.cues").moves_of(bpy.context.object)


def words():
    return [move.cue.words for move in moves()]


def empty(name, place):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    obj.location = place
    bpy.context.view_layer.update()
    return obj


def box(name, place, size=(1, 1, 1)):
    character = bpy.context.object
    bpy.ops.mesh.primitive_cube_add(size=1, location=place, scale=size)
    obj = bpy.context.object
    obj.name = name
    activated(character)
    return obj


def hips_at(obj, frame):
    return world_matrices(obj, [frame], ["hips"])[0, 0, :3, 3]


def curve_of(obj, bone, channel="rotation_quaternion", index=1):
    return next(c for c in curves(obj) if (c.data_path, c.array_index) == (f'pose.bones["{bone}"].{channel}', index))


def keys_in(curve, move):
    keys = [key for key in curve.keyframe_points if 12 <= key.co.x - move.first <= 44]
    return [(key.co.x - move.first, key.co.y, key.interpolation, key.type) for key in keys]


def test_objects_are_named_as_people_write_and_reached_in_the_world(scene):
    obj, session = performer("wave"), bpy.context.window_manager.phrasebook
    obj.location, obj.rotation_euler.z = (1, 1, 0), 0.5
    empty("Door.001", (2, -3, 0))
    empty("Camera", (9, -3, 2))
    scene.phrasebook.generate.words = "walk to the door by frame 130, turn to camera, wave"
    finish(addon("jobs.library").refresh_understanding(scene))
    assert "Door.001" in session.understanding[0].name and not any(line.is_problem for line in session.understanding)
    run.generate(seed=1)
    assert (moves()[0].cue.mark, moves()[0].last) == ("Door.001", 130)
    points = body_of(obj, [130, moves()[2].first])[0]
    left = (points["left_thigh"] - points["right_thigh"])[1, :2]
    assert np.allclose(points["hips"][0, :2], (2, -3), atol=0.05)
    assert left[1] / np.linalg.norm(left) > np.cos(np.radians(15))
    empty("Door.002", (0, 5, 0))
    with pytest.raises(RuntimeError, match=r"Door\.002"):
        run.generate(seed=1)


def test_a_surface_has_children_modifiers_and_instances_but_nothing_of_the_character(scene):
    obj, holder = performer("wave"), empty("Holder", (0, 0, 0))
    top, hat, model = box("Top", (2, 0, 1)), box("Hat", (0, 0, 9)), box("Model", (0, 0, 0))
    top.parent, hat.parent, obj.parent = holder, obj, holder
    top.modifiers.new("Array", "ARRAY").count = 2
    copy = empty("Copy", (-4, 0, 0))
    copy.parent, copy.instance_type, copy.instance_collection = holder, "COLLECTION", bpy.data.collections.new("Models")
    copy.instance_collection.objects.link(model)
    bpy.context.view_layer.update()
    props = addon("scene.props")
    points = props.props_for(obj, [holder])["Holder"].surface.reshape(-1, 3)
    assert len(points) == 3 * 12 * 3
    assert np.allclose([points.min(0)[:2], points.max(0)[:2]], [(-4.5, -0.5), (3.5, 1.5)], atol=1e-5)
    assert props.props_for(obj, [empty("Spot", (0, 0, 0))])["Spot"].surface is None
    assert "Hat" not in props.names_in(scene, obj)


def test_it_sits_on_a_seat_and_stands_on_the_ground(scene):
    obj = performer("wave")
    scene.phrasebook.generate.ground = box("Stage", (0, -4, 0.05), (8, 5, 0.1))
    box("Stool", (1, -4, 0.35), (0.45, 0.45, 0.4))
    run.generate(words="walk to Stool, sit down on Stool", seed=1)
    points = body_of(obj, [1, frames_of(obj)[-1]])[0]
    assert np.allclose(points["hips"][1], (1, -4, 0.65), atol=0.15)
    assert np.diff(points["left_foot"][:, 2])[0] == pytest.approx(0.1, abs=0.03)


def test_update_follows_a_mark_that_is_moved_and_renamed_after_saving(scene, tmp_path):
    performer("wave")
    empty("Door", (1, -3, 0))
    run.generate(words="jump, walk to Door, wave", seed=1)
    obj = reopened(tmp_path)
    action, before = obj.animation_data.action, keys_of(obj.animation_data.action)
    run.update()
    assert keys_of(action) == before
    jump = keys_in(curve_of(obj, "left_shin"), moves()[0])
    door = bpy.data.objects["Door"]
    door.name, door.location = "Front gate", (-1, -4, 0)
    empty("Door", (5, 5, 0))
    assert addon("scene.cues").moved_objects(action) == ["Front gate"]
    activated(door)  # as moving it by hand does
    run.update()
    assert markers()[-1] == (addon("scene.cues").moves_of(obj)[2].first, "wave")
    activated(obj)
    assert np.allclose(hips_at(obj, moves()[1].last)[:2], (-1, -4), atol=0.05)
    assert (moves()[1].cue.mark, addon("scene.cues").moved_objects(action)) == ("Front gate", [])
    assert (obj.animation_data.action, len(bpy.data.actions)) == (action, 2)
    assert keys_in(curve_of(obj, "left_shin"), moves()[0]) == jump
    scene, before = bpy.context.scene, keys_of(action)
    scene.collection.objects.unlink(door)
    with pytest.raises(RuntimeError, match='no "Front gate"'):
        run.update()
    assert (keys_of(action), len(bpy.data.actions)) == (before, 2)
    run.change_move(move=1, mark="Door")
    assert np.allclose(hips_at(obj, moves()[1].last)[:2], (5, 5), atol=0.05)


def test_keys_markers_and_channels_of_the_users_outlast_a_change(scene):
    obj = performer("wave")
    run.generate(words="walk, wave, jump", seed=1)
    action, wave = obj.animation_data.action, moves()[1]
    for curve in curves(obj):  # a stretch is cleared on every bone, and posed by hand
        for key in reversed([key for key in curve.keyframe_points if 20 < key.co.x - wave.first < 40]):
            curve.keyframe_points.remove(key)
    key = curve_of(obj, "head").keyframe_points.insert(wave.first + 30.5, 0.4)
    key.interpolation, key.type = "BEZIER", "BREAKDOWN"
    curve_of(obj, "spine").modifiers.new("NOISE").strength = 0.1
    obj.pose.bones["head"].keyframe_insert("scale", frame=wave.first + 15)
    obj["glow"] = 1.0
    obj.keyframe_insert('["glow"]', frame=wave.first)
    scene.timeline_markers.new("Mine", frame=33)
    action.pose_markers.new("Also mine").frame = 44
    edited = [
        curve_of(obj, "head"),
        curve_of(obj, "right_forearm"),
        curve_of(obj, "spine"),
        curve_of(obj, "head", "scale"),
    ]
    before, glow = [keys_in(curve, wave) for curve in edited], keys_of(action)['["glow"]', 0]
    run.change_move(move=0, length=moves()[0].length + 30)
    assert moves()[1].first > wave.first + 20
    assert [keys_in(curve, moves()[1]) for curve in edited] == before
    assert (keys_of(action)['["glow"]', 0], len(edited[2].modifiers)) == (glow, 1)
    assert (33, "Mine") in markers() and action.pose_markers["Also mine"].frame == 44


def test_moves_are_changed_added_reordered_and_removed_in_one_action(scene):
    obj = performer("wave")
    run.generate(words="walk, wave", seed=1)
    retime(obj, lambda frames: frames + 10)
    action, wave = obj.animation_data.action, keys_in(curve_of(obj, "right_forearm"), moves()[1])
    run.add_move(move=1, words="jump twice", seed=1)
    run.change_move(move=0, words="run", arrives=80)
    assert (len(moves()), moves()[0].first, moves()[0].last) == (4, 11, 80)
    run.remove_move(move=3)
    run.reorder_move(move=2, step=-1)
    assert [name for _, name in markers()] == ["run", "jump", "wave"]
    assert keys_in(curve_of(obj, "right_forearm"), moves()[2]) == wave
    assert (obj.animation_data.action, action.name) == (action, "Run_Jump_Wave")
    places = world_matrices(obj, frames_of(obj))[..., :3, 3]
    assert np.linalg.norm(np.diff(places, axis=0), axis=-1).max() < 0.35
    before = keys_of(action)
    for change, reason in (({"words": "swim"}, "swim"), ({"arrives": 5}, "frame 11"), ({"move": 3}, "no move 3")):
        with pytest.raises(RuntimeError, match=reason):
            run.change_move(**{"move": 0} | change)
    assert keys_of(action) == before


def test_a_move_is_redone_pinned_and_locked(scene, tmp_path):
    obj, search = performer("wave"), scene.phrasebook.search
    run.generate(words="wave, jump", seed=1)
    first = keys_of(obj.animation_data.action)
    run.redo_move(move=1, seed=5)
    assert keys_of(obj.animation_data.action) != first
    run.search(words="jump")
    search.result = next(n for n, found in enumerate(search.results) if found.name not in moves()[1].clips)
    run.pin_move(move=1)
    assert moves()[1].clips[0] == search.results[search.result].name
    run.lock_move(move=1)
    reopened(tmp_path)
    assert (moves()[1].cue.locked, moves()[1].cue.pin.clip) == (True, moves()[1].clips[0])
    with pytest.raises(RuntimeError, match="locked"):
        run.redo_move(move=1)
    run.lock_move(move=1, locked=False)
    run.unpin_move(move=1)
    assert moves()[1].cue.pin is None


def test_on_rigify_an_edit_is_carried_along_and_a_tweak_is_not_applied_twice(scene):
    obj, door = rigify(), empty("Door", (1, -2, 0))
    run.generate(words="walk to Door, wave", seed=1)

    def reach():
        chest, hand = world_matrices(obj, [moves()[1].first + 30], ["DEF-spine.003", "DEF-hand.L"])[0]
        return (np.linalg.inv(chest) @ hand)[:3, 3]

    unedited, frame = reach(), moves()[1].first + 30
    for bone, height in (("hand_ik.L", 0.2), ("hand_tweak.L", 0.1)):
        obj.pose.bones[bone].location.z += height
        obj.pose.bones[bone].keyframe_insert("location", frame=frame)
    edited, door.location = reach(), (-1, -2, 0)
    bpy.context.view_layer.update()
    run.update()
    assert np.linalg.norm(reach() - edited) < 0.02 < 0.1 < np.linalg.norm(edited - unedited)
    assert np.allclose(body_of(obj, [moves()[0].last])[0]["hips"][0, :2], (-1, -2), atol=0.08)


def test_an_action_of_the_first_release_is_editable_and_a_scaled_one_says_why_not(scene):
    obj = performer("wave")
    run.generate(words="walk, wave", seed=1)
    action = obj.animation_data.action
    made = json.loads(action["phrasebook_notes"])["generated"]
    released = "prompt start variety family number seed phrases bones in_place loop spans".split()  # noqa: SIM905
    notes = {"format": 1, "rate": 24, "step": 1, "made": True, "generated": {name: made[name] for name in released}}
    action["phrasebook_notes"] = json.dumps(notes)
    run.change_move(move=1, words="jump")
    assert words() == ["walk", "jump"]
    retime(obj, lambda frames: 2 * frames)
    with pytest.raises(RuntimeError, match="scaled"):
        run.update()
