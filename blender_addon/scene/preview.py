"""Showing motion on an armature with no action, so that nothing is left afterwards."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import bpy

from .. import engine
from ..engine import bridge
from .armatures import pose_bones, require_bones

_TURNS = 3


def preview(
    obj: bpy.types.Object, keys: "bridge.Keys", rate: float, title: Callable[[float], str]
) -> Iterator[tuple[float, str] | None]:
    """Plays the keys a few times over. However it ends, every bone is put back as it was.

    `title` says what is playing, given the share that has been played.
    """
    names = tuple(pose_bones(obj).keys())
    if not {bone for bone, _, _ in keys.curves} <= {*names, bridge.OBJECT_ITSELF}:
        raise engine.PhrasebookError(f'"{obj.name}" has lost bones in the meantime: try again.')

    def holders() -> dict[str, Any]:
        return dict(pose_bones(obj).items()) | {bridge.OBJECT_ITSELF: obj}

    posed = holders()
    before = [getattr(posed[bone], channel)[index] for bone, channel, index in keys.curves]
    count, started = len(keys), time.monotonic()

    def pose(wanted: list[float]) -> None:
        bones = holders()
        for (bone, channel, index), value in zip(keys.curves, wanted):
            if bone in bones:
                getattr(bones[bone], channel)[index] = value

    try:
        while (row := int((time.monotonic() - started) * rate)) < count * (1 if bpy.app.background else _TURNS):
            require_bones(obj, names)
            pose(keys.values[:, row % count].tolist())
            yield row % count / count, f"Previewing {title(row % count / count)}"
            yield None
    finally:
        with suppress(ReferenceError):  # the armature has been deleted
            pose(before)
