"""GPR 2' and 3' (section 4.3.1), and the scores that they give to transitions (section 4.3.2).

Row i of each table is the transition at edge i of the events, and its columns are settings.RULES.
"""

import itertools

import numpy as np
import scipy

from ..common import Array
from ..motion import quaternions as quat

_NO_TURN = 1e-3  # radians: a joint that turns less than this in an event has no axis
_SCORES = {3: (1, 2, 3), 2: (2, 3), 1: (2,)}  # small to large, for each number of clusters


def rule_indexes(rotations: Array, angular_speeds: Array, edges: Array) -> Array:
    """Eqs. 2 to 6. The rows of the first and the last edge, which are no transitions, are NaN."""
    indexes = np.full((len(edges), 5), np.nan)
    if len(edges) > 2:
        indexes[1:-1] = np.column_stack(
            [
                gpr2_stillness(angular_speeds, edges),
                gpr3a_direction(rotations, edges),
                gpr3b_amount(angular_speeds, edges),
                gpr3c_speed(angular_speeds, edges),
                gpr3d_duration(edges),
            ]
        )
    return indexes


def gpr2_stillness(angular_speeds: Array, edges: Array) -> Array:
    slowest = np.minimum.reduceat(angular_speeds.sum(1), (edges[:-1] + edges[1:]) // 2)[:-1]
    return np.asarray(slowest.max() - slowest)


def gpr3a_direction(rotations: Array, edges: Array) -> Array:
    turns = quat.log(quat.relative(rotations[edges[:-1]], rotations[edges[1:]])).astype(float)
    axes, turning = quat.unit(turns), quat.length(turns) > _NO_TURN
    angles = np.arccos(np.clip(quat.dot(axes[:-1], axes[1:]), -1, 1))
    return np.asarray((angles * (turning[:-1] & turning[1:])).sum(1))


def gpr3b_amount(angular_speeds: Array, edges: Array) -> Array:
    return np.abs(np.diff(np.add.reduceat(angular_speeds.sum(1), edges[:-1])))


def gpr3c_speed(angular_speeds: Array, edges: Array) -> Array:
    total = angular_speeds.sum(1)
    fastest = [start + total[start:end].argmax() for start, end in itertools.pairwise(edges)]
    return np.asarray(np.abs(np.diff(angular_speeds[fastest], axis=0)).sum(1))


def gpr3d_duration(edges: Array) -> Array:
    return np.abs(np.diff(edges, 2))


def saliency(indexes: Array) -> Array:
    """Eq. 7 where a rule's index is greater than at both neighbours (Table 4), and zero elsewhere."""
    rises = np.round(np.diff(indexes, axis=0, prepend=np.nan, append=np.nan), 5)  # rounding errors are no peaks
    over_left, over_right = rises[:-1], -rises[1:]
    return np.asarray(np.sqrt(np.where((over_left > 0) & (over_right > 0), over_left * over_right, 0)))


def rule_scores(indexes: Array) -> Array:
    """3, 2 or 1 for a large, middle or small saliency, and 0 where the rule does not hold."""
    salient = saliency(indexes)
    scores = np.zeros(indexes.shape, int)
    for rule, column in enumerate(salient.T):
        if column.any():
            scores[column > 0, rule] = _categories(column[column > 0], np.nanmean(indexes[:, rule]) / 4)
    return scores


def _categories(values: Array, least_gap: float) -> Array:
    """k-means, with one cluster fewer whenever two centroids come closer than `least_gap`."""
    for count in (3, 2):
        try:
            start = np.linspace(values.min(), values.max(), count)[:, None]
            centroids, labels = scipy.cluster.vq.kmeans2(
                values[:, None], start, iter=20, minit="matrix", missing="raise"
            )
        except scipy.cluster.vq.ClusterError:
            continue
        if np.diff(centroids[:, 0]).min() >= least_gap:
            return np.asarray(np.take(_SCORES[count], labels))
    return np.full(len(values), _SCORES[1][0])
