"""Reading the training trials from a folder of CMU's BVH files."""

import csv
import sys
from dataclasses import replace
from pathlib import Path

from phrasebook.body.features import recognition_vector
from phrasebook.body.retarget_to_body import to_body
from phrasebook.body.rigging import rig_of
from phrasebook.common import Array
from phrasebook.motion.bvh_reader import read_bvh

_TRIALS = Path(__file__).with_name("trials.csv")
_SLACK = 0.3  # seconds by which conversions of one trial differ


def read_trials(folder: Path) -> dict[str, Array]:
    """The recognition vectors of the trials in trials.csv. No other file is opened, so test subjects stay unseen."""
    with _TRIALS.open(encoding="utf-8", newline="") as file:
        lengths = {row["trial"]: float(row["seconds"]) for row in csv.DictReader(file)}
    vectors = {}
    for path in sorted(folder.rglob("*.bvh")):
        if seconds := lengths.get(path.stem):
            motion = read_bvh(path)
            # The usual conversion states 120 fps for every trial, though some were captured at 60.
            if abs(2 * len(motion) / motion.fps - seconds) < abs(len(motion) / motion.fps - seconds):
                motion = replace(motion, fps=motion.fps / 2)
            if abs(len(motion) / motion.fps - seconds) > _SLACK:
                print(f"{path.name} is left out: the labels are for a trial of {seconds} s", file=sys.stderr)
            else:
                vectors[path.stem] = recognition_vector(to_body(motion, rig_of(motion.skeleton)))
    return vectors
