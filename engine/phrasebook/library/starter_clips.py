"""Which of CMU's trials the starter library has, what happens in them, and which the mirror times wrongly."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import mean

from .store import ClipRow

CREDIT = (
    "The clips in this folder are from the CMU Graphics Lab Motion Capture Database, mocap.cs.cmu.edu, which was "
    "funded by NSF EIA-0196217. Bruce Hahne converted them to BVH. Their words are model-labelled from CMU's index.\n"
)
STATED_FPS = 120  # by the mirror, whatever a trial was captured at
HALF_RATE = 0.5
_BYTES_A_FRAME = 757  # in the mirror's files
_SLACK = 0.3  # seconds by which conversions of one trial differ
_NO_COINCIDENCE = 10  # clips of one folder that have the starter's names and its very words
_SPAN = re.compile(r"([\d.]+)-([\d.]+) ([^;]+)")


@dataclass(frozen=True)
class Trial:
    """Its times are at true speed. docs/starter.md says what they count from."""

    seconds: float  # 0 if unknown
    capture_fps: int
    words: str  # of the whole, if it has no spans
    spans: tuple[tuple[str, float, float], ...]

    def lasts(self, seconds: float) -> bool:
        """Whether a file of this length holds the whole trial."""
        return not self.seconds or abs(seconds - self.seconds) < _SLACK

    def is_too_fast(self, frames: int, fps: float) -> bool:
        """Of a file of it. One that has been corrected, by Phrasebook or by its owner, is not."""
        if self.capture_fps in (STATED_FPS, fps) or self.lasts(frames / fps):
            return False
        return fps == STATED_FPS or self.lasts(frames / fps / HALF_RATE)


def starter_trials() -> Mapping[str, Trial]:
    """By CMU's number for each."""
    return _table("starter.csv")


def former_trials() -> Mapping[str, Trial]:
    """The starter that came with libraries of format 2, which users' folders may still hold."""
    return _table("starter_former.csv")


def starter_megabytes() -> int:
    """About how much a first download fetches."""
    trials = starter_trials().values()
    frames = mean(trial.seconds * trial.capture_fps for trial in trials if trial.seconds)
    return int(round(len(trials) * frames * _BYTES_A_FRAME / 1e6, -1))


def from_starter(rows: Sequence[ClipRow]) -> set[int]:
    """The ids of the clips that came from a download of the starter, whatever they are now called or labelled."""

    def alike(row: ClipRow) -> bool:
        trial, spans = starter_trials().get(row.stem), json.loads(row.given)[1] if row.given else []
        return bool(trial and spans and [span[0] for span in spans] == [span[0] for span in trial.spans])

    return _downloaded(rows, {**former_trials(), **starter_trials()}, alike)


def mistimed(rows: Sequence[ClipRow]) -> set[int]:
    """Of a library of format 2, the clips that came from a download of the starter, and play at double speed."""
    former = former_trials()
    downloaded = _downloaded(rows, former, lambda row: f'["{former[row.stem].words}",' in row.given)
    return {row.id for row in rows if row.id in downloaded and former[row.stem].capture_fps != STATED_FPS}


def _downloaded(rows: Sequence[ClipRow], trials: Mapping[str, Trial], alike: Callable[[ClipRow], bool]) -> set[int]:
    """A name is not enough, since users have CMU's files of their own: the folder must be the starter's."""
    folders = {row.id: row.source.removesuffix(f"{row.stem}.bvh") for row in rows if row.stem in trials and row.source}
    counts = Counter(folders[row.id] for row in rows if row.id in folders and alike(row))
    ours = {folder for folder in set(folders.values()) if counts[folder] >= _NO_COINCIDENCE or _is_credited(folder)}
    return {clip for clip, folder in folders.items() if folder in ours}


def _is_credited(folder: str) -> bool:
    try:
        return CREDIT.strip().encode() in Path(folder, "CREDIT.txt").read_bytes()
    except OSError:
        return False


@cache
def _table(name: str) -> dict[str, Trial]:
    trials = {}
    for row in csv.DictReader((files(str(__package__)) / name).read_text(encoding="utf-8").splitlines()):
        spans = tuple((words, float(start), float(end)) for start, end, words in _SPAN.findall(row["words"]))
        words = "" if spans else row["words"]
        trials[row["trial"]] = Trial(float(row["seconds"] or 0), int(row["capture_fps"]), words, spans)
    return trials
