"""Bringing a library of format 2 up to date, in one transaction."""

from dataclasses import replace

import numpy as np

from ..body.retarget_to_body import Clock
from ..common import PhrasebookError
from .starter_clips import HALF_RATE, mistimed
from .store import FORMAT, DamageError, Store, clip_row
from .takes import packed_take, stored_take


def migrate(store: Store) -> None:
    try:
        _to_format_3(store)
    except PhrasebookError as error:
        if "READONLY" not in getattr(error.__cause__, "sqlite_errorname", ""):
            raise
        with store.detaching():
            _to_format_3(store)


def _to_format_3(store: Store) -> None:
    with store.writing():
        if store.format == FORMAT:  # another program has been quicker
            return
        if store.format != 2:
            raise PhrasebookError(f"{store.path.name} is of a format that was never released: make a new library.")
        try:
            rows = [clip_row(columns) for columns in store.query("SELECT * FROM clips")]
        except (ValueError, TypeError) as error:
            raise DamageError("its list of clips cannot be read") from error
        store.query("ALTER TABLE clips ADD COLUMN checksum INTEGER")
        for row in rows:
            store.put_clip(row)
        edges, changes, too_fast = store.all_data("edges"), store.all_data("changes"), mistimed(rows)
        for row in rows:
            cuts = _users_cuts(Clock(row.fps, row.first, row.frames), edges.get(row.id), changes.get(row.id))
            if cuts or row.id in too_fast:
                fps = row.fps * (HALF_RATE if row.id in too_fast else 1)
                store.put_data([(row.id, "motion", packed_take(replace(stored_take(store, row.id)[0], fps=fps), cuts))])
                store.put_clip(replace(row, fps=fps))
        store.set_meta("trained", max(store.all_data("symbols"), default=None))
        store.query("DELETE FROM data WHERE kind != 'motion'")
        store.query(f"PRAGMA user_version = {FORMAT}")


def _users_cuts(clock: Clock, edges: object, changes: object) -> list[int]:
    """Format 2 kept them only among what it derived, as changes of activity of the full strength."""
    if not (isinstance(edges, bytes) and isinstance(changes, bytes) and len(edges) == len(changes)) or len(edges) % 4:
        return []
    return [clock.in_take(frame) for frame in np.frombuffer(edges, "<i4")[np.frombuffer(changes, "<f4") == 1].tolist()]
