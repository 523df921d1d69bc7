"""The way to the add-on's properties, and the lines of text that its panels show."""

from typing import Any

import bpy


def settings_of(scene: bpy.types.Scene | None) -> Any:
    return scene.phrasebook  # type: ignore[union-attr]


def session_of(context: bpy.types.Context) -> Any:
    return context.window_manager.phrasebook  # type: ignore[union-attr]


def kept_actions(obj: bpy.types.Object) -> Any:
    return obj.phrasebook_kept  # type: ignore[attr-defined]


def objects_of(action: bpy.types.Action) -> Any:
    return action.phrasebook_objects  # type: ignore[attr-defined]


def chosen_move(context: bpy.types.Context, count: int) -> int:
    """Its number, in a list of so many."""
    return max(min(int(session_of(context).moves_list.chosen), count - 1), 0)


def show_report(title: str, lines: list[str]) -> None:
    """In the panel, until the user closes it."""
    session = session_of(bpy.context)
    session.report_title = title
    list_lines(session.report, [(line, False) for line in lines])


def list_lines(items: Any, lines: list[tuple[str, bool]]) -> None:
    """Each with whether it is a problem."""
    items.clear()
    for text, is_problem in lines:
        item = items.add()
        item.name, item.is_problem = text, is_problem
