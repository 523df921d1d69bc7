"""What the columns of a labels.csv mean, and the times in them."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..common import PhrasebookError

_HEADER_WITHIN = 30  # lines: a title or notes may stand above it
_TITLES = {  # the likeliest first. A column has the first role that wants it
    "file": ("file", "filename", "files", "filepath", "path", "bvh", "bvhfile", "take", "clip", "name"),
    "words": ("words", "word", "label", "labels", "description", "move", "moves", "motion", "action"),
    "action": ("action", "actionname", "animation", "animationname"),
    "start": ("start", "begin", "from", "first", "in", "onset"),
    "end": ("end", "stop", "to", "finish", "last", "out", "offset"),
    "duration": ("duration", "length"),
}
_TIMES = ("start", "end", "duration")
_UNITS = {  # as seconds; 0 for frames
    **dict.fromkeys(("frame", "frames", "f", "fr", "row"), 0.0),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "milliseconds"), 0.001),
}
_TIMED = re.compile(
    rf"(?P<before>{'|'.join(_UNITS)}|time|t)?"
    rf"(?P<role>{'|'.join(title for role in _TIMES for title in _TITLES[role])})"
    rf"(?P<time>time)?(?:in)?(?P<after>{'|'.join(_UNITS)})?(?:number|no|index)?"
)
_NUMBER = re.compile(r"\+?(\d{1,9}(?:[.,]\d*)?(?:e[-+]?\d\d?)?|[.,]\d+)\s*([a-z]*)")
_CLOCK = re.compile(r"(?:(\d\d?):)?(\d\d?):(\d\d(?:[.,]\d+)?)")


@dataclass(frozen=True)
class Header:
    line: int  # from 1
    delimiter: str
    titles: list[str]
    columns: dict[str, int]  # by role

    def title(self, role: str) -> str:
        return self.titles[self.columns[role]]


def find_header(path: Path, lines: list[str]) -> Header:
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            titles = [cell.strip().strip('"').strip() for cell in line.split(delimiter)]
            found = _roles(titles)
            if not (found["file"] and found["words"]):
                continue
            if repeated := [role for role, columns in found.items() if len(columns) > 1]:
                first, second, *_ = (titles[column] for column in found[repeated[0]])
                raise PhrasebookError(
                    f'{path} has two columns for the {repeated[0]}, "{first}" and "{second}": keep one.'
                )
            header = Header(number, delimiter, titles, {role: found[role][0] for role in found if found[role]})
            for title in () if "start" in header.columns else titles:  # or timed rows would pass for untimed ones
                if re.search(r"start|begin|\bend\b|^(time|frame range|range)$", title, re.IGNORECASE):
                    raise PhrasebookError(
                        f'{path} has a column "{title}" that is not understood: call the columns of time '
                        '"start" and "end" for frames, or "start (s)" and "end (s)" for seconds.'
                    )
            return header
    raise PhrasebookError(f'{path} has no header with the columns "file" and "words": add one as its first line.')


def read_times(place: str, header: Header, row: dict[str, str]) -> tuple[tuple[float, bool], ...]:
    """Nothing for an untimed row. Else its start and its end, each with whether it is in seconds."""
    if not (row.get("start") or row.get("end")):
        return ()
    closing = "duration" if row.get("duration") and not row.get("end") else "end"
    if not (row.get("start") and row.get(closing)):
        raise PhrasebookError(f"{place} has only one of a start and an end: give both, or neither.")
    units = [_unit(header.title(role)) for role in ("start", closing)]
    start, end = (
        _time(place, header.title(role), row[role], other if unit is None else unit)
        for role, unit, other in zip(("start", closing), units, units[::-1])
    )
    if closing == "duration" and start[1] != end[1]:
        raise PhrasebookError(f"{place} has its start and its duration in different units: use one.")
    return start, (end[0] + start[0] * (closing == "duration"), end[1])


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


def _roles(titles: list[str]) -> dict[str, list[int]]:
    """The columns that each role may have."""
    keys = [timed["role"] if (timed := _TIMED.fullmatch(key)) else key for key in map(_key, titles)]
    found = {}
    for role, names in _TITLES.items():
        best = next((name for name in names if name in keys), None)
        found[role] = [column for column, key in enumerate(keys) if key == best]
        if role in _TIMES and len(found[role]) > 1:  # given in frames and in seconds
            found[role] = [column for column in found[role] if _unit(titles[column]) == 0] or found[role]
        keys = ["" if key == best else key for key in keys]
    return found


def _unit(title: str) -> float | None:
    timed = _TIMED.fullmatch(_key(title))
    return _UNITS.get(timed["after"] or timed["before"]) if timed else None


def _time(place: str, title: str, text: str, unit: float | None) -> tuple[float, bool]:
    text = unicodedata.normalize("NFKC", text).casefold().lstrip("'")
    # A spreadsheet turns 1:30 into 1:30:00, and a timecode may end in frames, so only these two forms are sure.
    if (clock := _CLOCK.fullmatch(text)) and unit != 0 and not (clock[1] and clock[3].isdecimal() and int(clock[2])):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", ".")), True
    number = _NUMBER.fullmatch(text)
    if number and (not number[2] or number[2] in _UNITS):
        value, unit = float(number[1].replace(",", ".")), _UNITS.get(number[2], unit)
        grouped = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number[1])  # 1,200 may be a thousand and two hundred
        if unit and not (grouped and unit < 1):
            return value * unit, True
        if unit is None and re.search("time", title, re.IGNORECASE):
            raise PhrasebookError(
                f'{place} has "{text}" under "{title}", which may be frames or seconds: '
                f'call the column "{title} (s)" or "{title} (frames)".'
            )
        if value.is_integer() and not grouped:
            return value, False
    raise PhrasebookError(
        f'{place} has "{text[:20]}" under "{title}": give whole frame numbers with no separators, '
        'or plain seconds in columns called "start (s)" and "end (s)".'
    )
