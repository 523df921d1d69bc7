"""Operators. Each joins steps from scene/ and calls to the engine."""

from . import (
    clips,
    editing,
    general,
    generating,
    inserting,
    library,
    rig,
    searching,
    segmenting,
    splitting,
    studying,
    takes,
    teaching,
)

_GENERAL, _SEGMENT = (general, takes, rig), (segmenting, editing, splitting, studying)
_LIBRARY = (library, clips, searching, inserting, teaching)
CLASSES = tuple(cls for part in (*_GENERAL, *_SEGMENT, *_LIBRARY, generating) for cls in part.CLASSES)
