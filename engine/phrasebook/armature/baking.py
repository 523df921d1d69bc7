"""From Motion to the channels of an armature's bones, or of the controls that those bones obey."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ..body.carriers import OBJECT
from ..body.rigging import inspect_rig, rig_of
from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import forward
from ..motion.motion import Motion
from . import outer_root, rigify
from .armature import Armature, Constraint
from .keys import OBJECT_ITSELF, Channel, Keys
from .rotation_modes import rotation_property, to_mode

_COPYING = ("COPY_TRANSFORMS", "COPY_ROTATION", "COPY_LOCATION")
_HARMLESS = (
    "COPY_SCALE",
    "LIMIT_SCALE",
    "LIMIT_ROTATION",
    "LIMIT_LOCATION",
    "LIMIT_DISTANCE",
    "MAINTAIN_VOLUME",
    "FLOOR",
)


class _Pose(NamedTuple):
    """A bone in the armature's space: how it is turned from its rest, and where its head is."""

    turn: Array
    head: Array


def keys_for(
    armature: Armature, motion: Motion, bones: Collection[str], loop: bool = False, stays: bool = False
) -> Keys:
    """Keys that make the named bones of the Skeleton move as the motion does.

    An outer root gets the travel, as that of a `loop` or not. In motion that `stays`, it is then held still.
    """
    return keys_in_turn(armature, [motion], bones, loop, stays, may_join=True)


def keys_in_turn(
    armature: Armature,
    clips: Sequence[Motion],
    bones: Collection[str],
    loop: bool = False,
    stays: bool = False,
    may_join: bool = False,
) -> Keys:
    """The same for several, one after another, which is much faster than each alone.

    One that `may_join` animation which has left the outer root behind leaves it there too.
    """
    root, way, cuts = armature.outer_root, None, np.cumsum([len(clip) for clip in clips[:-1]], dtype=int)
    motion = Motion.joined(clips)

    def in_mode(mode: str, turns: Array) -> Array:
        return np.concatenate([to_mode(mode, part) for part in np.split(turns, cuts)])

    if root and not inspect_rig(motion.skeleton).doubts:
        rig = rig_of(motion.skeleton)
        behind = may_join and outer_root.is_left_behind(armature, motion, rig)
        poses = [outer_root.poses_under(clip, rig, loop, behind) for clip in clips]
        motion = outer_root.seen_from(outer_root.way_of(poses, rig), motion, rig)
        way = outer_root.way_of([its[[0] * len(its)] for its in poses] if stays else poses, rig)
        motion = motion if root == OBJECT else outer_root.carried(way, motion, rig)
        way = outer_root.in_armature(way, armature, rig)
    solver, channels = _Solver(armature, motion, _driven(armature, motion, bones)), dict[Channel, Array]()
    if way and root == OBJECT:
        turns, channels[OBJECT_ITSELF, "location"] = outer_root.in_parent(way, armature)
        channels[OBJECT_ITSELF, rotation_property(armature.object_mode)] = in_mode(armature.object_mode, turns)
    elif way and root:
        solver.carry(armature.names.index(root), way)
    if armature.is_rigify:
        solver.follow_rigify(inspect_rig(motion.skeleton).roles)
    else:
        solver.follow_constraints()
    bases, rotations = {bone: solver.basis(bone) for bone in solver.keyed}, dict[int, Array]()
    for mode in set(armature.modes):
        if alike := [bone for bone in bases if armature.modes[bone] == mode]:
            values = in_mode(mode, np.stack([bases[bone][0] for bone in alike], axis=1))
            rotations.update(zip(alike, values.swapaxes(0, 1)))
    for bone, (_, location) in bases.items():
        if not (armature.connected[bone] and armature.parents[bone] >= 0):
            channels[armature.names[bone], "location"] = location
        channels[armature.names[bone], rotation_property(armature.modes[bone])] = rotations[bone]
    return Keys.of(channels, tuple(armature.names[bone] for bone in solver.overruled))


def _driven(armature: Armature, motion: Motion, bones: Collection[str]) -> list[int]:
    """An IK helper that a constraint reaches for is a control, and is keyed by that constraint's rule."""
    targets = {its.target for constraints in armature.constraints for its in constraints if its.target >= 0}
    if targets and not armature.is_rigify and not inspect_rig(motion.skeleton).doubts:
        bones = set(bones) - {armature.names[bone] for bone in targets & set(rig_of(motion.skeleton).followers)}
    return [bone for bone in armature.joints if armature.names[bone] in bones]


