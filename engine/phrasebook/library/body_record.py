"""The Body that a library holds, as it is stored."""

from typing import Any

from ..body.body import Body, Limb
from ..packing import pack, unpack
from .store import Store


def store_body(store: Store, body: Body) -> None:
    store.set_meta("body", pack({field: getattr(body, field) for field in Body.__dataclass_fields__}))


def stored_body(store: Store) -> Body | None:
    if not isinstance(data := store.meta("body"), bytes):
        return None
    fields: dict[str, Any] = unpack(data)
    fields |= {field: tuple(fields[field]) for field in ("joints", "parents", "watched", "mirror")}
    fields["grouped"] = tuple(map(tuple, fields["grouped"]))
    fields["legs"] = tuple(Limb(upper, lower, end, tuple(hinge)) for upper, lower, end, hinge in fields["legs"])
    return Body(**fields)
