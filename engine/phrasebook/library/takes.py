"""A take as it is stored: the one thing of a clip, besides its words, that cannot be made again."""

from collections.abc import Sequence

from ..common import PhrasebookError
from ..motion.motion import Motion
from ..motion.records import motion_from_record, motion_record
from ..packing import pack, unpack
from .store import DamageError, Store


def packed_take(motion: Motion, cuts: Sequence[int]) -> bytes:
    """`cuts` are the frames at which the user has parted activities."""
    return pack(motion_record(motion) | {"cuts": list(cuts)})


def unpacked_take(data: bytes) -> tuple[Motion, tuple[int, ...]]:
    try:
        record = unpack(data)
        return motion_from_record(record), tuple(record.get("cuts", ()))
    except Exception as error:  # a damaged archive can fail in any of zipfile's, numpy's or json's ways
        raise DamageError("a take cannot be read") from error


def stored_take(store: Store, clip: int) -> tuple[Motion, tuple[int, ...]]:
    if (data := store.data(clip, "motion")) is None and not store.clips(id=clip):
        raise PhrasebookError("Another program has just changed that clip in the library: try again.")
    return unpacked_take(data)
