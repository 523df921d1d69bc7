"""One action for each group."""

import math
from itertools import accumulate, groupby, pairwise, zip_longest
from typing import Any, NamedTuple, TypeVar

import bpy
from bpy.props import EnumProperty

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from ..jobs.worker import Job, call, remote
from ..scene.actions import Curves, all_or_none, curves_from, new_action
from ..scene.armatures import describe, metre_of, require_editable_armature
from ..scene.curves import bone_path, curves_of
from ..scene.footfalls import mark_footfalls
from ..scene.notes import write_notes
from ..scene.rates import scene_rate
from ..scene.sampling import read_curve, read_motion
from ..scene.source import Source, playing
from ..scene.strips import stash
from . import needs
from .base import JobOperator
from .editing import shown

# mypy: disable-error-code="valid-type"


_OBJECT_CHANNELS = ("location", "rotation", "delta_location", "delta_rotation")
_FRAMES_AT_ONCE = 4096
T = TypeVar("T")


class _Clip(NamedTuple):
    name: str
    guessed: bool
    rows: Array  # of the take, at each of its frames


class _Batch(NamedTuple):
    """Clips that are worked out together."""

    clips: list[_Clip]
    rows: Array  # of one after another
    cuts: list[int]

    def part(self, first_live: int) -> slice:
        """The rows of the take that they are interpolated from."""
        return slice(max(int(self.rows[0]) - 1, first_live), int(self.rows[-1]) + 3)


def _own_curves(source: Source) -> Job[Curves]:
    """The action's channels, bones and custom properties alike, at each of its rows."""
    live = [c for c in curves_of(source.action, source.slot) if not (c.mute or c.is_empty)] if source.action else []
    curves: Curves = {}
    for path, index, group in [(c.data_path, c.array_index, c.group.name if c.group else "") for c in live]:
        curves[path, index, group] = read_curve(source, path, index, source.frames)
        yield 0, "Reading the action"
    return curves


def _root_moves(armature: "bridge.Armature", curves: Curves) -> bool:
    root = armature.outer_root
    path = bone_path(bridge.OBJECT_ITSELF if root == bridge.OBJECT else root, "location") if root else ""
    return any(key[0] == path and np.ptp(values) > 0 for key, values in curves.items())


def _rows_on_whole_frames(source: Source, start: int, end: int, first_live: int) -> Array:
    """Each clip ends on the frame that the next starts on, so that played in turn they are the take."""
    first = max(round(source.time(start)), math.ceil(source.time(first_live) - 1e-3))
    last = min(round(source.time(end)), math.floor(source.time(source.rows - 1) + 1e-3))
    return np.asarray((np.arange(first, last + 1) - source.start) / source.step).clip(0, source.rows - 1)


def _batches(clips: list[_Clip]) -> list[_Batch]:
    numbers = np.cumsum([len(clip.rows) for clip in clips]) // _FRAMES_AT_ONCE
    groups = [[clip for clip, _ in its] for _, its in groupby(zip(clips, numbers), key=lambda pair: pair[1])]
    return [
        _Batch(its, np.concatenate([clip.rows for clip in its]), [0, *accumulate(len(clip.rows) for clip in its)])
        for its in groups
    ]


def _with_own(posed: Curves, own: Curves, batch: _Batch) -> Curves:
    """With each of the take's own curves that these do not replace."""
    taken, part = {key[:2] for key in posed}, batch.part(0)
    kept = {key: values[part] for key, values in own.items() if key[:2] not in taken}
    return {key: np.interp(batch.rows - part.start, np.arange(len(its)), its) for key, its in kept.items()} | posed


def _begun(job: Job[T]) -> Job[T]:
    """Run until it waits for the worker, which is then busy while Blender writes keys."""

    def rest(result: T) -> Job[T]:
        yield None
        return result

    try:
        while next(job) is not None:
            pass
    except StopIteration as end:
        return rest(end.value)
    return job


def _names(take: str, tree: "engine.Grouping", level: "engine.Level") -> Job[list[str]]:
    """After Name This Take, such as Walk_01, numbered on from the file's actions. Otherwise as the user typed them."""
    groups = tree.groups(level)
    stem = take if take.isidentifier() else bridge.game_name(take)
    names = [group.name or f"{stem}_{number:02}_{group.label}" for number, group in enumerate(groups, 1)]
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
        motion, own = (yield from read_motion(source, placed.tree.fps)), (yield from _own_curves(source))
        shift, first = source.row(placed.start), motion.first_live_frame
        # Unless its own keys will do, the bones are keyed anew, and then they or the root do all the travelling.
        anew = self.place != "KEEP" or source.layered
        if not anew:
            sampled = motion[:: 1 + len(motion) // _FRAMES_AT_ONCE]
            anew = yield from call(remote.bridge.leaves_root_behind, armature, sampled, _root_moves(armature, own))
        if self.place != "KEEP":
            own = {key: values for key, values in own.items() if not key[0].startswith(_OBJECT_CHANNELS)}
        names = yield from _names(source.holder.name, placed.tree, level)
        clips = [
            _Clip(name, bridge.is_guess(group.name), rows)
            for name, group in zip(names, placed.tree.groups(level))
            if len(rows := _rows_on_whole_frames(source, group.start + shift, group.end + shift, first * anew))
        ]
        rate = placed.tree.fps * source.step  # frames to a second of the performance
        place, metre, batches = self.place if anew else None, metre_of(obj, scene), _batches(clips)

        def keyed(batch: _Batch) -> Job[tuple["bridge.Keys | None", list["bridge.ClipFacts | None"]]]:
            part = batch.part(first * anew)
            rows = batch.rows - part.start
            return call(remote.bridge.split_clips, armature, motion[part], rows, batch.cuts, rate, place, metre)

        with all_or_none() as made:
            coming = keyed(batches[0]) if batches else None
            for batch, following in zip_longest(batches, batches[1:]):
                assert coming
                keys, facts = yield from coming
                coming = following and _begun(keyed(following))
                whole = _with_own(curves_from(keys) if keys else {}, own, batch)
                for clip, its_facts, (start, end) in zip(batch.clips, facts, pairwise(batch.cuts)):
                    curves = {key: values[start:end] for key, values in whole.items()}
                    made.append((yield from new_action(clip.name, obj, curves, 1, scene_rate(scene), scene, made=True)))
                    write_notes(made[-1], rate=rate, guessed_name=made[-1].name if clip.guessed else None)
                    if its_facts:
                        mark_footfalls(made[-1], its_facts, 1)
            for action in made:
                stash(obj, action)
        return f"Made {len(made)} actions, each on a muted NLA track of its own"


CLASSES = (PHRASEBOOK_OT_split_into_actions,)
