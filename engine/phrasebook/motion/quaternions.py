"""Unit quaternions (x, y, z, w) on the last axis of arrays of any shape, in the precision they come in.

Before 1.17, scipy's Rotation holds only a flat list of doubles: too slow and too large for frames by joints.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..common import Array

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
_TINY = 1e-12


def identity(*shape: int) -> Array:
    return np.tile(IDENTITY, (*shape, 1))


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b))


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Scaled to length one. A zero vector stays zero."""
    return np.asarray(vectors / np.maximum(length(vectors), _TINY)[..., None])


def cross(a: Array, b: Array) -> Array:
    (ax, ay, az), (bx, by, bz) = _components(a), _components(b)
    return _assembled(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def inverse(q: Array) -> Array:
    return np.asarray(q * np.array([-1, -1, -1, 1], q.dtype))


def multiply(a: Array, b: Array) -> Array:
    """The rotation that does `b`, then `a`."""
    (x, y, z, w), (i, j, k, r) = _components(a), _components(b)
    vector = w * i + x * r + y * k - z * j, w * j + y * r + z * i - x * k, w * k + z * r + x * j - y * i
    return _assembled(*vector, w * r - x * i - y * j - z * k)


def relative(a: Array, b: Array) -> Array:
    """`b` as seen from `a`."""
    return multiply(inverse(a), b)


def rotate(q: Array, vectors: Array) -> Array:
    (x, y, z, w), (a, b, c) = _components(q), _components(vectors)
    tx, ty, tz = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return _assembled(a + w * tx + y * tz - z * ty, b + w * ty + z * tx - x * tz, c + w * tz + x * ty - y * tx)


def exp(rotation_vectors: Array) -> Array:
    half = length(rotation_vectors)[..., None] / 2
    return np.concatenate([unit(rotation_vectors) * np.sin(half), np.cos(half)], -1)


def log(q: Array) -> Array:
    """The exponential map's coordinates: the axis times the angle, by the shorter way round."""
    sine = length(q[..., :3])
    scale = np.copysign(2 * np.arctan2(sine, np.abs(q[..., 3])) / np.maximum(sine, _TINY), q[..., 3])
    return np.asarray(q[..., :3] * scale[..., None])


def angle(a: Array, b: Array) -> Array:
    """Radians between two rotations, from their chord, which stays exact where they are close."""
    return np.asarray(4 * np.arcsin(length(a - nearest(b, a)) / 2))


def about(axis: ArrayLike, radians: ArrayLike) -> Array:
    return exp(np.asarray(radians, float)[..., None] * np.asarray(axis, float))


def between(a: Array, b: Array) -> Array:
    """The least rotation that turns direction `a` into direction `b`."""
    a, b = unit(a), unit(b)
    axis, cosine = cross(a, b), dot(a, b)[..., None]
    if (opposite := cosine < 1e-9 - 1).any():
        axis = np.where(opposite, cross(a, np.eye(3)[np.abs(a).argmin(-1)]), axis)
    return unit(np.concatenate([axis, 1 + cosine], -1))


def nearest(q: Array, to: Array) -> Array:
    """The same rotations, with the signs that lie nearest `to`."""
    return np.where(dot(q, to)[..., None] < 0, -q, q)


def continuous(q: Array) -> Array:
    """The same rotations, with no change of sign along the first axis."""
    flipped = np.cumsum(dot(q[1:], q[:-1]) < 0, axis=0) % 2 == 1
    return np.concatenate([q[:1], np.where(flipped[..., None], -q[1:], q[1:])])


def slerp(a: Array, b: Array, share: ArrayLike) -> Array:
    return multiply(a, exp(log(relative(a, b)) * np.asarray(share)[..., None]))


def mean(q: Array) -> Array:
    """The mean rotation along the first axis."""
    return np.asarray(np.linalg.eigh(np.einsum("t...i,t...j->...ij", q, q))[1][..., -1])


def from_euler(order: str, radians: Array) -> Array:
    """From intrinsic angles, as BVH lists them: "ZXY" is Rz Rx Ry."""
    half = np.moveaxis(radians, -1, 0) / 2
    sines, cosines = np.sin(half), np.cos(half)
    q = [np.zeros(radians.shape[:-1], radians.dtype)] * 3 + [np.ones(radians.shape[:-1], radians.dtype)]
    for letter, s, c in zip(order, sines, cosines):
        i = "XYZ".index(letter)
        j, k = (i + 1) % 3, (i + 2) % 3
        q[i], q[j], q[k], q[3] = q[i] * c + q[3] * s, q[j] * c + q[k] * s, q[k] * c - q[j] * s, q[3] * c - q[i] * s
    return np.stack(q, -1)


def to_euler(order: str, q: Array) -> Array:
    """Intrinsic angles about three different axes, with no jump along the first axis of `q`."""
    i, j, k = ("XYZ".index(letter) for letter in order)
    hand = 1 if (j - i) % 3 == 1 else -1
    w, a, b, c = (q[..., axis].astype(float) for axis in (3, i, j, k))
    # Half the sum and half the difference of the outer angles stay well defined up to gimbal lock, where one is free.
    half_sum, half_difference = np.arctan2(a + hand * c, w + b), np.arctan2(a - hand * c, w - b)
    middle = 2 * np.arctan2(np.hypot(a + hand * c, w + b), np.hypot(a - hand * c, w - b)) - np.pi / 2
    angles = np.stack([half_sum + half_difference, middle, hand * (half_sum - half_difference)], -1)
    twins = angles * [1, -1, 1] + np.pi  # the other triple that gives the same rotation
    stays, swaps = (np.abs(wrapped(later[1:] - angles[:-1])).sum(-1) for later in (angles, twins))
    swapped = np.concatenate([np.zeros((1, *stays.shape[1:]), int), np.cumsum(swaps < stays, axis=0)]) % 2 == 1
    return np.unwrap(wrapped(np.where(swapped[..., None], twins, angles)), axis=0)


def from_matrix(matrices: Array) -> Array:
    """From 3 x 3 matrices whose columns may be scaled."""
    m = np.moveaxis(unit(np.swapaxes(matrices, -1, -2)), (-1, -2), (0, 1))
    xy, xz, yz = m[0, 1] + m[1, 0], m[0, 2] + m[2, 0], m[1, 2] + m[2, 1]
    xw, yw, zw = m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]
    trace = m[0, 0] + m[1, 1] + m[2, 2]
    squares = [1 + 2 * m[axis, axis] - trace for axis in range(3)] + [1 + trace]
    products = [[squares[0], xy, xz, xw], [xy, squares[1], yz, yw], [xz, yz, squares[2], zw], [xw, yw, zw, squares[3]]]
    largest = np.argmax(squares, axis=0)  # every row is a multiple of the quaternion; this one is the most exact
    return unit(np.stack([np.choose(largest, row) for row in products], -1))


def _components(values: Array) -> list[Any]:
    """Of a single vector, plain floats: calibration does hundreds of these, and numpy's overhead would be all of it."""
    return list(values.tolist()) if values.ndim == 1 else [values[..., axis] for axis in range(values.shape[-1])]


def _assembled(*components: Any) -> Array:
    return np.stack(components, -1) if isinstance(components[0], np.ndarray) else np.array(components)


def wrapped(radians: Array) -> Array:
    return np.asarray((radians + np.pi) % (2 * np.pi) - np.pi)
