"""Loops of the user's own takes, and the locomotion set."""

from typing import Any

from bpy.props import FloatProperty, IntProperty

from ..engine import bridge
from ..jobs.library import ask_library
from ..jobs.motion import action_from, captured
from ..jobs.worker import Job, call, remote
from ..scene import view
from ..scene.actions import all_or_none
from ..scene.armatures import metre_of, require_editable_armature
from ..scene.notes import write_notes
from ..scene.poses import read_rig
from ..scene.rates import scene_rate
from ..scene.source import playing
from ..scene.strips import stash
from ..state import settings_of, show_report
from . import needs
from .base import JobOperator

# mypy: disable-error-code="valid-type"


class PHRASEBOOK_OT_make_loop(JobOperator):
    bl_idname = "phrasebook.make_loop"
    bl_label = "Make Loop"
    bl_description = (
        "Make a new action that repeats without a seam, from the preview range, or the group that is chosen on the "
        "Segment page, or else all of the action"
    )
    obstacle = staticmethod(needs.animation)

    seconds: FloatProperty(
        name="Seconds", description="The loop's length; by default, one cycle", min=0, options={"SKIP_SAVE"}
    )

    def job(self, context: Any) -> Job[str]:
        scene, obj = context.scene, require_editable_armature(context)
        source, in_place = playing(obj), settings_of(scene).game.in_place
        part = source.between(scene.frame_preview_start, scene.frame_preview_end) if scene.use_preview_range else source
        motion = yield from captured(source, scene, part)
        made = yield from call(
            remote.make_loop, motion, scene_rate(scene), self.seconds or None, in_place, metre_of(obj, scene)
        )
        unnamed = made.name == bridge.game_name("", loop=True)
        action = yield from action_from(source.holder.name if unnamed else made.name, obj, made, part.start, scene)
        write_notes(action, guessed_name=action.name)
        stash(obj, action)
        view.present(context, obj, action)
        if scene.use_preview_range:  # so that Play shows it going round. Its last frame is its first again
            scene.frame_preview_end = round(action.frame_end) - 1
        show_report("Notes", list(made.notes))
        self.warn_scripts(made.notes)
        used = made.sources[0]
        return f'Made "{action.name}" from frames {part.time(used.start):.0f} to {part.time(used.end):.0f}'


class PHRASEBOOK_OT_locomotion_set(JobOperator):
    bl_idname = "phrasebook.locomotion_set"
    bl_label = "Locomotion Set"
    bl_description = (
        "Make a game's clips from the library: idle, walks and runs in eight directions, starts, stops, turns, "
        "and a jump in three parts"
    )
    obstacle = staticmethod(needs.armature)

    seed: IntProperty(name="Seed", description="The same seed gives the same clips", min=0, options={"SKIP_SAVE"})

    def job(self, context: Any) -> Job[str]:
        scene, obj = context.scene, require_editable_armature(context)
        rig, in_place = (yield from read_rig(obj, scene)), settings_of(scene).game.in_place
        made = yield from ask_library(
            scene, remote.Library.locomotion_set, rig, self.seed, scene_rate(scene), in_place, metre_of(obj, scene)
        )
        with all_or_none() as actions:
            for done, clip in enumerate(made.clips):
                yield done / len(made.clips), f"Keying {clip.name}"
                actions.append((yield from action_from(clip.name, obj, clip, scene.frame_start, scene)))
            for action in actions:
                stash(obj, action)
        if actions:
            view.present(context, obj, actions[0])
        causes = dict.fromkeys(made.lacking.values())
        lacking = [f"No {', '.join(n for n, its in made.lacking.items() if its == cause)}. {cause}" for cause in causes]
        show_report("Locomotion Set", [*lacking, *made.notes])
        self.warn_scripts([*lacking, *made.notes])
        return f"Made {len(actions)} clips" + f". The library cannot supply {len(made.lacking)}" * bool(lacking)


CLASSES = (PHRASEBOOK_OT_locomotion_set, PHRASEBOOK_OT_make_loop)
