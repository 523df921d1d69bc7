"""What operators need, and why they cannot run without it. Each reason is the tooltip of a greyed button."""

from typing import Any, NamedTuple

from .. import engine
from ..scene.armatures import active_armature
from ..scene.cues import directed_armature
from ..scene.groupings import holder_of, stored_record
from ..scene.notes import read_notes
from ..scene.source import active_action
from ..state import session_of, settings_of


def armature(context: Any) -> str | None:
    return unless(active_armature(context), "Select an armature, or import a take")


def animation(context: Any) -> str | None:
    return armature(context) or unless(holder_of(active_armature(context))[0], "Give the armature an action first")


def grouping(context: Any) -> str | None:
    """Whether it is out of date is asked when the operator runs."""
    return animation(context) or unless(stored_record(*holder_of(active_armature(context))), "Segment the action first")


def generated(context: Any) -> str | None:
    return unless("generated" in read_notes(active_action(active_armature(context))), "Generate an action first")


def moves(context: Any) -> str | None:
    action = active_action(directed_armature(context))
    return unless("generated" in read_notes(action), "Generate an action first, and select its armature")


def result(context: Any) -> str | None:
    search = settings_of(context.scene).search
    return unless(0 <= search.result < len(search.results), "Search first, and choose a result")


def clip(context: Any) -> str | None:
    session = session_of(context)
    return unless(0 <= session.clip < len(session.clips), "Choose a clip in the list")


def unless(met: object, reason: str) -> str | None:
    return None if met else reason


def picked(context: Any, unnamed: bool = False) -> "Listed":
    """The chosen search result, or the chosen kind of unnamed motion."""
    search, session = settings_of(context.scene).search, session_of(context)
    items, index = (session.kinds, session.kind) if unnamed else (search.results, search.result)
    return row_of(items, index)


def row_of(items: Any, index: int) -> "Listed":
    if not 0 <= index < len(items):
        raise engine.PhrasebookError("Nothing is chosen: choose a result first.")
    return Listed.of(items[index])


class Listed(NamedTuple):
    """A copy of a list's row. The list may be emptied while a job runs, and touching its row would then crash."""

    name: str
    start: int
    end: int
    words: str
    mirrored: bool
    guessed: bool

    @classmethod
    def of(cls, item: Any) -> "Listed":
        return cls(*(getattr(item, name) for name in cls._fields))

    def among(self, items: Any) -> list[Any]:
        return [item for item in items if self.of(item) == self]
