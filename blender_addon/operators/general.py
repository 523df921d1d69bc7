"""Cancelling a job, and closing a report."""

from typing import Any

import bpy

from ..jobs import background, running
from ..state import show_report


class PHRASEBOOK_OT_cancel(bpy.types.Operator):
    bl_idname = "phrasebook.cancel"
    bl_label = "Cancel"
    bl_description = "Stop the running job. Nothing is left half done"

    def execute(self, context: Any) -> set[Any]:
        running.cancel()
        background.cancel()
        return {"FINISHED"}


class PHRASEBOOK_OT_close_report(bpy.types.Operator):
    bl_idname = "phrasebook.close_report"
    bl_label = "Close"
    bl_description = "Close this report"

    def execute(self, context: Any) -> set[Any]:
        show_report("", [])
        return {"FINISHED"}


CLASSES = (PHRASEBOOK_OT_cancel, PHRASEBOOK_OT_close_report)
