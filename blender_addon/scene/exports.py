"""Keeping Phrasebook's own strips and notes out of glTF files. The exporter finds these names on the add-on."""

from typing import Any

import bpy

from .armatures import all_armatures
from .curves import slot_played_by
from .notes import KEY
from .strips import add_strips, own_strips

_EXTRAS = (KEY, "phrasebook", "phrasebook_kept", "phrasebook_objects")
_lifted: list[tuple[bpy.types.Object, str, list[Any]]] = []


def glTF2_pre_export_callback(_: Any) -> None:
    """By NLA tracks, it makes a clip of every track that has a strip, muted or not."""
    _lifted.clear()
    for obj in all_armatures():
        for track, strips in own_strips(obj):
            if len(strips) == len(track.strips) and not obj.animation_data.use_tweak_mode:  # type: ignore[union-attr]
                pieces = [(s.action, slot_played_by(s), [(s.name, s.frame_start, s.frame_end)]) for s in strips]
                _lifted.append((obj, track.name, pieces))
                for strip in strips:
                    track.strips.remove(strip)


def glTF2_post_export_callback(_: Any) -> None:
    for obj, track, pieces in _lifted:
        for action, slot, piece in pieces:
            add_strips(obj.animation_data.nla_tracks[track], action, slot, piece, mute=True)  # type: ignore[union-attr]
    _lifted.clear()


class glTF2ExportUserExtension:
    def gather_gltf_extensions_hook(self, gltf: Any, _: Any) -> None:
        """With Custom Properties ticked, the notes would go along."""
        for part in (*gltf.scenes, *gltf.nodes, *gltf.animations):
            if isinstance(part.extras, dict):
                part.extras = {key: value for key, value in part.extras.items() if key not in _EXTRAS} or None
