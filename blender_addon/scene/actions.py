"""Making actions, and giving them to an armature without losing the one that it had."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import bpy

from .. import engine
from ..properties import kept_actions
from .armatures import describe
from .curves import bone_path, play, slot_of, write_curves
from .notes import read_notes, write_notes
from .sampling import Reading, present_pose, read_motion
from .source import active_action, live_strips, playing, scene_rate, source_of

if TYPE_CHECKING:
    from phrasebook.common import Array

Curves = dict[tuple[str, int, str], "Array"]
Making = Generator[tuple[float, str], None, bpy.types.Action]
_HABIT_POSES = 64


def curves_from(keys: "engine.Keys") -> Curves:
    return {
        (bone_path(bone, channel), index, bone): column
        for bone, channels in keys.channels.items()
        for channel, values in channels.items()
        for index, column in enumerate(values.T)
    }


def new_action(
    name: str, obj: bpy.types.Object, curves: Curves, start: float, rate: float, scene: bpy.types.Scene, **notes: Any
) -> Making:
    """Rows come `rate` a second, and play at that speed whatever the scene's rate. A cancelled job leaves no action."""
    import numpy as np

    action, step = bpy.data.actions.new(name), scene_rate(scene) / rate
    step = 1 if abs(step - 1) < 1e-6 else step
    try:
        for share in write_curves(action, obj.name, start + step * np.arange(len(next(iter(curves.values())))), curves):
            yield share, "Writing keys"
    except BaseException:
        bpy.data.actions.remove(action)
        raise
    action.use_fake_user = True
    write_notes(action, rate=rate, step=step, **notes)
    return action


def activate(obj: bpy.types.Object, action: bpy.types.Action | None) -> None:
    """Blender drops an action without a user on saving, so the armature keeps hold of the one that it had."""
    old, kept = active_action(obj), kept_actions(obj)
    if old and not read_notes(old).get("made"):
        if (
            index := next((n for n, item in enumerate(kept) if (item.action, item.slot) == (old, slot_of(obj))), None)
        ) is not None:
            kept.remove(index)
        item = kept.add()
        item.action, item.slot = old, slot_of(obj)
    play(obj.animation_data_create(), action)


def make_room(scene: bpy.types.Scene, action: bpy.types.Action) -> None:
    """So that all of it plays."""
    scene.frame_end = max(scene.frame_end, int(action.frame_range[1] + 0.999))


def rig_habits(obj: bpy.types.Object, scene: bpy.types.Scene) -> Reading:
    """Poses from the armature's own animation, which show how its limbs bend and where its floor is.

    Never from an action that Phrasebook made, or each result would depend on the one before.
    """
    import numpy as np

    action, armature = active_action(obj), describe(obj)
    own = [(item.action, item.slot) for item in kept_actions(obj) if item.action]
    own += [(action, slot_of(obj))] if action and not read_notes(action).get("made") else []
    try:
        source = source_of(obj, *own[-1]) if own else playing(obj) if live_strips(obj) and not action else None
    except engine.PhrasebookError:  # an action with no keys shows nothing
        source = None
    if source is None:
        return (armature.skeleton.at_rest() if action else present_pose(obj, armature)).with_own_habits()
    even = np.linspace(0, source.rows - 1, _HABIT_POSES).round()
    rows = np.unique(np.r_[np.arange(24), even].clip(max=source.rows - 1))
    motion = yield from read_motion(source, scene_rate(scene), source.start + source.step * rows)
    spread = np.flatnonzero((rows >= motion.first_live_frame) & np.isin(rows, even))
    return motion.picked(spread).with_own_habits(all_live=True)


def pose_at_playhead(obj: bpy.types.Object, scene: bpy.types.Scene) -> Reading:
    """The last moment up to the playhead, so that new motion can carry on at the same speed."""
    import numpy as np

    now = present_pose(obj, describe(obj))
    if not (active_action(obj) or live_strips(obj)):
        return now
    try:
        source = playing(obj)
    except engine.PhrasebookError:
        return now
    rate = scene_rate(scene)
    frames = scene.frame_current - np.arange(max(round(0.1 * rate), 1), -1, -1)
    lately = yield from read_motion(source, rate, frames, obj.matrix_world)
    posed_since = np.abs(np.abs((lately.rotations[-1] * now.rotations[0]).sum(1)) - 1).max() > 1e-3
    return now if posed_since and obj.visible_get() else lately
