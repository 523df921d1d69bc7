"""Sentences are obeyed, on real capture that nobody labelled. All is measured on the rig's own joints."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.motion import quaternions as quat
from phrasebook.motion.sampling import runs
from phrasebook.plan.plan import Step
from phrasebook.synthesis import checking
from phrasebook.synthesis.places import Survey
from support.limbs import foot_slide
from support.motions import points_of, routine, transformed
from support.shared import data

TRIALS = "02_01 14_24 14_25 14_31 16_01 16_05 16_08 16_17 16_21 16_33 16_35 35_01 127_03 127_06 127_26 135_04"


def trial(name):
    return pb.read_bvh(data(f"cmu/{name}.bvh"))


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    with pb.Library(tmp_path_factory.mktemp("raw") / "raw.phrasebook") as library:
        library.add_takes(pb.Take(name, trial(name)) for name in TRIALS.split())
        library.train()
        yield library


class Seen:
    """In metres and degrees. The synthetic performer's legs are 0.85 m long, and it faces +Z with +X to its left."""

    def __init__(self, made):
        self.made, self.points = made, points_of(made.motion)
        self.hips, across = self.points["hips"], self.points["left_thigh"] - self.points["right_thigh"]
        self.heading = np.degrees(np.unwrap(np.arctan2(-across[:, 2], across[:, 0])))
        self.left, self.ahead = (self.hips[-1] - self.hips[0])[::2]
        self.speeds = np.linalg.norm(np.diff(self.hips[:, ::2], axis=0), axis=1) * made.motion.fps
        self.feet = np.stack(
            [self.points[f"{side}_{bone}"] for side in ("left", "right") for bone in ("foot", "toes")], 1
        )

    def raised(self, joint, height):
        return len(runs(self.points[joint][:, 1] > height))

    @property
    def jumps(self):
        return len(runs(self.feet[..., 1].min(1) > 0.17))


@pytest.fixture
def see(raw, walk):
    return lambda sentence, seed=1, **shot: Seen(raw.generate(sentence, walk, seed, pb.Shot(30, **shot)))


@pytest.mark.parametrize(
    ("sentence", "left", "ahead"),
    [
        ("walk 1.5 m", 0, 1.5),
        ("walk 20 feet, then stop", 0, 6.1),
        ("stand, run 9 m, stop", 0, 9),
        ("walk backwards 2 m", 0, -2),
        ("walk 4 m diagonally to the left", 2.83, 2.83),
        ("walk 3 m, turn right, walk 4 m", -4, 3),
    ],
)
def test_distances_and_bearings_are_met_without_sliding(see, sentence, left, ahead):
    for seen in (see(sentence, seed) for seed in range(2)):
        corner = 0.3 * ("turn" in sentence)  # which is rounded
        assert np.hypot(seen.left - left, seen.ahead - ahead) < 0.05 * np.hypot(left, ahead) + 0.1 + corner
        assert "run" in sentence or foot_slide(seen.feet, 30) < 0.08


def test_the_scenes_metre_holds_for_a_rig_of_a_plausible_size(raw, walk):
    giant = transformed(walk, scale=2.0)
    ahead = [Seen(raw.generate("walk 4 m", giant, 1, pb.Shot(metre=metre))).ahead for metre in (1, None, 100)]
    assert ahead == pytest.approx([4, 8, 8], rel=0.05)


@pytest.mark.parametrize(("sentence", "angle"), [("turn left 70 degrees", 70), ("turn right 150 degrees", -150)])
def test_a_turn_on_the_spot_has_its_angle(see, sentence, angle):
    seen = see(sentence)
    assert seen.heading[-1] - seen.heading[0] == pytest.approx(angle, abs=5)
    assert np.hypot(seen.left, seen.ahead) < 0.8


def test_a_circle_closes(see):
    seen = see("walk in a circle clockwise with a radius of 2 m")
    assert np.hypot(seen.left, seen.ahead) < 0.3
    assert seen.hips[:, 0].min() == pytest.approx(-4, abs=0.25)


def test_times_are_met_to_the_frame(raw, walk):
    made = raw.generate("walk for 41 frames, wait 2 seconds, run for 1.5 s", walk, 1, pb.Shot(24))
    assert [span.end - span.start for span in made.spans] == [41, 48, 36]
    assert Seen(made).speeds[made.spans[1].start + 4 : made.spans[1].end - 4].max() < 0.3


