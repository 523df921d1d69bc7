"""Steps that several jobs share."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from .. import engine
from ..properties import session_of, settings_of
from ..scene.actions import curves_from, new_action
from ..scene.armatures import describe
from ..scene.bone_maps import user_folder
from ..scene.notes import read_notes, write_notes
from ..scene.sampling import read_motion
from ..scene.source import Source, known_rate, scene_rate
from .worker import Job, call


def library_path(scene: bpy.types.Scene, must_exist: bool = True) -> str:
    """With no path set, it is the user's own library."""
    chosen = settings_of(scene).library
    if chosen.startswith("//") and not bpy.data.filepath:
        raise engine.PhrasebookError(
            "The library's path is relative to a .blend file that is not saved: save it, or give a whole path."
        )
    path = Path(bpy.path.abspath(chosen)).expanduser().absolute() if chosen else user_folder() / "library.phrasebook"
    if must_exist and not path.exists():
        raise engine.PhrasebookError(f"There is no library at {path.name} yet: add some clips, or load the sample.")
    return str(path)


def ask_library(scene: bpy.types.Scene, method: str, *arguments: Any, **options: Any) -> Job[Any]:
    return call(
        f"Library.{method}", *arguments, library=library_path(scene, must_exist=not method.startswith("add")), **options
    )


def captured(source: Source, scene: bpy.types.Scene, part: Source | None = None) -> Job["engine.Motion"]:
    """The motion at its capture rate. Where that has to be judged from the motion, the action notes the judgement."""
    rate, sure = known_rate(source, scene)
    motion = yield from read_motion(part if part and sure else source, rate)
    if not sure:
        rate = yield from call("likely_rate", motion)
        motion = replace(motion, fps=rate)[source.row(part.start) :][: part.rows] if part else replace(motion, fps=rate)
    guess = None if "rate" in read_notes(source.holder) or abs(rate * source.step - scene_rate(scene)) < 1e-3 else rate
    if guess != read_notes(source.holder).get("likely_rate") and not source.holder.library:
        write_notes(source.holder, likely_rate=guess)
    return motion


def rate_remark(source: Source) -> str:
    rate = read_notes(source.holder).get("likely_rate")
    return f" It seems to be {rate:g} fps capture and was read so: if it is not, set its capture rate." if rate else ""


def action_from(
    name: str, obj: bpy.types.Object, made: Any, start: float, scene: bpy.types.Scene, **notes: Any
) -> Job[bpy.types.Action]:
    """Of generated or transferred motion. Bones whose constraints will undo it are told to the user."""
    keys = yield from call("keys_for", describe(obj), made.motion, made.bones)
    if keys.overruled:
        show_report(
            "Constraints", [f"A constraint on {bone} overrules its keys: turn it off." for bone in keys.overruled]
        )
    return (yield from new_action(name, obj, curves_from(keys), start, made.motion.fps, scene, made=True, **notes))


def show_report(title: str, lines: list[str]) -> None:
    """In the panel, until the user closes it."""
    session = session_of(bpy.context)
    session.report_title = title
    list_lines(session.report, [(line, False) for line in lines])


def refresh_library(scene: bpy.types.Scene) -> Job[None]:
    """Fills the Library panel."""
    session, path = session_of(bpy.context), library_path(scene, must_exist=False)
    info, problem = None, ""
    try:
        info = (yield from ask_library(scene, "info")) if Path(path).exists() else None
    except engine.PhrasebookError as error:
        problem = str(error)
    session.summary = info.summary if info and info.clips else problem
    session.trained, session.needs_training = (info.trained, info.needs_training) if info else (False, False)
    session.clips.clear()
    session.vocabulary.clear()
    for clip in info.clips if info else ():
        item = session.clips.add()
        item.name, item.words, item.timed = clip.name, clip.words, " ".join(span.word for span in clip.spans)
    for word, count in sorted(info.vocabulary.items(), key=lambda pair: -pair[1]) if info else ():
        item = session.vocabulary.add()
        item.name, item.count = word, count


def refresh_understanding(scene: bpy.types.Scene) -> Job[None]:
    session, words = session_of(bpy.context), settings_of(scene).generate.words
    lines = []
    try:
        if words.strip():
            understood = yield from ask_library(scene, "understand", words)
            lines = [(f"{n}. {move}", False) for n, move in enumerate(understood.moves, 1)] + [
                (note, True) for note in understood.notes
            ]
    except engine.PhrasebookError as error:
        lines = [(str(error), True)]
    list_lines(session.understanding, lines)


def list_lines(items: Any, lines: list[tuple[str, bool]]) -> None:
    """Each with whether it is a problem."""
    items.clear()
    for text, is_problem in lines:
        item = items.add()
        item.name, item.is_problem = text, is_problem
