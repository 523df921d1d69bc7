"""What a user would put together instead, to be scored on the same folds. They need dtaidistance and ruptures."""

from collections.abc import Sequence

import numpy as np

from phrasebook.body.body import FPS
from phrasebook.body.features import HEIGHT, POINTS, root_weights
from phrasebook.common import Array
from phrasebook.index.index import Index
from phrasebook.motion.peaks import find_peaks
from phrasebook.motion.sampling import rate_of_change, smoothed
from phrasebook.search.ranking import Hit

_ROOT = root_weights(speed=0.3, height=4, lean=1, turn=0.25)  # the height stands for that of every joint


def by_dtw(index: Index, example: Array, whole_clips: bool, scaled: bool) -> list[Hit]:
    """Each clip's nearest range, best first. `scaled` takes out the mean pose and the amplitude."""
    from dtaidistance.dtw_ndim import distance_fast

    def read(vector: Array) -> Array:
        rows = (vector * np.r_[_ROOT, np.ones(vector.shape[1] - len(_ROOT))])[:: 1 if whole_clips else 3]
        if scaled:
            rows[:, POINTS] -= rows[:, POINTS].mean(0)
            rows[:, HEIGHT] -= rows[:, HEIGHT].mean()
            rows /= np.sqrt((rows**2).sum(1).mean()) + 1e-9
        return np.ascontiguousarray(rows)

    def gap(start: int, end: int) -> tuple[float, int, int]:
        rows = read(index.frames[start:end])
        return distance_fast(wanted, rows) / np.sqrt(len(wanted) + len(rows)), start, end

    wanted, nearest = read(example), []
    for first, last in zip(index.starts.tolist(), index.starts[1:].tolist()):
        length = last - first if whole_clips else min(len(example), last - first)
        nearest.append(min(gap(start, start + length) for start in range(first, last - length + 1, round(FPS / 2))))
    return [Hit(start, end, 1 / (1 + its)) for its, start, end in sorted(nearest)]


def by_ruptures(exp_maps: Array, penalties: Sequence[float]) -> list[Array]:
    """For each penalty, the frames of the kernel change points of the joints' angles and speeds, ten times a second."""
    from ruptures import KernelCPD

    speeds = np.sqrt(smoothed(rate_of_change(exp_maps) ** 2, 0.2 * FPS)) * FPS / 4
    detector = KernelCPD("rbf", min_size=15).fit(np.hstack([exp_maps, speeds])[::3].astype(float))
    return [3 * np.array(detector.predict(pen=penalty)[:-1]) for penalty in penalties]


def by_speed_minima(exp_maps: Array) -> Array:
    """The frames at which the joints turn slowest."""
    speed = smoothed(np.linalg.norm(rate_of_change(exp_maps), axis=1), 1)
    return find_peaks(-speed, float(speed.std()) / 2, round(FPS / 4)).frames
