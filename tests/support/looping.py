"""How good a loop is, measured from its joints' places alone. Lengths are in metres, for legs of 0.85 m."""

from typing import NamedTuple

import numpy as np

from phrasebook.body.rigging import rig_of
from phrasebook.motion.kinematics import forward

LEG = 0.85


class Quality(NamedTuple):
    seconds: float
    speed: float
    bearing: float  # degrees, of the travel from the rig's forward axis
    facing: float  # degrees, of the hip joints' mean heading from that axis
    pace: float  # the slowest third of a cycle's speed, as a share of the fastest's
    seam: float  # the furthest that a joint ends from its start, with the travel taken out
    jolt: float  # the acceleration at the seam, as a share of the largest elsewhere
    slide: float  # m/s: the mean speed of the stillest ankle or toe, while any is within 1 cm of its lowest
    steps: int  # of the left foot
    left: float  # the share of the loop, from -0.5 to 0.5, at which the left foot comes down
    right: float  # and the right, from 0 to 1


def joints(motion):
    """(frames, joints, 3) of the Body, with Y up and the rig's forward axis along Z."""
    rig = rig_of(motion.skeleton)
    x, y, z = np.moveaxis(rig.upright_places(forward(motion)[1][:, rig.bones[rig.sources[: len(rig.body)]]]), -1, 0)
    floor = (z + 1j * x) * np.exp(-1j * rig.facing)
    return np.stack([floor.imag, y, floor.real], -1) * LEG


def heading(motion):
    """Degrees at each frame, from the line between the hip joints."""
    legs, points = rig_of(motion.skeleton).body.legs, joints(motion)
    across = points[:, legs[0].upper] - points[:, legs[1].upper]
    return np.degrees(np.unwrap(np.arctan2(-across[:, 2], across[:, 0])))


def jolt(before, after):
    """The acceleration where one motion's joints go on as the other's, as a share of the largest in either."""
    both = np.concatenate([before, after[1:] + before[-1, 0] - after[0, 0]])
    jolts = np.linalg.norm(np.diff(both, 2, axis=0), axis=2).max(1)
    return float(jolts[len(before) - 2] / np.delete(jolts, len(before) - 2).max())


def slide(motion):
    legs = rig_of(motion.skeleton).body.legs
    feet = joints(motion)[:, [leg.end + part for leg in legs for part in (0, 1)]]
    low = feet[..., 1] < feet[..., 1].min(0) + 0.01
    low = (low[1:] & low[:-1]).reshape(-1, len(legs), 2)
    speeds = np.linalg.norm(np.diff(feet[..., ::2], axis=0), axis=2).reshape(low.shape) * motion.fps
    return float(speeds.min((1, 2))[low.any((1, 2))].mean())


def quality(motion):
    """Of a human's loop that does not turn."""
    points, frames = joints(motion), len(motion) - 1
    way = (points[-1, 0] - points[0, 0]) * [1, 0, 1]
    length, seconds = float(np.linalg.norm(way)), frames / motion.fps
    along = points @ way / max(length, 1e-9)
    paces = np.diff(along[:, 0])
    downs = []
    for leg in rig_of(motion.skeleton).body.legs:
        speeds = np.diff(along[:, leg.end : leg.end + 2], axis=0).min(1)
        # A foot comes down when its ankle or toe slows to half the hips' pace, after a swing at more than theirs.
        sides = np.sign((speeds > 1.3 * paces.mean()) * 1 - (speeds < 0.5 * paces.mean()))
        marked = np.flatnonzero(sides)
        downs.append(marked[(sides[marked] < 0) & (np.roll(sides[marked], 1) > 0)] / frames)
    window = max(frames // (3 * max(len(downs[0]), 1)), 1)
    thirds = np.convolve(np.tile(paces, 2), np.ones(window), "valid")
    return Quality(
        seconds,
        length / seconds,
        float(np.degrees(np.arctan2(way[0], way[2]))),
        float(heading(motion)[:-1].mean()),
        float(thirds.min() / max(thirds.max(), 1e-9)),
        float(np.linalg.norm(points[-1] - way - points[0], axis=1).max()),
        jolt(points, points),
        slide(motion),
        len(downs[0]),
        float(min((downs[0] + 0.5) % 1 - 0.5, key=abs, default=np.nan)),
        float(min(downs[1], default=np.nan)),
    )
