"""Operators. Each joins steps from scene/ and calls to the engine."""

from . import editing, general, generating, library, rig, searching, segmenting, splitting, takes

CLASSES = tuple(
    cls
    for part in (general, takes, rig, segmenting, editing, splitting, library, searching, generating)
    for cls in part.CLASSES
)
