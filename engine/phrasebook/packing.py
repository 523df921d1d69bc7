"""Plain values and arrays as one .npz: how they are stored and how they travel between processes. Never pickle."""

import io
import json
from typing import Any, BinaryIO

import numpy as np

from .common import Array


def pack(value: Any) -> bytes:
    buffer = io.BytesIO()
    pack_into(buffer, value)
    return buffer.getvalue()


def unpack(data: bytes) -> Any:
    return unpack_from(io.BytesIO(data))


def pack_into(file: BinaryIO, value: Any) -> None:
    """`value` is what JSON can hold, with arrays anywhere in it."""
    arrays: list[Array] = []

    def set_aside(item: object) -> object:
        if isinstance(item, np.generic):
            return item.item()
        arrays.append(np.asarray(item))
        return {"$array": len(arrays) - 1}

    text = json.dumps(value, default=set_aside)
    np.savez(file, *arrays, json=np.frombuffer(text.encode(), np.uint8))


def unpack_from(file: BinaryIO) -> Any:
    with np.load(file, allow_pickle=False) as arrays:

        def put_back(item: dict[str, Any]) -> Any:
            return arrays[f"arr_{item['$array']}"] if isinstance(item.get("$array"), int) else item

        return json.loads(arrays["json"].tobytes(), object_hook=put_back)
