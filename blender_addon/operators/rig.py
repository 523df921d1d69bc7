"""Showing and correcting the bone map."""

from typing import Any

from bpy.props import EnumProperty

from .. import engine
from ..engine import bridge
from ..jobs.worker import Job, call, remote
from ..scene.armatures import describe, require_armature
from ..scene.bone_maps import Roles, remember_roles
from ..scene.homes import can_travel
from ..scene.poses import read_rig
from ..state import list_lines, session_of
from . import needs
from .base import JobOperator

# mypy: disable-error-code="valid-type"


def _root_of(obj: Any, report: "engine.RigReport") -> str:
    return describe(obj).outer_root or report.root or ""


def _root_entry(obj: Any, shown: str, rig: "engine.Motion") -> Job[Roles]:
    """The map names the root only once the user has changed it. Rigify's own is no joint, and goes unnamed."""
    if shown == _root_of(obj, (yield from call(remote.inspect_rig, rig))):
        return {role: bone for role, bone in (rig.skeleton.roles or {}).items() if role == bridge.ROOT}
    if shown == bridge.OBJECT and not can_travel(obj):
        raise engine.PhrasebookError(
            f'"{obj.name}" has constraints, delta transforms or an uneven scale, so keys cannot make it travel: '
            "clear them, or choose a bone."
        )
    return {} if shown == bridge.ROOT and describe(obj).is_rigify else {bridge.ROOT: shown}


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
    session.root = _root_of(obj, report)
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
            (
                "OBJECT",
                "Object as Root",
                "Key the travel on the object, which is FBX's top bone, or stop doing so",
            ),
        ),
    )

    def job(self, context: Any) -> Job[str]:
        obj, session = require_armature(context), session_of(context)
        as_shown = self.to in ("SHOWN", "OBJECT")
        if as_shown and session.rig != obj.name:
            raise engine.PhrasebookError("The map that is shown is another armature's: press Check Rig first.")
        shown = {item.name: item.bone for item in session.roles if item.bone}
        root = session.root if self.to == "SHOWN" else "" if session.root == bridge.OBJECT else bridge.OBJECT
        rig = yield from read_rig(obj, context.scene)
        if as_shown:
            shown |= yield from _root_entry(obj, root, rig)
        roles = {"CREATURE": {}, "AUTOMATIC": None}.get(self.to, shown)
        yield from call(remote.inspect_rig, rig.with_roles(roles))  # refuses a map that cannot work
        remember_roles(obj, rig.skeleton.signature, roles)
        return (yield from refresh_rig(context))


CLASSES = (PHRASEBOOK_OT_check_rig, PHRASEBOOK_OT_set_bone_map)
