"""Linked rigs, exports, and things that are deleted while a job runs."""

from itertools import count

import bpy
import pytest

from support.blender import activated, addon, curves, keys_of, markers, performer, reopened, run, tracks

GLTF_MODES = ("ACTIONS", "ACTIVE_ACTIONS", "BROADCAST", "NLA_TRACKS", "SCENE")


def linked(scene, tmp_path, override, segmented=False):
    obj, library = performer("wave"), scene.phrasebook.library
    obj.name = "Rig"
    if segmented:
        run.segment()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rig.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.phrasebook.library = library
    with bpy.data.libraries.load(str(tmp_path / "rig.blend"), link=True) as (_, wanted):
        wanted.objects = ["Rig"]
    bpy.context.scene.collection.objects.link(obj := wanted.objects[0])
    return activated(obj.override_create(remap_local_usages=True) if override else obj)


def test_a_linked_rig_is_refused_what_it_would_lose(scene, tmp_path):
    linked(scene, tmp_path, override=False)
    run.search(words="walk")
    for make in (lambda: run.generate(words="walk"), run.insert):
        with pytest.raises(RuntimeError, match="Library Override"):
            make()
    assert len(bpy.data.actions) == 1


@pytest.mark.parametrize("segmented", [False, True])
def test_an_overridden_rig_keeps_its_action_and_its_notes_and_gains_three_tracks_once(scene, tmp_path, segmented):
    obj, wanted = linked(scene, tmp_path, True, segmented), 3 + 3 * segmented
    own = obj.animation_data.action = obj.animation_data.action.copy()
    own.name, own.use_fake_user = "Own", False
    run.generate(words="walk wave", seed=1)
    keys = keys_of(obj.animation_data.action)
    for _ in range(2):
        run.segment()
        obj = reopened(tmp_path)
        assert (len(tracks(obj)), keys_of(obj.animation_data.action)) == (wanted, keys)
    assert obj.phrasebook_kept[-1].action == bpy.data.actions["Own"]
    obj.phrasebook_notes = ""  # as the last release left it
    run.segment()
    assert len(tracks(obj)) == wanted
    run.name_group(name="stroll")
    run.edit_as_strips()
    reopened(tmp_path)
    run.step()
    assert markers()[0][1] == "stroll"


def exports(tmp_path):
    found = {}
    for mode in GLTF_MODES:
        path = tmp_path / "rig.glb"
        bpy.ops.export_scene.gltf(filepath=str(path), export_animation_mode=mode, export_extras=True)
        found[mode] = path.read_bytes()
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "rig.fbx"), use_custom_props=True)
    return found | {"fbx": (tmp_path / "rig.fbx").stat().st_size}  # its bytes hold the time of day


@pytest.mark.parametrize("released", [False, True])
def test_segmenting_changes_no_export(scene, tmp_path, released):
    obj, scene.frame_end = performer("jump"), 30
    addon("scene.strips").stash(obj, obj.animation_data.action.copy())
    reopened(tmp_path)
    exports(tmp_path)  # the exporters leave the pose a little changed
    before, obj = exports(tmp_path), bpy.context.object
    run.segment()
    if released:
        for strip in (strip for track in obj.animation_data.nla_tracks for strip in track.strips):
            strip.mute = False
        obj = reopened(tmp_path)
    shown, after = tracks(obj), exports(tmp_path)
    assert [kind for kind in before if before[kind] != after[kind]] == []
    assert (tracks(obj), len(shown)) == (shown, 4)


def delete_armature(obj):
    bpy.data.batch_remove([obj, obj.data])


def delete_bones(obj):
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in obj.data.edit_bones[3:]:
        obj.data.edit_bones.remove(bone)
    bpy.ops.object.mode_set(mode="OBJECT")


def delete_actions(obj):
    bpy.data.batch_remove(bpy.data.actions[:])


def delete_curves(obj):
    action = obj.animation_data.action
    holder = action.layers[0].strips[0].channelbags[0] if bpy.app.version >= (4, 4) else action
    for curve in curves(obj):
        holder.fcurves.remove(curve)


def delete_scene(obj):
    scene = bpy.context.scene
    bpy.context.window.scene = bpy.data.scenes.new("Other")
    bpy.data.scenes.remove(scene)


def delete_results(obj):
    bpy.context.scene.phrasebook.search.results.clear()


@pytest.mark.parametrize(
    ("operator", "options", "doing", "deletions"),
    [
        ("preview", {}, "Previewing", (delete_armature, delete_bones)),
        ("segment", {}, "Reading", (delete_armature, delete_bones, delete_actions, delete_curves, delete_scene)),
        ("segment", {}, "Playing", (delete_armature, delete_bones, delete_actions)),
        ("split_into_actions", {}, "Reading", (delete_armature, delete_actions, delete_curves)),
        ("split_into_actions", {}, "Writing", (delete_armature, delete_actions)),
        ("generate", {"words": "walk"}, "Writing", (delete_armature, delete_actions, delete_scene)),
    ],
)
def test_deleting_what_a_job_works_on_gives_a_message(scene, monkeypatch, operator, options, doing, deletions):
    library = scene.phrasebook.library
    for delete in deletions:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.phrasebook.library = library
        obj = performer("walk")
        run.segment()
        run.search(words="walk")
        if doing == "Playing":
            obj.constraints.new("LIMIT_SCALE")
        with monkeypatch.context() as patch:
            interrupt(patch, doing, lambda: delete(obj))  # noqa: B023
            with pytest.raises(RuntimeError, match=r"(deleted|in the meantime): try again"):
                getattr(run, operator)(**options)
        assert len(bpy.data.actions) <= 1, delete


def test_the_results_can_be_cleared_while_one_is_inserted(scene, monkeypatch):
    obj = performer("wave")
    run.search(words="jump")
    wanted = len(scene.phrasebook.search.results)
    interrupt(monkeypatch, "Writing", lambda: delete_results(obj))
    run.insert(to="CLIPS")
    assert len(tracks(obj)) == wanted > 1


def interrupt(patch, doing, act):
    """Acts between two of the job's turns, as a user does in the window, once the job is `doing` that."""
    running = addon("jobs.running")
    advance, turns = running.Running.advance, count()

    def turn(job):
        if job.doing.startswith(doing) and next(turns) == 1:
            act()
        return advance(job)

    patch.setattr(running, "SLICE", 0)
    patch.setattr(addon("scene.sampling"), "SLICE", 0)
    patch.setattr(running.Running, "advance", turn)
