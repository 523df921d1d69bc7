"""The grouping that is stored with an action. It is the only truth: markers, strips and lists are views of it.

It is read through its anchor, so it lies where its motion is now. If that cannot be told, it is out of date.
"""

from dataclasses import dataclass, replace
from typing import Any

import bpy

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from .anchors import Record, anchor_of, remembered, trace
from .curves import live_strips, slot_of, slot_played_by
from .notes import read_notes, write_notes
from .rates import capture_rate
from .source import OnTimeline, Source, active_action, rows_of

OUT_OF_DATE = "The motion has changed since it was segmented, so its groups are out of date"
_SLACK = 0.5  # seconds by which motion may outlast a note that has no anchor


@dataclass(frozen=True, eq=False)
class Placed(OnTimeline):
    """A grouping, and how its rows lie on the timeline."""

    tree: "engine.Grouping"
    start: float
    step: float
    aside: tuple[Record, ...] = ()  # names and edits whose motion is not there, kept in case it comes back

    def frame(self, row: int) -> int:
        return round(self.time(row))

    def boundary_at(self, frame: int, level: "engine.Level") -> int | None:
        """The boundary that is nearest to a frame."""
        return min(self.tree.boundaries(level), key=lambda row: abs(self.frame(row) - frame), default=None)

    @property
    def names_aside(self) -> list[str]:
        edits = (edit for record in self.aside for edit in record["tree"]["edits"])
        return list(dict.fromkeys(edit["name"] for edit in edits if edit["name"] and not bridge.is_guess(edit["name"])))


def holder_of(obj: bpy.types.Object | None) -> tuple[bpy.types.ID | None, str]:
    """Where the grouping of what an armature plays is kept, and under which slot."""
    if obj and (action := active_action(obj)):
        return action, slot_of(obj)
    return obj if obj and live_strips(obj) else None, ""


def stored_record(holder: bpy.types.ID | None, slot: str) -> Record | None:
    record: Record | None = read_notes(holder).get("groupings", {}).get(_key(holder, slot)) if holder else None
    return record


def grouping_of(holder: bpy.types.ID | None, slot: str) -> Placed | None:
    """None if it is out of date."""
    return _followed(holder, slot) if holder and stored_record(holder, slot) else None


def grouping_on(obj: bpy.types.Object | None) -> Placed | None:
    """Of what the armature plays."""
    return grouping_of(*holder_of(obj))


def is_out_of_date(holder: bpy.types.ID | None, slot: str) -> bool:
    return bool(stored_record(holder, slot)) and not grouping_of(holder, slot)


def store_grouping(source: Source, placed: Placed, anchor: Record | None = None) -> None:
    """It is tied to the motion as that is now, unless `anchor` is from earlier."""
    place = {"start": placed.start, "step": placed.step, "anchor": anchor or anchor_of_source(source)}
    store_record(source.holder, source.slot, place | {"tree": placed.tree.to_record(), "aside": placed.aside})


def hand_to_strips(source: Source, placed: Placed) -> None:
    """An action's grouping, to the strips that now play it. Any edits to an earlier stack are set aside."""
    if old := stored_record(source.holder, source.slot):
        aside = (*old.get("aside", ()), *_set_aside(old, engine.Grouping.from_record(old["tree"])))
        placed = replace(placed, aside=(*placed.aside, *aside))
    store_grouping(source, placed)


def store_record(holder: bpy.types.ID, slot: str, record: Record | None) -> None:
    groupings = read_notes(holder).get("groupings", {}) | {_key(holder, slot): record}
    write_notes(holder, groupings={key: value for key, value in groupings.items() if value} or None)


def anchor_of_source(source: Source) -> Record:
    return anchor_of(source.holder, source.slot, source.obj if source.layered else None)


