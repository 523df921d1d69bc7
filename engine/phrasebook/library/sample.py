"""The sample library, of the synthetic performer."""

from ..common import Progress, silent
from ..sample.performer import synthetic_take
from .library import Library
from .results import Take

_ALONE = ("walk", "run", "jump", "wave")  # three takes of each
_ROUTINES = ("walk run walk", "wave walk jump", "run jump wave", "turn", "walk turn walk", "walk sit stand walk")
_LABELS = {"sit": "sit down", "stand": "stand up"}


def add_sample(library: Library, progress: Progress = silent) -> None:
    """Adds the clips that are missing, and trains if that changed anything."""
    scripts = [*(move for move in _ALONE for _ in range(3)), *_ROUTINES]
    takes = [
        Take(f"synthetic {words} {seed + 1}", synthetic_take(words, seed + 1)[0], _label(words))
        for seed, words in enumerate(scripts)
    ]
    if library.add_takes(takes).added or not library.info().trained:
        library.train(progress)


def _label(words: str) -> str:
    return " ".join(_LABELS.get(word, word) for word in words.split())
