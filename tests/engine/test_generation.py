import numpy as np
import pytest

import phrasebook as pb
from phrasebook.motion import quaternions as quat
from phrasebook.synthesis.trajectory import likeliest_trajectory
from support.limbs import foot_slide
from support.motions import headed, points_of, with_lengths
from support.shared import data

SENTENCE = "walk, jump, run, then wave"


def hips(motion):
    return points_of(motion)["hips"]


def feet(motion):
    return np.stack([places for role, places in points_of(motion).items() if role.endswith(("foot", "toes"))], axis=1)


def harshest(motion):
    return np.linalg.norm(np.diff(np.stack(list(points_of(motion).values()), 1), 2, axis=0), axis=2).max()


def test_each_word_is_performed_in_its_span(sample, walk):
    made = sample.generate(SENTENCE, walk, 1)
    assert [span.word for span in made.spans] == ["walk", "jump", "run", "wave"]
    assert all(a.start < a.end <= b.start for a, b in zip(made.spans, made.spans[1:]))
    assert [sample.search(made.motion[span.start : span.end])[0].words for span in made.spans] == [
        "walk",
        "jump",
        "run",
        "wave",
    ]
    assert np.diff(hips(made.motion)[:, 2]).min() > -0.02  # travel runs on through the sentence
    assert harshest(made.motion) < 1.25 * max(harshest(sample.motion(clip.name)) for clip in sample.info().clips)


@pytest.mark.parametrize("lengths", [{}, {"shin": 1.4, "foot": 0.7}, {"shin": 0.6, "foot": 0.6, "thigh": 1.8}])
def test_feet_stay_put_and_knees_bend_forwards_on_any_proportions(sample, walk, lengths):
    rig = with_lengths(walk, lengths)
    made = sample.generate("walk wave walk", rig, 2).motion
    points, soles = points_of(made), feet(made)
    assert foot_slide(soles, made.fps) < 0.02
    assert np.ptp(np.percentile(soles[..., 1].min(1), [0, 60])) < 0.01
    for side in ("left", "right"):
        bend = np.cross(
            points[f"{side}_shin"] - points[f"{side}_thigh"], points[f"{side}_foot"] - points[f"{side}_shin"]
        )
        assert quat.dot(bend, points["left_thigh"] - points["right_thigh"]).min() > -1e-4


def test_seeds_and_variety(sample, walk):
    def pose(seed, variety):
        return sample.generate("wave", walk, seed, pb.Shot(variety=variety, seconds=3)).motion.rotations

    spreads = [np.std([pose(seed, variety) for seed in range(5)], axis=0).mean() for variety in (0, 0.3, 1)]
    assert np.array_equal(pose(1, 0.5), pose(1, 0.5))
    assert 1e-9 > spreads[0] < spreads[1] < spreads[2]
    assert sample.generate("wave", walk).seed != sample.generate("wave", walk).seed


def test_one_example_is_enough_for_any_length(library, walk):
    library.add(walk, "walk")
    library.train()
    first, second = (library.generate("walk for 12 seconds", walk, seed).motion for seed in (1, 2))
    assert hips(first)[-1, 2] > 8
    assert quat.angle(first.rotations, second.rotations).mean() > 0.01


def test_one_cycle_on_the_spot_goes_on_and_travels(library, walk):
    cycle = pb.read_bvh(data("failing/walk_on_the_spot.bvh"))
    library.add(cycle, "walk")
    library.train()
    assert len(library.generate("walk for 6 seconds", walk, 1, pb.Shot(24)).motion) == 145
    made = library.generate("walk 5 m", walk, 1).motion
    assert hips(made)[-1, 2] == pytest.approx(5, rel=0.05)
    assert foot_slide(feet(made), made.fps) < 0.1


@pytest.mark.parametrize("fps", [24, 29.97, 120])
def test_durations_counts_and_pace(sample, walk, fps):
    made = sample.generate("walk for 5 seconds, jump twice, wave for 7 s, run slowly", walk, 3, pb.Shot(fps))
    lengths = [(span.end - span.start) / made.motion.fps for span in made.spans]
    assert [span.word for span in made.spans] == ["walk", "jump", "jump", "wave", "run"]
    assert (lengths[0], lengths[3]) == pytest.approx((5, 7), abs=0.06)
    assert all(np.ptp(hips(made.motion[span.start : span.end])[:, 1]) > 0.3 for span in made.spans[1:3])
    assert len(sample.generate("wave slowly", walk, 1).motion) > 1.2 * len(sample.generate("wave", walk, 1).motion)


def test_a_range_or_markers_give_the_timing(sample, walk):
    assert len(sample.generate(SENTENCE, walk, 1, pb.Shot(24, seconds=20)).motion) == 481
    made = sample.generate(SENTENCE, walk, 1, pb.Shot(24, starts=(0, 6, 9, 11.5)))
    assert [span.start for span in made.spans] == [0, 144, 216, 276]
    assert 144 < hips(made.motion)[:, 1].argmax() < 216


