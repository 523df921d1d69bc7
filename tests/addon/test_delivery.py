import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import bpy
import pytest

from support.blender import addon, finish
from tools import zips
from tools.installed import MODULE, PROFILE


def validated(path):
    validator = next(
        path
        for folder in bpy.utils.script_paths()
        for path in Path(folder).glob("addons_core/bl_pkg/cli/blender_ext.py")
    )
    return subprocess.run([sys.executable, validator, "validate", path], check=False).returncode == 0


def test_the_zip_passes_blenders_validator():
    assert validated(os.environ["PHRASEBOOK_ZIP"])


@pytest.mark.skipif(sys.platform == "win32", reason="under Wine, the build's own tools cannot be run")
@pytest.mark.parametrize(
    ("platform", "pythons", "limit"), [("macos_arm64", {"cp311", "cp313"}, None), ("macos_x64", {"cp311"}, "5.0.0")]
)
def test_the_mac_zips_are_valid_and_have_a_scipy_that_macos_27_loads(platform, pythons, limit):
    with zipfile.ZipFile(path := zips.build(platform)) as archive:
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
    scipys = [wheel.split("-") for wheel in manifest["wheels"] if "/scipy-" in wheel]
    assert validated(path)
    assert (manifest["platforms"], manifest.get("blender_version_max")) == ([platform.replace("_", "-")], limit)
    assert {python for _, _, python, *_ in scipys} == pythons
    assert not any(version.startswith("1.15.") for _, version, *_ in scipys)


def quick_call():
    return addon("jobs.worker").call(addon("jobs.worker").remote.bridge.rotation_property, "XYZ")


def test_no_quick_answer_is_lost():
    """On Windows, about one in a hundred could not be opened, when answers were renamed into place."""
    assert {finish(quick_call()) for _ in range(300)} == {"rotation_euler"}


def test_a_job_ends_well_while_a_virus_scanner_holds_its_files():
    job = quick_call()
    next(job)
    worker = addon("jobs.worker")._worker
    with Path(worker.folder.name, str(next(worker.numbers) - 1)).open("ab") as held:
        assert finish(job) == "rotation_euler"
    assert not Path(held.name).with_suffix(".answer").exists()


def test_its_libraries_come_from_its_own_wheels():
    import hmmlearn
    import lazy_loader
    import scipy

    assert all(
        Path(module.__file__).is_relative_to(PROFILE) for module in (scipy, hmmlearn, lazy_loader, addon("engine"))
    )
    assert "phrasebook" not in sys.modules


def test_blenders_own_process_never_waits_for_scipy():
    code = (
        "from tools import installed; installed.install(); import bpy, sys; run = bpy.ops.phrasebook\n"
        "early = [name.rpartition('.')[2] for name in sys.modules if '.engine.' in name]\n"
        "run.load_sample(); run.segment(); run.search(); run.insert(); run.generate(); run.regenerate()\n"
        "print('loaded', early, {'scipy', 'sklearn'} & set(sys.modules)); installed.leave(0)"
    )
    assert (
        "loaded ['bridge'] set()"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=120).stdout
    )


def test_every_control_has_a_tooltip():
    shown_only = {"PhrasebookLine", "PhrasebookGroup", "PhrasebookClip", "PhrasebookMove", "PhrasebookKept"}
    for operator in addon("operators").CLASSES:
        assert operator.bl_description, operator.bl_idname
    for group in (group for group in sys.modules[MODULE].properties.CLASSES if group.__name__ not in shown_only):
        for name, definition in group.__annotations__.items():
            assert "name" not in definition.keywords or definition.keywords.get("description"), name
