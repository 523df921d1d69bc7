"""Timeline markers. The scene notes which are Phrasebook's; one that the user moves or renames becomes the user's.

The timeline is shared by all takes, so the scene also notes which take each of the user's markers was left from.
"""

import secrets
from collections import Counter

import bpy

from .armatures import active_armature
from .groupings import holder_of
from .notes import can_keep_notes, read_notes, write_notes

_last_take: int | None = None  # a session_uid
_newest_action = 0  # likewise: they rise


def users_markers(scene: bpy.types.Scene, take: bpy.types.ID) -> list[bpy.types.TimelineMarker]:
    """Without those that are left from other takes."""
    owners, own = _owners(scene), _identity(take)
    return [marker for marker in _users(scene) if owners.get((marker.name, marker.frame), own) == own]


def others_markers(scene: bpy.types.Scene, take: bpy.types.ID) -> int:
    return len(_users(scene)) - len(users_markers(scene, take))


def claim_markers(scene: bpy.types.Scene, take: bpy.types.ID) -> None:
    """The user's markers that belong to no take yet are this one's."""
    owners, marks = _owners(scene), [(marker.name, marker.frame) for marker in _users(scene)]
    if set(marks) != owners.keys() and can_keep_notes(scene):
        if can_keep_notes(take) and "id" not in read_notes(take) and set(marks) - owners.keys():
            write_notes(take, id=secrets.token_hex(8))
        write_notes(scene, marker_takes=[(*mark, owners.get(mark, _identity(take))) for mark in marks] or None)


def notice_take(context: bpy.types.Context) -> None:
    """When the user turns to another take, the markers stay with the last one."""
    global _last_take, _newest_action
    take = holder_of(active_armature(context))[0]
    if not (take and context.scene) or take.session_uid == _last_take:
        return
    # A script's change of action is heard of late, perhaps after it has made the new take's markers.
    if _last_take and (not bpy.app.background or take.session_uid > _newest_action):
        last = next((its for its in (*bpy.data.actions, *bpy.data.objects) if its.session_uid == _last_take), None)
        claim_markers(context.scene, last or context.scene)  # those of a deleted take are nobody's
    _last_take = take.session_uid
    _newest_action = max([_last_take, _newest_action, *(action.session_uid for action in bpy.data.actions)])


def forget_take() -> None:
    global _last_take
    _last_take = None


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


def _users(scene: bpy.types.Scene) -> list[bpy.types.TimelineMarker]:
    ours = _ours(scene)
    return sorted((marker for marker in scene.timeline_markers if marker not in ours), key=lambda marker: marker.frame)


def _owners(scene: bpy.types.Scene) -> dict[tuple[str, int], str]:
    return {(name, frame): take for name, frame, take in read_notes(scene).get("marker_takes", ())}


def _identity(take: bpy.types.ID) -> str:
    """One that outlasts a change of name, if the take can keep it."""
    return str(read_notes(take).get("id", take.name_full))
