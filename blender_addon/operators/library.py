"""Filling and training the library."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from .. import engine
from ..engine import bridge
from ..jobs.library import add_to_library, ask_library, refresh_library, refresh_understanding
from ..jobs.motion import captured, rate_remark
from ..jobs.worker import Job, importer, remote
from ..scene import view
from ..scene.armatures import all_armatures, require_armature
from ..scene.groupings import grouping_of, store_grouping
from ..scene.markers import claim_markers, others_markers
from ..scene.source import playing, sources_in_file
from ..scene.takes import as_take, has_guessed_name, stale_words
from ..scene.user_files import starter_folder
from ..state import settings_of, show_report
from . import needs
from .base import JobOperator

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
        """Lists what failed, and gives the summary. If all failed, that is an error."""
        reasons = [reason for _, reason in intake.failed]
        all_failed = reasons and not (intake.added or intake.updated or intake.unchanged)
        show_report("Not added", reasons if not all_failed or len(reasons) > 1 else [])
        if all_failed:
            raise engine.PhrasebookError(reasons[0])
        self.warn_scripts(reasons)
        return intake.summary


class PHRASEBOOK_OT_add_action(LibraryChange):
    bl_idname = "phrasebook.add_action"
    bl_label = "Add Action"
    bl_description = (
        "Add the active action to the library, with the typed words or else its named groups, your markers or its name"
    )
    obstacle = staticmethod(needs.animation)

    words: StringProperty(name="Words", description="What happens in it, in order", options={"SKIP_SAVE"})
    accept_names: BoolProperty(
        name="Accept Names", description="Take the guesses of Name This Take as your own words", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        accepting = "Make the guessed names your own, and add the action to the library with all its names"
        return accepting if properties.accept_names else cls.bl_description

    def change(self, context: Any) -> Job[str]:
        scene, source = context.scene, playing(require_armature(context))
        motion = yield from captured(source, scene)
        if self.accept_names and (placed := grouping_of(source.holder, source.slot)):
            store_grouping(source, replace(placed, tree=bridge.accept_guesses(placed.tree)))
            view.refresh(context)
        take = as_take(source, motion, self.words or settings_of(scene).words, scene)
        if not (take.words or take.spans) and (reason := stale_words(source)):
            raise engine.PhrasebookError(reason)
        from_names = self.accept_names or not has_guessed_name(source)
        intake = yield from add_to_library(scene, remote.Library.add_takes, [take], bool(take.words), from_names)
        message = self.told(intake)
        settings_of(scene).words = ""  # or the next action would get these words too
        claim_markers(scene, source.holder)
        if not (take.words or take.spans) and others_markers(scene, source.holder):
            message += ". The markers are left from another take, and were not used"
        return f"{message}.{rate_remark(source)}"


class PHRASEBOOK_OT_add_all_actions(LibraryChange):
    bl_idname = "phrasebook.add_all_actions"
    bl_label = "Add All Actions"
    bl_description = (
        "Add every action in this file that fits an armature, with its named groups, its pose "
        "markers or its name as words"
    )

    def change(self, context: Any) -> Job[str]:
        takes, stale = [], []
        for source in sources_in_file(all_armatures()):
            take = as_take(source, (yield from captured(source, context.scene)))
            if not take.spans and (reason := stale_words(source)):
                stale.append((take.name, f"{take.name}: {reason}"))
            else:
                takes.append(take)
        if not takes:
            raise engine.PhrasebookError(
                stale[0][1] if stale else "This file has no action of an armature: import some first."
            )
        intake = yield from add_to_library(context.scene, remote.Library.add_takes, takes, from_names=True)
        return self.told(replace(intake, failed=[*intake.failed, *stale]))


class PHRASEBOOK_OT_add_folder(LibraryChange):
    bl_idname = "phrasebook.add_folder"
    bl_label = "Add Folder"
    bl_description = (
        "Add the BVH, FBX, glTF and .blend files of a folder and its subfolders. Words come from "
        "labels.csv, or else from names"
    )
    browses = True

    directory: StringProperty(name="Folder", description="The folder of takes", subtype="DIR_PATH")

    def change(self, context: Any) -> Job[str]:
        if not self.directory:
            raise engine.PhrasebookError("No folder was given: choose one.")
        folder = str(Path(bpy.path.abspath(self.directory)).absolute())
        return self.told(
            (yield from add_to_library(context.scene, remote.Library.add_folder, folder, importer=importer()))
        )


class PHRASEBOOK_OT_download_starter(LibraryChange):
    bl_idname = "phrasebook.download_starter"
    bl_label = "Download Starter Library"
    bl_description = (
        "Fetch clips of everyday moves from a public mirror of the CMU Graphics Lab Motion Capture Database "
        "(mocap.cs.cmu.edu, funded by NSF EIA-0196217), add them and train"
    )

    mirror: StringProperty(
        name="Mirror", description="Another address that has the same files", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.unless(bpy.app.online_access, "Allow online access first, in Preferences > System > Network")

    def change(self, context: Any) -> Job[str]:
        folder, mirror = str(starter_folder()), {"mirror": self.mirror} if self.mirror else {}
        intake = yield from add_to_library(context.scene, remote.download_starter, folder, **mirror)
        return f"{self.told(intake)}. Motion from the CMU Graphics Lab, mocap.cs.cmu.edu"


class PHRASEBOOK_OT_train(LibraryChange):
    bl_idname = "phrasebook.train"
    bl_label = "Train"
    bl_description = "Learn the library's gestures and words, so that it can generate"

    def change(self, context: Any) -> Job[str]:
        yield from ask_library(context.scene, remote.Library.train)
        return "The library is trained"


class PHRASEBOOK_OT_refresh_library(JobOperator):
    bl_idname = "phrasebook.refresh_library"
    bl_label = "Refresh"
    bl_description = "Read the library again, after another program has changed it"
    bl_options = set()  # noqa: RUF012

    def job(self, context: Any) -> Job[None]:
        return refresh_library(context.scene)


CLASSES = (
    PHRASEBOOK_OT_add_action,
    PHRASEBOOK_OT_add_all_actions,
    PHRASEBOOK_OT_add_folder,
    PHRASEBOOK_OT_download_starter,
    PHRASEBOOK_OT_train,
    PHRASEBOOK_OT_refresh_library,
)
