"""Phrasebook: cut motion into phrases, find moves by word or example, and perform typed sentences.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .common import PhrasebookError as PhrasebookError

_HOMES = {
    "common": "PhrasebookError Span",
    "motion.model": "Motion Skeleton",
    "motion.bvh_reader": "read_bvh",
    "motion.bvh_writer": "write_bvh",
    "body.rigging": "RigReport inspect_rig",
    "grouping.settings": "DEFAULT PAPER GroupingSettings",
    "grouping.tree": "NAMED_LEVELS Boundary Edit Group Grouping Level",
    "grouping.segment": "segment",
    "library.library": "Library",
    "synthesis.settings": "Shot",
    "synthesis.transfer": "transfer",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f".{_HOME_OF[name]}", __name__), name)
        return globals()[name]
