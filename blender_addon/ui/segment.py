"""The Segment page."""

from itertools import combinations
from typing import Any

from ..engine import bridge
from ..scene.armatures import active_armature
from ..scene.groupings import OUT_OF_DATE, grouping_of, holder_of, is_out_of_date
from ..scene.notes import read_notes
from ..scene.rates import offered_rate
from ..state import settings_of
from .common import List, Page, SubPanel, main_button, marked, paragraph


class PHRASEBOOK_UL_groups(List):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        row = layout.row(align=True)
        swatch = row.row()
        swatch.ui_units_x = 0.6
        swatch.template_node_socket(color=(*item.colour, 1))
        row.label(text=marked(item.name, item.guessed), translate=False)
        frames = row.row()
        frames.alignment = "RIGHT"
        frames.label(text=f"{item.start} - {item.end - 1}")
        if item.guessed:
            row.operator("phrasebook.accept_name", text="", icon="CHECKMARK").group = index
        elif any(group.guessed for group in item.id_data.phrasebook.segment.groups):
            row.label(icon="BLANK1")


class PHRASEBOOK_PT_segment(Page):
    bl_label = "Segment"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, settings_of(context.scene).segment
        holder, slot = holder_of(active_armature(context))
        if holder:
            layout.prop(settings, "rate")
            if "likely_rate" in read_notes(holder):
                doubt = "Not the scene's rate: this is what the take seems to be. Correct it if it is wrong."
                paragraph(layout, context, doubt, "INFO")
            elif rate := offered_rate(holder):
                box = layout.box()
                paragraph(
                    box, context, f"It moves like {rate:g} fps capture, but is read at the scene's rate.", "QUESTION"
                )
                box.operator("phrasebook.accept_rate", text=f"Use {rate:g} fps")
        main_button(layout, "phrasebook.segment").prop(settings, "selected_bones", text="", icon="BONE_DATA")
        layout.operator("phrasebook.name_take", icon="SORTALPHA")
        if is_out_of_date(holder, slot):
            box = layout.box()
            paragraph(
                box, context, f"{OUT_OF_DATE}. Segment again: your names and edits go with their motion.", "ERROR"
            )
            row = box.row(align=True)
            row.operator("phrasebook.keep_grouping")
            row.operator("phrasebook.clear_grouping", text="", icon="TRASH")
            return
        if not (placed := grouping_of(holder, slot)):
            paragraph(
                layout,
                context,
                "Cuts the active action into activities, phrases and gestures, or into named moves.",
            )
            return
        row = layout.row(align=True)
        row.prop(settings, "level", text="")
        row.prop(settings, "detail")
        layout.template_list("PHRASEBOOK_UL_groups", "", settings, "groups", settings, "group", rows=7)
        if names := placed.names_aside:
            paragraph(layout, context, f"Kept for motion that is no longer here: {', '.join(names)}", "INFO")
        row = layout.row(align=True)
        row.operator("phrasebook.step", text="", icon="PREV_KEYFRAME").back = True
        row.operator("phrasebook.step", text="", icon="NEXT_KEYFRAME")
        row.prop(context.scene, "use_preview_range", text="", icon="PREVIEW_RANGE")
        row.separator()
        row.operator("phrasebook.name_group")
        row.operator("phrasebook.discard_edits", text="", icon="LOOP_BACK")
        row.operator("phrasebook.clear_grouping", text="", icon="TRASH")
        row = layout.row(align=True)
        for name in ("split_group", "merge_groups", "move_boundary"):
            row.operator(f"phrasebook.{name}")
        column = layout.column(align=True)
        column.operator("phrasebook.split_into_actions", icon="ACTION")
        column.operator("phrasebook.add_action", text="Accept Names into Library", icon="CHECKMARK").accept_names = True


class PHRASEBOOK_PT_uses(SubPanel):
    bl_label = "Use the Groups"
    bl_parent_id = "PHRASEBOOK_PT_segment"

    def draw(self, context: Any) -> None:
        settings = settings_of(context.scene).segment
        column = self.layout.column(align=True)
        column.enabled = not is_out_of_date(*holder_of(active_armature(context)))
        column.operator("phrasebook.edit_as_strips", icon="NLA")
        column.operator("phrasebook.export_boundaries", icon="EXPORT")
        column.operator("phrasebook.score", icon="MARKER_HLT")
        column = self.layout.column(align=True)
        column.prop(settings, "other", text="")
        column.operator("phrasebook.compare", icon="ARROW_LEFTRIGHT")


class PHRASEBOOK_PT_many(SubPanel):
    bl_label = "Many Takes"
    bl_parent_id = "PHRASEBOOK_PT_segment"

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        column.operator("phrasebook.segment_all", icon="DOCUMENTS")
        column.operator("phrasebook.segment_files", icon="FILE_FOLDER")


class PHRASEBOOK_PT_method(SubPanel):
    bl_label = "Method and Display"
    bl_parent_id = "PHRASEBOOK_PT_segment"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, settings_of(context.scene).segment
        layout.prop(settings, "markers")
        layout.label(text="NLA tracks")
        layout.grid_flow(columns=2, row_major=True, align=True).prop(settings, "tracks")
        layout.prop(settings, "method")
        if settings.method == "DEFAULT":
            column = layout.column(align=True)
            column.prop(settings, "activity_penalty")
            column.prop(settings, "shortest_activity")
        column = layout.column(align=True)
        for name in ("t0", "sigma", "w0", "alpha"):
            column.prop(settings, name)
        if settings.method == "PAPER":
            column = layout.column(align=True)
            for index, (first, second) in enumerate(combinations(bridge.RULES, 2)):
                column.prop(settings, "priorities", index=index, text=f"GPR {first} over {second}")


CLASSES = (PHRASEBOOK_UL_groups, PHRASEBOOK_PT_segment, PHRASEBOOK_PT_uses, PHRASEBOOK_PT_many, PHRASEBOOK_PT_method)
