"""The motion that Phrasebook last keyed on a rig with controls, which is slow to play through and read back."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from .. import engine
from ..arrays import Array, np
from .curves import curves_of, values_at
from .sampling import Reading, only_keys_move_it, read_motion
from .source import Source


class _Keyed(NamedTuple):
    values: dict[tuple[str, int], Array]  # of each curve, at each of the motion's frames
    motion: "engine.Motion"


_lately: deque[_Keyed] = deque(maxlen=4)  # several, for the sake of undo
_LONGEST = 20_000  # frames: more would hold on to too much memory


def remember(source: Source, frames: Array, paths: set[str], motion: "engine.Motion") -> None:
    """`motion` is what the curves of these paths play on these frames."""
    if len(frames) <= _LONGEST and not only_keys_move_it(replace(source, layered=False)):
        _lately.append(_Keyed(_values(source, frames, paths), motion))


def recalled(source: Source, rate: float, frames: Array, paths: set[str], rig: "engine.Motion") -> Reading:
    """As `read_motion`, but only the frames whose keys have been edited since are played."""
    alike = [its for its in _lately if len(its.motion) == len(frames) and _same_bones(its.motion, rig)]
    values = _values(source, frames, paths) if alike else {}
    edits = [
        (np.flatnonzero(np.any([its.values[curve] != values[curve] for curve in values], axis=0)), its.motion)
        for its in alike
        if its.values.keys() == values.keys()
    ]
    if not edits:
        return (yield from read_motion(source, rate, frames))
    (edited, motion), rows = min(edits, key=lambda pair: len(pair[0])), np.arange(len(frames))
    if len(edited):
        # The first frame too, since a motion is read as seen from where the object is then.
        motion = engine.Motion.joined([motion, (yield from read_motion(source, rate, frames[np.r_[0, edited]]))[1:]])
        rows[edited] = len(frames) + np.arange(len(edited))
    return replace(motion.picked(rows), fps=rate)


def _values(source: Source, frames: Array, paths: set[str]) -> dict[tuple[str, int], Array]:
    assert source.action
    curves = (curve for curve in curves_of(source.action, source.slot) if curve.data_path in paths and not curve.mute)
    return {(curve.data_path, curve.array_index): values_at(curve, frames) for curve in curves}


def _same_bones(first: "engine.Motion", second: "engine.Motion") -> bool:
    ours, theirs = first.skeleton, second.skeleton
    return ours.names == theirs.names and np.array_equal(ours.offsets, theirs.offsets)
