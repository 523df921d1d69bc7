"""Making actions, and giving them to an armature without losing the one that it had."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from ..arrays import Array, np
from ..engine import bridge
from ..state import kept_actions
from .anchors import anchor_of
from .clips import slot_for
from .curves import bone_path, play, slot_of, slots_in, write_curves
from .notes import read_notes, write_notes
from .own_pose import note_own_pose
from .rates import scene_rate
from .source import active_action

Curves = dict[tuple[str, int, str], Array]
Making = Generator[tuple[float, str], None, bpy.types.Action]


def curves_from(keys: "bridge.Keys") -> Curves:
    names = [(bone_path(bone, channel), index, bone or "Object Transforms") for bone, channel, index in keys.curves]
    return dict(zip(names, keys.values))


def new_action(
    name: str, obj: bpy.types.Object, curves: Curves, start: float, rate: float, scene: bpy.types.Scene, **notes: Any
) -> Making:
    """Rows come `rate` a second, and play at that speed whatever the scene's rate. A cancelled job leaves no action."""
    step = scene_rate(scene) / rate
    step = 1 if abs(step - 1) < 1e-6 else step
    frames = start + step * np.arange(len(next(iter(curves.values()))))
    name = bridge.free_name(name, set(bpy.data.actions.keys())) if notes.get("made") else name
    with all_or_none() as actions:
        actions.append(action := bpy.data.actions.new(name))
        for share in write_curves(action, obj.name, frames, curves):
            yield share, "Writing keys"
    action.use_fake_user = True
    write_notes(action, rate=rate, step=step, anchor=anchor_of(action, slots_in(action)[0]), **notes)
    return action


@contextmanager
def all_or_none() -> Iterator[list[bpy.types.Action]]:
    """A list for new actions, which are removed again if the job fails or is cancelled."""
    actions: list[bpy.types.Action] = []
    try:
        yield actions
    except BaseException:
        remove_remaining(actions)
        raise


def remove_remaining(blocks: list[Any]) -> None:
    """The user may have deleted some while the job ran."""
    for block in blocks:
        with suppress(ReferenceError):
            _ = block.name  # raises for a deleted one, on which batch_remove would crash
            bpy.data.batch_remove([block])


def activate(obj: bpy.types.Object, action: bpy.types.Action | None) -> None:
    """Blender drops an action without a user on saving, so the armature keeps hold of the one that it had."""
    old, kept = active_action(obj), kept_actions(obj)
    if old and not read_notes(old).get("made"):
        held, latest = [(item.action, item.slot) for item in kept], (old, slot_of(obj))
        if held[-1:] != [latest]:  # the latest goes last
            if latest in held and not obj.override_library:  # an override cannot remove what its original has
                kept.remove(held.index(latest))
            item = kept.add()
            item.action, item.slot = latest
    if action and read_notes(action).get("made"):
        note_own_pose(obj, [action])
    play(obj.animation_data_create(), action, (action and slot_for(obj, action)) or "")
