"""Which clips the starter library has, and which of them the mirror times wrongly."""

import csv
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from .store import ClipRow

TABLE = files(str(__package__)) / "starter.csv"
CREDIT = (
    "The clips in this folder are from the CMU Graphics Lab Motion Capture Database, mocap.cs.cmu.edu, which was "
    "funded by NSF EIA-0196217. Bruce Hahne converted them to BVH. Their words are model-labelled from CMU's index.\n"
)
HALF_RATE = 0.5
_SUBJECTS_AT_HALF_RATE = ("115", "139", "141", "143")  # CMU captured them at 60 fps, and the mirror states 120
_NO_COINCIDENCE = 10  # clips of one folder that have the starter's names and its very words


def starter_clips() -> dict[str, str]:
    """The words of each clip, by CMU's number for it."""
    return {row["file"]: row["words"] for row in csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines())}


def at_half_rate(clip: str) -> bool:
    return clip.partition("_")[0] in _SUBJECTS_AT_HALF_RATE


def mistimed(rows: Sequence[ClipRow]) -> set[int]:
    """Of a library of format 2, the clips that came from a download of the starter, and play at double speed."""
    words = starter_clips()
    folders = {row.id: row.source.removesuffix(f"{row.stem}.bvh") for row in rows if row.stem in words and row.source}
    alike = Counter(folders[row.id] for row in rows if row.id in folders and f'["{words[row.stem]}",' in row.given)

    def downloaded(folder: str) -> bool:
        credit = Path(folder, "CREDIT.txt")
        return alike[folder] >= _NO_COINCIDENCE or (credit.is_file() and CREDIT.strip().encode() in credit.read_bytes())

    return {row.id for row in rows if row.id in folders and at_half_rate(row.stem) and downloaded(folders[row.id])}
