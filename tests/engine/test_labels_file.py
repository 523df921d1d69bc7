"""labels.csv as people write it, and the folders that it is found in."""

import pytest

import phrasebook as pb
from phrasebook.library.folders import list_folder
from support.motions import write_take

HOP = pb.Span("hop", 45, 90)


def read(folder, table, name="labels.csv"):
    (folder / "a.bvh").touch()
    (folder / name).write_bytes(table if isinstance(table, bytes) else table.encode())
    listing = list_folder(folder)
    assert not listing.strays
    return listing.files[folder / "a.bvh"].at(fps=30, frames=200)


@pytest.mark.parametrize(
    "table",
    [
        "File Name,Label,Start Frame,End Frame\na.bvh,hop,45,90",
        "file,words,start_frame,end_frame\na.bvh,hop,45,90",
        "file,words,frameStart,frameEnd\na.bvh,hop,45,90",
        "file,action,from,to\na.bvh,hop,45,90",
        "file,words,start (s),end (s)\na.bvh,hop,1.5,3",
        "file;words;Start time [sec];End time [sec]\na.bvh;hop;1,5;3,000",
        "file,words,start_ms,end_ms\na.bvh,hop,1500,3000",
        "file,words,start,end\na.bvh,hop,1.5s,3 s",
        "file,words,start,end\na.bvh,hop,0:01.5,00:00:03",
        "file,words,start,end\na.bvh\xa0,hop\0,45\xa0,90",
        "file,words,start,duration\na.bvh,hop,45,45",
        "file,words,start (s),end (s),start frame,end frame\na.bvh,hop,1,2,45,90",
    ],
)
def test_times_in_frames_or_seconds_under_any_usual_title(tmp_path, table):
    assert read(tmp_path, table) == ("", [HOP])


def test_a_length_that_was_rounded_up_ends_with_the_take(tmp_path):
    assert read(tmp_path, "file,words,start (s),end (s)\na,hop,0,6.7")[1] == [pb.Span("hop", 0, 200)]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,words,start,end\na,hop,1.5,3", r"line 2.*start \(s\)"),
        ("file,words,start,end\na,hop,1.0,3.0\na,run,3.0,4.5", r"line 3.*start \(s\)"),
        ("file,words,start time,end time\na,hop,1,3", "frames or seconds"),
        ("file,words,start,end\na,hop,1.000,2.000", "no separators"),
        ("file,words,start,end\na,hop,00:00:01:15,00:00:03:00", "whole frame"),
        ("file,words,start,end\na,hop,45,", "only one of"),
        ("file,words,start (min),end (min)\na,hop,1,2", r"start \(min\).*not understood"),
        ("file,words,start,Start Frame,words\na,hop,1,2,run", "two columns"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, table, cause):
    with pytest.raises(pb.PhrasebookError, match=cause):
        read(tmp_path, table)


def test_untimed_rows_are_the_moves_in_order(tmp_path):
    assert read(tmp_path, "file,words\na.bvh,walk\nA,jump\na.bvh,walk\na.bvh,walk") == ("walk, jump, walk", [])


@pytest.mark.parametrize("name", ["labels.txt", "Labels.csv.csv", "labels.csv.txt", "labels.tsv"])
def test_the_names_that_it_gets_saved_under(tmp_path, name):
    assert read(tmp_path, "file\twords\na\thop", name) == ("hop", [])


def test_a_table_that_is_not_read_is_named(tmp_path):
    for name in ("a.bvh", "labels.xlsx"):
        (tmp_path / name).touch()
    assert "workbook" in list_folder(tmp_path).strays[0][1]
    for name in ("labels.csv", "labels.txt"):
        (tmp_path / name).write_text("file,words")
    assert [reason[:22] for _, reason in list_folder(tmp_path).strays] == ["labels.txt is not read"]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *((words, "cp1252") for words in ("sauté", "plié", "pas chassé", "Drehung rückwärts", "niño", "walk – fast")),  # noqa: RUF001
        *((words, "cp932") for words in ("歩く", "ジャンプ", "手を振る")),
        *(
            (words, encoding)
            for words in ("sauté", "Fië Tömô-Buçvémü", "歩く", "ходьба")
            for encoding in ("utf-8", "utf-8-sig", "utf-16")
        ),
    ],
)
def test_text_as_excel_saves_it(tmp_path, words, encoding):
    assert read(tmp_path, f"file,words\r\na.bvh,{words}\r\n".encode(encoding)) == (words, [])


@pytest.fixture
def add_pack(library, tmp_path):
    """Adds a file of two actions, and gives their labels and the faults."""

    def importer(paths):
        names = {"Rig|Walk": "walk", "Rig|Take 2": "wave"}
        yield [pb.Take(name, pb.synthetic_take(words, 1)[0], part=name) for name, words in names.items()]

    def add(table):
        (tmp_path / "pack.vrma").touch()
        (tmp_path / "labels.csv").write_text(table)
        report = library.add_folder(tmp_path, importer=importer)
        return [(clip.words, list(clip.spans)) for clip in library.info().clips], [why for _, why in report.failed]

    return add


@pytest.mark.parametrize("added_before", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        "file,action,words,start,end\npack.vrma,Rig|Take 2,hop,45,80",
        "file,action,words,start,end\npack,take 2,hop,45,80",
        "file,words,start,end\npack.vrma/Take 2,hop,45,80",
    ],
)
def test_a_row_for_one_action_labels_that_action_alone(add_pack, table, added_before):
    if added_before:
        add_pack("file,words")
    (walk, wave), faults = add_pack(table)
    assert ("Walk" in walk[0], walk[1], wave, faults) == (True, [], ("", [pb.Span("hop", 45, 80)]), [])


@pytest.mark.parametrize(
    ("table", "cause"),
    [("file,words,start,end\npack,hop,5,9", 'column "action"'), ("file,action,words\npack,Run,hop", "has Rig|Walk")],
)
def test_a_row_that_fits_no_one_action_is_named(add_pack, table, cause):
    clips, (fault,) = add_pack(table)
    assert (len(clips), "hop" in repr(clips), cause in fault) == (2, False, True)


def test_linked_folders_are_followed_once(library, tmp_path):
    takes, outside = write_take(tmp_path / "takes" / "own" / "walk.bvh", "walk").parents[1], tmp_path / "outside"
    write_take(outside / "0001.bvh", "jump")
    write_take(tmp_path / "beside.bvh", "run")
    (outside / "labels.csv").write_text("file,words\n0001,hop")
    links = {"a": outside, "b": outside, "alias": takes / "own", "own/loop": takes, "up": tmp_path, "a/back": takes}
    try:
        for name, target in links.items():
            (takes / name).symlink_to(target, target_is_directory=True)
        (takes / "same.bvh").symlink_to(outside / "0001.bvh")
    except OSError:
        pytest.skip("this user may not make links")
    if not (takes / "a").is_symlink():
        pytest.skip("this system makes no links")
    assert library.add_folder(takes) == pb.Intake(added=["0001", "walk"])
    assert [clip.words for clip in library.info().clips] == ["hop", "walk"]
