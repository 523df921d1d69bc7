"""The part of the body that a search compares, as columns of the recognition vector."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from ..body.body import Body
from ..body.features import HEIGHT, POINTS, lower_body_columns, point_columns, root_weights
from ..common import Array, PhrasebookError

PartName = Literal["whole", "upper", "lower"]
_ROOT_WEIGHTS = root_weights(speed=0, height=2, lean=0.7, turn=0)  # its height and lean belong to the pose
_MOST_TIPS = 5  # a human's head, hands and feet


@dataclass(frozen=True, eq=False)
class Part:
    name: PartName
    columns: Array  # whether each counts
    weights: Array  # of each, in a pose
    tips: Array  # the numbers of those that hold the root's height and the ends of the limbs

    @classmethod
    def of(cls, body: Body, name: PartName) -> "Part":
        if name not in get_args(PartName):
            raise PhrasebookError(f'There is no part {name!r}: choose "whole", "upper" or "lower".')
        lower = lower_body_columns(body)
        columns = {"whole": np.ones_like(lower), "upper": ~lower, "lower": lower}[name]
        if not columns.any():
            raise PhrasebookError(f"This body has no {name} part: search with the whole body.")
        weights = np.r_[_ROOT_WEIGHTS, np.ones_like(columns[POINTS], np.float32)] * columns
        tips = np.concatenate([[HEIGHT], *(point_columns(body, joint) for joint in _tips(body))])
        return cls(name, columns, weights, tips[columns[tips]])


def _tips(body: Body) -> list[int]:
    """The watched joints that have none below them. Of many, the feet come first."""
    above_watched = np.zeros(len(body), bool)
    for joint in range(len(body) - 1, 0, -1):
        above_watched[body.parents[joint]] |= above_watched[joint] or joint in body.watched
    tips = [joint for joint in body.watched if not above_watched[joint]]
    return sorted(tips, key=lambda joint: not body.lower_body[joint])[:_MOST_TIPS]
