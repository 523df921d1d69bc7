"""Filling a gap between two pieces of animation."""

from typing import Any

from bpy.props import IntProperty

from .. import engine
from ..arrays import np
from ..jobs.library import ask_library
from ..jobs.motion import action_from
from ..jobs.worker import Job, remote
from ..properties.words import words_field
from ..scene import view
from ..scene.armatures import describe, metre_of, require_editable_armature
from ..scene.gaps import gap_in, keyed_placing
from ..scene.poses import read_rig
from ..scene.props import ground_for
from ..scene.rates import scene_rate
from ..scene.sampling import read_motion
from ..scene.source import playing
from ..scene.strips import add_on_top
from ..state import settings_of, show_report
from . import needs
from .base import JobOperator, seed_or_new

# mypy: disable-error-code="valid-type"

_SIDE = 1.0  # seconds of the motion on either side that the bridge must suit


class PHRASEBOOK_OT_bridge(JobOperator):
    bl_idname = "phrasebook.bridge"
    bl_label = "Bridge"
    bl_description = (
        "Fill the preview range, or the gap between two strips that are selected or lie around the playhead, with a "
        "new strip that leads from one side to the other. Your keys stay as they are"
    )
    obstacle = staticmethod(needs.animation)

    words: words_field("What happens on the way. Left empty, it is whatever fits best", options={"SKIP_SAVE"})
    seed: IntProperty(name="Seed", description="By default, a new one", default=-1, options={"SKIP_SAVE", "HIDDEN"})

    def ask(self, context: Any) -> Any:
        try:
            gap = gap_in(require_editable_armature(context), context.scene)
        except engine.PhrasebookError:
            return None  # the job says why not
        title = f"Bridge frames {gap.start} to {gap.stop - 1}. Words are optional"
        return context.window_manager.invoke_props_dialog(self, title=title)

    def job(self, context: Any) -> Job[str]:
        scene, obj = context.scene, require_editable_armature(context)
        source, gap, rate = playing(obj), gap_in(obj, scene), scene_rate(scene)
        if len(gap) < 2 or gap.start <= source.start or gap[-1] >= source.time(source.rows - 1):
            raise engine.PhrasebookError("A bridge needs two frames or more, with motion on both sides: choose others.")
        world, held, side = describe(obj).world, keyed_placing(obj), np.arange(max(round(_SIDE * rate), 2))
        shot = engine.Shot(
            fps=rate,
            variety=settings_of(scene).generate.variety,
            seconds=len(gap) / rate,
            metre=metre_of(obj, scene),
            ground=ground_for(obj, settings_of(scene).generate.ground, scene),
            after=(yield from read_motion(source, rate, gap.start - len(side) + side, world)),
            before=(yield from read_motion(source, rate, gap.stop + side, world)),
        )
        rig, seed = (yield from read_rig(obj, scene)), seed_or_new(self.seed)
        made = yield from ask_library(scene, remote.Library.generate, self.words, rig, seed, shot)
        action = yield from action_from("Bridge", obj, made, gap.start, scene, held)
        add_on_top(obj, action, blend_frames=0, holds=False)
        if made.notes:
            show_report("Notes", list(made.notes))
        view.refresh(context)
        clips = dict.fromkeys(its.clip + " (starter)" * its.starter for span in made.sources for its in span)
        return f"Bridged frames {gap.start} to {gap[-1]}, from {', '.join(clips)}"


CLASSES = (PHRASEBOOK_OT_bridge,)
