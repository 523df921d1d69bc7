"""Bringing motion into the scene: a BVH file, or the sample."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from .. import engine
from ..jobs.library import refresh_library
from ..jobs.worker import Job, call
from ..scene import view
from ..scene.actions import curves_from, new_action
from ..scene.armatures import describe
from ..scene.bone_maps import remembered_roles, user_folder
from ..scene.building import build_armature, remove_armature
from ..state import settings_of
from .base import JobOperator

# mypy: disable-error-code="valid-type"


_SAMPLE_TAKE = "walk jump wave run"


def _bring_in(context: Any, name: str, motion: "engine.Motion") -> Job[bpy.types.Object]:
    motion = motion.with_roles(remembered_roles(motion.skeleton))
    bones = yield from call("bones_for", motion[:1])
    obj, order = build_armature(context, name, motion.skeleton, bones)
    try:
        keys = yield from call("keys_for_built", motion, bones, describe(obj), order)
        action = yield from new_action(
            name, obj, curves_from(keys), context.scene.frame_start, motion.fps, context.scene
        )
    except BaseException:
        remove_armature(obj)
        raise
    view.present(context, obj, action)
    return obj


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
        motions = {}
        for path in [first.parent / file.name for file in self.files if file.name] or [first]:
            motions[path.stem] = yield from call("read_bvh", str(path))
        for name, motion in motions.items():
            yield from _bring_in(context, name, motion)
        return "; ".join(f"{name}: {len(motion)} frames at {motion.fps:g} fps" for name, motion in motions.items())


class PHRASEBOOK_OT_load_sample(JobOperator):
    bl_idname = "phrasebook.load_sample"
    bl_label = "Load the Sample"
    bl_description = (
        "Add a synthetic performer with a take to cut, and use a small library of its moves to search and generate from"
    )

    def job(self, context: Any) -> Job[str]:
        path, settings = str(user_folder() / "sample.phrasebook"), settings_of(context.scene)
        yield from call("add_sample", library=path)
        motion, _ = yield from call("synthetic_take", _SAMPLE_TAKE)
        yield from _bring_in(context, "Synthetic performer", motion)
        settings.library = path
        settings.search.words = settings.search.words or "jump"
        settings.generate.words = settings.generate.words or "run, wave, then jump twice"
        yield from refresh_library(context.scene)
        return "The sample is ready: press Segment, Search and Generate"


CLASSES = (PHRASEBOOK_OT_import_take, PHRASEBOOK_OT_load_sample)
