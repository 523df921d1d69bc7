import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasebook as pb
from phrasebook.grouping.duels import Duels
from phrasebook.grouping.events import regression_events
from phrasebook.grouping.hierarchy import GESTURE, selection_three, split_group
from phrasebook.grouping.local import by_duels
from phrasebook.grouping.parallelism import find_repeats
from phrasebook.grouping.rules import rule_scores, saliency
from phrasebook.grouping.segment import read_signals
from phrasebook.grouping.selection import DROPPED, LATENT, SURFACE, local_boundaries, selection_one, selection_two
from phrasebook.motion import quaternions as quat
from phrasebook.motion.sampling import smoothed
from support.motions import GESTURE_FRAMES, routine
from support.shared import data


def in_gestures(tree, level):
    return [round(frame / GESTURE_FRAMES) for frame in tree.boundaries(level)]


def test_the_papers_walk_has_steps_below_and_a_pair_of_steps_above():
    take = pb.read_bvh(data("cmu/02_02.bvh"))
    tree = pb.segment(take, pb.PAPER)
    cuts = np.array(tree.boundaries(tree.depth)) / take.fps
    assert all(np.abs(cuts - stride).min() <= 0.12 for stride in (0.61, 1.08, 1.58, 2.04))
    assert tree.boundaries(1)[0] / take.fps == pytest.approx(1.08, abs=0.12)


@pytest.mark.parametrize(
    ("letters", "levels"),
    [("abcdefgh", [[4], [2, 4, 6]]), ("abcdefghi", [[3, 6]]), ("abcdefabc", [[3, 6]])],
    ids=["binary", "ternary", "A-B-A"],
)
@pytest.mark.parametrize("seed", range(4))
def test_routines_give_their_known_trees(letters, levels, seed):
    tree = pb.segment(routine(letters, straight=True, seed=seed), pb.PAPER)
    assert in_gestures(tree, tree.depth) == list(range(1, len(letters)))
    assert [in_gestures(tree, level + 1) for level in range(len(levels))] == levels


def test_a_repeat_has_the_same_cuts_on_the_same_levels():
    cuts = {
        round(cut.frame / GESTURE_FRAMES): cut
        for cut in pb.segment(routine("abcdefabc", straight=True), pb.PAPER).cuts()
    }
    assert [cuts[n].level for n in (1, 2)] == [cuts[n].level for n in (7, 8)]
    assert "6'" in cuts[7].rules


@settings(max_examples=30)
@given(
    st.integers(0, 1000),
    st.integers(1, 700),
    st.sampled_from([12.0, 30.0, 120.0]),
    st.sampled_from([pb.PAPER, pb.DEFAULT]),
)
def test_the_five_well_formedness_rules(walk, seed, frames, fps, method):
    noise = smoothed(np.random.default_rng(seed).normal(0, 2, (frames, len(walk.skeleton), 3)), 2 + seed % 9)
    tree = pb.segment(replace(walk.skeleton.at_rest(frames, fps), rotations=quat.exp(noise)), method)
    for names in (range(tree.depth + 2), [0, *pb.NAMED_LEVELS]):
        levels = [[(group.start, group.end) for group in tree.groups(level)] for level in names]
        assert levels[0] == [(0, frames)]  # GWFR 2
        for groups, smaller in itertools.pairwise(levels):
            assert all(start < end for start, end in smaller)  # GWFR 1
            for start, end in groups:
                inside = [(a, b) for a, b in smaller if a < end and b > start]
                assert inside  # GWFR 3
                assert all(start <= a and b <= end for a, b in inside)  # GWFR 4
                assert [a for a, _ in inside] + [end] == [start] + [b for _, b in inside]  # GWFR 5


def test_events_end_where_the_direction_changes():
    corners = [0, 13, 30, 41, 60, 79]
    zigzag = np.column_stack([np.interp(np.arange(80), corners, [0, 1, -1, 1, -1, 1])] * 3)
    edges = regression_events(zigzag + np.random.default_rng(0).normal(0, 0.01, zigzag.shape))
    assert np.abs(edges - corners).max() <= 1