def test_each_move_is_one_of_that_move_and_on_its_side(see):
    kicks = see("kick twice with the left leg")
    assert (kicks.raised("left_foot", 0.45), kicks.raised("right_foot", 0.45), kicks.jumps) == (2, 0, 0)
    assert see("jump three times").jumps == 3
    assert see("jump in 1.5 seconds").jumps == 1
    for side, other in itertools.permutations(("left", "right")):
        wave = see(f"wave with the {side} hand")
        assert (bool(wave.raised(f"{side}_hand", 1.4)), wave.raised(f"{other}_hand", 1.4)) == (True, 0)


def test_stops_and_sitting_down_are_real_motion(see):
    seen = see("run, sit down for 4 seconds, stand up")
    sitting = seen.hips[seen.made.spans[1].start : seen.made.spans[1].end, 1]
    assert len(runs(seen.hips[:, 1] < 0.65)) == 1
    assert (sitting[0] > 0.8, sitting[-1] < 0.65, seen.hips[-1, 1] > 0.85) == (True, True, True)
    assert {source.clip for source in seen.made.sources[1]} > {"14_31"}  # and a stop
    assert np.abs(np.diff(seen.speeds[::6])).max() < 1.6


def test_a_time_that_is_too_short_for_sitting_down_is_that_of_staying(see):
    brief, longer = (len(see(f"sit down for {seconds} seconds").hips) for seconds in (0.5, 1))
    assert (brief > 45, longer - brief) == (True, 15)


def test_a_shot_may_begin_in_a_posture(see):
    for sentence in ("get up from the chair", "sitting on a bench for 2 s, he stands up"):
        heights = see(sentence).hips[:, 1]
        assert (heights[:15].max() < 0.65, heights[-1] > 0.85) == (True, True), sentence


def test_a_last_crouch_stays_down(library, walk):
    library.add_takes(pb.Take(name, trial(name)) for name in ("16_33", "16_32", "35_01"))
    library.add(pb.read_bvh(data("hdm05/HDM_bd_squat1Reps_001_120.bvh"))[1:], name="take")
    library.train()

    def see(sentence, **shot):
        return Seen(library.generate(sentence, walk, 1, pb.Shot(30, **shot)))

    for sentence in ("walk, then crouch", "duck down and stay low"):
        assert see(sentence).hips[-20:, 1].max() < 0.65, sentence
    assert len(see("crouch for 3 seconds").hips) == 91
    for seen in (see("do a squat"), see("duck"), see("crouch, then walk")):
        assert (seen.hips[:, 1].min() < 0.65, seen.hips[-1, 1] > 0.8) == (True, True)


def test_side_steps_are_counted_in_pairs_of_footfalls(library, walk):
    library.add(trial("06_08"), "sidestep")
    library.train()
    for count in (2, 5):
        foot = Seen(library.generate(f"{count} side steps", walk, 1, pb.Shot(30))).points["left_foot"]
        assert count <= len(runs(np.abs(np.diff(foot[:, 0])) * 30 > 0.6)) <= count + 1


def test_nobody_rolls_over_through_the_air(library, walk):
    lying = pb.read_bvh(data("hdm05/HDM_bd_lieDownFloor_001_120.bvh"))[1:]
    rolled = quat.multiply(lying.rotations[:, 0], quat.about([0, 1, 0], np.pi))[:, None]
    other_way = replace(lying, rotations=np.concatenate([rolled, lying.rotations[:, 1:]], 1))
    library.add(lying, "lie down", name="down")
    library.add(other_way.picked(np.arange(len(lying))[::-1]), name="up from the other side")
    library.train()
    made = library.generate("lie down, get up", walk, 1)
    assert made.sources[1][0].clip == "down"


def test_momentum_carries_through_a_jump_in_a_run(see):
    seen = see("run, jump, run")
    assert seen.speeds.min() > 1
    assert seen.feet[seen.made.spans[1].start : seen.made.spans[1].end, :, 1].min(1).max() > 0.3


def test_two_moves_at_once(see):
    both, alone = see("walk 4 m while waving with the right hand"), see("walk 4 m without waving")
    assert both.ahead == pytest.approx(4, rel=0.05)
    assert (bool(both.raised("right_hand", 1.4)), both.raised("left_hand", 1.2), alone.raised("right_hand", 1.2)) == (
        True,
        0,
        0,
    )


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("cartwheel", 'no "cartwheel": add or label a clip of it, or download the starter'),
        ("jump 9 m forward", "cannot cover that distance"),
        ("sit down in 0.3 seconds", "takes about"),
        ("walk 30 m in 4 seconds", "cannot go at 7.5 m/s"),
    ],
)
def test_what_cannot_be_done_is_refused(raw, walk, sentence, message):
    with pytest.raises(pb.PhrasebookError, match=message):
        raw.generate(sentence, walk, 1)


