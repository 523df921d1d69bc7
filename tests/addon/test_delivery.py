import os
import subprocess
import sys
from pathlib import Path

import bpy

from support.blender import addon
from tools.installed import MODULE, PROFILE


def test_the_zip_passes_blenders_validator():
    validator = next(
        path
        for folder in bpy.utils.script_paths()
        for path in Path(folder).glob("addons_core/bl_pkg/cli/blender_ext.py")
    )
    assert (
        subprocess.run([sys.executable, validator, "validate", os.environ["PHRASEBOOK_ZIP"]], check=False).returncode
        == 0
    )


def test_its_libraries_come_from_its_own_wheels():
    import hmmlearn
    import scipy

    assert all(Path(module.__file__).is_relative_to(PROFILE) for module in (scipy, hmmlearn, addon("engine")))
    assert "phrasebook" not in sys.modules


def test_blenders_own_process_never_waits_for_scipy():
    code = (
        "from tools import installed; installed.install(); import bpy, sys; run = bpy.ops.phrasebook\n"
        "early = [name for name in sys.modules if '.engine.' in name]\n"
        "run.load_sample(); run.segment(); run.search(); run.insert(); run.generate(); run.regenerate()\n"
        "print('loaded', early, {'scipy', 'sklearn'} & set(sys.modules)); installed.leave(0)"
    )
    assert (
        "loaded [] set()"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=120).stdout
    )


def test_every_control_has_a_tooltip():
    shown_only = {"PhrasebookLine", "PhrasebookGroup", "PhrasebookClip", "PhrasebookKept"}
    for operator in addon("operators").CLASSES:
        assert operator.bl_description, operator.bl_idname
    for group in (group for group in sys.modules[MODULE].properties.CLASSES if group.__name__ not in shown_only):
        for name, definition in group.__annotations__.items():
            assert "name" not in definition.keywords or definition.keywords.get("description"), name
