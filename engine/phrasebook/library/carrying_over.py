"""Copying a user's folder of libraries, bone maps and clips into another. The original stays, for older programs."""

import filecmp
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path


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
        is_library = source.suffix == ".phrasebook"
        if source.name.endswith(("-journal", ".part")) or (is_library and not holds_clips(source)):
            continue  # SQLite has undone any unfinished write by the time that it has looked for clips
        target = new / source.relative_to(old)
        if target.exists():
            namesakes = [target, *target.parent.glob(f"* (*){target.suffix}")]
            if any(filecmp.cmp(source, namesake, shallow=False) for namesake in namesakes):
                continue
            # Only a library keeps its ending, so that nothing else is read in the place of its namesake.
            target = target.with_name(f"{target.stem} ({origin}){target.suffix}{'' if is_library else '.old'}")
        if not target.exists():
            _copy_whole(source, target)


def _copy_whole(source: Path, target: Path) -> None:
    partial = Path(f"{target}.{os.getpid()}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copyfile(source, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
