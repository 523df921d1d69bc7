"""A generated action and the engine's record of it: noting one, reading it back, and revising it in place."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from typing import Any

import bpy

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from ..scene import view
from ..scene.anchors import anchor_of, forget
from ..scene.armatures import describe, metre_of, pose_bones
from ..scene.cues import cues_of, keep_objects, object_names, renamed
from ..scene.footfalls import mark_footfalls
from ..scene.generated import WORDS_OUT_OF_DATE, generated_line
from ..scene.notes import can_keep_notes, read_notes, write_notes
from ..scene.paths import path_for
from ..scene.poses import read_rig
from ..scene.props import ground_for, is_part_of, mentions, names_in, props_for, with_names
from ..scene.rates import scene_rate
from ..scene.recall import recalled, remember
from ..scene.rekeying import bare_copy, paths_of, rekey
from ..scene.source import Source, playing
from ..state import objects_of, session_of, settings_of, show_report
from .library import ask_library
from .motion import clip_keys, name_for
from .worker import Job, call, remote

_STORED = ("seed", "phrases", "bones", "in_place", "loop", "symbols", "metre")  # of a Generated, with its action


def note_generated(source: Source, made: "engine.Generated", paths: set[str], notes: dict[str, Any]) -> None:
    """Once the curves of these paths are written."""
    action = source.action
    assert action
    remember(source, notes["start"] + np.arange(len(made.motion)), paths, made.motion)
    notes = notes | {name: getattr(made, name) for name in _STORED}
    notes |= {"spans": [astuple(span) for span in made.spans], "labels": made.labels or made.phrases}
    notes |= {"sources": [[astuple(source) for source in sources] for sources in made.sources]}
    notes |= {"cues": [asdict(cue) for cue in made.cues], "rows": len(made.motion), "fps": made.motion.fps}
    write_notes(action, generated=notes | {key: read_notes(action)[key] for key in ("anchor", "step")})


def show_notes(made: "engine.Generated") -> None:
    """Those that the reading of the sentence has not shown."""
    planned = {line.name for line in session_of(bpy.context).understanding}
    show_report("Notes", [note for note in made.notes if note not in planned])


def frames_made(source: Source) -> Array:
    """Those that the generated motion lies on now."""
    assert source.action
    notes = read_notes(source.action)["generated"]
    if notes.get("published"):
        raise engine.PhrasebookError("The published method cannot redo one word: generate the action again.")
    if not (line := generated_line(notes, source.action, source.slot)):
        raise engine.PhrasebookError(f"{WORDS_OUT_OF_DATE}: generate it again.")
    if gone := [bone for bone in notes["bones"] if bone not in pose_bones(source.obj)]:
        raise engine.PhrasebookError(f'The armature no longer has the bone "{gone[0]}": generate the action again.')
    frames = line.new(notes["start"] + np.arange(notes.get("rows", notes["spans"][-1][2])))
    is_trimmed = frames[0] < source.start - 0.5 or frames[-1] > source.time(source.rows - 1) + 0.5
    if is_trimmed or line.scale != 1 or notes.get("step", 1) != 1:
        raise engine.PhrasebookError("The action has been scaled or trimmed since it was made: generate it again.")
    return frames


def record_of(action: bpy.types.Action, motion: "engine.Motion", rig: "engine.Motion") -> "engine.Generated":
    """Around the motion that has been read back from it, with the user's edits."""
    notes, changes = read_notes(action)["generated"], renamed(action)
    stored = {name: notes[name] for name in _STORED if name in notes}
    stored["phrases"] = tuple(with_names(phrase, changes) for phrase in notes["phrases"])
    stored["labels"] = tuple(notes.get("labels", notes["phrases"]))
    stored["sources"] = tuple(tuple(engine.Source(*its) for its in span) for span in notes.get("sources", ()))
    stored["cues"], spans = tuple(cues_of(action)), [engine.Span(*span) for span in notes["spans"]]
    return engine.Generated(replace(motion, skeleton=rig.skeleton), spans, **stored)


