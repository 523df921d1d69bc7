"""The Generate page."""

from typing import Any

from ..jobs.background import run_in_background
from ..jobs.library import refresh_understanding
from ..scene.cues import directed_armature
from ..scene.curves import slot_of
from ..scene.generated import WORDS_OUT_OF_DATE, generated_spans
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
from .moves import PHRASEBOOK_PT_moves

_BUTTONS = 6  # characters of the sentence's row that its buttons take
_read_among: object = None


def _keep_reading_current(context: Any) -> None:
    """Adding or renaming an object can change what the sentence means. Drawing only asks for it to be read again."""
    global _read_among
    if (among := (hash(tuple(context.scene.objects.keys())), context.scene.frame_start)) != _read_among:
        _read_among = among
        run_in_background(refresh_understanding)


class PHRASEBOOK_PT_generate(Page):
    bl_label = "Generate"

    def draw(self, context: Any) -> None:
        layout, settings, session = self.layout, settings_of(context.scene).generate, session_of(context)
        obj = directed_armature(context)
        made = read_notes(action := active_action(obj)).get("generated", {})
        if settings.timing == "MARKERS":
            paragraph(layout, context, "Name a marker after each move, on the frame where it starts.")
        else:
            _keep_reading_current(context)
            row = layout.row(align=True)
            row.prop(settings, "words", text="", placeholder="walk, then jump twice")
            row.operator("phrasebook.edit_sentence", text="", icon="FULLSCREEN_ENTER")
            # Once the sentence has been performed, the list of moves says how it was read.
            is_news = settings.words != made.get("prompt") or made.get("published")
            if is_news and len(settings.words) > line_length(context) - _BUTTONS:
                paragraph(layout, context, settings.words)
            if settings.words and session.trained and session.understanding and is_news:
                lines(layout.box().column(align=True), context, session.understanding)
                if session.lacks_moves and not session.has_starter:
                    starter_button(layout, context)
        main_button(layout, "phrasebook.generate")
        layout.operator("phrasebook.bridge", text="Bridge a Gap", icon="NLA")
        way_to_library(layout, context, needs_training=True)
        if obj and made:
            row = layout.row(align=True)
            row.operator("phrasebook.flip", text="", icon="TRIA_LEFT").step = -1
            row.label(text=f" No. {made['number'] + 1}, seed {made['seed']}")
            row.operator("phrasebook.flip", text="", icon="TRIA_RIGHT").step = 1
            if generated_spans(action, slot_of(obj)) is None:
                paragraph(layout, context, f"{WORDS_OUT_OF_DATE}.", "ERROR")
            elif not made.get("published"):
                row.operator("phrasebook.regenerate", text="", icon="DUPLICATE")


class PHRASEBOOK_PT_generate_options(Panel):
    bl_label = "Options"
    bl_parent_id = "PHRASEBOOK_PT_generate"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, settings_of(context.scene).generate
        for name in ("start", "timing", "path", "ground"):
            layout.prop(settings, name)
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


CLASSES = (PHRASEBOOK_PT_generate, PHRASEBOOK_PT_moves, PHRASEBOOK_PT_generate_options)
