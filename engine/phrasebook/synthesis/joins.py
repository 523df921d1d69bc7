"""Joining tracks: inertialised within a move, and cross-faded between two."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import ease
from ..motion.warping import distances
from .track import HEIGHT, Track

SHORTEST_GAP, USUAL_GAP, LONGEST_GAP = round(0.3 * FPS), round(0.8 * FPS), round(1.6 * FPS)
_COASTING = 0.1 * FPS  # frames in which a movement that is let go loses two thirds of its speed
_SETTLING = round(0.3 * FPS)  # frames, on each side of a jump within a move
_STEP = 0.1  # leg lengths: a change of stance that is larger needs a step


@dataclass(frozen=True)
class Join:
    leave: int  # the frame of the first track at which the gap starts
    enter: int  # the frame of the second at which it has ended
    gap: Track


def spliced(track: Track, frames: Array) -> Track:
    """The track's `frames`, with the difference at each jump dying away on both sides of it."""
    made = track[frames]
    jumps = np.flatnonzero(np.diff(frames) != 1) + 1
    if not len(jumps):
        return made
    turns, shifts = np.zeros((*made.pose.shape[:2], 3), np.float32), np.zeros(made.root.shape)
    for jump in jumps.tolist():
        # Where the frames before the jump were heading, against where those after it start.
        old, new = (
            track[np.array([frame - 1, frame, frame + 1]).clip(0, len(track) - 1)]
            for frame in (frames[jump - 1] + 1, frames[jump])
        )
        near = np.arange(max(jump - _SETTLING, 0), min(jump + _SETTLING, len(frames)))
        time = near - jump
        weights = np.where(time < 0, -0.5, 0.5) * (1 - ease(np.abs(time) / _SETTLING))
        differences = quat.log(quat.relative(new.pose, old.pose))
        drift = (differences[2] - differences[0]) / 2 * (time * np.exp(-np.abs(time) / _COASTING))[:, None, None]
        turns[near] += weights[:, None, None] * (differences[1] + drift)
        shifts[near] += weights[:, None] * (old.root[1] - new.root[1])
    return replace(made, pose=quat.multiply(made.pose, quat.exp(turns)), root=made.root + shifts)


def gap_frames(first: Track, second: Track) -> int:
    """Longer as the poses differ: up to 0.8 s on one's feet, and more where the hips must rise or sink."""
    apart = np.linalg.norm(first.outline[-1] - second.outline[0])
    rise = abs(first.root[-1, HEIGHT] - second.root[0, HEIGHT])
    return min(round(min(SHORTEST_GAP + 10 * apart, USUAL_GAP) + 40 * max(rise - 0.2, 0)), LONGEST_GAP)


def join(first: Track, leaves: range, second: Track, enters: range, frames: int) -> Join:
    """The gap that fades the first track, as it goes on, into the second, where the two are in phase."""
    going = Track.chained(
        [first[leaves[0] : leaves[-1] + frames], coasting(first, max(leaves[-1] + frames - len(first), 0))]
    )
    coming = Track.chained(
        [_leading_in(second, max(frames - enters[0], 0)), second[max(enters[0] - frames, 0) : enters[-1]]]
    )
    i = j = 0
    if len(leaves) * len(enters) > 1:
        apart, weights = distances(going.outline, coming.outline), np.hanning(frames + 2)[1:-1]
        costs = sum(weight * apart[n : n + len(leaves), n : n + len(enters)] for n, weight in enumerate(weights))
        i, j = map(int, np.unravel_index(np.argmin(costs), (len(leaves), len(enters))))
    return Join(leaves[i], enters[j], _faded(going[i : i + frames], coming[j : j + frames]))


def coasting(track: Track, frames: int) -> Track:
    """The frames after a track's last, in which its movement dies away."""
    last, before = track[-1:], track[-2:][:1]
    time = np.arange(1, frames + 1)
    carried = _COASTING * (1 - np.exp(-time / _COASTING))
    turns = quat.log(quat.relative(before.pose, last.pose)) * carried[:, None, None]
    root = last.root * np.exp(-time / _COASTING)[:, None]
    root[:, HEIGHT] = last.root[0, HEIGHT] + (last.root[0, HEIGHT] - before.root[0, HEIGHT]) * carried
    pose = quat.multiply(last.pose, quat.exp(turns)).astype(np.float32)
    return replace(track, pose=pose, root=root, contacts=last.contacts.repeat(frames, 0))


def _leading_in(track: Track, frames: int) -> Track:
    return coasting(track[:2][::-1], frames)[::-1]


def _faded(first: Track, second: Track) -> Track:
    weights = ease(np.arange(1, len(first) + 1) / (len(first) + 1))
    pose = quat.slerp(first.pose, second.pose, weights[:, None]).astype(np.float32)
    root = first.root + (second.root - first.root) * weights[:, None]
    early, late = weights[:, None, None] < 0.12, weights[:, None, None] > 0.88
    contacts = (first.contacts | late) & (second.contacts | early)
    gap = Track(first.body, pose, root, contacts, first.covered & second.covered)
    standing = np.flatnonzero(contacts.any(2).all(0))
    if len(standing) > 1:  # on the same feet throughout: the one that has furthest to go takes a step
        feet = gap[np.array([0, -1])].performed(0, np.zeros(3)).points[:, [gap.body.legs[leg].end for leg in standing]]
        moves = (feet[1] - feet[0])[:, ::2]
        if np.linalg.norm(np.ptp(moves, axis=0)) > _STEP:
            contacts[1:-1, standing[quat.length(moves).argmax()]] = False
    return gap
