"""One action for each group."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from .. import engine
from ..engine import bridge
from ..jobs.motion import captured
from ..jobs.worker import Job, call, remote
from ..scene.actions import Curves, all_or_none, curves_from, new_action
from ..scene.armatures import describe, require_editable_armature
from ..scene.curves import curves_of
from ..scene.notes import write_notes
from ..scene.rates import scene_rate
from ..scene.sampling import read_curve
from ..scene.source import Source, playing
from ..scene.strips import stash
from . import needs
from .base import JobOperator
from .editing import shown

# mypy: disable-error-code="valid-type"


_OBJECT_CHANNELS = ("location", "rotation", "delta_location", "delta_rotation")


def _copied(source: Source, without: set[tuple[str, int]], object_moves: bool) -> Job[Curves]:
    """The action's channels, bones and custom properties alike, at each of its rows."""
    live = [c for c in curves_of(source.action, source.slot) if not (c.mute or c.is_empty)] if source.action else []
    curves: Curves = {}
    for path, index, group in [(c.data_path, c.array_index, c.group.name if c.group else "") for c in live]:
        if (path, index) not in without and (object_moves or not path.startswith(_OBJECT_CHANNELS)):
            curves[path, index, group] = read_curve(source, path, index, source.frames)
            yield 0, "Reading the action"
    return curves


def _posed(armature: "bridge.Armature", motion: "engine.Motion", place: str) -> Job[Curves]:
    if place != "KEEP":
        motion = yield from call(remote.at_origin, motion, place == "IN_PLACE")
    return curves_from((yield from call(remote.bridge.keys_for, armature, motion, motion.skeleton.names)))


def _names(take: str, tree: "engine.Grouping", level: "engine.Level") -> Job[list[str]]:
    """After Name This Take, such as Walk_01, numbered on from the file's actions. Otherwise as the user typed them."""
    groups = tree.groups(level)
    names = [group.name or f"{take} {number:02} {group.label}" for number, group in enumerate(groups, 1)]
    if not any(bridge.is_guess(edit.name) for edit in tree.edits):
        return names
    words = [bridge.without_mark(group.name) for group in groups if group.name]
    numbered = iter((yield from call(remote.clip_names, words, list(bpy.data.actions.keys()))))
    return [next(numbered) if group.name else name for group, name in zip(groups, names)]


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
        scene, obj, (placed, level) = context.scene, require_editable_armature(context), shown(context)
        source, armature = playing(obj), describe(obj)
        # Unless its own keys will do, the bones are keyed anew, and then they do all the travelling.
        motion = (yield from captured(source, scene)) if self.place != "KEEP" or source.layered else None
        posed = (yield from _posed(armature, motion[-1:], self.place)) if motion else {}
        copied = yield from _copied(source, {key[:2] for key in posed}, object_moves=self.place == "KEEP")
        shift, first = source.row(placed.start), motion.first_live_frame if motion else 0
        rate = scene_rate(scene) / source.step
        names = yield from _names(source.holder.name, placed.tree, level)
        with all_or_none() as made:
            for name, group in zip(names, placed.tree.groups(level)):
                # Each ends on the frame that the next starts on, so that played in turn they are the take.
                rows = slice(max(group.start + shift, first), max(group.end + shift + 1, 0))
                if not range(source.rows)[rows]:
                    continue
                curves = {key: values[rows] for key, values in copied.items()}
                curves |= (yield from _posed(armature, motion[rows], self.place)) if motion else {}
                made.append((yield from new_action(name, obj, curves, 1, rate, scene, made=True)))
                guessed_name = made[-1].name if bridge.is_guess(group.name) else None
                write_notes(made[-1], rate=placed.tree.fps, guessed_name=guessed_name)
            for action in made:
                stash(obj, action)
        return f"Made {len(made)} actions, each on a muted NLA track of its own"


CLASSES = (PHRASEBOOK_OT_split_into_actions,)
