"""Boundaries as CSV and JSON."""

import csv
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..files import BOUNDARIES, replacing
from .levels import Level
from .tree import Grouping

_COLUMNS = ("take", "frame", "seconds", "level", "kind", "strength", "rules", "label")


def boundary_rows(name: str, tree: Grouping, level: Level = "gesture") -> list[dict[str, Any]]:
    """`label` is that of the group that starts at the boundary, on its own named level."""
    labels = {(kind, group.start): group.label for kind in tree.letters for group in tree.groups(kind)}
    return [
        {
            "take": name,
            "frame": cut.frame,
            "seconds": round(cut.frame / tree.fps, 4),
            "level": cut.level,
            "kind": cut.kind,
            "strength": cut.strength,
            "rules": list(cut.rules),
            "label": labels[cut.kind, cut.frame],
        }
        for cut in tree.cuts(level)
    ]


def write_boundaries(trees: Mapping[str, Grouping], path: str | Path) -> None:
    """Of several takes, by name. The path's ending, .csv or .json, chooses the format."""
    path, rows = Path(path), [row for name, tree in trees.items() for row in boundary_rows(name, tree)]
    with replacing(path, BOUNDARIES) as file:
        if path.suffix.lower() == ".json":
            json.dump(rows, file, indent=1, ensure_ascii=False)
            return
        file.write("\ufeff")  # without it, Excel takes UTF-8 for a code page
        writer = csv.DictWriter(file, _COLUMNS)
        writer.writeheader()
        writer.writerows(
            row | {"take": _as_text(row["take"]), "label": _as_text(row["label"]), "rules": " ".join(row["rules"])}
            for row in rows
        )


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
