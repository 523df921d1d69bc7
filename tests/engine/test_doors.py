"""The command line, the package as it installs, and the direction of its imports."""

import ast
import json
import re
import subprocess
import sys

import pytest

import phrasebook as pb
from phrasebook import bridge
from phrasebook.cli import main
from phrasebook.wire import receive, send
from support.motions import write_take
from support.shared import ROOT

LAYERS = [
    ["motion", "language"],
    ["body"],
    ["meaning", "sample", "armature"],
    ["grouping"],
    ["symbols", "pictures"],
    ["index", "plan"],
    ["search", "synthesis"],
    ["published", "game"],
    ["library"],
    ["cli"],
]


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main([*map(str, arguments), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


def test_every_command(run, tmp_path):
    library, take = tmp_path / "moves.phrasebook", write_take(tmp_path / "take.bvh", "walk wave", 9)
    for word in ("walk", "wave"):
        write_take(tmp_path / "clips" / f"{word}_01.bvh", word)
    (segmented,) = run("segment", take, "--svg", tmp_path / "take.svg", "-o", tmp_path / "cuts.csv", "--marks", 110)
    assert [row["frame"] for row in segmented["boundaries"]] == pb.segment(pb.read_bvh(take)).boundaries("gesture")
    assert segmented["scores"][0]["level"] == 1
    assert (tmp_path / "take.svg").exists()
    assert {row["verdict"] for row in run("compare", take, take)} == {"same"}
    assert run("add", library, tmp_path / "clips")["added"] == ["walk_01", "wave_01"]
    assert run("train", library)["trained"]
    assert run("info", library)["vocabulary"] == {"walk": 1, "wave": 1}
    assert (
        run("search", library, "waving")[0]["clip"]
        == run("search", library, "--example", take, "--start", 115)[0]["clip"]
        == "wave_01"
    )
    assert [span["word"] for span in run("describe", library, take)] == ["walk", "wave"]
    made = run("generate", library, "wave", "walk", "--rig", take, "-o", tmp_path / "out.bvh", "--seed", 1)
    assert made["frames"] == len(pb.read_bvh(tmp_path / "out.bvh"))
    assert "own file" in run("generate", library, "walk", "--rig", take, "-o", take, status=1)["error"]


def test_an_error_is_one_line_and_makes_no_file(tmp_path, capsys):
    assert main(["search", str(tmp_path / "typo.phrasebook"), "walk"]) == 1
    assert capsys.readouterr().err.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_every_public_name_loads_and_none_loads_early():
    assert all(getattr(pb, name) is not None for name in pb.__all__)
    code = f"import sys; sys.path.insert(0, {str(ROOT / 'engine')!r}); import phrasebook; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_public_names_are_the_documented_ones():
    manual = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\bpb\.(\w+)", manual)) == set(pb.__all__)
    assert all(getattr(bridge, name) is not None for name in bridge.__all__)
    assert set(bridge.__all__).isdisjoint(pb.__all__)


def test_a_search_by_words_loads_none_of_the_slow_libraries(sample):
    code = (
        f"import sys; sys.path.insert(0, {str(ROOT / 'engine')!r}); from phrasebook.cli import main\n"
        f"main(['search', {str(sample.path)!r}, 'walk']); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "phrasebook.search.by_words" in loaded
    assert loaded.isdisjoint({"sklearn", "hmmlearn", "scipy.signal", "scipy.linalg", "scipy.sparse", "scipy.ndimage"})


def test_a_skeleton_that_comes_again_is_reused_only_if_it_is_the_same(tmp_path, walk):
    def carried(motion):
        send(motion, tmp_path / "value")
        return receive(tmp_path / "value").skeleton

    assert carried(walk) is carried(walk[5:9])
    assert carried(walk) is not carried(walk[5:9].with_own_sample_poses())
    assert (carried(walk).roles, carried(walk.with_roles({})).roles) == (None, {})


def test_imports_point_one_way_and_never_to_blender():
    rank = {package: number for number, layer in enumerate(LAYERS) for package in layer}
    for path in (ROOT / "engine" / "phrasebook").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not {"bpy", "mathutils", "pickle"} & {
                    getattr(node, "module", ""),
                    *(alias.name for alias in node.names),
                }
            if isinstance(node, ast.ImportFrom) and node.level == 2 and (package := node.module.split(".")[0]) in rank:
                assert rank[package] < rank[path.parent.name], f"{path.name} imports {package}"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_engine_installs_and_runs_outside_the_checkout(tmp_path, origin):
    uv, take = ROOT / ".build" / "installer" / "bin" / "uv", write_take(tmp_path / "walk.bvh", "walk")
    if sys.platform == "win32" or not uv.exists() or not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout on Linux or macOS, and to be run by build.py")
    subprocess.run([uv, "venv", "-q", "--no-project", "--python", sys.executable, tmp_path / "env"], check=True)
    if origin == "wheel":
        subprocess.run([uv, "build", "-q", "--wheel", "--python", sys.executable, "-o", tmp_path, ROOT], check=True)
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    subprocess.run([uv, "pip", "install", "-q", "--python", tmp_path / "env", package], check=True)
    for arguments in (["add", "a", take], ["train", "a"], ["generate", "a", "walk", "-o", "out.bvh"]):
        subprocess.run([tmp_path / "env" / "bin" / "phrasebook", *arguments], cwd=tmp_path, check=True)
    assert len(pb.read_bvh(tmp_path / "out.bvh")) > 30
