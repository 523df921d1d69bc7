"""Finding motion again after its keys have been edited."""

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.motion.anchors import Anchor, Strip, Trace
from phrasebook.motion.landmarks import choose_landmarks
from support.shared import data


def traced(curves, new_frames, new_values=lambda values: values):
    """`new_frames` gives NaN for the keys to delete. Of keys that land on one frame, one stays."""
    anchor = Anchor((Strip("take"),), {"take": choose_landmarks(curves)})

    def keys_of(_, name):
        keys = np.c_[new_frames(curves[name][:, 0]), new_values(curves[name][:, 1])].astype(np.float32)
        keys = keys[~np.isnan(keys[:, 0])]
        return keys[np.unique(keys[:, 0], return_index=True)[1]]

    return Trace(Anchor.from_record(anchor.to_record()), anchor.strips, keys_of)


def captured(name):
    rotations = pb.read_bvh(data(name)).rotations[:, :24, 3]
    return {str(n): np.c_[np.arange(len(values)), values].astype(np.float32) for n, values in enumerate(rotations.T)}


TAKES = ["cmu/02_02.bvh", "cmu/02_04.bvh", "cmu/16_01.bvh", "rigs/daz.bvh", "rigs/kinect.bvh"]


@pytest.mark.parametrize("name", TAKES)
def test_any_move_scale_and_trim_is_found(name):
    curves, random = captured(name), np.random.default_rng(0)
    count = len(curves["0"])
    for snap in (np.round, np.asarray) * 10:
        scale, offset, first = (
            np.exp(random.uniform(-1.2, 1.2)),
            random.uniform(-500, 500),
            random.uniform(0, count / 2),
        )
        line = traced(curves, lambda f: np.where(f >= first, snap(f * scale + offset), np.nan)).line  # noqa: B023
        ends = np.array([first, count])
        assert line.new(ends) == pytest.approx(ends * scale + offset, abs=0.75)


@pytest.mark.parametrize("name", TAKES)
def test_a_cut_in_the_middle_is_no_line_and_each_side_is_found(name):
    curves = captured(name)
    third = len(curves["0"]) // 3
    trace = traced(curves, lambda f: np.select([f < third, f >= 2 * third], [f, f - third], np.nan))
    assert trace.line is None
    assert trace.origins(np.array([third - 4.0, third + 4])) == pytest.approx([third - 4, 2 * third + 4])


def test_other_motion_is_not_taken_for_the_same():
    trace = traced(captured(TAKES[0]), lambda frames: frames, lambda values: 0.99 * values[::-1] + 0.3)
    assert trace.line is None
    assert np.isnan(trace.origins(np.arange(50.0))).all()


def test_a_few_repeated_poses_are_followed_by_their_ends():
    curves = {
        name: np.array([(1, 0), (11, top), (21, 0), (31, top), (41, 0)], "f") for name, top in zip("abc", (1, 2, 3))
    }
    assert traced(curves, lambda frames: 2 * frames + 5).line == (2, 5)
    assert traced(curves, lambda frames: np.where(frames == 21, 28, frames)).line is None
