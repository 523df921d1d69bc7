"""Phrasebook for Blender: segment, search and generate motion from the sidebar."""

import bpy

from . import operators, properties, ui
from .jobs import background, edits, running
from .scene import own_pose, upkeep
from .scene.exports import glTF2_post_export_callback, glTF2_pre_export_callback, glTF2ExportUserExtension

__all__ = ["glTF2ExportUserExtension", "glTF2_post_export_callback", "glTF2_pre_export_callback"]

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (*properties.CLASSES, *operators.CLASSES, *ui.CLASSES)
)
_PARTS = (properties, running, background, edits, own_pose, upkeep, ui)


def register() -> None:
    _register_classes()
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()
    _unregister_classes()
