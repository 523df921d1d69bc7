"""What happens when the user changes a setting."""

from contextlib import suppress
from typing import Any

import bpy

from . import engine
from .jobs.background import run_in_background
from .jobs.library import refresh_library, refresh_spans, refresh_understanding
from .scene import rates, view
from .scene.armatures import active_armature
from .scene.groupings import holder_of


def capture_rate(settings: Any) -> float:
    context: Any = bpy.context
    holder = holder_of(active_armature(context))[0]
    return rates.capture_rate(holder) if holder else rates.scene_rate(context.scene)


def set_capture_rate(settings: Any, rate: float) -> None:
    if holder := holder_of(active_armature(bpy.context))[0]:
        with suppress(engine.PhrasebookError):  # a field has no way to report, and shows the old value again
            rates.note_rate(holder, rate=max(rate, 1) if rate else None)


def level_changed(settings: Any, context: Any) -> None:
    view.refresh(context, strips=False)


def detail_changed(settings: Any, context: Any) -> None:
    settings.level = "DETAIL"


def tracks_changed(settings: Any, context: Any) -> None:
    view.refresh(context)


def group_clicked(settings: Any, context: Any) -> None:
    if 0 <= settings.group < len(settings.groups):
        group, scene = settings.groups[settings.group], context.scene
        scene.use_preview_range = True
        scene.frame_preview_start, scene.frame_preview_end = group.start, max(group.end - 1, group.start)
        scene.frame_set(group.start)


def clip_chosen(session: Any, context: Any) -> None:
    session.spans.clear()
    run_in_background(refresh_spans)


def prompt_changed(settings: Any, context: Any) -> None:
    run_in_background(refresh_understanding)


def library_changed(settings: Any, context: Any) -> None:
    settings.search.results.clear()
    settings.search.remark, settings.search.doubtful = "", 0
    run_in_background(refresh_library)
    run_in_background(refresh_understanding)
