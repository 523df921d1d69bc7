"""Bringing motion into the scene: a BVH file, or the sample."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from ..engine import bridge
from ..jobs.library import refresh_library
from ..jobs.worker import Job, call, call_on_library, remote
from ..scene import view
from ..scene.actions import curves_from, new_action
from ..scene.bone_maps import all_bone_maps
from ..scene.building import build_armature, remove_armature
from ..scene.library_paths import library_of
from ..scene.user_files import sample_library
from ..state import settings_of, show_report
from .base import JobOperator, Operator

# mypy: disable-error-code="valid-type"


_SAMPLE_TAKE = "walk jump wave run"


def _bring_in(context: Any, name: str, new: "bridge.NewArmature") -> Job[None]:
    scene, (obj, bones) = context.scene, build_armature(context, name, new)
    try:
        action = yield from new_action(name, obj, curves_from(new.keys(bones)), scene.frame_start, new.fps, scene)
    except BaseException:
        remove_armature(obj)
        raise
    view.present(context, obj, action)


class PHRASEBOOK_OT_import_take(JobOperator):
    bl_idname = "phrasebook.import_take"
    bl_label = "Import Take"
    bl_description = (
        "Load a BVH file as an armature of human size that plays at its true speed, whatever the scene's rate"
    )
    browses = True

    filepath: StringProperty(name="File", description="The BVH file", subtype="FILE_PATH")
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: StringProperty(default="*.bvh", options={"HIDDEN"})

    def job(self, context: Any) -> Job[str]:
        first = Path(bpy.path.abspath(self.filepath)).absolute()
        takes = {}
        for path in [first.parent / file.name for file in self.files if file.name] or [first]:
            takes[path.stem] = yield from call(remote.bridge.new_armature, str(path), all_bone_maps())
        for name, new in takes.items():
            yield from _bring_in(context, name, new)
        return "; ".join(f"{name}: {len(new.numbered_keys)} frames at {new.fps:g} fps" for name, new in takes.items())


class PHRASEBOOK_OT_load_sample(JobOperator):
    bl_idname = "phrasebook.load_sample"
    bl_label = "Load the Sample"
    bl_description = (
        "Add a synthetic performer with a take to cut. If you have no library yet, use a small one of its moves "
        "to search and generate from"
    )

    def job(self, context: Any) -> Job[str]:
        scene, path = context.scene, str(sample_library())
        chosen = settings_of(scene).library
        has_library = chosen != path if chosen else bridge.holds_clips(library_of(scene))
        if not has_library:
            yield from call_on_library(path, {}, remote.add_sample)
        motion, _ = yield from call(remote.synthetic_take, _SAMPLE_TAKE)
        yield from _bring_in(context, "Synthetic performer", (yield from call(remote.bridge.new_armature, motion, {})))
        if has_library:
            show_report("Your library stays", ["For the sample's moves, press Use Sample Library on the Library page."])
            return "The sample take is ready. Search and Generate still use your library"
        yield from _use_sample_library(scene)
        return "The sample and its library are ready: press Segment, Search and Generate"


class PHRASEBOOK_OT_use_sample_library(JobOperator):
    bl_idname = "phrasebook.use_sample_library"
    bl_label = "Use Sample Library"
    bl_description = "Search and generate from the synthetic performer's moves, in place of this scene's library"

    def job(self, context: Any) -> Job[str]:
        yield from call_on_library(str(sample_library()), {}, remote.add_sample)
        yield from _use_sample_library(context.scene)
        return "This scene now uses the sample library"


class PHRASEBOOK_OT_use_own_library(Operator):
    bl_idname = "phrasebook.use_own_library"
    bl_label = "Use My Library"
    bl_description = "Leave the sample library, and use your own, which all your files share"

    def run(self, context: Any) -> None:
        settings_of(context.scene).library = ""


def _use_sample_library(scene: bpy.types.Scene) -> Job[None]:
    settings = settings_of(scene)
    settings.library = str(sample_library())
    settings.search.words = settings.search.words or "jump"
    settings.generate.words = settings.generate.words or "run, wave, then jump twice"
    yield from refresh_library(scene)


CLASSES = (
    PHRASEBOOK_OT_import_take,
    PHRASEBOOK_OT_load_sample,
    PHRASEBOOK_OT_use_sample_library,
    PHRASEBOOK_OT_use_own_library,
)
