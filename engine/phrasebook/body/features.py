"""The vectors that grouping and recognition read off a Body's motion."""

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import rate_of_change, smoothed
from .body import FPS, UP, Body, BodyMotion

# The parts of the recognition vector: the root's six numbers, and then x, y and z of each watched point.
SIDEWAYS, AHEAD, HEIGHT, ROLL, PITCH, TURN = range(6)
ROOT, POINTS = slice(TURN + 1), slice(TURN + 1, None)
GROUND_SPEED, POSTURE, TRAVEL = [SIDEWAYS, AHEAD], [HEIGHT, ROLL, PITCH], [SIDEWAYS, AHEAD, TURN]
_IN_PLACE = 0.25  # leg lengths: hips that stray less than this are not travelling
_STANDING = 0.02  # leg lengths above the lowest foot, at which another no longer bears weight
_TRAVEL_SMOOTHING = 0.05  # seconds


def joint_rotations(motion: BodyMotion) -> Array:
    """(frames, grouped joints, 4): each bone against the one above, from the middle of its range."""
    above, below = np.array(motion.body.grouped).T
    rotations = motion.rotations[:, below]
    if above[0] >= 0:  # a lone bone is read against the world
        rotations = quat.relative(motion.rotations[:, above], rotations)
    return quat.relative(motion.body.mid_range[below].astype(rotations.dtype), rotations)


def exp_maps(rotations: Array) -> Array:
    """The grouping paper's u(n): 42 numbers a frame for a human."""
    return quat.log(rotations).reshape(len(rotations), -1)


def travel(motion: BodyMotion) -> Array:
    """(frames, 3): sideways and forward speed in leg lengths a second, and the turn rate in radians a second."""
    velocity = rate_of_change(motion.root)
    if motion.body.legs and np.ptp(motion.root[:, ::2], axis=0).max() < _IN_PLACE:
        # A walk on the spot, as games keep them, travels as fast as its standing foot slides back.
        feet = motion.points[:, [leg.end for leg in motion.body.legs]] + motion.root[:, None]
        lowest = feet[np.arange(len(feet)), feet[..., 1].argmin(1), 1]
        standing = np.exp((lowest[:, None] - feet[..., 1]) / _STANDING)[..., None]
        velocity = velocity - smoothed((rate_of_change(feet) * standing).sum(1) / standing.sum(1), 0.15 * FPS)
    velocity = quat.rotate(motion.unturn, velocity)
    return np.asarray(np.column_stack([velocity[:, 0], velocity[:, 2], rate_of_change(motion.heading)]) * FPS)


def recognition_vector(motion: BodyMotion) -> Array:
    """The database paper's 30 numbers for a human, and the head's three. Lengths are in leg lengths."""
    sideways, forward, turn = smoothed(travel(motion), _TRAVEL_SMOOTHING * FPS).T
    lean = quat.rotate(quat.multiply(motion.unturn, motion.rotations[:, 0]), UP)
    height = motion.root[:, 1]
    # Hips that were never given a height are as high as the legs hold them.
    if motion.body.legs and np.ptp(height) < 1e-4:
        height = -motion.points[:, [leg.end for leg in motion.body.legs], 1].min(1)
    root = [sideways, forward, height, lean[:, 0], lean[:, 2], turn]
    return np.column_stack([*root, motion.marks.reshape(len(motion), -1)]).astype(np.float32)


def root_weights(*, speed: float, height: float, lean: float, turn: float) -> Array:
    """One for each column of ROOT."""
    return np.array([speed, speed, height, lean, lean, turn], np.float32)


def vector_width(body: Body) -> int:
    return int(POINTS.start + 3 * len(body.watched))


def point_columns(body: Body, joint: int) -> Array:
    """Where a watched joint's x, y and z are in the recognition vector."""
    return np.asarray(POINTS.start + 3 * body.watched.index(joint) + np.arange(3))


def mirrored_vector(body: Body, vector: Array) -> Array:
    """The recognition vector of the mirror image."""
    twins = [
        body.watched.index(body.mirror[j]) if body.mirror[j] in body.watched else n for n, j in enumerate(body.watched)
    ]
    points = vector[:, POINTS].reshape(len(vector), -1, 3)[:, twins] * np.array([-1, 1, 1], np.float32)
    mirrored = np.column_stack([vector[:, ROOT], points.reshape(len(vector), -1)])
    mirrored[:, [SIDEWAYS, ROLL, TURN]] *= -1
    return mirrored


def reaches(body: Body) -> Array:
    """The length of the longest chain that hangs from each joint."""
    reach = np.zeros(len(body))
    reach[list(body.watched)] = quat.length(body.markers)
    for joint in range(len(body) - 1, 0, -1):
        reach[body.parents[joint]] = max(reach[body.parents[joint]], reach[joint] + np.linalg.norm(body.offsets[joint]))
    return reach


def leverage(body: Body) -> Array:
    """How much each grouped joint shows, from 0 to 1: a wrist or a finger moves little of the body."""
    reach = reaches(body)
    levers = np.array([reach[body.parents[b] if body.parents[b] != a else b] for a, b in body.grouped])
    shares = np.minimum(levers / (0.25 * levers.max() or 1), 1) ** 2
    return np.asarray(shares * min(1, np.sqrt(10 / max(shares @ shares, 1))))  # no more in all than a human's ten


def lower_body_columns(body: Body) -> Array:
    """Which columns of the recognition vector belong to the root and the legs."""
    return np.concatenate([np.ones(ROOT.stop, bool), np.repeat(body.lower_body[list(body.watched)], 3)])