def test_a_move_that_no_measure_confirms_is_owned_to_be_a_guess(library, walk):
    library.add(trial("49_06"), name="unlabelled")
    library.train()
    assert '"cartwheel" is a guess, from "unlabelled"' in library.generate("cartwheel", walk, 1).notes[0]
    library.relabel("unlabelled", "cartwheel")
    assert not library.generate("cartwheel", walk, 1).notes


def test_what_is_lacking_is_known_beforehand(raw):
    understood = raw.understand("a woman walks, cartwheels and waves")
    assert (len(understood.moves), len(understood.lacking)) == (3, 1)
    assert "cartwheel" in understood.lacking[0]


def test_a_performance_that_fails_its_check_gives_way_to_the_next_best(raw, walk, monkeypatch):
    def first_fails(check):
        tried.append(check.made.pieces[0].excerpt)
        return [checking.Fault(tried[0], "No good.")] * (len(tried) == 1)

    tried, best = [], raw.generate("walk", walk, 1).sources
    monkeypatch.setattr(checking.Check, "faults", first_fails)
    assert raw.generate("walk", walk, 1).sources != best


def test_verdicts_and_labels_change_what_is_used(library, walk):
    library.add_takes(pb.Take(name, trial(name)) for name in ("135_04", "16_01"))
    library.train()
    rejected = library.generate("kick", walk, 1).sources[0][0]
    library.judge(rejected.clip, pb.Span("kick", rejected.start, rejected.end), right=False)
    for used in (library.generate("kick", walk, seed).sources[0][0] for seed in range(4)):
        assert used.clip == "135_04"
        assert min(used.end, rejected.end) - max(used.start, rejected.start) <= 1
    library.relabel("16_01", "kick")  # the user's meaning wins, however odd
    assert Seen(library.generate("kick", walk, 1)).jumps == 1


def test_the_users_clips_come_before_the_starters(library, walk, monkeypatch):
    monkeypatch.setattr("phrasebook.library.indexing.from_starter", lambda rows: {row.id for row in rows[:2]})
    for name, word in (("35_01", "walk"), ("16_01", "jump")):
        library.add(take := trial(name), spans=[pb.Span(word, 1, len(take))], name=name)
    library.add(trial("02_01"), name="mine")
    library.train()
    made = library.generate("walk, jump", walk, 1)
    assert [(sources[0].clip, sources[0].starter) for sources in made.sources] == [("mine", False), ("16_01", True)]
    assert made.notes == ('From the starter library, as your own clips lack it: "jump".',)


def test_a_creature_performs_its_own_words(library):
    def of_a_creature(letters):
        take = routine(letters)
        half = take.skeleton.names.index("left_thigh")  # with no legs, it is no human
        skeleton = pb.Skeleton(
            tuple(f"bone{n}" for n in range(half)),
            take.skeleton.parents[:half],
            take.skeleton.offsets[:half],
            take.skeleton.channels[:half],
        )
        return pb.Motion(skeleton, take.fps, take.rotations[:, :half], take.translations).with_own_sample_poses()

    takes = {"slither": of_a_creature("abab"), "coil": of_a_creature("cd")}
    library.add_takes(pb.Take(word, take, word) for word, take in takes.items())
    library.train()
    made = library.generate("coil, slither for 6 seconds, coil", takes["coil"], 1)
    assert library.info().body != "human"
    assert (made.spans[1].end - made.spans[1].start) / made.motion.fps == pytest.approx(6)
    assert [library.search(made.motion[span.start : span.end])[0].words for span in made.spans] == [
        "coil",
        "slither",
        "coil",
    ]


@pytest.mark.parametrize("sentence", ["walk 3 m, then do an about-face", "jog 3 m and turn round"])
def test_turning_round_at_the_end_keeps_the_distance(see, sentence):
    seen = see(sentence)
    assert np.hypot(seen.left, seen.ahead) == pytest.approx(3, abs=0.25)
    assert abs(seen.heading[-1] - seen.heading[0]) == pytest.approx(180, abs=20)


def test_a_label_is_of_the_move_that_it_names_with_its_modifier(tmp_path):
    with pb.Library(tmp_path / "kicks.phrasebook") as library:
        library.add(data("cmu/135_04.bvh"), "front kick right foot")
        library.train()
        survey = Survey(library._index())
        assert [len(survey.labelled_as(Step(move))) for move in ("front kick", "kick", "roundhouse kick")] == [1, 1, 0]


def test_a_seated_wave_is_as_high_above_the_shoulder_as_a_standing_one(see):
    seated, standing = (
        (seen.points["right_hand"] - seen.points["right_upper_arm"])[:, 1].max()
        for seen in (see("sit down and wave with the right hand"), see("wave with the right hand"))
    )
    assert seated > standing - 0.03
