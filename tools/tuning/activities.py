"""Chooses the settings that find activities, leaving each performer out in turn, and does the same for ruptures."""

from dataclasses import replace
from itertools import product

import numpy as np

from phrasebook.body.body import FPS
from phrasebook.common import Array
from phrasebook.grouping.activities import activity_changes
from phrasebook.grouping.analysis import find_cuts
from phrasebook.grouping.evaluation import paired
from phrasebook.grouping.settings import DEFAULT, ActivitySettings
from phrasebook.grouping.signals import Moments, Signals

from .marked_takes import HDM05, JOINED, MarkedTake, marked_takes
from .peers import by_ruptures
from .reference import data_folder

TOLERANCES = (1.0, 0.5)  # seconds, which a hit must be nearer than
# The two weights together play the part of the penalty, which users set and so keeps its scale.
# The bandwidth stays, since creatures share it and none is among the takes.
GRID = {"kind_weight": (0.3, 0.4, 0.5, 0.6, 0.7), "moves_weight": (0.0, 0.2, 0.3, 0.4, 0.5)}
CANDIDATES = [ActivitySettings(**dict(zip(GRID, values))) for values in product(*GRID.values())]
PENALTIES = (0.5, 0.57, 0.65, 0.75, 0.85)  # tried without the recogniser, as for a creature
RUPTURES = (4, 5, 6, 7, 8, 10, 12, 15)  # its penalties


def counts(take: MarkedTake) -> list[Array]:
    """For each of `main`'s columns, (candidates, 3): twice the hits at each tolerance, and the cuts and marks."""
    signals = Signals(take.motion)
    local = find_cuts(signals, replace(DEFAULT, activity_penalty=None)).local.frames

    def scored(frames: Array) -> list[int]:
        cuts = [cut for cut in frames.tolist() if any(first <= cut <= last for first, last in take.known)]
        return [*(2 * len(paired(cuts, take.marks, t * FPS - 0.5)) for t in TOLERANCES), len(cuts) + len(take.marks)]

    unaided = Moments(signals.kind, signals.kind[:, :0])
    columns = [
        [activity_changes(signals.moments, local, DEFAULT)[0]],
        [activity_changes(signals.moments, local, replace(DEFAULT, activities=each))[0] for each in CANDIDATES],
        [activity_changes(unaided, local, replace(DEFAULT, activity_penalty=each))[0] for each in PENALTIES],
        by_ruptures(signals.exp_maps, RUPTURES),
    ]
    return [np.array([*map(scored, column)]) for column in columns]


def f1(rows: Array) -> Array:
    """Of some takes' `counts`, at each tolerance."""
    return np.asarray(rows.sum(0)[..., :-1] / rows.sum(0)[..., -1:])


def chosen(rows: Array, sources: Array) -> int:
    """People's marks count as much as all joined takes, whose changes are more abrupt than a performer's."""
    joined = np.isin(sources, [HDM05, JOINED])
    return int((f1(rows[joined]) + f1(rows[~joined])).sum(1).argmax())


def left_out(rows: Array, sources: Array, performers: Array) -> Array:
    """Each take's counts with the candidate that the other performers choose."""
    choices = {one: chosen(rows[performers != one], sources[performers != one]) for one in set(performers)}
    return np.array([row[choices[one]] for row, one in zip(rows, performers)])


def main() -> None:
    takes = marked_takes(data_folder(__doc__))
    columns = [np.array(column) for column in zip(*map(counts, takes))]
    sources, performers = np.array([(take.source, take.performer) for take in takes]).T
    scored = [left_out(column, sources, performers) for column in columns]
    print("F1 within 1 s and 0.5 s. Save in the first column, settings are chosen without the performer.\n")
    print("| Takes | Performers | As set | Left out | No recogniser | ruptures |\n" + "|---" * 6 + "|")
    for source in dict.fromkeys(sources):
        its = sources == source
        figures = ("{:.3f}, {:.3f}".format(*f1(column[its])) for column in scored)
        print(f"| {its.sum()} {source} | {len(set(performers[its]))} | {' | '.join(figures)} |")
    print(f"\nChosen on all performers: {CANDIDATES[chosen(columns[1], sources)]}")


if __name__ == "__main__":
    main()
