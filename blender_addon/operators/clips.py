"""Relabelling, renaming, removing and drawing the library's clips."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..jobs.library import ask_library, refresh_library
from ..jobs.worker import Job, remote
from ..state import session_of, settings_of
from . import needs
from .base import JobOperator
from .library import LibraryChange

# mypy: disable-error-code="valid-type"


class _ClipChange(LibraryChange):
    obstacle = staticmethod(needs.clip)

    def clip(self, context: Any) -> Any:
        return session_of(context).clips[session_of(context).clip]


class PHRASEBOOK_OT_relabel_clip(_ClipChange):
    bl_idname = "phrasebook.relabel_clip"
    bl_label = "Relabel"
    bl_description = "Change the words of the chosen clip"

    words: StringProperty(name="Words", description="What happens in it, in order")
    drop_timed: BoolProperty(
        name="Drop Timed Words",
        description="Also forget the words that were given for parts of it",
        options={"SKIP_SAVE"},
    )

    def ask(self, context: Any) -> Any:
        self.words = self.clip(context).words
        return context.window_manager.invoke_props_dialog(self)

    def change(self, context: Any) -> Job[None]:
        return ask_library(
            context.scene, remote.Library.relabel, self.clip(context).name, self.words, [] if self.drop_timed else None
        )


class PHRASEBOOK_OT_rename_clip(_ClipChange):
    bl_idname = "phrasebook.rename_clip"
    bl_label = "Rename"
    bl_description = "Change the name of the chosen clip"

    name: StringProperty(name="Name", description="The clip's new name")

    def ask(self, context: Any) -> Any:
        self.name = self.clip(context).name
        return context.window_manager.invoke_props_dialog(self)

    def change(self, context: Any) -> Job[None]:
        yield from ask_library(context.scene, remote.Library.rename, self.clip(context).name, self.name)
        settings_of(context.scene).search.results.clear()


class PHRASEBOOK_OT_remove_clip(_ClipChange):
    bl_idname = "phrasebook.remove_clip"
    bl_label = "Remove"
    bl_description = "Take the chosen clip out of the library. Its file stays where it is"

    def ask(self, context: Any) -> Any:
        return context.window_manager.invoke_props_dialog(
            self, title=f"Remove {self.clip(context).name}? Undo cannot bring it back.", confirm_text="Remove"
        )

    def change(self, context: Any) -> Job[None]:
        yield from ask_library(context.scene, remote.Library.remove, self.clip(context).name)
        settings_of(context.scene).search.results.clear()


class PHRASEBOOK_OT_draw_symbols(JobOperator):
    bl_idname = "phrasebook.draw_symbols"
    bl_label = "Draw Symbols"
    bl_description = (
        "Save a picture of what the library has learnt: its symbols, with their clusters and words, and the chosen "
        "clip's symbols along its time"
    )
    bl_options = set()  # noqa: RUF012
    browses = True

    filepath: StringProperty(name="File", description="An .svg file", subtype="FILE_PATH", default="symbols.svg")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.unless(session_of(context).trained or bpy.app.background, "Train the library first")

    def job(self, context: Any) -> Job[str]:
        session, path = session_of(context), Path(bpy.path.abspath(self.filepath)).absolute()
        if bpy.app.background:  # nothing has drawn the page, which is what keeps its list current
            yield from refresh_library(context.scene)
        clip = session.clips[session.clip].name if 0 <= session.clip < len(session.clips) else None
        yield from ask_library(context.scene, remote.Library.draw_symbols, str(path), clip)
        return f"Drew the symbols in {path}"


CLASSES = (PHRASEBOOK_OT_relabel_clip, PHRASEBOOK_OT_rename_clip, PHRASEBOOK_OT_remove_clip, PHRASEBOOK_OT_draw_symbols)
