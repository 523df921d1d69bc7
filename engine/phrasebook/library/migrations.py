"""The steps that bring a library of an earlier format up to date. Each runs inside one transaction."""

import sqlite3

from ..packing import unpack


def _to_format_2(db: sqlite3.Connection) -> None:
    for (clip,) in db.execute("SELECT id FROM clips").fetchall():
        (archive,) = db.execute(
            "DELETE FROM data WHERE kind = 'reading' AND clip = ? RETURNING value", [clip]
        ).fetchone()
        for kind, number, values in zip(("vector", "edges", "changes"), ("<f2", "<i4", "<f4"), unpack(archive)):
            db.execute("INSERT INTO data VALUES (?, ?, ?)", (clip, kind, values.astype(number).tobytes()))


STEPS = (_to_format_2,)  # the first is from format 1
