"""Finding motion, looking at it, putting it on the armature, and teaching the library from it."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from .. import engine
from ..jobs.running import JobOperator
from ..jobs.steps import action_from, ask_library, captured
from ..jobs.worker import Job, call
from ..properties import session_of, settings_of
from ..scene import view
from ..scene.actions import activate, make_room, pose_at_playhead, rig_habits
from ..scene.armatures import describe, require_armature
from ..scene.posing import preview
from ..scene.source import playing, scene_rate, selected_range
from ..scene.strips import add_on_top, stash
from ..ui.thumbnails import remember
from . import needs
from .library import LibraryChange

# mypy: disable-error-code="valid-type"

_BLEND = 0.25  # seconds over which an inserted strip takes over


def _picked(context: Any, unnamed: bool = False) -> Any:
    search, session = settings_of(context.scene).search, session_of(context)
    items, index = (session.kinds, session.kind) if unnamed else (search.results, search.result)
    return items[index] if 0 <= index < len(items) else None


def _needs_result(context: Any) -> str | None:
    return None if _picked(context) else "Search first, and choose a result"


def _listed(scene: bpy.types.Scene, items: Any, found: list[Any]) -> Job[None]:
    pictures = [None] * len(found) if bpy.app.background else (yield from ask_library(scene, "thumbnails", found))
    items.clear()
    for one, picture in zip(found, pictures):
        item = items.add()
        item.name, item.start, item.end = one.clip, one.start, one.end
        item.thumbnail = "" if picture is None else remember(picture)


def _carried_over(
    scene: bpy.types.Scene, item: Any, rig: "engine.Motion", after: "engine.Motion | None"
) -> Job["engine.Transferred"]:
    mirrored = item.mirrored
    motion = yield from ask_library(scene, "motion", item.name, item.start, item.end)
    own = motion.skeleton.scale_to(rig.skeleton) and not mirrored
    made: engine.Transferred = yield from call(
        "transfer", motion, rig, None if own else scene_rate(scene), mirrored, after=after
    )
    return made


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
        matches = yield from ask_library(
            scene, "search", query, search.top, search.per_clip, search.mirrored, search.part
        )
        yield from _listed(scene, search.results, matches)
        for item, match in zip(search.results, matches):
            item.score, item.words, item.mirrored = match.score, match.words, match.mirrored
        search.result, search.asked = 0, query if isinstance(query, str) else ""
        search.remark = (
            ""
            if any(match.close for match in matches)
            else "Nothing in the library resembles that: these are only the nearest."
        )
        return search.remark or f"Found {len(matches)} results"


class PHRASEBOOK_OT_preview(JobOperator):
    bl_idname = "phrasebook.preview"
    bl_label = "Preview"
    bl_description = "Play it on the active armature, leaving no action or key behind. Esc stops it"
    bl_options = set()  # noqa: RUF012
    obstacle = staticmethod(needs.armature)
    yields = True

    unnamed: BoolProperty(
        name="Unnamed", description="Play the chosen unnamed kind, not the chosen result", options={"SKIP_SAVE"}
    )

    def job(self, context: Any) -> Job[None]:
        scene, obj, item = context.scene, require_armature(context), _picked(context, self.unnamed)
        if item is None:
            raise engine.PhrasebookError("Nothing is chosen: choose a result first.")
        name = item.name
        made = yield from _carried_over(
            scene, item, (yield from rig_habits(obj, scene)), (yield from pose_at_playhead(obj, scene))
        )
        yield from preview(
            obj, (yield from call("keys_for", describe(obj), made.motion, made.bones)), made.motion.fps, name
        )


class PHRASEBOOK_OT_insert(JobOperator):
    bl_idname = "phrasebook.insert"
    bl_label = "Insert"
    bl_description = "Put search results on the active armature"

    to: EnumProperty(
        name="As",
        description="What to make of the result",
        items=(
            ("ACTION", "Action", "Make the result the armature's active action"),
            (
                "STRIP",
                "Strip",
                "Add the result as an NLA strip at the playhead, carrying on from where the character stands",
            ),
            ("CLIPS", "Clips", "Make an action of each ticked result, or of all, stashed for export"),
        ),
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return _needs_result(context) or needs.armature(context)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return str(properties.bl_rna.properties["to"].enum_items[properties.to].description)

    def job(self, context: Any) -> Job[str]:
        scene, obj, results = context.scene, require_armature(context), settings_of(context.scene).search.results
        items = (
            ([item for item in results if item.chosen] or list(results)) if self.to == "CLIPS" else [_picked(context)]
        )
        rig = yield from rig_habits(obj, scene)
        after = (yield from pose_at_playhead(obj, scene)) if self.to == "STRIP" else None
        start = {"ACTION": scene.frame_start, "STRIP": scene.frame_current, "CLIPS": 1}[self.to]
        for item in items:
            name = f"{item.words} {item.name}".strip() if item.words not in item.name else item.name
            made = yield from _carried_over(scene, item, rig, after)
            if self.to == "CLIPS":
                made = engine.Transferred((yield from call("at_origin", made.motion)), made.bones)
            action = yield from action_from(name, obj, made, start, scene)
            if self.to == "CLIPS":
                stash(obj, action)
        if self.to == "ACTION":
            activate(obj, action)
        elif self.to == "STRIP":
            add_on_top(obj, action, _BLEND * scene_rate(scene))
        if self.to != "CLIPS":
            make_room(scene, action)
            view.refresh(context)
        return f"Made {len(items)} clips" if self.to == "CLIPS" else f"Inserted {action.name}"


class PHRASEBOOK_OT_judge(LibraryChange):
    bl_idname = "phrasebook.judge"
    bl_label = "Judge"
    bl_description = "Tell the library whether this result is what the words mean"

    accept: BoolProperty(name="Accept", description="Whether the result is right", default=True)

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return _needs_result(context) or (
            None
            if settings_of(context.scene).search.asked
            else "Only a search by words can be judged: name the result instead"
        )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Teach the library that this result is {'' if properties.accept else 'not '}what the words mean"

    def change(self, context: Any) -> Job[None]:
        item, words = _picked(context), settings_of(context.scene).search.asked
        span = engine.Span(words, item.start, item.end)
        yield from ask_library(context.scene, "judge", item.name, span, self.accept, item.mirrored)
        item.verdict = 1 if self.accept else -1


class PHRASEBOOK_OT_find_unnamed(JobOperator):
    bl_idname = "phrasebook.find_unnamed"
    bl_label = "Find What to Label"
    bl_description = "List the kinds of motion that have no word yet, the most common first"
    bl_options = set()  # noqa: RUF012

    def job(self, context: Any) -> Job[str]:
        kinds, session = (yield from ask_library(context.scene, "unnamed")), session_of(context)
        yield from _listed(context.scene, session.kinds, kinds)
        for item, kind in zip(session.kinds, kinds):
            item.words = f"{kind.seconds:.0f} s in {kind.clips} clip{'s' * (kind.clips > 1)}"
        session.kind = 0
        return (
            f"Found {len(kinds)} kinds of unnamed motion" if kinds else "Every kind of motion in the library has a word"
        )


class PHRASEBOOK_OT_name_result(LibraryChange):
    bl_idname = "phrasebook.name_result"
    bl_label = "Name"
    bl_description = "Give this motion a word. The library then finds all that is like it by that word"
    bl_property = "words"

    words: StringProperty(name="Words", description="What happens in it", options={"SKIP_SAVE"})
    unnamed: BoolProperty(
        name="Unnamed",
        description="Name the chosen unnamed kind, not the chosen result",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def ask(self, context: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def change(self, context: Any) -> Job[None]:
        if (item := _picked(context, self.unnamed)) is None:
            raise engine.PhrasebookError("Nothing is chosen: choose a result first.")
        yield from ask_library(context.scene, "label", item.name, engine.Span(self.words, item.start, item.end))
        item.words, item.verdict = self.words, 1


CLASSES = (
    PHRASEBOOK_OT_search,
    PHRASEBOOK_OT_preview,
    PHRASEBOOK_OT_insert,
    PHRASEBOOK_OT_judge,
    PHRASEBOOK_OT_find_unnamed,
    PHRASEBOOK_OT_name_result,
)
