"""Showing and correcting the bone map."""

from typing import Any

from bpy.props import EnumProperty

from .. import engine
from ..engine import bridge
from ..jobs.worker import Job, call, remote
from ..scene.armatures import require_armature
from ..scene.bone_maps import remember_roles
from ..scene.poses import read_rig
from ..state import list_lines, session_of
from . import needs
from .base import JobOperator

# mypy: disable-error-code="valid-type"


def refresh_rig(context: Any) -> Job[str]:
    """Fills the Rig panel, and gives its first line."""
    obj, session = require_armature(context), session_of(context)
    session.rig = obj.name
    rig = yield from read_rig(obj, context.scene)
    report = yield from call(remote.inspect_rig, rig)
    origin = "found automatically" if rig.skeleton.roles is None else "as you set it"
    lines = [(f"A human, {origin}" if report.human else f"A creature with a body of its own, {origin}", False)]
    lines += [(f"In doubt, because {doubt}: check the map and confirm it", True) for doubt in report.doubts]
    lines += [(f"It does without: {', '.join(report.missing).replace('_', ' ')}", False)] * bool(report.missing)
    list_lines(session.rig_verdict, lines)
    session.roles.clear()
    for role in bridge.HUMAN_WITH_FINGERS.joints:
        item = session.roles.add()
        item.name, item.bone = role, report.roles.get(role, "")
    return lines[0][0]


class PHRASEBOOK_OT_check_rig(JobOperator):
    bl_idname = "phrasebook.check_rig"
    bl_label = "Check Rig"
    bl_description = "Show which bone is taken for which part of the body"
    obstacle = staticmethod(needs.armature)

    def job(self, context: Any) -> Job[str]:
        return refresh_rig(context)


class PHRASEBOOK_OT_set_bone_map(JobOperator):
    bl_idname = "phrasebook.set_bone_map"
    bl_label = "Set Bone Map"
    bl_description = "Remember a bone map for every clip on this skeleton"
    obstacle = staticmethod(needs.armature)
    described_by = "to"

    to: EnumProperty(
        name="To",
        description="The map to use",
        items=(
            ("SHOWN", "Confirm", "Use the map as it is shown, for every clip on this skeleton"),
            ("CREATURE", "Creature", "This is no human: give it a body of its own"),
            ("AUTOMATIC", "Reset", "Forget the correction, and find the map automatically"),
        ),
    )

    def job(self, context: Any) -> Job[str]:
        obj, session = require_armature(context), session_of(context)
        if self.to == "SHOWN" and session.rig != obj.name:
            raise engine.PhrasebookError("The map that is shown is another armature's: press Check Rig first.")
        shown = {item.name: item.bone for item in session.roles if item.bone}
        roles = {"SHOWN": shown, "CREATURE": {}, "AUTOMATIC": None}[self.to]
        rig = yield from read_rig(obj, context.scene)
        yield from call(remote.inspect_rig, rig.with_roles(roles))  # refuses a map that cannot work
        remember_roles(obj, rig.skeleton.signature, roles)
        return (yield from refresh_rig(context))


CLASSES = (PHRASEBOOK_OT_check_rig, PHRASEBOOK_OT_set_bone_map)
