"""Analysing actions and files, and reporting on the result."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from .. import engine
from ..jobs.running import JobOperator, Operator
from ..jobs.steps import ask_library, captured, rate_remark, show_report
from ..jobs.worker import Job, call
from ..properties import settings_of
from ..scene import view
from ..scene.armatures import all_armatures, describe, pose_bones, require_armature
from ..scene.curves import slots_in
from ..scene.groupings import Placed, grouping_of, holder_of, store_analysis, store_grouping
from ..scene.markers import users_markers
from ..scene.source import Source, playing, sources_in_file
from . import needs

# mypy: disable-error-code="valid-type"


def _method(scene: bpy.types.Scene) -> "engine.GroupingSettings":
    from dataclasses import replace

    chosen = settings_of(scene).segment
    numbers = {name: round(getattr(chosen, name), 6) for name in ("t0", "sigma", "w0", "alpha")}
    return replace(
        engine.PAPER if chosen.method == "PAPER" else engine.DEFAULT, priorities=tuple(chosen.priorities), **numbers
    )


def _segment(source: Source, scene: bpy.types.Scene) -> Job["engine.Motion"]:
    bones = None
    if settings_of(scene).segment.selected_bones:
        selected = [
            pose.name for pose in pose_bones(source.obj) if (pose if hasattr(pose, "select") else pose.bone).select
        ]
        bones = describe(source.obj).joints_of(selected)
    motion = yield from captured(source, scene)
    store_analysis(source, (yield from call("segment", motion, _method(scene), bones)))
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
        yield from _segment(source, context.scene)
        view.refresh(context)
        placed = grouping_of(source.holder, source.slot)
        assert placed
        counts = [len(placed.tree.boundaries(level)) + 1 for level in engine.NAMED_LEVELS]
        return "Activities: {}, phrases: {}, gestures: {}.".format(*counts) + rate_remark(source)


class PHRASEBOOK_OT_segment_all(JobOperator):
    bl_idname = "phrasebook.segment_all"
    bl_label = "Segment All Actions"
    bl_description = "Cut every action in this file that fits an armature"
    obstacle = staticmethod(needs.armature)

    def job(self, context: Any) -> Job[str]:
        sources, failures = sources_in_file([require_armature(context), *all_armatures()], leave_out_made=False), []
        for done, source in enumerate(sources):
            try:
                for step in _segment(source, context.scene):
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

    directory: StringProperty(name="Folder", description="The folder of BVH files", subtype="DIR_PATH")

    def ask(self, context: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def job(self, context: Any) -> Job[str]:
        from itertools import count

        folder = Path(bpy.path.abspath(self.directory)).absolute()
        trees, failures = yield from call("segment_files", [str(folder)], _method(context.scene))
        path = next(path for n in count(1) if not (path := folder / f"boundaries{f' {n}' * (n > 1)}.csv").exists())
        yield from call(
            "write_boundaries", {str(Path(name).relative_to(folder)): tree for name, tree in trees.items()}, str(path)
        )
        show_report("Not segmented", failures)
        return f"Wrote the boundaries of {len(trees)} files to {path}"


class PHRASEBOOK_OT_export_boundaries(JobOperator):
    bl_idname = "phrasebook.export_boundaries"
    bl_label = "Export Boundaries"
    bl_description = (
        "Write the boundaries of every segmented action, with level, seconds, strength and rules, "
        "to a .csv or .json file"
    )
    obstacle = staticmethod(needs.grouping)

    filepath: StringProperty(
        name="File", description="A .csv or .json file", subtype="FILE_PATH", default="boundaries.csv"
    )
    check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    def ask(self, context: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def job(self, context: Any) -> Job[str]:
        holders = [
            (action, slot, len(slots_in(action)) > 1) for action in bpy.data.actions for slot in slots_in(action)
        ]
        found = {
            f"{holder.name}{f' {slot[2:]}' * several}": grouping_of(holder, slot) for holder, slot, several in holders
        }
        found |= {f"{obj.name} strips": grouping_of(obj, "") for obj in all_armatures()}
        trees = {name: placed.tree for name, placed in found.items() if placed}
        yield from call("write_boundaries", trees, str(Path(bpy.path.abspath(self.filepath)).absolute()))
        return f"Wrote the boundaries of {len(trees)} actions"


class PHRASEBOOK_OT_score(Operator):
    bl_idname = "phrasebook.score"
    bl_label = "Score Against My Markers"
    bl_description = "Give precision, recall and F for each level, taking your own timeline markers as the truth"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.grouping(context) or (
            None if len(context.scene.timeline_markers) else "Add markers of your own first"
        )

    def run(self, context: Any) -> None:
        placed = grouping_of(*holder_of(require_armature(context)))
        assert placed
        marks = [
            row for marker in users_markers(context.scene) if 0 < (row := placed.row(marker.frame)) < placed.tree.frames
        ]
        if not marks:
            raise engine.PhrasebookError("None of your own markers lies inside the action: add some.")
        scores = engine.score_levels(placed.tree, marks)
        show_report(
            "Against your markers",
            [f"{str(s.level).title()}:  P {s.precision:.2f}  R {s.recall:.2f}  F {s.f:.2f}" for s in scores],
        )


class PHRASEBOOK_OT_compare(JobOperator):
    bl_idname = "phrasebook.compare"
    bl_label = "Compare"
    bl_description = (
        "Match this action's groups with the other performance's, and list where timing or grouping differs"
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.animation(context) or (
            None if settings_of(context.scene).segment.other else "Choose the other performance"
        )

    def job(self, context: Any) -> Job[str]:
        scene, obj = context.scene, require_armature(context)
        other = settings_of(scene).segment.other
        sources = [
            playing(obj),
            *(s for s in sources_in_file([obj, *all_armatures()], leave_out_made=False) if s.action == other),
        ][:2]
        if len(sources) < 2:
            raise engine.PhrasebookError(f'No armature here has the bones of "{other.name}": choose another action.')
        motions = []
        for source in sources:
            motions.append((yield from _segment(source, scene)))
        ours, theirs = (placed for source in sources if (placed := grouping_of(source.holder, source.slot)))
        rows = yield from call("compare", *motions, view.shown_level(scene, ours.tree), (ours.tree, theirs.tree))
        view.refresh(context)
        lines = [f"{ours.frame(r.first[0].start)} | {theirs.frame(r.second[0].start)}: {r.verdict}" for r in rows]
        show_report(f"Frame here | in {other.name}", lines)
        return f"{sum(row.verdict == 'same' for row in rows)} of {len(rows)} stretches are the same"


class PHRASEBOOK_OT_name_take(JobOperator):
    bl_idname = "phrasebook.name_take"
    bl_label = "Name This Take"
    bl_description = "Put the library's words on the markers and strips. Motion that it does not know stays unnamed"
    obstacle = staticmethod(needs.animation)

    def job(self, context: Any) -> Job[str]:
        scene, source = context.scene, playing(require_armature(context))
        motion = yield from captured(source, scene)
        spans = yield from ask_library(scene, "describe", motion)
        placed = grouping_of(source.holder, source.slot)
        if not placed or (placed.start, placed.tree.frames) != (source.start, source.rows):
            store_analysis(source, (yield from call("segment", motion, _method(scene))))
            placed = grouping_of(source.holder, source.slot)
        assert placed
        store_grouping(source.holder, source.slot, Placed(placed.tree.with_words(spans), placed.start, placed.step))
        settings_of(scene).segment.level = "activity"
        view.refresh(context)
        return (
            f"Named: {', '.join(span.word for span in spans)}"
            if spans
            else "The library has no word for any of this take"
        )


CLASSES = (
    PHRASEBOOK_OT_segment, PHRASEBOOK_OT_segment_all, PHRASEBOOK_OT_segment_files, PHRASEBOOK_OT_export_boundaries,
    PHRASEBOOK_OT_score, PHRASEBOOK_OT_compare, PHRASEBOOK_OT_name_take,
)  # fmt: skip
