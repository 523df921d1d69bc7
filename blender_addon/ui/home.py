"""The top of the tab: getting started, the running job, the choice of page, and the last report."""

from typing import Any

import bpy

from ..jobs import background, running
from ..jobs.background import run_in_background
from ..jobs.library import refresh_library, refresh_understanding
from ..scene import library_paths
from ..scene.cues import directed_armature
from ..state import session_of, settings_of
from .common import MOST_LINES, Panel, lines, paragraph

_library_shown: str | None = None


class PHRASEBOOK_PT_home(Panel):
    bl_label = "Phrasebook"
    bl_options = {"HIDE_HEADER"}  # noqa: RUF012

    def draw(self, context: Any) -> None:
        layout, session = self.layout, session_of(context)
        _keep_library_current(context)
        row = layout.row(align=True)
        if job := running.busy() or background.reporting():
            row.progress(text=job.doing, factor=job.share, translate=False)
            row.operator("phrasebook.cancel", text="", icon="X")
        else:
            row.operator("phrasebook.import_take", text="Import", icon="IMPORT")
            row.operator("phrasebook.load_sample", text="Sample", icon="OUTLINER_OB_ARMATURE")
        column, pages = layout.column(align=True), session.bl_rna.properties["page"].enum_items.keys()
        for first in range(0, len(pages), 2):
            row = column.row(align=True)
            for page in pages[first : first + 2]:
                row.prop_enum(session, "page", page)
        if not directed_armature(context):
            paragraph(layout, context, "Select an armature or import a take. New here? Press Sample.")
        if session.report:
            box = layout.box()
            row = box.row()
            row.label(text=session.report_title, icon="INFO", translate=False)
            row.operator("phrasebook.close_report", text="", icon="X", emboss=False)
            if len(session.report) <= MOST_LINES:
                lines(box, context, session.report)
            else:
                box.template_list("UI_UL_list", "phrasebook_report", session, "report", session, "report_line", rows=10)


def _keep_library_current(context: Any) -> None:
    """Another file or scene may name another library. Drawing only asks for it to be read, later and elsewhere."""
    global _library_shown
    if (wanted := f"{bpy.data.filepath}\n{settings_of(context.scene).library}") != _library_shown:
        _library_shown = wanted
        run_in_background(refresh_library)
        run_in_background(refresh_understanding)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _forget_library(*_: Any) -> None:
    global _library_shown
    _library_shown = None


def register() -> None:
    _forget_library()
    bpy.app.handlers.load_post.append(_forget_library)
    library_paths.register()


def unregister() -> None:
    library_paths.unregister()
    bpy.app.handlers.load_post.remove(_forget_library)


CLASSES = (PHRASEBOOK_PT_home,)
