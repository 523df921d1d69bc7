"""Signals over time: reading between frames, smoothing, and runs."""

from collections.abc import Callable

import numpy as np

from ..common import Array
from . import quaternions as quat
from .motion import Motion


def values_at(values: Array, frames: Array) -> Array:
    """Rows at fractional frames, on a Catmull-Rom spline."""
    return _spline(values, frames, lambda row, _: row)


def rotations_at(rotations: Array, frames: Array) -> Array:
    return quat.unit(_spline(rotations, frames, quat.nearest))


def frames_at_rate(count: int, fps: float, new_fps: float) -> Array:
    """The fractional frames of a take that make up the same take at another rate."""
    return np.arange(int((count - 1) * new_fps / fps + 1e-6) + 1) * (fps / new_fps)


def resampled(motion: Motion, fps: float) -> Motion:
    frames = frames_at_rate(len(motion), motion.fps, fps)
    return Motion(motion.skeleton, fps, rotations_at(motion.rotations, frames), values_at(motion.translations, frames))


def smoothed(values: Array, sigma_frames: float) -> Array:
    from scipy.ndimage import gaussian_filter1d  # reading and writing files need not pay for this import

    return np.asarray(gaussian_filter1d(values, sigma_frames, axis=0, mode="nearest")) if sigma_frames else values


def rate_of_change(values: Array) -> Array:
    """Change per frame, by central differences."""
    return np.asarray(np.gradient(values, axis=0)) if len(values) > 1 else np.zeros_like(values)


def runs(mask: Array) -> Array:
    """(runs, 2): the half-open ranges in which `mask` holds."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def ease(share: Array) -> Array:
    """From 0 to 1, with no speed at either end."""
    share = np.clip(share, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _spline(values: Array, frames: Array, aligned: Callable[[Array, Array], Array]) -> Array:
    last = len(values) - 1
    frames = np.clip(frames, 0, last)
    whole = np.floor(frames + 1e-6).astype(int)
    t = (frames - whole).astype(values.dtype).reshape(-1, *[1] * (values.ndim - 1))
    b = values[whole]
    if np.all(np.abs(t) < 1e-5):
        return np.asarray(b)
    a, c, d = (aligned(values[np.clip(whole + step, 0, last)], b) for step in (-1, 1, 2))
    a = np.where((whole == 0).reshape(t.shape), 2 * b - c, a)  # the ends carry on straight
    d = np.where((whole >= last - 1).reshape(t.shape), 2 * c - b, d)
    return np.asarray(b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))))


def smoothed_line(points: Array, sigma: float, overhang: int) -> Array:
    """Carried on for `overhang` points past each end first, so that smoothing does not pull its ends in."""
    pad = min(overhang, len(points) - 1)
    return smoothed(np.pad(points, ((pad, pad), (0, 0)), "reflect", reflect_type="odd"), sigma)[pad : pad + len(points)]
