"""The motion files under a folder, each with the words that it comes with."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..common import PhrasebookError
from ..files import files_under
from .labels_file import Labels, Row, is_labels_name, path_key, read_labels

BLENDER_SUFFIXES = (".fbx", ".glb", ".gltf", ".vrm", ".vrma", ".blend")  # read by Blender's own importers
SUFFIXES = (".bvh", *BLENDER_SUFFIXES)
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", "labels")
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
_FILE_AND_ACTION = re.compile(
    rf"(.+?(?:{'|'.join(map(re.escape, BLENDER_SUFFIXES))}))\s*[/\\:|#]+\s*(.+)", re.IGNORECASE
)


@dataclass(frozen=True)
class Listing:
    files: dict[Path, Labels | None]  # None where no labels.csv names the file
    strays: list[tuple[str, str]]  # rows that name no file, and why


def list_folder(folder: Path) -> Listing:
    if not folder.is_dir():
        raise PhrasebookError(f"{folder} is not a folder: choose one that holds motion files.")
    paths = files_under(folder, (*SUFFIXES, *_TABLE_SUFFIXES, *_WORKBOOK_SUFFIXES))
    files: dict[Path, Labels | None] = dict.fromkeys(path for path in paths if path.suffix.lower() in SUFFIXES)
    if not files:
        raise PhrasebookError(f"{folder} holds no BVH, FBX, glTF or .blend file: choose another folder.")
    tables, strays = _tables([path for path in paths if is_labels_name(path.name) and path not in files])
    for table in tables:  # outer ones first, so inner ones win
        named = _ways_to_name(table.parent, [path for path in files if path.is_relative_to(table.parent)])
        told: dict[Path, Labels] = {}
        lost = {}
        for row in map(_with_action, read_labels(table)):
            key = path_key(row.file)
            matches = next((ways[key] for ways in named if key in ways), [])
            if len(matches) == 1:
                told.setdefault(matches[0], Labels([])).rows.append(row)
            else:
                cause = (
                    "several files have that name: add its folder"
                    if matches
                    else "no such file is there: correct the name"
                )
                lost[key] = (row.file, f"{table.name} names {row.file}, but {cause}.")
        files |= told
        strays += lost.values()
    return Listing(files, strays)


def _tables(paths: list[Path]) -> tuple[list[Path], list[tuple[str, str]]]:
    """The one table of each folder, and why any other file of such a name is not read."""
    tables, strays = [], []
    for folder in dict.fromkeys(path.parent for path in paths):
        here = [path for path in paths if path.parent == folder]
        texts = [path for path in here if path.suffix.lower() not in _WORKBOOK_SUFFIXES]
        texts.sort(key=lambda path: path.name.casefold() != "labels.csv")
        tables += texts[:1]
        strays += [(str(path), f"{path.name} is not read, as {texts[0].name} is: keep one.") for path in texts[1:]]
        if not texts:
            strays.append((str(here[0]), f"{here[0].name} is a workbook, which is not read: save it as labels.csv."))
    return tables, strays


def _with_action(row: Row) -> Row:
    """Of a file that is written as pack.glb/Walk."""
    both = None if row.action or row.file.lower().endswith(SUFFIXES) else _FILE_AND_ACTION.fullmatch(row.file)
    return replace(row, file=both[1], action=both[2]) if both else row


def _ways_to_name(base: Path, paths: list[Path]) -> list[dict[str, list[Path]]]:
    """From the most exact to the least: by path or by bare name, each with or without the ending."""
    ways: list[dict[str, list[Path]]] = [{} for _ in range(5)]
    for path in paths:
        relative = path.relative_to(base)
        for table, name in zip(ways, (path, relative, relative.with_suffix(""), path.name, path.stem)):
            table.setdefault(path_key(str(name)), []).append(path)
    return ways
