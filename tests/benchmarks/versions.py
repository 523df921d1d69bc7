"""How well a changed version of a take is told from another take of the same move.

Run as `python -m benchmarks.versions FOLDER...` with tests/ and engine/ on the path.
"""

import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

import phrasebook as pb
from phrasebook.motion import quaternions as quat
from phrasebook.motion.sampling import resampled, smoothed
from phrasebook.motion.versions import frame_map

NEIGHBOURS = 5  # files that sort together are mostly one performer's repeats of one move


def versions(take):
    """Each with where it puts the take's middle frame."""
    middle, cut, live = len(take) // 2, len(take) // 5, take.first_live_frame
    noise = np.random.default_rng(0).normal(0, np.radians(0.3), (*take.rotations.shape[:2], 3))
    smooth = quat.unit(smoothed(quat.continuous(take.rotations[live:]), take.fps / 30))
    return {
        "trimmed": (take[cut:-cut], middle - cut),
        "resampled to 25 fps": (resampled(take, 25), middle * 25 / take.fps),
        "slowed by half": (replace(resampled(take, 1.5 * take.fps), fps=take.fps), 1.5 * middle),
        "smoothed over 33 ms": (replace(take[live:], rotations=smooth), middle - live),
        "with 0.3 degrees of noise": (replace(take, rotations=quat.multiply(take.rotations, quat.exp(noise))), middle),
    }


def main(folders):
    for folder in map(Path, folders):
        takes = {path.stem: pb.read_bvh(path) for path in sorted(folder.glob("*.bvh"))[:300]}
        found = Counter()
        for take in takes.values():
            for change, (version, middle) in versions(take).items():
                frames = frame_map(take, version)
                right = frames and abs(frames.scale * (len(take) // 2) + frames.shift - middle) <= 1
                found[change] += bool(right)
                found["misplaced"] += bool(frames and not right)
        pairs = [(a, b) for (i, a), (j, b) in combinations(enumerate(takes), 2) if j - i <= NEIGHBOURS]
        confused = [(a, b) for a, b in pairs if frame_map(takes[a], takes[b])]
        print(f"{folder.name}, {len(takes)} takes: {dict(found)}; of {len(pairs)} pairs, confused: {confused}")


if __name__ == "__main__":
    main(sys.argv[1:])
