"""Joining tracks: where they are alike the difference dies away on both sides, and else they fade in a gap."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body.body import FPS
from ..common import Array
from ..motion import quaternions as quat
from ..motion.sampling import ease
from .track import FORWARD, HEIGHT, SIDEWAYS, Track

_SHORTEST_GAP, _USUAL_GAP, _LONGEST_GAP = round(0.3 * FPS), round(0.8 * FPS), round(1.6 * FPS)
_COASTING = 0.1 * FPS  # frames in which a movement that is let go loses two thirds of its speed
SETTLING = round(0.3 * FPS)  # frames, on each side of a seam
_STEP = 0.14  # leg lengths: a change of stance that is larger needs a step
_ALIKE = 0.5  # between two outlines: poses further apart are given time to change
_UPRIGHT = 0.7  # leg lengths, of the hips' height
_FASTEST = 0.3  # radians a frame: a larger change of speed is a cut in the motion that is carried on from
_TRAVELLING = 0.6  # leg lengths a second


class _Seam(NamedTuple):
    frame: int
    old: Track  # two frames of where the motion before it was heading
    new: Track  # and two of how the motion after it starts
    share: float = 0.5  # of the difference, that is made up before the seam


def spliced(track: Track, frames: Array) -> Track:
    """The track's `frames`, with the difference at each jump dying away on both sides of it."""

    def about(frame: int) -> Track:
        return track[np.array([frame - 1, frame]).clip(0, len(track) - 1)]

    jumps = (np.flatnonzero(np.diff(frames) != 1) + 1).tolist()
    seams = [
        _Seam(n, about(frames[n - 1] + 1), track[np.array([frames[n], frames[n] + 1]).clip(0, len(track) - 1)])
        for n in jumps
    ]
    return _mended(track[frames], seams)


def joined(tracks: Sequence[Track], fixed: tuple[bool, bool], blends: Sequence[int | None]) -> tuple[Track, Array]:
    """Each track's last frame gives way to the next one's first. Also gives the frames at which each starts and ends.

    `fixed` says whether the first track and the last must stay as they are. A join that has a number
    among the `blends` changes neither side, and gets that many frames, which are left for the caller to fill.
    """
    parts, seams, ranges, frame = [], [], [], 0
    for number, (track, following) in enumerate(itertools.pairwise(tracks)):
        ranges.append((frame, frame := frame + len(track) - 1))
        old, new = track[np.array([-min(2, len(track)), -1])], following[np.array([0, min(1, len(following) - 1)])]
        if (blend := blends[number]) is not None:
            parts += [track[:-1], track[np.full(blend, -1)]]
            frame += blend
        elif gap := _gap(old, new):
            parts += [track, gap]
            frame += 1 + len(gap)
        else:
            parts.append(track[:-1])
            share = 0 if fixed[0] and not number else 1 if fixed[1] and number == len(tracks) - 2 else 0.5
            seams.append(_Seam(frame, old, new, share))
    return _mended(Track.chained([*parts, tracks[-1]]), seams), np.array(
        [*ranges, (frame, frame + len(tracks[-1]) - 1)]
    )


def _mended(made: Track, seams: Sequence[_Seam]) -> Track:
    if not seams:
        return made
    turns, shifts = np.zeros((*made.pose.shape[:2], 3), np.float32), np.zeros(made.root.shape)
    for frame, old, new, share in seams:
        near = np.arange(max(frame - SETTLING, 0), min(frame + SETTLING, len(made)))
        time = near - frame
        weights = np.where(time < 0, -share, 1 - share) * (1 - ease(np.abs(time) / SETTLING))
        difference = quat.log(quat.relative(new.pose[0], old.pose[1]))
        faster = quat.log(quat.relative(*old.pose)) - quat.log(quat.relative(*new.pose))
        faster = faster.clip(-_FASTEST, _FASTEST)
        fading = time * np.exp(-np.abs(time) / _COASTING)
        turns[near] += weights[:, None, None] * (difference + faster * fading[:, None, None])
        shifts[near] += weights[:, None] * (old.root[1] - new.root[0])
        shifts[near, HEIGHT] += weights * fading * (np.diff(old.root[:, HEIGHT]) - np.diff(new.root[:, HEIGHT]))
    return replace(made, pose=quat.multiply(made.pose, quat.exp(turns)), root=made.root + shifts)


def _gap(old: Track, new: Track) -> Track | None:
    """Frames in which a body that is not under way changes its pose, or its stance by a step, if it has to."""
    if min(np.hypot(*track.root[:, [SIDEWAYS, FORWARD]].mean(0)) for track in (old, new)) > _TRAVELLING:
        return None
    if (
        old.body.legs
        and not (old.standing[-1].any() and new.standing[0].any())
        and min(old.root[-1, HEIGHT], new.root[0, HEIGHT]) > _UPRIGHT
    ):
        return None  # nothing can wait in the air
    apart, stepping = np.linalg.norm(old.outline[-1] - new.outline[0]), stepping_leg(old[-1:], new[:1])
    if apart < _ALIKE and stepping is None:
        return None
    rise = abs(old.root[-1, HEIGHT] - new.root[0, HEIGHT])
    frames = min(round(min(_SHORTEST_GAP + 7 * apart, _USUAL_GAP) + 40 * max(rise - 0.2, 0)), _LONGEST_GAP)
    return faded(coasting(old, frames), coasting(new[::-1], frames)[::-1], stepping)


def faded(going: Track, coming: Track, stepping: int | None) -> Track:
    """From the one to the other, over the frames that both have. The leg that is `stepping` leaves the floor."""
    frames = len(going)
    weights = ease(np.arange(1, frames + 1) / (frames + 1))
    early, late = weights[:, None, None] < 0.12, weights[:, None, None] > 0.88
    contacts = (going.contacts | late) & (coming.contacts | early)
    if stepping is not None:
        contacts[1:-1, stepping] = False
    pose = quat.slerp(going.pose, coming.pose, weights[:, None]).astype(np.float32)
    root = going.root + (coming.root - going.root) * weights[:, None]
    return Track(going.body, pose, root, contacts, going.covered & coming.covered)


def stepping_leg(old: Track, new: Track) -> int | None:
    """Between two stances on the same feet, the leg that has furthest to go, if they differ by a step."""
    standing = np.flatnonzero(old.contacts[0].any(1) & new.contacts[0].any(1))
    if len(standing) < 2:
        return None
    feet = Track.chained([old, new]).performed(0, np.zeros(3)).points[:, [old.body.legs[leg].end for leg in standing]]
    moves = (feet[1] - feet[0])[:, ::2]
    return int(standing[quat.length(moves).argmax()]) if np.linalg.norm(np.ptp(moves, axis=0)) > _STEP else None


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
