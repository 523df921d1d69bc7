"""What a command or a writer may replace."""

import os
import shutil
import subprocess
import sys

import pytest

import phrasebook as pb
from phrasebook.cli import main
from support.motions import write_take
from support.shared import ROOT


@pytest.fixture
def folder(tmp_path, sample, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("lib", "lib.bvh", "lib.csv", "lib.svg"):
        shutil.copy(sample.path, name)
    for name in ("a.bvh", "b.bvh", "bare"):
        write_take(tmp_path / name, "jump")
    (tmp_path / "broken.bvh").write_text("HIERARCHY")
    (tmp_path / "labels.csv").write_text("file,words\na.bvh,jump\n")
    (tmp_path / "settings.json").write_text('{"take": 1}')
    assert main(["segment", "a.bvh", "-o", "cuts.csv", "--svg", "cuts.svg"]) == 0
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("generate lib walk -o lib", "not a BVH file"),
        ("generate lib.bvh walk -o lib.bvh", "not a BVH file"),
        ("generate lib walk -o out.fbx", "ending .bvh"),
        ("generate lib walk --rig a.bvh -o a.bvh", "own file"),
        ("generate lib xyzzy -o a.bvh", "xyzzy"),
        ("generate lib walk for 1500 s --fps 1000 -o a.bvh", "limit of 250,000 frames"),
        ("segment --svg a.bvh b.bvh", "ending .svg"),
        ("segment --svg bare bare", "not an SVG"),
        ("segment a.bvh --svg lib.svg -o new.csv", "not an SVG"),
        ("segment a.bvh -o lib.csv", "not a table of boundaries"),
        ("segment a.bvh -o labels.csv", "not a table of boundaries"),
        ("segment a.bvh -o settings.json", "not a table of boundaries"),
        ("segment broken.bvh -o cuts.csv", "left as it was"),
        ("segment b.bvh broken.bvh -o cuts.csv", "left as it was"),
        ("segment b.bvh --level nonsense -o cuts.csv --svg cuts.svg", "level"),
    ],
)
def test_a_command_that_fails_changes_no_file(folder, capsys, command, cause):
    before = contents(folder)
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err
    assert contents(folder) == before


def test_a_clips_own_file_is_not_an_output(folder, capsys):
    assert [main(command.split()) for command in ("add lib a.bvh", "generate lib walk -o a.bvh")] == [0, 1]
    assert "library's clips" in capsys.readouterr().err


def test_an_output_replaces_an_earlier_one_of_its_kind(folder):
    write_take(folder / "long.bvh", "walk wave")
    pb.write_boundaries({}, "cuts.json")
    before = contents(folder)
    for output in ("cuts.csv", "cuts.json", "cuts.json"):
        assert main(["segment", "long.bvh", "-o", output, "--svg", "cuts.svg"]) == 0
    assert main(["generate", "lib", "walk", "-o", "b.bvh"]) == 0
    changed = {name for name, content in contents(folder).items() if content != before[name]}
    assert changed == {"cuts.csv", "cuts.json", "cuts.svg", "b.bvh"}


def test_the_writers_guard_scripts_too(folder, walk):
    before, tree = contents(folder), pb.segment(walk)
    for write in (
        lambda: pb.write_bvh(walk, "lib"),
        lambda: pb.write_svg(walk, tree, "a.bvh"),
        lambda: pb.write_boundaries({"walk": tree}, "labels.csv"),
    ):
        with pytest.raises(pb.PhrasebookError):
            write()
    assert contents(folder) == before


def test_a_closed_pipe_ends_quietly(sample):
    code = f"import sys; sys.path.insert(0, {str(ROOT / 'engine')!r}); from phrasebook.cli import main; exit(main())"
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-c", code, "info", sample.path], stdout=writing, stderr=subprocess.PIPE, check=False
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
