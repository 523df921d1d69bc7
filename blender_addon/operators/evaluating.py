"""For research: exporting boundaries, scoring them against markers, and comparing two performances."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from .. import engine
from ..jobs.worker import Job, call, remote
from ..scene import view
from ..scene.armatures import all_armatures, require_armature
from ..scene.curves import live_strips, name_of, slots_in
from ..scene.groupings import OUT_OF_DATE, grouping_of, is_out_of_date
from ..scene.markers import users_markers
from ..scene.source import playing, sources_in_file
from ..state import settings_of, show_report
from . import needs
from .base import JobOperator, Operator
from .editing import shown
from .segmenting import just_segmented, segment_source

# mypy: disable-error-code="valid-type"


class PHRASEBOOK_OT_export_boundaries(JobOperator):
    bl_idname = "phrasebook.export_boundaries"
    bl_label = "Export Boundaries"
    bl_description = (
        "Write the boundaries of every segmented action, with level, seconds, strength and rules, "
        "to a .csv or .json file"
    )
    obstacle = staticmethod(needs.grouping)
    browses = True

    filepath: StringProperty(
        name="File", description="A .csv or .json file", subtype="FILE_PATH", default="boundaries.csv"
    )
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def job(self, context: Any) -> Job[str]:
        slots = [(action, slot) for action in bpy.data.actions for slot in slots_in(action)]
        holders: dict[str, tuple[bpy.types.ID, str]] = {name_of(*slot): slot for slot in slots}
        holders |= {f"{obj.name} strips": (obj, "") for obj in all_armatures() if live_strips(obj)}
        trees = {name: placed.tree for name, holder in holders.items() if (placed := grouping_of(*holder))}
        stale = [name for name, holder in holders.items() if is_out_of_date(*holder)]
        if not trees:
            raise engine.PhrasebookError(f"{OUT_OF_DATE}: press Segment.")
        yield from call(remote.write_boundaries, trees, str(Path(bpy.path.abspath(self.filepath)).absolute()))
        show_report("Out of date, and left out", stale)
        return f"Wrote the boundaries of {len(trees)} actions" + f", without {len(stale)} out of date" * bool(stale)


class PHRASEBOOK_OT_score(Operator):
    bl_idname = "phrasebook.score"
    bl_label = "Score Against My Markers"
    bl_description = "Give precision, recall and F for each level, taking your own timeline markers as the truth"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.grouping(context) or needs.unless(context.scene.timeline_markers[:], "Add your own markers first")

    def run(self, context: Any) -> None:
        (placed, _), take = shown(context), playing(require_armature(context)).holder
        rows = [placed.row(marker.frame) for marker in users_markers(context.scene, take)]
        marks = [row for row in rows if 0 < row < placed.tree.frames]
        if not marks:
            raise engine.PhrasebookError("None of your own markers for this take lies inside it: add some.")
        scores = engine.score_levels(placed.tree, marks)
        lines = [f"{str(s.level).title()}:  P {s.precision:.2f}  R {s.recall:.2f}  F {s.f:.2f}" for s in scores]
        show_report("Against your markers", lines)


class PHRASEBOOK_OT_compare(JobOperator):
    bl_idname = "phrasebook.compare"
    bl_label = "Compare"
    bl_description = (
        "Match this action's groups with the other performance's, and list where timing or grouping differs"
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        other = settings_of(context.scene).segment.other
        return needs.animation(context) or needs.unless(other, "Choose the other performance")

    def job(self, context: Any) -> Job[str]:
        scene, obj = context.scene, require_armature(context)
        other = settings_of(scene).segment.other
        in_file = sources_in_file([obj, *all_armatures()], leave_out_made=False)
        sources = [playing(obj), *(source for source in in_file if source.action == other)][:2]
        if len(sources) < 2:
            raise engine.PhrasebookError(f'No armature here has the bones of "{other.name}": choose another action.')
        motions = []
        for source in sources:
            motions.append((yield from segment_source(source, scene)))
        ours, theirs = map(just_segmented, sources)
        level = view.shown_level(scene, ours.tree)
        rows = yield from call(remote.compare, motions[0], motions[1], level, (ours.tree, theirs.tree))
        view.refresh(context)
        lines = [f"{ours.frame(r.first[0].start)} | {theirs.frame(r.second[0].start)}: {r.verdict}" for r in rows]
        show_report(f"Frame here | in {other.name}", lines)
        return f"{sum(row.verdict == 'same' for row in rows)} of {len(rows)} stretches are the same"


CLASSES = (PHRASEBOOK_OT_export_boundaries, PHRASEBOOK_OT_score, PHRASEBOOK_OT_compare)
