"""Listing motion: what matches a search, and what has no word yet."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from .. import engine
from ..jobs.library import ask_library
from ..jobs.motion import captured
from ..jobs.worker import Job, remote
from ..scene.armatures import require_armature
from ..scene.cues import directed_armature
from ..scene.notes import read_notes
from ..scene.source import active_action, playing, selected_range
from ..state import chosen_move, session_of, settings_of
from ..ui.thumbnails import remember
from . import needs
from .base import JobOperator

# mypy: disable-error-code="valid-type"

_MOST_SHOWN = 50  # of one move, since each needs a picture


def _listed(scene: bpy.types.Scene, items: Any, found: list[Any]) -> Job[None]:
    pictures = (
        [None] * len(found) if bpy.app.background else (yield from ask_library(scene, remote.Library.thumbnails, found))
    )
    items.clear()
    for one, picture in zip(found, pictures):
        item = items.add()
        item.name, item.start, item.end = one.clip, one.start, one.end
        item.thumbnail = "" if picture is None else remember(picture)


def _search(scene: bpy.types.Scene, query: "str | engine.Motion", doubtful: bool, top: int, per_clip: int) -> Job[str]:
    """Lists real matches only. With `doubtful`, also unsure guesses, or what is only nearest to an example."""
    search = settings_of(scene).search
    published, text = search.method == "PAPER", query if isinstance(query, str) else ""
    mirrored = search.mirrored and not published
    part: Any = "whole" if published else search.part
    search.results.clear()  # so that a search which is refused does not seem to have found the last one's
    search.remark, search.doubtful = "", 0
    nearest = yield from ask_library(
        scene, remote.Library.search, query, top, per_clip, mirrored, part, published, search.analogy
    )
    caveats = (yield from ask_library(scene, remote.Library.caveats, text)) if text and not published else ()
    possible = [match for match in nearest if match.close or not text or (match.guessed and not match.missing)]
    matches = [match for match in possible if match.close or doubtful]
    yield from _listed(scene, search.results, matches)
    for item, match in zip(search.results, matches):
        item.score, item.words, item.mirrored, item.guessed = match.score, match.words, match.mirrored, match.guessed
    search.result, search.asked, search.doubtful = 0, text, len(possible) - len(matches)
    search.remark = " ".join([*([] if matches else [_nothing_fits(text, nearest)]), *caveats])
    return f"Found {len(matches)} result{'s' * (len(matches) != 1)}"


def _nothing_fits(text: str, nearest: list["engine.Match"]) -> str:
    asked = f'"{text.strip()}"' if text else "those frames"
    lacking = f": the nearest has no {' or '.join(nearest[0].missing)}" if nearest and nearest[0].missing else ""
    return f"Nothing in the library fits {asked}{lacking}."


class PHRASEBOOK_OT_search(JobOperator):
    bl_idname = "phrasebook.search"
    bl_label = "Search"
    bl_description = "Find motion in the library, by words or by frames of the active action"

    words: StringProperty(
        name="Words", description="The moves to find; by default, what the panel asks for", options={"SKIP_SAVE"}
    )
    doubtful: BoolProperty(
        name="Doubtful Too",
        description="Also list unsure guesses, or what is only nearest to the frames",
        options={"SKIP_SAVE"},
    )

    def job(self, context: Any) -> Job[str]:
        scene, search = context.scene, settings_of(context.scene).search
        query: Any = self.words or search.words
        if search.by == "FRAMES" and not self.words:
            source = playing(require_armature(context))
            query = yield from captured(source, scene, selected_range(source, scene))
        found = yield from _search(scene, query, self.doubtful, search.top, search.per_clip)
        self.warn_scripts([search.remark])
        return found


class PHRASEBOOK_OT_show_move(JobOperator):
    bl_idname = "phrasebook.show_move"
    bl_label = "Show"
    bl_description = "Show where the library has this move. One with a question mark is a guess, not your word"

    move: IntProperty(name="Move", description="Its number in the list, from 0", min=0)

    def job(self, context: Any) -> Job[str]:
        session, search = session_of(context), settings_of(context.scene).search
        if self.move >= len(session.moves):
            raise engine.PhrasebookError("There is no such move: choose one from the list.")
        move = session.moves[self.move]
        session.page, search.by, search.method, search.words = "SEARCH", "WORDS", "DEFAULT", move.name
        top = min(sum(other.count for other in session.moves if other.name == move.name), _MOST_SHOWN)
        return (yield from _search(context.scene, move.name, move.guessed, top, per_clip=top))


class PHRASEBOOK_OT_search_for_move(JobOperator):
    bl_idname = "phrasebook.search_for_move"
    bl_label = "Pin"
    bl_description = "Look through the library's performances of the chosen move, for one to pin it to"
    obstacle = staticmethod(needs.moves)

    def job(self, context: Any) -> Job[str]:
        made = read_notes(active_action(directed_armature(context)))["generated"]
        labels, search = made.get("labels", made["phrases"]), settings_of(context.scene).search
        session_of(context).page, search.by, search.method = "SEARCH", "WORDS", "DEFAULT"
        search.words = labels[chosen_move(context, len(labels))]
        return (yield from _search(context.scene, search.words, False, search.top, search.per_clip))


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


CLASSES = (PHRASEBOOK_OT_search, PHRASEBOOK_OT_show_move, PHRASEBOOK_OT_search_for_move, PHRASEBOOK_OT_find_unnamed)
