"""Measures, the built-in recogniser, and finding and naming with its evidence."""

import csv
from collections import Counter

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.body import UP, BodyMotion
from phrasebook.body.features import AHEAD, SIDEWAYS, TURN, mirrored_vector, recognition_vector
from phrasebook.body.human import HUMAN
from phrasebook.body.retarget_to_body import to_body
from phrasebook.body.rigging import rig_of
from phrasebook.meaning import evidence as evidence_module
from phrasebook.meaning.evidence import Evidence, embedding, evidence_of, evidence_of_motion, rows
from phrasebook.meaning.figure import ELBOWS, HANDS, Figure
from phrasebook.meaning.finding import find
from phrasebook.meaning.measures import measure
from phrasebook.meaning.naming import name_moves
from phrasebook.meaning.network import WEIGHTS, WINDOW
from phrasebook.motion import quaternions as quat
from phrasebook.plan.queries import read_query
from support.shared import ROOT, data


def body_of(motion):
    return to_body(motion, rig_of(motion.skeleton))


def vector_of(name):
    return recognition_vector(body_of(pb.read_bvh(data(name))))


def performed(words, seed=1):
    motion, spans = pb.synthetic_take(words, seed)
    return recognition_vector(body_of(motion)), spans


def backwards(vector):
    vector = vector[::-1].copy()
    vector[:, [SIDEWAYS, AHEAD, TURN]] *= -1
    return vector


def search(text, *vectors):
    tables = [evidence_of(vector) for vector in vectors]
    starts = np.cumsum([0, *(table.shape[1] for table in tables[:-1])])
    return find(read_query(text), Evidence(np.hstack(tables), starts))


def names(vector):
    return [span.name for span in name_moves(evidence_of(vector), len(vector)) if span.move not in ("stand", "stop")]


@pytest.fixture(scope="module")
def hdm05():
    """Performers, a skeleton and a studio that the recogniser never saw."""
    with data("hdm05/clips.csv").open() as file:
        return [(row["words"], vector_of(f"hdm05/{row['file']}")) for row in csv.DictReader(file)]


def test_measures_a_walk():
    motion = body_of(pb.synthetic_take("walk", 1)[0])
    vector, way = recognition_vector(motion), np.linalg.norm((motion.root[-1] - motion.root[0])[::2]) * 0.85
    measures = measure(vector)
    assert np.hypot(*measures.offset) == pytest.approx(way, rel=0.03)
    assert measures.distance == pytest.approx(way, rel=0.1)
    assert abs(measures.bearing) < 10 and abs(measure(backwards(vector)).bearing) > 170
    assert 6 <= measures.steps <= 8
    assert (measures.flights, measures.start_posture, measures.end_posture) == (0, "standing", "standing")


def test_measures_flight_and_the_limb_that_acts():
    assert measure(performed("jump")[0]).flights == 1
    wave = performed("wave")[0]
    assert {measure(wave).limbs, measure(mirrored_vector(HUMAN, wave)).limbs} == {("left_hand",), ("right_hand",)}


def test_measures_and_names_a_real_turn_and_its_mirror_image():
    vector = vector_of("cmu/16_17.bvh")
    assert measure(vector).turn == pytest.approx(90, abs=15)
    assert names(vector) == ["walk", "turn left 90", "walk"]
    assert names(mirrored_vector(HUMAN, vector)) == ["walk", "turn right 90", "walk"]
    assert search("turn left 90 degrees", vector)
    assert not search("turn right", vector) and not search("turn left 360 degrees", vector)


