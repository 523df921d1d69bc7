"""How good loops are: `PYTHONPATH=engine:tests python -m benchmarks.loop_quality PATH...`.

A library file gives loops from words and locomotion sets, over several seeds. Of a folder, each BVH file that is
recognised as mostly a walk or a run is made into a loop. Each cell has the median and, in brackets, the worst.
"""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

import phrasebook as pb
from support.looping import heading, joints, quality

SEEDS, SETS, FPS = 10, 3, 30
GAITS = {"walk": 0, "run": 0, "walk backwards": 180, "walk to the left": 90}
STAYING = ("idle", "wave", "jump", "dance")
COLUMNS = "Loops | Cycles | Crooked, ° | Facing, ° | Pace | Seam, mm | Jolt | Slide, cm/s | Left down | Right down"


def cell(values, digits, worst=np.max):
    return f"{np.nanmedian(values):.{digits}f} ({worst(np.nan_to_num(values, nan=0.5)):.{digits}f})"


def gait_row(name, loops):
    """`loops` has each with the bearing that it should have."""
    if loops:
        seen = [quality(motion) for motion, _ in loops]
        cells = (
            cell([one.steps for one in seen], 0),
            cell([abs((one.bearing - way + 180) % 360 - 180) for one, (_, way) in zip(seen, loops)], 1),
            cell([abs(one.facing) for one, (_, way) in zip(seen, loops) if not way % 90], 1),
            cell([one.pace for one, (_, way) in zip(seen, loops) if abs(way) != 90], 2, np.min),
            cell([1000 * one.seam for one in seen], 1),
            cell([one.jolt for one in seen], 2),
            cell([100 * one.slide for one in seen], 1),
            cell([abs(one.left) for one in seen], 2),
            cell([abs(one.right - 0.5) for one in seen], 2),
        )
        print(f"| {name} | {len(loops)} | {' | '.join(cells)} |", flush=True)


def generated(library, rig, words):
    for seed in range(SEEDS):
        with suppress(pb.PhrasebookError):
            made = library.generate(words, rig, seed, pb.Shot(FPS, loop=True))
            if not any("played backwards" in note for note in made.notes):
                yield made.motion


def of_library(path):
    with pb.Library(path) as library:
        rig = library.motion(library.info().clips[0].name)
        loops = [(motion, way) for words, way in GAITS.items() for motion in generated(library, rig, words)]
        gait_row(f"{path.stem}: words", loops)
        staying = [motion for words in STAYING for motion in generated(library, rig, words)]
        sets = [library.locomotion_set(rig, seed, FPS) for seed in range(SETS)] if hasattr(pb, "GameClip") else []
    clips = [clip for made in sets for clip in made.clips if clip.loop and clip.speed]
    gait_row(f"{path.stem}: sets", [(clip.motion, clip.bearing) for clip in clips])
    ways = [100 * np.linalg.norm(np.diff(joints(motion)[[0, -1], 0], axis=0)) for motion in staying]
    turns = [abs((np.diff(heading(motion)[[0, -1]])[0] + 180) % 360 - 180) for motion in staying]
    return (
        f"{path.stem}: {len(staying)} loops that stay end {cell(ways, 1)} cm and {cell(turns, 1)}° from their start. "
        f"Its sets have {', '.join(str(len(made.clips)) for made in sets)} clips."
    )


def of_folder(folder):
    loops, gaits = [], 0
    for take in map(pb.read_bvh, sorted(folder.glob("**/*.bvh"))):
        spans = [span for span in pb.describe(take) if span.word in ("walk", "run", "jog")]
        if sum(span.end - span.start for span in spans) > 0.7 * len(take):
            gaits += 1
            with suppress(pb.PhrasebookError):
                clip = pb.make_loop(take, FPS)
                loops += [(clip.motion, clip.bearing)] * (clip.name != "Loop")
    gait_row(f"{folder.name}: takes", loops)
    return f"{folder.name}: {len(loops)} of {gaits} walks and runs gave a gait's cycle."


if __name__ == "__main__":
    print(f"| Source | {COLUMNS} |\n{'|---' * (COLUMNS.count('|') + 2)}|")
    remarks = [of_folder(path) if path.is_dir() else of_library(path) for path in map(Path, sys.argv[1:])]
    print("", *remarks, sep="\n")
