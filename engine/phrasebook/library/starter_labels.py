"""The starter folder's labels.csv: the starter's words, timed for the files that are there, around the user's own."""

import csv
import shutil
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

from ..files import Kind, replacing
from .labels_file import Row, is_labels_name, path_key, read_labels
from .starter_clips import Trial, former_trials, starter_trials

_LABELS = Kind("a table of labels", (".csv",), rb"")
_TEXT = (".csv", ".tsv", ".txt")
_LEAD = 12  # captured frames: the most by which a file starts before the table's times do
_LEAST_LEFT = 0.8  # of a span that a file's end cuts short
Cells = tuple[str, str, str, str, str]  # file, action, words, start, end


def write_labels(folder: Path, lengths: Mapping[str, float], relabelled: Collection[str]) -> None:
    """`lengths` are the seconds of the trials that the folder has. Those `relabelled` in the library get no new words.

    Only rows that the former starter wrote are replaced. A table with any other is first copied aside.
    """
    target = folder / "labels.csv"
    tables = (path for path in sorted(folder.iterdir()) if is_labels_name(path.name) and path.suffix in _TEXT)
    table = target if target.exists() else next(tables, None)
    had: dict[str, list[Cells]] = defaultdict(list)
    for row in read_labels(table) if table else ():
        had[Path(path_key(row.file)).name.removesuffix(".bvh")].append(_cells(row))
    former = {name: [(name, "", trial.words, "", "")] for name, trial in former_trials().items()}
    rows = {name: its for name, its in had.items() if name in lengths or not _same(its, former.get(name))}
    for name, trial in starter_trials().items():
        if name not in lengths or name in relabelled:
            continue
        # A file of another length may have been cut by its owner, and the times would then be wrong.
        if name not in had or (_same(had[name], former.get(name)) and trial.lasts(lengths[name])):
            rows[name] = _timed(name, trial, lengths[name])
    if table and {name: its for name, its in rows.items() if its} == had:
        return
    if table:
        names = (folder / f"earlier labels{f' {number}' * (number > 1)}{table.suffix}" for number in count(1))
        shutil.copyfile(table, next(name for name in names if not name.exists()))
    with replacing(target, _LABELS) as file:
        file.write("\ufeff")  # or Excel would misread the user's accents
        header = ("file", "action", "words", "start (s)", "end (s)")
        csv.writer(file).writerows([header, *(cells for its in rows.values() for cells in its)])
    if table and table != target:
        table.unlink()


def _timed(name: str, trial: Trial, seconds: float) -> list[Cells]:
    """The mirror's files start with a T-pose and a few frames more, which the table's times leave out."""
    lead = min(max(seconds - trial.seconds, 0), _LEAD / trial.capture_fps)
    return [(name, "", trial.words, "", "")] * bool(trial.words) + [
        (name, "", words, _seconds(start + lead), _seconds(min(end + lead, seconds)))
        for words, start, end in trial.spans
        if seconds - lead - start >= _LEAST_LEFT * (end - start)
    ]


def _same(rows: list[Cells], others: list[Cells] | None) -> bool:
    """However the file is named."""
    return [cells[1:] for cells in rows] == [cells[1:] for cells in others or ()]


def _cells(row: Row) -> Cells:
    start, end = [_seconds(time) if seconds else f"{time:.0f} frames" for time, seconds in row.times] or ("", "")
    return row.file, row.action, row.words, start, end


def _seconds(time: float) -> str:
    return str(round(time, 4))
