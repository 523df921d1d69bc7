"""The lexicon, and reading free English into a query."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasebook import PhrasebookError
from phrasebook.meaning.lexicon import lexicon, lineage
from phrasebook.meaning.network import network
from phrasebook.meaning.queries import Step
from phrasebook.plan.queries import read_query


def recognised(move):
    return bool(set(lineage(move)) & set(network().moves))


def said(text):
    """Each step's move, with the quantities that were given."""
    blank = vars(Step(""))
    return [
        (
            step.move,
            {name: value for name, value in vars(step).items() if value != blank[name]} | {"move": 0, "evidence": 0},
        )
        for step in read_query(text).steps
    ]


def test_the_lexicon_is_whole():
    assert len(lexicon()) >= 150
    for entry in lexicon().values():
        assert entry.kind in ("cycle", "one-off", "posture", "change")
        assert entry.part in ("legs", "arms", "head", "whole")
        assert entry.takes <= {"bearing", "distance", "steps", "pace", "angle", "side", "support", "size"}
        assert len(lineage(entry.name)) <= 4
    assert set(network().nameable) <= set(network().moves) <= set(lexicon())


def test_every_saying_reads_as_its_move_or_is_refused_by_name():
    for entry in lexicon().values():
        for saying in entry.sayings:
            if recognised(entry.name):
                assert read_query(saying).steps[-1].move == entry.name, saying
            else:
                with pytest.raises(PhrasebookError, match=f'"{entry.name}" cannot be recognised'):
                    read_query(saying)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("left-footed kick", [("kick", {"side": "left"})]),
        ("kicks a ball with the right leg", [("kick", {"side": "right"})]),
        ("kick to the left", [("kick", {"bearing": "left"})]),
        ("someone picks something up", [("pick up", {})]),
        ("picks a heavy box up and puts it down", [("pick up", {}), ("put down", {})]),
        ("walks backwards slowly", [("walk", {"bearing": "backward", "pace": "slow"})]),
        ("WalkBackward", [("walk", {"bearing": "backward"})]),
        ("Turn_Left_90", [("turn", {"turning": "left", "angle": 90})]),
        ("makes a half turn to the right", [("turn", {"turning": "right", "angle": 180})]),
        ("run then jump", [("run", {}), ("jump", {})]),
        ("walks after jumping", [("jump", {}), ("walk", {})]),
        ("A person is playing golf.", [("golf swing", {})]),
        ("takes 4 steps forward", [("walk", {"bearing": "forward", "steps": 4})]),
        ("hops on his left foot three times", [("hop", {"side": "left", "count": 3})]),
        ("walk 2.5 m", [("walk", {"distance": 2.5})]),
        ("jogging in place", [("jog", {"pace": "slow", "path": "in place"})]),
        ("runs in a circle clockwise", [("run", {"path": "circle", "turning": "right"})]),
        ("walks forward and then backwards", [("walk", {"bearing": "forward"}), ("walk", {"bearing": "backward"})]),
        ("walks, turns around and walks back", [("walk", {}), ("turn", {"angle": 180}), ("walk", {})]),
        ("walks up the stairs", [("walk upstairs", {})]),
        ("takes two steps down", [("walk downstairs", {"steps": 2})]),
        ("takes a big step back", [("step", {"size": "big", "bearing": "backward"})]),
        ("steps on a box", [("walk upstairs", {})]),
        ("a long jump", [("jump", {"size": "big", "bearing": "forward"})]),
        ("walks up to a table", [("walk", {})]),
        ("walk while waving", [("walk", {}), ("wave", {"meanwhile": True})]),
    ],
)
def test_reads_moves_and_their_quantities(text, steps):
    assert said(text) == [(move, given | {"move": 0, "evidence": 0}) for move, given in steps]


def test_says_what_it_could_not_use():
    query = read_query("a mighty uppercut, then nod, without turning")
    assert (query.unused, query.unknown, query.avoided) == (("mighty",), ("nod",), ("turn",))
    assert query.caveats == (
        '"uppercut" was searched as "punch".',
        '"nod" cannot be recognised without labels.',
        "Not used: mighty.",
    )
    assert not read_query("a person sprints").caveats


@pytest.mark.parametrize(
    "text", ["", "vacation", "slowly to the left", "not walking", "walk, run, " * 7, "walk " * 900]
)
def test_refuses_text_without_a_move_or_past_a_limit(text):
    with pytest.raises(PhrasebookError):
        read_query(text)


WORDS = """walk turn kick pick up a one 0 90 1e9 half steps times left both foot not while after and then , . circle
back \u00b2 \u0663"""


@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_any_text_is_read_or_refused(text):
    try:
        assert all(step.evidence in network().moves for step in read_query(text).steps)
    except PhrasebookError as error:
        assert ": " in str(error)
