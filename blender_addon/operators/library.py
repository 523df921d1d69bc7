"""Filling, training and tidying the library."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from .. import engine
from ..jobs.running import JobOperator
from ..jobs.steps import (
    ask_library,
    captured,
    library_path,
    rate_remark,
    refresh_library,
    refresh_understanding,
    show_report,
)
from ..jobs.worker import Job, call, importer
from ..properties import session_of, settings_of
from ..scene.armatures import all_armatures, require_armature
from ..scene.bone_maps import user_folder
from ..scene.source import playing, sources_in_file
from ..scene.takes import as_take
from . import needs

# mypy: disable-error-code="valid-type"


class LibraryChange(JobOperator):
    """Blender's undo cannot take back a change to the library's file, so these make no undo step."""

    bl_options = set()  # noqa: RUF012

    def change(self, context: Any) -> Job[str | None]:
        raise NotImplementedError

    def job(self, context: Any) -> Job[str | None]:
        message = yield from self.change(context)
        yield from refresh_library(context.scene)
        if not bpy.app.background:
            yield from refresh_understanding(context.scene)
        return message

    def told(self, intake: "engine.Intake") -> str:
        reasons = [reason for _, reason in intake.failed]
        show_report("Not added", reasons)
        if reasons and not (intake.added or intake.updated or intake.unchanged):
            raise engine.PhrasebookError(reasons[0])
        for reason in reasons:
            self.report({"WARNING"}, reason)
        return intake.summary


class PHRASEBOOK_OT_add_action(LibraryChange):
    bl_idname = "phrasebook.add_action"
    bl_label = "Add Action"
    bl_description = (
        "Add the active action to the library, with the typed words or else its named groups, your markers or its name"
    )
    obstacle = staticmethod(needs.animation)

    words: StringProperty(name="Words", description="What happens in it, in order", options={"SKIP_SAVE"})

    def change(self, context: Any) -> Job[str]:
        scene, source = context.scene, playing(require_armature(context))
        take = as_take(source, (yield from captured(source, scene)), self.words or settings_of(scene).words, scene)
        intake = yield from ask_library(scene, "add_takes", [take], overwrite_labels=bool(take.words), from_names=True)
        message = self.told(intake)
        settings_of(scene).words = ""  # or the next action would get these words too
        return f"{message}.{rate_remark(source)}"


class PHRASEBOOK_OT_add_all_actions(LibraryChange):
    bl_idname = "phrasebook.add_all_actions"
    bl_label = "Add All Actions"
    bl_description = (
        "Add every action in this file that fits an armature, with its named groups, its pose "
        "markers or its name as words"
    )

    def change(self, context: Any) -> Job[str]:
        takes = []
        for source in sources_in_file(all_armatures()):
            takes.append(as_take(source, (yield from captured(source, context.scene))))
        if not takes:
            raise engine.PhrasebookError("This file has no action of an armature: import some first.")
        return self.told((yield from ask_library(context.scene, "add_takes", takes, from_names=True)))


class PHRASEBOOK_OT_add_folder(LibraryChange):
    bl_idname = "phrasebook.add_folder"
    bl_label = "Add Folder"
    bl_description = (
        "Add the BVH, FBX, glTF and .blend files of a folder and its subfolders. Words come from "
        "labels.csv, or else from names"
    )

    directory: StringProperty(name="Folder", description="The folder of takes", subtype="DIR_PATH")

    def ask(self, context: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def change(self, context: Any) -> Job[str]:
        if not self.directory:
            raise engine.PhrasebookError("No folder was given: choose one.")
        folder = str(Path(bpy.path.abspath(self.directory)).absolute())
        return self.told((yield from ask_library(context.scene, "add_folder", folder, importer=importer())))


class PHRASEBOOK_OT_download_starter(LibraryChange):
    bl_idname = "phrasebook.download_starter"
    bl_label = "Download Starter Library"
    bl_description = (
        "Fetch about 160 clips of everyday moves from a public mirror of the CMU Graphics Lab Motion Capture Database "
        "(mocap.cs.cmu.edu, funded by NSF EIA-0196217), add them and train"
    )

    mirror: StringProperty(
        name="Mirror", description="Another address that has the same files", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return None if bpy.app.online_access else "Allow online access first, in Preferences > System > Network"

    def change(self, context: Any) -> Job[str]:
        arguments = [str(user_folder() / "CMU starter"), *filter(None, [self.mirror])]
        intake = yield from call("download_starter", *arguments, library=library_path(context.scene, must_exist=False))
        return f"{self.told(intake)}. Motion from the CMU Graphics Lab, mocap.cs.cmu.edu"


class PHRASEBOOK_OT_train(LibraryChange):
    bl_idname = "phrasebook.train"
    bl_label = "Train"
    bl_description = "Learn the library's gestures and words, so that it can search and generate"

    def change(self, context: Any) -> Job[str]:
        yield from ask_library(context.scene, "train")
        return "The library is trained"


class PHRASEBOOK_OT_refresh_library(JobOperator):
    bl_idname = "phrasebook.refresh_library"
    bl_label = "Refresh"
    bl_description = "Read the library again, after another program has changed it"
    bl_options = set()  # noqa: RUF012

    def job(self, context: Any) -> Job[None]:
        return refresh_library(context.scene)


class _ClipChange(LibraryChange):
    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        session = session_of(context)
        return None if 0 <= session.clip < len(session.clips) else "Choose a clip in the list"

    def clip(self, context: Any) -> Any:
        return session_of(context).clips[session_of(context).clip]


class PHRASEBOOK_OT_relabel_clip(_ClipChange):
    bl_idname = "phrasebook.relabel_clip"
    bl_label = "Relabel"
    bl_description = "Change the words of the chosen clip"

    words: StringProperty(name="Words", description="What happens in it, in order")
    drop_timed: bpy.props.BoolProperty(
        name="Drop Timed Words",
        description="Also forget the words that were given for parts of it",
        options={"SKIP_SAVE"},
    )

    def ask(self, context: Any) -> Any:
        self.words = self.clip(context).words
        return context.window_manager.invoke_props_dialog(self)

    def change(self, context: Any) -> Job[None]:
        return ask_library(
            context.scene, "relabel", self.clip(context).name, self.words, [] if self.drop_timed else None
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
        yield from ask_library(context.scene, "rename", self.clip(context).name, self.name)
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
        yield from ask_library(context.scene, "remove", self.clip(context).name)
        settings_of(context.scene).search.results.clear()


CLASSES = (
    PHRASEBOOK_OT_add_action, PHRASEBOOK_OT_add_all_actions, PHRASEBOOK_OT_add_folder, PHRASEBOOK_OT_download_starter,
    PHRASEBOOK_OT_train, PHRASEBOOK_OT_refresh_library, PHRASEBOOK_OT_relabel_clip, PHRASEBOOK_OT_rename_clip,
    PHRASEBOOK_OT_remove_clip,
)  # fmt: skip
