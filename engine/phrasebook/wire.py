"""The engine's values in files, for the trip between Blender and the worker."""

import sys
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from .grouping.tree import Grouping
from .motion.motion import Motion, Skeleton
from .motion.records import motion_from_record, motion_record
from .packing import pack_into, unpack_from

NO_CONSOLE = 0x08000000 if sys.platform == "win32" else 0  # CREATE_NO_WINDOW, for every process that is started
_last_skeleton: Skeleton | None = None


def send(value: Any, path: Path) -> None:
    """The sender says when the file is whole. It is not renamed into place, as Windows may then refuse to open it."""
    with path.open("wb") as file:
        pack_into(file, _plain(value))


def receive(path: Path) -> Any:
    with path.open("rb") as file:
        return _restored(unpack_from(file))


def _known(skeleton: Skeleton) -> Skeleton:
    """The very Skeleton that came last if this is its copy, so that it is not mapped and calibrated again."""
    global _last_skeleton
    if not (_last_skeleton and _last_skeleton.is_copy_of(skeleton)):
        _last_skeleton = skeleton
    return _last_skeleton


def _plain(value: Any) -> Any:
    """Every container is tagged, so that nothing a user has named can pass for a tag."""
    if isinstance(value, Motion):
        return {"Motion": motion_record(value)}
    if isinstance(value, Grouping):
        return {"Grouping": value.to_record()}
    if is_dataclass(value):
        # The package has one name in Blender and another in the worker.
        kind = f"{type(value).__module__.removeprefix(str(__package__))}:{type(value).__qualname__}"
        return {kind: [_plain(getattr(value, field.name)) for field in fields(value)]}
    if isinstance(value, dict):
        return {"dict": [[key, _plain(item)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": [_plain(item) for item in value]}
    return value


def _restored(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    match kind:
        case "Motion":
            motion = motion_from_record(content)
            return replace(motion, skeleton=_known(motion.skeleton))
        case "Grouping":
            return Grouping.from_record(content)
        case "dict":
            return {key: _restored(item) for key, item in content}
        case "list":
            return [_restored(item) for item in content]
        case "tuple":
            return tuple(map(_restored, content))
    return resolve_name(f"{__package__}{kind}")(*map(_restored, content))
