"""Surface: triangles of the scene, and how high they are at a place.

A place on the floor is a complex number of leg lengths: ahead, and as its imaginary part, to the left.
"""

import itertools
from dataclasses import dataclass

import numpy as np
import scipy

from ..common import Array

_HAIR = 1e-6


def on_floor(points: Array) -> Array:
    """The places under points that have Y up."""
    return np.asarray(points[..., 2] + 1j * points[..., 0])


def as_points(places: Array | complex) -> Array:
    flat = np.asarray(places)
    return np.stack([flat.imag, np.zeros(flat.shape), flat.real], axis=-1)


@dataclass(frozen=True, eq=False)
class Surface:
    triangles: Array  # (triangles, 3, 3), with Y up from the rig's floor

    def near(self, places: Array, reach: float) -> "Surface":
        """Its part that comes within reach of any of the places, which is quicker to ask."""
        boxed = np.arange(len(self.triangles))
        for axis, its in ((2, places.real), (0, places.imag)):
            first, second, third = self.triangles[:, :, axis][boxed].T
            lows, highs = np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)
            boxed = boxed[(highs >= its.min() - reach) & (lows <= its.max() + reach)]
        middles, radii = _circles(self.triangles[boxed])
        return Surface(self.triangles[boxed[_tree(places).query(_pairs(middles))[0] <= radii + reach]])

    def levels(self, places: Array) -> tuple[Array, Array]:
        """Each height at which it lies over or under a place, with the number of that place."""
        triangles = self.near(places, _HAIR).triangles
        middles, radii = _circles(triangles)
        near = _tree(places).query_ball_point(_pairs(middles), radii + _HAIR) if len(middles) else []
        faces = np.arange(len(near)).repeat([len(its) for its in near])
        numbers = np.fromiter(itertools.chain.from_iterable(near), int)
        spokes = on_floor(triangles[faces]) - places[numbers, None]
        areas = (np.roll(spokes, -1, 1).conj() * np.roll(spokes, -2, 1)).imag  # opposite each corner
        whole = areas.sum(1, keepdims=True)
        hit = (np.abs(whole[:, 0]) > 1e-10) & (areas * whole >= -1e-9 * whole**2).all(1)
        return (areas[hit] / whole[hit] * triangles[faces[hit], :, 1]).sum(1), numbers[hit]

    def top(self, places: Array, below: Array | float = np.inf) -> Array:
        """Its highest level at each place, or minus infinity."""
        heights, numbers = self.levels(places.ravel())
        low, tops = heights <= np.broadcast_to(below, places.shape).ravel()[numbers], np.full(places.size, -np.inf)
        np.maximum.at(tops, numbers[low], heights[low])
        return tops.reshape(places.shape)


def _circles(triangles: Array) -> tuple[Array, Array]:
    """On the floor, around each."""
    corners = on_floor(triangles)
    middles = corners.mean(1)
    return middles, np.abs(corners - middles[:, None]).max(1)


def _pairs(places: Array) -> Array:
    return np.column_stack([places.real, places.imag])


def _tree(places: Array) -> "scipy.spatial.KDTree":
    return scipy.spatial.KDTree(_pairs(places))
