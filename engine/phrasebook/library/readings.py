"""What search and training read of every clip. It is stored as bare numbers, since all of it is loaded at once."""

from dataclasses import dataclass

import numpy as np

from ..body.body import Body
from ..body.features import vector_width
from ..common import Array
from ..symbols.observations import gestures
from .store import Store

_TYPES = {"vector": "<f2", "edges": "<i4", "changes": "<f4", "symbols": "<i2"}
_HALF_VALUES = np.arange(1 << 16, dtype="<u2").view("<f2").astype(np.float32)  # twice as fast as numpy's own cast


def stored(kind: str, values: Array) -> bytes:
    return values.astype(_TYPES[kind]).tobytes()


def read_all(store: Store, kind: str) -> dict[int, Array]:
    """By the id of the clip."""
    return {clip: np.frombuffer(data, _TYPES[kind]) for clip, data in store.all_data(kind)}


@dataclass(frozen=True, eq=False)
class Readings:
    """Each dictionary is by the id of the clip, in the order of adding."""

    frames: Array  # all the recognition vectors, end to end
    vectors: dict[int, Array]  # views of `frames`
    edges: dict[int, Array]
    changes: dict[int, Array]

    @classmethod
    def read(cls, store: Store, body: Body) -> "Readings":
        edges = read_all(store, "edges")
        ends = np.cumsum([its[-1] for its in edges.values()])
        frames = np.empty((ends[-1], vector_width(body)), np.float32)
        vectors = dict(zip(edges, np.split(frames, ends)))
        for clip, data in store.all_data("vector"):
            _HALF_VALUES.take(np.frombuffer(data, "<u2"), out=vectors[clip].ravel(), mode="wrap")
        return cls(frames, vectors, edges, read_all(store, "changes"))

    def gestures(self, clip: int) -> list[Array]:
        return gestures(self.vectors[clip], self.edges[clip])
