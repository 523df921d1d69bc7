"""The grouping that is stored with an action. It is the only truth: markers, strips and lists are views of it."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import bpy

from .. import engine
from .curves import slot_of
from .notes import KEY, read_notes, write_notes
from .source import OnTimeline, Source, active_action, live_strips


@dataclass(frozen=True, eq=False)
class Placed(OnTimeline):
    """A grouping, and how its rows lie on the timeline."""

    tree: "engine.Grouping"
    start: float
    step: float

    def frame(self, row: int) -> int:
        return round(self.time(row))

    def boundary_at(self, frame: int, level: "engine.Level") -> int | None:
        """The boundary that is nearest to a frame."""
        return min(self.tree.boundaries(level), key=lambda row: abs(self.frame(row) - frame), default=None)


def holder_of(obj: bpy.types.Object | None) -> tuple[bpy.types.ID | None, str]:
    """Where the grouping of what an armature plays is kept, and under which slot."""
    if obj and (action := active_action(obj)):
        return action, slot_of(obj)
    return obj if obj and live_strips(obj) else None, ""


def grouping_of(holder: bpy.types.ID | None, slot: str) -> Placed | None:
    if holder and (key := _key(holder, slot)) in read_notes(holder).get("groupings", {}):
        return _placed(holder[KEY], key)
    return None


def grouping_on(obj: bpy.types.Object | None) -> Placed | None:
    """Of what the armature plays."""
    return grouping_of(*holder_of(obj))


def store_grouping(holder: bpy.types.ID, slot: str, placed: Placed | None) -> None:
    groupings: dict[str, Any] = {
        key: value for key, value in read_notes(holder).get("groupings", {}).items() if key != _key(holder, slot)
    }
    if placed:
        groupings[_key(holder, slot)] = {"start": placed.start, "step": placed.step, "tree": placed.tree.to_record()}
    write_notes(holder, groupings=groupings or None)


def store_analysis(source: Source, tree: "engine.Grouping") -> None:
    """The user's edits carry over, at the same frames of the timeline."""
    if old := grouping_of(source.holder, source.slot):
        tree = tree.with_edits(old.tree.edits, source.row(old.start))
    store_grouping(source.holder, source.slot, Placed(tree, source.start, source.step))


def _key(holder: bpy.types.ID, slot: str) -> str:
    """A slot's handle outlasts a change of its name. An action from before slots has the empty key."""
    slots = getattr(holder, "slots", ())
    handle = next((its.handle for its in slots if its.identifier == slot), None)
    notes = read_notes(holder).get("groupings", {})
    return "" if handle is None or (len(slots) == 1 and str(handle) not in notes and "" in notes) else str(handle)


@lru_cache(maxsize=16)
def _placed(notes: str, key: str) -> Placed:
    record = json.loads(notes)["groupings"][key]
    return Placed(engine.Grouping.from_record(record["tree"]), record["start"], record["step"])
