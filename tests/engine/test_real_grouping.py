"""Floors on real capture, a little under the figures in docs/figures.md."""

import re
from dataclasses import replace

import numpy as np
import pytest
import scipy.signal

import phrasebook as pb
from phrasebook.grouping.evaluation import paired
from support.motions import points_of
from support.shared import data, table


def f1(pairs, tolerance):
    """Of (found, true) times in seconds."""
    hits = sum(len(paired(found, true, tolerance)) for found, true in pairs)
    return 2 * hits / sum(len(found) + len(true) for found, true in pairs)


@pytest.mark.parametrize(("pace", "floors"), [(1, (0.96, 0.85)), (1.25, (0.95, 0.9))])
def test_activities_are_where_people_marked_them(pace, floors):
    rows, pairs = table("takes/segments.csv"), []
    for name in sorted({row["file"] for row in rows}):
        take, ends = pb.read_bvh(data(f"takes/{name}")), [int(row["end"]) for row in rows if row["file"] == name]
        take = replace(take, fps=take.fps * pace)
        pairs.append((np.divide(pb.segment(take).boundaries("activity"), take.fps), np.divide(ends[:-1], take.fps)))
    assert f1(pairs, 1) > floors[0]
    assert f1(pairs, 0.5) > floors[1]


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


def test_partners_gestures_end_together():
    pairs = []
    for row in table("dance/pairs.csv"):
        takes = [pb.read_bvh(data(f"dance/{name}")) for name in row.values()]
        pairs.append([np.divide(pb.segment(take).boundaries("gesture"), take.fps) for take in takes])
    chance = np.mean(
        [f1([(first + shift, second) for first, second in pairs], 0.12) for shift in np.arange(0.5, 4, 0.1)]
    )
    assert (f1(pairs, 0.12) - chance) / (1 - chance) > 0.33
