import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import phrasebook as pb
from phrasebook import wire
from phrasebook.grouping.local import by_stillness
from phrasebook.grouping.parallelism import Repeat
from phrasebook.grouping.segment import read_signals
from phrasebook.motion import quaternions as quat
from phrasebook.motion.sampling import ease, resampled, rotations_at, values_at
from support.motions import a_posed, headed, routine, transformed
from support.shared import data

TAKE, SPANS = pb.synthetic_take("walk walk wave wave run run walk walk jump jump")
TREE = pb.segment(TAKE)


def seconds(tree, level, shift=0.0):
    return np.array(tree.boundaries(level)) / tree.fps + shift


def test_activities_are_found_and_a_repeat_gets_its_letter():
    assert seconds(TREE, "activity") == pytest.approx([span.end / 30 for span in SPANS[1:-1:2]], abs=0.6)
    assert [group.label for group in TREE.groups("activity")] == ["A", "B", "C", "A'", "D"]
    assert all("activity" in cut.rules and cut.strength >= 0.5 for cut in TREE.cuts("activity"))
    assert all(cut.rules and 0 <= cut.strength <= 1 for cut in TREE.cuts())


@pytest.mark.parametrize("words", ["walk " * 40, "jump " * 8, "wave"])
def test_one_activity_stays_one(words):
    assert pb.segment(pb.synthetic_take(words)[0]).boundaries("activity") == []


def test_a_jump_of_two_seconds_after_a_walk_is_an_activity():
    take, spans = pb.synthetic_take("walk jump")
    assert pb.segment(take).boundaries("activity") == pytest.approx([spans[0].end], abs=15)


def test_a_walks_phrases_are_its_cycles():
    tree = pb.segment(pb.synthetic_take("walk " * 5)[0])
    assert np.median(np.diff(tree.boundaries("phrase"))) == pytest.approx(
        2 * np.median(np.diff(tree.boundaries("gesture"))), abs=2
    )


def test_repeats_have_the_same_letters_and_cuts():
    tree = pb.segment(routine("abcdabc"))
    assert [group.label for group in tree.groups("gesture")] == ["A", "B", "C", "D", "A'", "B'", "C'"]


def jittered(take):
    noise = np.random.default_rng(0).normal(0, np.radians(0.15), (*take.rotations.shape[:2], 3))
    return replace(take, rotations=quat.multiply(take.rotations, quat.exp(noise))).with_own_sample_poses()


@pytest.mark.parametrize(
    "guise",
    [
        lambda t: resampled(t, 120),
        lambda t: resampled(t, 50),
        lambda t: transformed(t, scale=100),
        lambda t: headed(t, 2.5),
        a_posed,
        jittered,
    ],
    ids=["120 fps", "50 fps", "units", "heading", "rest pose", "jitter"],
)
def test_cuts_do_not_depend_on_the_guise(guise):
    tree = pb.segment(guise(TAKE))
    for level in pb.NAMED_LEVELS:
        apart = np.abs(seconds(tree, level)[:, None] - seconds(TREE, level))
        # Jitter can tip a dip that is just at the threshold, or a tie between two cuts of the very same strength.
        assert max((apart.min(axis) > 0.07).sum() for axis in (0, 1)) <= (guise is jittered and level != "activity")


def test_a_calibration_row_keeps_its_number_and_is_no_boundary():
    tree = pb.segment(pb.Motion.joined([TAKE.skeleton.at_rest(), TAKE]).with_own_sample_poses())
    assert tree.boundaries("gesture") == [frame + 1 for frame in TREE.boundaries("gesture")]


@pytest.mark.parametrize("level", pb.NAMED_LEVELS)
def test_trimming_moves_only_the_cuts_near_the_trim(level):
    take = pb.read_bvh(data("takes/86_01.bvh"))
    whole, trimmed = (
        seconds(pb.segment(take), level),
        seconds(pb.segment(take[131:].with_own_sample_poses()), level, 131 / take.fps),
    )
    assert trimmed[trimmed > 8] == pytest.approx(whole[whole > 8], abs=0.1)


def test_selected_bones_alone_decide():
    waving = pb.synthetic_take("wave wave wave")[0]
    legs = [joint for joint, name in enumerate(waving.skeleton.names) if name.endswith(("thigh", "shin", "foot"))]
    both = replace(waving, rotations=waving.rotations.copy())
    both.rotations[:, legs] = TAKE.rotations[: len(waving), legs]
    arm = ["right_upper_arm", "right_forearm"]
    assert (
        pb.segment(both, bones=arm).boundaries("gesture") == pb.segment(waving, bones=arm).boundaries("gesture") != []
    )
    assert pb.segment(both).boundaries("gesture") != pb.segment(waving).boundaries("gesture")
    with pytest.raises(pb.PhrasebookError, match="no bone 'tail'"):
        pb.segment(both, bones=["tail"])


