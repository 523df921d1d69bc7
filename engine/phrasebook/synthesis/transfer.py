"""Putting a stored motion on another rig, or at another place on its own."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS, UP
from ..body.ground_track import HEADING, PLACE
from ..body.placing import in_place, placed, root_track, starting_at
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..body.rigging import inspect_rig, rig_of
from ..body.root_motion import root_keeps_up, root_poses, root_stilled, travel_on_root
from ..common import PhrasebookError
from ..motion import quaternions as quat
from ..motion.motion import Motion, Skeleton, skeleton_of
from ..motion.sampling import frames_at_rate, resampled
from .finishing import on_rig
from .planting import grounded, planted
from .results import Transferred


def transfer(
    motion: Motion,
    rig: Motion | Skeleton,
    fps: float | None = None,
    mirrored: bool = False,
    plant: bool = True,
    after: Motion | None = None,
) -> Transferred:
    """On its own skeleton it is the original; on another it starts at the origin. A root bone carries the travel.

    With `after`, it starts where that motion ends.
    """
    skeleton = skeleton_of(rig)
    closes = len(motion) and quat.angle(motion.rotations[0], motion.rotations[-1]).max() < 1e-3  # so it has no lead-in
    live, fps = motion[0 if closes else motion.first_live_frame :], fps or motion.fps
    if not mirrored and (scale := motion.skeleton.scale_to(skeleton)):
        made = Transferred(resampled(_reordered(live, skeleton, scale), fps), skeleton.names)
        if after is None and inspect_rig(skeleton).root is None:
            return made
        target = rig_of(skeleton)
        drawn = root_keeps_up(live, rig_of(live.skeleton))
        if after is None:
            return made if drawn else replace(made, motion=travel_on_root(made.motion, target))
    else:
        target, drawn = rig_of(skeleton), False
        made = _through_body(live, target, fps, mirrored, plant)
    headings, positions = root_track(after[-1:], target) if after else ([target.facing], np.zeros((1, 3)))
    started = starting_at(made.motion, target, headings[0], positions[0])
    keeps_root = drawn and after and root_keeps_up(after[-1:], target)
    return replace(made, motion=started if keeps_root else travel_on_root(started, target, after=after))


def at_origin(motion: Motion, stay: bool = False) -> Motion:
    """Starting above the origin, facing as the rest pose does. With `stay`, it does not travel either.

    A root bone carries the travel. One that does so already is itself put on the origin, and keeps its way.
    """
    rig = rig_of(motion.skeleton)
    if root_keeps_up(motion, rig):
        first = root_poses(motion[:1], rig)[0]
        turn = quat.about(UP, rig.facing - first[HEADING])
        started = placed(motion, rig, turn, -quat.rotate(turn, first[PLACE]))
        return root_stilled(started, rig) if stay else started
    started = starting_at(motion, rig, rig.facing, np.zeros(3))
    return in_place(started, rig) if stay else travel_on_root(started, rig)


def _through_body(motion: Motion, target: Rig, fps: float, mirrored: bool, plant: bool) -> Transferred:
    source = rig_of(motion.skeleton)
    if not source.body.same_kind(target.body):
        raise PhrasebookError(
            "The motion and the rig are different kinds of body: choose a rig of its kind, or correct the bone map."
        )
    # One frame past the end, so that a rate that does not divide the Body's still has its last frame.
    frames = np.arange(np.ceil((len(motion) - 1) * FPS / motion.fps - 1e-6) + 1) * motion.fps / FPS
    body = to_body(motion, source, whole=True, frames=frames)
    body = body.mirrored() if mirrored else body
    body = planted(grounded(body, target), target) if plant else body
    return Transferred(*on_rig(body, target, frames_at_rate(len(motion), motion.fps, fps) * FPS / motion.fps, fps))


def _reordered(motion: Motion, skeleton: Skeleton, scale: float) -> Motion:
    order = [motion.skeleton.names.index(name) for name in skeleton.names]
    return Motion(
        skeleton, motion.fps, motion.rotations[:, order], motion.offsets()[:, order][:, skeleton.sliding] * scale
    )
