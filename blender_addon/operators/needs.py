"""What operators need, and why they cannot run without it. Each reason is the tooltip of a greyed button."""

from typing import Any

from .. import engine
from ..scene.armatures import active_armature
from ..scene.groupings import grouping_on, holder_of
from ..state import session_of, settings_of


def armature(context: Any) -> str | None:
    return unless(active_armature(context), "Select an armature, or import a take")


def animation(context: Any) -> str | None:
    return armature(context) or unless(holder_of(active_armature(context))[0], "Give the armature an action first")


def grouping(context: Any) -> str | None:
    return animation(context) or unless(grouping_on(active_armature(context)), "Segment the action first")


def result(context: Any) -> str | None:
    search = settings_of(context.scene).search
    return unless(0 <= search.result < len(search.results), "Search first, and choose a result")


def unless(met: object, reason: str) -> str | None:
    return None if met else reason


def picked(context: Any, unnamed: bool = False) -> Any:
    """The chosen search result, or the chosen kind of unnamed motion."""
    search, session = settings_of(context.scene).search, session_of(context)
    items, index = (session.kinds, session.kind) if unnamed else (search.results, search.result)
    if not 0 <= index < len(items):
        raise engine.PhrasebookError("Nothing is chosen: choose a result first.")
    return items[index]
