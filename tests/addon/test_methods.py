"""The choice of method, the settings that reach the engine, and the library's progress."""

import shutil
import sqlite3
from contextlib import closing

import bpy
import pytest

from support.blender import addon, cuts_of, imported, markers, pb, performer, reopened, run
from support.shared import data


def test_the_panels_defaults_are_the_engines(scene):
    assert addon("operators.segmenting")._method(scene) == pb.GroupingSettings(t0=round(pb.DEFAULT.t0, 6))


@pytest.mark.parametrize(("name", "value"), [("activity_penalty", 50), ("shortest_activity", 5)])
def test_a_higher_penalty_or_a_longer_shortest_activity_gives_fewer(scene, name, value):
    obj = performer()
    setattr(scene.phrasebook.segment, name, value)
    run.segment()
    assert len(cuts_of(obj, "activity")) < 2


def test_the_published_search_is_the_engines(scene):
    search = scene.phrasebook.search
    search.method, search.mirrored, search.part = "PAPER", True, "upper"  # the last two are hidden, and do not count
    run.search(words="walk jump")
    with pb.Library(scene.phrasebook.library) as library:
        wanted = library.search("walk jump", published=True)
        assert wanted != library.search("walk jump")
    assert (
        [(row.name, row.start, row.end) for row in search.results] == [(m.clip, m.start, m.end) for m in wanted] != []
    )


def test_published_generation_keeps_its_symbols_with_the_action(scene, tmp_path):
    performer("wave")
    scene.phrasebook.generate.method = "PAPER"
    run.generate(words="walk jump", seed=1)
    with pb.Library(scene.phrasebook.library) as library:
        wanted = library.generate("walk jump", pb.synthetic_take("wave")[0], published=True).symbols
    assert (
        addon("scene.notes").read_notes(reopened(tmp_path).animation_data.action)["generated"]["symbols"]
        == wanted
        != []
    )
    assert [name for _, name in markers()] == ["walk", "jump"]
    with pytest.raises(RuntimeError, match="published method"):
        run.regenerate()


@pytest.mark.parametrize("page", ["search", "generate"])
def test_without_the_analogy_moves_that_never_met_are_refused(scene, page):
    performer("wave")
    settings = getattr(scene.phrasebook, page)
    settings.method, settings.analogy = "PAPER", False
    with pytest.raises(RuntimeError, match="allow the analogy"):
        getattr(run, page)(words="jump run")


def test_the_symbols_are_drawn_with_the_chosen_clip(tmp_path):
    run.draw_symbols(filepath=str(tmp_path / "symbols.svg"))
    picture, session = (tmp_path / "symbols.svg").read_text(encoding="utf-8"), bpy.context.window_manager.phrasebook
    assert "clusters" in picture
    assert session.clips[session.clip].name in picture


def test_results_that_are_no_matches_are_not_listed(scene):
    scene.phrasebook.search.top = 200
    run.search(words="wave")
    assert all("wave" in row.name for row in scene.phrasebook.search.results)
    assert len(scene.phrasebook.search.results) == 5


def test_what_is_only_nearest_to_an_example_waits_to_be_asked_for(scene):
    imported(data("rigs/kinect.bvh"))
    search = scene.phrasebook.search
    search.by = "FRAMES"
    run.search()
    assert (len(search.results), search.doubtful, search.remark) == (0, 10, "Nothing in the library fits those frames.")
    run.search(doubtful=True)
    assert (len(search.results), search.doubtful) == (10, 0)


def test_a_rebuild_of_the_index_shows_progress_and_can_be_cancelled(scene, tmp_path):
    path = scene.phrasebook.library = str(shutil.copy(scene.phrasebook.library, tmp_path / "old.phrasebook"))
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE data SET value = zeroblob(8) WHERE kind = 'edges'")
    worker = addon("jobs.worker")
    job = addon("jobs.library").ask_library(scene, worker.remote.Library.search, "jump")
    assert next(step for step in job if step not in (None, worker.WORKING))[0] < 1
    worker.stop()
    with pytest.raises(worker.Stopped):
        list(job)
    run.search(words="jump")
    assert scene.phrasebook.search.results[0].words == "jump"
