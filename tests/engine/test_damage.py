import sqlite3
from contextlib import closing

import numpy as np
import pytest

import phrasebook as pb
from support.shared import ROOT

WORDS = ("walk", "jump", "wave", "run", "walk jump")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    with pb.Library(tmp_path_factory.mktemp("sound") / "moves.phrasebook") as library:
        for words in WORDS:
            library.add(pb.synthetic_take(words, fps=15)[0], words, name=words)
        library.train()
        return library.path.read_bytes(), {words: library.motion(words).rotations for words in WORDS}


def used(path):
    """The takes and their words, after everything has been asked of the library."""
    with pb.Library(path) as library:
        if not library.info().trained:
            library.train()
        clips = library.info().clips
        takes = {clip.name: (clip.words, library.motion(clip.name)) for clip in clips}
        for name, (words, motion) in takes.items():
            assert library.search(motion)[0].clip == name
            if words in WORDS:
                library.generate(words, motion)
        return takes


def mended(path):
    try:
        return used(path), ""
    except pb.PhrasebookError as error:
        assert "damaged" in str(error)
        return used(path), str(error)


@pytest.mark.parametrize("seed", range(24))
def test_damaged_bytes_cost_no_clip_in_silence(sound, tmp_path, seed):
    (content, rotations), random, path = sound, np.random.default_rng(seed), tmp_path / "moves.phrasebook"
    damaged, size = bytearray(content), int(random.choice([1, 30, 4096]))
    for start in random.integers(4096, len(content) if seed % 2 else 12 * 4096, random.integers(1, 4)):
        damaged[start : start + size] = random.bytes(size)
    path.write_bytes(damaged)
    try:
        takes, message = mended(path)
    except pb.PhrasebookError as error:
        assert ("no clip can be read" in str(error), path.read_bytes()) == (True, damaged)
        return
    for name, (words, motion) in takes.items():
        assert any(np.array_equal(motion.rotations, its) for its in rotations.values())
        assert words == name or name in message
    assert len(takes) == len(WORDS) or message


def test_what_is_derived_is_made_again_without_a_word(sound, tmp_path):
    (path := tmp_path / "moves.phrasebook").write_bytes(sound[0])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE data SET value = randomblob(length(value)) WHERE kind != 'motion'")
        db.execute("UPDATE meta SET value = 'nonsense' WHERE key IN ('body', 'symbols')")
    assert (list(used(path)), list(tmp_path.iterdir())) == (list(WORDS), [path])


def test_a_damaged_take_is_named_and_the_rest_are_kept(sound, tmp_path):
    (path := tmp_path / "moves.phrasebook").write_bytes(sound[0])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE data SET value = substr(value, 1, 999) WHERE kind = 'motion' AND clip = 3")
        db.execute("UPDATE clips SET timed = '[[' WHERE id = 1")
    before = path.read_bytes()
    takes, message = mended(path)
    assert list(takes) == ["walk", "jump", "run", "walk jump"]
    assert [words for words, _ in takes.values()] == list(takes)
    assert ('add "wave" again' in message, 'words of "walk"' in message) == (True, True)
    assert (tmp_path / "moves.phrasebook.damaged").read_bytes() == before


def test_a_copy_that_was_cut_short_keeps_its_first_clips(sound, tmp_path):
    (path := tmp_path / "moves.phrasebook").write_bytes(sound[0][: len(sound[0]) * 2 // 3])
    assert list(mended(path)[0])[:2] == ["walk", "jump"]


def test_a_damaged_library_of_format_2_is_mended_too(tmp_path):
    (path := tmp_path / "old.phrasebook").write_bytes((ROOT / "tests/stored/format-2.phrasebook").read_bytes())
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE clips SET rejected = '}' WHERE id = 2")
    assert list(mended(path)[0]) == ["first", "second"]
