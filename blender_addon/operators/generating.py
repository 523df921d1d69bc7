"""New actions from words."""

import secrets
import textwrap
from dataclasses import astuple, replace
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from .. import engine
from ..jobs.running import JobOperator, Operator
from ..jobs.steps import action_from, ask_library, show_report
from ..jobs.worker import Job
from ..properties import settings_of
from ..scene import view
from ..scene.actions import activate, make_room, pose_at_playhead, rig_habits
from ..scene.armatures import active_armature, describe, require_armature
from ..scene.notes import read_notes
from ..scene.paths import path_points
from ..scene.sampling import read_motion
from ..scene.source import active_action, playing, scene_rate
from . import needs

# mypy: disable-error-code="valid-type"

_NEW_SEED = -1


def generated_notes(context: Any) -> dict[str, Any]:
    notes: dict[str, Any] = read_notes(active_action(active_armature(context))).get("generated", {})
    return notes


def variations(context: Any) -> list[bpy.types.Action]:
    """The actions that were made together with the active one, or from it, in order."""
    family = generated_notes(context).get("family")
    found = [
        (made["number"], action)
        for action in bpy.data.actions
        if (made := read_notes(action).get("generated")) and made["family"] == family
    ]
    return [action for _, action in sorted(found, key=lambda pair: pair[0])]


def _needs_generated(context: Any) -> str | None:
    return None if generated_notes(context) else "Generate an action first"


def _keep(
    scene: bpy.types.Scene, obj: bpy.types.Object, made: "engine.Generated", **notes: Any
) -> Job[bpy.types.Action]:
    show_report("Notes", list(made.notes))
    notes |= {
        "seed": made.seed,
        "spans": [astuple(span) for span in made.spans],
        "phrases": made.phrases,
        "bones": made.bones,
    }
    notes |= {"in_place": made.in_place, "loop": made.loop}
    action = yield from action_from(
        textwrap.shorten(notes["prompt"], 56, placeholder="..."), obj, made, notes["start"], scene, generated=notes
    )
    if made.loop:
        action.use_frame_range, action.use_cyclic = True, True
        action.frame_start, action.frame_end = notes["start"], notes["start"] + len(made.motion) - 1
    return action


def _show(context: Any, obj: bpy.types.Object, action: bpy.types.Action) -> None:
    activate(obj, action)
    make_room(context.scene, action)
    view.refresh(context)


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
        scene, obj, settings = context.scene, require_armature(context), settings_of(context.scene).generate
        words, start, timing = self._timing(scene)
        shot = engine.Shot(
            scene_rate(scene),
            settings.variety,
            after=(yield from pose_at_playhead(obj, scene))
            if settings.start == "PLAYHEAD" and not settings.loop
            else None,
            in_place=settings.in_place,
            loop=settings.loop,
            path=describe(obj).points_from_world(path_points(settings.path)) if settings.path else None,
            **timing,
        )
        rig, family, actions = (yield from rig_habits(obj, scene)), secrets.token_hex(8), list[bpy.types.Action]()
        seed = (
            self.seed
            if self.seed != _NEW_SEED
            else settings.seed
            if settings.keep_seed
            else secrets.randbelow(1_000_000)
        )
        try:
            for number in range(settings.variations):
                made = yield from ask_library(scene, "generate", words, rig, seed + number, shot)
                actions.append(
                    (
                        yield from _keep(
                            scene,
                            obj,
                            made,
                            prompt=words,
                            start=start,
                            variety=shot.variety,
                            family=family,
                            number=number,
                        )
                    )
                )
        except BaseException:
            bpy.data.batch_remove(actions)
            raise
        settings.seed = seed
        _show(context, obj, actions[0])
        for note in made.notes:
            self.report({"WARNING"}, note)
        return f'Made "{actions[0].name}", with seed {seed}'

    def _timing(self, scene: bpy.types.Scene) -> tuple[str, int, dict[str, Any]]:
        """The words, the first frame, and the Shot's times."""
        settings, rate = settings_of(scene).generate, scene_rate(scene)
        first, last = (
            (scene.frame_preview_start, scene.frame_preview_end)
            if scene.use_preview_range
            else (scene.frame_start, scene.frame_end)
        )
        start = (
            scene.frame_current
            if settings.start == "PLAYHEAD"
            else first
            if settings.timing == "RANGE"
            else scene.frame_start
        )
        if settings.timing != "MARKERS":
            return (
                self.words or settings.words,
                start,
                {"seconds": max(last - start, 0) / rate} if settings.timing == "RANGE" else {},
            )
        markers = [marker for marker in scene.timeline_markers if not marker.camera]
        markers = sorted([marker for marker in markers if marker.select] or markers, key=lambda marker: marker.frame)
        if not markers:
            raise engine.PhrasebookError(
                "There are no markers to take words from: add one, named after a move, where each move starts."
            )
        start = min(start, markers[0].frame) if settings.start == "PLAYHEAD" else markers[0].frame
        return (
            ", ".join(marker.name for marker in markers),
            start,
            {"starts": tuple((marker.frame - start) / rate for marker in markers)},
        )


class PHRASEBOOK_OT_regenerate(JobOperator):
    bl_idname = "phrasebook.regenerate"
    bl_label = "Redo This Word"
    bl_description = "Make a variation in which the word at the playhead is performed anew, and the rest is kept"
    obstacle = staticmethod(_needs_generated)

    seed: IntProperty(name="Seed", description="By default, a new one", default=_NEW_SEED, options={"SKIP_SAVE"})

    def job(self, context: Any) -> Job[str]:
        scene, obj, notes = context.scene, require_armature(context), generated_notes(context)
        source, spans = replace(playing(obj), layered=False), [engine.Span(*span) for span in notes["spans"]]
        if source.start != notes["start"] or source.rows < spans[-1].end:
            raise engine.PhrasebookError(
                "The action's keys have been moved in time since it was made: generate it again."
            )
        rig = yield from rig_habits(obj, scene)
        motion = yield from read_motion(source, read_notes(source.action)["rate"])
        old = engine.Generated(
            replace(motion, skeleton=rig.skeleton),
            spans,
            notes["phrases"],
            notes["bones"],
            notes["seed"],
            (),
            notes["in_place"],
            notes["loop"],
        )
        index = max(sum(span.start <= source.row(scene.frame_current) for span in spans) - 1, 0)
        variety = settings_of(scene).generate.variety or engine.Shot.variety
        made = yield from ask_library(
            scene, "regenerate", old, index, None if self.seed == _NEW_SEED else self.seed, variety
        )
        redone = [*notes.get("redone", ()), (index, made.seed)]
        kept = notes | {"number": len(variations(context)), "redone": redone}
        _show(context, obj, (yield from _keep(scene, obj, replace(made, seed=notes["seed"]), **kept)))
        return f'Performed "{spans[index].word}" anew'


class PHRASEBOOK_OT_flip(Operator):
    bl_idname = "phrasebook.flip"
    bl_label = "Flip"
    bl_description = "Show the next or the previous variation"
    obstacle = staticmethod(_needs_generated)

    step: IntProperty(name="Step", description="How many variations to go on by", default=1)

    def run(self, context: Any) -> None:
        obj, family = require_armature(context), variations(context)
        action = active_action(obj)
        assert action
        _show(context, obj, family[(family.index(action) + self.step) % len(family)])


CLASSES = (PHRASEBOOK_OT_generate, PHRASEBOOK_OT_regenerate, PHRASEBOOK_OT_flip)
