"""Phrasebook for Blender: segment, search and generate motion from the sidebar."""

import bpy

from . import operators, properties, ui
from .jobs import errands, running
from .scene import view

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (*properties.CLASSES, *operators.CLASSES, *ui.CLASSES)
)
_PARTS = (properties, running, errands, view, ui)


def register() -> None:
    _register_classes()
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
    _unregister_classes()