def test_detail_between_levels_adds_the_strongest_first():
    extra = [cut for cut in TREE.cuts(1.5) if cut.level == 2]
    assert set(TREE.boundaries(1)) < set(TREE.boundaries(1.5)) < set(TREE.boundaries(2))
    assert min(cut.strength for cut in extra) >= max(cut.strength for cut in TREE.cuts(2) if cut not in TREE.cuts(1.5))
    with pytest.raises(pb.PhrasebookError, match="no level 'bar'"):
        TREE.boundaries("bar")


def test_edits_survive_storage_and_another_analysis():
    first, second, third, last = TREE.boundaries("activity")
    edited = (
        TREE.split(50, "activity")
        .merge(second, "activity")
        .rename(third + 5, "stroll", "activity")
        .move(third, third - 9, "activity")
    )
    for tree in (
        edited,
        pb.Grouping.from_record(json.loads(json.dumps(edited.to_record()))),
        pb.segment(jittered(TAKE)).with_edits(edited.edits),
    ):
        assert tree.boundaries("activity") == pytest.approx([50, first, third - 9, last], abs=2)
        assert [span.word for span in tree.named_spans()] == [tree.group_at(third, "activity").name] == ["stroll"]
    assert second in edited.boundaries("phrase")
    assert edited.with_edits(()).cuts() == TREE.cuts()
    with pytest.raises(pb.PhrasebookError, match="cannot pass"):
        TREE.move(first, third, "activity")


def test_comparing_finds_the_slow_gesture_and_the_extra_one():
    first, second = routine("abcdefgh"), routine("abcdefgh")
    frames = np.interp(np.arange(249), [0, 60, 99, 248], [0, 60, 90, 239])
    second = replace(
        second, rotations=rotations_at(second.rotations, frames), translations=values_at(second.translations, frames)
    )
    rows = pb.compare(first, second, trees=(pb.segment(first), pb.segment(second).split(204, "gesture")))
    assert [n for n, row in enumerate(rows) if row.timing_differs] == [2]
    assert (len(rows), rows[6].verdict, rows[0].verdict) == (8, "1 against 2 groups", "same")


def test_names_stay_text_in_csv_json_and_svg(tmp_path):
    name = '=1+1,"<script>&\x01ü'
    tree = TREE.rename(TREE.boundaries("activity")[0], name, "activity")
    for ending in ("csv", "json"):
        pb.write_boundaries({name: tree}, tmp_path / f"cuts.{ending}")
    with (tmp_path / "cuts.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["frame"]) for row in rows] == tree.boundaries("gesture")
    assert {row["take"] for row in rows} == {f"'{name}"}
    assert name in {row["label"] for row in json.loads((tmp_path / "cuts.json").read_bytes())}
    pb.write_svg(TAKE, tree, tmp_path / "cuts.svg", name)
    assert [node.text for node in ElementTree.parse(tmp_path / "cuts.svg").iter()].count(name.replace("\x01", "")) >= 2


def test_repeats_vote_on_their_cuts_together():
    signals, frames = read_signals(routine("abab"))[0], np.arange(120)
    dips = {20: 0.15, 80: 0.025, 42: 0.075}  # of log speed; the last has no counterpart
    signals.limb_speed = np.exp(-sum(depth * np.exp(-((frames - at) ** 2) / 18) for at, depth in dips.items()))
    assert by_stillness(signals, [], pb.DEFAULT).frames.tolist() == [20, 42]
    assert by_stillness(signals, [Repeat(0, 60, 60)], pb.DEFAULT).frames.tolist() == [20, 80]


def test_nested_settings_reach_the_worker_and_take_effect(tmp_path):
    coarse = pb.GroupingSettings(stillness=pb.StillnessSettings(shortest_gesture=1.0))
    wire.send(coarse, tmp_path / "settings")
    assert wire.receive(tmp_path / "settings") == coarse
    assert len(pb.segment(TAKE, coarse).boundaries("gesture")) < 0.7 * len(TREE.boundaries("gesture"))


def test_a_turn_in_one_pose_is_a_gesture_and_no_hold():
    still = TAKE.picked(np.zeros(150, int))
    turns = quat.about(np.array([0.0, 1, 0]), np.pi * ease((np.arange(150) - 60) / 30)).astype(np.float32)
    still.rotations[:, 0] = quat.multiply(turns, still.rotations[:, 0])
    assert pb.segment(still).boundaries("gesture") == pytest.approx([60, 90], abs=8)