class _Solver:
    def __init__(self, armature: Armature, motion: Motion, driven: list[int]) -> None:
        self.armature, self.frames, self.driven = armature, len(motion), driven
        turns, places = forward(motion)
        back = quat.inverse(armature.to_y_up)
        turns[..., :3], places = quat.rotate(back, turns[..., :3]), quat.rotate(back, places)
        self.poses = {
            bone: _Pose(turns[:, joint], places[:, joint])
            for joint, bone in enumerate(armature.joints)
            if bone in driven
        }
        self.keyed, self.overruled = list[int](), list[int]()
        self.at_rest: set[int] = set()

    def carry(self, root: int, way: outer_root.Way) -> None:
        self._put(root, _Pose(way[0], way[1] + quat.rotate(way[0], self.armature.heads[root])))

    def follow_rigify(self, roles: dict[str, str]) -> None:
        """Both the FK and the IK controls, so that the rig plays the same whichever each limb is set to."""
        number = {name: bone for bone, name in enumerate(self.armature.names)}
        self.at_rest = {number[name] for name in rigify.TABLE["at_rest"] if name in number}
        self.keyed += sorted(self.at_rest)
        leaders = {
            control: number[roles[joint]] for control, joint in rigify.TABLE["controls"].items() if joint in roles
        }
        for bone in self.driven:
            leaders |= dict.fromkeys(rigify.controls_of(self.armature.names[bone], rigify.TABLE["followers"]), bone)
        for control, leader in leaders.items():
            if control in number and leader in self.driven:
                self._put(number[control], self._carried(number[control], leader, self.poses[leader]))
        for bone in self.driven:
            controls = rigify.controls_of(self.armature.names[bone], rigify.TABLE["aimers"])
            aimers = [number.get(name, -1) for name in controls]
            if min(aimers) >= 0 and len(limb := self._limb_from(bone)) == 3:
                for control in aimers:
                    self._put(control, self._carried(control, bone, self._aimed(bone, limb[2])))

    def follow_constraints(self) -> None:
        """Bones that copy another or reach for one get that one keyed too."""
        self.keyed += self.driven
        for bone in self.keyed:  # grows as controls are found
            for constraint in self.armature.constraints[bone]:
                if constraint.kind not in _HARMLESS and not self._follow(bone, constraint) and bone in self.driven:
                    self.overruled.append(bone)

    def basis(self, bone: int) -> tuple[Array, Array]:
        """The bone's own rotation and location."""
        if bone in self.at_rest:
            return quat.identity(self.frames), np.zeros((self.frames, 3))
        rest, goal, unposed = self.armature.rest_turns[bone], self.poses[bone], self._unposed(bone)
        turn = quat.relative(unposed.turn, goal.turn)
        turn[:, :3] = quat.rotate(quat.inverse(rest), turn[:, :3])
        return turn, quat.rotate(quat.inverse(self._location_axes(bone)), goal.head - unposed.head)

    def _follow(self, bone: int, constraint: Constraint) -> bool:
        armature, target, pose = self.armature, constraint.target, self.poses[bone]
        if target < 0:
            return False
        if target in self.poses:
            return True
        if constraint.kind in _COPYING:
            turn, head = self._carried(target, bone, pose)
            if constraint.in_world and constraint.kind != "COPY_LOCATION":
                turn = self._in_axes_of(bone, pose.turn, target)
            if constraint.in_world and constraint.kind != "COPY_ROTATION":
                head = pose.head
            self._put(target, _Pose(turn, head))
        elif constraint.kind == "IK":
            end = self._limb_from(bone)[:2][-1]
            wrist = pose.head + quat.rotate(pose.turn, armature.tails[bone] - armature.heads[bone])
            self._put(target, _Pose(self.poses[end].turn, wrist))
            for copy in armature.constraints[end]:
                if copy.target == target and copy.kind == "COPY_ROTATION" and copy.in_world:
                    self._put(target, _Pose(self._in_axes_of(end, self.poses[end].turn, target), wrist))
            if constraint.pole >= 0 and (upper := armature.parents[bone]) in self.poses:
                self._put(constraint.pole, self._carried(constraint.pole, upper, self._aimed(upper, end)))
        else:
            return False
        return True

    def _put(self, bone: int, pose: _Pose) -> None:
        self.poses[bone] = pose
        if bone not in self.keyed:
            self.keyed.append(bone)

    def _limb_from(self, bone: int) -> list[int]:
        """The bone, and the driven ones that lead on from it."""
        limb = [bone]
        while len(limb) < 3 and (below := [child for child in self.driven if self.armature.joints[child] == limb[-1]]):
            limb.append(below[0])
        return limb

    def _carried(self, bone: int, leader: int, pose: _Pose) -> _Pose:
        """The bone's pose if it is fixed to a leader that has this one."""
        offset = self.armature.heads[bone] - self.armature.heads[leader]
        return _Pose(pose.turn, pose.head + quat.rotate(pose.turn, offset))

    def _in_axes_of(self, leader: int, turn: Array, bone: int) -> Array:
        """The turn that gives a bone the very axes that the leader has after `turn`."""
        rests = self.armature.rest_turns
        return quat.multiply(turn, quat.multiply(rests[leader], quat.inverse(rests[bone])))

    def _aimed(self, upper: int, end: int) -> _Pose:
        """The upper bone's pose if the limb kept its rest shape, but pointed at its end and bent in the same plane."""
        pose = self.poses[upper]
        line = quat.rotate(pose.turn, self.armature.heads[end] - self.armature.heads[upper])
        return _Pose(quat.multiply(quat.between(line, self.poses[end].head - pose.head), pose.turn), pose.head)

    def _unposed(self, bone: int) -> _Pose:
        """Where the bone is when its own channels are at rest."""
        armature, parent = self.armature, self.armature.parents[bone]
        if parent < 0:
            return _Pose(quat.IDENTITY[None], armature.heads[bone][None])
        carried = self._carried(bone, parent, self._pose(parent))
        return carried if armature.inherits_rotation[bone] else _Pose(quat.IDENTITY[None], carried.head)

    def _location_axes(self, bone: int) -> Array:
        armature, parent = self.armature, self.armature.parents[bone]
        above = self._pose(parent).turn if parent >= 0 else quat.IDENTITY
        if armature.local_location[bone]:
            return quat.multiply(above, armature.rest_turns[bone])
        return quat.multiply(above, armature.rest_turns[parent]) if parent >= 0 else above

    def _pose(self, bone: int) -> _Pose:
        """Of a bone between the keyed ones: its present pose, and the constraints that Rigify steers its helpers by."""
        if bone not in self.poses:
            armature, unposed = self.armature, self._unposed(bone)
            basis = np.eye(4) if bone in self.at_rest else armature.basis[bone].astype(float)
            own = quat.from_matrix(basis[:3, :3])
            own[:3] = quat.rotate(armature.rest_turns[bone], own[:3])
            head = unposed.head + quat.rotate(self._location_axes(bone), basis[:3, 3])
            self.poses[bone] = _Pose(quat.multiply(unposed.turn, own), head)
            for constraint in armature.constraints[bone]:
                if constraint.target >= 0 and constraint.in_world:
                    self.poses[bone] = self._constrained(bone, constraint)
        return self.poses[bone]

    def _constrained(self, bone: int, constraint: Constraint) -> _Pose:
        armature, pose, target = self.armature, self.poses[bone], self._pose(constraint.target)
        # A copy of a bone that lies elsewhere at rest is some finer device, which leaves this one where it is.
        coincide = np.allclose(armature.rest[bone], armature.rest[constraint.target], atol=1e-4)
        if constraint.kind == "ARMATURE":
            moved = target.head + quat.rotate(target.turn, pose.head - armature.heads[constraint.target])
            wanted = _Pose(quat.multiply(target.turn, pose.turn), moved)
        elif constraint.kind == "COPY_ROTATION" or (constraint.kind == "COPY_TRANSFORMS" and coincide):
            head = target.head if constraint.kind == "COPY_TRANSFORMS" else pose.head
            wanted = _Pose(self._in_axes_of(constraint.target, target.turn, bone), head)
        elif constraint.kind == "DAMPED_TRACK":
            pointing = quat.rotate(pose.turn, armature.tails[bone] - armature.heads[bone])
            wanted = _Pose(quat.multiply(quat.between(pointing, target.head - pose.head), pose.turn), pose.head)
        else:
            return pose
        share = constraint.influence
        return _Pose(quat.slerp(pose.turn, wanted.turn, share), pose.head + share * (wanted.head - pose.head))
