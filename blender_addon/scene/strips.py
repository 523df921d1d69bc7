"""NLA tracks. The object notes which strips are Phrasebook's; one that the user changes becomes the user's."""

import re
from collections import Counter
from itertools import count, pairwise
from typing import Any

import bpy

from .curves import live_strips, play, slot_of
from .notes import read_notes, write_notes
from .own_pose import held_pose

Piece = tuple[str, float, float]  # a name, and a range of the action's frames
_TRACK_NAME = re.compile(r"Phrasebook (activity|phrase|gesture|level \d+)(\.\d+)?")


def show_tracks(
    obj: bpy.types.Object, action: bpy.types.Action | None, slot: str, tracks: dict[str, list[Piece]]
) -> None:
    """In place of those that Phrasebook made before.

    Tracks and strips are muted, or they would drive the next action's unkeyed bones, and be exported.
    """
    noted = read_notes(obj).get("tracks", {})
    for track, strips in own_strips(obj):
        if obj.override_library and track.is_override_data:  # the original's, which would come back on opening
            continue
        if len(strips) == len(track.strips):
            obj.animation_data.nla_tracks.remove(track)  # type: ignore[union-attr]
        else:
            for strip in strips:
                track.strips.remove(strip)
    # Blender wants each strip's name to be unique. The last track is the coarsest, and gets the plain ones.
    seen = Counter[str]()
    tracks = {
        name: [(_numbered(label, seen), start, end) for label, start, end in tracks[name]] for name in reversed(tracks)
    }
    made = [add_track(obj, action, slot, name, tracks[name], mute=True) for name in reversed(tracks) if action]
    for strip in (strip for track in made for strip in track.strips):
        strip.mute = True
    if made or noted:
        write_notes(obj, tracks={track.name: [_mark(strip) for strip in track.strips] for track in made} or None)


def own_strips(obj: bpy.types.Object) -> list[tuple[bpy.types.NlaTrack, list[bpy.types.NlaStrip]]]:
    """Phrasebook's, by track. A track that the user has unmuted is the user's."""
    noted, found = read_notes(obj).get("tracks", {}), []
    for track in obj.animation_data.nla_tracks if obj.animation_data else ():
        marks = {tuple(mark) for mark in noted.get(track.name, ())}
        lost = obj.override_library and not marks and _looks_made(track)
        strips = [strip for strip in track.strips if lost or _mark(strip) in marks]
        if track.mute and not track.is_solo and (strips or (marks and not track.strips)):
            found.append((track, strips))
    return found


def mute_own_strips(obj: bpy.types.Object) -> None:
    for _, strips in own_strips(obj):
        for strip in strips:
            if not strip.mute:
                strip.mute = True


def add_track(
    obj: bpy.types.Object, action: bpy.types.Action, slot: str, name: str, pieces: list[Piece], mute: bool
) -> Any:
    """On top of the others, with each piece of the action at its own frames."""
    data = obj.animation_data_create()
    assert data
    track = data.nla_tracks.new(prev=data.nla_tracks[-1] if data.nla_tracks else None)
    taken = {other.name for other in data.nla_tracks}
    names = (f"{name}.{number:03}" if number else name for number in count())
    track.name, track.mute = next(free for free in names if free not in taken), mute
    add_strips(track, action, slot, pieces)
    return track


def add_strips(track: Any, action: bpy.types.Action, slot: str, pieces: list[Piece], mute: bool = False) -> None:
    beyond = int(max(end for _, _, end in pieces)) + 2
    for label, start, end in pieces:
        # A new strip has the action's whole length, so each is made in the clear and then drawn into place.
        strip = track.strips.new(label, beyond, action)
        play(strip, action, slot)
        strip.name, strip.use_sync_length, strip.mute = label, False, mute
        strip.action_frame_start, strip.action_frame_end = start, end
        strip.frame_start_raw, strip.frame_end_raw = start, end


def stash(obj: bpy.types.Object, action: bpy.types.Action) -> None:
    """On a muted track of its own, where exporters find it as one clip."""
    _whole(obj, action, "", mute=True).lock = True


def add_on_top(obj: bpy.types.Object, action: bpy.types.Action, blend_frames: float, holds: bool = True) -> None:
    """As a strip that takes over where it starts, and unless it `holds` its last pose, gives way again at its end.

    The active action would play over it, so that is pushed down first.
    """
    data = obj.animation_data_create()
    assert data
    _hold_unkeyed(obj, action, data.action)
    if data.action:
        _take_over(_whole(obj, data.action, slot_of(obj), mute=False).strips[0], data)
        data.action = None
    strip = _whole(obj, action, "", mute=False).strips[0]
    strip.extrapolation, strip.blend_in, data.use_nla = "HOLD_FORWARD" if holds else "NOTHING", blend_frames, True


def keep_playing_until(obj: bpy.types.Object, frame: int, new: bpy.types.Action) -> None:
    """So that what plays before the frame still does, once the action that starts there is made the active one."""
    if not (data := obj.animation_data):
        return
    action = data.action if data.action and data.action.frame_range[0] < frame else None
    _hold_unkeyed(obj, new, action)
    if action:
        # It ends at the frame, or it would go on moving whatever the new action has no keys for.
        piece = (action.name, action.frame_range[0], frame)
        _take_over(add_track(obj, action, slot_of(obj), action.name, [piece], mute=False).strips[0], data)
        data.use_nla = True
    if live_strips(obj):
        data.action_extrapolation = "HOLD_FORWARD"


def _hold_unkeyed(obj: bpy.types.Object, new: bpy.types.Action, pushed_down: bpy.types.Action | None) -> None:
    """So that a character whose place has no keys stays there until the new action moves it."""
    beneath = [its for its in (pushed_down, *(strip.action for strip in live_strips(obj))) if its]
    if held := held_pose(obj, new, beneath, new.frame_range[0]):
        _whole(obj, held, "", mute=False).strips[0].extrapolation = "HOLD"


def _take_over(strip: Any, data: Any) -> None:
    """The strip blends as the active action did."""
    strip.blend_type, strip.extrapolation = data.action_blend_type, data.action_extrapolation
    if data.action_influence != 1:
        strip.use_animated_influence, strip.influence = True, data.action_influence
    data.action_blend_type, data.action_influence = "REPLACE", 1


def _whole(obj: bpy.types.Object, action: bpy.types.Action, slot: str, mute: bool) -> Any:
    first, last = action.frame_range[:]
    return add_track(obj, action, slot, action.name, [(action.name, first, max(last, first + 0.1))], mute)


def _numbered(label: str, seen: Counter[str]) -> str:
    seen[label] += 1
    return label if seen[label] == 1 else f"{label[:50]} {seen[label]}"


def _looks_made(track: bpy.types.NlaTrack) -> bool:
    """On an override, Phrasebook 0.1 lost its note of the tracks whenever the file was opened."""
    strips = track.strips[:]
    in_place = all(abs(strip.frame_start - strip.action_frame_start) + abs(strip.scale - 1) < 0.01 for strip in strips)
    joined = all(abs(first.frame_end - second.frame_start) < 0.01 for first, second in pairwise(strips))
    return bool(_TRACK_NAME.fullmatch(track.name)) and in_place and joined


def _mark(strip: bpy.types.NlaStrip) -> tuple[str, float, float]:
    return strip.name, round(strip.frame_start, 2), round(strip.frame_end, 2)
