"""Cutting actions and files, and naming the parts."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from .. import engine
from ..engine import bridge
from ..jobs.library import ask_library
from ..jobs.motion import captured, rate_remark
from ..jobs.worker import Job, call, remote
from ..scene import view
from ..scene.armatures import active_armature, all_armatures, describe, require_armature, selected_bones
from ..scene.groupings import (
    Placed,
    anchor_of_source,
    grouping_of,
    holder_of,
    store_analysis,
    store_grouping,
    stored_record,
)
from ..scene.library_paths import library_of
from ..scene.rates import capture_rate, note_rate, offered_rate
from ..scene.source import Source, playing, sources_in_file
from ..state import settings_of, show_report
from . import needs
from .base import JobOperator

# mypy: disable-error-code="valid-type"


def _method(scene: bpy.types.Scene) -> "engine.GroupingSettings":
    chosen = settings_of(scene).segment
    method, names = engine.PAPER, ["t0", "sigma", "w0", "alpha"]
    if chosen.method == "DEFAULT":
        method, names = engine.DEFAULT, [*names, "activity_penalty", "shortest_activity"]
    numbers = {name: round(getattr(chosen, name), 6) for name in names}
    return replace(method, priorities=tuple(chosen.priorities), **numbers)


def just_segmented(source: Source) -> Placed:
    if not (placed := grouping_of(source.holder, source.slot)):
        raise engine.PhrasebookError(f'"{source.holder.name}" was edited while it was being segmented: try again.')
    return placed


def segment_source(source: Source, scene: bpy.types.Scene) -> Job["engine.Motion"]:
    by_selection = settings_of(scene).segment.selected_bones
    bones = describe(source.obj).joints_of(selected_bones(source.obj)) if by_selection else None
    anchor = anchor_of_source(source)  # the user may edit the keys while the worker is at them
    motion = yield from captured(source, scene)
    store_analysis(source, (yield from call(remote.segment, motion, _method(scene), bones)), anchor)
    return motion


class PHRASEBOOK_OT_segment(JobOperator):
    bl_idname = "phrasebook.segment"
    bl_label = "Segment"
    bl_description = (
        "Cut the active action into activities, phrases and gestures. Its keys stay as they are, "
        "and your edits are kept"
    )
    obstacle = staticmethod(needs.animation)

    def job(self, context: Any) -> Job[str]:
        source = playing(require_armature(context))
        yield from segment_source(source, context.scene)
        view.refresh(context)
        placed = just_segmented(source)
        counts = [len(placed.tree.boundaries(level)) + 1 for level in engine.NAMED_LEVELS]
        return "Activities: {}, phrases: {}, gestures: {}.".format(*counts) + rate_remark(source)


class PHRASEBOOK_OT_accept_rate(JobOperator):
    bl_idname = "phrasebook.accept_rate"
    bl_label = "Use This Rate"
    bl_description = "Make this the action's capture rate, and segment it again if it has been segmented"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        holder = holder_of(active_armature(context))[0]
        return needs.unless(holder and offered_rate(holder), "No other capture rate is on offer")

    def job(self, context: Any) -> Job[str]:
        source = playing(require_armature(context))
        note_rate(source.holder, rate=offered_rate(source.holder))
        if stored_record(source.holder, source.slot):
            yield from segment_source(source, context.scene)
            view.refresh(context)
        return f"The capture rate is {capture_rate(source.holder):g} fps"


class PHRASEBOOK_OT_segment_all(JobOperator):
    bl_idname = "phrasebook.segment_all"
    bl_label = "Segment All Actions"
    bl_description = "Cut every action in this file that fits an armature"
    obstacle = staticmethod(needs.armature)

    def job(self, context: Any) -> Job[str]:
        sources, failures = sources_in_file([require_armature(context), *all_armatures()], leave_out_made=False), []
        for done, source in enumerate(sources):
            try:
                for step in segment_source(source, context.scene):
                    yield step and (done / len(sources), f"Segmenting {source.holder.name}")
            except engine.PhrasebookError as error:
                failures.append(f"{source.holder.name}: {error}")
        show_report("Not segmented", failures)
        view.refresh(context)
        return f"Segmented {len(sources) - len(failures)} of {len(sources)} actions"


class PHRASEBOOK_OT_segment_files(JobOperator):
    bl_idname = "phrasebook.segment_files"
    bl_label = "Segment a Folder"
    bl_description = (
        "Cut every BVH file in a folder, without importing any, and write all the boundaries to a new CSV file there"
    )
    browses = True

    directory: StringProperty(name="Folder", description="The folder of BVH files", subtype="DIR_PATH")

    def job(self, context: Any) -> Job[str]:
        folder = Path(bpy.path.abspath(self.directory)).absolute()
        trees, failures = yield from call(remote.segment_files, [str(folder)], _method(context.scene))
        names = (f"boundaries {number}.csv" if number > 1 else "boundaries.csv" for number in count(1))
        path = next(folder / name for name in names if not (folder / name).exists())
        trees = {str(Path(name).relative_to(folder)): tree for name, tree in trees.items()}
        yield from call(remote.write_boundaries, trees, str(path))
        show_report("Not segmented", failures)
        return f"Wrote the boundaries of {len(trees)} files to {path}"


class PHRASEBOOK_OT_name_take(JobOperator):
    bl_idname = "phrasebook.name_take"
    bl_label = "Name This Take"
    bl_description = "Guess the name of each move, with or without a library. What is unsure stays unnamed"
    obstacle = staticmethod(needs.animation)

    def job(self, context: Any) -> Job[str]:
        scene, source = context.scene, playing(require_armature(context))
        anchor, motion = anchor_of_source(source), (yield from captured(source, scene))
        if library_of(scene).exists():
            spans = yield from ask_library(scene, remote.Library.describe, motion)
        else:
            spans = yield from call(remote.describe, motion)
        placed = grouping_of(source.holder, source.slot)
        if not placed or (placed.start, placed.tree.frames) != (source.start, source.rows):
            store_analysis(source, (yield from call(remote.segment, motion, _method(scene))), anchor)
        placed = just_segmented(source)
        if (placed.start, placed.tree.frames) != (source.start, source.rows):
            raise engine.PhrasebookError(f'"{source.holder.name}" was edited while it was being named: try again.')
        store_grouping(source, replace(placed, tree=bridge.with_guesses(placed.tree, spans)), anchor)
        settings_of(scene).segment.level = "activity"
        view.refresh(context)
        words = ", ".join(dict.fromkeys(span.word for span in spans))
        return (f"Named: {words}." if words else "No move in this take is known.") + rate_remark(source)


CLASSES = (
    PHRASEBOOK_OT_segment,
    PHRASEBOOK_OT_accept_rate,
    PHRASEBOOK_OT_segment_all,
    PHRASEBOOK_OT_segment_files,
    PHRASEBOOK_OT_name_take,
)
