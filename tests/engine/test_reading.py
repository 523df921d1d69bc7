"""Reading a sentence into its plan."""

import pytest

from phrasebook import PhrasebookError
from phrasebook.language.vocabulary import Vocabulary
from phrasebook.plan.by_labels import meanings_of
from phrasebook.plan.reading import read_leniently, read_plan
from phrasebook.plan.spelling import advice
from support.sentences import IN_A_SCENE, PROPS, SENTENCES, reading_of, starter_vocabulary, vocabulary_of


def test_the_table_of_sentences():
    assert len(SENTENCES) > 700
    assert [(text, reading_of(text)) for text, reading in SENTENCES if reading_of(text) != reading] == []


@pytest.mark.parametrize("vocabulary", [None, starter_vocabulary()], ids=["no labels", "starter"])
def test_the_table_of_sentences_in_a_scene(vocabulary):
    assert len(IN_A_SCENE) > 100
    readings = {text: reading_of(text, vocabulary, fps=24, props=PROPS, first_frame=1) for text, _ in IN_A_SCENE}
    assert readings == dict(IN_A_SCENE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("walk to the gate", '"gate" may be "Gate_L" or "Gate_R"'),
        ("walk to Dor", 'no object called "Dor": try "Door"'),
        ("walk to Door2", 'no object called "Door2"'),
        ("turn to Bob", 'no object called "Bob": add one'),
        ("walk behind Table", "put an object where it should end"),
        ("walk to Door to Table", 'both "Door" and "Table"'),
        ("walk by frame 96, sit by frame 50", "cannot end at frame 50, as it starts at frame 96"),
        ("walk by frame 1e999", "limit"),
    ],
)
def test_a_place_or_a_frame_that_cannot_be_kept_is_refused(text, message):
    with pytest.raises(PhrasebookError, match=message):
        read_plan(text, props=PROPS).strictly()


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("walk 10 feet backwards", {"move": "walk", "distance": 3.048, "bearing": 180}),
        ("walk for 48 frames", {"seconds": 2}),
        ("walk for 1,000 s", {"seconds": 1000}),
        ("walk for 1,5 s", {"seconds": 1.5}),
        ("walk for 0,250 s", {"seconds": 0.25}),
        ("walk 1\u00bd m", {"distance": 1.5}),
        ("walk for \uff13 seconds", {"seconds": 3}),
        ("run at 18 km/h", {"speed": 5}),
        ("turn right", {"angle": -90, "either_way": False, "usual_angle": True}),
        ("turn 70\u00b0 anticlockwise", {"angle": 70, "either_way": False, "usual_angle": False}),
        ("turn around", {"angle": 180, "either_way": True}),
        ("walk sideways", {"bearing": 90, "either_side": True}),
        ("walk diagonally back and to the right", {"bearing": -135, "either_side": False}),
        ("jog two laps clockwise in a circle 4 m across", {"path": "circle", "angle": -720, "radius": 2}),
        ("hop on the left foot 3 times", {"move": "hop", "side": "left", "count": 3}),
        ("clap 4 times in 2 seconds", {"count": 4, "seconds": 0.5}),
        ("sit down for 3 seconds", {"move": "sit down", "seconds": 3, "count": None, "hold": None}),
        ("crouch for 3 seconds", {"seconds": 3, "count": 1}),
        ("do squats for 9 seconds", {"seconds": 9, "count": None}),
        ("point and hold it for 2 s", {"seconds": None, "hold": 2}),
        ("jump without running", {"move": "jump", "avoid": ("run",)}),
        ("Then She WALKS off", {"word": "WALKS"}),
    ],
)
def test_quantities_are_numbers(text, given):
    (step,) = read_plan(text, fps=24).strictly().steps
    assert {name: getattr(step, name) for name in given} == {
        name: pytest.approx(value) if isinstance(value, float | int) else value for name, value in given.items()
    }


