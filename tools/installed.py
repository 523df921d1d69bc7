"""The zip, installed into the bpy module under a throwaway profile. Import this before bpy."""

import ctypes
import os
import shutil
import sys
import tempfile
from importlib import import_module
from types import ModuleType
from typing import NoReturn

PROFILE = os.environ["BLENDER_USER_RESOURCES"] = tempfile.mkdtemp(prefix="phrasebook-profile-")
MODULE = "bl_ext.user_default.phrasebook"


def install() -> ModuleType:
    import bpy

    bpy.ops.extensions.package_install_files(
        filepath=os.environ["PHRASEBOOK_ZIP"], repo="user_default", enable_on_install=True
    )
    return import_module(MODULE)


def leave(status: int) -> NoReturn:
    """The bpy module can hang or crash while Python shuts down, which would lose the status."""
    if MODULE in sys.modules:
        import_module(f"{MODULE}.jobs.worker").stop()
    shutil.rmtree(PROFILE, ignore_errors=True)
    sys.stdout.flush()
    sys.stderr.flush()
    if sys.platform == "win32":  # where even os._exit lets bpy's libraries tidy up
        ctypes.windll.kernel32.TerminateProcess(ctypes.c_void_p(-1), status)
    os._exit(status)
