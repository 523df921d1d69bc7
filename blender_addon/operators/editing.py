"""Stepping through groups, and correcting them at the playhead."""

from dataclasses import replace
from typing import Any

from bpy.props import BoolProperty, IntProperty, StringProperty

from .. import engine
from ..engine import bridge
from ..scene import view
from ..scene.actions import activate
from ..scene.armatures import active_armature, require_armature, require_editable_armature
from ..scene.groupings import (
    OUT_OF_DATE,
    Placed,
    grouping_on,
    hand_to_strips,
    holder_of,
    keep_in_place,
    store_grouping,
    store_record,
)
from ..scene.source import active_action, playing
from ..scene.strips import add_track
from ..state import settings_of
from . import needs
from .base import Operator

# mypy: disable-error-code="valid-type"


def shown(context: Any) -> tuple[Placed, "engine.Level"]:
    placed = grouping_on(require_armature(context))
    if not placed:
        raise engine.PhrasebookError(f"{OUT_OF_DATE}: press Segment, which keeps your names and edits.")
    return placed, view.shown_level(context.scene, placed.tree)


def _nearest_boundary(placed: Placed, level: "engine.Level", frame: int) -> int:
    if (row := placed.boundary_at(frame, level)) is None:
        raise engine.PhrasebookError("This level has no boundary: split a group first.")
    return row


class _Edit(Operator):
    obstacle = staticmethod(needs.grouping)

    def edited(self, placed: Placed, level: "engine.Level", frame: int) -> "engine.Grouping":
        raise NotImplementedError

    def run(self, context: Any) -> None:
        placed, level = shown(context)
        tree = self.edited(placed, level, context.scene.frame_current)
        aside = placed.aside if tree.edits else ()
        store_grouping(playing(require_armature(context)), replace(placed, tree=tree, aside=aside))
        settings = settings_of(context.scene).segment
        if settings.level == "AUTO" and tree.coarsest != level and tree.edits:
            settings.level = level  # stay on the level that is being edited
        view.refresh(context)


class PHRASEBOOK_OT_split_group(_Edit):
    bl_idname = "phrasebook.split_group"
    bl_label = "Split"
    bl_description = "Split the group at the playhead"

    def edited(self, placed: Placed, level: "engine.Level", frame: int) -> "engine.Grouping":
        there = [row for row in placed.tree.boundaries("gesture") if placed.frame(row) == frame]
        return placed.tree.split(there[0] if there else placed.row(frame), level)


class PHRASEBOOK_OT_merge_groups(_Edit):
    bl_idname = "phrasebook.merge_groups"
    bl_label = "Merge"
    bl_description = "Join the two groups that meet nearest to the playhead"

    def edited(self, placed: Placed, level: "engine.Level", frame: int) -> "engine.Grouping":
        return placed.tree.merge(_nearest_boundary(placed, level, frame), level)


class PHRASEBOOK_OT_move_boundary(_Edit):
    bl_idname = "phrasebook.move_boundary"
    bl_label = "Move"
    bl_description = "Move the nearest boundary to the playhead"

    def edited(self, placed: Placed, level: "engine.Level", frame: int) -> "engine.Grouping":
        return placed.tree.move(_nearest_boundary(placed, level, frame), placed.row(frame), level)


class PHRASEBOOK_OT_name_group(_Edit):
    bl_idname = "phrasebook.name_group"
    bl_label = "Name"
    bl_description = "Name the group at the playhead. The name goes into the library with the action"
    bl_property = "name"

    name: StringProperty(name="Name", description="Left empty, the group gets its letter back")

    def invoke(self, context: Any, event: Any) -> Any:
        if not (placed := grouping_on(active_armature(context))):
            return self.execute(context)  # which says why not
        level = view.shown_level(context.scene, placed.tree)
        group = placed.tree.group_at(placed.row(context.scene.frame_current + 0.5), level)
        self.name = bridge.without_mark(group.name)
        return context.window_manager.invoke_props_dialog(self)

    def edited(self, placed: Placed, level: "engine.Level", frame: int) -> "engine.Grouping":
        return placed.tree.rename(placed.row(frame + 0.5), self.name, level)


