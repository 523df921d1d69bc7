"""Putting a stored motion on another rig, or at another place on its own."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..body.placing import in_place, root_track, starting_at
from ..body.retarget_to_body import to_body
from ..body.rig import Rig
from ..body.rigging import rig_of
from ..common import PhrasebookError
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
    """On its own skeleton it is the original, every channel of it; on another it starts at the origin.

    With `after`, it starts where that motion ends.
    """
    skeleton = skeleton_of(rig)
    live, fps = motion[motion.first_live_frame :], fps or motion.fps
    if not mirrored and (scale := motion.skeleton.scale_to(skeleton)):
        made = Transferred(resampled(_reordered(live, skeleton, scale), fps), skeleton.names)
    else:
        made = _through_body(live, rig_of(skeleton), fps, mirrored, plant)
        made = made if after else replace(made, motion=at_origin(made.motion))
    if after is None:
        return made
    headings, positions = root_track(after[-1:], rig_of(skeleton))
    return replace(made, motion=starting_at(made.motion, rig_of(skeleton), headings[0], positions[0]))


def at_origin(motion: Motion, stay: bool = False) -> Motion:
    """Starting above the origin, facing as the rest pose does. With `stay`, it does not travel either."""
    rig = rig_of(motion.skeleton)
    started = starting_at(motion, rig, rig.facing, np.zeros(3))
    return in_place(started, rig) if stay else started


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
