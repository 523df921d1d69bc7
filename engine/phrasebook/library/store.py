"""The SQLite file. docs/library-format.md describes it; a change to it needs a step in migrations.py."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from ..common import PhrasebookError, Span
from .migrations import STEPS

FORMAT = len(STEPS) + 1
APPLICATION_ID = 0x50485242  # "PHRB"
_PATIENCE = 60  # seconds to wait for another program's write
_SCHEMA = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value)",
    "INSERT INTO meta VALUES ('revision', 0)",
    """CREATE TABLE clips (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE NOT NULL, stem TEXT NOT NULL,
        source TEXT NOT NULL, part TEXT NOT NULL, digest TEXT NOT NULL,
        fps REAL NOT NULL, first INTEGER NOT NULL, frames INTEGER NOT NULL,
        words TEXT NOT NULL, timed TEXT NOT NULL, rejected TEXT NOT NULL, given TEXT NOT NULL)""",
    "CREATE INDEX clips_by_source ON clips (source)",
    "CREATE INDEX clips_by_digest ON clips (digest)",
    """CREATE TABLE data (
        clip INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE, kind TEXT NOT NULL, value BLOB NOT NULL,
        UNIQUE (kind, clip))""",
    "CREATE INDEX data_by_clip ON data (clip)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


@dataclass(frozen=True)
class ClipRow:
    id: int
    name: str
    stem: str  # the name that it was added under
    source: str  # the file that it came from
    part: str  # the action within that file
    digest: str
    fps: float
    first: int  # frame, after any calibration pose
    frames: int
    words: str = ""
    timed: tuple[Span, ...] = ()
    rejected: tuple[Span, ...] = ()
    given: str = ""  # the labels that came with the file, to tell a change in them from the user's own


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._translated():
            self._db = sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)
        try:
            self._open()
        except BaseException:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One consistent view, whatever another program writes meanwhile."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of it or none of it."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield
            self._db.execute("UPDATE meta SET value = value + 1 WHERE key = 'revision'")

    def meta(self, key: str) -> bytes | str | int | None:
        rows = self._query("SELECT value FROM meta WHERE key = ?", key)
        return rows[0][0] if rows else None

    def set_meta(self, key: str, value: bytes | str | int | None) -> None:
        self._query("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def clips(self, **equal: str | int) -> list[ClipRow]:
        """In the order of adding. The keywords are columns, which come from this package and never from a user."""
        where = " AND ".join(f"{column} = ?" for column in equal) or "1"
        rows = self._query(f"SELECT * FROM clips WHERE {where} ORDER BY id", *equal.values())
        return [_clip_row(*row) for row in rows]

    def put_clip(self, row: ClipRow) -> int:
        """An id of 0 makes a new clip."""
        values = [json.dumps(value) if isinstance(value, tuple) else value for value in astuple(row)[1:]]
        columns = ", ".join(list(ClipRow.__dataclass_fields__)[1:])
        marks = ", ".join("?" * len(values))
        if row.id:
            self._query(f"UPDATE clips SET ({columns}) = ({marks}) WHERE id = ?", *values, row.id)
            return row.id
        return int(self._query(f"INSERT INTO clips ({columns}) VALUES ({marks}) RETURNING id", *values)[0][0])

    def remove_clip(self, clip: int) -> None:
        self._query("DELETE FROM clips WHERE id = ?", clip)

    def data(self, clip: int, kind: str) -> bytes:
        rows = self._query("SELECT value FROM data WHERE kind = ? AND clip = ?", kind, clip)
        if not rows:
            raise PhrasebookError("Another program has just changed that clip in the library: try again.")
        return bytes(rows[0][0])

    def all_data(self, kind: str) -> Iterator[tuple[int, bytes]]:
        """In the order of adding, one at a time. To be read inside `reading`."""
        return self._db.execute("SELECT clip, value FROM data WHERE kind = ? ORDER BY clip", [kind])

    def replace_data(self, kind: str, values: Iterable[tuple[int, bytes]]) -> None:
        """Clips that have been removed meanwhile are passed over."""
        self._query("DELETE FROM data WHERE kind = ?", kind)
        self._db.executemany(
            "INSERT INTO data SELECT id, ?, ? FROM clips WHERE id = ?", ((kind, v, c) for c, v in values)
        )

    @contextmanager
    def staging(self) -> Iterator[None]:
        """Room for large data outside the library, so that a long job locks the library only to copy it in."""
        self._query(
            "CREATE TEMP TABLE IF NOT EXISTS staged (number INTEGER, kind TEXT, value BLOB, UNIQUE (number, kind))"
        )
        try:
            yield
        finally:
            self._query("DROP TABLE IF EXISTS staged")

    def stage(self, number: int, data: dict[str, bytes]) -> None:
        for kind, value in data.items():
            self._query("INSERT INTO staged VALUES (?, ?, ?)", number, kind, value)

    def adopt(self, number: int, clip: int) -> None:
        self._query("INSERT INTO data SELECT ?, kind, value FROM staged WHERE number = ?", clip, number)

    def _open(self) -> None:
        self._query("PRAGMA foreign_keys = ON")
        if self._is_blank():
            with self._transaction("BEGIN IMMEDIATE"):
                for statement in _SCHEMA if self._is_blank() else ():
                    self._db.execute(statement)
        if self._query("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise self._not_a_library()
        if self._format() > FORMAT:
            raise PhrasebookError(f"{self.path.name} was made by a newer Phrasebook: update Phrasebook to open it.")
        if self._format() < FORMAT:
            with self.writing():
                for step in STEPS[self._format() - 1 :]:  # another program may have been quicker
                    step(self._db)
                self._db.execute(f"PRAGMA user_version = {FORMAT}")

    def _format(self) -> int:
        return int(self._query("PRAGMA user_version")[0][0])

    def _is_blank(self) -> bool:
        self._query("PRAGMA schema_version")  # lets SQLite undo a first write that was cut short
        return self.path.stat().st_size == 0

    def _not_a_library(self) -> PhrasebookError:
        return PhrasebookError(f"{self.path.name} is not a Phrasebook library: choose another file, or a new name.")

    def _query(self, statement: str, *values: object) -> list[Any]:
        with self._translated():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._translated():
            self._db.execute(begin)
            try:
                yield
                self._db.execute("COMMIT")
            except BaseException:
                self._db.rollback()
                raise

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            raise PhrasebookError(f"{error.object!a} is not valid text: rename it.") from error
        except (sqlite3.Error, OverflowError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code == "SQLITE_NOTADB":
                raise self._not_a_library() from error
            advice = {
                "BUSY": "another program is writing to it, so try again later",
                "FULL": "free some space on the disk",
                "IOERR": "check that the disk works and has space",
                "CANTOPEN": "check that its folder exists and can be written to",
                "READONLY": "allow writing to it, or use a copy",
                "CORRUPT": "restore it from a backup, or make a new one",
            }.get(code.partition("_")[2].partition("_")[0], "open it again")
            raise PhrasebookError(f"The library {self.path.name} cannot be used ({error}): {advice}.") from error


def _clip_row(*columns: Any) -> ClipRow:
    *leading, timed, rejected, given = columns
    values: list[Any] = [*leading, _spans(timed), _spans(rejected), given]
    return ClipRow(*values)


def _spans(text: str) -> tuple[Span, ...]:
    return tuple(Span(*span) for span in json.loads(text))
