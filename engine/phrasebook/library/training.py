"""Learning a library's symbols, and recognising the gestures of its clips."""

import numpy as np

from ..common import Array, Progress, portion, silent
from ..packing import pack
from ..symbols.model import Symbols
from .readings import Readings, stored
from .store import Store

_TRAINING_GESTURES = 6000  # more add time and nothing else: all the rest are only recognised
_RECOGNITION_BATCH = 4000


def train(store: Store, readings: Readings, progress: Progress) -> None:
    from ..symbols.training import train_symbols  # hmmlearn and scikit-learn take long to import

    symbols = train_symbols(_sample(readings), portion(progress, 0.1, 0.7))
    found = recognise(symbols, readings, list(readings.edges), portion(progress, 0.7, 1))
    with store.writing():
        store.set_meta("symbols", pack(symbols.to_record()))
        store.replace_data("symbols", ((clip, stored("symbols", its)) for clip, its in found.items()))


def recognise(symbols: Symbols, readings: Readings, clips: list[int], progress: Progress = silent) -> dict[int, Array]:
    """The symbol of each gesture of these clips."""
    found: dict[int, Array] = {}
    waiting, gestures, ends = list[int](), list[Array](), list[int]()
    for done, clip in enumerate(clips, 1):
        gestures += readings.gestures(clip)
        waiting.append(clip)
        ends.append(len(gestures))
        if done == len(clips) or len(gestures) >= _RECOGNITION_BATCH:
            found.update(zip(waiting, np.split(symbols.hmms.recognise(gestures), ends)))
            waiting, gestures, ends = [], [], []
            progress(done / len(clips), "Recognising gestures")
    return found


def _sample(readings: Readings) -> list[Array]:
    counts = np.array([len(edges) - 1 for edges in readings.edges.values()])
    chosen = np.random.default_rng(0).permutation(counts.sum()) < _TRAINING_GESTURES
    return [
        gesture.copy()
        for clip, wanted in zip(readings.edges, np.split(chosen, counts.cumsum()))
        if wanted.any()
        for gesture, keep in zip(readings.gestures(clip), wanted)
        if keep
    ]
