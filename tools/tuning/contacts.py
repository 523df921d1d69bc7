"""How well a clip on the spot is measured: `python -m tools.tuning.contacts FOLDER...`, with folders of BVH files.

Each walk and run that is recognised is measured as it was captured, which is the truth, and with its travel taken out.
"""

import sys
from pathlib import Path

import numpy as np

import phrasebook as pb
from phrasebook.common import Array
from phrasebook.game.contacts import ClipFacts, clip_facts
from phrasebook.motion.sampling import resampled

_SHORTEST = 1.0  # seconds


def planted(facts: ClipFacts) -> Array:
    down = np.zeros((facts.frames, 2), bool)
    for contact in facts.contacts:
        down[contact.down : contact.up + 1, int(contact.foot == "right")] = True
    return down


def compared(path: Path) -> list[tuple[float, float]]:
    """The error of each speed as a share, and the share of frames at which the contacts agree."""
    take, rows = resampled(pb.read_bvh(path), 30), []
    for span in pb.describe(take):
        if span.word.split()[0] in ("walk", "run") and span.end - span.start > _SHORTEST * take.fps:
            truth, spot = (clip_facts(pb.at_origin(take[span.start : span.end], stay)) for stay in (False, True))
            if truth.bearing is not None and truth.is_straight and not truth.in_place:
                rows.append((abs(spot.speed / truth.speed - 1), float((planted(truth) == planted(spot)).mean())))
    return rows


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        errors, agreements = np.transpose([row for path in sorted(folder.glob("*.bvh")) for row in compared(path)])
        print(
            f"{folder.name}: {len(errors)} clips; speed off by {np.median(errors):.1%} (median), within 10% in "
            f"{(errors < 0.1).mean():.0%}; contacts agree at {agreements.mean():.0%} of frames"
        )
