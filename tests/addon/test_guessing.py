"""Capture that nobody labelled: naming a take, what the library says it holds, and whose words are whose."""

from itertools import count, groupby
from pathlib import Path
from types import SimpleNamespace

import bpy
import pytest

from support.blender import addon, markers, own_library, pb, performer, reopened, retime, run, take_file
from support.shared import data


@pytest.fixture
def clips(tmp_path):
    return own_library(tmp_path)


@pytest.fixture
def session(clips, tmp_path):
    """Of a library of four takes with no words."""
    for seed, words in enumerate(["walk jump walk jump", "run jump run", "wave", "walk wave"]):
        take_file(words, seed, folder=tmp_path).rename(tmp_path / f"take_{seed}.bvh")
    run.add_folder(directory=str(tmp_path))
    return bpy.context.window_manager.phrasebook


def listed():
    """The moves that the take was made of, without what lies between them."""
    groups = bpy.context.scene.phrasebook.segment.groups
    return [group.name + "?" * group.guessed for group in groups if group.name.islower() and group.name != "stop"]


def nameless(words):
    obj = performer(words)
    obj.animation_data.action.name = "take_0412"
    return obj


def held(session):
    return {move.name + "?" * move.guessed: move.count for move in session.moves}


def test_a_take_is_named_and_split_with_no_library_and_no_segmenting(scene, clips):
    nameless("run jump run")
    run.name_take()
    assert listed() == ["run?", "jump?", "run?"]
    assert [name for _, name in markers() if name.islower()] == ["run", "jump", "run"]
    assert not Path(scene.phrasebook.library).exists()
    run.split_into_actions()
    run.split_into_actions()
    assert {action.name for action in bpy.data.actions if "take" not in action.name} == {
        "Jump_01",
        "Jump_02",
        *(f"Run_0{n}" for n in (1, 2, 3, 4)),
    }


def test_real_capture_gets_the_engines_names_and_what_is_unsure_keeps_its_letter(scene, clips):
    path = data("takes/86_01.bvh")
    run.import_take(filepath=str(path))
    run.name_take()
    tree = addon("scene.groupings").grouping_on(bpy.context.object).tree
    groups, spans = tree.groups("activity"), pb.describe(pb.read_bvh(path))
    assert [group.name for group in groups if group.name] == [f"{span.word}?" for span in spans]
    assert all(
        abs(group.start - span.start) <= tree.fps / 4 for group, span in zip(filter(lambda g: g.name, groups), spans)
    )
    assert min(group.end - group.start for group in groups) > tree.fps / 4


def test_guesses_go_into_the_library_only_once_they_are_accepted(scene, clips, tmp_path):
    obj = nameless("walk jump wave")
    run.name_take()
    retime(obj, lambda frames: frames + 20)
    reopened(tmp_path)
    run.segment()
    for add in (run.add_action, run.add_all_actions):
        add()
        assert [(clip.words, clip.spans) for clip in clips()] == [("", ())]
    run.accept_name(group=bpy.context.scene.phrasebook.segment.groups.find("jump"))
    run.add_action()
    assert ([span.word for span in clips()[0].spans], listed()) == (["jump"], ["walk?", "jump", "wave?"])
    run.add_action(accept_names=True)
    assert [span.word for span in clips()[0].spans if span.word != "stop"] == listed() == ["walk", "jump", "wave"]


def test_a_name_that_came_from_a_guess_is_no_word_until_the_user_changes_it(clips):
    obj = nameless("walk jump")
    run.name_take()
    run.split_into_actions()
    addon("scene.curves").play(obj.animation_data, bpy.data.actions["Jump_01"])
    run.add_action()
    assert clips()[0].words == ""
    obj.animation_data.action.name = "Hop"
    run.add_action()
    assert clips()[-1].words == "Hop"


def test_guesses_in_a_blend_file_are_no_words_when_its_folder_is_added(clips, tmp_path):
    nameless("walk jump")
    run.name_take()
    run.split_into_actions()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "0412.blend"), copy=True)
    run.add_folder(directory=str(tmp_path))
    assert len(clips()) == len(bpy.data.actions) > 2
    assert {(clip.words, clip.spans) for clip in clips()} == {("", ())}


def test_naming_again_replaces_guesses_and_keeps_the_users_names(scene, clips):
    nameless("walk jump wave")
    run.name_take()
    for guess, name in (("walk", "swim?"), ("jump", "leap")):
        scene.frame_set(scene.phrasebook.segment.groups[guess].start)
        run.name_group(name=name)
    run.name_take()
    assert listed() == ["walk?", "leap", "wave?"]


def test_the_library_lists_its_moves_and_a_click_shows_each(scene, session):
    assert (held(session)["jump?"], held(session)["wave?"], len(session.vocabulary)) == (3, 2, 0)
    assert 2 < session.moves["jump"].seconds < 8
    for number, move in enumerate(session.moves):
        run.show_move(move=number)
        assert (session.page, scene.phrasebook.search.words) == ("SEARCH", move.name)
        assert [row.guessed for row in scene.phrasebook.search.results] == [True] * move.count


@pytest.mark.parametrize(("verdict", "words"), [("RIGHT", {"wave"}), ("WRONG", set()), ("OTHER", {"salute"})])
def test_one_click_settles_a_guess(scene, session, verdict, words):
    session.clip = session.clips.find("take_2")
    run.refresh_library()
    run.correct_word(span=[row.words for row in session.spans].index("wave"), verdict=verdict, words="salute")
    assert set(session.vocabulary.keys()) == words <= held(session).keys()
    assert {(row.words, row.guessed) for row in session.spans if row.words != "stand"} == {
        (word, False) for word in words
    }
    assert ("wave?" in held(session)) == (verdict == "RIGHT")


def test_a_clip_is_previewed_with_its_words_along_its_time(scene, session):
    performer("wave")
    session.clip = session.clips.find("take_1")
    run.refresh_library()
    run.correct_word(span=[row.words for row in session.spans].index("jump"), words="hop")
    shown, advance = [], addon("jobs.running").Running.advance
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(addon("jobs.running").Running, "advance", lambda job: (advance(job), shown.append(job.doing))[0])
        patch.setattr(addon("scene.preview"), "time", SimpleNamespace(monotonic=count(0, 0.1).__next__))
        run.preview_clip()
    words = [doing.removeprefix("Previewing ") for doing, _ in groupby(shown)]
    assert [word for word in words if word.startswith(("run", "hop"))] == ["run?", "hop", "run?"]


def test_accepting_a_guessed_result_stores_its_move_and_not_the_sentence(scene, session):
    run.search(words="someone jumps into the air")
    run.judge(accept=True)
    assert session.vocabulary.keys() == ["jump"]
    run.search(words="wave")
    run.name_result(words="salute")
    assert "wave?" not in held(session)


def test_an_inserted_guess_does_not_come_back_as_the_users_word(scene, session, clips):
    performer("run")
    run.search(words="wave")
    run.insert()
    run.add_action()
    assert {clip.words for clip in clips()} == {""}


def test_nothing_fits_is_said_plainly(scene, session):
    search = scene.phrasebook.search
    run.search(words="jump")
    run.search(words="kick")
    assert (len(search.results), search.remark) == (0, 'Nothing in the library fits "kick".')
    run.search(words="jump then kick")
    assert (len(search.results), "no kick" in search.remark) == (0, True)
    run.search(words="walk blorpily")
    assert search.results and "blorpily" in search.remark
