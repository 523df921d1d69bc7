"""Putting a listed motion on the armature."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import EnumProperty

from .. import engine
from ..jobs.library import ask_library
from ..jobs.motion import action_from
from ..jobs.worker import Job, call, remote
from ..scene import view
from ..scene.actions import all_or_none
from ..scene.armatures import require_editable_armature
from ..scene.notes import write_notes
from ..scene.poses import pose_at_playhead, read_rig
from ..scene.rates import scene_rate
from ..scene.strips import add_on_top, stash
from ..state import settings_of
from . import needs
from .base import JobOperator

# mypy: disable-error-code="valid-type"

_BLEND = 0.25  # seconds over which an inserted strip takes over


def carried_over(
    scene: bpy.types.Scene, item: Any, rig: "engine.Motion", after: "engine.Motion | None"
) -> Job["engine.Transferred"]:
    mirrored = item.mirrored
    motion = yield from ask_library(scene, remote.Library.motion, item.name, item.start, item.end)
    own = motion.skeleton.scale_to(rig.skeleton) and not mirrored
    made: engine.Transferred = yield from call(
        remote.transfer, motion, rig, None if own else scene_rate(scene), mirrored, after=after
    )
    return made


def _action_of(
    item: needs.Listed, obj: bpy.types.Object, made: "engine.Transferred", start: float, scene: bpy.types.Scene
) -> Job[bpy.types.Action]:
    name = item.name if item.words.casefold() in item.name.casefold() else f"{item.words} {item.name}"
    action = yield from action_from(name, obj, made, start, scene)
    if item.guessed:
        write_notes(action, guessed_name=action.name)
    return action


def _stashed_clips(scene: bpy.types.Scene, obj: bpy.types.Object, rig: "engine.Motion") -> Job[str]:
    results = settings_of(scene).search.results
    with all_or_none() as actions:
        for item in [needs.Listed.of(row) for row in [row for row in results if row.chosen] or results]:
            made = yield from carried_over(scene, item, rig, after=None)
            made = replace(made, motion=(yield from call(remote.at_origin, made.motion)))
            actions.append((yield from _action_of(item, obj, made, 1, scene)))
        for action in actions:
            stash(obj, action)
    return f"Made {len(actions)} clips"


class PHRASEBOOK_OT_insert(JobOperator):
    bl_idname = "phrasebook.insert"
    bl_label = "Insert"
    bl_description = "Put search results on the active armature"
    described_by = "to"

    to: EnumProperty(
        name="As",
        description="What to make of the result",
        items=(
            ("ACTION", "Action", "Make the result the armature's active action"),
            (
                "STRIP",
                "Strip",
                "Add the result as an NLA strip at the playhead, carrying on from where the character stands",
            ),
            ("CLIPS", "Clips", "Make an action of each ticked result, or of all, stashed for export"),
        ),
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.result(context) or needs.armature(context)

    def job(self, context: Any) -> Job[str]:
        scene, obj = context.scene, require_editable_armature(context)
        rig = yield from read_rig(obj, scene)
        if self.to == "CLIPS":
            return (yield from _stashed_clips(scene, obj, rig))
        item, as_strip = needs.picked(context), self.to == "STRIP"
        start = scene.frame_current if as_strip else scene.frame_start
        after = (yield from pose_at_playhead(obj, scene)) if as_strip else None
        action = yield from _action_of(item, obj, (yield from carried_over(scene, item, rig, after)), start, scene)
        if as_strip:
            add_on_top(obj, action, _BLEND * scene_rate(scene))
            view.make_room(context, action)
            view.refresh(context)
        else:
            view.present(context, obj, action)
        return f"Inserted {action.name}"


CLASSES = (PHRASEBOOK_OT_insert,)
