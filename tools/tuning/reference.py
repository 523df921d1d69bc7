"""The reference capture that settings are chosen on. Its folder is each script's first argument."""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from phrasebook.body.body import BodyMotion
from phrasebook.body.retarget_to_body import to_body
from phrasebook.body.rigging import rig_of
from phrasebook.common import Span
from phrasebook.motion.bvh_reader import read_bvh
from phrasebook.motion.motion import Motion


def data_folder(description: str | None) -> Path:
    return Path(command_line(description).parse_args().data)


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/, takes/, hdm05/ and bandai/")
    return parser


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def live(path: Path) -> Motion:
    motion = read_bvh(path)
    return motion[motion.first_live_frame :]


def body_of(motion: Motion) -> BodyMotion:
    return to_body(motion, rig_of(motion.skeleton))


def corpus(data: Path, wanted: Callable[[dict[str, str]], bool] = bool) -> Iterator[tuple[dict[str, str], Motion]]:
    """Each CMU trial's row of trials.csv, and its motion at true speed."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, data / "corpus" / "unpack.py", scratch], check=True, capture_output=True)
        for row in filter(wanted, table(data / "corpus" / "trials.csv")):
            yield row, live(Path(scratch, f"{row['trial']}.bvh"))


def marked_trials(data: Path) -> Iterator[tuple[str, Motion, list[Span]]]:
    """The subject, motion and marks of the trials that people marked. The recogniser has seen none of the subjects."""
    marks: dict[str, list[Span]] = {}
    for row in table(data / "corpus" / "spans.csv"):
        marks.setdefault(row["trial"], []).append(Span(row["word"], int(row["start"]), int(row["end"])))
    for row, motion in corpus(data, lambda row: row["trial"] in marks):
        yield row["subject"], motion, marks[row["trial"]]
