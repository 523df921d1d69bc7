"""The actions that can be a rig's clips for a game, and which of them are ticked."""

from dataclasses import dataclass

import bpy

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from ..state import settings_of
from .anchors import frame_range
from .armatures import pose_bones
from .curves import bone_of, curves_of, slot_of, slots_in
from .notes import read_notes
from .source import Source, active_action, source_of

_CURVES_TRIED = 24
_FITS = 0.8  # the share of an action's bones that the rig must have


@dataclass(frozen=True)
class Clip:
    source: Source
    action: bpy.types.Action
    first: float
    last: float
    step: float  # the scene's frames for each of its own

    @property
    def length(self) -> int:
        """In frames. One that ends between two is stretched by up to half of one, and so keeps its last pose."""
        return max(round((self.last - self.first) / self.step), 1)

    @property
    def frames(self) -> Array:
        return np.linspace(self.first, self.last, self.length + 1)

    @property
    def is_meant_to_loop(self) -> bool:
        return self.action.use_cyclic or bridge.says_loop(self.action.name)


def clip_of(obj: bpy.types.Object, action: bpy.types.Action, step: float = 1) -> Clip:
    slot = slot_for(obj, action)
    if slot is None or not (ends := frame_range(action, slot)):
        raise engine.PhrasebookError(f'"{action.name}" has no keys for the bones of "{obj.name}": choose other clips.')
    return Clip(source_of(obj, action, slot), action, *ends, step)


def slot_for(obj: bpy.types.Object, action: bpy.types.Action) -> str | None:
    """The slot that the rig plays or is named in, else any that fits it. Drawing asks, so few curves are tried."""
    played, bones = slot_of(obj) if action == active_action(obj) else None, pose_bones(obj)
    for slot in sorted(slots_in(action), key=lambda slot: (slot != played, slot[2:] != obj.name)):
        curves = curves_of(action, slot)
        tried = [bone for curve in curves[:: len(curves) // _CURVES_TRIED + 1] if (bone := bone_of(curve))]
        if tried and sum(bone in bones for bone in tried) >= _FITS * len(tried):
            return slot
    return None


def actions_for(obj: bpy.types.Object) -> list[bpy.types.Action]:
    return [action for action in bpy.data.actions if slot_for(obj, action) is not None]


def ticked_actions(obj: bpy.types.Object, scene: bpy.types.Scene) -> list[bpy.types.Action]:
    return [action for action in actions_for(obj) if is_ticked(action, scene)]


def is_ticked(action: bpy.types.Action, scene: bpy.types.Scene) -> bool:
    """Until the user says otherwise, those that Phrasebook made are, and the takes are not."""
    choice = next((its for its in settings_of(scene).game.choices if its.action == action), None)
    return bool(choice.ticked if choice else read_notes(action).get("made"))


def tick(action: bpy.types.Action, scene: bpy.types.Scene, ticked: bool) -> None:
    choices = settings_of(scene).game.choices
    for index in reversed([index for index, its in enumerate(choices) if its.action in (action, None)]):
        choices.remove(index)
    if ticked != is_ticked(action, scene):
        choice = choices.add()
        choice.action, choice.ticked = action, ticked
