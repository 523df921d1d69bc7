"""Leading from one animation into another."""

from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.placing import starting_at
from phrasebook.body.rigging import rig_of
from support.motions import points_of
from support.scenes import feet_of, hillside
from support.shared import data


def played(*motions):
    """(frames, joints, 3), end to end and just as each is placed."""
    parts = [np.concatenate([getattr(motion, part) for motion in motions]) for part in ("rotations", "translations")]
    return np.stack(list(points_of(pb.Motion(motions[0].skeleton, motions[0].fps, *parts)).values()), 1)


def jolt(points):
    return np.linalg.norm(np.diff(points, 2, axis=0), axis=2).max()


def put(motion, heading, ahead):
    return starting_at(motion, rig_of(motion.skeleton), heading, np.array([0, 0, ahead]))


@pytest.mark.parametrize(("start", "seconds"), [(1, 1), (6, 2), (33, 1), (48, 2)])
def test_a_cut_from_a_stranger_is_filled_nearer_than_straight_lines_and_with_no_jolt(cmu, start, seconds):
    take = pb.read_bvh(data("takes/86_10.bvh"))
    rate = round(take.fps)
    first, last = start * rate, (start + seconds) * rate
    after, gap, before = take[first - rate : first], take[first:last], take[last : last + rate]
    made = cmu.generate("", take, 1, pb.Shot(after=after, before=before, seconds=seconds))
    real, ours = played(after, gap, before), played(after, made.motion, before)
    straight = np.linspace(real[rate - 1], real[-rate], len(gap) + 2)[1:-1]
    assert len(made.motion) == len(gap)
    assert np.abs(ours - real)[rate:-rate].mean() < 0.8 * np.abs(straight - real[rate:-rate]).mean()
    assert jolt(ours) < 1.5 * jolt(real)
    assert made.sources[0]


def test_with_no_length_given_it_walks_and_turns_to_the_other_side(cmu):
    still = pb.synthetic_take("wave", 1)[0].picked(np.zeros(20, int))
    after, before = put(still, 0, 0), put(still, np.pi, 5)
    made = cmu.generate("", still, 1, pb.Shot(after=after, before=before)).motion
    assert {"walk", "turn"} <= {span.word.split()[0] for span in pb.describe(made)}
    steps = np.linalg.norm(np.diff(played(after, made, before), axis=0), axis=2).max(1)
    assert steps[[len(after) - 1, -len(before)]].max() < steps.max() / 10


@pytest.mark.parametrize("fps", [24, 120])
def test_the_length_is_exact_at_any_rate(sample, fps):
    take = pb.synthetic_take("walk", 3, fps=fps)[0]
    shot = pb.Shot(after=take[:fps], before=take[2 * fps :], seconds=1)
    assert len(sample.generate("", take, 1, shot).motion) == fps


def test_what_cannot_be_joined_is_refused(sample, walk):
    near = pb.Shot(after=walk[:30], before=walk[60:])
    with pytest.raises(pb.PhrasebookError, match="allow about"):
        sample.generate("", walk, 1, replace(near, before=put(walk[60:], 0, 40), seconds=1))
    with pytest.raises(pb.PhrasebookError, match="both sides"):
        sample.generate("", walk, 1, replace(near, after=None))
    with pytest.raises(pb.PhrasebookError, match="limit"):
        sample.generate("", walk, 1, replace(near, seconds=600))
    with pytest.raises(pb.PhrasebookError, match="skeleton"):
        sample.generate("", walk, 1, replace(near, before=walk[:0]))
    with pytest.raises(pb.PhrasebookError, match="loop"):
        pb.Shot(before=walk, loop=True)


def test_single_poses_are_enough(sample, walk):
    assert len(sample.generate("", walk, 1, pb.Shot(after=walk[30:31], before=walk[60:61], seconds=1)).motion) == 30


@pytest.mark.parametrize(("words", "ahead", "seconds"), [("walk, jump", 5, None), ("walk", 5, 5), ("wave", 0.5, 7)])
def test_words_happen_on_the_way(sample, words, ahead, seconds):
    still = pb.synthetic_take("wave", 1)[0].picked(np.zeros(20, int))
    after, before = put(still, 0, 0), put(still, 0, ahead)
    made = sample.generate(words, still, 1, pb.Shot(after=after, before=before, seconds=seconds))
    assert words.split()[-1] in [span.word for span in pb.describe(made.motion)]
    assert not seconds or len(made.motion) == 30 * seconds
    steps = np.linalg.norm(np.diff(played(after, made.motion, before), axis=0), axis=2).max(1)
    assert steps[-len(before)] < steps.max() / 10


def test_with_nothing_to_carry_on_from_it_starts_wherever_it_must(sample, walk):
    made = sample.generate("jump, then walk", walk, 1, pb.Shot(before=walk[60:])).motion
    assert jolt(played(made[-10:], walk[60:70])) < 2 * jolt(played(walk))


def test_it_goes_over_the_ground_between_its_sides(sample, walk):
    def height_at(_, z):
        return 0.1 * z + 0.35 * np.exp(-((z - 3.5) ** 2))

    shot = pb.Shot(30, metre=1, ground=hillside(height_at, reach=9))
    whole = sample.generate("walk 7 m", walk, 1, shot).motion
    sides = {"after": whole[:40], "before": whole[-40:], "seconds": (len(whole) - 80) / 30}
    made = sample.generate("", walk, 1, replace(shot, **sides)).motion
    feet = feet_of(made)
    assert (feet[..., 1] - height_at(0, feet[..., 2])).min(1) == pytest.approx(0.03, abs=0.05)
    assert jolt(played(whole[:40], made, whole[-40:])) < 2 * jolt(played(whole))
