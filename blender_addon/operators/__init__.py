"""Operators. Each joins steps from scene/ and calls to the engine."""

from . import (
    bridging,
    clips,
    directing,
    editing,
    evaluating,
    exporting,
    general,
    generating,
    inserting,
    labelling,
    library,
    looping,
    previewing,
    rig,
    searching,
    segmenting,
    splitting,
    takes,
)

_GENERAL, _SEGMENT = (general, takes, rig), (segmenting, editing, splitting, evaluating)
_LIBRARY = (library, clips, searching, previewing, inserting, labelling)
_GENERATE = (generating, directing, bridging)
_GAME = (looping, exporting)
CLASSES = tuple(cls for part in (*_GENERAL, *_SEGMENT, *_LIBRARY, *_GENERATE, *_GAME) for cls in part.CLASSES)
