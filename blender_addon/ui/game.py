"""The Game page."""

from typing import Any

import bpy

from ..scene.armatures import active_armature
from ..scene.clips import is_ticked, slot_for
from ..scene.notes import read_notes
from ..scene.source import active_action
from ..state import settings_of
from .common import List, Page, paragraph


class PHRASEBOOK_UL_game_clips(List):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        context: Any = bpy.context
        row, box = layout.row(align=True), "CHECKBOX_HLT" if is_ticked(item, context.scene) else "CHECKBOX_DEHLT"
        row.operator("phrasebook.tick_clip", text="", icon=box, emboss=False).action = item.name
        row.prop(item, "name", text="", emboss=False)
        if speed := read_notes(item).get("speed"):
            (cell := row.row()).ui_units_x, cell.alignment = 1.5, "RIGHT"
            cell.label(text=f"{speed:.2f}", translate=False)
        shown = "RADIOBUT_ON" if item == active_action(active_armature(context)) else "PLAY"
        row.operator("phrasebook.show_clip", text="", icon=shown, emboss=False).action = item.name

    def filter_items(self, context: Any, data: Any, name: Any) -> Any:
        obj, wanted = active_armature(context), self.filter_name.casefold()
        fits = [obj and wanted in its.name.casefold() and slot_for(obj, its) is not None for its in data.actions]
        return [self.bitflag_filter_item * bool(fit) for fit in fits], []


class PHRASEBOOK_PT_game(Page):
    bl_label = "Game"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, settings_of(context.scene).game
        column = layout.column(align=True)
        column.operator("phrasebook.locomotion_set", icon="ARMATURE_DATA")
        column.operator("phrasebook.make_loop", icon="FILE_REFRESH")
        layout.prop(settings, "in_place")
        if not (active_armature(context) and bpy.data.actions):
            paragraph(layout, context, "The clips that you make will be listed here, for export.")
            return
        layout.label(text="Clips, and their speeds in m/s")
        layout.template_list("PHRASEBOOK_UL_game_clips", "", bpy.data, "actions", settings, "clip", rows=8)
        row = layout.row(align=True)
        row.operator("phrasebook.tick_clips", text="All").ticked = True
        row.operator("phrasebook.tick_clips", text="None").ticked = False
        row = layout.row()
        row.scale_y = 1.4
        row.operator("phrasebook.export_clips", icon="EXPORT")
        column = layout.column(align=True)
        column.operator("phrasebook.measure_clips", icon="PMARKER_ACT")
        column.operator("phrasebook.mark_assets", icon="ASSET_MANAGER")


CLASSES = (PHRASEBOOK_UL_game_clips, PHRASEBOOK_PT_game)