def shot_for(
    scene: bpy.types.Scene, source: Source, old: "engine.Generated", objects: list[bpy.types.Object], start: float
) -> "engine.Shot":
    """The one that the action was made for, in the scene as it stands now."""
    assert source.action
    obj, settings = source.obj, settings_of(scene).generate
    return engine.Shot(
        fps=scene_rate(scene),
        metre=metre_of(obj, scene),
        variety=settings.variety or engine.Shot.variety,
        after=old.motion[:1] if read_notes(source.action)["generated"].get("carries_on") else None,
        in_place=old.in_place,
        loop=old.loop,
        path=path_for(obj, objects_of(source.action).path),
        props=props_for(obj, objects),
        ground=None if old.in_place or old.loop else ground_for(obj, settings.ground, scene),
        first_frame=float(start),
    )


def revise(context: Any, obj: bpy.types.Object, cues: Sequence["engine.Cue"]) -> Job["engine.Generated"]:
    """The active action becomes these moves, among the objects as they stand now. If that fails, nothing changes."""
    scene, source = context.scene, playing(obj)
    action, frames = source.action, frames_made(source)
    assert action
    if not can_keep_notes(action):
        raise engine.PhrasebookError(f'"{action.name}" is linked from another file: make it local first.')
    notes, objects = read_notes(action)["generated"], (yield from objects_for(scene, source, cues, frames[0]))
    rig = yield from read_rig(obj, scene)
    made_paths = paths_of((yield from call(remote.bridge.keys_for, describe(obj), rig[:1], notes["bones"])))
    with bare_copy(action, source.slot, made_paths) as bare:
        alone = replace(source, action=bare, layered=False)
        old = record_of(action, (yield from recalled(alone, scene_rate(scene), frames, made_paths, rig)), rig)
    shot = shot_for(scene, source, old, objects, frames[0])
    made = yield from ask_library(scene, remote.Library.revise, old, list(cues), shot)
    show_notes(made)
    keys, facts = yield from clip_keys(obj, made, scene)

    asked, given = ([cue.words for cue in its] for its in (cues, made.cues))
    numbers = bridge.Splice.numbers_for(asked, [cue.number for cue in cues], given)
    splice = bridge.Splice(old.motion, old.spans, made.motion, made.spans, numbers)
    rekey(action, source.slot, frames, made_paths, keys, splice)
    if action.use_frame_range and action.frame_end >= frames[-1]:
        action.frame_end += len(keys) - len(frames)
    if action.name == notes.get("name") and tuple(made.labels) != old.labels:
        action.name = bridge.free_name(name_for(made, facts), set(bpy.data.actions.keys()) - {action.name})
        notes = notes | {"name": action.name}
    write_notes(action, rate=shot.fps, step=1, anchor=anchor_of(action, source.slot))
    note_generated(source, replace(made, seed=old.seed), paths_of(keys), notes | {"start": shot.first_frame})
    keep_objects(action, objects, objects_of(action).path)
    mark_footfalls(action, facts, round(frames[0]))
    forget()
    view.make_room(context, action)
    view.refresh(context, obj=obj)
    return made


def objects_named(
    scene: bpy.types.Scene, obj: bpy.types.Object, words: str, start: float
) -> Job[list[bpy.types.Object]]:
    """The engine is told every name, so that only the objects that it takes the words to mean have to be measured."""
    if not (names := names_in(scene, obj)):
        return []
    understood = yield from ask_library(scene, remote.Library.understand, words, scene_rate(scene), names, start)
    if understood.unused:
        raise engine.PhrasebookError(understood.unused[0])
    return [scene.objects[name] for name in understood.props if name in scene.objects]


def objects_for(
    scene: bpy.types.Scene, source: Source, cues: Sequence["engine.Cue"], start: float
) -> Job[list[bpy.types.Object]]:
    """Their marks, and what their words name."""
    assert source.action
    objects, old_words, known = [], {cue.words for cue in cues_of(source.action)}, object_names(source.action)
    for cue in cues:
        if cue.words not in old_words:
            objects += yield from objects_named(scene, source.obj, cue.words, start)
        for name in filter(None, [cue.mark, *(name for name in known if mentions(cue.words, name))]):
            if not (found := scene.objects.get(name)):
                raise engine.PhrasebookError(f'The scene has no "{name}", which "{cue.words}" needs: change that move.')
            if is_part_of(found, source.obj):
                raise engine.PhrasebookError(f'"{name}" moves with the character: choose another mark.')
            objects.append(found)
    return list(dict.fromkeys(objects))
