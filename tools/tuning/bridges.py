"""Chooses the settings of bridges: a second or two is cut from trials whose performers the library lacks."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasebook.body.body import FPS, LEG_METRES
from phrasebook.body.placing import FLAT
from phrasebook.body.retarget_to_body import to_body
from phrasebook.body.rigging import rig_of
from phrasebook.common import Array, PhrasebookError
from phrasebook.index.index import Index
from phrasebook.library.library import Library
from phrasebook.motion.bvh_reader import read_bvh
from phrasebook.motion.motion import Motion
from phrasebook.motion.quaternions import length
from phrasebook.motion.sampling import resampled
from phrasebook.synthesis.bridging import bridge
from phrasebook.synthesis.matching import MATCHING, Matching
from phrasebook.synthesis.settings import Shot

from .reference import body_of, command_line, table
from .search import changed, changes

FOLDS, CUTS = 3, 30  # of CMU's performers, and in each
SECOND = round(FPS)  # frames
WORTH = 0.1  # cm: the least gain for which a number is changed


class Cut(NamedTuple):
    take: Motion  # with a second on each side of the cut
    library: Index


def cuts(data: Path, scratch: Path) -> Iterator[list[Cut]]:
    files = [row["file"] for row in table(data / "cmu" / "labels.csv")]
    takes = {file: resampled(read_bvh(data / "cmu" / file)[1:], FPS) for file in files}
    subjects, random = sorted({file.split("_")[0] for file in takes}), np.random.default_rng(0)
    for fold in range(FOLDS):
        library, own = Library(scratch / str(fold)), list[Motion]()
        for file, take in takes.items():
            if subjects.index(file.split("_")[0]) % FOLDS != fold:
                library.add(take)
                continue
            for frames in (frames for frames in (3 * SECOND, 4 * SECOND) if len(take) > frames):
                piece = take[(start := int(random.integers(len(take) - frames))) : start + frames]
                root = body_of(piece).root
                own += [piece] * bool(length((root[-SECOND] - root[SECOND]) * FLAT) > 0.5 and np.ptp(root[:, 1]) < 0.4)
        yield [Cut(own[number], library._index()) for number in random.permutation(len(own))[:CUTS]]


def _points(motion: Motion) -> Array:
    body = to_body(motion, rig_of(motion.skeleton), frames=np.arange(len(motion)))
    return np.asarray((body.points + body.root[:, None]) * LEG_METRES * 100)


def errors(cut: Cut, settings: Matching) -> tuple[float, float]:
    """The joints' mean distance from the real motion in cm, and that of straight lines. A refusal counts as those."""
    take, real = cut.take, _points(cut.take)
    line = np.linspace(real[SECOND - 1], real[-SECOND], len(take) - 2 * SECOND + 2)[1:-1]
    straight = float(length(line - real[SECOND:-SECOND]).mean())
    shot = Shot(SECOND, seconds=len(take) / SECOND - 2, after=take[:SECOND], before=take[-SECOND:])
    try:
        made = bridge(cut.library, rig_of(take.skeleton), 0, shot, settings).motion
    except PhrasebookError:
        return straight, straight
    return float(length(_points(replace(made, skeleton=take.skeleton)) - real[SECOND:-SECOND]).mean()), straight


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folds, tried = list(cuts(command_line(__doc__).parse_args().data, Path(scratch))), list(changes(MATCHING))

        def scored(fold: list[Cut], settings: Matching) -> Array:
            return np.asarray(np.mean([errors(cut, settings) for cut in fold], axis=0))

        tried = [change for change in tried if change[0] not in ("minutes", "tempo")]
        now = np.array([scored(fold, MATCHING) for fold in folds])
        gains = now[:, :1] - [[scored(fold, changed(MATCHING, *change))[0] for change in tried] for fold in folds]
        print("| Left out | Straight lines, cm | As set | Chosen without it |\n|---|---|---|---|")
        for number, fold in enumerate(folds):
            settings, others = MATCHING, np.delete(gains, number, 0).mean(0)
            for at in np.argsort(others):
                settings = changed(settings, *tried[at]) if others[at] > WORTH else settings
            print(f"| {number} | {now[number, 1]:.1f} | {now[number, 0]:.1f} | {scored(fold, settings)[0]:.1f} |")
        for change, gain in zip(tried, gains.T):
            print(f"{change[0]} = {change[1]}: {' '.join(f'{its:+.2f}' for its in gain)}")


if __name__ == "__main__":
    main()
