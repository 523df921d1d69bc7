"""What holds for any sentence."""

import random
import re
from dataclasses import replace
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasebook import PhrasebookError
from phrasebook.language.labels import read_label
from phrasebook.language.limits import SHORTEST_SECONDS
from phrasebook.plan.lines import with_places, with_seconds
from phrasebook.plan.plan import Place
from phrasebook.plan.queries import read_query
from phrasebook.plan.reading import read_leniently, read_plan
from phrasebook.plan.sayings import sayings_from, written_sayings
from phrasebook.plan.tokens import tokens_of
from phrasebook.plan.wording import WORDING, listed
from support.sentences import SENTENCES, reading_of, starter_vocabulary, vocabulary_of

STARTER = starter_vocabulary()
READ = [text for text, reading in SENTENCES if not reading.startswith("error") and "unused" not in reading]
GRAMMAR = [way for its in WORDING["terms"].values() for ways in its.values() for way in listed(ways)[:4]]
COMMON = """walk walks walking run jump jumping turn kick wave waving sit stand stop step wait pick up box chair blorp
0 1 2 90 -3 1/0 1/2 1e999 2.5 1:30 half twice m s steps times degrees frames m/s x , . _ - ( ) " \u00b2 \u0663 \u00bd
to by at from frame until round face it the Door Chair.001 Left A"""
AWKWARD = ["Walk", "Run", "Left", "Right", "Floor", "Ground", "Circle", "Jump", "Back", "Spot", "Side", "A", "2"]
NAMES = [
    *AWKWARD,
    "Door",
    "door",
    "Chair.001",
    "Door_L",
    "Mark",
    "Mark 2",
    "Cube (1)",
    "Anna's bed",
    "\u6905\u5b50",
    "then",
]


def meant(step):
    """Without the words in which it was said."""
    amounts = {name: round(value, 2) for name, value in vars(step).items() if isinstance(value, float)}
    return replace(
        step,
        word="",
        text="",
        label=None,
        own=None,
        label_words=(),
        line="",
        gist="",
        meanwhile=step.meanwhile and meant(step.meanwhile),
        **amounts,
    )


def steps(text, vocabulary=None, props=()):
    return [meant(step) for step in read_plan(text, vocabulary, props=props).strictly().steps]


@settings(max_examples=700)
@given(
    st.lists(st.sampled_from(COMMON.split()) | st.sampled_from(GRAMMAR) | st.text(max_size=3), max_size=12),
    st.sampled_from([" ", " ", "", "_"]),
    st.sampled_from([None, STARTER]),
    st.sampled_from([(), NAMES]),
)
def test_any_text_gives_a_plan_or_a_message(pieces, glue, vocabulary, props):
    for read in (lambda text: read_plan(text, vocabulary, props=props).strictly(), read_query):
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


def test_objects_that_are_called_like_words_change_no_sentence_that_does_not_name_them():
    assert [text for text in READ if steps(text, props=AWKWARD) != steps(text)] == []


def test_a_line_holds_any_name_and_any_length():
    chance = random.Random(0)
    for text in READ[::3]:
        step = read_plan(text).steps[0]
        ways = (
            ["from", "round", "through", "past", "to", "towards", "away from"]
            if step.move in ("walk", "run")
            else ["to"]
        )
        places = [Place(way, chance.choice(NAMES)) for way in (chance.choice(ways), "facing")]
        if step.path != "spot" and step.move not in ("look around", "about face", "spin", "pirouette"):
            changed = with_seconds(with_places(step, places), 60)
            again = steps(changed.line, props=NAMES)[-1]
            assert (again.places, again.seconds * (again.count or 1)) == (changed.places, pytest.approx(60, 0.01)), (
                changed.line
            )


@given(st.lists(st.integers(-20, 400), min_size=1, max_size=4), st.sampled_from([24, 29.97]), st.integers(-10, 10))
def test_frames_are_arrived_on_or_refused(frames, fps, first):
    text = ", then ".join(f"walk to Door by frame {frame}" for frame in frames)
    reading = read_leniently(text, fps=fps, props=NAMES, first_frame=first)
    assert [first + step.arrives * fps for step in reading.plan.steps] == pytest.approx(frames)
    assert bool(reading.faults) == any((b - a) / fps < SHORTEST_SECONDS for a, b in pairwise([first, *frames]))
    assert ", then ".join(reading.plan.lines) == text.replace(" by", ", by")


def test_a_steps_gist_is_a_label_of_one_move():
    named = vocabulary_of(["walk_turn_left", "sit on stool"], ["pack/Jump Start.001"])
    plans = [*map(read_plan, READ), read_plan('walk turn left, sit on a stool, "Jump Start.001"', named)]
    assert [step.gist for plan in plans for step in plan.steps if len(read_label(step.gist).moves) != 1] == []
    assert read_plan("jog back slowly 2 m twice while waving").steps[0].gist == "jog backward"


@pytest.mark.parametrize("word", ["blorpingly", "sadly", "in a zigzag"])
def test_a_word_that_changes_the_meaning_is_never_dropped_in_silence(word):
    for text in READ[::4]:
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