def test_measures_postures(hdm05):
    ends = Counter(measure(vector).end_posture for words, vector in hdm05 if words == "lie_down")
    assert ends.most_common(1)[0][0] == "lying"
    lowest = Counter(measure(vector[: len(vector) // 2]).end_posture for words, vector in hdm05 if words == "squat")
    assert lowest.most_common(1)[0][0] == "crouching"


def test_a_jump_inside_a_run_is_its_own_span():
    vector, spans = performed("run jump run")
    assert names(vector)[:3] == ["run", "jump", "run"]  # and it may walk its last step
    (found,) = search("jump", vector)
    assert spans[1].start <= (found.start + found.end) / 2 <= spans[1].end
    assert found.end - found.start <= spans[1].end - spans[1].start + 2 * WINDOW


def test_a_span_takes_unnamed_time_for_its_wind_up_but_none_of_its_neighbours():
    table = np.zeros((len(rows()), 20), np.uint8)
    table[rows().index("kick"), 5:8] = table[rows().index("bow"), 10:14] = 250
    spans = [(span.name, span.start // WINDOW, span.end // WINDOW) for span in name_moves(table, 20 * WINDOW)]
    assert spans == [("kick", 3, 9), ("bow", 9, 16)]


def test_each_one_off_has_a_span():
    assert names(performed("jump jump jump")[0]) == ["jump"] * 3


def test_a_cycle_on_the_spot_is_named():
    motion = body_of(pb.synthetic_take("walk", 1)[0])[30:100]
    still = BodyMotion(motion.body, motion.rotations, motion.root * np.array([0, 1, 0], np.float32), motion.covered)
    assert names(recognition_vector(still)) == ["walk"]


def test_geometry_decides_bearing_and_side():
    walk, wave = performed("walk")[0], performed("wave")[0]
    assert [found.clip for found in search("walks backwards", walk, backwards(walk))] == [1]
    assert [found.clip for found in search("walks forwards", walk, backwards(walk))] == [0]
    waves = sorted([wave, mirrored_vector(HUMAN, wave)], key=lambda vector: measure(vector).limbs)
    assert [found.clip for found in search("wave with the left hand", *waves)] == [0]
    assert [found.clip for found in search("right-handed wave", *waves)] == [1]


def test_pace_tells_slow_from_fast():
    walks = vector_of("cmu/16_33.bvh"), vector_of("cmu/16_21.bvh")
    assert [search(f"walk {pace}", *walks)[0].clip for pace in ("slowly", "quickly")] == [0, 1]


def test_a_sentence_ranks_by_how_much_a_clip_holds_in_order():
    found = search("walk then jump", *(performed(words)[0] for words in ("jump walk", "wave", "walk jump")))
    assert [(hit.clip, len(hit.missing)) for hit in found] == [(2, 0), (0, 1)]
    assert 1 >= found[0].score > 0.7 > found[1].score


def test_no_range_crosses_from_one_clip_to_the_next():
    walk, jump = performed("walk")[0][30:90], performed("jump")[0]
    assert [(hit.clip, hit.start, hit.end) for hit in search("walk", walk, walk)] == [(0, 0, 60), (1, 0, 60)]
    assert all(hit.missing for hit in search("walk then jump", walk, jump))


def test_nothing_is_found_when_nothing_fits():
    assert search("kick", performed("walk wave")[0]) == []
    assert find(read_query("walk then jump"), Evidence(np.zeros((len(rows()), 0), np.uint8), np.zeros(0, int))) == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("kick", "kick"),
        ("squat", "squat"),
        ("jog", "jog"),
        ("jump", "hop"),
        ("shoot a basketball", "throw"),
        ("lie down", "lie_down"),
        ("arm circles", "rotate_arms"),
    ],
)
def test_finds_moves_of_performers_that_it_never_saw(hdm05, text, wanted):
    first = [hdm05[hit.clip][0] for hit in search(text, *(vector for _, vector in hdm05))[:5]]
    assert first.count(wanted) >= 4, first


def test_long_clips_are_read_in_blocks_with_no_seams(monkeypatch):
    vector = performed("walk jump run wave")[0]
    whole = evidence_of(vector)
    monkeypatch.setattr(evidence_module, "_BLOCK", 16)
    assert np.abs(evidence_of(vector).astype(int) - whole).max() <= 1


@pytest.mark.parametrize("frames", [1, 2, 6, 7, 13])
def test_the_shortest_clips_have_evidence(frames):
    vector = performed("walk")[0][40 : 40 + frames]
    table = evidence_of(vector)
    assert (table.shape, table.dtype) == ((len(rows()), -(-frames // WINDOW)), np.uint8)
    assert all(span.end <= frames for span in name_moves(table, frames))
    assert measure(vector).seconds == frames / 30


def test_a_creature_is_refused():
    with pytest.raises(pb.PhrasebookError, match="human"):
        evidence_of(np.zeros((30, 21), np.float32))


def test_the_weights_are_small_and_no_test_subject_is_trained_on():
    assert WEIGHTS.stat().st_size < 3e6
    with data("corpus/trials.csv").open() as corpus, (ROOT / "tools/recogniser/trials.csv").open() as ours:
        tested = {row["trial"].split("_")[0] for row in csv.DictReader(corpus) if row["role"] == "test"}
        assert tested.isdisjoint(row["trial"].split("_")[0] for row in csv.DictReader(ours))


def test_the_embedding_finds_the_same_move_by_another_performer(hdm05):
    means = np.array([embedding(evidence_of(vector)).mean(0) for _, vector in hdm05])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    with data("hdm05/clips.csv").open() as file:
        asked = np.array([row["role"] == "query" for row in csv.DictReader(file)])
    words = np.array([words for words, _ in hdm05])
    assert np.mean(words[~asked][(means[asked] @ means[~asked].T).argmax(1)] == words[asked]) > 0.85


def test_a_short_loop_is_read_as_a_loop():
    stride = vector_of("cmu/16_15.bvh")[20:56]
    stride = stride - np.linspace(0, 1, 36, dtype=np.float32)[:, None] * (
        stride[-1] - stride[0]
    )  # closed, as in a game
    once, repeated = evidence_of(stride), evidence_of(np.tile(stride[:-1], (24, 1)))
    assert np.abs(once[:, :5].astype(int) - repeated[:, 70:75]).max() <= 1


def test_what_the_arms_do_is_named_with_what_the_legs_do():
    walk, wave = performed("walk")[0], performed("wave")[0]
    both, arms = walk[: len(wave)].copy(), [*ELBOWS, *HANDS]
    Figure(both).points[:, arms] = Figure(wave).points[: len(both), arms]
    assert "walk and wave" in names(both)
    assert search("walk while waving", wave, walk, both)[0].clip == 2
    assert search("walk without waving", both, walk)[0].clip == 1


def test_turns_of_the_head_and_chest_are_measured():
    def named(trial):
        return {span.word for span in pb.describe(pb.read_bvh(data(trial)))}

    still = body_of(pb.synthetic_take("wave", 1)[0].picked(np.zeros(120, int)))
    assert evidence_of_motion(still, recognition_vector(still))[rows().index("look around")].max() == 0
    still.rotations[:, HUMAN.joints.index("head")] = quat.about(UP, np.sin(np.arange(120) / 10))
    table = evidence_of_motion(still, recognition_vector(still))
    assert "look around" in [span.name for span in name_moves(table, 120)]
    assert any("twist" in name for name in named("takes/14_14.bvh"))
