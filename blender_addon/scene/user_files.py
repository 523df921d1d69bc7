"""The folder of the user's own library, bone maps and starter clips, which all versions of Blender share."""

import os
import re
from pathlib import Path

import bpy

from ..engine import bridge

OWN_LIBRARY, SAMPLE_LIBRARY = "library.phrasebook", "sample.phrasebook"
_VERSION = re.compile(r"\d+\.\d+")
_CHOSEN_BY = ("BLENDER_USER_RESOURCES", "BLENDER_USER_DATAFILES")


def user_folder() -> Path:
    """Beside Blender's folders for each version, or inside a user folder that is portable or that the user has named.

    It is never the extension's own folder, which is deleted with the extension, libraries and all.
    """
    blenders = Path(bpy.utils.resource_path("USER"))
    if any(map(os.environ.get, _CHOSEN_BY)) or not _VERSION.fullmatch(blenders.name):
        return Path(bpy.utils.user_resource("DATAFILES", path="phrasebook", create=True))
    folder = blenders.parent / "phrasebook"
    folder.mkdir(parents=True, exist_ok=True)
    _gather(folder, blenders.name)
    return folder


def sample_library() -> Path:
    return user_folder() / SAMPLE_LIBRARY


def starter_folder() -> Path:
    return user_folder() / "CMU starter"


def other_libraries() -> list[Path]:
    """The user's own libraries from other versions of Blender, of which only one could become the default."""
    return sorted(user_folder().glob("library (*).phrasebook"))


def _gather(folder: Path, this_version: str) -> None:
    """Phrasebook 0.1 kept a folder for each Blender. This Blender's comes first, and then the one last used."""

    def precedence(version: str) -> tuple[bool, float]:
        library = olds[version] / OWN_LIBRARY
        return version == this_version, (library if library.exists() else olds[version]).stat().st_mtime

    done = folder / "copied from"
    olds = {
        version: old
        for old in folder.parent.glob("*/datafiles/phrasebook")
        if _VERSION.fullmatch(version := old.parents[1].name) and not (done / version).exists()
    }
    for version in sorted(olds, key=precedence, reverse=True):
        bridge.carry_over(olds[version], folder, f"Blender {version}")
        done.mkdir(exist_ok=True)
        (done / version).touch()  # once only, or what the user deletes would come back
