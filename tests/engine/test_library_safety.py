import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import phrasebook as pb
from phrasebook.library.store import FORMAT
from support.motions import write_take
from support.shared import ROOT

# Kills its own process at the n-th time that SQLite is in the middle of a statement that writes to the library.
KILLED = """
import os
left = [{count}]
def at_statement(text):
    if library._store._db.in_transaction and text.startswith(("INSERT", "UPDATE", "DELETE", "COMMIT")):
        left[0] -= 1
        if not left[0]:
            os._exit(9)  # with no clearing up
library._store._db.execute("PRAGMA cache_size = 1")  # so that half-made changes reach the file
library._store._db.set_trace_callback(at_statement)
"""


def elsewhere(path, code):
    script = (
        f"import sys; sys.path.insert(0, {str(ROOT / 'engine')!r})\nimport phrasebook as pb\nlibrary "
        f"= pb.Library({str(path)!r})\n{code}"
    )
    return subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)


def dump(path):
    pb.Library(path).close()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return list(db.iterdump())


def store_the_index(library):
    """So that nothing of it is left for a later job to store."""
    library.search("walk", top=99)
    library._index().states()


@pytest.fixture
def filled(library, tmp_path):
    for number, word in enumerate(("walk", "jump", "wave")):
        library.add(pb.synthetic_take(word)[0], word)
        write_take(tmp_path / "more" / f"run_{number}.bvh", "run", number)
    library.train()
    library.add(pb.synthetic_take("walk", 5)[0])
    return library


@pytest.mark.parametrize(
    ("job", "count"), [("add_folder(folder)", 2), ("add_folder(folder)", 6), ("train()", 2), ("train()", 5)]
)
def test_a_kill_in_the_middle_of_writing_changes_nothing(filled, tmp_path, job, count):
    store_the_index(filled)
    before = dump(filled.path)
    process = elsewhere(filled.path, KILLED.format(count=count) + f"folder = {str(tmp_path / 'more')!r}\nlibrary.{job}")
    assert (process.communicate()[1], process.returncode) == ("", 9)
    assert dump(filled.path) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit the size of a file")
def test_a_full_disk_changes_nothing_and_says_so(filled, tmp_path):
    before, room = dump(filled.path), filled.path.stat().st_size + 30_000
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))\n"
    errors = elsewhere(filled.path, f"{limit}library.add_folder({str(tmp_path / 'more')!r})").communicate()[1]
    assert "PhrasebookError" in errors.splitlines()[-1]
    assert "space" in errors.splitlines()[-1]
    assert dump(filled.path) == before


def test_cancelling_changes_nothing(filled, tmp_path):
    def cancel(share, doing):
        if share > 0.5:
            raise KeyboardInterrupt

    store_the_index(filled)
    before = dump(filled.path)
    for job in (lambda: filled.add_folder(tmp_path / "more", cancel), lambda: filled.train(cancel)):
        with pytest.raises(KeyboardInterrupt):
            job()
    assert dump(filled.path) == before
    assert len(filled.add_folder(tmp_path / "more").added) == 3


def test_two_programs_share_one_library(filled):
    assert len(filled.search("walk", top=99)) == 2
    code = (
        "for seed in range({0}, {0} + 6):\n    library.add(pb.synthetic_take('run', seed)[0], 'run')\nlibrary.train()"
    )
    others = [elsewhere(filled.path, code.format(first)) for first in (10, 20)]
    while any(other.poll() is None for other in others):
        assert filled.search("jump")[0].words == "jump"
    assert [other.communicate()[1] for other in others] == ["", ""]
    assert [match.words for match in filled.search("run", top=12)] == ["run"] * 12


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("text", "not a Phrasebook library"),
        ("byte", "not a Phrasebook library"),
        ("database", "not a Phrasebook library"),
        ("newer", "newer Phrasebook"),
    ],
)
def test_a_foreign_file_is_refused_untouched(tmp_path, kind, message):
    path = tmp_path / "file"
    if kind in ("text", "byte"):
        path.write_text("my notes\n" * 50 if kind == "text" else "x")
    else:
        if kind == "newer":
            pb.Library(path).close()
        with closing(sqlite3.connect(path)) as db:
            db.execute(f"PRAGMA user_version = {FORMAT + 1}" if kind == "newer" else "CREATE TABLE mine (x)")
    before = path.read_bytes()
    with pytest.raises(pb.PhrasebookError, match=message):
        pb.Library(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.skipif(sys.platform == "win32", reason="SQLite for Windows neither writes nor reads such a file")
def test_a_new_file_of_one_byte_is_an_empty_library(tmp_path, walk):
    (path := tmp_path / "on exFAT.phrasebook").write_bytes(b"S")
    with pb.Library(path) as library:
        assert library.add(walk) == "take"


def test_nothing_is_ever_unpickled(filled):
    watched = "sys.addaudithook(lambda event, _: event == 'pickle.find_class' and sys.exit('unpickled'))\n"
    assert elsewhere(filled.path, watched + "library.generate('walk', library.motion('take'))").communicate()[1] == ""
