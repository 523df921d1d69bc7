"""The add-on as users get it: the zip, installed into real bpy, in a Python that has none of its libraries."""

import os
from importlib import import_module

import pytest

if "PHRASEBOOK_ZIP" not in os.environ:
    collect_ignore_glob = ["test_*.py"]  # `python3 build.py test` builds the zip and runs these
else:
    from tools import installed

    import bpy  # isort: skip

    installed.install()

    @pytest.fixture(scope="session")
    def sample_library():
        bpy.ops.phrasebook.load_sample()
        return bpy.context.scene.phrasebook.library

    @pytest.fixture(autouse=True)
    def scene(sample_library):
        """Empty, with the sample library, which is not to be changed."""
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.phrasebook.library = sample_library
        yield bpy.context.scene
        for path in (import_module(f"{installed.MODULE}.scene.user_files").user_folder() / "bone_maps").glob("*"):
            path.unlink()

    def pytest_collection_modifyitems(items):
        """In Blender 4.3, generating a Rigify rig leaves bpy.context with a freed owner, which can crash an export."""
        items.sort(key=lambda item: "rigify" in item.name)

    def pytest_sessionfinish(session, exitstatus):
        session.config.stash[STATUS] = int(exitstatus)

    def pytest_unconfigure(config):
        installed.leave(config.stash.get(STATUS, 1))

    STATUS = pytest.StashKey[int]()
