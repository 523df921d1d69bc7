"""The operators, with the longest that each would hold the window."""

import os
import re
import sys
import time
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import bpy
import numpy as np

from tools import room
from tools.installed import MODULE

from . import peers
from .inputs import clips, long_take, part, pb, stored_vectors, takes, vector_of
from .measuring import row, seconds

_RUNS = 3


def run(scratch, options):
    _enabling()
    _timed("Load the sample", "first start", "load_sample")
    _timed("Segment", "12 s, first time", "segment")
    for frames in (1000, 25_000):
        _one_take(long_take(frames / 30, 30), str(scratch / "take.bvh"), bpy.context.scene.phrasebook.library)
    _many_clips(scratch)


def _enabling():
    bpy.ops.preferences.addon_disable(module=MODULE)
    for name in [name for name in sys.modules if name.startswith(MODULE) and ".engine" not in name]:
        del sys.modules[name]
    row("Enable", "import and register", "", seconds(lambda: import_module(MODULE).register()))
    import_module(MODULE).unregister()
    bpy.ops.preferences.addon_enable(module=MODULE)


def _one_take(take, path, library):
    pb.write_bvh(take, path)
    size, cutter, times = f"{len(take)} frames", peers.kernel_change_points(take), []
    for _ in range(_RUNS):
        _empty_scene(library)
        with _quiet():
            times.append(seconds(partial(bpy.ops.import_anim.bvh, filepath=path)))
    bpy.context.object.animation_data.action.name = "Renamed"  # so that its file cannot tell its rate
    _timed("Segment, rate unknown", size, "segment", cutter)
    importer = ("Blender's importer", np.median(times))
    _timed("Import", size, "import_take", importer, partial(_empty_scene, library), filepath=path)
    _timed("Segment", size, "segment", cutter)
    _timed("Name this take", size, "name_take")
    scene = bpy.context.scene
    scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end = True, 400, 495
    scene.phrasebook.search.by = "FRAMES"
    _timed("Search the sample by 4 s of it", size, "search", None, lambda: None)
    _timed("Split into actions", size, "split_into_actions", place="ORIGIN")


def _many_clips(scratch):
    (folder := scratch / "clips").mkdir()
    for take in islice(takes(99), 1000):
        pb.write_bvh(take.motion, folder / f"{re.sub('[^a-z]+', '_', take.words.lower())}_{take.name}.bvh")
    path, size, example = scratch / "many.phrasebook", "1000 clips", long_take(600, 30)[3000:3120]
    _empty_scene(str(path))
    pb.write_bvh(example, scratch / "example.bvh")
    with _quiet():
        bpy.ops.phrasebook.import_take(filepath=str(scratch / "example.bvh"))
    _timed("Add a folder", size, "add_folder", directory=str(folder))
    _timed("Add it again", size, "add_folder", directory=str(folder))
    _timed("Train", size, "train")
    with pb.Library(path) as library:
        vectors, hmms = stored_vectors(library), library._index().symbols().hmms
    peer = peers.dtw([vector_of(motion) for motion, words in clips() if words == "run"][:2], vectors)
    _timed("First search by words", size, "search", peer, words="run")
    _timed("Search by words", size, "search", peer, words="jump")
    bpy.context.scene.phrasebook.search.by = "FRAMES"
    _timed(
        "Search by 4 s of frames", size, "search", peers.dtw([vector_of(example)], vectors), lambda: None, doubtful=True
    )
    _timed("Insert a result", size, "insert")
    for feature in ("First generation of 10 s", "Generate 10 s"):
        _timed(feature, size, "generate", peers.averaged_samples(hmms, 300), words="walk for 4 s, jump, run for 2 s")
    _shot(size, str(path))


def _shot(size, library):
    _empty_scene(library)
    with _quiet():
        bpy.ops.phrasebook.load_sample()
    bpy.context.scene.phrasebook.library = library
    room.build_room()
    words = "enter from Door, walk round Table to Chair, sit, wave, stand up, run through Exit"
    _timed("Generate six moves in a room", size, "generate", None, lambda: None, words=words, seed=1)
    for name in ("Exit", "Chair"):

        def move(mark=bpy.data.objects[name]):
            mark.location.x += 0.3
            bpy.context.view_layer.update()

        _timed(f"Update with the {name} moved", size, "update", None, move)


def _empty_scene(library):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.phrasebook.library = library


def _timed(feature, size, name, peer=None, before_each=None, **options):
    """With `before_each`, the median of several runs."""
    running, holds, times = part("jobs.running").Running, [0.0], []

    def advance(job, advance=running.advance):
        start = time.perf_counter()
        message = advance(job)
        holds.append(time.perf_counter() - start)
        return message

    with _quiet(), patch.object(running, "advance", advance):
        for _ in range(_RUNS if before_each else 1):
            if before_each:
                before_each()
            times.append(seconds(partial(getattr(bpy.ops.phrasebook, name), **options)))
    status = Path(f"/proc/{part('jobs.worker')._worker.process.pid}/status").read_text()
    memory = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000
    row(feature, f"operator, holding the window {max(holds):.2f} s", size, np.median(times), memory, peer)


@contextmanager
def _quiet():
    """Blender prints each operator's report."""
    kept = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            sys.stdout.flush()
            os.dup2(kept, 1)
