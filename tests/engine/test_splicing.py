from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasebook as pb
from phrasebook.armature.splicing import Splice

TAKE, SPANS = pb.synthetic_take("walk jump wave run", 1, fps=10)
OTHER = pb.synthetic_take("run", 2, fps=10)[0]


def spliced(numbers, redone=()):
    """The old moves in another order, where a new or redone one is other motion. Also gives each row's old one."""
    rows = [np.arange(SPANS[n].start, SPANS[n].end) if n not in (None, *redone) else np.full(20, -1) for n in numbers]
    motion = pb.Motion.joined([TAKE.picked(its) if its[0] >= 0 else OTHER[5:25] for its in rows])
    edges = np.cumsum([0, *map(len, rows)]).tolist()
    spans = [pb.Span("move", *ends) for ends in pairwise(edges)]
    return Splice(TAKE, SPANS, motion, spans, numbers), motion, np.concatenate(rows)


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([0, 1, 2, 3, None]), min_size=1, unique=True),
    st.sets(st.integers(0, 3)),
    st.sets(st.integers(0, len(TAKE) - 1), min_size=1),
)
def test_the_keys_of_kept_moves_are_carried_and_every_other_row_is_filled(numbers, redone, keyed):
    (splice, motion, truth), keys = spliced(numbers, redone), np.array(sorted(keyed), float)
    origins = splice.origins("rotation_quaternion", TAKE.rotations[:, 1].T, motion.rotations[:, 1].T)
    assert (origins[truth >= 0] == truth[truth >= 0]).all()
    carried = splice.carried(keys, truth)
    assert truth[carried.rows.astype(int)].tolist() == keys[carried.keys].tolist()
    assert set(keys[carried.keys]) == keyed & set(truth)
    assert set(np.flatnonzero(truth < 0)) <= set(carried.filled) and not set(carried.filled) & set(carried.rows)


def test_a_key_is_not_kept_where_the_pose_is_another_or_the_bone_would_spin():
    (splice, _, _), values = spliced([0, 1, 2, 3], redone=[3]), np.ones((3, len(TAKE)))
    new = np.ones((3, SPANS[2].end + 20))
    assert (splice.origins("rotation_euler", values, new + 0.5) >= 0).sum() == SPANS[2].end
    assert (splice.origins("rotation_euler", values, new + 2 * np.pi) < 0).all()
    assert (splice.origins("rotation_quaternion", values, -new) < 0).all()


def test_other_keys_go_with_their_moves_and_a_removed_move_leaves_its_last():
    walk, jump, wave, run = SPANS
    keys = np.array([-5, walk.end - 1, jump.start + 1, jump.start + 3, wave.start + 4, run.end + 7], float)
    splice, motion, _ = spliced([2, 0, 3], redone=[0])
    carried, waved = splice.followed(keys), wave.end - wave.start
    assert carried.keys.tolist() == [0, 4, 1, 3, 5]
    assert carried.rows == pytest.approx([-5, 4, waved + 19, waved + 19.5, len(motion) + 7])


def test_words_that_become_several_moves_leave_the_others_their_numbers():
    numbers = Splice.numbers_for(["walk", "jump twice", "run"], [2, 0, 1], ["walk", "jump", "jump", "run"])
    assert numbers == [2, 0, None, 1]
