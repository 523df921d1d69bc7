"""Motion ends on its mark, facing as it is told, by real steps and turns."""

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.cli import main
from support.limbs import foot_slide
from support.motions import headed, points_of, transformed
from support.shared import data


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    with pb.Library(tmp_path_factory.mktemp("marks") / "raw.phrasebook") as library:
        names = ("02_01", "14_24", "14_31", "16_08", "16_17", "16_21", "16_33", "16_35", "127_03")
        library.add_files([data(f"cmu/{name}.bvh") for name in names], words="")
        library.train()
        yield library


def ending(motion):
    """The hips' place over the ground, and the way that they face."""
    points = points_of(motion)
    left = (points["left_thigh"] - points["right_thigh"])[-1, ::2]
    return points["hips"][-1, ::2], np.array([-left[1], left[0]]) / np.linalg.norm(left)


@pytest.mark.parametrize(
    ("words", "to", "facing"),
    [
        ("walk", (1, 0, 4), None),
        ("walk, stop", (-3, 0, -2), (1, 0, 0)),
        ("run, stop", (8, 5, 3), (0, 0, -2)),
        ("walk, sit down", (2, 0, -4), (-1, 0, 1)),
        ("stand", None, (-1, 0, 0)),
    ],
)
def test_it_ends_on_the_mark(raw, walk, words, to, facing):
    made = raw.generate(words, walk, 1, pb.Shot(30, to=to, facing=facing))
    place, way = ending(made.motion)
    assert [span.word for span in made.spans] == words.split(", ")
    assert to is None or place == pytest.approx(to[::2], abs=0.03)
    assert facing is None or way @ facing[::2] > np.cos(np.radians(6)) * np.linalg.norm(facing)
    feet = np.stack([its for role, its in points_of(made.motion).items() if role.endswith(("foot", "toes"))], 1)
    assert "run" in words or foot_slide(feet, 30) < 0.06


def test_a_small_library_reaches_a_mark_with_any_seed(raw, walk):
    for seed in (1, 5, 14):
        made = raw.generate("walk, stop", walk, seed, pb.Shot(to=(-2, 0, 3), facing=(-1, 0, 0)))
        assert ending(made.motion)[0] == pytest.approx([-2, 3], abs=0.03)


def test_a_mark_is_in_the_rigs_world_and_is_reached_from_the_last_pose_on_time(raw, walk):
    rig = transformed(walk, scale=100.0)
    before = headed(rig, 1.5)[:60]
    made = raw.generate("walk, stop", rig, 1, pb.Shot(24, seconds=9, after=before, to=(300, 0, 400))).motion
    assert len(made) == 9 * 24 + 1
    assert ending(made[:1])[0] == pytest.approx(ending(before)[0], abs=0.1)
    assert ending(made)[0] == pytest.approx([300, 400], abs=3)


def test_strides_curve_where_the_library_has_no_turn(sample, walk):
    assert ending(sample.generate("walk", walk, 1, pb.Shot(to=(3, 0, 4))).motion)[0] == pytest.approx([3, 4], abs=0.03)


def test_a_path_with_a_range_ends_on_the_paths_end(raw, walk):
    path = np.array([[0, 0, 0], [0, 0, 4], [3, 0, 4.0]])
    for seconds in (4.5, 7):
        made = raw.generate("walk", walk, 1, pb.Shot(seconds=seconds, path=path)).motion
        assert ending(made)[0] == pytest.approx([3, 4], abs=0.1)


@pytest.mark.parametrize(
    ("words", "shot", "message"),
    [
        ("walk", {"to": (0, 0, 20), "seconds": 3}, r"takes about 1\d\.\d seconds"),
        ("stand", {"to": (0, 0, 2)}, "None of these moves travels"),
        ("walk 2 m", {"to": (0, 0, 6)}, "leave out their distances"),
        ("walk", {"to": (0, 0, 1e9)}, "limit"),
        ("walk", {"facing": (0, 1, 0)}, "points nowhere"),
        ("walk", {"to": (0, 1)}, "three numbers"),
        ("walk", {"to": (0, 0, 1), "loop": True}, "choose one"),
    ],
)
def test_a_mark_that_cannot_be_reached_is_refused(raw, walk, words, shot, message):
    with pytest.raises(pb.PhrasebookError, match=message):
        raw.generate(words, walk, 1, pb.Shot(**shot))


def test_the_command_line_takes_a_mark(raw, walk, tmp_path):
    pb.write_bvh(walk, rig := tmp_path / "rig.bvh")
    options = ["--seed", 0, "--rig", rig, "--to", -2, 0, 3, "--facing", -1, 0, 0, "-o", tmp_path / "out.bvh"]
    assert main([*map(str, ["generate", raw.path, "walk, stop", *options])]) == 0
    assert np.concatenate(ending(pb.read_bvh(tmp_path / "out.bvh"))) == pytest.approx([-2, 3, -1, 0], abs=0.08)
