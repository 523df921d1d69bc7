"""The Rig panel."""

from typing import Any

from ..engine import bridge
from ..scene.armatures import active_armature
from ..state import session_of
from .common import SubPanel, lines, paragraph


class PHRASEBOOK_PT_rig(SubPanel):
    bl_label = "Rig"

    def draw(self, context: Any) -> None:
        layout, session, obj = self.layout, session_of(context), active_armature(context)
        layout.operator("phrasebook.check_rig", icon="ARMATURE_DATA")
        if obj is None or obj.name != session.rig:
            paragraph(layout, context, "Most rigs need no set-up. Check yours to see or correct its bone map.")
            return
        lines(layout, context, session.rig_verdict)
        row = layout.row(align=True)
        for kind, text in (("SHOWN", "Confirm"), ("CREATURE", "Creature"), ("AUTOMATIC", "Reset")):
            row.operator("phrasebook.set_bone_map", text=text).to = kind
        column = layout.column(align=True)
        split, on_object = column.split(factor=0.4, align=True), session.root == bridge.OBJECT
        split.label(text="root")
        row = split.row(align=True)
        if on_object:
            row.label(text="The object")
        else:
            row.prop_search(session, "root", obj.data, "bones", text="")
        row.operator("phrasebook.set_bone_map", text="", icon="OBJECT_DATA", depress=on_object).to = "OBJECT"
        for role in session.roles:
            if session.fingers or not role.name[-1].isdigit():
                split = column.split(factor=0.4, align=True)
                split.label(text=role.name.replace("left_", "L ").replace("right_", "R ").replace("_", " "))
                split.prop_search(role, "bone", obj.data, "bones", text="")
        layout.prop(session, "fingers")


CLASSES = (PHRASEBOOK_PT_rig,)
