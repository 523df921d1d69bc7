"""New actions from words."""

import secrets
import textwrap
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from .. import engine
from ..jobs.library import ask_library
from ..jobs.motion import action_from
from ..jobs.shots import frames_made, note_generated, objects_for, objects_named, record_of, shot_for, show_notes
from ..jobs.worker import Job, remote
from ..properties.words import words_field
from ..scene import view
from ..scene.actions import all_or_none
from ..scene.armatures import active_armature, metre_of, require_editable_armature
from ..scene.cues import keep_objects
from ..scene.curves import curves_of, slots_in
from ..scene.generated import span_at
from ..scene.notes import read_notes
from ..scene.paths import path_for
from ..scene.poses import pose_at_playhead, read_rig
from ..scene.props import ground_for, props_for
from ..scene.rates import scene_rate
from ..scene.sampling import read_motion
from ..scene.source import active_action, playing, source_of
from ..scene.strips import keep_playing_until
from ..scene.timing import timing_of
from ..state import objects_of, session_of, settings_of
from . import needs
from .base import JobOperator, Operator, seed_or_new

# mypy: disable-error-code="valid-type"


_NEW_SEED = -1
_WIDE = 800  # pixels


def _generated_notes(context: Any) -> dict[str, Any]:
    notes: dict[str, Any] = read_notes(active_action(active_armature(context))).get("generated", {})
    return notes


def _variations(context: Any) -> list[bpy.types.Action]:
    """The actions that were made together with the active one, or from it, in order."""
    family = _generated_notes(context).get("family")
    found = [
        (made["number"], action)
        for action in bpy.data.actions
        if (made := read_notes(action).get("generated")) and made["family"] == family
    ]
    return [action for _, action in sorted(found, key=lambda pair: pair[0])]


def _keep(
    scene: bpy.types.Scene, obj: bpy.types.Object, made: "engine.Generated", **notes: Any
) -> Job[bpy.types.Action]:
    show_notes(made)
    with all_or_none() as actions:
        actions.append(action := (yield from action_from("", obj, made, notes["start"], scene)))
        source = source_of(obj, action, slots_in(action)[0])
        paths = {curve.data_path for curve in curves_of(action, source.slot)}
        note_generated(source, made, paths, notes | {"name": action.name})
    return action


class PHRASEBOOK_OT_generate(JobOperator):
    bl_idname = "phrasebook.generate"
    bl_label = "Generate"
    bl_description = "Make a new action on the active armature from the words, with a marker for each"
    obstacle = staticmethod(needs.armature)

    words: StringProperty(name="Words", description="The sentence; by default, the panel's", options={"SKIP_SAVE"})
    seed: IntProperty(
        name="Seed",
        description="The same seed gives the same action; by default, the panel decides",
        default=_NEW_SEED,
        options={"SKIP_SAVE"},
    )

    def job(self, context: Any) -> Job[str]:
        scene, obj, settings = context.scene, require_editable_armature(context), settings_of(context.scene).generate
        timing, seed = timing_of(scene, self.words or settings.words), self._seed(settings)
        carries_on = settings.start == "PLAYHEAD" and not settings.loop
        published = settings.method == "PAPER"
        objects = [] if published else (yield from objects_named(scene, obj, timing.words, timing.start))
        travels = not (published or settings.in_place or settings.loop)
        shot = engine.Shot(
            fps=scene_rate(scene),
            metre=metre_of(obj, scene),
            variety=settings.variety,
            seconds=timing.seconds,
            starts=timing.starts,
            after=(yield from pose_at_playhead(obj, scene)) if carries_on else None,
            in_place=settings.in_place,
            loop=settings.loop,
            path=path_for(obj, settings.path),
            props=props_for(obj, objects),
            ground=ground_for(obj, settings.ground, scene) if travels else None,
            first_frame=timing.start,
        )
        rig = yield from read_rig(obj, scene)
        notes = {"prompt": timing.words, "start": timing.start, "variety": shot.variety, "family": secrets.token_hex(8)}
        notes |= {"published": published, "carries_on": carries_on}
        with all_or_none() as actions:
            for number in range(settings.variations):
                made = yield from ask_library(
                    scene, remote.Library.generate, timing.words, rig, seed + number, shot, published, settings.analogy
                )
                actions.append((yield from _keep(scene, obj, made, **notes, number=number)))
                keep_objects(actions[-1], objects, settings.path)
            settings.seed = seed
            if carries_on:
                keep_playing_until(obj, timing.start, actions[0])
            view.present(context, obj, actions[0])
        session_of(context).moves_list.chosen = 0
        self.warn_scripts(made.notes)
        return f'Made "{actions[0].name}", with seed {seed}'

    def _seed(self, settings: Any) -> int:
        if self.seed != _NEW_SEED:
            return int(self.seed)
        return int(settings.seed) if settings.keep_seed else seed_or_new()


