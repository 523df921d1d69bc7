"""The SQLite file. docs/library-format.md describes it; a change to it needs a step in migrations.py."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from ..common import PhrasebookError, Span

FORMAT = 3
APPLICATION_ID = 0x50485242  # "PHRB"
_PATIENCE = 60  # seconds to wait for another program's write
_SCHEMA = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value)",
    "INSERT INTO meta VALUES ('revision', 0)",
    """CREATE TABLE clips (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE NOT NULL, stem TEXT NOT NULL,
        source TEXT NOT NULL, part TEXT NOT NULL, digest TEXT NOT NULL,
        fps REAL NOT NULL, first INTEGER NOT NULL, frames INTEGER NOT NULL,
        words TEXT NOT NULL, timed TEXT NOT NULL, rejected TEXT NOT NULL, given TEXT NOT NULL, checksum INTEGER)""",
    "CREATE INDEX clips_by_source ON clips (source)",
    "CREATE INDEX clips_by_digest ON clips (digest)",
    """CREATE TABLE data (
        clip INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE, kind TEXT NOT NULL, value BLOB NOT NULL,
        UNIQUE (kind, clip))""",
    "CREATE INDEX data_by_clip ON data (clip)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class DamageError(Exception):
    """What is wrong with the file's bytes. salvage.py mends it."""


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
        self.path, self._detached = path, False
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
        if self._detached:
            raise PhrasebookError(f"The library {self.path.name} is read-only: allow writing to it, or use a copy.")
        with self._transaction("BEGIN IMMEDIATE"):
            yield
            self._db.execute("UPDATE meta SET value = value + 1 WHERE key = 'revision'")

    @contextmanager
    def detaching(self) -> Iterator[None]:
        """Goes over to a temporary copy of a read-only file, which can be changed in this block and never again."""
        with self._translated():
            self._db.backup(copy := sqlite3.connect("", isolation_level=None))
        self._db.close()
        self._db = copy
        yield
        self._detached = True

    @property
    def format(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def meta(self, key: str) -> Any:
        rows = self.query("SELECT value FROM meta WHERE key = ?", key)
        return rows[0][0] if rows else None

    def set_meta(self, key: str, value: bytes | int | None) -> None:
        self.query("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def clips(self, **equal: str | int) -> list[ClipRow]:
        """In the order of adding. The keywords are columns, which come from this package and never from a user."""
        where = " AND ".join(f"{column} = ?" for column in equal) or "1"
        rows = self.query(f"SELECT * FROM clips WHERE {where} ORDER BY id", *equal.values())
        if not all(map(is_intact, rows)):
            raise DamageError("its list of clips has changed")
        return [clip_row(row) for row in rows]

    def put_clip(self, row: ClipRow) -> int:
        """An id of 0 makes a new clip."""
        values = [json.dumps(value) if isinstance(value, tuple) else value for value in astuple(row)[1:]]
        columns, marks = list(ClipRow.__dataclass_fields__)[1:], ", ".join("?" * len(values))
        ((clip,),) = self.query(
            f"INSERT INTO clips (id, {', '.join(columns)}) VALUES (?, {marks}) "
            f"ON CONFLICT (id) DO UPDATE SET ({', '.join(columns)}) = ({marks}) RETURNING id",
            row.id or None,
            *values,
            *values,
        )
        (stored,) = self.query("SELECT * FROM clips WHERE id = ?", clip)  # with each value in its column's type
        self.query("UPDATE clips SET checksum = ? WHERE id = ?", checksum(stored[:-1]), clip)
        return int(clip)

    def remove_clip(self, clip: int) -> None:
        self.query("DELETE FROM clips WHERE id = ?", clip)

    def data(self, clip: int, kind: str) -> Any:
        rows = self.query("SELECT value FROM data WHERE kind = ? AND clip = ?", kind, clip)
        return rows[0][0] if rows else None

    def all_data(self, kind: str) -> dict[int, Any]:
        return dict(self.query("SELECT clip, value FROM data WHERE kind = ?", kind))

    def put_data(self, values: Iterable[tuple[int, str, bytes]]) -> None:
        """Clips that have been removed meanwhile are passed over."""
        for clip, kind, value in values:
            self.query("INSERT OR REPLACE INTO data SELECT id, ?, ? FROM clips WHERE id = ?", kind, value, clip)

    def keep(self, data: Iterable[tuple[int, str, bytes]] = (), **meta: bytes) -> None:
        """Stores what can be made again, unless the file is busy, full or read-only: that must not stop a search."""
        if self._db.in_transaction:
            return
        self.query("PRAGMA busy_timeout = 100")
        try:
            with suppress(PhrasebookError), self._transaction("BEGIN IMMEDIATE"):
                self.put_data(data)
                for key, value in meta.items():
                    self.set_meta(key, value)
        finally:
            self.query(f"PRAGMA busy_timeout = {1000 * _PATIENCE}")

    @contextmanager
    def staging(self) -> Iterator[None]:
        """Room for large data outside the library, so that a long job locks the library only to copy it in."""
        self.query(
            "CREATE TEMP TABLE IF NOT EXISTS staged (number INTEGER, kind TEXT, value BLOB, UNIQUE (number, kind))"
        )
        try:
            yield
        finally:
            self.query("DROP TABLE IF EXISTS staged")

    def stage(self, number: int, data: dict[str, bytes]) -> None:
        for kind, value in data.items():
            self.query("INSERT INTO staged VALUES (?, ?, ?)", number, kind, value)

    def adopt(self, number: int, clip: int) -> None:
        self.query("INSERT INTO data SELECT ?, kind, value FROM staged WHERE number = ?", clip, number)

    def _open(self) -> None:
        self.query("PRAGMA foreign_keys = ON")
        if self._is_blank():
            with self._transaction("BEGIN IMMEDIATE"):
                for statement in _SCHEMA if self._is_blank() else ():
                    self._db.execute(statement)
        if self.query("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise self._not_a_library()
        if self.format > FORMAT:
            raise PhrasebookError(f"{self.path.name} was made by a newer Phrasebook: update Phrasebook to open it.")
        if self.query("PRAGMA integrity_check(clips)") != [("ok",)] or not isinstance(self.meta("revision"), int):
            raise DamageError("its list of clips is out of order")

    def _is_blank(self) -> bool:
        """On exFAT, SQLite for macOS starts a new file with the first byte of its header."""
        self.query("PRAGMA schema_version")  # lets SQLite undo a first write that was cut short
        size = self.path.stat().st_size
        return size == 0 or (size == 1 and self.path.read_bytes() == b"S")

    def _not_a_library(self) -> PhrasebookError:
        return PhrasebookError(f"{self.path.name} is not a Phrasebook library: choose another file, or a new name.")

    def query(self, statement: str, *values: object) -> list[Any]:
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
        except (sqlite3.Error, OverflowError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorname", "_").split("_")[1]
            if code == "NOTADB":
                raise self._not_a_library() from error
            not_text = not code and isinstance(error, sqlite3.OperationalError | UnicodeDecodeError)
            if code in ("CORRUPT", "ERROR") or not_text:  # ERROR is a table or a column that is not there
                raise DamageError("text that cannot be read" if not_text else str(error)) from error
            advice = {
                "BUSY": "another program is writing to it, so try again later",
                "FULL": "free some space on the disk",
                "IOERR": "check that the disk works and has space",
                "CANTOPEN": "check that its folder exists and can be written to",
                "READONLY": "allow writing to it, or use a copy",
            }.get(code, "open it again")
            raise PhrasebookError(f"The library {self.path.name} cannot be used ({error}): {advice}.") from error


def clip_row(columns: Sequence[Any]) -> ClipRow:
    *leading, timed, rejected, given = columns[: len(ClipRow.__dataclass_fields__)]
    values: list[Any] = [*leading, _spans(timed), _spans(rejected), given]
    return ClipRow(*values)


def is_intact(columns: Sequence[Any]) -> bool:
    return bool(columns[-1] == checksum(columns[:-1]))


def checksum(columns: Sequence[Any]) -> int:
    return zlib.crc32(ascii(tuple(columns)).encode())


def _spans(text: str) -> tuple[Span, ...]:
    return () if text == "[]" else tuple(Span(*span) for span in json.loads(text))
