"""Filling, searching and generating from a library, through the API and the command line."""

from functools import partial

import numpy as np

from . import peers
from .inputs import clips, long_take, pb, stored_vectors, takes, vector_of
from .measuring import allocated, command, row, seconds


def run(scratch, options):
    example = long_take(600, 30)[3000:3120]
    pb.write_bvh(example, scratch / "example.bvh")
    for hours in options.hours:
        size, path = f"{hours:g} h", scratch / f"{hours}.phrasebook"
        with pb.Library(path) as library:
            row("Add", "API", size, seconds(partial(library.add_takes, takes(hours))))
            row("Train", "command", size, *command("train", path))
            _by_words(library, size)
            _by_example(library, size, example, scratch / "example.bvh")
            _naming(library, size, scratch / "minute.bvh")
            _generating(library, size, example, scratch / "out.bvh")


def _by_words(library, size):
    first = seconds(partial(library.search, "run"))
    runs = [vector_of(motion) for motion, words in clips() if words == "run"][:2]
    peer = peers.dtw(runs, stored_vectors(library))
    row("First search by words", "API", size, first, peer=peer)
    row("Search by words", "API", size, seconds(partial(library.search, "jump"), 5), peer=peer)
    row("Search by words", "command", size, *command("search", library.path, "run"), peers.as_command(peer))


def _by_example(library, size, example, path):
    peer = peers.dtw([vector_of(example)], stored_vectors(library))
    taken = seconds(lambda: library.search(example.with_own_sample_poses()), 15)  # a new skeleton each time
    row("Search by example", "API", size, taken, peer=peer)
    row(
        "Search by example",
        "command",
        size,
        *command("search", library.path, "--example", path),
        peers.as_command(peer),
    )


def _naming(library, size, path):
    pb.write_bvh(minute := long_take(60, 30), path)
    labelled = [vector for vector, clip in zip(stored_vectors(library), library.info().clips) if clip.words]
    peer = peers.dtw(np.array_split(vector_of(minute), 15), labelled)
    row("Name 1 min", "API", size, seconds(partial(library.describe, minute), 3), peer=peer)
    row("Name 1 min", "command", size, *command("describe", library.path, path), peers.as_command(peer))


def _generating(library, size, rig, path):
    hmms = library._contents.snapshot().corpus.symbols.hmms
    for length in (100, 10):
        work = partial(library.generate, "walk, jump, run", rig, shot=pb.Shot(seconds=length))
        peer = peers.averaged_samples(hmms, 30 * length)
        row(f"Generate {length} s", "API", size, seconds(work, 9), allocated(work), peer)
    row(
        "Generate 10 s",
        "command",
        size,
        *command("generate", library.path, "walk for 10 s", "-o", path),
        peers.as_command(peer),
    )