def test_subjects_and_props_are_harmless_but_other_words_are_not():
    plan = read_plan("The tall orc kicks a gourd quizzically")
    assert (plan.ignored, [one.word for one in plan.unused]) == (("tall", "orc", "gourd"), ["quizzically"])
    with pytest.raises(PhrasebookError, match='know "quizzically": leave it out, or label a clip'):
        plan.strictly()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jmup", 'know "jmup": try jump'),
        ("walk for 2 s for 3 s", 'both "2 s" and "3 s"'),
        ("turn left clockwise", 'both "left" and "clockwise"'),
        ("run without running", "asked for and ruled out"),
        ("walk straight while turning", "both turn and keep straight"),
        ("wave 3 m", '"wave" cannot be done with "3 m"'),
        ("walk 5", "no unit"),
        ("take a nap", 'know "nap"'),
        ("sit while running", "cannot be done at once"),
        ("walk 2.5 steps", "whole number"),
        ("walk 1/0 m", "limit"),
        ("walk 11 km", "limit"),
        ("turn 1e9 degrees", "limit"),
        ("run at 200 mph", "limit"),
        ("walk 3 km at 1 m/s", "limit of 30 minutes"),
        ("jump 200 times, kick 200 times", "limit of 300 moves"),
        ("walk" + ", repeat" * 40, "limit"),
        ("pace back and forth 300 times, " * 100, "limit of 300 moves"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_performed_is_refused_with_its_cause(text, message):
    with pytest.raises(PhrasebookError, match=message):
        read_plan(text).strictly()


def test_an_aside_is_listed_and_a_mood_is_noted():
    plan = read_plan('When the bell rings, she shouts "jump!" and sits down, defeated')
    assert (plan.lines, plan.ignored) == (("sit down",), ("When the bell rings", "shouts jump !", "defeated"))
    assert plan.doubts == ('"defeated" does not change the motion.',)


def test_advice_never_offers_the_word_that_was_not_known():
    assert "try" not in advice("time", vocabulary_of(["walk in time"]))


@pytest.mark.parametrize(("text", "use"), [("Sad, she walks", 1), ("a determined walk", 2), ("walk, whistling", 3)])
def test_a_word_that_is_otherwise_passed_over_chooses_the_clip_that_is_labelled_so(text, use):
    vocabulary = vocabulary_of(["walk", "sad walk", "walk (determined)", "walk (whistling)"])
    assert [step.own.uses for step in read_plan(text, vocabulary).strictly().steps] == [(use,)]


def test_a_search_reads_past_a_contradiction():
    reading = read_leniently("walk slowly quickly")
    assert (reading.plan.lines, len(reading.faults)) == (("walk slowly",), 1)


LABELS = [
    "walk",
    "sad walk",
    "idle",
    "jumping_jack",
    "walk_turn_left",
    "raise_up_left_hand",
    "sit on stool",
    "sit",
    "empi left",
    "playground - climb",
    "прыжок",
    "stand up",
    "get off floor",
]
OWN = vocabulary_of(LABELS)


@pytest.mark.parametrize(
    ("text", "label", "mirrored"),
    [
        ("she walks sadly", "sad walk", False),
        ("stand still", "idle", False),
        ("do ten star jumps", "jumping_jack", False),
        ("walk_turn_right", "walk_turn_left", True),
        ("walk turn left", "walk_turn_left", False),
        ("raise your right hand", "raise_up_left_hand", True),
        ("sit on a stool", "sit on stool", False),
        ("empi to the right", "empi left", True),
        ("playground", "playground - climb", False),
        ("ПРЫЖОК twice", "прыжок", False),
        ("lie down and stand up", "get off floor", False),
    ],
)
def test_a_librarys_labels_answer_to_free_english(text, label, mirrored):
    own = read_plan(text, OWN).strictly().steps[-1].own
    assert (own.uses, own.mirrored) == ((LABELS.index(label),), mirrored)


def test_a_label_does_not_answer_for_another_move_that_shares_a_word():
    assert read_plan("jump", OWN).steps[0].own is None
    assert read_plan("walk_turn_right", OWN, may_mirror=False).unused


def test_any_word_of_a_label_can_be_searched_for():
    assert meanings_of("sad", OWN, True)[0].uses == (LABELS.index("sad walk"),)


@pytest.mark.parametrize(
    ("text", "clips"),
    [
        ("Jump_Start, then jump_land twice.", ["Jump_Start", "Armature|Jump_Land"]),
        ("play take_0412 for 2 s", ["pack/take_0412"]),
        ("Standing Melee Attack then walk", ["Standing Melee Attack", ""]),
        ("\u201cwalk\u201d", ["walk"]),
        ("walk 5 m", [""]),
    ],
)
def test_an_action_is_asked_for_by_its_name(text, clips):
    vocabulary = Vocabulary([], ["Jump_Start", "Armature|Jump_Land", "pack/take_0412", "Standing Melee Attack", "walk"])
    assert [step.clip for step in read_plan(text, vocabulary).strictly().steps] == clips


def test_a_take_whose_name_is_a_number_has_no_claim_on_an_amount():
    vocabulary = Vocabulary([], ["10", "5m", "02_01"])
    first, second, third, fourth = read_plan('walk for 10 s, run 5m, 02_01, "10"', vocabulary).strictly().steps
    assert (first.seconds, second.distance, third.clip, fourth.clip) == (10, 5, "02_01", "10")
