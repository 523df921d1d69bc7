"""What each shortcut and stand-in in the engine saves, against the plain way. One that saves little should go."""

import subprocess
import sys
from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import numpy as np
from scipy.spatial.transform import Rotation

from .inputs import clips, long_take, part, pb
from .measuring import allocated, seconds

RUNS = 7


def run(scratch, options):
    print("\n| Shortcut | The plain way | Work | With | Without | Ratio |\n|---|---|---|---|---|---|")
    quat = part("engine.motion.quaternions")
    take, short = long_take(300, 120), [motion[1:100] for motion, _ in clips()[:30]]
    turns = take.rotations[:3000]
    matrices, angles = quat.rotate(turns[..., None, :], np.eye(3, dtype=np.float32)), quat.log(turns)

    def cut_short_clips():
        return [pb.segment(motion.with_own_sample_poses()) for motion in short]

    arrays_only = patch.object(quat, "_components", lambda values: np.moveaxis(values, -1, 0))
    _row("Floats for one quaternion", "Arrays", "Segment 30 short clips", cut_short_clips, without=arrays_only)
    resampled = part("engine.motion.sampling").resampled
    ours, plain = partial(resampled, take, 30), partial(resampled, take, 30.01)
    _row("Whole frames are picked", "The spline", "5 min from 120 to 30 fps", ours, plain)
    ours, plain = partial(quat.from_euler, "ZXY", angles), partial(Rotation.from_euler, "ZXY", angles.reshape(-1, 3))
    _row("from_euler", "scipy's Rotation", "3,000 poses", ours, plain)
    ours, plain = partial(quat.from_matrix, matrices), partial(Rotation.from_matrix, matrices.reshape(-1, 3, 3))
    # Which is faster depends on the scipy that a Blender gets: the newest is by far the slowest.
    _row("from_matrix", "scipy's Rotation", "3,000 poses", ours, plain)
    flat = Rotation.from_quat(turns.reshape(-1, 4))
    _row("multiply", "scipy's Rotation", "3,000 poses", partial(quat.multiply, turns, turns), lambda: flat * flat)
    needed = "scipy.ndimage, scipy.sparse.csgraph"
    ours, plain = (
        partial(subprocess.check_call, [sys.executable, "-c", f"import {needed}{more}"])
        for more in ("", ", scipy.signal")
    )
    _row("peaks.py", "scipy.signal", "A command's imports", ours, plain)

    segment = partial(pb.segment, long_take(1800, 30))
    for title, module, size in (
        ("Reading in blocks", "body.retarget_to_body", "_BLOCK"),
        ("Repeats in blocks", "grouping.parallelism", "_BLOCK"),
        ("The kernel in tiles", "grouping.activities", "_TILE"),
    ):
        with patch.object(part(f"engine.{module}"), size, 10**5 if size == "_BLOCK" else 6000):
            whole = allocated(segment)
        _print(title, "All at once", "Segment 30 min", allocated(segment), whole, "{:.0f} MB")


def _row(shortcut, plain_way, title, work, plain=None, without=None):
    """The least of several times, taken in turn, since the differences are small beside a busy machine's."""
    times = []
    for _ in range(RUNS):
        ours = seconds(work)
        with without or nullcontext():
            times.append((ours, seconds(plain or work)))
    _print(shortcut, plain_way, title, *np.min(times, axis=0), "{:.3f} s")


def _print(shortcut, plain_way, title, ours, plain, form):
    print(
        f"| {shortcut} | {plain_way} | {title} | {form.format(ours)} | {form.format(plain)} | {plain / ours:.2f} |",
        flush=True,
    )
