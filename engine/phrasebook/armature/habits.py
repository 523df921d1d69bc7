"""A skeleton's habits from a few rows of its action, where reading all of it would be slow."""

import numpy as np

from ..common import Array
from ..motion.model import OPENING_FRAMES, Motion, habit_frames


def habit_rows(count: int) -> Array:
    """Which of an action's rows to read: some from all over it, and the opening, to find a calibration pose."""
    return np.union1d(np.arange(min(OPENING_FRAMES, count)), habit_frames(0, count))


def habits_from(sampled: Motion, count: int) -> Motion:
    """`sampled` is the `habit_rows` of an action of `count` rows."""
    rows = habit_rows(count)
    live = (rows >= sampled.first_live_frame) & np.isin(rows, habit_frames(0, count))
    return sampled.picked(np.flatnonzero(live)).with_own_habits(all_live=True)
