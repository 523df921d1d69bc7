"""Labelling and judging a listed motion."""

from dataclasses import replace
from typing import Any

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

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
        span = engine.Span(item.words if item.guessed else words, item.start, item.end)
        yield from ask_library(context.scene, remote.Library.judge, item.name, span, self.accept, item.mirrored)
        for row in item.among(settings_of(context.scene).search.results):
            row.verdict, row.guessed = 1 if self.accept else -1, item.guessed and not self.accept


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
        scene, item = context.scene, needs.picked(context, self.unnamed)
        span = engine.Span(self.words, item.start, item.end)
        if item.guessed and not item.mirrored and self.words.strip():
            yield from ask_library(scene, remote.Library.correct, item.name, replace(span, word=item.words), self.words)
        else:
            yield from ask_library(scene, remote.Library.label, item.name, span)
        rows = session_of(context).kinds if self.unnamed else settings_of(context.scene).search.results
        for row in item.among(rows):
            row.words, row.verdict, row.guessed = self.words, 1, False


class PHRASEBOOK_OT_correct_word(LibraryChange):
    bl_idname = "phrasebook.correct_word"
    bl_label = "Correct"
    bl_description = "Settle a guess or a word of the chosen clip. Motion like it is guessed accordingly from now on"
    bl_property = "words"
    described_by = "verdict"

    words: StringProperty(name="Words", description="What really happens there", options={"SKIP_SAVE"})
    span: IntProperty(name="Word", description="Its number in the list, from 0", min=0, options={"HIDDEN"})
    verdict: EnumProperty(
        name="Verdict",
        description="What you say of the word",
        items=(
            ("OTHER", "Other", "Type what really happens there. Motion like it gets that word too"),
            ("RIGHT", "Right", "The guess is right: make it your own word"),
            ("WRONG", "Wrong", "The word is wrong. Motion like it loses that word too"),
        ),
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def ask(self, context: Any) -> Any:
        if self.verdict != "OTHER" or self.span >= len(spans := session_of(context).spans):
            return None
        self.words = spans[self.span].words
        return context.window_manager.invoke_props_dialog(self)

    def change(self, context: Any) -> Job[None]:
        item = needs.row_of(session_of(context).spans, self.span)
        words = {"OTHER": self.words, "RIGHT": item.words, "WRONG": ""}[self.verdict]
        guess = engine.Span(item.words, item.start, item.end)
        yield from ask_library(context.scene, remote.Library.correct, item.name, guess, words)


CLASSES = (PHRASEBOOK_OT_judge, PHRASEBOOK_OT_name_result, PHRASEBOOK_OT_correct_word)
