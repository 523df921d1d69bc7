"""Playing a listed motion on the armature, for a moment."""

from collections.abc import Sequence
from typing import Any

from bpy.props import BoolProperty, IntProperty

from ..jobs.worker import Job, call, remote
from ..scene.armatures import active_armature, describe, require_armature
from ..scene.poses import pose_at_playhead, read_rig
from ..scene.preview import preview
from ..state import session_of, settings_of
from . import needs
from .base import JobOperator
from .inserting import carried_over

# mypy: disable-error-code="valid-type"


class _Preview(JobOperator):
    bl_options = set()  # noqa: RUF012
    gives_way = True

    def play(self, context: Any, item: needs.Listed, spans: Sequence[needs.Listed] = ()) -> Job[None]:
        """The progress bar names each of `spans` as it goes by."""

        def title(share: float) -> str:
            frame = item.start + share * (item.end - item.start)
            words = [span.words + "?" * span.guessed for span in spans if span.start <= frame < span.end]
            return ", ".join(words) or item.name

        scene, obj = context.scene, require_armature(context)
        rig = yield from read_rig(obj, scene)
        made = yield from carried_over(scene, item, rig, (yield from pose_at_playhead(obj, scene)))
        keys = yield from call(remote.bridge.keys_for, describe(obj), made.motion, made.bones)
        yield from preview(obj, keys, made.motion.fps, title)


class PHRASEBOOK_OT_preview(_Preview):
    bl_idname = "phrasebook.preview"
    bl_label = "Preview"
    bl_description = "Play it on the active armature, leaving no action or key behind. Esc stops it"
    obstacle = staticmethod(needs.armature)

    unnamed: BoolProperty(
        name="Unnamed", description="Play the chosen unnamed kind, not the chosen result", options={"SKIP_SAVE"}
    )

    def job(self, context: Any) -> Job[None]:
        yield from self.play(context, needs.picked(context, self.unnamed))


class PHRASEBOOK_OT_choose_result(_Preview):
    bl_idname = "phrasebook.choose_result"
    bl_label = "Choose"
    bl_description = "Choose this result, and play it on the active armature. Esc stops it"
    obstacle = staticmethod(needs.result)

    result: IntProperty(name="Result", description="Its number, from 0. After the last comes the first")

    def job(self, context: Any) -> Job[None]:
        search = settings_of(context.scene).search
        search.result = self.result % len(search.results)
        if active_armature(context):
            yield from self.play(context, needs.picked(context))


class PHRASEBOOK_OT_preview_clip(_Preview):
    bl_idname = "phrasebook.preview_clip"
    bl_label = "Preview"
    bl_description = "Play this on the active armature, while the bar at the top says its words. Esc stops it"

    span: IntProperty(
        name="Word", description="The one word to play; by default, all the clip", default=-1, options={"SKIP_SAVE"}
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return needs.clip(context) or needs.armature(context)

    def job(self, context: Any) -> Job[None]:
        session = session_of(context)
        clip, spans = session.clips[session.clip], [needs.Listed.of(row) for row in session.spans]
        whole = needs.Listed(clip.name, 0, clip.frames, clip.words, mirrored=False, guessed=False)
        yield from self.play(context, whole if self.span < 0 else needs.row_of(session.spans, self.span), spans)


CLASSES = (PHRASEBOOK_OT_preview, PHRASEBOOK_OT_choose_result, PHRASEBOOK_OT_preview_clip)
