"""Sentences that name props and frames, and ground to walk on."""

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.cli import main
from support.limbs import foot_slide
from support.motions import points_of
from support.scenes import box, chair, empty, facing_of, feet_of, hillside, hips_of, solid, table

ROOM = {"Door": empty(-4, 5, 90), "Camera": empty(4, 6, y=1.5), "Table": table(0, 2.5), "Chair": chair(0.5, 5, 180)}


def direct(library, rig, words, seed=1, **shot):
    return library.generate(words, rig, seed, pb.Shot(24, **{"props": ROOM, "metre": 1} | shot))


def last_frames(made):
    return [min(span.end, len(made.motion) - 1) for span in made.spans]


def test_it_walks_to_one_prop_and_turns_to_another(sample, walk):
    made = direct(sample, walk, "walk to the door, turn to Camera, wave")
    (arrived, turned, _), hips = last_frames(made), hips_of(made.motion)
    assert [cue.mark for cue in made.cues] == ["Door", "Camera", ""]
    assert hips[arrived, ::2] == pytest.approx([-4, 5], abs=0.03)
    assert np.linalg.norm(hips[arrived + 1] - hips[arrived]) * 24 < 0.35
    assert facing_of(made.motion)[turned] == pytest.approx(np.degrees(np.arctan2(8, 1)), abs=5)
    assert foot_slide(feet_of(made.motion), 24) < 0.05


@pytest.mark.parametrize(("height", "words"), [(0.38, "sit on Chair"), (0.52, "walk round Table to Chair, sit")])
def test_it_goes_round_a_table_and_sits_on_a_chairs_top(sample, walk, height, words):
    made = direct(sample, walk, words, props=ROOM | {"Chair": chair(0.5, 5, 120, height)})
    hips = hips_of(made.motion)
    assert hips[-1] == pytest.approx([0.5, height + 0.1, 5], abs=0.035)
    assert facing_of(made.motion)[-1] == pytest.approx(120, abs=6)
    assert (np.abs(hips[:, ::2] - [0, 2.5]) - [0.8, 0.45]).max(1).min() > 0.25
    assert feet_of(made.motion)[-1, :, 1].min() < 0.06


def test_round_is_by_the_far_side_of_a_table_that_is_not_in_the_way(sample, walk):
    props = ROOM | {"Door": empty(4, 0)}
    assert hips_of(direct(sample, walk, "walk to Door", props=props).motion)[:, 2].max() < 1
    assert hips_of(direct(sample, walk, "walk round Table to Door", props=props).motion)[:, 2].max() > 3.2


def test_a_solid_is_walked_up_to_and_not_into(sample, walk):
    assert hips_of(direct(sample, walk, "walk to Table").motion)[-1, ::2] == pytest.approx([0, 1.62], abs=0.06)


def test_each_move_ends_on_its_frame_and_time_to_spare_is_waited(sample, walk):
    made = direct(sample, walk, "walk to Door by frame 331, jump by frame 451, wave", first_frame=11)
    hips = hips_of(made.motion)
    assert last_frames(made)[:2] == [320, 440]
    assert hips[320, ::2] == pytest.approx([-4, 5], abs=0.03)
    assert np.linalg.norm(hips[70, ::2]) < 0.2
    aloft = feet_of(made.motion)[320:440, :, 1].min(1) > 0.1
    assert np.diff(aloft.astype(int)).clip(0).sum() == 1


def test_legs_with_no_time_of_their_own_hurry_for_a_later_one(sample, walk):
    words = "walk to Door, walk to Camera"
    arrived, whole = last_frames(direct(sample, walk, words))
    made = direct(sample, walk, "walk to Door, turn to Camera")
    frame = round(0.8 * (len(made.motion) - 1))
    assert frame < arrived < whole
    assert last_frames(direct(sample, walk, f"walk to Door, turn to Camera by frame {frame}"))[1] == frame


def test_the_time_that_a_refusal_names_will_do(sample, walk):
    with pytest.raises(pb.PhrasebookError, match=r'Reaching "Door" takes about .* until frame \d+') as refusal:
        direct(sample, walk, "walk to Door by frame 40")
    frame = int(str(refusal.value).split("frame ")[1].split(":")[0])
    assert last_frames(direct(sample, walk, f"walk to Door by frame {frame}")) == [frame]