class PHRASEBOOK_OT_regenerate(JobOperator):
    bl_idname = "phrasebook.regenerate"
    bl_label = "Redo This Word"
    bl_description = "Make a variation in which the word at the playhead is performed anew, and the rest is kept"
    obstacle = staticmethod(needs.generated)

    seed: IntProperty(name="Seed", description="By default, a new one", default=_NEW_SEED, options={"SKIP_SAVE"})

    def job(self, context: Any) -> Job[str]:
        scene, obj, notes = context.scene, require_editable_armature(context), _generated_notes(context)
        source = playing(obj)
        assert source.action
        frames, rig = frames_made(source), (yield from read_rig(obj, scene))
        motion = yield from read_motion(replace(source, layered=False), scene_rate(scene), frames)
        old = record_of(source.action, motion, rig)
        objects = yield from objects_for(scene, source, old.cues, frames[0])
        shot = shot_for(scene, source, old, objects, frames[0])
        index = span_at(old.spans, scene.frame_current - frames[0])
        seed = None if self.seed == _NEW_SEED else self.seed
        made = yield from ask_library(scene, remote.Library.regenerate, old, index, seed, shot.variety, shot)
        redone = [*notes.get("redone", ()), (index, made.seed)]
        kept = notes | {"number": len(_variations(context)), "redone": redone, "start": shot.first_frame}
        action = yield from _keep(scene, obj, replace(made, seed=notes["seed"]), **kept)
        keep_objects(action, objects, objects_of(source.action).path)
        view.present(context, obj, action)
        return f'Performed "{old.spans[index].word}" anew'


class PHRASEBOOK_OT_flip(Operator):
    bl_idname = "phrasebook.flip"
    bl_label = "Flip"
    bl_description = "Show the next or the previous variation"
    obstacle = staticmethod(needs.generated)

    step: IntProperty(name="Step", description="How many variations to go on by", default=1)

    def run(self, context: Any) -> None:
        obj, family = require_editable_armature(context), _variations(context)
        action = active_action(obj)
        assert action
        view.present(context, obj, family[(family.index(action) + self.step) % len(family)])


class PHRASEBOOK_OT_edit_sentence(Operator):
    bl_idname = "phrasebook.edit_sentence"
    bl_label = "Sentence"
    bl_description = "Write the sentence in a wide field, with the library's moves in view"

    words: words_field("What to perform")

    def invoke(self, context: Any, event: Any) -> Any:
        self.words = settings_of(context.scene).generate.words
        return context.window_manager.invoke_props_dialog(self, width=_WIDE)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        moves = ", ".join(dict.fromkeys(move.name for move in session_of(context).moves))
        for line in textwrap.wrap(f"In the library: {moves}" if moves else "", _WIDE // 7, max_lines=5):
            layout.label(text=line, translate=False)
        layout.activate_init = True
        layout.prop(self, "words", text="")  # last, since its offers cover what is under it

    def run(self, context: Any) -> None:
        settings_of(context.scene).generate.words = self.words


CLASSES = (PHRASEBOOK_OT_edit_sentence, PHRASEBOOK_OT_generate, PHRASEBOOK_OT_regenerate, PHRASEBOOK_OT_flip)
