"""Chooses the settings that find activities, leaving each performer out in turn."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from phrasebook.body.body import FPS
from phrasebook.common import Array
from phrasebook.grouping.activities import activity_changes
from phrasebook.grouping.analysis import find_cuts
from phrasebook.grouping.evaluation import paired
from phrasebook.grouping.settings import DEFAULT, GroupingSettings
from phrasebook.grouping.signals import Signals

from .marked_takes import MarkedTake, marked_takes
from .reference import data_folder

TOLERANCES = (1.0, 0.5)  # seconds, which a hit must be nearer than
GRID = {
    "effort_seconds": (0.3, 0.45),
    "effort_weight": (0.84, 1.2),
    "bandwidth": (1.6, 2.0, 2.4, 2.8),
    "activity_penalty": (0.55, 0.65, 0.75, 0.85),
}


def candidate(values: tuple[float, ...]) -> GroupingSettings:
    def changed(settings: Any) -> Any:
        return replace(settings, **{name: value for name, value in zip(GRID, values) if hasattr(settings, name)})

    settings: GroupingSettings = changed(DEFAULT)
    return replace(settings, signals=changed(DEFAULT.signals), activities=changed(DEFAULT.activities))


def counts(take: MarkedTake, candidates: list[GroupingSettings]) -> Array:
    """(candidates, 3): twice the hits at each tolerance, and the number of cuts and marks together."""
    local = find_cuts(Signals(take.motion), replace(DEFAULT, activity_penalty=None)).local.frames
    kinds = {signals: Signals(take.motion, signals).kind for signals in {each.signals for each in candidates}}
    found = [activity_changes(kinds[each.signals], local, each)[0].tolist() for each in candidates]
    return np.array(
        [
            [*(2 * len(paired(cuts, take.marks, t * FPS - 0.5)) for t in TOLERANCES), len(cuts) + len(take.marks)]
            for cuts in found
        ]
    )


def f1(rows: Array) -> Array:
    """Of some takes' `counts`, at each tolerance."""
    return np.asarray(rows.sum(0)[..., :-1] / rows.sum(0)[..., -1:])


def chosen(rows: Array, sources: Array) -> int:
    """People's marks count as much as all joined takes, whose changes are more abrupt than a performer's."""
    marked = sources == "marked"
    return int((f1(rows[marked]) + f1(rows[~marked])).sum(1).argmax())


def main() -> None:
    takes, grid = marked_takes(data_folder(__doc__)), list(product(*GRID.values()))
    rows = np.array([counts(take, [DEFAULT, *map(candidate, grid)]) for take in takes])
    shipped, rows = rows[:, 0], rows[:, 1:]
    sources, performers = np.array([(take.source, take.performer) for take in takes]).T
    choices = {one: chosen(rows[performers != one], sources[performers != one]) for one in set(performers)}
    left_out = np.array([row[choices[one]] for row, one in zip(rows, performers)])
    best = chosen(rows, sources)
    print(
        "F1 within 1 s and 0.5 s\n\n| Takes | Performers | Each left out | Chosen on all | As shipped |\n"
        + "|---" * 5
        + "|"
    )
    for source in dict.fromkeys(sources):
        its = sources == source
        figures = ("{:.3f}, {:.3f}".format(*f1(each[its])) for each in (left_out, rows[:, best], shipped))
        print(f"| {its.sum()} {source} | {len(set(performers[its]))} | {' | '.join(figures)} |")
    print(f"\nChosen on all performers: {dict(zip(GRID, grid[best]))}")


if __name__ == "__main__":
    main()