def test_it_enters_from_a_prop(sample, walk):
    hips = hips_of(direct(sample, walk, "walk from Door to Camera").motion)
    assert hips[[0, -1], ::2] == pytest.approx(np.array([[-4, 5], [4, 6]]), abs=0.03)


STAIRS = np.concatenate([box((3, 0.15 * step, 9), (0, 0, 5.5 + 0.4 * step)) for step in (1, 2, 3)])


@pytest.mark.parametrize(
    ("ground", "height_at"),
    [
        (hillside(lambda x, z: 0.25 * z), lambda z: 0.25 * z),
        (hillside(lambda x, z: -0.3 * np.clip(z - 1, 0, 2)), lambda z: -0.3 * np.clip(z - 1, 0, 2)),
        (STAIRS, lambda z: 0.15 * np.clip((z - 1) // 0.4, 0, 3)),
    ],
    ids=["up", "down", "stairs"],
)
def test_feet_and_hips_follow_the_ground(sample, walk, ground, height_at):
    flat, made = (direct(sample, walk, "walk 4 m, stop", ground=its).motion for its in (None, ground))
    toes = [np.stack([points_of(one)[f"{side}_toes"] for side in ("left", "right")], 1) for one in (flat, made)]
    gaps, down = toes[1][..., 1] - height_at(toes[1][..., 2]), toes[0][..., 1] < toes[0][..., 1].min() + 0.005
    assert gaps.min() > toes[0][..., 1].min() - 0.03
    assert np.percentile(np.abs(gaps - toes[0][..., 1])[down], 90) < 0.02
    assert hips_of(made)[-1, 1] - hips_of(flat)[-1, 1] == pytest.approx(height_at(4), abs=0.05)
    assert foot_slide(feet_of(made), 24) < 0.06


@pytest.mark.parametrize(
    ("words", "shot", "message"),
    [
        ("walk 4 m", {"ground": box((3, 1, 1), (0, 0, 2))}, "too sharply to walk on"),
        ("walk", {"props": {"Door": (1, 0, 2)}}, "given by name"),
        ("sit on Rug", {"props": {"Rug": solid(box((1, 0.01, 1)), 0, 2)}}, "has no"),
        ("walk", {"ground": np.zeros((4, 3))}, "list of triangles"),
        ("sit on Chair", {"props": {"Chair": chair(0, 3, height=1.4)}}, "too high to sit on"),
        ("walk to Door, turn to Door", {}, "cannot face it"),
        ("lie on Table", {}, "Only sitting can end on top"),
        ("walk to Door", {"loop": True}, "choose one"),
        ("walk to Door", {"to": (1, 0, 1)}, "keep one"),
        ("walk to Door by frame 200", {"seconds": 12}, "keep one"),
        ("wave, walk from Door to Camera", {}, 'does not start at "Door"'),
    ],
)
def test_what_the_scene_does_not_allow_is_refused(sample, walk, words, shot, message):
    with pytest.raises(pb.PhrasebookError, match=message):
        direct(sample, walk, words, **shot)


def test_the_command_line_names_marks(sample, walk, tmp_path, capsys):
    pb.write_bvh(walk, rig := tmp_path / "rig.bvh")
    command = ["generate", sample.path, "walk to Door, turn to Anna", "--rig", rig, "-o", tmp_path / "out.bvh"]
    marks = ["--seed", 1, "--mark", "Door", -2, 0, 3, 1, 0, 0, "--mark", "Anna", -5, 0, 3]
    assert main([*map(str, [*command, *marks])]) == 0
    made = pb.read_bvh(tmp_path / "out.bvh")
    assert [*hips_of(made)[-1, ::2], facing_of(made)[-1] / 100] == pytest.approx([-2, 3, -0.9], abs=0.1)
    assert main([*map(str, [*command, *marks[:-1]])]) == 1
    assert "three numbers" in capsys.readouterr().err
