"""A text field that completes the library's words."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.props import StringProperty

from ..state import session_of


def _completions(self: Any, context: bpy.types.Context, typed: str) -> Iterator[tuple[str, str]]:
    """What has been typed, and then the same with its last word finished."""
    head, space, last = typed.rpartition(" ")
    if typed:
        yield typed, ""
    session = session_of(context)
    for word, count in {item.name: item.count for item in (*session.moves, *session.vocabulary)}.items():
        if word.startswith(last.lower()) and word != last:
            yield f"{head}{space}{word}", str(count)


def words_field(description: str, **options: Any) -> Any:
    return StringProperty(
        name="Words", description=description, search=_completions, search_options={"SUGGESTION"}, **options
    )
