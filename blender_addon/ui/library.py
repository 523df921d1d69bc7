"""The Library page."""

from pathlib import Path
from typing import Any

from ..scene.user_files import SAMPLE_LIBRARY
from ..state import session_of, settings_of
from .common import List, Page, Panel, SubPanel, clip_rate, marked, paragraph, picture, starter_button
from .thumbnails import icon_of


class PHRASEBOOK_UL_clips(List):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        layout.label(text=item.name, translate=False)
        layout.label(text=item.words or item.timed, translate=False)


class PHRASEBOOK_UL_moves(List):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        split = layout.split(factor=0.6, align=True)
        name, amount = split.row(), split.row()
        name.alignment, amount.alignment = "LEFT", "RIGHT"
        seconds = f"{item.seconds:.0f} s" if item.seconds < 600 else f"{item.seconds / 60:.0f} min"
        for row, text, icon in (
            (name, marked(item.name, item.guessed), "BLANK1" if item.guessed else "USER"),
            (amount, f"{item.count}\N{MULTIPLICATION SIGN}, {seconds}", "NONE"),
        ):
            row.operator("phrasebook.show_move", text=text, icon=icon, translate=False, emboss=False).move = index


class PHRASEBOOK_UL_spans(List):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        row, seconds = layout.row(align=True), item.start / clip_rate(item.name)
        row.operator("phrasebook.preview_clip", text="", icon="PLAY", emboss=False).span = index
        row.label(
            text=f"{seconds // 60:.0f}:{int(seconds % 60):02}  {marked(item.words, item.guessed)}", translate=False
        )
        for verdict, icon in (("RIGHT", "CHECKMARK"), ("WRONG", "X"), ("OTHER", "GREASEPENCIL"))[not item.guessed :]:
            button = row.operator("phrasebook.correct_word", text="", icon=icon)
            button.span, button.verdict = index, verdict


class PHRASEBOOK_UL_kinds(List):
    def draw_row(self, layout: Any, item: Any, index: int) -> None:
        layout.label(text=item.words, icon_value=icon_of(item.thumbnail), translate=False)
        if item.verdict:
            layout.label(icon="CHECKMARK")


class PHRASEBOOK_PT_library(Page):
    bl_label = "Library"

    def draw(self, context: Any) -> None:
        layout, settings, session = self.layout, settings_of(context.scene), session_of(context)
        row = layout.row(align=True)
        row.prop(settings, "library", text="", placeholder="My library")
        row.operator("phrasebook.refresh_library", text="", icon="FILE_REFRESH")
        paragraph(layout, context, session.summary or "Empty: add a folder of takes. They need no labels.")
        row = layout.row(align=True)
        row.operator("phrasebook.add_folder")
        train = row.row(align=True)
        train.alert = session.trained and session.needs_training
        train.operator("phrasebook.train")
        if session.moves:
            layout.template_list("PHRASEBOOK_UL_moves", "", session, "moves", session, "move", rows=5)
            if any(move.guessed for move in session.moves):
                paragraph(layout, context, "Those with a ? are guesses. Click a move to see it.")
        if Path(settings.library).name == SAMPLE_LIBRARY:
            layout.operator("phrasebook.use_own_library", icon="LOOP_BACK")
        else:
            layout.operator("phrasebook.use_sample_library")


class PHRASEBOOK_PT_adding(Panel):
    bl_label = "Add More"
    bl_parent_id = "PHRASEBOOK_PT_library"

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        column.prop(settings_of(context.scene), "words", text="", placeholder="Words for this action")
        column.operator("phrasebook.add_action", icon="ACTION")
        self.layout.operator("phrasebook.add_all_actions", icon="DOCUMENTS")
        starter_button(self.layout, context)


class PHRASEBOOK_PT_clips(Panel):
    bl_label = "Clips"
    bl_parent_id = "PHRASEBOOK_PT_library"

    def draw(self, context: Any) -> None:
        layout, session = self.layout, session_of(context)
        if not session.clips:
            paragraph(layout, context, "Add some clips, and they are listed here.")
            return
        layout.template_list("PHRASEBOOK_UL_clips", "", session, "clips", session, "clip", rows=4)
        row = layout.row(align=True)
        row.operator("phrasebook.preview_clip", text="", icon="PLAY")
        for name in ("relabel_clip", "rename_clip"):
            row.operator(f"phrasebook.{name}")
        row.operator("phrasebook.remove_clip", text="", icon="TRASH")
        if session.spans:
            layout.template_list("PHRASEBOOK_UL_spans", "", session, "spans", session, "span", rows=4)
        layout.operator("phrasebook.draw_symbols", icon="OUTLINER_DATA_POINTCLOUD")


class PHRASEBOOK_PT_unnamed(SubPanel):
    bl_label = "What to Label"
    bl_parent_id = "PHRASEBOOK_PT_library"

    def draw(self, context: Any) -> None:
        layout, session = self.layout, session_of(context)
        layout.operator("phrasebook.find_unnamed", icon="VIEWZOOM")
        if not session.kinds:
            paragraph(layout, context, "Name each kind of motion once, and all of it can be found by that word.")
            return
        layout.template_list("PHRASEBOOK_UL_kinds", "", session, "kinds", session, "kind", rows=4)
        row = layout.row()
        picture(row, session.kinds, session.kind)
        column = row.column(align=True)
        column.operator("phrasebook.preview", icon="PLAY").unnamed = True
        column.operator("phrasebook.name_result").unnamed = True


CLASSES = (
    PHRASEBOOK_UL_clips, PHRASEBOOK_UL_moves, PHRASEBOOK_UL_spans, PHRASEBOOK_UL_kinds,
    PHRASEBOOK_PT_library, PHRASEBOOK_PT_clips, PHRASEBOOK_PT_adding, PHRASEBOOK_PT_unnamed,
)  # fmt: skip
