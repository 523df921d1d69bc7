"""The sample library, of the synthetic performer."""

from ..common import Progress, silent
from ..sample.performer import MOVES, synthetic_take
from .library import Library
from .results import Take

_ROUTINES = ("walk run walk", "wave walk jump", "run jump wave")


def add_sample(library: Library, progress: Progress = silent) -> None:
    """Adds the clips that are missing, and trains if that changed anything."""
    scripts = [*(move for move in MOVES for _ in range(3)), *_ROUTINES]
    takes = [
        Take(f"synthetic {words} {seed + 1}", synthetic_take(words, seed + 1)[0], words)
        for seed, words in enumerate(scripts)
    ]
    if library.add_takes(takes).added or not library.info().trained:
        library.train(progress)