@pytest.mark.parametrize(("words", "stays"), [("walk", False), ("run", True), ("wave", True), ("walk jump", True)])
def test_a_loop_has_no_seam(sample, walk, words, stays):
    made = sample.generate(words, walk, 1, pb.Shot(24, loop=True, in_place=stays)).motion
    points = np.stack(list(points_of(made).values()), 1)
    again = np.concatenate([points, points[1:] + points[-1, 0] - points[0, 0]])
    jolts = np.linalg.norm(np.diff(again, 2, axis=0), axis=2).max(1)
    assert quat.angle(made.rotations[0], made.rotations[-1]).max() < 1e-4
    assert jolts[len(made) - 2] <= np.delete(jolts, len(made) - 2).max()
    assert (np.ptp(points[:, 0, 2]) < 0.4) == stays


def test_it_carries_on_from_a_pose_and_place(sample, walk):
    before = headed(walk, 1.5)[:60]
    made = sample.generate("walk", walk, 1, pb.Shot(after=before)).motion
    assert np.allclose(feet(made)[0], feet(before)[-1], atol=1e-4)
    assert quat.unit(hips(made)[-1] - hips(made)[0]) == pytest.approx([np.sin(1.5), 0, np.cos(1.5)], abs=0.15)


def test_it_follows_a_path_to_its_end(sample, walk):
    angles = np.linspace(0, np.pi, 50)
    made = sample.generate(
        "walk", walk, 1, pb.Shot(path=np.column_stack([4 * np.cos(angles), 0 * angles, 4 * np.sin(angles)]))
    ).motion
    assert np.abs(np.hypot(*hips(made)[:, ::2].T) - 4).max() < 0.15
    assert hips(made)[-1, ::2] == pytest.approx([-4, 0], abs=0.3)
    assert foot_slide(feet(made), made.fps) < 0.04


def test_one_word_is_performed_anew_and_the_rest_is_kept(sample, walk):
    old = sample.generate("walk wave walk", walk, 1)
    new = sample.regenerate(old, 1, seed=5)
    before, after = old.spans[0].end, old.spans[2].start
    changes = quat.angle(old.motion.rotations, new.motion.rotations).max(1)
    assert max(changes[:before].max(), changes[after:].max()) < 1e-4 < 0.1 < changes[before:after].max()
    assert np.allclose(hips(old.motion)[after:], hips(new.motion)[after:], atol=1e-4)
    assert all(a.start < a.end <= b.start for a, b in zip(new.spans, new.spans[1:]))
    assert harshest(new.motion) < 1.5 * harshest(old.motion)


def test_the_trajectory_is_the_least_squares_one():
    random = np.random.default_rng(0)
    means, deltas, precisions = random.normal(size=(12, 2)), random.normal(size=(12, 2)), random.uniform(0.5, 2, 12)
    rows = np.vstack(
        [np.diag(np.sqrt(precisions)), 3 * np.diff(np.eye(12), axis=0), 5 * np.diff(np.eye(12), 2, axis=0)]
    )
    wanted = np.vstack([np.sqrt(precisions)[:, None] * means, 3 * deltas[:-1], np.zeros((10, 2))])
    assert likeliest_trajectory(means, deltas, precisions) == pytest.approx(
        np.linalg.lstsq(rows, wanted, rcond=None)[0]
    )


def test_cmu_walks_and_then_jumps(cmu):
    rig = pb.read_bvh(data("cmu/02_02.bvh"))
    made = cmu.generate("walk jump", rig, 1)
    walking, jumping = (made.motion[span.start : span.end] for span in made.spans)
    leg, floor = 14.9, np.percentile(feet(rig[1:])[..., 1].min(1), 10)
    assert np.linalg.norm(hips(walking)[-1] - hips(walking)[0]) > 2 * leg
    assert (
        feet(walking)[..., 1].min(1).max()
        < floor + 0.08 * leg
        < floor + 0.15 * leg
        < feet(jumping)[..., 1].min(1).max()
    )


def test_a_way_between_postures_is_used_or_its_lack_is_told(library):
    lying, rig = pb.read_bvh(data("hdm05/HDM_bd_lieDownFloor_001_120.bvh")), pb.read_bvh(data("cmu/02_02.bvh"))
    library.add(lying, "lie_down")
    library.add(rig, "walk")
    library.train()
    assert "played backwards" in library.generate("lie down, walk", rig, 1).notes[0]
    library.add(lying.picked(np.arange(len(lying) - 1, 0, -1)), name="unlabelled getting up")
    bridged = library.generate("lie down, walk", rig, 1)
    assert not bridged.notes
    assert "unlabelled getting up" in [source.clip for source in bridged.sources[1]]
    assert (bridged.spans[1].start - bridged.spans[0].end) / rig.fps > 2