def store_analysis(source: Source, tree: "engine.Grouping", anchor: Record) -> None:
    """The user's edits and names go with their motion. A new stack of strips gets those of its actions."""
    own, aside = stored_record(source.holder, source.slot), list[Record]()
    if own:
        records = [*own.get("aside", ()), own]
    else:
        played = dict.fromkeys((s.action, slot_played_by(s)) for s in live_strips(source.obj) if not source.action)
        records = [record for action, slot in played if (record := stored_record(action, slot))]
    for record in records:
        old, origins = engine.Grouping.from_record(record["tree"]), _origins(record, source)
        if old.found == tree.found and not tree.edits and np.allclose(origins, np.arange(source.rows), 0, 0.1):
            tree = tree.with_edits(old.edits)
        elif old.edits:
            tree, left = bridge.carry_edits(old, origins, tree)
            aside += _set_aside(record, left) if own else ()
    store_grouping(source, Placed(tree, source.start, source.step, tuple(aside)), anchor)


def keep_in_place(source: Source) -> None:
    """On the user's word that the groups still fit the frames that they were on."""
    record = stored_record(source.holder, source.slot)
    assert record
    store_record(source.holder, source.slot, record | {"anchor": anchor_of_source(source)})


def line_of(record: Record, seconds: float, frames: float, holder: bpy.types.ID, slot: str) -> "bridge.Line | None":
    """From a note's frames to today's. With no anchor, all that is known of its motion is its start and its length."""
    if "anchor" in record:
        return trace(record["anchor"], holder, slot).line
    start, step, rows = rows_of(holder, slot)
    longer, moved = step * rows - frames, start - record["start"]
    fits = abs(longer) < step / 2 or (abs(moved) < 1e-3 and 0 < longer < _SLACK * frames / seconds)
    return bridge.Line(1, moved) if fits else None


def grouping_line(record: Record, holder: bpy.types.ID, slot: str) -> "bridge.Line | None":
    rows = record["tree"]["frames"]
    return line_of(record, rows / record["tree"]["fps"], rows * record["step"], holder, slot)


@remembered
def _followed(holder: bpy.types.ID, slot: str) -> Placed | None:
    record = stored_record(holder, slot)
    assert record
    if not (line := grouping_line(record, holder, slot)):
        return None
    tree, aside = engine.Grouping.from_record(record["tree"]), tuple(record.get("aside", ()))
    (start, step, rows), rate = rows_of(holder, slot), capture_rate(holder)
    ends = (line.new(record["start"] + record["step"] * np.array([0, tree.frames - 1])) - start) / step
    first, last = max(round(ends[0]), 0), min(round(ends[1]), rows - 1)
    if last - first < min(tree.frames - 1, 1):
        return None
    origins = (line.old(start + step * np.arange(first, last + 1)) - record["start"]) / record["step"]
    if len(origins) == tree.frames and np.allclose(origins, np.arange(tree.frames), 0, 0.5):
        tree = replace(tree, fps=rate)
    else:
        tree, left = bridge.follow_grouping(tree, origins, rate)
        aside += _set_aside(record, left)
    return Placed(tree, start + step * first, step, aside)


def _origins(record: Record, source: Source) -> Array:
    """The row of a stored grouping that each row of the source shows."""
    if "anchor" in record:
        frames = trace(record["anchor"], source.holder, source.slot).origins(source.frames)
    elif line := grouping_line(record, source.holder, source.slot):
        frames = line.old(source.frames)
    else:
        frames = np.full(source.rows, np.nan)
    return np.asarray((frames - record["start"]) / record["step"])


def _set_aside(record: Record, left: "engine.Grouping") -> tuple[Record, ...]:
    place: dict[str, Any] = {key: record[key] for key in ("start", "step", "anchor") if key in record}
    return (place | {"tree": left.to_record()},) if left.edits else ()


def _key(holder: bpy.types.ID, slot: str) -> str:
    """A slot's handle outlasts a change of its name. An action from before slots has the empty key."""
    slots = getattr(holder, "slots", ())
    handle = next((its.handle for its in slots if its.identifier == slot), None)
    notes = read_notes(holder).get("groupings", {})
    return "" if handle is None or (len(slots) == 1 and str(handle) not in notes and "" in notes) else str(handle)
