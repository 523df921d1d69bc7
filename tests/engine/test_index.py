"""What is derived from a library's clips: stored, reused, and made again when it no longer holds."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.index.parts import Part
from phrasebook.library.store import FORMAT
from phrasebook.library.takes import stored_take
from support.shared import ROOT


def stored(name, tmp_path):
    return Path(shutil.copy(ROOT / "tests" / "stored" / f"{name}.phrasebook", tmp_path))


def answers(library, walk):
    made = library.generate("walk jump", walk, 1)
    return library.search("jump", 20), library.search(walk), made.spans, library.symbols("synthetic walk 1")


def test_a_trained_library_opens_with_nothing_to_make(sample, walk):
    told = []
    with pb.Library(sample.path, lambda *step: told.append(step)) as again:
        assert answers(again, walk) == answers(sample, walk)
    assert not told


def test_what_other_code_derived_is_made_again_with_progress(sample, walk, tmp_path):
    path, other = shutil.copy(sample.path, tmp_path), shutil.copytree(ROOT / "engine", tmp_path / "engine")
    features = other / "phrasebook" / "body" / "features.py"
    features.write_text(features.read_text().replace("height = motion.root[:, 1]", "height = 3 * motion.root[:, 1]"))
    code = (
        f"import sys; sys.path.insert(0, {str(other)!r}); import phrasebook as pb\n"
        f"library = pb.Library({str(path)!r}, print); own = library.motion('synthetic jump 7')\n"
        "assert library.search(own)[0].score > 0.99; library.generate('jump', own)"
    )
    assert (
        "up to date" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )
    with pb.Library(path) as library:
        assert answers(library, walk) == answers(sample, walk)


def test_a_new_label_makes_only_its_own_clips_words_again(sample, tmp_path):
    def data():
        with closing(sqlite3.connect(library.path)) as db:
            return set(db.execute("SELECT clip, kind, value FROM data"))

    with pb.Library(shutil.copy(sample.path, tmp_path)) as library:
        before = data()
        library.label("synthetic wave 10", pb.Span("greet", 10, 80))
        assert library.search("greet")[0].words == "greet"
        assert {row[:2] for row in data() - before} == {(10, "words"), (10, "examples whole")}


def test_sketches_keep_the_distances_of_descriptors(cmu):
    index = cmu._index()
    windows, examples = index.windows("whole"), index.examples("whole").descriptors
    rows = index.describe(windows.starts, windows.ends, Part.of(index.body, "whole"))
    errors = windows.rough_gaps(examples[:1]) / np.maximum(np.linalg.norm(rows - examples[0], axis=1), 1e-3) - 1
    assert np.median(np.abs(errors)) < 0.1


@pytest.mark.parametrize("number", range(2, FORMAT + 1))
def test_a_library_of_each_format_opens_whole(tmp_path, number):
    with pb.Library(stored(f"format-{number}", tmp_path)) as library:
        assert [(clip.name, clip.words, clip.spans) for clip in library.info().clips] == [
            ("first", "jump", ()),
            ("second", "", (pb.Span("wave", 5, 40),)),
        ]
        assert library.search("wave")[0].clip == "second"
        made = library.generate("jump wave", library.motion("first"), 1)
        assert [span.word for span in made.spans] == ["jump", "wave"]


def test_a_starter_from_format_2_gets_its_true_speed_and_keeps_the_users_work(tmp_path):
    path = stored("format-2-starter", tmp_path)
    for _ in range(2):
        with pb.Library(path) as library:
            clips = {clip.name: clip for clip in library.info().clips}
            assert [name for name, clip in clips.items() if clip.fps == 60] == [
                "141_05",
                "143_07",
            ]  # not the user's own
            assert [library.motion(name).fps for name in ("141_05", "141_12", "02_01")] == [60, 120, 120]
            assert clips["141_05"].spans == (pb.Span("hop", 1, 3),)
            assert (library.info().trained, library.info().needs_training) == (True, False)
            row = library._row("cut")
            assert (stored_take(library._store, row.id)[1], row.rejected) == ((17,), (pb.Span("hop", 0, 9),))


def test_a_migration_that_fails_leaves_the_file_as_it_was(tmp_path):
    path = stored("format-2", tmp_path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TRIGGER t BEFORE DELETE ON data WHEN old.clip = 2 BEGIN SELECT RAISE(ABORT, 'no room'); END")
    before = path.read_bytes()
    with pytest.raises(pb.PhrasebookError, match="no room"):
        pb.Library(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("number", range(2, FORMAT + 1))
def test_a_read_only_library_is_searched_and_never_changed(tmp_path, monkeypatch, number):
    path, connect = stored(f"format-{number}", tmp_path), sqlite3.connect
    before = path.read_bytes()
    # Permissions do not hold for root, so the file is opened as SQLite opens one that it may not write.
    monkeypatch.setattr(sqlite3, "connect", lambda at, **how: connect(at and f"{at.as_uri()}?mode=ro", uri=True, **how))
    with pb.Library(path) as library:
        assert library.search("wave")[0].clip == "second"
        with pytest.raises(pb.PhrasebookError, match="allow writing"):
            library.relabel("first", "hop")
    assert path.read_bytes() == before
