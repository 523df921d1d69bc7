"""The operators, with the longest that each would hold the window."""

import os
import re
import sys
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path

import bpy

from tools.installed import MODULE

from .measuring import long_take, part, pb, row, seconds, takes


@contextmanager
def _quiet():
    """Blender prints each operator's report."""
    kept = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        yield
        sys.stdout.flush()
        os.dup2(kept, 1)


def _timed(feature, size, name, peer="", peer_seconds=None, **options):
    running, holds = part("jobs.running").Running, [0.0]
    advance = running.advance
    running.advance = lambda job: holds.append(seconds(partial(advance, job)))
    with _quiet():
        taken = seconds(partial(getattr(bpy.ops.phrasebook, name), **options))
    running.advance = advance
    status = Path(f"/proc/{part('jobs.worker')._worker.process.pid}/status").read_text()
    memory = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000
    row(feature, f"operator, holding the window {max(holds):.2f} s", size, taken, memory, peer, peer_seconds)


def operators(scratch):
    bpy.ops.preferences.addon_disable(module=MODULE)
    for name in [name for name in sys.modules if name.startswith(MODULE) and ".engine" not in name]:
        del sys.modules[name]
    row("Enable", "import and register", "", seconds(lambda: import_module(MODULE).register()))
    import_module(MODULE).unregister()
    bpy.ops.preferences.addon_enable(module=MODULE)
    _timed("Load the sample", "first start", "load_sample")
    _timed("Segment", "12 s, first time", "segment")
    for frames in (1000, 25_000):
        size, path = f"{frames} frames", str(scratch / "take.bvh")
        pb.write_bvh(long_take(frames / 30, 30), path)
        with _quiet():
            peer = seconds(partial(bpy.ops.import_anim.bvh, filepath=path))
        _timed("Segment, rate unknown", size, "segment")
        _timed("Import", size, "import_take", "Blender's importer", peer, filepath=path)
        _timed("Segment", size, "segment")
        _timed("Name this take", size, "name_take")
        _timed("Split into actions", size, "split_into_actions", place="ORIGIN")
    (folder := scratch / "clips").mkdir()
    for take in islice(takes(99), 1000):
        pb.write_bvh(take.motion, folder / f"{re.sub('[^a-z]+', '_', take.words.lower())}_{take.name}.bvh")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.phrasebook.library, size = str(scratch / "many.phrasebook"), "1000 clips"
    pb.write_bvh(long_take(20, 30), path)
    with _quiet():
        bpy.ops.phrasebook.import_take(filepath=path)
    _timed("Add a folder", size, "add_folder", directory=str(folder))
    _timed("Add it again", size, "add_folder", directory=str(folder))
    _timed("Train", size, "train")
    for feature, words in (("First search by words", "run"), ("Search by words", "walk jump")):
        _timed(feature, size, "search", words=words)
    bpy.context.scene.phrasebook.search.by = "FRAMES"
    _timed("Search by 20 s of frames", size, "search")
    _timed("Insert a result", size, "insert")
    for feature in ("First generation of 10 s", "Generate 10 s"):
        _timed(feature, size, "generate", words="walk for 4 s, jump, run for 2 s")
