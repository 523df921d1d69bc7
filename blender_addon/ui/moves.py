"""The moves of the generated action, as a list, and the fields of the chosen one."""

from typing import Any

from ..scene.armatures import active_armature
from ..scene.cues import Move, directed_armature, moved_objects, moves_of
from ..scene.source import active_action
from ..state import chosen_move, session_of
from .common import Panel, paragraph

_ROWS = 8


def _rows(layout: Any, moves: list[Move], chosen: int) -> None:
    """Those around the chosen one."""
    first = max(min(chosen - _ROWS // 2, len(moves) - _ROWS), 0)
    column = layout.column(align=True)
    for number, move in enumerate(moves[first : first + _ROWS], first):
        row = column.row(align=True)
        icon = "PINNED" if move.cue.pin else "NONE"
        options = {"depress": number == chosen, "translate": False}
        row.operator("phrasebook.choose_move", text=move.cue.words, icon=icon, **options).move = number
        end = row.row(align=True)
        end.ui_units_x = 1.7
        end.operator("phrasebook.choose_move", text=str(move.last), **options).move = number
        lock = row.operator("phrasebook.lock_move", text="", icon="LOCKED" if move.cue.locked else "UNLOCKED")
        lock.move, lock.locked = number, not move.cue.locked
    if len(moves) > _ROWS:
        row = column.row(align=True)
        row.operator("phrasebook.choose_move", text="", icon="TRIA_LEFT").move = max(chosen - _ROWS, 0)
        row.label(text=f" {chosen + 1} of {len(moves)}")
        row.operator("phrasebook.choose_move", text="", icon="TRIA_RIGHT").move = min(chosen + _ROWS, len(moves) - 1)


def _tools(layout: Any, moves: list[Move], chosen: int) -> None:
    def button(operator: str, icon: str, enabled: bool = True, text: str = "") -> Any:
        place = row.row(align=True)
        place.enabled = enabled
        return place.operator(f"phrasebook.{operator}", text=text, icon=icon)

    row, cue = layout.row(align=True), moves[chosen].cue
    button("add_move", "ADD")
    button("remove_move", "REMOVE", len(moves) > 1 and not cue.locked)
    button("reorder_move", "TRIA_UP", chosen > 0).step = -1
    button("reorder_move", "TRIA_DOWN", chosen + 1 < len(moves)).step = 1
    button("redo_move", "NONE", not cue.locked, "Redo")
    button("unpin_move" if cue.pin else "search_for_move", "NONE", not cue.locked, "Unpin" if cue.pin else "Pin")


def _fields(layout: Any, fields: Any, move: Move) -> None:
    column = layout.column(align=True)
    column.enabled = not move.cue.locked
    column.prop(fields, "words", text="")
    row = column.row(align=True)
    row.prop(fields, "mark", text="", icon="OBJECT_DATA", placeholder="Mark")
    if move.cue.mark:
        row.prop(fields, "faces_as_mark", text="", icon="ORIENTATION_LOCAL")
    for number, kept in (("length", "keeps_length"), ("arrives", "keeps_arrival")):
        row = column.row(align=True)
        row.prop(fields, number)
        row.prop(fields, kept, text="", icon="KEYFRAME_HLT" if getattr(fields, kept) else "KEYFRAME")


class PHRASEBOOK_PT_moves(Panel):
    bl_label = "Moves"
    bl_parent_id = "PHRASEBOOK_PT_generate"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(moves_of(directed_armature(context)))

    def draw(self, context: Any) -> None:
        layout, obj = self.layout, directed_armature(context)
        moves, action = moves_of(obj), active_action(obj)
        assert action
        chosen, moved = chosen_move(context, len(moves)), moved_objects(action)
        if obj and obj != active_armature(context):
            layout.label(text=obj.name, icon="OUTLINER_OB_ARMATURE", translate=False)
        text = f"Update: {', '.join(moved)} moved" if moved else "Update"
        layout.operator("phrasebook.update", text=text, depress=bool(moved), translate=False)
        _rows(layout, moves, chosen)
        _tools(layout, moves, chosen)
        _fields(layout, session_of(context).moves_list, moves[chosen])
        if moves[chosen].clips:
            paragraph(layout, context, f"From {', '.join(moves[chosen].clips)}")
