"""Changing the moves of a generated action. Each change is performed at once, in the same action."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from .. import engine
from ..jobs.shots import frames_made, revise
from ..jobs.worker import Job
from ..scene.armatures import active_armature, require_editable_armature
from ..scene.cues import cues_of, directed_armature, moves_of, set_locked
from ..scene.props import with_names
from ..scene.rates import scene_rate
from ..scene.source import active_action, playing
from ..state import chosen_move, session_of
from . import needs
from .base import JobOperator, Operator, seed_or_new

# mypy: disable-error-code="valid-type"

Cues = list["engine.Cue"]
_ONCE: set[Any] = {"SKIP_SAVE"}


def _move_field() -> Any:
    description = "Its number, from 0; by default, the one that is chosen in the list"
    return IntProperty(name="Move", description=description, default=-1, options={"SKIP_SAVE", "HIDDEN"})


def _seed_field() -> Any:
    return IntProperty(name="Seed", description="By default, a new one", default=-1, options={"SKIP_SAVE", "HIDDEN"})


def _character(context: Any) -> bpy.types.Object:
    obj = directed_armature(context)
    if obj is None or obj == active_armature(context):
        return require_editable_armature(context)
    if obj.mode == "EDIT" or (obj.animation_data and obj.animation_data.use_tweak_mode):
        raise engine.PhrasebookError(f'"{obj.name}" is being edited or tweaked: leave that mode first.')
    return obj


def _number(context: Any, given: int, count: int) -> int:
    if given >= count:
        raise engine.PhrasebookError(f"There is no move {given} in an action of {count}: count from 0.")
    return chosen_move(context, count) if given < 0 else given


def _unlocked(cue: "engine.Cue") -> "engine.Cue":
    if cue.locked:
        raise engine.PhrasebookError(f'"{cue.words}" is locked: unlock it first.')
    return cue


class _Revising(JobOperator):
    obstacle = staticmethod(needs.moves)

    def change(self, context: Any, cues: Cues, number: int) -> int:
        """Changes the list, and gives the number of the move that is then the chosen one."""
        return number

    def job(self, context: Any) -> Job[str]:
        obj = _character(context)
        action = active_action(obj)
        assert action
        cues = cues_of(action)
        chosen = self.change(context, cues, _number(context, getattr(self, "move", -1), len(cues)))
        made = yield from revise(context, obj, cues)
        session_of(context).moves_list.chosen = chosen
        self.warn_scripts(made.notes)
        return f'Updated "{action.name}"'


class PHRASEBOOK_OT_update(_Revising):
    bl_idname = "phrasebook.update"
    bl_label = "Update"
    bl_description = "Bring the action to its marks as they stand now. Only the moves that must change do"


class PHRASEBOOK_OT_change_move(_Revising):
    bl_idname = "phrasebook.change_move"
    bl_label = "Change Move"
    bl_description = "Ask for something else of one move. What is not given stays as it is"

    move: _move_field()
    words: StringProperty(name="Words", description="What to perform in its place", options=_ONCE)
    mark: StringProperty(name="Mark", description="The object at which it ends; empty for none", options=_ONCE)
    faces_as_mark: BoolProperty(name="Face as the Mark Does", description="End facing as it does", options=_ONCE)
    length: IntProperty(name="Length", description="In frames; 0 leaves it free", min=0, options=_ONCE)
    arrives: IntProperty(name="Arrives", description="The frame on which it ends; 0 leaves it free", options=_ONCE)

    def change(self, context: Any, cues: Cues, number: int) -> int:
        cue, given, rate = _unlocked(cues[number]), self.properties.is_property_set, scene_rate(context.scene)
        if given("words") and self.words != cue.words:
            if not self.words.strip():
                raise engine.PhrasebookError("A move needs words: write some, or remove it.")
            cue = replace(cue, words=self.words, pin=None, mark="")
        if given("mark") and self.mark != cue.mark:
            words = with_names(cue.words, {cue.mark: self.mark}) if cue.mark and self.mark else cue.words
            cue = replace(cue, words=words, mark=self.mark)
        if given("faces_as_mark"):
            cue = replace(cue, faces_as_mark=self.faces_as_mark)
        if given("length"):
            cue = replace(cue, seconds=self.length / rate or None)
        if given("arrives"):
            start = float(frames_made(playing(_character(context)))[0])
            if self.arrives and self.arrives <= start:
                raise engine.PhrasebookError(f"The action starts on frame {start:g}: choose a later one to arrive on.")
            cue = replace(cue, arrives=(self.arrives - start) / rate if self.arrives else None)
        cues[number] = cue
        return number


class PHRASEBOOK_OT_add_move(_Revising):
    bl_idname = "phrasebook.add_move"
    bl_label = "Add Move"
    bl_description = "Add a move after the chosen one"
    bl_property = "words"

    move: _move_field()
    words: StringProperty(name="Words", description="What to perform", options=_ONCE)
    seed: _seed_field()

    def ask(self, context: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def change(self, context: Any, cues: Cues, number: int) -> int:
        if not self.words.strip():
            raise engine.PhrasebookError("A move needs words: write some.")
        cues.insert(number + 1, engine.Cue(self.words, seed=seed_or_new(self.seed)))
        return number + 1


class PHRASEBOOK_OT_remove_move(_Revising):
    bl_idname = "phrasebook.remove_move"
    bl_label = "Remove Move"
    bl_description = "Take the chosen move out, and join its neighbours"

    move: _move_field()

    def change(self, context: Any, cues: Cues, number: int) -> int:
        if len(cues) == 1:
            raise engine.PhrasebookError("This is the action's only move: change its words, or delete the action.")
        _unlocked(cues.pop(number))
        return max(number - 1, 0)


class PHRASEBOOK_OT_reorder_move(_Revising):
    bl_idname = "phrasebook.reorder_move"
    bl_label = "Reorder Move"
    bl_description = "Perform the chosen move earlier or later"

    move: _move_field()
    step: IntProperty(name="Step", description="How many places later; below 0, earlier", default=1, options=_ONCE)

    def change(self, context: Any, cues: Cues, number: int) -> int:
        if not 0 <= (place := number + int(self.step)) < len(cues):
            raise engine.PhrasebookError(f'"{cues[number].words}" can go no {"earlier" if place < 0 else "later"}.')
        cues.insert(place, cues.pop(number))
        return place


class PHRASEBOOK_OT_redo_move(_Revising):
    bl_idname = "phrasebook.redo_move"
    bl_label = "Redo"
    bl_description = "Perform the chosen move anew, and keep the rest"

    move: _move_field()
    seed: _seed_field()

    def change(self, context: Any, cues: Cues, number: int) -> int:
        cues[number] = replace(_unlocked(cues[number]), seed=seed_or_new(self.seed))
        return number


class PHRASEBOOK_OT_pin_move(_Revising):
    bl_idname = "phrasebook.pin_move"
    bl_label = "Pin"
    bl_description = "Perform the chosen move of the generated action from this result"

    move: _move_field()

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.moves(context) or needs.result(context)

    def change(self, context: Any, cues: Cues, number: int) -> int:
        found = needs.picked(context)
        pin = engine.Source(found.name, found.start, found.end, found.mirrored)
        cues[number] = replace(_unlocked(cues[number]), pin=pin)
        return number

    def job(self, context: Any) -> Job[str]:
        message = yield from super().job(context)
        session_of(context).page = "GENERATE"
        return message


class PHRASEBOOK_OT_unpin_move(_Revising):
    bl_idname = "phrasebook.unpin_move"
    bl_label = "Unpin"
    bl_description = "Let the chosen move come from any clip again"

    move: _move_field()

    def change(self, context: Any, cues: Cues, number: int) -> int:
        cues[number] = replace(_unlocked(cues[number]), pin=None)
        return number


class PHRASEBOOK_OT_lock_move(Operator):
    bl_idname = "phrasebook.lock_move"
    bl_label = "Lock"
    bl_description = "A locked move keeps its performance, whatever else changes"
    obstacle = staticmethod(needs.moves)

    move: _move_field()
    locked: BoolProperty(name="Locked", description="Off, it unlocks the move", default=True, options=_ONCE)

    def run(self, context: Any) -> None:
        action = active_action(_character(context))
        assert action
        set_locked(action, _number(context, self.move, len(cues_of(action))), self.locked)


class PHRASEBOOK_OT_choose_move(Operator):
    bl_idname = "phrasebook.choose_move"
    bl_label = "Choose Move"
    bl_description = "Show this move's settings, and put the playhead on it"
    bl_options = set()  # noqa: RUF012
    obstacle = staticmethod(needs.moves)

    move: _move_field()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        """The words in full, which the button may have no room for."""
        moves = moves_of(directed_armature(context))[properties.move :][:1]
        return "".join(f"{move.cue.words}\n" for move in moves) + cls.bl_description

    def run(self, context: Any) -> None:
        if moves := moves_of(directed_armature(context)):
            number = session_of(context).moves_list.chosen = _number(context, self.move, len(moves))
            context.scene.frame_set(moves[number].first)


CLASSES = (
    PHRASEBOOK_OT_update,
    PHRASEBOOK_OT_change_move,
    PHRASEBOOK_OT_add_move,
    PHRASEBOOK_OT_remove_move,
    PHRASEBOOK_OT_reorder_move,
    PHRASEBOOK_OT_redo_move,
    PHRASEBOOK_OT_pin_move,
    PHRASEBOOK_OT_unpin_move,
    PHRASEBOOK_OT_lock_move,
    PHRASEBOOK_OT_choose_move,
)
