"""The Search page."""

from typing import Any

from ..scene.cues import directed_armature, moves_of
from ..state import chosen_move, settings_of
from .common import (
    Page,
    Panel,
    clip_rate,
    main_button,
    marked,
    method_choice,
    paragraph,
    text_width,
    way_to_library,
)
from .thumbnails import icon_of

_CELL, _ROWS = 105, 2  # the grid's pixels for each result, and its height


def _grid(layout: Any, context: Any, settings: Any, chosen: int) -> None:
    """The page of results that holds the chosen one."""
    columns = max(int(text_width(context) // _CELL), 1)
    first = chosen - chosen % (columns * _ROWS)
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True)
    for number, item in enumerate(settings.results[first : first + columns * _ROWS], first):
        cell = grid.column(align=True)
        cell.template_icon(icon_of(item.thumbnail), scale=5)
        cell.operator(
            "phrasebook.choose_result",
            text=marked(item.words, item.guessed) or f"{item.score:.0%} alike",
            icon=("NONE", "CHECKMARK", "X")[item.verdict],
            depress=number == chosen,
            translate=False,
        ).result = number
        caption = f"{(item.end - item.start) / clip_rate(item.name):.1f} s  {item.name}"
        cell.prop(item, "chosen", text=caption, translate=False)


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
        chosen = min(max(settings.result, 0), len(settings.results) - 1)
        _grid(layout, context, settings, chosen)
        item, row = settings.results[chosen], layout.row(align=True)
        row.operator("phrasebook.choose_result", text="", icon="TRIA_LEFT").result = chosen - 1
        row.label(text=f" {chosen + 1} of {len(settings.results)}: {item.score:.0%}{', mirrored' * item.mirrored}")
        row.operator("phrasebook.choose_result", text="", icon="TRIA_RIGHT").result = chosen + 1
        paragraph(layout, context, f"{item.name}, frames {item.start} - {item.end - 1}")
        row = layout.row(align=True)
        row.operator("phrasebook.judge", text="", icon="CHECKMARK").accept = True
        row.operator("phrasebook.judge", text="", icon="X").accept = False
        row.operator("phrasebook.name_result")
        row.operator("phrasebook.preview", icon="PLAY")
        row = layout.row(align=True)
        row.label(text="Insert")
        for kind in ("ACTION", "STRIP", "CLIPS"):
            row.operator("phrasebook.insert", text=kind.title()).to = kind
        if moves := moves_of(directed_armature(context)):
            words = moves[chosen_move(context, len(moves))].cue.words
            layout.operator("phrasebook.pin_move", text=f'Use for "{words}"', icon="PINNED", translate=False)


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


CLASSES = (PHRASEBOOK_PT_search, PHRASEBOOK_PT_search_options)
