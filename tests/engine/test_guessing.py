"""A library that nobody labelled: what it guesses, and how the user's corrections bear on that."""

import json

import pytest

import phrasebook as pb
from phrasebook.cli import main
from support.motions import routine, write_take
from support.shared import data, table


@pytest.fixture
def unlabelled(library):
    for seed, words in enumerate(["walk jump walk", "run jump run", "wave", "walk", "wave walk", "jump run"]):
        library.add(pb.synthetic_take(words, seed)[0], name=f"take {seed}")
    return library


def clips(matches):
    return {int(match.clip[-1]) for match in matches if match.close}


def guess_of(library, clip, word):
    return next(span for span in library.guesses(clip) if span.word.startswith(word))


def test_free_english_finds_the_range_of_a_move(unlabelled):
    matches = unlabelled.search("someone jumps into the air")
    assert clips(matches) == {0, 1, 5}
    match, true = next(match for match in matches if match.clip == "take 1"), pb.synthetic_take("run jump run", 1)[1][1]
    assert match.guessed
    assert true.start - 12 <= match.start < match.end <= true.end + 12
    assert clips(unlabelled.search("run then jump")) == {1}


def test_what_is_not_there_is_not_listed_and_what_is_not_understood_is_said(unlabelled):
    assert unlabelled.search("kick") == []
    assert all(match.missing == ("kick",) and not match.close for match in unlabelled.search("jump then kick"))
    assert "blorpily" in " ".join(unlabelled.caveats("walk blorpily"))
    with pytest.raises(pb.PhrasebookError):
        unlabelled.search("blorp")


def test_a_take_is_named_with_no_library_at_the_grain_of_moves(library):
    take = pb.synthetic_take("run jump run", 1, fps=120)[0]
    assert pb.describe(take) == library.describe(take)
    assert [span.word for span in pb.describe(take)][:3] == ["run", "jump", "run"]
    assert pb.describe(take)[-1].end <= len(take)


def test_a_one_off_parts_a_span_of_the_users_word(library):
    library.add(pb.synthetic_take("run", 3)[0], "scamper")
    named = [span.word for span in library.describe(pb.synthetic_take("run jump run", 1)[0])]
    assert named[:3] == ["scamper", "jump", "scamper"]


def test_the_library_lists_its_guesses_apart_and_never_stores_them(unlabelled):
    unlabelled.relabel("take 3", "patrol")
    held = {(move.word, move.guessed): move for move in unlabelled.moves()}
    assert (held["jump", True].count, held["wave", True].count, held["patrol", False].count) == (3, 2, 1)
    assert held["patrol", False].seconds == pytest.approx(len(unlabelled.motion("take 3")) / 30, abs=0.1)
    assert unlabelled.info().vocabulary == {"patrol": 1}


def test_one_correction_changes_other_clips_searches_and_names(unlabelled):
    unlabelled.correct("take 2", guess_of(unlabelled, "take 2", "wave"), "salute")
    assert unlabelled.search("wave") == []
    assert clips(unlabelled.search("salute")) == {2, 4}
    assert [span.word for span in unlabelled.guesses("take 4")].count("salute") == 1
    assert "salute" not in [span.word for span in unlabelled.guesses("take 2")]  # it is the user's now
    assert "salute" in [span.word for span in unlabelled.describe(pb.synthetic_take("walk wave", 9)[0])]
    assert clips(unlabelled.search("jump")) == {0, 1, 5}


def test_a_guess_can_be_confirmed_or_only_denied(unlabelled):
    guess = guess_of(unlabelled, "take 0", "jump")
    unlabelled.correct("take 0", guess, "jump")
    first, *others = unlabelled.search("jump")
    assert (first.clip, first.start, first.end, first.guessed) == ("take 0", guess.start, guess.end, False)
    assert clips(others) == {1, 5}
    unlabelled.correct("take 2", guess_of(unlabelled, "take 2", "wave"), "")
    assert unlabelled.search("waving") == []
    assert "wave" not in [move.word for move in unlabelled.moves()]


def test_the_users_meaning_of_a_common_word_wins(unlabelled):
    for seed in range(3):
        unlabelled.add(routine("aaaa")[seed * 5 :], "jump", name=f"labelled {seed + 6}")
    unlabelled.add(routine("aaaa")[20:], name="other 9")
    assert [int(match.clip[-1]) > 5 for match in unlabelled.search("jump")][:4] == [True] * 4


def test_a_label_helps_free_english_where_the_recogniser_is_blind(unlabelled):
    unlabelled.add(routine("aaaa"), spans=[pb.Span("kick", 30, 60)], name="mine 7")
    assert [(match.clip, match.start, match.end) for match in unlabelled.search("boots a ball")] == [("mine 7", 30, 60)]


def test_a_sentence_may_mix_the_users_words_with_built_in_moves(unlabelled):
    unlabelled.add(pb.synthetic_take("wave", 7)[0], "zorp", name="mine 7")
    assert clips(unlabelled.search("zorp then walk")) == {4}
    assert unlabelled.search("zorp then kick") == []


def test_floors_on_real_performers_that_the_recogniser_never_saw(library):
    word_of = {library.add(pb.read_bvh(data(f"hdm05/{r['file']}"))): r["words"] for r in table("hdm05/clips.csv")[::2]}
    for text, word in {"he kicks": "kick", "jumps": "hop", "lies down": "lie_down", "jogging": "jog"}.items():
        assert [word_of[match.clip] for match in library.search(text, top=5)].count(word) >= 4


def test_clip_names():
    words = ["walk", "turn left 90", "walk", "sit and drink", "turn left 90", "", "Walk 01"]
    names = ["Walk_01", "Turn_Left_90", "Walk_02", "Sit_And_Drink_01", "Turn_Left_90_02", "Clip_01", "Walk_01_01"]
    assert pb.clip_names(words) == names


def test_the_command_line_names_lists_and_corrects(unlabelled, tmp_path, capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert "jump" in [span["word"] for span in run("describe", write_take(tmp_path / "a.bvh", "walk jump"))]
    assert {"word": "jump", "guessed": True}.items() <= {
        move["word"]: move for move in run("info", unlabelled.path)["moves"]
    }["jump"].items()
    wave = next(span for span in run("guesses", unlabelled.path, "take 2") if span["word"] == "wave")
    assert wave not in run("guesses", unlabelled.path, "take 2", "--correct", wave["start"], "hail")
    assert run("search", unlabelled.path, "hail")[0]["clip"] == "take 2"
