"""A take's guessed names, beside the user's own."""

from itertools import pairwise

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.grouping.guesses import accept_guesses, guessed_spans, users_cuts, users_spans, with_guesses


def tree_of(*cuts, frames=600):
    return pb.Grouping(frames, 30, tuple(pb.Boundary(frame, 1, kind, 1.0, ()) for frame, kind in cuts), {})


def test_a_short_move_is_its_own_activity_and_leaves_no_slivers():
    spans = [pb.Span("run", 3, 200), pb.Span("jump", 204, 228), pb.Span("run", 228, 400)]
    tree = with_guesses(tree_of((100, "activity"), (403, "activity"), (500, "activity")), spans)
    assert [(group.start, group.name) for group in tree.groups("activity")] == [
        (0, "run?"), (204, "jump?"), (228, "run?"), (400, ""), (500, ""),
    ]  # fmt: skip
    assert (users_spans(tree), users_cuts(tree)) == ([], [500])
    assert users_spans(accept_guesses(tree, 210)) == [pb.Span("jump", 204, 228)]
    assert with_guesses(tree, []).boundaries("activity") == [500]


@pytest.mark.parametrize("seed", range(40))
def test_guesses_never_change_what_the_user_has_named(seed):
    random = np.random.default_rng(seed)
    frames = np.sort(random.choice(np.arange(10, 600, 10), 12, replace=False)).tolist()
    tree = tree_of(*((frame, str(random.choice(pb.NAMED_LEVELS))) for frame in frames))
    for number in range(3):
        tree = tree.rename(int(random.integers(600)), f"own {number}", str(random.choice(pb.NAMED_LEVELS)))
    own = {name[1:] for name in tree.names()}
    for _ in range(2):
        edges = np.sort(random.choice(601, 10, replace=False)).tolist()
        tree = with_guesses(tree, [pb.Span("move", *ends) for ends in pairwise(edges) if random.random() < 0.7])
        assert {name[1:] for name in tree.names() if name[3].startswith("own")} == own
        assert len(guessed_spans(tree)) == len(tree.names()) - len(own)
