"""Finding the kinds of motion that have no word yet."""

import math
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..index.index import Index
from ..index.parts import Part
from ..index.windows import SCALES
from ..motion.warping import distances
from .ranking import nearest_gap
from .settings import WORDS

_KIND_SAMPLE = 4000  # windows that are clustered


class Kind(NamedTuple):
    start: int  # its most typical window, on the timeline
    end: int
    seconds: float  # in the whole library
    clips: int


def unnamed_kinds(index: Index, top: int) -> list[Kind]:
    """Clusters of the windows that are neither labelled nor like any word, the largest first."""
    windows = index.windows("whole")
    starts, ends = windows.starts, windows.ends
    labelled = np.searchsorted(index.word_ranges.ravel(), (starts + ends) // 2, "right") % 2 == 1
    clip_frames = np.diff(index.starts)[index.clip_at(starts)]
    whole = ends - starts == clip_frames
    fair = np.where(clip_frames <= SCALES[-1] * 1.5, whole, ends - starts == SCALES[-1])
    step = math.ceil(np.sum(fair & ~labelled) / _KIND_SAMPLE) or 1
    unnamed = np.flatnonzero(fair & ~labelled)[::step]
    rows = index.describe(starts[unnamed], ends[unnamed], Part.of(index.body, "whole"))
    strange = nearest_gap(rows, index.examples("whole").descriptors) > WORDS.same_kind
    unnamed, rows = unnamed[strange], rows[strange]
    frames = np.where(whole, ends - starts, (ends - starts) / 2)[unnamed] * step  # windows overlap by half
    apart = distances(rows, rows)
    closeness, kinds = np.maximum(1 - (apart / WORDS.same_kind) ** 2, 0), list[Kind]()
    while frames.any() and len(kinds) < top:
        centre = int(np.where(frames > 0, closeness @ frames, -1).argmax())
        members = (frames > 0) & (apart[centre] < WORDS.same_kind)
        clips = len(np.unique(index.clip_at(starts[unnamed[members]])))
        typical = unnamed[centre]
        kinds.append(Kind(int(starts[typical]), int(ends[typical]), float(frames[members].sum() / FPS), clips))
        frames[members] = 0
    return sorted(kinds, key=lambda kind: -kind.seconds)
