"""Search by symbols (section II-A): the clips whose symbols contain a sequence."""

from collections.abc import Sequence

import numpy as np

from ..index.index import Index
from ..search.ranking import Hit, best_ranges


def containing(index: Index, wanted: Sequence[int], top: int, per_clip: int, whole: bool) -> list[Hit]:
    """Unless it must be `whole`, the longest part of it that any clip has will do, and scores by its share."""
    symbols, follows = index.gesture_symbols(), np.diff(index.gesture_clips, prepend=-1) == 0
    run = longest = np.zeros(len(symbols), int)  # of the wanted symbols, that ends at each gesture
    for symbol in wanted:
        run = (symbols == symbol) * (1 + np.roll(run, 1) * follows)
        longest = np.maximum(longest, run)
    length = len(wanted) if whole else max(int(longest.max()), 1)
    lasts = np.flatnonzero(longest == length)
    starts, ends, clips = (
        index.gesture_edges[lasts - length + 1],
        index.gesture_edges[lasts + 1],
        index.gesture_clips[lasts],
    )
    # The paper does not rank what it finds. Here a clip comes the sooner, the more of it is the sequence.
    shares = np.bincount(clips, ends - starts)[clips] / np.diff(index.starts)[clips]
    return [
        Hit(starts[n], ends[n], length / len(wanted)) for n in best_ranges(index, starts, ends, -shares, top, per_clip)
    ]
