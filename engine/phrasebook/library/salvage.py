"""Making a sound library out of what can still be read of a damaged one."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ..common import PhrasebookError, Span
from ..motion.motion import Motion
from .labelling import as_given, relabelled
from .starter_clips import HALF_RATE, mistimed
from .store import FORMAT, ClipRow, DamageError, Store, clip_row, is_intact
from .takes import packed_take, unpacked_take

_UNREADABLE = (sqlite3.Error, ValueError, TypeError, AttributeError, MemoryError, PhrasebookError, DamageError)
_LONGEST_GAP = 50_000  # row numbers that cannot be read, after which no more rows are looked for
_NAMED = 8  # clips in a message


def salvage(path: Path, damage: DamageError) -> PhrasebookError:
    """The damaged file is kept beside the new one. Gives what the user must be told."""
    path, cause = path.resolve(), f"The library {path.name} was damaged ({damage})"
    names = (f"{path.name}.damaged{f' {number}' * (number > 1)}" for number in count(1))
    kept, mended = next(p for p in map(path.with_name, names) if not p.exists()), Path(f"{path}.mended.part")
    try:
        mended.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as old, closing(Store(mended)) as new, new.writing():
            lost, doubtful = _copy(old, new)
            if not (saved := len(new.clips())):
                return PhrasebookError(
                    f"{cause}, and no clip can be read: restore it from a backup, or make a new one."
                )
        path.rename(kept)
        mended.rename(path)
    except (OSError, PhrasebookError) as error:
        return PhrasebookError(f"{cause}, and cannot be mended here ({error}): open a copy of it in another folder.")
    finally:
        with suppress(OSError):
            mended.unlink()
    advice = [f"add {_listed(lost)} again, which could not be read"] * bool(lost)
    advice += [f"check the names and words of {_listed(doubtful)}"] * bool(doubtful)
    return PhrasebookError(
        f"{cause}. It has been mended with the {saved} clips that could be read, and the damaged file is kept as "
        f"{kept.name}: {'; '.join([*advice, 'then try again' if advice else 'try again'])}."
    )


def _copy(old: sqlite3.Connection, new: Store) -> tuple[list[str], list[str]]:
    """Gives the names of the clips that are lost, and of those whose own row cannot be trusted."""
    old.text_factory, checked = lambda text: text.decode(errors="replace"), True
    with suppress(*_UNREADABLE):
        old.execute("PRAGMA writable_schema = ON")  # SQLite then reads on past a bad schema, or a file's early end
        checked = old.execute("PRAGMA user_version").fetchone()[0] >= FORMAT
    listed, rows = {row[0]: row for row in _rows(old, "clips")}, dict[int, ClipRow]()
    for clip, columns in listed.items():
        for its in ([*columns[:10], "[]", "[]", ""], columns):  # its name and words may outlive its timed words
            with suppress(*_UNREADABLE):
                rows[clip] = clip_row(its)
    too_fast, doubtful = set[int](), []
    with suppress(*_UNREADABLE):
        too_fast = too_fast if checked else mistimed(list(rows.values()))
    for columns in _rows(old, "data"):
        with suppress(*_UNREADABLE):
            clip, _, data = columns  # of any kind, since the kind itself may be damaged
            motion, cuts = unpacked_take(data)
            motion = replace(motion, fps=motion.fps * (HALF_RATE if clip in too_fast else 1))
            row = _trusted(rows.get(clip), motion)
            intact = row and (not checked or is_intact(listed[clip]))
            row = row or as_given(ClipRow(0, "", "recovered", "", "", "", motion.fps, 0, len(motion)), "", ())
            free = (f"recovered {number}" for number in count(1))
            while not row.name or new.clips(name=row.name):
                row = replace(row, name=next(free))
            new.put_data([(new.put_clip(replace(row, id=0)), "motion", packed_take(motion, cuts))])
            doubtful += [] if intact else [row.name]
            listed.pop(clip, None)
    if any(row[0] in ("trained", "symbols") and row[-1] for row in _rows(old, "meta")):
        new.set_meta("trained", len(new.clips()))
    return [str(columns[1]) for columns in listed.values()], doubtful


def _trusted(row: ClipRow | None, motion: Motion) -> ClipRow | None:
    """With as much of its labels as still makes sense."""
    if row is None or not all(isinstance(text, str) for text in (row.name, row.stem, row.source, row.part, row.digest)):
        return None
    bare = as_given(replace(row, fps=motion.fps, first=0, frames=len(motion), rejected=()), "", ())
    with suppress(*_UNREADABLE):
        bare = relabelled(bare, row.words, ())
        bare = relabelled(bare, row.words, row.timed)
        bare = replace(bare, rejected=tuple(relabelled(bare, "", [span]).timed[0] for span in row.rejected))
        words, spans = json.loads(row.given)
        bare = replace(bare, given=as_given(bare, words, [Span(*span) for span in spans]).given)
    return bare


def _rows(db: sqlite3.Connection, table: str) -> Iterator[Any]:
    """One at a time, stepping over those that lie on a bad page, in longer strides as the gap grows."""
    last = gap = stride = 0
    while gap < _LONGEST_GAP:
        try:
            query = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
            row = db.execute(query, [last]).fetchone()
        except _UNREADABLE:
            stride = 1 + gap // 100
            last, gap = last + stride, gap + stride
            continue
        if stride > 1:  # rows may have been passed over
            last -= stride
        elif row is None:
            return
        else:
            yield row[1:]
            last = max(row[0], last + 1)
        gap = stride = 0


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (
        len(names) > _NAMED
    )
