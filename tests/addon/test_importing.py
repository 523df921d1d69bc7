"""Files that the Blender in the background reads for Add Folder: ASCII FBX, and joints that are only objects."""

import shutil
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from support.blender import addon, performer, run, take_file, world_matrices
from tools.installed import PROFILE

FPS, FRAMES = 30, 40
READS_TEXT = pytest.mark.skipif(bpy.app.version < (4, 5, 0), reason="Blender reads ASCII FBX from 4.5 on")


def taken(*paths):
    """For each file, its takes or the reason that there are none."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BLENDER_USER_RESOURCES", str(paths[0].parent / "profile"))  # as the worker keeps it from ours
        patch.setenv("PYTHONPATH", str(Path(import_module("lazy_loader").__file__).parents[1]))  # and gives it wheels
        return list(addon("jobs.worker").importer()(list(paths)))


def as_text(path):
    """Rewrites a binary FBX file as ASCII FBX."""
    from io_scene_fbx import parse_fbx

    def value(item):
        if isinstance(item, bytes):
            return '"{}"'.format("::".join(item.decode("ascii", "ignore").split("\0\1")[::-1]))
        return "TF"[not item] if isinstance(item, bool) else repr(item)

    def lines(element):
        name = element.id.decode()
        if element.props and hasattr(element.props[0], "tolist"):
            yield f"{name}: *{len(element.props[0])} {{\na: {','.join(map(repr, element.props[0]))}\n}}"
        elif name != "FileId":
            yield f"{name}: {', '.join(map(value, element.props))}{' {' * bool(element.elems)}"
            yield from (line for inner in element.elems for line in lines(inner))
            yield from ["}"] * bool(element.elems)

    body = [line for element in parse_fbx.parse(str(path))[0].elems for line in lines(element)]
    path.write_text("\n".join(["; FBX 7.4.0 project file", *body, ""]))
    return path


def empties_of(move, empties=None):
    """The performer as objects, at rest in frame 0, and where each is from frame 1 on."""
    scene, empties = bpy.context.scene, empties or {}
    scene.render.fps = FPS
    obj = performer(move, FPS)
    matrices = dict(zip(obj.pose.bones.keys(), world_matrices(obj, range(1, FRAMES + 1)).swapaxes(0, 1)))
    rest = {bone.name: np.array(obj.matrix_world @ bone.matrix_local) for bone in obj.data.bones}
    for bone in obj.data.bones:
        if bone.name not in empties:
            scene.collection.objects.link(empty := bpy.data.objects.new(bone.name, None))
            empty.parent, empty.rotation_mode = bone.parent and empties[bone.parent.name], "QUATERNION"
            empties[bone.name] = empty
        own = np.array([rest[bone.name], *matrices[bone.name]])
        above = np.array([rest[bone.parent.name], *matrices[bone.parent.name]]) if bone.parent else np.eye(4)
        for frame, matrix in enumerate(np.linalg.inv(above) @ own):
            empties[bone.name].matrix_basis = Matrix(matrix)
            for channel in ("location", "rotation_quaternion"):
                empties[bone.name].keyframe_insert(channel, frame=frame)
    bpy.data.objects.remove(obj)
    scene.frame_start, scene.frame_end = 1, FRAMES
    scene.frame_set(0)
    return empties, {name: its[:, :3, 3] for name, its in matrices.items()}


def fbx_of(path):
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        add_leaf_bones=False,
        bake_anim_use_nla_strips=False,
        bake_anim_use_all_actions=False,
        bake_anim_simplify_factor=0,
    )
    return path


def places(motion):
    """By joint, in Blender's axes."""
    x, y, z = addon("engine.motion.kinematics").forward(motion)[1].T
    return dict(zip(motion.skeleton.names, np.stack([x, -z, y], -1)))


def assert_same(take, truth, frames=slice(None)):
    found, rest = places(take.motion), places(take.motion.skeleton.at_rest())
    assert take.motion.fps == FPS
    assert max(abs(found[name] - truth[name][frames]).max() for name in truth) < 0.002
    assert abs(rest["left_hand"] - rest["left_upper_arm"])[0, 2] < 0.002  # a T-pose, which no frame is


