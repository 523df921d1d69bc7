"""labels.csv, as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..common import PhrasebookError, Span

NAME = "labels.csv"
MAX_BYTES = 50_000_000
_HEADER_WITHIN = 30  # lines: a title or notes may stand above it


@dataclass
class Labels:
    """What the rows for one file say."""

    written: str  # the file's name, as the first row has it
    words: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)


def path_key(relative: str) -> str:
    """The same for all the ways in which people write one path."""
    return unicodedata.normalize("NFC", str(PurePosixPath(relative.replace("\\", "/")))).casefold()


def read_labels(path: Path) -> dict[str, Labels]:
    """By the `path_key` of each file that is named."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PhrasebookError(
                f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB: split it among the folders."
            )
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise PhrasebookError(f'{path} is not UTF-8 text: save it as "CSV UTF-8".') from error
    except OSError as error:
        raise PhrasebookError(f"Cannot read {path} ({error.strerror}): check the file.") from error
    labels: dict[str, Labels] = {}
    top, delimiter, header = _header(path, lines)
    reader = csv.reader(
        io.StringIO("\n".join(lines[top + 1 :])), delimiter=delimiter, skipinitialspace=True, strict=False
    )
    try:
        for cells in reader:
            _read_row(f"{path}, line {top + 1 + reader.line_num},", header, cells, delimiter, labels)
    except csv.Error as error:
        raise PhrasebookError(
            f"{path} cannot be read past line {top + reader.line_num} ({error}): mend it there."
        ) from error
    return labels


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            cells = [cell.strip().strip('"').strip().casefold() for cell in line.split(delimiter)]
            if {"file", "words"} <= set(cells):
                if repeated := [name for name in ("file", "words", "start", "end") if cells.count(name) > 1]:
                    raise PhrasebookError(f'{path} has two columns called "{repeated[0]}": keep one.')
                return number, delimiter, cells
    raise PhrasebookError(f'{path} has no header with the columns "file" and "words": add one as its first line.')


def _read_row(place: str, header: list[str], cells: list[str], delimiter: str, labels: dict[str, Labels]) -> None:
    if any(cell.strip() for cell in cells[len(header) :]):
        if header[-1] != "words":
            raise PhrasebookError(f"{place} has more cells than the header: put its words in double quotes.")
        cells = [
            *cells[: len(header) - 1],
            f"{delimiter} ".join(cell for cell in cells[len(header) - 1 :] if cell.strip()),
        ]
    row = {name: cell.strip() for name, cell in zip(header, cells)}
    file, words, start, end = (row.get(name, "") for name in ("file", "words", "start", "end"))
    if (file.casefold(), words.casefold()) == ("file", "words") or not (file or words):
        return
    if not file:
        raise PhrasebookError(f'{place} has the words "{words[:40]}" but no file: fill it in.')
    if re.search(r"\n.*\.\w{3,5}\s*[,;\t|]", words):
        raise PhrasebookError(f"{place} ends a cell that runs over other rows: close its double quote.")
    entry = labels.setdefault(path_key(file), Labels(file))
    if words and (start or end):
        entry.spans.append(Span(words, _frame(place, start), _frame(place, end)))
    elif words and words not in entry.words:
        entry.words.append(words)


def _frame(place: str, text: str) -> int:
    if whole := re.fullmatch(r"\+?(\d{1,9})(?:[.,]0{1,2})?", text):
        return int(whole[1])
    if re.fullmatch(r"\d(\.\d{1,9})?[eE]\+?0?\d", text) and float(text).is_integer():
        return int(float(text))
    raise PhrasebookError(
        f'{place} has "{text[:20]}" as a start or an end: give both as whole frame numbers, with no separators.'
    )
