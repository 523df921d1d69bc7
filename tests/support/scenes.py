"""Props and ground for the engine, in metres with Y up, and where a motion is among them."""

import itertools

import numpy as np

import phrasebook as pb
from support.motions import points_of

_CORNERS = np.array(list(itertools.product((-0.5, 0.5), (0, 1), (-0.5, 0.5))))
_FACES = [(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)]


def box(size, at=(0, 0, 0)):
    """The triangles of one that stands on `at`."""
    return (_CORNERS * size + at)[[corners for a, b, c, d in _FACES for corners in ((a, b, c), (a, c, d))]]


def empty(x, z, degrees=0, y=0):
    return pb.Prop((x, y, z), (np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))))


def solid(triangles, x, z, degrees=0, y=0):
    prop = empty(x, z, degrees, y)
    sine, _, cosine = prop.front
    return pb.Prop(prop.place, prop.front, triangles @ [[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]] + prop.place)


def table(x, z, degrees=0):
    return solid(box((1.6, 0.75, 0.9)), x, z, degrees)


def chair(x, z, degrees=0, height=0.45, y=0):
    back = box((0.45, 0.45, 0.05), (0, height, -0.2))
    return solid(np.concatenate([box((0.45, height, 0.45)), back]), x, z, degrees, y)


def hillside(height_at, reach=12, step=0.25):
    """A grid whose height is a function of x and z."""
    x, z = np.meshgrid(*[np.arange(-reach, reach + step, step)] * 2)
    points = np.stack([x, height_at(x, z), z], axis=-1)
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])


def hips_of(motion):
    points = points_of(motion)
    return (points["left_thigh"] + points["right_thigh"]) / 2


def facing_of(motion):
    """Degrees to the left of +Z."""
    points = points_of(motion)
    left = points["left_thigh"] - points["right_thigh"]
    return np.degrees(np.arctan2(-left[:, 2], left[:, 0]))


def feet_of(motion):
    return np.stack([its for role, its in points_of(motion).items() if role.endswith(("foot", "toes"))], 1)
