"""Recognition and training, beside the same on plain hmmlearn calls."""

from functools import partial

import numpy as np

from . import peers
from .inputs import part, pb, takes
from .measuring import row, seconds


def run(scratch, options):
    random, shape = np.random.default_rng(0), (99, 10, 42)
    stay = np.column_stack([np.full((99, 9), 0.7), np.ones(99)])
    hmms = part("engine.symbols.hmms").Hmms(random.normal(size=shape), random.uniform(0.5, 2, shape), stay)
    recognise = partial(hmms.recognise, [random.normal(size=(length, 42)) for length in random.integers(10, 40, 200)])
    row("Recognition", "API", "200 gestures, 99 models", seconds(recognise, 5), peer=peers.plain_hmmlearn(recognise))
    with pb.Library(scratch / "training.phrasebook") as library:
        library.add_takes(takes(0.4))
        row("Train", "API", "0.4 h", seconds(library.train, 3), peer=peers.plain_hmmlearn(library.train))
