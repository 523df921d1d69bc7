"""One action for each group."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ..jobs.running import JobOperator
from ..jobs.steps import captured
from ..jobs.worker import Job, call
from ..scene.actions import Curves, curves_from, new_action
from ..scene.armatures import describe, require_armature
from ..scene.curves import curves_of, values_at
from ..scene.notes import write_notes
from ..scene.source import Source, playing, scene_rate
from ..scene.strips import stash
from . import needs
from .editing import shown

# mypy: disable-error-code="valid-type"

_OBJECT_CHANNELS = ("location", "rotation", "delta_location", "delta_rotation")


def _copied(source: Source) -> Job[Curves]:
    """Every channel of the action, bones and custom properties alike, at each of its rows."""
    curves: Curves = {}
    for curve in curves_of(source.action, source.slot) if source.action else ():
        if not (curve.mute or curve.is_empty):
            curves[curve.data_path, curve.array_index, curve.group.name if curve.group else ""] = values_at(
                curve, source.frames
            )
            yield 0, "Reading the action"
    return curves


class PHRASEBOOK_OT_split_into_actions(JobOperator):
    bl_idname = "phrasebook.split_into_actions"
    bl_label = "Split into Actions"
    bl_description = (
        "Make one action for each group of this level, stashed so that glTF and FBX export gives one clip each"
    )
    obstacle = staticmethod(needs.grouping)

    place: EnumProperty(
        name="Place",
        description="Where each action happens",
        items=(
            ("KEEP", "As in the Take", "Each action is where it was"),
            ("ORIGIN", "From the Origin", "Each action starts at the origin, facing forwards"),
            ("IN_PLACE", "In Place", "Each action stays at the origin"),
        ),
    )

    def ask(self, context: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def job(self, context: Any) -> Job[str]:
        scene, obj, (placed, level) = context.scene, require_armature(context), shown(context)
        source, made = playing(obj), list[bpy.types.Action]()
        baked = self.place != "KEEP" or source.layered
        curves = yield from _copied(source)
        motion = (yield from captured(source, scene)) if baked else None
        if self.place != "KEEP":  # the bones now do all the travelling
            curves = {key: values for key, values in curves.items() if not key[0].startswith(_OBJECT_CHANNELS)}
        groups, shift, armature = placed.tree.groups(level), source.row(placed.start), describe(obj)
        try:
            for number, group in enumerate(groups, 1):
                # Each ends on the frame that the next starts on, so that played in turn they are the take.
                rows = slice(
                    max(group.start + shift, motion.first_live_frame if motion else 0), max(group.end + shift + 1, 0)
                )
                if not range(source.rows)[rows]:
                    continue
                part = {key: values[rows] for key, values in curves.items()}
                if motion:
                    moved = (
                        motion[rows]
                        if self.place == "KEEP"
                        else (yield from call("at_origin", motion[rows], self.place == "IN_PLACE"))
                    )
                    posed = curves_from((yield from call("keys_for", armature, moved, motion.skeleton.names)))
                    replaced = {key[:2] for key in posed}
                    part = {key: values for key, values in part.items() if key[:2] not in replaced} | posed
                name = group.name or f"{source.holder.name} {number:02} {group.label}"
                made.append(
                    (yield from new_action(name, obj, part, 1, scene_rate(scene) / source.step, scene, made=True))
                )
                write_notes(made[-1], rate=placed.tree.fps)
        except BaseException:
            bpy.data.batch_remove(made)
            raise
        for action in made:
            stash(obj, action)
        return f"Made {len(made)} actions, each on a muted NLA track of its own"


CLASSES = (PHRASEBOOK_OT_split_into_actions,)
