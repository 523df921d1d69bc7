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
    runs = [vector_of(motion) for motion, words in clips() if words == "run"][:2]
    peer = peers.dtw(runs, stored_vectors(library))
    # A word with many labels, one with few, and one with none take different paths.
    for kind, text in (
        ("a common word", "run"),
        ("a rare word", "cartwheel"),
        ("free English", "he strolls backwards"),
    ):
        row(f"First search by {kind}", "API", size, seconds(partial(_search_anew, library.path, text), 3), peer=peer)
        library.search(text)
        row(f"Search by {kind}", "API", size, seconds(partial(library.search, text), 5), peer=peer)
        row(f"Search by {kind}", "command", size, *command("search", library.path, text), peers.as_command(peer))
    row("List the moves", "API", size, seconds(library.moves))
    clip = library.info().clips[-1]
    library.label(clip.name, pb.Span("newword", 0, clip.frames))
    row("Search after a new label", "API", size, seconds(partial(library.search, "newword")), peer=peer)


def _search_anew(path, text):
    with pb.Library(path) as library:
        library.search(text)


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
    hmms = library._index().symbols().hmms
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
