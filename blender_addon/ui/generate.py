"""The Generate page."""

from typing import Any

from ..scene.armatures import active_armature
from ..scene.curves import slot_of
from ..scene.generated import WORDS_OUT_OF_DATE, generated_spans, sources_at
from ..scene.notes import read_notes
from ..scene.source import active_action
from ..state import session_of, settings_of
from .common import (
    Page,
    Panel,
    line_length,
    lines,
    main_button,
    method_choice,
    paragraph,
    starter_button,
    way_to_library,
)

_BUTTONS = 6  # characters of the sentence's row that its buttons take


class PHRASEBOOK_PT_generate(Page):
    bl_label = "Generate"

    def draw(self, context: Any) -> None:
        layout, settings, session = self.layout, settings_of(context.scene).generate, session_of(context)
        if settings.timing == "MARKERS":
            paragraph(layout, context, "Name a marker after each move, on the frame where it starts.")
        else:
            row = layout.row(align=True)
            row.prop(settings, "words", text="", placeholder="walk, then jump twice")
            row.operator("phrasebook.edit_sentence", text="", icon="FULLSCREEN_ENTER")
            if len(settings.words) > line_length(context) - _BUTTONS:
                paragraph(layout, context, settings.words)
            if settings.words and session.trained and session.understanding:
                lines(layout.box().column(align=True), context, session.understanding)
                if session.lacks_moves and not session.has_starter:
                    starter_button(layout, context)
        main_button(layout, "phrasebook.generate")
        layout.operator("phrasebook.bridge", text="Bridge a Gap", icon="NLA")
        way_to_library(layout, context, needs_training=True)
        obj = active_armature(context)
        if obj and (action := active_action(obj)) and (made := read_notes(action).get("generated")):
            row = layout.row(align=True)
            row.operator("phrasebook.flip", text="", icon="TRIA_LEFT").step = -1
            row.label(text=f" No. {made['number'] + 1}, seed {made['seed']}")
            row.operator("phrasebook.flip", text="", icon="TRIA_RIGHT").step = 1
            if generated_spans(action, slot_of(obj)) is None:
                paragraph(layout, context, f"{WORDS_OUT_OF_DATE}.", "ERROR")
            elif not made.get("published"):
                if sources := sources_at(action, slot_of(obj), context.scene.frame_current):
                    paragraph(layout, context, sources)
                layout.operator("phrasebook.regenerate", icon="FILE_REFRESH")


class PHRASEBOOK_PT_generate_options(Panel):
    bl_label = "Options"
    bl_parent_id = "PHRASEBOOK_PT_generate"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, settings_of(context.scene).generate
        for name in ("start", "timing", "path"):
            layout.prop(settings, name)
        row = layout.row(align=True)
        row.prop(settings, "mark")
        if settings.mark:
            row.prop(settings, "face_as_mark", text="", icon="ORIENTATION_LOCAL")
        row = layout.row(align=True)
        row.prop(settings, "in_place", toggle=True)
        row.prop(settings, "loop", toggle=True)
        column = layout.column(align=True)
        column.prop(settings, "variety")
        column.prop(settings, "variations")
        row = column.row(align=True)
        row.prop(settings, "seed")
        row.prop(settings, "keep_seed", text="", icon="LOCKED" if settings.keep_seed else "UNLOCKED")
        method_choice(layout, settings)


CLASSES = (PHRASEBOOK_PT_generate, PHRASEBOOK_PT_generate_options)
