"""Seals on what is derived. One that other code made, or that is damaged, does not open, and is then made again."""

import zlib
from functools import cache
from pathlib import Path

# All that stands between a take and what is stored of it. No one can forget to raise a version that is their checksum.
_SOURCES = ("motion", "language", "body", "grouping", "symbols", "meaning", "index", "library/analysis.py",
            "library/indexing.py", "library/keyed_clips.py")  # fmt: skip


def sealed(payload: bytes, inputs: str = "") -> bytes:
    """`inputs` stands for whatever it was made from besides a take."""
    return _seal(payload, inputs) + payload


def unsealed(data: object, inputs: str = "") -> bytes | None:
    return payload if isinstance(data, bytes) and data[:4] == _seal(payload := data[4:], inputs) else None


@cache
def code_version() -> int:
    places, version = [Path(__file__).parent.parent / source for source in _SOURCES], 0
    for path in (path for place in places for path in (sorted(place.glob("*.*")) if place.is_dir() else [place])):
        version = zlib.crc32(path.read_bytes(), version)
    return version


def _seal(payload: bytes, inputs: str) -> bytes:
    return zlib.crc32(payload, zlib.crc32(inputs.encode(), code_version())).to_bytes(4)
