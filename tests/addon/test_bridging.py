import bpy
import numpy as np
import pytest

from support.blender import addon, keys_of, performer, run, world_matrices


def points(obj):
    return world_matrices(obj, range(1, 86))[..., :3, 3]


def assert_bridged(obj, whole):
    """Frames 35 to 58 are new, and join the rest with no step that is much longer than the take's own."""
    played = points(obj)
    changes = np.abs(played - whole).max((1, 2))
    assert max(changes[:34].max(), changes[58:].max()) < 1e-3 < changes[34:58].max() < 0.5
    longest = [np.linalg.norm(np.diff(its, axis=0), axis=2).max() for its in (played, whole)]
    assert longest[0] < 1.5 * longest[1]


@pytest.mark.parametrize("on_object", [0, 1.0])
def test_a_preview_range_is_bridged_and_the_keys_stay(scene, on_object):
    obj = performer("walk")
    for frame, y in ((1, 0), (86, -on_object)) if on_object else ():
        obj.location.y = y
        obj.keyframe_insert("location", frame=frame)
    take, whole = obj.animation_data.action, points(obj)
    keys = keys_of(take)
    scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end = True, 35, 58
    run.bridge(seed=1)
    assert_bridged(obj, whole)
    assert keys_of(take) == keys


@pytest.mark.parametrize(("selected", "words"), [(False, ""), (True, "walk")])
def test_the_gap_between_two_strips_is_bridged(scene, selected, words):
    obj = performer("walk")
    take, slot, whole = obj.animation_data.action, addon("scene.curves").slot_of(obj), points(obj)
    track = addon("scene.strips").add_track(obj, take, slot, "Mine", [("a", 1, 34), ("b", 59, 88)], mute=False)
    obj.animation_data.action = None
    track.strips.foreach_set("select", [False, False])
    scene.frame_set(20)
    with pytest.raises(RuntimeError, match="nothing to bridge"):
        run.bridge()
    assert len(bpy.data.actions) == 1
    track.strips.foreach_set("select", [selected, selected])
    scene.frame_set(20 if selected else 40)
    run.bridge(words=words, seed=1)
    assert_bridged(obj, whole)
