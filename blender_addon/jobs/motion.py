"""Between the scene's actions and the engine's motion, where that needs the worker."""

from dataclasses import replace
from typing import Any

import bpy

from .. import engine
from ..arrays import np
from ..engine import bridge
from ..scene.actions import curves_from, new_action
from ..scene.armatures import describe, metre_of
from ..scene.clips import Clip, clip_of
from ..scene.footfalls import mark_footfalls
from ..scene.notes import can_keep_notes, read_notes, write_notes
from ..scene.rates import capture_rate, known_rate, note_rate, offered_rate, scene_rate
from ..scene.sampling import read_motion, read_part
from ..scene.source import Source
from ..state import show_report
from .worker import Job, call, remote


def captured(source: Source, scene: bpy.types.Scene, part: Source | None = None) -> Job["engine.Motion"]:
    """The motion at its capture rate. The action notes a judgement of that, and a guess that is only to be offered."""
    rate, sure = known_rate(source, scene)
    if part and not part.rows:
        raise engine.PhrasebookError("The chosen frames lie outside the action: choose some inside it.")
    if part and sure and part.rows < source.rows:
        motion = yield from read_part(source, rate, part.frames)
    else:
        motion = yield from read_motion(source, rate)
    offer = None
    if not sure:
        guess = yield from call(remote.guess_rate, motion)
        rate, offer = (guess.rate, None) if guess.sure else (rate, guess.rate)
        motion = replace(motion[source.row(part.start) :][: part.rows] if part else motion, fps=rate)
    holder = source.holder
    if can_keep_notes(holder) and (not sure or rate != capture_rate(holder)):
        judged = rate if abs(rate * source.step - scene_rate(scene)) > 1e-3 else None
        if judged or offer or read_notes(holder).keys() & {"likely_rate", "offered_rate"}:
            note_rate(holder, likely_rate=judged, offered_rate=offer)
    return motion


def rate_remark(source: Source) -> str:
    if rate := offered_rate(source.holder):
        return f" It may be {rate:g} fps capture, but was read at the scene's rate: the Segment page offers the change."
    if "likely_rate" in read_notes(source.holder):
        rate = capture_rate(source.holder)
        return f" It seems to be {rate:g} fps capture and was read so: if it is not, set its capture rate."
    return ""


def action_from(
    name: str,
    obj: bpy.types.Object,
    made: Any,
    start: float,
    scene: bpy.types.Scene,
    held: dict[tuple[str, int, str], float] | None = None,
) -> Job[bpy.types.Action]:
    """A clip of generated, looped or transferred motion, with any other channels `held` still.

    Generated motion that is given no name is named after its moves.
    """
    keys, facts = yield from clip_keys(obj, made, scene)
    loop, start = getattr(made, "loop", False), round(start)
    name = bridge.game_name(name, loop) if name else name_for(made, facts)
    curves = {channel: np.full(len(keys), value) for channel, value in (held or {}).items()} | curves_from(keys)
    action = yield from new_action(name, obj, curves, start, scene_rate(scene), scene, made=True)
    if isinstance(made, engine.GameClip) and made.in_place:  # which knows its speed better than its feet tell it
        write_notes(action, travel=(travel := (made.speed, made.bearing, facts.frames, facts.speed)))
        facts = facts.as_made(*travel)
    mark_footfalls(action, facts, start)
    if loop:
        action.use_frame_range, action.use_cyclic = True, True
        action.frame_start, action.frame_end = start, start + len(keys) - 1
    return action


def clip_keys(
    obj: bpy.types.Object, made: Any, scene: bpy.types.Scene
) -> Job[tuple["bridge.Keys", "bridge.ClipFacts"]]:
    """At the scene's rate. Bones whose constraints will undo them are told to the user."""
    how = scene_rate(scene), getattr(made, "loop", False), getattr(made, "in_place", False), metre_of(obj, scene)
    keys, facts = yield from call(remote.bridge.keyed_clip, describe(obj), made.motion, made.bones, *how)
    if keys.overruled:
        lines = [f"A constraint on {bone} overrules its keys: turn it off." for bone in keys.overruled]
        show_report("Constraints", lines)
    return keys, facts


def name_for(made: "engine.Generated", facts: "bridge.ClipFacts") -> str:
    """Of a cycle, with the way that it goes."""
    cycle = made.loop and len(made.spans) == 1 and facts.is_straight
    words = bridge.words_for(made.labels or made.phrases, made.phrases)
    return bridge.game_name(words, made.loop, facts.bearing if cycle else None)


def motion_of(clip: Clip, scene: bpy.types.Scene) -> Job["engine.Motion"]:
    """From its keys as they are now."""
    return (yield from read_motion(clip.source, scene_rate(scene) / clip.step, clip.frames))


def facts_of(clip: Clip, motion: "engine.Motion", metre: float) -> Job["bridge.ClipFacts"]:
    facts = yield from call(remote.bridge.clip_facts, motion, clip.is_meant_to_loop, metre)
    return facts.as_made(*travel) if (travel := read_notes(clip.action).get("travel")) else facts


def measure(obj: bpy.types.Object, action: bpy.types.Action, scene: bpy.types.Scene) -> Job["bridge.ClipFacts"]:
    """Marks an action's footfalls, and notes its speed."""
    clip = clip_of(obj, action)
    facts = yield from facts_of(clip, (yield from motion_of(clip, scene)), metre_of(obj, scene))
    mark_footfalls(action, facts, round(clip.first))
    return facts