def test_saliency_is_equation_7_and_scores_are_its_clusters():
    index = np.array([np.nan, 1, 5, 4, 0, 9, 0, 1, 0, 5, 0, np.nan])
    assert saliency(index[:, None])[:, 0].tolist() == [0, 0, 2, 0, 0, 9, 0, 1, 0, 5, 0, 0]
    assert rule_scores(index[:, None])[[2, 5, 7, 9], 0].tolist() == [1, 3, 1, 2]


def test_duels_follow_table_6():
    def first_wins(first, second):
        return bool(Duels(np.array([first, second]), pb.PAPER.priorities).beats_next()[0])

    assert first_wins([1, 0, 0, 0, 0], [0, 0, 0, 3, 0])  # stillness outranks speed by 3
    assert not first_wins([0, 0, 2, 0, 0], [0, 0, 0, 1, 0])  # speed outranks amount by 2
    assert first_wins([0, 0, 0, 1, 0], [0, 0, 0, 0, 3])


def test_selection_one_alternates_down_a_chain_of_wins():
    standing = selection_one(np.array([0, 1, 1, 1, 1, 0, 1, 0], bool), np.ones(7, bool))
    assert standing.tolist() == [DROPPED, SURFACE, LATENT, SURFACE, DROPPED, DROPPED, SURFACE, DROPPED]


def test_selection_two_takes_the_fewest_boundaries_away():
    standing = np.array([0, SURFACE, 0, SURFACE, 0, LATENT, SURFACE, 0])
    assert np.flatnonzero(selection_two(standing, np.array([0, 1, 2, 1, 3, 1, 4, 5]))).tolist() == [1, 3, 5]
    assert np.flatnonzero(selection_two(standing, np.array([0, 4, 2, 1, 3, 1, 4, 5]))).tolist() == [1, 6]


def test_gpr_6_drops_a_lone_candidate_and_echoes_the_beginning():
    candidates = np.isin(np.arange(13), [2, 4, 9])
    pairs = np.arange(5)[:, None] + [0, 7]
    assert np.flatnonzero(local_boundaries(candidates, np.ones(12, bool), pairs)).tolist() == [2, 7, 9]


def test_a_group_splits_in_three_only_if_its_thirds_are_stronger():
    places = np.array([1 / 3, 1 / 2, 2 / 3])
    assert split_group(places, np.array([1, 1, 1]), 0.4, 0.05) == [0, 2]
    assert split_group(places, np.array([0.5, 1, 0.5]), 0.4, 0.05) == [1]


def test_scores_are_those_of_table_8():
    tree = pb.segment(routine("abcdefgh", straight=True), pb.PAPER)
    scores = {score.level: score for score in pb.score_levels(tree, [60, 120, 180])}
    assert (scores[1].precision, scores[1].recall, scores[1].f) == pytest.approx((1, 1 / 3, 0.5))
    assert (scores[2].f, scores["gesture"].oversegmented, scores["gesture"].undetected) == (1, 4, 0)


def test_gpr_6_leaves_fewer_cuts_without_an_echo_in_a_real_take():
    signals = read_signals(pb.read_bvh(data("takes/86_04.bvh")))[0]
    repeats = find_repeats(signals.exp_maps, pb.PAPER)

    def lonely(cuts):
        echoes = np.concatenate([cuts[(cuts >= start) & (cuts < end)] + lag for start, end, lag in repeats])
        return (np.abs(echoes[:, None] - cuts).min(1) > 3).sum()

    assert lonely(by_duels(signals, repeats, pb.PAPER).frames) < 0.75 * lonely(by_duels(signals, [], pb.PAPER).frames)


def test_gpr_6_puts_counterparts_on_one_level():
    def levels(*classes):
        frames, ranks = np.array([10, 50, 70]), np.full(3, GESTURE)
        return selection_three(frames, 100, ranks, np.array(classes), np.ones_like, pb.PAPER).tolist()

    assert levels(0, 1, 2) == [2, 1, 2]
    assert levels(1, 1, 2) == [1, 1, 2]
