"""Finding the user's files, and writing one whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from .common import PhrasebookError


def files_under(folder: Path, endings: tuple[str, ...]) -> list[Path]:
    """In order, with those of a folder before those of its subfolders. Hidden ones are passed over."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths += [
            Path(parent, name) for name in sorted(names) if name.lower().endswith(endings) and not name.startswith(".")
        ]
    return paths


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text file that takes the place of `path` once it has been written to its end."""
    partial = Path(f"{path}.{os.getpid()}.part")
    try:
        with partial.open("w", encoding="utf-8", newline="") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise PhrasebookError(f"Cannot write {path} ({error.strerror}): choose another place.") from error
    finally:
        if partial.exists():
            partial.unlink()
