"""The fields of the chosen move, and the objects that a generated action refers to.

A field stores nothing. It shows what the action notes, and hands an edit to an operator, so that each is one undo.
"""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..jobs import edits
from ..scene.cues import Move, directed_armature, moves_of
from ..scene.props import names_in
from ..state import chosen_move
from .words import words_field

# mypy: disable-error-code="valid-type"


def _field(name: str, read: Callable[[Move], Any], blank: Any, given: Callable[[Move], Any] | None = None) -> Any:
    """Edits the argument `name` of change_move. A tick box sets it to what is `given`, or to 0."""

    def chosen() -> tuple[int, Move | None]:
        moves = moves_of(directed_armature(bpy.context))
        return (number := chosen_move(bpy.context, len(moves))), moves[number] if moves else None

    def get(self: Any) -> Any:
        number, move = chosen()
        return type(blank)(edits.asked_of(number).get(name, read(move))) if move else blank

    def put(self: Any, value: Any) -> None:
        number, move = chosen()
        if move and value != get(self):
            edits.ask(number, name, given(move) * value if given else value)

    return {"get": get, "set": put}


def _marks(self: Any, context: Any, typed: str) -> list[str]:
    return names_in(context.scene, directed_armature(context))


class PhrasebookMoves(bpy.types.PropertyGroup):
    chosen: IntProperty(min=0)
    words: words_field("What to perform. It may be several moves", **_field("words", lambda move: move.cue.words, ""))
    mark: StringProperty(
        name="Mark",
        description="The object at which this move ends",
        search=_marks,
        search_options={"SORT"},
        **_field("mark", lambda move: move.cue.mark, ""),
    )
    faces_as_mark: BoolProperty(
        name="Face as the Mark Does",
        description="End facing along the mark's -Y axis, which is the front in Blender. Otherwise any way will do",
        **_field("faces_as_mark", lambda move: move.cue.faces_as_mark, False),
    )
    length: IntProperty(
        name="Length",
        description="How many frames this move lasts",
        soft_min=1,
        min=0,
        **_field("length", lambda move: move.length, 0),
    )
    keeps_length: BoolProperty(
        name="Keep Length",
        description="Hold this move to its length, whatever else changes",
        **_field("length", lambda move: move.cue.seconds is not None, False, lambda move: move.length),
    )
    arrives: IntProperty(
        name="Ends On", description="The frame on which this move ends", **_field("arrives", lambda move: move.last, 0)
    )
    keeps_arrival: BoolProperty(
        name="Keep Arrival",
        description="Hold this move's end to its frame, whatever else changes",
        **_field("arrives", lambda move: move.cue.arrives is not None, False, lambda move: move.last),
    )


class PhrasebookNamed(bpy.types.PropertyGroup):
    object: PointerProperty(type=bpy.types.Object)
    placing: FloatVectorProperty(size=12)  # its matrix, when the action was last brought to it


class PhrasebookObjects(bpy.types.PropertyGroup):
    named: CollectionProperty(type=PhrasebookNamed)
    path: PointerProperty(type=bpy.types.Object)


CLASSES = (PhrasebookMoves, PhrasebookNamed, PhrasebookObjects)