def test_gltf_nodes_without_a_skin_give_a_take_for_each_animation(tmp_path):
    empties, truths = {}, {}
    for move in ("walk", "jump"):
        empties, truths[move] = empties_of(move, empties)
        for data in (empty.animation_data for empty in empties.values()):
            track = data.nla_tracks.new()
            track.strips.new(move, 0, data.action)
            track.name, track.mute, data.action = move, True, None
    by_track = {"export_merge_animation": "NLA_TRACK"} if bpy.app.version >= (4, 4, 0) else {}
    bpy.ops.export_scene.gltf(
        filepath=str(tmp_path / "a.glb"), export_frame_range=True, export_anim_slide_to_zero=True, **by_track
    )
    for takes in taken(tmp_path / "a.glb", shutil.copy(tmp_path / "a.glb", tmp_path / "a.vrma")):
        assert {take.name for take in takes} == {"walk", "jump"}
        for take in takes:
            assert_same(take, truths[take.name])


@pytest.mark.parametrize("form", [Path, pytest.param(as_text, marks=READS_TEXT)])
def test_fbx_nulls_give_a_take_for_each_animation(tmp_path, monkeypatch, form):
    from io_scene_fbx import export_fbx_bin as exporter

    def two_takes(data):
        """Blender's exporter has no setting for several takes that each move many objects."""
        parts = [(bpy.data.actions.new(name), 1, last) for name, last in (("whole", FRAMES), ("half", FRAMES // 2))]
        return [exporter.fbx_animations_do(data, *part, False, force_keep=True) for part in parts], set(), 1, FRAMES

    _, truth = empties_of("walk")
    monkeypatch.setattr(exporter, "fbx_animations", lambda data: (two_takes(data), data.scene.frame_set(0))[0])
    (takes,) = taken(form(fbx_of(tmp_path / "nulls.fbx")))
    whole, half = (next(take for take in takes if word in take.name) for word in ("whole", "half"))
    assert len(takes) == 2
    assert_same(whole, truth)
    assert_same(half, truth, slice(FRAMES // 2))


def test_a_folder_of_empties_is_human_and_a_moving_prop_is_no_clip(scene, tmp_path):
    empties, _ = empties_of("walk")
    fbx_of(tmp_path / "walk.fbx")
    bpy.data.batch_remove([empty for name, empty in empties.items() if name not in ("hips", "spine")])
    fbx_of(tmp_path / "door.fbx")
    take_file("jump", folder=tmp_path)
    scene.phrasebook.library, session = str(tmp_path / "new.phrasebook"), bpy.context.window_manager.phrasebook
    run.add_folder(directory=str(tmp_path))
    assert {clip.name: clip.words for clip in session.clips} == {"jump": "jump", "walk": "walk"}
    assert [line.name for line in session.report] == [
        "door.fbx: it has no animated armature, so there is nothing to add."
    ]


def test_ascii_fbx_gives_what_binary_does_or_names_the_blender_that_reads_it(scene, tmp_path):
    scene.render.fps = 60
    performer("wave", 60)
    scene.frame_end = 60
    binary, text = taken(fbx_of(tmp_path / "binary.fbx"), as_text(fbx_of(tmp_path / "text.fbx")))
    if bpy.app.version < (4, 5, 0):
        assert "needs Blender 4.5" in text
        return
    ((binary,), (text,)) = binary, text
    assert (text.motion.fps, len(text.motion)) == (binary.motion.fps, len(binary.motion)) == (60, 60)
    assert max(abs(places(text.motion)[name] - its).max() for name, its in places(binary.motion).items()) < 0.002


def test_the_background_blender_deletes_no_wheel_that_is_in_use_again(scene, tmp_path):
    """On Windows, disabling and enabling the add-on can leave one on Blender's list of what to delete at its start."""
    wheels = Path(PROFILE, "extensions", ".local")
    (wheels / "in_use.dll").touch()
    (wheels / ".~stale~").write_text("in_use.dll\n")
    (pending := Path(bpy.utils.user_resource("CONFIG", create=True), "stale-pending")).touch()
    performer("wave")
    fbx_of(tmp_path / "wave.fbx")
    scene.phrasebook.library = str(tmp_path / "new.phrasebook")
    run.add_folder(directory=str(tmp_path))
    assert (wheels / "in_use.dll").exists() and pending.exists()
