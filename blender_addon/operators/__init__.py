"""Operators. Each joins steps from scene/ and calls to the engine."""

from . import (
    bridging,
    clips,
    editing,
    evaluating,
    general,
    generating,
    inserting,
    labelling,
    library,
    previewing,
    rig,
    searching,
    segmenting,
    splitting,
    takes,
)

_GENERAL, _SEGMENT = (general, takes, rig), (segmenting, editing, splitting, evaluating)
_LIBRARY = (library, clips, searching, previewing, inserting, labelling)
CLASSES = tuple(cls for part in (*_GENERAL, *_SEGMENT, *_LIBRARY, generating, bridging) for cls in part.CLASSES)
