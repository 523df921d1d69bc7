"""Keys: the values of an armature's channels at each frame."""

from dataclasses import dataclass

import numpy as np

from ..common import Array

Channel = tuple[str, str]  # a bone, and "location" or its kind of rotation
OBJECT_ITSELF = ""  # in place of a bone


@dataclass(frozen=True, eq=False)
class Keys:
    """One table for all curves, since each separate array is slow to carry between processes."""

    curves: list[tuple[str, str, int]]  # a channel, and an index in it
    values: Array  # (curves, frames)
    overruled: tuple[str, ...]  # bones whose constraints will undo their keys

    def __len__(self) -> int:
        """The number of frames."""
        return int(self.values.shape[1])

    @classmethod
    def of(cls, channels: dict[Channel, Array], overruled: tuple[str, ...] = ()) -> "Keys":
        """Each channel is (frames, values)."""
        curves = [(*channel, index) for channel, values in channels.items() for index in range(values.shape[1])]
        values = np.concatenate([values.T for values in channels.values()], dtype=np.float32)
        values[np.abs(values) < 1e-9] = 0  # the rounding noise about zero differs from run to run
        return cls(curves, np.ascontiguousarray(values), overruled)
