"""The poses that new motion must suit: an armature's sample poses, and where it stands at the playhead."""

import bpy

from .. import engine
from ..arrays import np
from ..engine import bridge
from ..state import kept_actions
from .armatures import describe
from .curves import live_strips, slot_of
from .meshes import with_flesh
from .notes import read_notes
from .rates import scene_rate
from .sampling import Reading, present_pose, read_motion
from .source import active_action, playing, source_of


def read_rig(obj: bpy.types.Object, scene: bpy.types.Scene) -> Reading:
    """All that new motion must suit: the armature's bones, its own poses and its meshes."""
    return with_flesh((yield from _own_poses(obj, scene)), obj)


def _own_poses(obj: bpy.types.Object, scene: bpy.types.Scene) -> Reading:
    """Poses from the armature's own animation, which show how its limbs bend and where its floor is.

    Never from an action that Phrasebook made, or each result would depend on the one before.
    """
    action = active_action(obj)
    own = [(item.action, item.slot) for item in kept_actions(obj) if item.action]
    own += [(action, slot_of(obj))] if action and not read_notes(action).get("made") else []
    try:
        source = source_of(obj, *own[-1]) if own else playing(obj) if live_strips(obj) and not action else None
    except engine.PhrasebookError:  # an action with no keys shows nothing
        source = None
    if source is None:
        armature = describe(obj)
        return (armature.skeleton.at_rest() if action else present_pose(obj, armature)).with_own_sample_poses()
    sampled = yield from read_motion(source, scene_rate(scene), source.sample_frames)
    return bridge.sample_poses_from(sampled, source.rows)


def pose_at_playhead(obj: bpy.types.Object, scene: bpy.types.Scene) -> Reading:
    """The last moment up to the playhead, so that new motion can carry on at the same speed."""
    armature = describe(obj)
    now = present_pose(obj, armature)
    if not (active_action(obj) or live_strips(obj)):
        return now
    try:
        source = playing(obj)
    except engine.PhrasebookError:
        return now
    rate = scene_rate(scene)
    frames = scene.frame_current - np.arange(max(round(0.1 * rate), 1), -1, -1)
    lately = yield from read_motion(source, rate, frames, armature.world)
    posed_since = np.abs(np.abs((lately.rotations[-1] * now.rotations[0]).sum(1)) - 1).max() > 1e-3
    return now if posed_since and obj.visible_get() else lately
