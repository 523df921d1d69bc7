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
    numbers = [(bones[bone], channel, index) for bone, channel, index in keys.curves]
    before = [getattr(bone, channel)[index] for bone, channel, index in numbers]
    count, started = len(keys), time.monotonic()

    def pose(wanted: list[float]) -> None:
        for (bone, channel, index), value in zip(numbers, wanted):
            getattr(bone, channel)[index] = value

    try:
        while (row := int((time.monotonic() - started) * rate)) < count * (1 if bpy.app.background else _TURNS):
            pose(keys.values[:, row % count].tolist())
            yield row % count / count, f"Previewing {title}"
            yield None
    finally:
        pose(before)
