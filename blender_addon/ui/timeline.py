"""The hierarchy as coloured bands along the timeline, the Dope Sheet and the NLA editor."""

from functools import lru_cache
from typing import Any

import bpy

from .. import engine
from ..scene.armatures import active_armature
from ..scene.groupings import Placed, grouping_on

_SPACES = (bpy.types.SpaceDopeSheetEditor, bpy.types.SpaceNLA)
_BAND, _MARKER_ROOM, _RULER = 13, 42, 23  # pixels
_handles: list[Any] = []


@lru_cache(maxsize=4)
def _bands(placed: Placed) -> list[list[tuple[float, float, str, tuple[float, ...]]]]:
    """The finest first."""
    return [
        [
            (
                placed.start + placed.step * g.start,
                placed.start + placed.step * g.end,
                g.label,
                (*engine.letter_colour(g.letter), 0.9),
            )
            for g in placed.tree.groups(level)
        ]
        for level in reversed(engine.NAMED_LEVELS)
    ]


def _draw() -> None:
    context: Any = bpy.context
    placed = grouping_on(active_armature(context))
    if placed is None:
        return
    import blf
    import gpu
    from gpu_extras.batch import batch_for_shader

    region, scale = context.region, context.preferences.system.ui_scale
    room = region.height - _RULER * scale
    # Above the markers where there is room, and squeezed in under the ruler where there is none.
    bottom = _MARKER_ROOM * scale if room > (_MARKER_ROOM + 3 * _BAND) * scale else 0
    height = min(_BAND * scale, room / 3)
    first, last = (region.view2d.region_to_view(x, 0)[0] for x in (0, region.width))
    corners, colours, labels = [], [], []
    for row, band in enumerate(_bands(placed)):
        low, high = bottom + row * height, bottom + (row + 1) * height - 1
        for start, end, label, colour in (group for group in band if group[1] > first and group[0] < last):
            left, right = (
                (frame - first) / (last - first) * region.width for frame in (max(start, first), min(end, last))
            )
            right = max(right - 1, left + 0.5)
            corners += [(left, low), (right, low), (right, high), (left, low), (right, high), (left, high)]
            colours += [colour] * 6
            if right - left > (6 * len(label) + 4) * scale and height >= 9 * scale:
                labels.append((left + 3, low + 2 * scale, label))
    if corners:
        shader = gpu.shader.from_builtin("FLAT_COLOR")
        gpu.state.blend_set("ALPHA")
        batch_for_shader(shader, "TRIS", {"pos": corners, "color": colours}).draw(shader)
        gpu.state.blend_set("NONE")
    blf.size(0, 10 * scale)
    blf.color(0, 0.05, 0.05, 0.05, 1)
    for x, y, label in labels:
        blf.position(0, x, y, 0)
        blf.draw(0, label)


def register() -> None:
    _handles.extend(space.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL") for space in _SPACES)


def unregister() -> None:
    for space, handle in zip(_SPACES, _handles):
        space.draw_handler_remove(handle, "WINDOW")
    _handles.clear()
