"""Root motion for a root that is no joint of the Skeleton: Rigify's root control, or the armature object itself."""

import numpy as np

from ..body.body import UP
from ..body.ground_track import FLOOR, FOLLOWING, HEADING, PLACE
from ..body.placing import moved
from ..body.rig import Rig
from ..body.root_motion import DRAWN_LEASH, root_way, with_followers
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import with_joints_at
from ..motion.motion import Motion
from .armature import Armature

Way = tuple[Array, Array]  # the turn about the origin, and then the shift, that takes a root from its rest


def is_left_behind(armature: Armature, motion: Motion, rig: Rig) -> bool:
    """Whether the motion starts away from the root, on a rig whose present pose is far from its root too."""
    slides = quat.length(armature.basis[:, :3, 3]) / rig.leg_length
    slides[[bone for bone, name in enumerate(armature.names) if name == armature.outer_root]] = 0
    hips = rig.in_world(motion[:1], 0)[1][0]
    return bool(slides.max() > DRAWN_LEASH and np.linalg.norm(hips[FLOOR]) > FOLLOWING.leash)


def poses_under(motion: Motion, rig: Rig, loop: bool, left_behind: bool) -> Array:
    rest = np.array([0, 0, 0, rig.facing])
    return np.tile(rest, (len(motion), 1)) if left_behind else root_way(motion, rig, rest, loop)


def way_of(poses: list[Array], rig: Rig) -> Way:
    """Through these in turn, with Y up and in leg lengths."""
    joined = np.concatenate(poses)
    return quat.about(UP, joined[:, HEADING] - rig.facing), joined[:, PLACE]


def seen_from(way: Way, motion: Motion, rig: Rig) -> Motion:
    """What is left for the bones. The trees that hold the IK helpers go along with the root."""
    skeleton, back = motion.skeleton, quat.inverse(way[0])
    tops = [joint for joint, parent in enumerate(skeleton.parents) if parent < 0]
    holders = {skeleton.lineage(helper)[0] for helper in rig.followers} - {line[0] for line in rig.carriers}
    left = moved(motion, rig, tops, back, -quat.rotate(back, way[1]))
    return with_followers(with_joints_at(left, {top: (quat.IDENTITY, skeleton.offsets[top]) for top in holders}), rig)


def carried(way: Way, motion: Motion, rig: Rig) -> Motion:
    return moved(motion, rig, [joint for joint, parent in enumerate(motion.skeleton.parents) if parent < 0], *way)


def in_armature(way: Way, armature: Armature, rig: Rig) -> Way:
    """In the armature's own axes and units."""
    back = quat.inverse(quat.multiply(rig.upright, armature.to_y_up))
    turns = np.column_stack([quat.rotate(back, way[0][:, :3]), way[0][:, 3]])
    return turns, quat.rotate(back, way[1] * rig.leg_length)


def in_parent(way: Way, armature: Armature) -> Way:
    """The object's own rotation and location, for a way in the armature's axes."""
    assert armature.placing is not None
    axes, place = armature.placing[:3, :3], armature.placing[:3, 3]
    return quat.multiply(quat.from_matrix(axes), way[0]), place + way[1] @ axes.T
