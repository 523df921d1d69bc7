"""Windows over motion, and the sketches by which all those of a library are scanned at once."""

import hashlib
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..body.body import FPS
from ..common import Array
from .descriptors import describe_ranges
from .parts import Part

SCALES = (1 * FPS, 2 * FPS, 4 * FPS)
LONGEST_MOVE = 10 * FPS
_SKETCH = 64  # numbers, which give a distance to within about a tenth
_STEP = 1 / 32  # of a descriptor's unit: one step of a sketch's byte
_BATCH = 4096
WINDOW = np.dtype([("start", "<i4"), ("end", "<i4"), ("square", "<f4"), ("sketch", "i1", _SKETCH)])


@dataclass(frozen=True, eq=False)
class Windows:
    """Of a whole index, in the order of its timeline."""

    starts: Array
    ends: Array
    records: Array  # of WINDOW

    def rough_gaps(self, descriptors: Array) -> Array:
        """From each window to the nearest of the descriptors."""
        wanted = _sketched(descriptors).astype(np.float32)
        terms, squares = -2 * wanted, (wanted**2).sum(1, keepdims=True)
        batches = (self.records["sketch"][n : n + _BATCH] for n in range(0, len(self.records), _BATCH))
        least = np.concatenate([(terms @ batch.astype(np.float32).T + squares).min(0) for batch in batches])
        return np.asarray(np.sqrt(np.maximum(least + self.records["square"], 0)) * np.float32(_STEP))


def sketched_windows(vector: Array, activity_edges: Array, part: Part) -> Array:
    """The WINDOW records of one clip."""
    starts, ends = window_ranges(activity_edges)
    records = np.empty(len(starts), WINDOW)
    records["start"], records["end"] = starts, ends
    records["sketch"] = _sketched(describe_ranges(vector, starts, ends, part))
    records["square"] = (records["sketch"].astype(np.float32) ** 2).sum(1)
    return records


def window_ranges(activity_edges: Array) -> tuple[Array, Array]:
    """Of one take: half-overlapping windows of each scale, and the take and each activity whole if they are short."""
    whole = activity_edges[[0, -1]]
    ranges = [
        np.column_stack([edges[:-1], edges[1:]])[np.diff(edges) <= LONGEST_MOVE] for edges in (whole, activity_edges)
    ]
    tiles = _tiled(whole[:1].repeat(len(SCALES)), whole[1:].repeat(len(SCALES)), np.array(SCALES))[0]
    return distinct(*np.vstack([*ranges, tiles]).T)


def example_ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """(examples, 2), and the labelled range that each comes from, in order.

    A move is an example whole, since part of a throw is no throw. One that goes on is an example in any part.
    """
    long = ends - starts > LONGEST_MOVE
    tiled = [_tiled(starts, ends, np.where(long, scale, np.inf)) for scale in SCALES[1:]]
    ranges = np.vstack([np.column_stack([starts, ends])[~long], *(tiles for tiles, _ in tiled)])
    owners = np.concatenate([np.flatnonzero(~long), *(owners for _, owners in tiled)])
    order = np.argsort(owners, kind="stable")
    return ranges[order], owners[order]


def surroundings(activity_edges: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Each range, grown to the activity that it lies in if that is short enough to be a single move."""
    after = np.searchsorted(activity_edges, (starts + ends) // 2, "right")
    first, last = activity_edges[after - 1], activity_edges[after]
    inside = (last - first <= LONGEST_MOVE) & (first <= starts) & (ends <= last)
    return np.where(inside, first, starts), np.where(inside, last, ends)


def with_surroundings(activity_edges: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array, Array]:
    """The ranges and their `surroundings`, each once; which of them surrounds each; and which were given."""
    given = _keys(starts, ends)
    starts, ends = distinct(*np.hstack([(starts, ends), surroundings(activity_edges, starts, ends)]))
    keys, around = _keys(starts, ends), _keys(*surroundings(activity_edges, starts, ends))
    return starts, ends, np.searchsorted(keys, around), np.searchsorted(keys, given)


def distinct(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Each range once, in order."""
    return np.divmod(np.unique(_keys(starts, ends)), 1 << 30)


def _keys(starts: Array, ends: Array) -> Array:
    return np.asarray(starts.astype(np.int64) << 30 | ends)


def _sketched(descriptors: Array) -> Array:
    return np.asarray((descriptors @ _projection(descriptors.shape[1])).round().clip(-127, 127).astype(np.int8))


@cache
def _projection(width: int) -> Array:
    """Random signs keep distances, and need no training. A hash gives the same ones on every version of numpy."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128().digest(width * _SKETCH // 8), np.uint8))
    return np.asarray((2.0 * bits.reshape(width, _SKETCH) - 1) / (_SKETCH**0.5 * _STEP), np.float32)


def _tiled(starts: Array, ends: Array, lengths: Array) -> tuple[Array, Array]:
    """Windows that cover each range that is long enough, and the range that each belongs to."""
    counts = np.where(ends - starts >= lengths, np.ceil(2 * (ends - starts) / lengths) - 1, 0).astype(int)
    owners = np.repeat(np.arange(len(starts)), counts)
    steps = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    firsts = starts[owners] + steps * (ends - starts - lengths)[owners] / np.maximum(counts[owners] - 1, 1)
    return np.column_stack([firsts, firsts + lengths[owners]]).round().astype(int), owners
