"""New actions from words."""

import secrets
import textwrap
from dataclasses import astuple, replace
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from .. import engine
from ..jobs.library import ask_library
from ..jobs.motion import action_from
from ..jobs.worker import Job, remote
from ..properties.words import words_field
from ..scene import view
from ..scene.actions import all_or_none
from ..scene.armatures import active_armature, describe, metre_of, require_editable_armature
from ..scene.generated import WORDS_OUT_OF_DATE, generated_spans, span_at
from ..scene.notes import read_notes, write_notes
from ..scene.paths import mark_for, path_points
from ..scene.poses import pose_at_playhead, read_rig
from ..scene.rates import capture_rate, scene_rate
from ..scene.sampling import read_motion
from ..scene.source import active_action, playing
from ..scene.strips import keep_playing_until
from ..scene.timing import timing_of
from ..state import session_of, settings_of, show_report
from . import needs
from .base import JobOperator, Operator

# mypy: disable-error-code="valid-type"


_NEW_SEED = -1
_WIDE = 800  # pixels
_STORED = ("seed", "phrases", "bones", "in_place", "loop", "symbols", "metre")  # of a Generated, with its action
_LONGEST_NAME = 56  # Blender 4 cuts a name at 63 bytes, and may add ".001"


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


def _needs_generated(context: Any) -> str | None:
    return needs.unless(_generated_notes(context), "Generate an action first")


def _keep(
    scene: bpy.types.Scene, obj: bpy.types.Object, made: "engine.Generated", **notes: Any
) -> Job[bpy.types.Action]:
    planned = {line.name for line in session_of(bpy.context).understanding}
    show_report("Notes", [note for note in made.notes if note not in planned])
    notes |= {name: getattr(made, name) for name in _STORED}
    notes["spans"] = [astuple(span) for span in made.spans]
    notes.setdefault("labels", made.labels or made.phrases)
    notes["sources"] = [[astuple(source) for source in sources] for sources in made.sources]
    name = textwrap.wrap(notes["prompt"], _LONGEST_NAME)[0]
    action = yield from action_from(name, obj, made, notes["start"], scene)
    write_notes(action, generated=notes | {key: read_notes(action)[key] for key in ("anchor", "step")})
    if made.loop:
        action.use_frame_range, action.use_cyclic = True, True
        action.frame_start, action.frame_end = action.curve_frame_range[:]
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
        to, facing = mark_for(obj, settings.mark) if settings.mark else (None, None)
        shot = engine.Shot(
            fps=scene_rate(scene),
            metre=metre_of(obj, scene),
            variety=settings.variety,
            seconds=timing.seconds,
            starts=timing.starts,
            after=(yield from pose_at_playhead(obj, scene)) if carries_on else None,
            to=to,
            facing=facing if settings.face_as_mark else None,
            in_place=settings.in_place,
            loop=settings.loop,
            path=describe(obj).points_from_world(path_points(settings.path)) if settings.path else None,
        )
        rig = yield from read_rig(obj, scene)
        notes = {"prompt": timing.words, "start": timing.start, "variety": shot.variety, "family": secrets.token_hex(8)}
        published = notes["published"] = settings.method == "PAPER"
        with all_or_none() as actions:
            for number in range(settings.variations):
                made = yield from ask_library(
                    scene, remote.Library.generate, timing.words, rig, seed + number, shot, published, settings.analogy
                )
                actions.append((yield from _keep(scene, obj, made, **notes, number=number)))
            settings.seed = seed
            if carries_on:
                keep_playing_until(obj, timing.start)
            view.present(context, obj, actions[0])
        self.warn_scripts(made.notes)
        return f'Made "{actions[0].name}", with seed {seed}'

    def _seed(self, settings: Any) -> int:
        if self.seed != _NEW_SEED:
            return int(self.seed)
        return int(settings.seed) if settings.keep_seed else secrets.randbelow(1_000_000)


class PHRASEBOOK_OT_regenerate(JobOperator):
    bl_idname = "phrasebook.regenerate"
    bl_label = "Redo This Word"
    bl_description = "Make a variation in which the word at the playhead is performed anew, and the rest is kept"
    obstacle = staticmethod(_needs_generated)

    seed: IntProperty(name="Seed", description="By default, a new one", default=_NEW_SEED, options={"SKIP_SAVE"})

    def job(self, context: Any) -> Job[str]:
        scene, obj, notes = context.scene, require_editable_armature(context), _generated_notes(context)
        if notes.get("published"):
            raise engine.PhrasebookError("The published method cannot redo one word: generate the action again.")
        source = replace(playing(obj), layered=False)
        if (now := generated_spans(source.action, source.slot)) is None:
            raise engine.PhrasebookError(f"{WORDS_OUT_OF_DATE}: generate it again.")
        spans = [replace(span, word=word) for span, (word, _, _) in zip(now, notes["spans"])]
        lengths = [end - start for _, start, end in notes["spans"]]
        if source.step != notes.get("step", 1) or [span.end - span.start for span in spans] != lengths:
            raise engine.PhrasebookError("The action has been scaled or trimmed since it was made: generate it again.")
        rig = yield from read_rig(obj, scene)
        motion = yield from read_motion(source, capture_rate(source.holder))
        stored = {name: notes[name] for name in _STORED if name in notes}
        stored["sources"] = tuple(tuple(engine.Source(*its) for its in span) for span in notes.get("sources", ()))
        old = engine.Generated(replace(motion, skeleton=rig.skeleton), spans, **stored)
        index = span_at(spans, source.row(scene.frame_current))
        variety = settings_of(scene).generate.variety or engine.Shot.variety
        seed = None if self.seed == _NEW_SEED else self.seed
        made = yield from ask_library(scene, remote.Library.regenerate, old, index, seed, variety)
        redone = [*notes.get("redone", ()), (index, made.seed)]
        kept = (
            {"labels": notes["phrases"]}
            | notes
            | {"number": len(_variations(context)), "redone": redone, "start": source.start}
        )
        view.present(context, obj, (yield from _keep(scene, obj, replace(made, seed=notes["seed"]), **kept)))
        return f'Performed "{spans[index].word}" anew'


class PHRASEBOOK_OT_flip(Operator):
    bl_idname = "phrasebook.flip"
    bl_label = "Flip"
    bl_description = "Show the next or the previous variation"
    obstacle = staticmethod(_needs_generated)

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
