"""Finding the user's files, reading their text, and writing one whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from charset_normalizer import CharsetMatch, from_bytes

from .common import PhrasebookError

# Narrowed to what Excel and Windows save, since a few accents in a short file fit a dozen code pages.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "cp932"]


class Kind(NamedTuple):
    """Of the files that Phrasebook writes."""

    name: str
    endings: tuple[str, ...]
    opening: bytes  # a pattern for how one starts

    def opens(self, data: bytes) -> bool:
        """Whether a file that starts with these bytes is of this kind."""
        return bool(re.match(rb"\W*?(?:%b)" % self.opening, data[:_OPENING_BYTES].replace(b"\0", b""), re.IGNORECASE))


BVH = Kind("a BVH file", (".bvh", ""), rb"HIERARCHY|ROOT\s")
SVG = Kind("an SVG picture", (".svg", ""), rb"(?s:[?!].*)?svg\b")
BOUNDARIES = Kind("a table of boundaries", (".csv", ".json"), rb"take\W+frame\W+seconds|take\W.*\s*\"frame\"|\[\]\s*\Z")
_OPENING_BYTES = 1024


def files_under(folder: Path, endings: tuple[str, ...]) -> list[Path]:
    """In order, with those of a folder before those of its subfolders. Hidden ones are passed over.

    Links are followed last, so a file that can be reached in several ways is given once, by its own path if it can be.
    """
    paths: dict[Path, Path] = {}
    seen, tops, links = set(), [folder], list[Path]()
    for top in tops:
        for parent, folders, names in os.walk(top):
            if (real := os.path.realpath(parent)) in seen or (top != folder and folder.resolve().is_relative_to(real)):
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            tops += [Path(parent, name) for name in folders if Path(parent, name).is_symlink()]
            for name in sorted(name for name in names if name.lower().endswith(endings) and not name.startswith(".")):
                if (path := Path(parent, name)).is_symlink():
                    links.append(path)
                else:
                    paths[Path(real, name)] = path
    for link in links:
        paths.setdefault(Path(os.path.realpath(link)), link)
    return sorted(paths.values(), key=lambda path: (path.parent.parts, path.name))


def as_text(data: bytes) -> CharsetMatch | None:
    """None for what is not text. Bytes are hardly ever valid UTF-8 by chance, however odd the text then looks."""
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    return min(readings, key=lambda text: "utf_8" not in text.could_be_from_charset or "\0" in str(text), default=None)


def check_output(path: Path, kind: Kind) -> None:
    """An output must be named for what it is, and may replace only a file of its own kind."""
    if path.suffix.lower() not in kind.endings:
        endings = " or ".join(filter(None, kind.endings))
        raise PhrasebookError(f"{path.name} would hold {kind.name}: give it the ending {endings}.")
    with _writing(path):
        if not path.exists():
            path.parent.stat()
            return
        if path.is_file():
            with path.open("rb") as file:
                opening = file.read(_OPENING_BYTES)
            if not opening or kind.opens(opening):
                return
    raise PhrasebookError(f"{path.name} is there already and is not {kind.name}: choose another name.")


@contextmanager
def replacing(path: Path, kind: Kind) -> Iterator[TextIO]:
    """A text file that takes the place of `path` once it has been written to its end."""
    check_output(path, kind)
    partial = Path(f"{path}.{os.getpid()}.part")
    with _writing(path):
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PhrasebookError(f"Cannot write {path} ({error.strerror}): choose another place.") from error
