"""Labelling and judging a listed motion."""

from typing import Any

from bpy.props import BoolProperty, StringProperty

from .. import engine
from ..jobs.library import ask_library
from ..jobs.worker import Job, remote
from ..state import session_of, settings_of
from . import needs
from .library import LibraryChange

# mypy: disable-error-code="valid-type"


class PHRASEBOOK_OT_judge(LibraryChange):
    bl_idname = "phrasebook.judge"
    bl_label = "Judge"
    bl_description = "Tell the library whether this result is what the words mean"

    accept: BoolProperty(name="Accept", description="Whether the result is right", default=True)

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        by_words = settings_of(context.scene).search.asked
        return needs.result(context) or needs.unless(by_words, "Only a search by words can be judged: name it instead")

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Teach the library that this result is {'' if properties.accept else 'not '}what the words mean"

    def change(self, context: Any) -> Job[None]:
        item, words = needs.picked(context), settings_of(context.scene).search.asked
        span = engine.Span(words, item.start, item.end)
        yield from ask_library(context.scene, remote.Library.judge, item.name, span, self.accept, item.mirrored)
        for row in item.among(settings_of(context.scene).search.results):
            row.verdict = 1 if self.accept else -1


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
        item = needs.picked(context, self.unnamed)
        yield from ask_library(
            context.scene, remote.Library.label, item.name, engine.Span(self.words, item.start, item.end)
        )
        rows = session_of(context).kinds if self.unnamed else settings_of(context.scene).search.results
        for row in item.among(rows):
            row.words, row.verdict = self.words, 1


CLASSES = (PHRASEBOOK_OT_judge, PHRASEBOOK_OT_name_result)
