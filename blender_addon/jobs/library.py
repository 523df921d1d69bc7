"""The scene's library: asking it, and showing it in the panels."""

from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import bpy

from .. import engine
from ..scene.armatures import active_armature
from ..scene.bone_maps import all_bone_maps
from ..scene.library_paths import library_of
from ..scene.props import names_in
from ..scene.rates import scene_rate
from ..scene.timing import timing_of
from ..scene.user_files import other_libraries, starter_folder
from ..state import list_lines, session_of, settings_of
from .worker import Job, call, call_on_library, remote

P = ParamSpec("P")
T = TypeVar("T")
Method = Callable[Concatenate["engine.Library", P], T]


def library_path(scene: bpy.types.Scene, must_exist: bool = True) -> str:
    path = library_of(scene)
    if must_exist and not path.exists():
        raise engine.PhrasebookError(f"There is no library at {path.name} yet: add some clips, or load the sample.")
    return str(path)


def ask_library(
    scene: bpy.types.Scene,
    method: Method[P, T],
    /,
    *arguments: P.args,
    **options: P.kwargs,
) -> Job[T]:
    return call_on_library(library_path(scene), {}, method, *arguments, **options)


def add_to_library(
    scene: bpy.types.Scene,
    function: Method[P, T],
    /,
    *arguments: P.args,
    **options: P.kwargs,
) -> Job[T]:
    """The library is made if it is absent, and the user's bone maps apply."""
    path = library_path(scene, must_exist=False)
    return call_on_library(path, all_bone_maps(), function, *arguments, **options)


def refresh_library(scene: bpy.types.Scene) -> Job[None]:
    """Fills the Library page."""
    session, path = session_of(bpy.context), library_path(scene, must_exist=False)
    info, problem = None, ""
    if session.library != path:
        session.library = path
        for items in (session.moves, session.spans, session.kinds):
            items.clear()
    try:
        info = (yield from ask_library(scene, remote.Library.info)) if Path(path).exists() else None
    except engine.PhrasebookError as error:
        problem = str(error)
    session.summary = info.summary if info and info.clips else problem
    if not settings_of(scene).library and (others := other_libraries()):
        names = ", ".join(f'"{other.stem}"' for other in others)
        session.summary = f"{session.summary.rstrip('.')}. Also in {others[0].parent}: {names}"
    session.trained, session.needs_training = (info.trained, info.needs_training) if info else (False, False)
    starter = str(starter_folder().resolve())
    session.has_starter = bool(info and any(clip.source.startswith(starter) for clip in info.clips))
    session.clips.clear()
    session.vocabulary.clear()
    for clip in info.clips if info else ():
        item = session.clips.add()
        item.name, item.words, item.timed = clip.name, clip.words, " ".join(span.word for span in clip.spans)
        item.frames, item.fps = clip.frames, clip.fps
    for word, count in sorted(info.vocabulary.items(), key=lambda pair: -pair[1]) if info else ():
        item = session.vocabulary.add()
        item.name, item.count = word, count
    moves = []
    try:  # this needs the index, which may take long or fail, so the clips are listed first
        moves = (yield from ask_library(scene, remote.Library.moves)) if session.clips else []
    except engine.PhrasebookError as error:
        session.summary = str(error)
    session.moves.clear()
    for move in moves:
        item = session.moves.add()
        item.name, item.count, item.seconds, item.guessed = move.word, move.count, move.seconds, move.guessed
    yield from refresh_spans(scene)
    session.starter_megabytes = session.starter_megabytes or (yield from call(remote.bridge.starter_megabytes))


def refresh_spans(scene: bpy.types.Scene) -> Job[None]:
    """The words and guesses of the chosen clip."""
    session = session_of(bpy.context)
    clip = session.clips[session.clip].name if session.moves and 0 <= session.clip < len(session.clips) else None
    spans = []
    for method, guessed in ((remote.Library.spans, False), (remote.Library.guesses, True)) if clip else ():
        spans += [(span, guessed) for span in (yield from ask_library(scene, method, str(clip)))]
    session.spans.clear()
    for span, guessed in sorted(spans, key=lambda pair: pair[0].start):
        item = session.spans.add()
        item.name, item.words, item.start, item.end, item.guessed = clip, span.word, span.start, span.end, guessed


def refresh_understanding(scene: bpy.types.Scene) -> Job[None]:
    session, words = session_of(bpy.context), settings_of(scene).generate.words
    lines, lacks_moves = [], False
    try:
        if words.strip():
            names, start = names_in(scene, active_armature(bpy.context)), timing_of(scene, words).start
            understood = yield from ask_library(
                scene, remote.Library.understand, words, scene_rate(scene), names, start
            )
            lines = [(f"{number}. {move}", False) for number, move in enumerate(understood.moves, 1)]
            lines += [(problem, True) for problem in (*understood.unused, *understood.lacking)]
            lines += [(note, False) for note in understood.notes]
            lines += [(f"Not needed: {', '.join(understood.ignored)}", False)] * bool(understood.ignored)
            lacks_moves = bool(understood.lacking)
    except engine.PhrasebookError as error:
        lines = [(str(error), True)]
    list_lines(session.understanding, lines)
    session.lacks_moves = lacks_moves
