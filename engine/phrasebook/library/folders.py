"""The motion files under a folder, each with the words that it comes with."""

from dataclasses import dataclass
from pathlib import Path

from ..common import PhrasebookError
from ..files import files_under
from .labels_file import NAME, Labels, path_key, read_labels

BLENDER_SUFFIXES = (".fbx", ".glb", ".gltf", ".blend")  # read by Blender's own importers
SUFFIXES = (".bvh", *BLENDER_SUFFIXES)


@dataclass(frozen=True)
class Listing:
    files: dict[Path, Labels | None]  # None where no labels.csv names the file
    strays: list[tuple[str, str]]  # rows that name no file, and why


def list_folder(folder: Path) -> Listing:
    if not folder.is_dir():
        raise PhrasebookError(f"{folder} is not a folder: choose one that holds motion files.")
    paths = files_under(folder, (*SUFFIXES, NAME))
    files: dict[Path, Labels | None] = dict.fromkeys(path for path in paths if path.suffix.lower() in SUFFIXES)
    if not files:
        raise PhrasebookError(f"{folder} holds no BVH, FBX, glTF or .blend file: choose another folder.")
    strays = []
    for table in (path for path in paths if path.name.casefold() == NAME):  # outer ones first, so inner ones win
        named = _ways_to_name(table.parent, [path for path in files if path.is_relative_to(table.parent)])
        told: dict[Path, Labels] = {}
        for key, labels in read_labels(table).items():
            matches = next((ways[key] for ways in named if key in ways), [])
            if len(matches) == 1:
                earlier = told.setdefault(matches[0], Labels(labels.written))  # rows may write one name in two ways
                earlier.words += labels.words
                earlier.spans += labels.spans
            else:
                cause = (
                    "several files have that name: add its folder"
                    if matches
                    else "no such file is there: correct the name"
                )
                strays.append((labels.written, f"{table.name} names {labels.written}, but {cause}."))
        files |= told
    return Listing(files, strays)


def _ways_to_name(base: Path, paths: list[Path]) -> list[dict[str, list[Path]]]:
    """From the most exact to the least: by path or by bare name, each with or without the ending."""
    ways: list[dict[str, list[Path]]] = [{} for _ in range(5)]
    for path in paths:
        relative = path.relative_to(base)
        for table, name in zip(ways, (path, relative, relative.with_suffix(""), path.name, path.stem)):
            table.setdefault(path_key(str(name)), []).append(path)
    return ways
