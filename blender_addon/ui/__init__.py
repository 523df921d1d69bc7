"""The sidebar's panels, and the picture along the timeline. Drawing reads no file and does no engine work."""

from ..scene import assets
from . import game, generate, home, library, rig, search, segment, thumbnails, timeline

CLASSES = tuple(cls for part in (home, segment, library, search, generate, game, rig) for cls in part.CLASSES)
_PARTS = (thumbnails, timeline, home, assets)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
