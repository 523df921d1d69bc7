"""Ways from one posture to another, such as standing up, found anywhere in the library."""

import numpy as np

from ..body.body import FPS
from ..body.features import POINTS, POSTURE
from ..common import Array
from ..index.index import Index

FAR = 0.3  # in leg lengths of hip height: sitting is this far from standing, and a deep stride is not
_LONGEST = 7 * FPS
_MOST_GESTURES = 10
_TRIED = 400  # runs whose limbs are compared too


def posture_gap(frames: Array, other: Array) -> Array:
    """Between recognition vectors, by the height and the lean of the hips."""
    return _apart(frames[..., POSTURE], other[POSTURE])


def find_bridge(index: Index, leaving: int, arriving: int) -> tuple[int, int] | None:
    """The run of gestures that best leads from one frame of the timeline to another, or from near to near."""
    starts, ends, targets = (
        index.gesture_edges[:-1],
        index.gesture_edges[1:],
        index.frames[np.array([leaving, arriving])],
    )
    setting_out, coming_in = _apart(index.postures, targets[:, POSTURE]).T
    firsts = np.flatnonzero(setting_out < 0.6 * FAR).repeat(_MOST_GESTURES)
    lasts = np.minimum(firsts + np.arange(len(firsts)) % _MOST_GESTURES, len(starts) - 1)
    frames, one_clip = ends[lasts] - starts[firsts], index.gesture_clips[firsts] == index.gesture_clips[lasts]
    possible = np.flatnonzero(one_clip & (coming_in[lasts] < 0.6 * FAR) & (frames <= _LONGEST) & (frames > 2))
    costs = 3 * (setting_out[firsts] + coming_in[lasts]) + 0.15 * frames / FPS
    tried = possible[np.argsort(costs[possible], kind="stable")[:_TRIED]]
    ranges = np.column_stack([starts[firsts[tried]], ends[lasts[tried]]])
    limbs = np.linalg.norm((index.frames[ranges - [0, 1]] - targets)[..., POINTS], axis=2).sum(1)
    return tuple(ranges[(costs[tried] + 0.5 * limbs).argmin()].tolist()) if len(tried) else None


def _apart(postures: Array, other: Array) -> Array:
    return np.asarray(np.linalg.norm((postures - other) * [1, 0.25, 0.25], axis=-1))
