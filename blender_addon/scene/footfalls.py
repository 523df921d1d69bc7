"""Foot contacts as an action's pose markers, such as Foot_L_Down and Foot_L_Up."""

import re

import bpy

from ..engine import bridge
from .notes import read_notes, write_notes

_FOOTFALL = re.compile(r"Foot_.+_(Down|Up)")
_SHORT = {"left": "L", "right": "R"}
_LONGEST_BONE = 50  # bytes, so that Blender does not cut off the name's end


def word_markers(action: bpy.types.Action) -> list[bpy.types.TimelineMarker]:
    """The pose markers that may name a move."""
    return [marker for marker in action.pose_markers if not _FOOTFALL.fullmatch(marker.name)]


def mark_footfalls(action: bpy.types.Action, facts: "bridge.ClipFacts", start: int) -> None:
    """In place of those that Phrasebook made before. One that the user has moved or renamed is the user's."""
    ours = {tuple(mark) for mark in read_notes(action).get("footfalls", ())}
    theirs = {(marker.name, marker.frame) for marker in action.pose_markers} - ours
    marks = [(_name(foot, down), start + frame) for frame, foot, down in facts.events()]
    marks = [mark for mark in marks if mark not in theirs]
    write_notes(action, footfalls=marks or None, speed=0 if facts.bearing is None else round(facts.speed, 3))
    for marker in [marker for marker in action.pose_markers if (marker.name, marker.frame) in ours]:
        action.pose_markers.remove(marker)
    for name, frame in marks:
        marker = action.pose_markers.new(name)
        marker.frame, marker.select = frame, False


def _name(foot: str, down: bool) -> str:
    foot = _SHORT.get(foot, foot).encode()[:_LONGEST_BONE].decode(errors="ignore")
    return f"Foot_{foot}_{'Down' if down else 'Up'}"
