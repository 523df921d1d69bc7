"""From a take to its Grouping."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np

from ..body.retarget_to_body import Clock, to_body
from ..body.rigging import rig_for_grouping
from ..common import PhrasebookError, Progress, silent
from ..files import files_under
from ..motion.bvh_reader import read_bvh
from ..motion.motion import Motion
from .analysis import find_cuts, rank_cuts
from .letters import activity_letters, move_letters
from .levels import NAMED_LEVELS, Boundary
from .settings import DEFAULT, RULES, GroupingSettings
from .signals import Signals
from .tree import Grouping


def segment(take: Motion, settings: GroupingSettings = DEFAULT, bones: Collection[str] | None = None) -> Grouping:
    """With `bones`, only the motion of the bones of those names counts."""
    signals, clock = read_signals(take, bones, settings)
    cuts = find_cuts(signals, settings)
    levels, ranks = rank_cuts(signals, cuts, settings)
    local = cuts.local
    strengths = np.where(cuts.changes > 0, cuts.changes, local.intensity(np.arange(len(levels))))
    causes = np.column_stack([cuts.changes > 0, local.rules, np.bincount(local.classes)[local.classes] > 1])
    kept: dict[int, int] = {}  # a take of few frames a second can have two cuts on one frame
    for index in np.lexsort((levels, ranks)).tolist():
        if clock.first < (frame := clock.in_take(local.frames[index])):
            kept.setdefault(frame, index)
    found = tuple(
        Boundary(
            frame,
            int(levels[index]),
            NAMED_LEVELS[ranks[index]],
            round(float(strengths[index]), 3),
            tuple(name for name, holds in zip(("activity", *RULES, "6'"), causes[index]) if holds),
        )
        for frame, index in sorted(kept.items())
    )
    chosen = np.array(sorted(kept.values()), int)
    letters = {
        name: lettered(signals, np.r_[0, local.frames[chosen[ranks[chosen] <= rank]], len(signals)], settings.letters)
        for rank, (name, lettered) in enumerate(zip(NAMED_LEVELS, (activity_letters, move_letters, move_letters)))
    }
    return Grouping(len(take), take.fps, found, letters)


def segment_files(
    paths: Iterable[str | Path], settings: GroupingSettings = DEFAULT, progress: Progress = silent
) -> tuple[dict[str, Grouping], list[str]]:
    """Of BVH files and folders of them: the groupings by path, and the reason for each file that has none."""
    files = [file for path in map(Path, paths) for file in (files_under(path, (".bvh",)) if path.is_dir() else [path])]
    if not files:
        raise PhrasebookError("There is no BVH file there: choose another folder.")
    trees, failures = {}, []
    for done, file in enumerate(files):
        progress(done / len(files), f"Segmenting {file.name}")
        try:
            trees[str(file)] = segment(read_bvh(file), settings)
        except PhrasebookError as error:
            failures.append(error.about(file.name))
    return trees, failures


def read_signals(
    take: Motion, bones: Collection[str] | None = None, settings: GroupingSettings = DEFAULT
) -> tuple[Signals, Clock]:
    if not isinstance(take, Motion):
        raise PhrasebookError("Only a Motion can be segmented: read the file with read_bvh first.")
    clock = Clock.of(take)
    live, rig = rig_for_grouping(take[clock.first :], bones)
    return Signals(to_body(live, rig, frames=clock.samples - clock.first), settings.signals), clock
