"""labels.csv, as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePosixPath

from ..common import PhrasebookError, Span
from ..files import as_text
from .labels_columns import Header, find_header, read_times

MAX_BYTES = 50_000_000
_NAME = re.compile(r"labels(\.(csv|tsv|txt|xlsx?|ods|numbers))*", re.IGNORECASE)  # Windows hides a first ending


@dataclass(frozen=True)
class Row:
    place: str  # for messages
    file: str
    action: str
    words: str
    times: tuple[tuple[float, bool], ...]  # none, or the start and the end, each with whether it is in seconds


@dataclass(frozen=True)
class Labels:
    """The rows for one file, or for one of its actions."""

    rows: list[Row]

    def at(self, fps: float, frames: int) -> tuple[str, list[Span]]:
        """The words and the timed words, for a take of this rate and length."""
        spans = []
        for row in self.rows:
            if row.times:
                start, end = (round(time * fps if seconds else time) for time, seconds in row.times)
                rounded_up = row.times[1][1] and start < frames < end <= frames + 0.1 * fps  # a length, to a tenth
                spans.append(Span(row.words, start, frames if rounded_up else end))
        untimed = (row.words for row in self.rows if row.words and not row.times)
        return ", ".join(words for words, _ in groupby(untimed)), spans

    def by_action(self, actions: list[str]) -> tuple[list["Labels | None"], list[str]]:
        """The share of each of a file's actions, and why any row belongs to none."""
        own: list[list[Row]] = [[] for _ in actions]
        general, faults = [], []
        for row in self.rows:
            matches = _actions_called(row.action, actions) if row.action else [0]
            if not row.action and len(actions) > 1 and not row.times:
                general.append(row)
            elif not row.action and len(actions) > 1:
                faults.append(
                    f'{row.place} times one of the {len(actions)} actions of {row.file}: add a column "action".'
                )
            elif matches:
                for match in matches:
                    own[match].append(row)
            else:
                faults.append(
                    f'{row.place} names the action "{row.action}", but {row.file} has '
                    f"{', '.join(actions[:5])}{' and more' * (len(actions) > 5)}: correct the name."
                )
        return [Labels(rows or general) if rows or general else None for rows in own], faults


def is_labels_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def path_key(relative: str) -> str:
    """The same for all the ways in which people write one path."""
    return unicodedata.normalize("NFC", str(PurePosixPath(relative.replace("\\", "/")))).casefold()


def read_labels(path: Path) -> list[Row]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PhrasebookError(
                f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB: split it among the folders."
            )
        text = as_text(path.read_bytes())
    except OSError as error:
        raise PhrasebookError(f"Cannot read {path} ({error.strerror}): check the file.") from error
    if text is None:
        raise PhrasebookError(f'{path} is not text: save it as "CSV UTF-8".')
    lines = list(io.StringIO(str(text), newline=None))
    header = find_header(path, lines)
    reader = csv.reader(lines[header.line :], delimiter=header.delimiter, skipinitialspace=True, strict=False)
    try:
        rows = [_read_row(f"{path}, line {header.line + reader.line_num},", header, cells) for cells in reader]
    except csv.Error as error:
        raise PhrasebookError(
            f"{path} cannot be read past line {header.line + reader.line_num - 1} ({error}): mend it there."
        ) from error
    return [row for row in rows if row]


def _read_row(place: str, header: Header, cells: list[str]) -> Row | None:
    width = len(header.titles)
    if any(cell.strip() for cell in cells[width:]):
        if header.columns["words"] != width - 1:
            raise PhrasebookError(f"{place} has more cells than the header: put its words in double quotes.")
        cells = [*cells[: width - 1], f"{header.delimiter} ".join(cell for cell in cells[width - 1 :] if cell.strip())]
    row = {role: cells[column].strip() for role, column in header.columns.items() if column < len(cells)}
    file, words = row.get("file", ""), row.get("words", "").replace("\xa0", " ").strip("\0")
    again = all(row.get(role, "").casefold() == header.title(role).casefold() for role in ("file", "words"))
    if again or not (file or words):
        return None
    if not file:
        raise PhrasebookError(f'{place} has the words "{words[:40]}" but no file: fill it in.')
    if re.search(r"\n.*\.\w{3,5}\s*[,;\t|]", words):
        raise PhrasebookError(f"{place} ends a cell that runs over other rows: close its double quote.")
    return Row(place, file, row.get("action", ""), words, read_times(place, header, row) if words else ())


def _actions_called(name: str, actions: list[str]) -> list[int]:
    """By the whole name, or else by one that stands between the bars of Armature|Walk|Layer0 in a single action."""
    key = path_key(name)
    whole = [number for number, action in enumerate(actions) if path_key(action) == key]
    partly = [number for number, action in enumerate(actions) if key in path_key(action).split("|")]
    return whole or (partly if len(partly) == 1 else [])
