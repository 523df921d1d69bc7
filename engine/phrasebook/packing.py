"""Plain values and arrays as one .npz: how they are stored and how they travel between processes. Never pickle."""

import io
import json
from typing import Any

import numpy as np

from .common import Array


def pack(value: Any) -> bytes:
    """`value` is what JSON can hold, with arrays anywhere in it."""
    arrays: list[Array] = []

    def set_aside(item: object) -> object:
        if isinstance(item, np.generic):
            return item.item()
        arrays.append(np.asarray(item))
        return {"$array": len(arrays) - 1}

    text = json.dumps(value, default=set_aside)
    buffer = io.BytesIO()
    np.savez(buffer, *arrays, json=np.frombuffer(text.encode(), np.uint8))
    return buffer.getvalue()


def unpack(data: bytes) -> Any:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:

        def put_back(item: dict[str, Any]) -> Any:
            return arrays[f"arr_{item['$array']}"] if isinstance(item.get("$array"), int) else item

        return json.loads(arrays["json"].tobytes(), object_hook=put_back)
