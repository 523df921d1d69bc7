"""Finding the kinds of motion that have no word yet."""

import math
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..motion.warping import distances
from .nearest import nearest_gap
from .windows import SCALES, WordWindows

_KIND_SAMPLE = 4000  # windows that are clustered
_SAME_KIND = 1.5  # the distance within which two windows are one kind


class Kind(NamedTuple):
    start: int  # its most typical window, on the timeline
    end: int
    seconds: float  # in the whole corpus
    clips: int


def unnamed_kinds(windows: WordWindows, top: int) -> list[Kind]:
    """Clusters of the windows that are neither labelled nor like any word, the largest first."""
    corpus, (starts, ends) = windows.corpus, windows.ranges
    labelled = np.zeros(corpus.starts[-1] + 1, int)
    np.add.at(labelled, windows.words.starts, 1)
    np.add.at(labelled, windows.words.ends, -1)
    clip_frames = np.diff(corpus.starts)[corpus.clip_at(starts)]
    whole = ends - starts == clip_frames
    fair = np.where(clip_frames <= SCALES[-1] * 1.5, whole, ends - starts == SCALES[-1])
    unnamed = np.flatnonzero(fair & (np.cumsum(labelled)[(starts + ends) // 2] == 0))
    unnamed = unnamed[nearest_gap(windows.rows[unnamed], windows.examples) > _SAME_KIND]
    step = math.ceil(len(unnamed) / _KIND_SAMPLE) or 1
    unnamed = unnamed[::step]
    frames = np.where(whole, ends - starts, (ends - starts) / 2)[unnamed] * step  # windows overlap by half
    rows = windows.rows[unnamed]
    apart = distances(rows, rows)
    closeness, kinds = np.maximum(1 - (apart / _SAME_KIND) ** 2, 0), list[Kind]()
    while frames.any() and len(kinds) < top:
        centre = int(np.where(frames > 0, closeness @ frames, -1).argmax())
        members = (frames > 0) & (apart[centre] < _SAME_KIND)
        clips = len(np.unique(corpus.clip_at(starts[unnamed[members]])))
        typical = unnamed[centre]
        kinds.append(Kind(int(starts[typical]), int(ends[typical]), float(frames[members].sum() / FPS), clips))
        frames[members] = 0
    return sorted(kinds, key=lambda kind: -kind.seconds)
