"""Copying a user's folder of libraries, bone maps and clips into another. The original stays, for older programs."""

import filecmp
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

_LIBRARY = ".phrasebook"


def holds_clips(library: Path) -> bool:
    """One that cannot be read may hold any. This loads none of the engine, so it answers at once."""
    if not library.is_file():
        return False
    try:
        with closing(sqlite3.connect(library, timeout=1)) as db:
            made = db.execute("SELECT 1 FROM sqlite_master").fetchone()
            return bool(made and db.execute("SELECT 1 FROM clips").fetchone())
    except sqlite3.Error:
        return True


def carry_over(old: Path, new: Path, origin: str) -> None:
    """Nothing is overwritten: a file whose name another has taken becomes "name (origin)". It can be run again."""
    for source in sorted(path for path in old.rglob("*") if path.is_file()):
        is_library = source.suffix == _LIBRARY
        if source.name.endswith(("-journal", ".part")) or (is_library and not holds_clips(source)):
            continue  # SQLite has undone any unfinished write by the time that it has looked for clips
        target = new / source.relative_to(old)
        partial = Path(f"{target}.{os.getpid()}.part")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copyfile(source, partial)
            if is_library:
                _repoint(partial, old, new)
            if place := _place_for(partial, target, origin):
                partial.replace(place)
        finally:
            partial.unlink(missing_ok=True)


def _repoint(library: Path, old: Path, new: Path) -> None:
    """Clips from the old folder, or from one that it is a copy of, would otherwise be added again from the new."""
    from .store import checksum, is_intact

    ending = f"{os.sep}{Path(*old.parts[-2:])}{os.sep}"
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(library)) as db, db:  # a damaged one stays as it is
        intact = {row[0] for row in db.execute("SELECT * FROM clips") if is_intact(row)}  # none in format 2
        db.execute(
            "UPDATE clips SET source = :new || substr(source, instr(source, :old) + length(:old)) "
            "WHERE instr(source, :old)",
            {"old": ending, "new": f"{new.resolve()}{os.sep}"},
        )
        for row in db.execute("SELECT * FROM clips").fetchall():
            if row[0] in intact:
                db.execute("UPDATE clips SET checksum = ? WHERE id = ?", (checksum(row[:-1]), row[0]))


def _place_for(copy: Path, target: Path, origin: str) -> Path | None:
    """None if it is there already."""
    if not target.exists():
        return target
    namesakes = [target, *target.parent.glob(f"* (*){target.suffix}")]
    # Only a library keeps its ending, so that nothing else is read in the place of its namesake.
    aside = target.with_name(f"{target.stem} ({origin}){target.suffix}{'' if target.suffix == _LIBRARY else '.old'}")
    return None if aside.exists() or any(filecmp.cmp(copy, other, shallow=False) for other in namesakes) else aside