class PHRASEBOOK_OT_accept_name(_Edit):
    bl_idname = "phrasebook.accept_name"
    bl_label = "Accept Name"
    bl_description = "This name is a guess. Click to make it your own, or press Name to correct it"

    group: IntProperty(name="Group", description="Its number in the list, from 0", min=0)

    def edited(self, placed: Placed, level: "engine.Level", frame: int) -> "engine.Grouping":
        if self.group >= len(groups := placed.tree.groups(level)):
            raise engine.PhrasebookError("There is no such group: choose one from the list.")
        return bridge.accept_guesses(placed.tree, groups[self.group].start)


class PHRASEBOOK_OT_discard_edits(_Edit):
    bl_idname = "phrasebook.discard_edits"
    bl_label = "Discard Edits"
    bl_description = "Go back to the groups as they were found, without your splits, merges, moves and names"

    def edited(self, placed: Placed, level: "engine.Level", frame: int) -> "engine.Grouping":
        return placed.tree.with_edits(())


class PHRASEBOOK_OT_clear_grouping(Operator):
    bl_idname = "phrasebook.clear_grouping"
    bl_label = "Clear"
    bl_description = "Remove this action's grouping, with its markers and strips"
    obstacle = staticmethod(needs.grouping)

    def run(self, context: Any) -> None:
        holder, slot = holder_of(require_armature(context))
        assert holder
        store_record(holder, slot, None)
        view.refresh(context)


class PHRASEBOOK_OT_keep_grouping(Operator):
    bl_idname = "phrasebook.keep_grouping"
    bl_label = "Keep as They Were"
    bl_description = "Use the groups again on the frames where they were, because the timing has not changed"
    obstacle = staticmethod(needs.grouping)

    def run(self, context: Any) -> None:
        if not grouping_on(obj := require_armature(context)):
            keep_in_place(playing(obj))
        if not grouping_on(obj):
            raise engine.PhrasebookError("There is no motion on the frames where the groups were: press Segment.")
        view.refresh(context)


class PHRASEBOOK_OT_step(Operator):
    bl_idname = "phrasebook.step"
    bl_label = "Step"
    bl_description = "Move the playhead to the next or the previous boundary"
    bl_options = set()  # noqa: RUF012
    obstacle = staticmethod(needs.grouping)

    back: BoolProperty(name="Back", description="To the previous one", options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        (placed, level), now = shown(context), context.scene.frame_current
        frames = [placed.frame(row) for row in (0, *placed.tree.boundaries(level))]
        ahead = [frame for frame in frames if (frame < now if self.back else frame > now)]
        context.scene.frame_set((max if self.back else min)(ahead, default=now))


class PHRASEBOOK_OT_edit_as_strips(Operator):
    bl_idname = "phrasebook.edit_as_strips"
    bl_label = "Edit as Strips"
    bl_description = "Play the action as a live NLA track of this level's groups, which is then yours to rearrange"
    obstacle = staticmethod(needs.grouping)

    def run(self, context: Any) -> None:
        obj, (placed, level) = require_editable_armature(context), shown(context)
        action, slot = active_action(obj), holder_of(obj)[1]
        if not action or not view.pieces(placed, level):
            raise engine.PhrasebookError("There is no action of several frames to make strips of: choose one.")
        add_track(obj, action, slot, action.name, view.pieces(placed, level), mute=False)
        activate(obj, None)
        obj.animation_data.use_nla = True  # type: ignore[union-attr]
        hand_to_strips(playing(obj), placed)
        view.refresh(context)


CLASSES = (
    PHRASEBOOK_OT_split_group,
    PHRASEBOOK_OT_merge_groups,
    PHRASEBOOK_OT_move_boundary,
    PHRASEBOOK_OT_name_group,
    PHRASEBOOK_OT_accept_name,
    PHRASEBOOK_OT_discard_edits,
    PHRASEBOOK_OT_clear_grouping,
    PHRASEBOOK_OT_keep_grouping,
    PHRASEBOOK_OT_step,
    PHRASEBOOK_OT_edit_as_strips,
)
