"""Bringing up to date what Phrasebook 0.1 left in a file, before the user can edit it."""

import bpy

from .anchors import anchor_of
from .armatures import all_armatures
from .curves import slots_in
from .generated import generated_line
from .groupings import grouping_line, store_record, stored_record
from .noted_rates import anchored_slot
from .notes import can_keep_notes, read_notes, write_notes
from .strips import mute_own_strips


def update_file() -> None:
    for holder in (*bpy.data.actions, *all_armatures()):
        add_anchors(holder)
    for obj in all_armatures():
        mute_own_strips(obj)


def add_anchors(holder: bpy.types.ID) -> None:
    """A note that no longer fits its motion gets none, and stays out of date."""
    if not (read_notes(holder) and can_keep_notes(holder)):
        return
    for slot in slots_in(holder) if isinstance(holder, bpy.types.Action) else [""]:
        record = stored_record(holder, slot)
        if record and "anchor" not in record and (line := grouping_line(record, holder, slot)):
            anchored = {"start": record["start"] + line.offset, "anchor": anchor_of(holder, slot)}
            store_record(holder, slot, record | anchored)
    notes, slot = read_notes(holder), anchored_slot(holder)
    made = notes.get("generated")
    if isinstance(holder, bpy.types.Action) and made and "anchor" not in made:  # noqa: SIM102
        if line := generated_line(made, holder, slot):
            write_notes(
                holder, generated=made | {"start": made["start"] + line.offset, "anchor": anchor_of(holder, slot)}
            )
    if "anchor" not in notes and ("rate" in notes or "step" in notes):
        write_notes(holder, anchor=anchor_of(holder, slot))
