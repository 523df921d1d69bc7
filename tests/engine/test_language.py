from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasebook as pb
from phrasebook.language.decoder import decode
from phrasebook.language.file_names import words_from_name
from phrasebook.language.ibm import train_ibm
from phrasebook.language.labels import read_label
from phrasebook.language.vocabulary import Vocabulary
from phrasebook.meaning.lexicon import lexicon
from phrasebook.plan.reading import read_plan

LABELS = [
    "walk",
    "slow walk",
    "run/jog",
    "jump",
    "stand_up",
    "turn left",
    "wave_left_hand",
    "basketball - dribble",
    "歩く",
    "नृत्य",
]
VOCABULARY = Vocabulary([(move, label.tags) for label in map(read_label, LABELS) for move in label.moves])


def spelled(moves):
    return " ".join(move.word + "".join(f"+{word}" for word in move.modifiers) for move in moves)


def meaning(text):
    (step,) = read_plan(text, VOCABULARY).strictly().steps
    return step.own


@pytest.mark.parametrize(
    ("text", "moves", "tags"),
    [
        ("walk jump walk", "walk jump walk", ()),
        ("basketball - forward dribble", "dribble+forward", ("basketball",)),
        ("run/jog, 90-degree left turn", "run/jog turn+90-degree+left", ()),
        ("Run to Quick Stop", "Run Stop+Quick", ()),
        ("sit on high stool, stand up", "sit+high+stool stand up", ()),
        ("drink soda", "drink+soda", ()),
        ("bear (human subject)", "bear", ("human", "subject")),
        ("drink punch leg_kick empi", "drink punch leg_kick empi", ()),
    ],
)
def test_labels_are_moves_in_order_with_modifiers_and_tags(text, moves, tags):
    assert (spelled(read_label(text).moves), read_label(text).tags) == (moves, tags)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Walk_TurnLeft_03", "Walk Turn Left"),
        ("02_01", ""),
        ("Armature|mixamo.com|Layer0", ""),
        ("bob_run_v2", "run (bob)"),
    ],
)
def test_file_names_become_words(name, words):
    assert words_from_name(name) == words


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("RUNNING!", "run/jog"),
        ("he ran", "run/jog"),
        ("jogs", "run/jog"),
        ("stood up", "stand_up"),
        ("walks slowly", "slow walk"),
        ("wave", "wave_left_hand"),
        ("basketball", "basketball - dribble"),
        ("歩く", "歩く"),
        ("नृत्य", "नृत्य"),
    ],
)
def test_case_punctuation_and_inflection_do_not_matter(text, label):
    assert meaning(text).uses == (LABELS.index(label),)


def test_left_and_right_do_matter_and_a_lacking_pace_is_a_tempo():
    assert [meaning(text).mirrored for text in ("turn left", "turn right", "wave the right hand")] == [
        False,
        True,
        True,
    ]
    assert meaning("walk slowly").pace == 1 > meaning("run slowly").pace
    assert meaning("jump up").unmet == ()
    assert meaning("jump backwards").unmet == ("backwards",)


def test_a_sentence_has_durations_and_counts():
    text = "Walk for 3 seconds, turn left, then jump twice and run slowly for half a second."
    steps = read_plan(text, VOCABULARY).steps
    assert spelled(step.label for step in steps) == "Walk turn+left jump run+slowly"
    assert [(step.seconds, step.count) for step in steps] == [(3, None), (None, None), (None, 2), (0.5, None)]


def test_each_name_of_the_lexicon_is_a_label_of_one_move_and_finds_it():
    labels = [read_label(name).moves for name in lexicon()]
    assert [name for name, moves in zip(lexicon(), labels) if len(moves) != 1] == []
    vocabulary = Vocabulary([(move, ()) for (move,) in labels])
    for use, name in enumerate(lexicon()):
        (step,) = read_plan(name, vocabulary).strictly().steps
        assert step.move == name
        assert use in step.own.uses, name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wlak", 'know "wlak": try walk'),
        ("walk quizzically", 'know "quizzically"'),
        ("", "no move"),
        ("for 3 seconds", "no move"),
        ("jump 0 times", "0 times"),
        ("walk for -2 s", "-2 seconds"),
        ("walk for 99 minutes", "limit"),
        ("walk " * 900, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_understood_is_said(text, message):
    with pytest.raises(pb.PhrasebookError, match=message):
        meaning(text)


PIECES = st.sampled_from(
    [
        "walk",
        "for",
        "3",
        "1e9",
        ".5",
        "s",
        "seconds",
        "x",
        "times",
        "twice",
        "a",
        "left",
        "to",
        "0seconds0",
        *"-_/,.()' ²",
    ]
)


@settings(max_examples=600)
@given(st.lists(PIECES | st.text(max_size=4), max_size=10), st.sampled_from(["", " "]))
def test_any_text_gives_moves_or_a_message(pieces, glue):
    text = glue.join(pieces)
    assert all(move.keys for label in (text, words_from_name(text)) for move in read_label(label).moves)
    try:
        assert all(step.move or step.own.uses for step in read_plan(text, VOCABULARY).steps)
    except pb.PhrasebookError as error:
        assert ":" in str(error)


@pytest.mark.parametrize("seed", range(5))
def test_em_never_lowers_the_likelihood_and_finds_the_words(seed):
    random = np.random.default_rng(seed)
    said = [random.integers(6, size=random.integers(1, 4)) for _ in range(80)]
    model = train_ibm([(words, np.column_stack([2 * words, 2 * words + 1]).ravel()) for words in said], 6, 12, (12, 12))
    assert np.diff(model.history).min() > -1e-9
    assert model.history[-1] > model.history[11] > model.history[0]
    assert model.translation.argmax(0).tolist() == np.repeat(range(6), 2).tolist()


@pytest.mark.parametrize("seed", range(25))
def test_a_star_equals_exhaustive_search(seed):
    random = np.random.default_rng(seed)
    words, length = random.integers(1, 4), random.integers(1, 5)
    translation, alignment = random.dirichlet(np.full(4, 0.4), 5).T[:words], random.dirichlet(np.ones(length), words)
    bigram, priors = random.dirichlet(np.ones(5), 5) * (random.random((5, 5)) > 0.3), random.random((length, 5))

    def chance(symbols):
        path = bigram[symbols[:-1], symbols[1:]].prod() * priors[range(length), symbols].prod()
        return path * (translation[:, symbols] * alignment).sum(1).prod()

    assert decode(translation, alignment, bigram, priors) == max(
        map(list, product(range(5), repeat=length)), key=chance
    )
