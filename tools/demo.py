"""Segments, searches, generates and blocks a shot with the installed zip. Saves scenes and pictures in dist/demo/."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from . import installed
from .environments import ROOT

_POSES = 14
_LETTERS = 13  # that fit under a pose


def _silence_blender() -> TextIO:
    """Blender and its renderer log from C. Gives a stream that still reaches the terminal, as errors do."""
    terminal = os.fdopen(os.dup(1), "w", buffering=1, errors="replace")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return terminal


def demonstrate(given: Path | None) -> None:
    say = partial(print, file=_silence_blender())
    import bpy

    from .stand_in import Sheet

    folder, sheet = ROOT / "dist" / "demo", Sheet()
    folder.mkdir(parents=True, exist_ok=True)
    installed.install()
    bpy.ops.wm.read_homefile(use_empty=True)
    context: Any = bpy.context
    run: Any = bpy.ops.phrasebook  # type: ignore[attr-defined]
    scene, library = context.scene, folder / "demo.phrasebook"
    session = context.window_manager.phrasebook
    library.unlink(missing_ok=True)

    def picture(title: str, marked: bool = True) -> None:
        first, last = context.object.animation_data.action.frame_range
        frames = [round(first + (last - first) * (n + 0.5) / _POSES) for n in range(_POSES)]
        markers = sorted(scene.timeline_markers, key=lambda marker: -marker.frame)
        words = [next((marker.name for marker in markers if marker.frame <= frame), "") for frame in frames]
        words = [word.rpartition(" and ")[2][:_LETTERS] for word in words]
        sheet.add_row(context.object, frames, title, words=words if marked else None)

    if given is None:
        run.load_sample()
        library.write_bytes(Path(scene.phrasebook.library).read_bytes())
        scene.phrasebook.library, sentence = str(library), "run, wave, then jump"
    else:
        takes = sorted(given.rglob("*.bvh")) if given.is_dir() else [given]
        if not takes:
            raise RuntimeError(f"{given} holds no BVH file.")
        scene.phrasebook.library = str(library)
        run.import_take(filepath=str(takes[0]))
        run.add_folder(directory=str(given)) if given.is_dir() else run.add_action()
        for line in session.report:
            say(f"Not added: {line.name}")
        if not session.moves:  # a creature's moves are not guessed
            run.add_action(words="move")
        run.train()
        sentence = ", then ".join([*dict.fromkeys(move.name for move in session.moves)][:2])

    run.name_take()
    say("Cut into", ", ".join(f"{marker.name} at {marker.frame}" for marker in scene.timeline_markers))
    picture("Cut and named")
    word = sentence.rpartition("then ")[2]
    run.search(words=word)
    say(f'Found for "{word}":')
    for result in scene.phrasebook.search.results:
        say(f"  {result.score:.2f}  {result.name}, frames {result.start} to {result.end}")
    run.insert()
    picture(f'Found for "{word}"', marked=False)
    run.generate(words=sentence, seed=1)
    say(f'Generated "{sentence}"')
    picture(f'Generated from "{sentence}"')
    scene.frame_set(scene.frame_start)
    context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "demo.blend"))
    sheet.render(folder / "demo.png")
    say(f"Saved demo.blend and demo.png in {folder}")
    if given is None:
        _block_a_shot(library, say)


def _block_a_shot(library: Path, say: Callable[[str], None]) -> None:
    import bpy

    from . import room

    bpy.ops.wm.read_homefile(use_empty=True)
    context: Any = bpy.context
    run: Any = bpy.ops.phrasebook  # type: ignore[attr-defined]
    scene = context.scene
    run.load_sample()
    room.give_body(context.object)
    room.build_room()
    scene.phrasebook.library, scene.phrasebook.generate.words = str(library), room.SENTENCE
    run.generate(seed=1)
    say(f'Blocked "{room.SENTENCE}"')
    scene.frame_set(room.SEATED)
    room.render(library.with_name("shot.png"), 1000)
    scene.frame_set(scene.frame_start)
    bpy.ops.wm.save_as_mainfile(filepath=str(library.with_name("shot.blend")))
    say("Saved shot.blend and shot.png there too")


if __name__ == "__main__":
    status = 1
    try:
        demonstrate(Path(sys.argv[1]) if sys.argv[1:] else None)
        status = 0
    except RuntimeError as error:
        print(error, file=sys.stderr)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    installed.leave(status)
