"""Timeline markers. The scene notes which are Phrasebook's; one that the user moves or renames becomes the user's."""

from collections import Counter

import bpy

from .notes import read_notes, write_notes


def users_markers(scene: bpy.types.Scene) -> list[bpy.types.TimelineMarker]:
    ours = _ours(scene)
    return sorted((marker for marker in scene.timeline_markers if marker not in ours), key=lambda marker: marker.frame)


def show_markers(scene: bpy.types.Scene, marks: list[tuple[str, int]]) -> None:
    """In place of those that Phrasebook made before."""
    for marker in _ours(scene):
        scene.timeline_markers.remove(marker)
    there = {(marker.name, marker.frame) for marker in scene.timeline_markers}
    made = [
        scene.timeline_markers.new(name, frame=frame)
        for name, frame in dict.fromkeys(marks)
        if (name, frame) not in there
    ]
    for marker in made:
        marker.select = False
    if made or "markers" in read_notes(scene):
        write_notes(scene, markers=[(marker.name, marker.frame) for marker in made] or None)


def _ours(scene: bpy.types.Scene) -> set[bpy.types.TimelineMarker]:
    left, ours = Counter(map(tuple, read_notes(scene).get("markers", ()))), set()
    for marker in scene.timeline_markers:
        if left[marker.name, marker.frame] and not marker.camera:
            left[marker.name, marker.frame] -= 1
            ours.add(marker)
    return ours
