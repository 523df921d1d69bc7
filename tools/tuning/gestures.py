"""Chooses the settings that find gestures, by how well two partners' cuts agree, leaving each dance out in turn.

Partners are cut separately. The corpus has one salsa couple, in 15 dances, and one couple's two chicken dances.
"""

import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from phrasebook.body.body import FPS, BodyMotion
from phrasebook.common import Array
from phrasebook.grouping.analysis import find_cuts
from phrasebook.grouping.evaluation import paired
from phrasebook.grouping.settings import DEFAULT, GroupingSettings
from phrasebook.grouping.signals import Signals

from .peers import by_speed_minima
from .reference import body_of, corpus, data_folder

PARTNERS = {"60": "61", "18": "19", "20": "21"}  # CMU's subjects
TOLERANCE = 0.12 * FPS
SHIFTS = np.arange(0.5, 4, 0.1) * FPS  # by which one partner's cuts are moved, to see what agrees by chance
GRID = {"turning": (0.0, 0.15, 0.3, 0.5, 1.0), "beat": (0.07, 0.1, 0.13), "least_dip": (0.05, 0.1, 0.2)}


def candidate(turning: float, beat: float, least_dip: float) -> GroupingSettings:
    signals = replace(DEFAULT.signals, turning=turning, beat=beat)
    return replace(DEFAULT, signals=signals, stillness=replace(DEFAULT.stillness, least_dip=least_dip))


def dances(data: Path) -> list[tuple[str, BodyMotion, BodyMotion]]:
    subjects = {*PARTNERS, *PARTNERS.values()}
    trials = {
        (row["subject"], row["trial"].split("_")[1]): (name[0], body_of(motion))
        for row, motion in corpus(data, lambda row: row["subject"] in subjects)
        if (name := re.match(r"\w+ dance", row["description"]))
    }
    return [(name, first, trials[PARTNERS[who], n][1]) for (who, n), (name, first) in trials.items() if who in PARTNERS]


def gesture_cuts(motion: BodyMotion, settings: GroupingSettings) -> Array:
    return find_cuts(Signals(motion, settings.signals), replace(settings, activity_penalty=None)).local.frames


def counts(first: Array, second: Array) -> list[float]:
    """Twice the cuts that agree, the same by chance, and all the cuts."""
    hits = [2 * len(paired((first + shift).tolist(), second.tolist(), TOLERANCE)) for shift in (0, *SHIFTS)]
    return [hits[0], float(np.mean(hits[1:])), len(first) + len(second)]


def agreement(rows: Array) -> Array:
    """Above chance, from 0 to 1, of some dances' `counts`."""
    hits, chance, cuts = rows.sum(0).T
    return np.asarray((hits - chance) / (cuts - chance))


def left_out(rows: Array) -> Array:
    """Each dance's counts with the candidate that the other dances choose."""
    return np.array([row[agreement(np.delete(rows, n, 0)).argmax()] for n, row in enumerate(rows)])


def main() -> None:
    couples, grid = dances(data_folder(__doc__)), list(product(*GRID.values()))
    names, tried = np.array([name for name, *_ in couples]), [DEFAULT, *(candidate(*values) for values in grid)]
    rows = np.array([[counts(*(gesture_cuts(one, each) for one in both)) for each in tried] for _, *both in couples])
    as_set, rows = rows[:, 0], rows[:, 1:]
    unturned = left_out(rows[:, [turning == 0 for turning, *_ in grid]])
    minima = np.array([counts(*(by_speed_minima(Signals(one).exp_maps) for one in both)) for _, *both in couples])
    print("Agreement within 0.12 s, above chance\n")
    print("| Dances | As set | Left out | Left out, with no turning | Speed minima |\n" + "|---" * 5 + "|")
    for name in dict.fromkeys(names):
        figures = (f"{agreement(column[names == name]):.3f}" for column in (as_set, left_out(rows), unturned, minima))
        print(f"| {(names == name).sum()} of {name} | {' | '.join(figures)} |")
    print(f"\nChosen on all dances: {dict(zip(GRID, grid[agreement(rows).argmax()]))}")


if __name__ == "__main__":
    main()
