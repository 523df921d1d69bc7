"""Stick figures."""

import numpy as np

from ..body.body import UP
from ..body.retarget_to_body import to_body
from ..body.rigging import rig_of
from ..common import Array
from ..motion import quaternions as quat
from ..motion.motion import Motion

_VIEW = np.radians(50)  # between the front and the side, so that both a wave and a stride show
_SHADES = (0.4, 0.65, 1.0)  # of the first, the middle and the last figure


def thumbnail(motion: Motion, size: int = 96) -> Array:
    """(size, size, 4), bottom row first: three moments side by side, the middle one the most striking."""
    frames = np.linspace(motion.first_live_frame, len(motion) - 1, 16)
    body = to_body(motion, rig_of(motion.skeleton), frames=frames)
    points = quat.rotate(quat.about(UP, _VIEW - body.heading)[:, None], body.points)[..., :2]
    points[..., 1] += body.root[:, 1:2]
    striking = 3 + int(np.abs(points - points[[0, -1]].mean(0)).sum((1, 2))[3:-3].argmax())
    figures = points[[1, striking, -2]] + np.array([[[-0.75, 0]], [[0, 0]], [[0.75, 0]]])
    low, high = figures.min((0, 1)), figures.max((0, 1))
    figures = (figures - (low + high) / 2) / ((high - low).max() + 1e-6) * 0.88 * size + size / 2
    image = np.zeros((size, size, 4), np.float32)
    image[..., :3], image[..., 3] = 0.13, 1
    for figure, shade in zip(figures, _SHADES):
        starts, ends = figure[list(body.body.parents[1:])], figure[1:]
        dots = (starts + np.linspace(0, 1, size // 2)[:, None, None] * (ends - starts)).reshape(-1, 2)
        for shift in ((0, 0), (0, 1), (1, 0), (1, 1)):
            x, y = np.clip(dots + shift, 0, size - 1).astype(int).T
            image[y, x, :3] = np.array([1, 0.8, 0.45]) * shade
    return image
