"""Stick figures as icons."""

import secrets
from typing import Any

import bpy.utils.previews

from ..arrays import Array

_KEPT = 600
_icons: Any = None


def remember(picture: Array) -> str:
    """Gives the name under which `icon_of` finds it."""
    while len(_icons) >= _KEPT:
        del _icons[next(iter(_icons))]
    name = secrets.token_hex(8)  # names outlive their icons, in saved files, and must not find another's
    icon, small = _icons.new(name), picture.reshape(len(picture) // 3, 3, -1, 3, 4).max((1, 3))
    icon.image_size, icon.icon_size = picture.shape[:2], small.shape[:2]
    icon.image_pixels_float.foreach_set(picture.ravel())
    icon.icon_pixels_float.foreach_set(small.ravel())
    return name


def icon_of(name: str) -> int:
    return int(_icons[name].icon_id) if name in _icons else 0


def register() -> None:
    global _icons
    _icons = bpy.utils.previews.new()


def unregister() -> None:
    bpy.utils.previews.remove(_icons)
