"""The hierarchy, and generated moves, as coloured bands along the timeline, the Dope Sheet and the NLA editor."""

from functools import lru_cache
from typing import Any, NamedTuple

import bpy

from .. import engine
from ..engine import bridge
from ..scene.armatures import active_armature
from ..scene.cues import Move, directed_armature, moves_of
from ..scene.groupings import Placed, grouping_on
from ..scene.view import coloured_groups
from ..state import chosen_move

_SPACES = (bpy.types.SpaceDopeSheetEditor, bpy.types.SpaceNLA)
_BAND, _MARKER_ROOM, _RULER, _SCROLL_BAR = 13, 42, 23, 12  # pixels
_OPACITY = 0.9
_CHOSEN = (1.0, 1.0, 1.0)
_APART = " | "
_handles: list[Any] = []


class _Block(NamedTuple):
    start: float  # frames
    end: float
    label: str
    colour: tuple[float, ...]


@lru_cache(maxsize=4)
def _bands(placed: Placed) -> list[list[_Block]]:
    """The finest first."""

    def block(group: "engine.Group", colour: tuple[float, ...]) -> _Block:
        return _Block(placed.time(group.start), placed.time(group.end), group.label, (*colour, _OPACITY))

    return [[block(*its) for its in coloured_groups(placed, level)] for level in reversed(engine.NAMED_LEVELS)]


def _band_of(moves: list[Move], chosen: int) -> list[_Block]:
    """What leads into a move is paler."""
    band, letters = [], {words: n for n, words in enumerate(dict.fromkeys(move.cue.words for move in moves))}
    for number, (earlier, move) in enumerate(zip([None, *moves], moves)):
        colour = bridge.letter_colour(chr(ord("A") + letters[move.cue.words]))
        if earlier and move.first > earlier.last:
            band.append(_Block(earlier.last, move.first, "", (*colour, _OPACITY / 3)))
        details = [move.cue.words, *["locked"] * move.cue.locked, f"{move.length} frames", *move.clips[:1]]
        colour = _CHOSEN if number == chosen else colour
        band.append(_Block(move.first, move.last, _APART.join(details), (*colour, _OPACITY)))
    return band


def _fitted(label: str, letters: int) -> str:
    """Without the details, and then the words, that there is no room for."""
    while len(label) > letters:
        label = label.rpartition(_APART if _APART in label else " ")[0]
    return label


def _draw() -> None:
    context: Any = bpy.context
    placed, moves = grouping_on(active_armature(context)), moves_of(directed_armature(context))
    bands = [*(_bands(placed) if placed else ()), *([_band_of(moves, chosen_move(context, len(moves)))] * bool(moves))]
    if not bands:
        return
    import blf
    import gpu
    from gpu_extras.batch import batch_for_shader

    region, scale = context.region, context.preferences.system.ui_scale
    room = region.height - _RULER * scale
    # Above the markers where there is room. Where there is little, the coarsest bands hang from the ruler.
    bands, height = bands[-max(1, int((room / scale - _SCROLL_BAR) / _BAND)) :], _BAND * scale
    bottom = min(_MARKER_ROOM * scale, room - len(bands) * height)
    first, last = (region.view2d.region_to_view(x, 0)[0] for x in (0, region.width))
    corners, colours, labels = [], [], []
    for row, band in enumerate(bands):
        low, high = bottom + row * height, bottom + (row + 1) * height - 1
        for start, end, label, colour in (block for block in band if block.end > first and block.start < last):
            left, right = (
                (frame - first) / (last - first) * region.width for frame in (max(start, first), min(end, last))
            )
            right = max(right - 1, left + 0.5)
            corners += [(left, low), (right, low), (right, high), (left, low), (right, high), (left, high)]
            colours += [colour] * 6
            if label := _fitted(label, max(int(((right - left) / scale - 4) / 6), 0)):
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
