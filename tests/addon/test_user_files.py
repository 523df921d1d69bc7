"""The scene keeps its library through Sample, Save As and an upgrade of Blender."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

from support.blender import addon, pb, run
from tools.installed import MODULE, PROFILE

THIS_BLENDER = "{}.{}".format(*bpy.app.version)
# Runs the installed add-on in a Blender whose user folder is the usual one.
ELSEWHERE = f"""
import importlib.util, json, os, sys, bpy
sys.path += {sys.path!r}
spec = importlib.util.spec_from_file_location("addon", {sys.modules[MODULE].__file__!r})
sys.modules["addon"] = addon = importlib.util.module_from_spec(spec)
spec.loader.exec_module(addon)
addon.register()
bpy.ops.phrasebook.refresh_library()
session, maps = bpy.context.window_manager.phrasebook, addon.scene.bone_maps
clips = [clip.name for clip in session.clips]
print(json.dumps([clips, maps.all_bone_maps(), str(maps.user_folder()), session.summary]))
addon.jobs.worker.stop()
sys.stdout.flush()
os._exit(0)
"""


def library_with(path, *words):
    path.parent.mkdir(parents=True, exist_ok=True)
    with pb.Library(path) as library:
        for word in words:
            library.add(pb.synthetic_take(word)[0], word, name=word)
    return path


def in_use():
    return Path(addon("jobs.library").library_path(bpy.context.scene))


@pytest.fixture
def default(scene, sample_library):
    scene.phrasebook.library = ""
    yield (path := Path(sample_library).with_name("library.phrasebook"))
    addon("jobs.worker").stop()
    path.unlink(missing_ok=True)


@pytest.mark.parametrize("has_empty_library", [False, True])
def test_a_newcomers_sample_searches_and_generates(scene, default, has_empty_library):
    if has_empty_library:
        library_with(default)
    run.load_sample()
    run.search()
    assert "jump" in scene.phrasebook.search.results[0].words
    assert run.generate() == {"FINISHED"}
    run.use_own_library()
    assert scene.phrasebook.library == ""


@pytest.mark.parametrize("which", ["default", "chosen", "chosen but not yet made"])
def test_sample_leaves_the_scene_its_library(scene, default, sample_library, tmp_path, which):
    if which != "chosen but not yet made":
        library_with(default if which == "default" else tmp_path / "mine.phrasebook", "wave")
    scene.phrasebook.library = chosen = "" if which == "default" else str(tmp_path / "mine.phrasebook")
    run.load_sample()
    assert (scene.phrasebook.library, bpy.context.object.name) == (chosen, "Synthetic performer")
    run.use_sample_library()
    assert scene.phrasebook.library == sample_library


@pytest.fixture
def beside(scene, sample_library, tmp_path):
    """A library beside the saved file, with results listed. There is another folder to save in."""
    for name in ("shot", "later/take 2"):
        (tmp_path / name).mkdir(parents=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot" / "a.blend"))
    scene.phrasebook.library = "//moves.phrasebook"
    library = shutil.copy(sample_library, tmp_path / "shot" / "moves.phrasebook")
    run.search(words="jump")
    return library


@pytest.mark.parametrize("copy", [False, True])
def test_a_relative_path_leads_to_the_same_library_from_another_folder(scene, beside, tmp_path, copy):
    def listed():
        return [(r.name, r.start, r.end, r.score) for r in bpy.context.scene.phrasebook.search.results]

    results, target = listed(), str(tmp_path / "later" / "take 2" / "b.blend")
    bpy.data.scenes.new("Other").phrasebook.library = "//moves.phrasebook"
    bpy.ops.wm.save_as_mainfile(filepath=target, copy=copy)
    assert (in_use(), listed()) == (beside, results)
    bpy.ops.wm.open_mainfile(filepath=target)
    assert (in_use(), listed()) == (beside, results)
    assert {scene.phrasebook.library for scene in bpy.data.scenes} == {"//../../shot/moves.phrasebook"}


def test_a_save_that_fails_leaves_the_path(scene, beside, tmp_path):
    with pytest.raises(RuntimeError):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot" / "a.blend" / "b.blend"))
    assert scene.phrasebook.library == "//moves.phrasebook"


def test_undoing_past_save_as_keeps_the_library(beside, tmp_path):
    bpy.ops.ed.undo_push()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "later" / "b.blend"))
    bpy.context.scene.frame_end += 1
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert in_use() == beside


def test_a_path_saved_on_windows_leads_to_its_library_anywhere(scene, beside):
    scene.phrasebook.library = "//..\\shot\\moves.phrasebook"
    assert in_use() == beside


def test_a_user_folder_that_the_user_has_named_holds_everything(sample_library):
    assert Path(sample_library).parent.samefile(Path(PROFILE, "datafiles", "phrasebook"))


@pytest.mark.skipif(sys.platform != "linux", reason="only there can the usual user folder be moved for a test")
def test_an_upgrade_of_blender_loses_and_overwrites_nothing(tmp_path):
    def opened():
        settings = {name: value for name, value in os.environ.items() if name != "BLENDER_USER_RESOURCES"}
        settings["XDG_CONFIG_HOME"] = str(tmp_path)
        printed = subprocess.check_output([sys.executable, "-c", ELSEWHERE], env=settings, text=True, timeout=120)
        return json.loads(next(line for line in printed.splitlines() if line.startswith("[[")))

    def old_files():
        return {path: path.read_bytes() for old in olds for path in old.rglob("*") if path.is_file()}

    olds = [tmp_path / "blender" / name / "datafiles" / "phrasebook" for name in ("4.1", "4.0", THIS_BLENDER)]
    for age, (old, words) in enumerate(zip(olds, (["jump"], ["wave"], []))):
        os.utime(library_with(old / "library.phrasebook", *words), (1e9 + age, 1e9 + age))
        for name in ("bone_maps/both.json", f"bone_maps/only{age}.json", "CMU starter/labels.csv") if words else ():
            (old / name).parent.mkdir(exist_ok=True)
            (old / name).write_text(json.dumps({"hips": words[0]}))
    before = old_files()
    clips, maps, folder, summary = opened()
    folder = Path(folder)
    assert (clips, folder) == (["wave"], tmp_path / "blender" / "phrasebook")
    assert maps == {"both": {"hips": "wave"}, "only0": {"hips": "jump"}, "only1": {"hips": "wave"}}
    assert "library (Blender 4.1)" in summary
    assert set(before.values()) - {path.read_bytes() for path in folder.rglob("*") if path.is_file()} == {
        before[olds[2] / "library.phrasebook"],  # which is empty
        before[olds[1] / "library.phrasebook"],  # which is in use, and so has gained an index
    }
    assert old_files() == before
    (folder / "bone_maps" / "only0.json").unlink()
    shutil.rmtree(olds[1])
    assert opened()[:2] == [["wave"], {"both": {"hips": "wave"}, "only1": {"hips": "wave"}}]
