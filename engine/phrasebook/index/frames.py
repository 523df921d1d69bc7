"""The recognition vectors of a whole timeline, of which only the clips that are asked for are read."""

from collections.abc import Callable

import numpy as np

from ..common import Array


class Frames:
    def __init__(self, starts: Array, width: int, read: Callable[[int], Array]) -> None:
        """`starts` are the edges of the clips, and `read` gives the vector of one of them."""
        self._starts, self._read = starts, read
        self._pool = np.empty((starts[-1], width), np.float32)  # takes memory only as far as it is filled
        self._places, self._filled = np.full(len(starts) - 1, -1), 0

    def __getitem__(self, frames: slice | Array | int) -> Array:
        """A slice must lie in one clip."""
        if isinstance(frames, slice):
            pool, first = self.pooled(np.array([frames.start]))
            return pool[first[0] : first[0] + frames.stop - frames.start]
        pool, places = self.pooled(np.asarray(frames))
        return np.asarray(pool.take(places, axis=0))

    def pooled(self, frames: Array) -> tuple[Array, Array]:
        """An array that holds the clips of these frames whole, and where in it the frames are."""
        clips = np.searchsorted(self._starts, frames, "right") - 1
        for clip in set(np.extract(self._places[clips] < 0, clips).tolist()):
            vector = self._read(clip)
            self._pool[self._filled : self._filled + len(vector)] = vector
            self._places[clip], self._filled = self._filled, self._filled + len(vector)
        return self._pool, frames - self._starts[clips] + self._places[clips]
