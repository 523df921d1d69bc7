"""Floors on real capture, a little under the figures in docs/figures.md."""

import csv
import re

import numpy as np
import scipy.signal

import phrasebook as pb
from phrasebook.grouping.evaluation import paired
from support.motions import points_of
from support.shared import data


def table(name):
    with data(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def f1(pairs, tolerance):
    """Of (found, true) times in seconds."""
    hits = sum(len(paired(found, true, tolerance)) for found, true in pairs)
    return 2 * hits / sum(len(found) + len(true) for found, true in pairs)


def test_activities_are_where_people_marked_them():
    rows, pairs = table("takes/segments.csv"), []
    for name in sorted({row["file"] for row in rows}):
        take, ends = pb.read_bvh(data(f"takes/{name}")), [int(row["end"]) for row in rows if row["file"] == name]
        pairs.append((np.divide(pb.segment(take).boundaries("activity"), take.fps), np.divide(ends[:-1], take.fps)))
    assert f1(pairs, 1) > 0.96
    assert f1(pairs, 0.5) > 0.84


def test_a_walks_gestures_end_where_the_feet_are_farthest_apart():
    pairs = []
    for row in table("cmu/labels.csv"):
        if re.fullmatch("(slow |brisk )?walk", row["words"].lower()):
            take = pb.read_bvh(data(f"cmu/{row['file']}"))[1:]
            points = points_of(take)
            apart = np.hypot(*(points["left_foot"] - points["right_foot"])[:, ::2].T)
            strides = scipy.signal.find_peaks(apart, prominence=0.25 * apart.max())[0] / take.fps
            cuts = np.divide(pb.segment(take).boundaries("gesture"), take.fps)
            pairs.append((cuts[(cuts > strides[0] + 0.2) & (cuts < strides[-1] - 0.2)], strides[1:-1]))
    assert f1(pairs, 0.12) > 0.96
