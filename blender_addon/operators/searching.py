"""Listing motion: what matches a search, and what has no word yet."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ..jobs.library import ask_library
from ..jobs.motion import captured
from ..jobs.worker import Job, remote
from ..scene.armatures import require_armature
from ..scene.source import playing, selected_range
from ..state import session_of, settings_of
from ..ui.thumbnails import remember
from .base import JobOperator

# mypy: disable-error-code="valid-type"


def _listed(scene: bpy.types.Scene, items: Any, found: list[Any]) -> Job[None]:
    pictures = (
        [None] * len(found) if bpy.app.background else (yield from ask_library(scene, remote.Library.thumbnails, found))
    )
    items.clear()
    for one, picture in zip(found, pictures):
        item = items.add()
        item.name, item.start, item.end = one.clip, one.start, one.end
        item.thumbnail = "" if picture is None else remember(picture)


class PHRASEBOOK_OT_search(JobOperator):
    bl_idname = "phrasebook.search"
    bl_label = "Search"
    bl_description = "Find motion in the library, by words or by frames of the active action"

    words: StringProperty(
        name="Words", description="The moves to find; by default, what the panel asks for", options={"SKIP_SAVE"}
    )

    def job(self, context: Any) -> Job[str]:
        scene, search = context.scene, settings_of(context.scene).search
        query: Any = self.words or search.words
        if search.by == "FRAMES" and not self.words:
            source = playing(require_armature(context))
            query = yield from captured(source, scene, selected_range(source, scene))
        published = search.method == "PAPER"
        mirrored = search.mirrored and not published
        part: Any = "whole" if published else search.part
        nearest = yield from ask_library(
            scene, remote.Library.search, query, search.top, search.per_clip, mirrored, part, published, search.analogy
        )
        matches = [match for match in nearest if match.close]
        yield from _listed(scene, search.results, matches)
        for item, match in zip(search.results, matches):
            item.score, item.words, item.mirrored = match.score, match.words, match.mirrored
        search.result, search.asked = 0, query if isinstance(query, str) else ""
        search.remark = "" if matches else "Nothing in the library fits that."
        return search.remark or f"Found {len(matches)} result{'s' * (len(matches) > 1)}"


class PHRASEBOOK_OT_find_unnamed(JobOperator):
    bl_idname = "phrasebook.find_unnamed"
    bl_label = "Find What to Label"
    bl_description = "List the kinds of motion that have no word yet, the most common first"
    bl_options = set()  # noqa: RUF012

    def job(self, context: Any) -> Job[str]:
        kinds, session = (yield from ask_library(context.scene, remote.Library.unnamed)), session_of(context)
        yield from _listed(context.scene, session.kinds, kinds)
        for item, kind in zip(session.kinds, kinds):
            item.words = f"{kind.seconds:.0f} s in {kind.clips} clip{'s' * (kind.clips > 1)}"
        session.kind = 0
        return f"Found {len(kinds)} kinds of unnamed motion" if kinds else "All motion in the library has a word"


CLASSES = (PHRASEBOOK_OT_search, PHRASEBOOK_OT_find_unnamed)
