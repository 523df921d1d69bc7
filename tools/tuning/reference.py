"""The reference capture that settings are chosen on. Its folder is each script's first argument."""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from phrasebook.motion.bvh_reader import read_bvh
from phrasebook.motion.motion import Motion


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/, takes/, hdm05/ and bandai/")
    return Path(parser.parse_args().data)


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def live(path: Path) -> Motion:
    motion = read_bvh(path)
    return motion[motion.first_live_frame :]


def corpus(data: Path) -> Iterator[tuple[dict[str, str], Motion]]:
    """Each CMU trial's row of trials.csv, and its motion at true speed."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, data / "corpus" / "unpack.py", scratch], check=True, capture_output=True)
        for row in table(data / "corpus" / "trials.csv"):
            yield row, live(Path(scratch, f"{row['trial']}.bvh"))
