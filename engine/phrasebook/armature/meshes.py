"""From the meshes that an armature deforms to the Flesh of its Skeleton."""

from collections.abc import Sequence

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Flesh
from .armature import Armature

_INFLUENCES = 4
_CELLS, _SOLE_CELLS = 40, 200  # in the armature's height
_SOLES = 0.03  # of that height, from the bottom
Weights = Sequence[tuple[str, float]]  # of one vertex, by the bones' names


def telling_vertices(armature: Armature, places: Array) -> Array:
    """A few thousand of a mesh's vertices, since weights are slow to read: the lowest in each cell of a grid."""
    if not len(places):
        return np.zeros(0, int)
    up = quat.rotate(quat.inverse(armature.to_y_up), np.array([0.0, 1, 0]))
    bones, heights = np.r_[armature.heads, armature.tails] @ up, places @ up
    size = np.ptp(bones) or 1
    low = heights < heights.min() + _SOLES * size
    cells = np.floor(places * np.where(low, _SOLE_CELLS / size, _CELLS / size)[:, None]).astype(np.int64)
    order = heights.argsort()
    return np.asarray(order[np.unique((cells @ [2 << 40, 2 << 20, 2] + low)[order], return_index=True)[1]])


def flesh_of(armature: Armature, places: Array, weights: Sequence[Weights]) -> Flesh | None:
    """`places` are in the armature's space, at rest."""
    numbers = {name: joint for joint, name in enumerate(armature.skeleton.names)}
    if armature.is_rigify:  # DEF-shin.L and DEF-shin.L.001 are the halves of ORG-shin.L
        originals = {name: "ORG-" + name.removeprefix("DEF-") for name in armature.names}
        found = {name: numbers.get(its, numbers.get(its.rpartition(".")[0])) for name, its in originals.items()}
        numbers |= {name: joint for name, joint in found.items() if joint is not None}
    rows = [sorted([(weight, numbers[name]) for name, weight in its if name in numbers])[::-1] for its in weights]
    table = np.array([(row + [(0, 0)] * _INFLUENCES)[:_INFLUENCES] for row in rows]).reshape(-1, _INFLUENCES, 2)
    if not (moved := table[:, 0, 0] > 0).any():
        return None
    shares, joints = table[moved, :, 0], table[moved, :, 1].astype(int)
    return Flesh(quat.rotate(armature.to_y_up, places[moved]), joints, shares / shares.sum(1, keepdims=True))
