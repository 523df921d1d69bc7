"""Adding actions again, under the names and in the files that users give them."""

import bpy
import pytest

from support.blender import curves, pb, performer, run

MIXAMO = "Armature|mixamo.com|Layer0"


@pytest.fixture
def library(scene, tmp_path):
    scene.phrasebook.library = str(tmp_path / "own.phrasebook")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    with pb.Library(scene.phrasebook.library) as library:
        yield library


def clips(library):
    return [(clip.words, list(clip.spans)) for clip in library.info().clips]


def test_two_actions_of_one_name_are_two_clips(library):
    for words in ("walk", "jump"):
        action = performer(words).animation_data.action
        action.name = MIXAMO
        run.add_action(words=words)
        bpy.data.actions.remove(action)
    assert clips(library) == [("walk", []), ("jump", [])]


def test_an_action_is_one_clip_after_a_rename_and_save_as(library, tmp_path):
    action = performer("walk").animation_data.action
    run.add_action(words="stroll")
    action.name = "Run_02"
    run.add_action()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "copy.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "copy.blend"))
    run.add_all_actions()
    assert clips(library) == [("stroll", [])]


@pytest.mark.parametrize(("cut", "spans"), [(30, [[(70, 130)]]), (150, [[(100, 160)], []])])
def test_labels_follow_trimmed_keys_or_keep_their_clip(library, tmp_path, cut, spans):
    obj = performer("walk jump wave run")
    run.add_action()
    library.label(library.info().clips[0].name, pb.Span("hop", 100, 160))
    start = obj.animation_data.action.frame_range[0] + cut
    for curve in curves(obj):
        curve.keyframe_points.insert(start, curve.evaluate(start))
        while curve.keyframe_points[0].co.x < start - 0.5:
            curve.keyframe_points.remove(curve.keyframe_points[0], fast=True)
        curve.update()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "trimmed.blend"))
    run.add_action()
    assert [[(span.start, span.end) for span in timed] for _, timed in clips(library)] == spans
