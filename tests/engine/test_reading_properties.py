"""What holds for any sentence."""

import random
import re
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasebook import PhrasebookError
from phrasebook.language.labels import read_label
from phrasebook.plan.queries import read_query
from phrasebook.plan.reading import read_plan
from phrasebook.plan.sayings import sayings_from, written_sayings
from phrasebook.plan.tokens import tokens_of
from phrasebook.plan.wording import WORDING, listed
from support.sentences import SENTENCES, reading_of, starter_vocabulary, vocabulary_of

STARTER = starter_vocabulary()
READ = [text for text, reading in SENTENCES if not reading.startswith("error") and "unused" not in reading]
GRAMMAR = [way for its in WORDING["terms"].values() for ways in its.values() for way in listed(ways)[:4]]
COMMON = """walk walks walking run jump jumping turn kick wave waving sit stand stop step wait pick up box chair blorp
0 1 2 90 -3 1/0 1/2 1e999 2.5 1:30 half twice m s steps times degrees frames m/s x , . _ - ( ) " \u00b2 \u0663 \u00bd"""


def meant(step):
    """Without the words in which it was said."""
    amounts = {name: round(value, 2) for name, value in vars(step).items() if isinstance(value, float)}
    return replace(
        step,
        word="",
        text="",
        label=None,
        own=None,
        line="",
        gist="",
        meanwhile=step.meanwhile and meant(step.meanwhile),
        **amounts,
    )


def steps(text, vocabulary=None):
    return [meant(step) for step in read_plan(text, vocabulary).strictly().steps]


@settings(max_examples=700)
@given(
    st.lists(st.sampled_from(COMMON.split()) | st.sampled_from(GRAMMAR) | st.text(max_size=3), max_size=12),
    st.sampled_from([" ", " ", "", "_"]),
    st.sampled_from([None, STARTER]),
)
def test_any_text_gives_a_plan_or_a_message(pieces, glue, vocabulary):
    for read in (lambda text: read_plan(text, vocabulary).strictly(), read_query):
        try:
            assert read(glue.join(pieces)).steps
        except PhrasebookError as error:
            assert ": " in str(error)


def test_case_spacing_and_smart_punctuation_change_nothing():
    chance = random.Random(0)
    for text in READ:
        if not any(character.isupper() for word in text.split() for character in word[1:]):
            spaced = "".join(chance.choice([" ", "  ", "\t", "\u00a0"]) if c == " " else c for c in text)
            smart = spaced.replace("'", "\u2019").replace("-", "\u2011")
            for typed in (f" {smart.upper()} ", smart.title().replace("\u2019T", "\u2019t"), smart.lower()):
                assert steps(typed) == steps(text), typed


def test_the_starters_labels_change_no_quantity():
    assert [text for text in READ if steps(text, STARTER) != steps(text)] == []


@pytest.mark.parametrize("vocabulary", [None, STARTER], ids=["no labels", "starter"])
def test_a_steps_line_reads_as_that_step(vocabulary):
    for text in READ:
        for step in read_plan(text, vocabulary).steps:
            again = read_plan(step.line, vocabulary).strictly().steps[-1]
            assert meant(again) == meant(step), f"{text}: {step.line}"


def test_a_steps_gist_is_a_label_of_one_move():
    named = vocabulary_of(["walk_turn_left", "sit on stool"], ["pack/Jump Start.001"])
    plans = [*map(read_plan, READ), read_plan('walk turn left, sit on a stool, "Jump Start.001"', named)]
    assert [step.gist for plan in plans for step in plan.steps if len(read_label(step.gist).moves) != 1] == []
    assert read_plan("jog back slowly 2 m twice while waving").steps[0].gist == "jog backward"


@pytest.mark.parametrize("word", ["blorpingly", "sadly", "in a zigzag"])
def test_a_word_that_changes_the_meaning_is_never_dropped_in_silence(word):
    for text in READ[::2]:
        words = text.split()
        for place in range(len(words) + 1):
            typed = " ".join([*words[:place], word, *words[place:]])
            assert re.search(r"^error|unused", reading_of(typed)), typed


@pytest.mark.parametrize(
    "labels",
    [
        "deposit elbow_to_knee grab hop jog kick lie_down rotate_arms sneak squat throw",
        "raise_up_both_hands raise_up_left_hand run walk walk_turn_left walk_turn_right wave_both_hands wave_left_hand",
        "arm_circle arm_up box clap drink jog jump jump_on_left_leg jumping_jack leg_kick look_around punch run "
        "side_bend side_reach sit slap squat stand stand_and_clap stretch toe_touch_two_hands turn twist up_down walk",
        "b c circle hold kata2 180_flip spin kick step go wait dive roll stop attack",
    ],
    ids=lambda labels: labels[:7],
)
def test_a_list_of_a_librarys_own_words_is_one_plain_step_for_each(labels):
    words = labels.split()
    vocabulary = vocabulary_of(words)
    for pair, glue in product(product(words, repeat=2), (" ", ", ")):
        plan = read_plan(glue.join(pair), vocabulary).strictly()
        assert [(step.word, step.meanwhile, step.hold) for step in plan.steps] == [(word, None, None) for word in pair]
        for step in plan.steps:
            assert words.index(step.word) in step.own.uses
            assert read_plan(step.line, vocabulary).steps[0].own == step.own


def test_every_saying_can_be_looked_up_by_its_first_word():
    for kind, value, text in written_sayings():
        assert (kind, value, text) in [saying[:3] for saying in sayings_from(tokens_of(text)[0].key)]
