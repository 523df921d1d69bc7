"""The installed add-on, and motion of any size to time it on."""

import csv
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import pairwise

import numpy as np

from tools.environments import ROOT
from tools.installed import MODULE

DATA = ROOT.parent / "shared" / "data"


def part(name):
    return import_module(f"{MODULE}.{name}")


pb = part("engine")


@cache
def clips():
    """(motion, words): real capture where the reference data lies beside the project, else the synthetic performer."""
    folder = DATA / "cmu"
    if not folder.exists():
        return [
            (pb.synthetic_take(words, seed)[0], words) for seed, words in enumerate(["walk", "run", "jump", "wave"] * 9)
        ]
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        return [(pb.read_bvh(folder / row["file"]), row["words"]) for row in csv.DictReader(file)]


def long_take(seconds, fps):
    """The clips end to end, on the first one's skeleton."""
    resampled = part("engine.motion.sampling").resampled
    once = pb.Motion.joined([resampled(motion[motion.first_live_frame :], fps) for motion, _ in clips()[::-1]])
    return once.picked(np.arange(round(seconds * fps)) % len(once)).with_own_sample_poses()


def takes(hours):
    """Mirrored and retimed copies of the clips. Only the first of each has its words."""
    left, number = hours * 3600, 0
    mirrors = cache(lambda index: pb.transfer(clips()[index][0], clips()[index][0], mirrored=True, plant=False).motion)
    while left > 0:
        turn, index = divmod(number, len(clips()))
        index = (index * 101) % len(clips())  # so that a small library has some of every kind
        motion = mirrors(index) if turn % 2 else clips()[index][0]
        motion = replace(motion, fps=motion.fps * (1 + 0.2 * np.sin(turn)))
        left, number = left - len(motion) / motion.fps, number + 1
        yield pb.Take(str(number), motion, "" if turn else clips()[index][1])


def vector_of(motion):
    return part("engine.grouping.segment").read_signals(motion)[0].vector


def stored_vectors(library):
    index = library._index()
    return [index.frames[start:end] for start, end in pairwise(index.starts.tolist())]
