"""The Search page."""

from typing import Any

from ..state import settings_of
from .common import List, Page, Panel, main_button, marked, method_choice, paragraph, picture, way_to_library
from .thumbnails import icon_of


class PHRASEBOOK_UL_results(List):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        row = layout.row(align=True)
        row.prop(item, "chosen", text="")
        row.label(text=item.name, icon_value=icon_of(item.thumbnail), translate=False)
        numbers = row.row(align=True)
        numbers.alignment = "RIGHT"
        numbers.label(text=marked(f"{item.score:.0%}", item.guessed), icon=("NONE", "CHECKMARK", "X")[item.verdict])


class PHRASEBOOK_PT_search(Page):
    bl_label = "Search"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, settings_of(context.scene).search
        layout.row().prop(settings, "by", expand=True)
        if settings.by == "WORDS":
            layout.prop(settings, "words", text="", placeholder="picks something up")
        else:
            paragraph(layout, context, "Select keys, or click a group on the Segment page.")
        main_button(layout, "phrasebook.search")
        if settings.remark:
            paragraph(layout, context, settings.remark, "INFO")
        if settings.doubtful:
            text = f"Show {settings.doubtful} Less {'Sure' if settings.asked else 'Alike'}"
            more = layout.operator("phrasebook.search", text=text, icon="QUESTION")
            more.words, more.doubtful = settings.asked, True
        if not settings.results:
            way_to_library(layout, context, needs_training=settings.method == "PAPER")
            return
        layout.template_list("PHRASEBOOK_UL_results", "", settings, "results", settings, "result", rows=8)
        item = settings.results[min(max(settings.result, 0), len(settings.results) - 1)]
        row = layout.row()
        picture(row, settings.results, settings.result)
        column = row.column(align=True)
        column.label(text=f"Frames {item.start} - {item.end - 1}{', mirrored' * item.mirrored}")
        column.label(text=marked(item.words, item.guessed) or "(no words)", translate=False)
        column.operator("phrasebook.preview", icon="PLAY")
        row = column.row(align=True)
        row.operator("phrasebook.judge", text="", icon="CHECKMARK").accept = True
        row.operator("phrasebook.judge", text="", icon="X").accept = False
        row.operator("phrasebook.name_result")
        row = layout.row(align=True)
        row.label(text="Insert")
        for kind in ("ACTION", "STRIP", "CLIPS"):
            row.operator("phrasebook.insert", text=kind.title()).to = kind


class PHRASEBOOK_PT_search_options(Panel):
    bl_label = "Options"
    bl_parent_id = "PHRASEBOOK_PT_search"

    def draw(self, context: Any) -> None:
        settings = settings_of(context.scene).search
        if settings.method == "DEFAULT":
            self.layout.prop(settings, "part", text="")
            self.layout.prop(settings, "mirrored")
        column = self.layout.column(align=True)
        column.prop(settings, "top")
        column.prop(settings, "per_clip")
        method_choice(self.layout, settings)


CLASSES = (PHRASEBOOK_UL_results, PHRASEBOOK_PT_search, PHRASEBOOK_PT_search_options)
