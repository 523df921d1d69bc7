"""The API and the command line."""

from functools import partial

import numpy as np
import ruptures
from dtaidistance import dtw_ndim

from .measuring import allocated, clips, command, long_take, part, pb, row, seconds, takes


def _scored_in_a_loop(hmms, sequences):
    models = [part("engine.symbols.learning").to_hmmlearn(*each) for each in zip(hmms.means, hmms.variances, hmms.stay)]
    return np.array([[model.score(sequence) for model in models] for sequence in sequences])


def symbols(scratch):
    random, learning = np.random.default_rng(0), part("engine.symbols.learning")
    shape = (99, 10, 42)
    stay = np.column_stack([np.full((99, 9), 0.7), np.ones(99)])
    hmms = part("engine.symbols.hmms").Hmms(random.normal(size=shape), random.uniform(0.5, 2, shape), stay)
    sequences = [random.normal(size=(length, 42)) for length in random.integers(10, 40, 200)]
    ours, theirs = (
        seconds(lambda: hmms.log_likelihoods(sequences), 5),
        seconds(lambda: _scored_in_a_loop(hmms, sequences)),
    )
    row("Recognition", "API", "200 gestures, 99 models", ours, None, "hmmlearn's score in a loop", theirs)

    seen = [part("engine.library.analysis").analyse(take.motion, None) for take in takes(0.4)]
    gestures = [g for one in seen for g in part("engine.symbols.observations").gestures(one.signals.vector, one.edges)]
    learn = partial(learning.learn_symbols, gestures, learning.SymbolSettings())
    row(
        "Learning symbols",
        "API",
        "0.4 h",
        seconds(learn, 3),
        None,
        "plain hmmlearn",
        seconds(partial(learn, score=_scored_in_a_loop)),
    )


def segment(scratch):
    for length, fps in ((60, 30), (600, 30), (3600, 30), (3600, 120)):
        take, size, path = long_take(length, fps), f"{length // 60} min at {fps} fps", scratch / "take.bvh"
        work, peer = partial(pb.segment, take), None
        if length <= 600:  # its memory grows with the square of the length
            maps = part("engine.grouping.segment").read_signals(take)[0].exp_maps.astype(float)
            peer = seconds(partial(ruptures.KernelCPD("rbf", min_size=45).fit_predict, maps, pen=24))
        row("Segment", "API", size, seconds(work, 3), allocated(work), "ruptures" * bool(peer), peer)
        if fps == 30:
            row("Segment, published", "API", size, seconds(partial(pb.segment, take, pb.PAPER)))
        pb.write_bvh(take, path)
        row("Segment", "command", size, *command("segment", path))


def library(scratch, sizes):
    rig = example = long_take(600, 30)[3000:3120]
    pb.write_bvh(example, scratch / "example.bvh")
    clips()
    for hours in sizes:
        size, path = f"{hours:g} h", scratch / f"{hours}.phrasebook"
        with pb.Library(path) as library:
            row("Add", "API", size, seconds(partial(library.add_takes, takes(hours))))
            row("Train", "command", size, *command("train", path))
            row("First search by words", "API", size, seconds(partial(library.search, "run")))
            row("Search by words", "API", size, seconds(partial(library.search, "walk jump"), 5))
            vectors = [vector.astype(float) for vector in library._contents.readings().vectors.values()]
            query = part("engine.library.analysis").analyse(example, None).signals.vector.astype(float)
            peer = seconds(lambda vectors=vectors, query=query: [dtw_ndim.distance_fast(query, v) for v in vectors])
            ours = seconds(lambda: library.search(example.with_own_habits()), 9)  # a new skeleton each time
            row("Search by example", "API", size, ours, None, "DTW in C", peer)
            row("Describe 1 min", "API", size, seconds(partial(library.describe, long_take(60, 30)), 3))
            for length in (10, 100):
                work = partial(library.generate, "walk, jump, run", rig, shot=pb.Shot(seconds=length))
                row(f"Generate {length} s", "API", size, seconds(work, 9), allocated(work))
        row("Search by words", "command", size, *command("search", path, "walk"))
        row("Search by example", "command", size, *command("search", path, "--example", scratch / "example.bvh"))
        row("Generate 10 s", "command", size, *command("generate", path, "walk for 10 s", "-o", scratch / "out.bvh"))
