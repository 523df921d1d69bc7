"""Bending a motion's travel: along a path, or onto the place where it must end."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, UP, BodyMotion
from ..body.placing import FLAT, travel_removed
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.sampling import smoothed, smoothed_line

_CORNER = 0.25  # leg lengths over which a corner of a path is rounded
_PATH_STEP = 0.05
_MOST_STEERED = 0.25  # of the way that is travelled


class Path:
    """A line on the floor, by distance along it. Past its end it goes on straight."""

    def __init__(self, points: Array, corner: float = _CORNER) -> None:
        points = points * FLAT
        along = np.r_[0, quat.length(np.diff(points, axis=0)).cumsum()]
        if along[-1] < 4 * _PATH_STEP:
            raise PhrasebookError("The path has no length on the floor: draw a longer one.")
        self.length, marks = float(along[-1]), np.linspace(0, along[-1], min(round(along[-1] / _PATH_STEP), 100_000))
        even = np.column_stack([np.interp(marks, along, axis) for axis in points.T])
        self.marks = marks
        self.points = smoothed_line(even, corner / _PATH_STEP, round(4 * corner / _PATH_STEP))
        self.tangents = quat.unit(np.gradient(self.points, axis=0))

    def at(self, along: Array) -> tuple[Array, Array]:
        """The points and the headings."""
        points = np.column_stack([np.interp(along, self.marks, axis) for axis in self.points.T])
        headings = np.interp(along, self.marks, np.unwrap(np.arctan2(self.tangents[:, 0], self.tangents[:, 2])))
        return points + np.outer(np.maximum(along - self.length, 0), self.tangents[-1]), headings


def distance_travelled(motion: BodyMotion) -> float:
    return float(quat.length(np.diff(_course(motion), axis=0)).sum())


def along_path(motion: BodyMotion, path: Path) -> BodyMotion:
    """The body keeps its own bearing to the way that it travels, so a walk backwards follows the path backwards."""
    course = _course(motion)
    steps = np.diff(course, axis=0)
    speeds = quat.length(steps) * FPS
    travelling = np.flatnonzero(speeds > 0.25)
    if not len(travelling):
        raise PhrasebookError("None of these moves travels, so they cannot follow a path: add one such as a walk.")
    directions = np.unwrap(np.arctan2(steps[travelling, 0], steps[travelling, 2]))
    own = smoothed(np.interp(np.arange(len(motion)), travelling, directions), 0.3 * FPS)
    along = np.r_[0, speeds.cumsum() / FPS]
    points, headings = path.at(along * (path.length / along[-1] if abs(along[-1] / path.length - 1) < 0.1 else 1))
    turns = quat.about(UP, headings - own)
    return _turned(motion, turns, points + quat.rotate(turns, motion.root - course))


def ending_at(motion: BodyMotion, heading: float, position: Array) -> BodyMotion:
    """Steered onto a last heading and place, if they are near enough to reach without a visible slide."""
    steps = np.diff(motion.root, axis=0)
    effort = np.r_[0, (quat.length(steps * FLAT) + 0.002).cumsum()]
    share, way = effort / effort[-1], effort[-1]
    turn = quat.wrapped(heading - motion.heading[-1])
    if np.linalg.norm((position - motion.root[-1]) * FLAT) > _MOST_STEERED * way + 0.1 or abs(turn) > 0.3 + 0.3 * way:
        return motion
    turns = quat.about(UP, turn * share)
    root = motion.root[0] + np.vstack([np.zeros(3), quat.rotate(turns[:-1], steps).cumsum(0)])
    return _turned(motion, turns, root + np.outer(share, (position - root[-1]) * FLAT))


def _course(motion: BodyMotion) -> Array:
    """Where the body goes, without its sway."""
    return np.asarray(motion.root[0] * FLAT - travel_removed(motion.root, FPS))


def _turned(motion: BodyMotion, turns: Array, root: Array) -> BodyMotion:
    return replace(
        motion, rotations=quat.multiply(turns[:, None].astype(motion.rotations.dtype), motion.rotations), root=root
    )
