"""How a clip begins and ends. No performer comes back to the very same pose, but an animator copies it."""

from functools import cache

import numpy as np

from ..body.placing import FLAT
from ..body.rig import Rig
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import forward
from ..motion.motion import Motion

SAME = 0.002  # leg lengths between two poses, over all joints: what an exporter's rounding leaves of a copy
_SKETCH = 12  # numbers, whose distances are about those of the poses
ENDS = np.dtype(
    [
        ("skeleton", "S16"),  # its signature; empty for a take that is too long to be one move
        ("still", "?"),  # it is one pose
        ("closes", "?"),  # it ends on its first pose, or runs on the spot into it, as only keys do
        ("beyond", "i1"),  # frames from its last to where its first comes again; -1 if it is not even near
        ("poses", "<f4", (2, _SKETCH)),  # the first and the last
    ]
)
_LONGEST = 60  # seconds
_OF_ITS_SPREAD = 0.1  # a performer who keeps still is near the same pose throughout, and that proves nothing
_ON_THE_SPOT, _STRIDING = 0.25, 0.08  # leg lengths: of the hips' range over the floor, and of the poses' spread
_LOOSELY = 1.5  # frames' worth of movement
_A_FRAME_ON = 0.4  # of that: a last frame that is nearer to the first stands for it
_ALONG = np.array([0.1, -0.2, 0.1])  # leg lengths
_AT_REST = 0.05  # radians


def ends_of(take: Motion, rig: Rig) -> Array:
    """One record of ENDS."""
    if len(take) > _LONGEST * take.fps:
        return np.zeros((), ENDS)
    bones = rig.bones[: len(rig.body)]
    turns, points = (values[:, bones[bones >= 0]] for values in forward(drawn_frames(take)))
    if not rig.body.is_human:  # a limb may be one bone, whose joint does not move
        points = points + quat.rotate(turns, _ALONG * rig.leg_length) * (np.arange(len(rig.body)) > 0)[:, None]
    points = rig.upright_places(points)
    hips = points[:, :1] * FLAT
    poses = (points - hips).reshape(len(points), -1) / np.sqrt(points.shape[1])
    spread = float(np.sqrt(poses.var(0).sum()))
    still = spread < SAME / 20
    closes, beyond = (False, 0 if still else -1) if still or len(poses) < 4 else _seam(poses, spread, hips)
    return np.array((take.skeleton.signature, still, closes, beyond, poses[[0, -1]] @ _axes(poses.shape[1])), ENDS)


def drawn_frames(take: Motion) -> Motion:
    """A fast opening is no calibration leap, unless it is from the rest pose."""
    at_rest = np.percentile(quat.angle(take.rotations[0], quat.identity(len(take.skeleton))), 90) < _AT_REST
    return take[take.first_live_frame :] if at_rest else take


def _seam(poses: Array, spread: float, hips: Array) -> tuple[bool, int]:
    seam, velocity = poses[0] - poses[-1], (poses[1] - poses[0] + poses[-1] - poses[-2]) / 2
    if np.linalg.norm(seam) < min(SAME, _OF_ITS_SPREAD * spread):
        return True, 0
    beyond = float(np.clip(seam @ velocity / max(velocity @ velocity, 1e-12), 0, 2))
    step, bend = (np.sqrt((np.diff(poses, order, axis=0) ** 2).sum(1).mean()) for order in (1, 2))
    if (missed := np.linalg.norm(seam - beyond * velocity)) > _LOOSELY * step + SAME:
        return False, -1
    on_the_spot = spread > _STRIDING and np.ptp(hips, axis=0).max() < _ON_THE_SPOT
    runs_on = missed < bend and np.linalg.norm(velocity) > step / 2
    return bool(on_the_spot and runs_on), int(beyond > _A_FRAME_ON)


@cache
def _axes(width: int) -> Array:
    return np.asarray(np.random.RandomState(0).normal(size=(width, _SKETCH)) / np.sqrt(_SKETCH))
