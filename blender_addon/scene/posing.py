"""Showing motion on an armature with no action, so that nothing is left afterwards."""

import time
from collections.abc import Iterator

import bpy

from .. import engine
from .armatures import pose_bones

_TURNS = 3


def preview(obj: bpy.types.Object, keys: "engine.Keys", rate: float, title: str) -> Iterator[tuple[float, str] | None]:
    """Plays the keys a few times over. However it ends, every bone is put back as it was."""
    bones = pose_bones(obj)
    tracks = [
        (bones[bone], name, values) for bone, channels in keys.channels.items() for name, values in channels.items()
    ]
    before = [tuple(getattr(pose, name)) for pose, name, _ in tracks]
    count, started = len(tracks[0][2]), time.monotonic()
    try:
        while (row := int((time.monotonic() - started) * rate)) < count * (1 if bpy.app.background else _TURNS):
            for pose, name, values in tracks:
                setattr(pose, name, values[row % count])
            yield row % count / count, f"Previewing {title}"
            yield None
    finally:
        for (pose, name, _), old in zip(tracks, before):
            setattr(pose, name, old)
