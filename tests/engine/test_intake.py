import shutil

import numpy as np
import pytest

import phrasebook as pb
from support.motions import write_take


def labels(library):
    return {clip.name: (clip.words, list(clip.spans)) for clip in library.info().clips}


@pytest.fixture
def folder(tmp_path):
    write_take(tmp_path / "takes" / "a.bvh", "walk jump")
    write_take(tmp_path / "takes" / "sub" / "Wave_Fast_03.bvh", "wave")
    return tmp_path / "takes"


@pytest.mark.parametrize(
    "table",
    [
        'file,words,start,end\na.bvh,"walk, jump",,\na.bvh,hop,120,170\n',
        "\ufeffFile;Words;Start;End\r\n\r\nA.BVH;walk, jump;;\r\n;;;\r\na;hop;120,0;170,0\r\n",
        "My labels\n\nwords\tnotes\tfile\tend\tstart\nwalk, jump\tgood\t.\\a.bvh\nhop\t\ta.bvh \t170.0\t120\n",
        "sep=,\rstart, end, file, words\r,, a.bvh, walk, jump\r120, 170, a.bvh, hop\r",
    ],
)
def test_labels_as_spreadsheets_save_them(library, folder, table):
    (folder / "labels.csv").write_bytes(table.encode())
    assert not library.add_folder(folder).failed
    assert labels(library) == {"a": ("walk, jump", [pb.Span("hop", 120, 170)]), "Wave_Fast_03": ("Wave Fast", [])}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (b"a.bvh,walk", "no header"),
        (b"PK\3\4" + bytes(range(256)), "not text|no header"),
        (b"file,words,start,end\na.bvh,hop,1.5,9", "line 2.*whole frame"),
        (b'file,words\na.bvh,"walk\nb.bvh,run\n', "double quote"),
    ],
)
def test_labels_that_are_unclear_stop_the_folder(library, folder, table, cause):
    (folder / "labels.csv").write_bytes(table)
    with pytest.raises(pb.PhrasebookError, match=cause):
        library.add_folder(folder)
    assert not labels(library)


def test_a_bad_file_is_listed_and_the_rest_go_on(library, folder):
    (folder / "broken.bvh").write_text((folder / "a.bvh").read_text()[:-50])
    (folder / "labels.csv").write_text("file,words\nghost.bvh,walk\n")
    report = library.add_folder(folder)
    assert report.added == ["a", "Wave_Fast_03"]
    assert ["ghost.bvh" in report.failed[0][1], "cut off" in report.failed[1][1]] == [True, True]


def test_adding_again_picks_up_only_what_changed(library, folder):
    library.add_folder(folder)
    library.relabel("Wave_Fast_03", "greet")
    pb.write_bvh(pb.read_bvh(folder / "a.bvh")[:-20], folder / "a.bvh")
    write_take(folder / "sub" / "a.bvh", "jump")
    assert library.add_folder(folder) == pb.Intake(added=["a (2)"], updated=["a"], unchanged=["Wave_Fast_03"])
    assert len(library.motion("a")) == len(pb.read_bvh(folder / "a.bvh"))
    assert not library.add_folder(shutil.move(folder, folder.with_name("moved"))).added
    assert labels(library)["Wave_Fast_03"] == ("greet", [])


def test_a_clip_is_kept_whole_and_its_name_is_only_text(library, walk):
    name = "x'); DROP TABLE clips; -- ü"
    assert library.add(walk, "walk'; --", name=name) == name
    assert np.array_equal(library.motion(name).rotations, walk.rotations)
    library.rename(name, "stroll")
    assert labels(library) == {"stroll": ("walk'; --", [])}
    library.remove("stroll")
    with pytest.raises(pb.PhrasebookError, match="no clip called"):
        library.motion("stroll")


def test_a_new_timed_word_takes_its_frames_from_the_old_ones(library, walk):
    name = library.add(walk, spans=[pb.Span("walk", 0, 50), pb.Span("step", 50, 55), pb.Span("stop", 60, 90)])
    library.label(name, pb.Span("limp", 40, 70))
    library.label(name, pb.Span("trip", 10, 20))
    wanted = [("walk", 0, 10), ("trip", 10, 20), ("walk", 20, 40), ("limp", 40, 70), ("stop", 70, 90)]
    assert labels(library)[name][1] == [pb.Span(*span) for span in wanted]


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([("walk", 5, 9999)], "take has frames"),
        ([("walk", 0, 30), ("run", 20, 40)], "overlap"),
        ([("", 0, 9)], "no word"),
    ],
)
def test_bad_spans_add_nothing(library, walk, spans, cause):
    with pytest.raises(pb.PhrasebookError, match=cause):
        library.add(walk, spans=[pb.Span(*span) for span in spans])
    assert not labels(library)
