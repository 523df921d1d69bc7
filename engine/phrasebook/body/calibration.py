"""One constant correction for each bone of a human rig, from its rest pose and the way that its limbs bend."""

from itertools import permutations, product

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import world_rotations
from .body import FORWARD, LEFT, UP
from .bone_map import leftward, legs_along_trunk, middle, trunk_direction
from .by_name import LIMBS
from .human import FINGERS, HUMAN, HUMAN_WITH_FINGERS, SIDES
from .rig import HIGHEST_ANKLE, Rig
from .shape import Shape

_AXES = np.vstack([np.eye(3), -np.eye(3)])
_SIGNED = np.array(
    [np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)]
)
QUARTER_TURNS = quat.from_matrix(_SIGNED[np.linalg.det(_SIGNED) > 0])  # the 24 rotations that keep the axes on the axes
_STRAIGHT = np.sin(np.radians(12))  # a limb that is bent less than this says nothing about its hinge
_HINT = np.sin(np.radians(1))  # by which a rigger bends a limb at rest, to show IK the way
_FOOT_SLOPE = np.radians(25)  # from ankle to ball, for a foot that is never seen flat
_ALIKE = np.cos(np.radians(10))  # a left bone and the mirror image of the right, in a pose that was built and not acted


def calibrate(shape: Shape, joints: dict[str, int]) -> Rig:
    stands = bool(legs_along_trunk(shape.rest, joints) > 0.6)
    neutral = quat.identity(len(shape.skeleton)) if stands else _neutral_from_sample_poses(shape, joints["hips"])
    turns = neutral if stands else world_rotations(shape.skeleton.parents, neutral[None])[0]
    posture = _Posture(shape, joints, turns)
    upright = _upright(shape, joints, quat.rotate(posture.trunk, UP) if stands else UP)
    frames = dict.fromkeys(HUMAN_WITH_FINGERS.joints, posture.trunk)
    toes, world_up, built = [], quat.rotate(quat.inverse(upright), UP), stands and posture.is_symmetric()
    modelled = built and shape.skeleton.flesh is not None
    for side, outward in zip(SIDES, (LEFT, -LEFT)):
        frames |= posture.limb(side, LIMBS[0], outward, quat.cross(outward, FORWARD), modelled)
        frames |= posture.limb(side, LIMBS[1], -UP, LEFT, modelled)
        frames |= posture.hand(side, outward, frames[f"{side}_forearm"])
        sole, toe = posture.foot(side, frames[f"{side}_shin"], world_up, built)
        frames[f"{side}_foot"], frames[f"{side}_toes"] = sole, posture.toes(side, sole) if stands > built else sole
        toes.append(toe / posture.leg_length)
    bones = np.array([joints.get(name, -1) for name in HUMAN_WITH_FINGERS.joints])
    erect = stands and bool(quat.rotate(posture.trunk, UP) @ world_up > 0.5)  # a Y-up rest lies flat in a Z-up take
    ahead = quat.rotate(quat.multiply(upright, posture.trunk), FORWARD) if erect else FORWARD
    return Rig(
        shape=shape,
        body=HUMAN,
        whole_body=HUMAN_WITH_FINGERS,
        bones=bones,
        corrections=quat.relative(turns[bones], np.array(list(frames.values()))),
        upright=upright,
        facing=float(np.arctan2(ahead[0], ahead[2])),
        neutral=neutral,
        anchors=(joints["left_thigh"], joints["right_thigh"]),
        leg_length=posture.leg_length,
        toes=np.array(toes),
        stands_at_rest=built and erect and posture.has_straight_legs(),
    )


def _neutral_from_sample_poses(shape: Shape, hips: int) -> Array:
    """Where the zero pose has no human shape, its bones are a standing pose's, turned by quarter turns."""
    usual = quat.mean(shape.sample_poses.rotations.astype(float))
    neutral = QUARTER_TURNS[np.abs(usual @ QUARTER_TURNS.T).argmax(1)]
    neutral[quat.angle(usual, quat.IDENTITY) < np.radians(55)] = quat.IDENTITY
    neutral[shape.skeleton.lineage(hips)] = quat.IDENTITY
    return np.asarray(neutral)


def _upright(shape: Shape, joints: dict[str, int], likely_up: Array) -> Array:
    """The world's up is the rest pose's, unless the take stands on a floor that lies square to another axis."""
    trunks = trunk_direction(shape.places, joints)
    up, other = _AXES[(_AXES @ likely_up).argmax()], _AXES[(_AXES @ trunks.mean(0)).argmax()]
    heights = middle(shape.places, joints, "thigh") / shape.reach[joints["left_thigh"]]
    lying = (heights @ up).min() > 0 and np.ptp(heights @ up) < 0.5 and np.median(heights @ up) < 0.5
    standing = 0.5 < np.median(heights @ other) < 1.2 or not lying
    ankles = middle(shape.rest, joints, "foot") @ up / shape.reach[joints["left_thigh"]]
    if 0 < ankles < HIGHEST_ANKLE and np.ptp(heights @ up) < 0.5 and abs(np.median(heights @ up)) < 1.2:
        # A rig that is built on a floor is lying or swimming there, unless its feet keep to the other plane.
        feet = middle(shape.places, joints, "foot") @ other / shape.reach[joints["left_thigh"]]
        standing = np.abs(feet - ankles).min() < 0.05 and np.median(heights @ other) > 0.5
    if (trunks @ up).max() < 0.7 and np.median(trunks @ other) > 0.8 and standing:
        up = other
    return quat.between(up, UP)


class _Posture:
    """The rig in its neutral pose. Each method gives, for some joints, the rotation from the Body's T-pose to it."""

    def __init__(self, shape: Shape, joints: dict[str, int], turns: Array) -> None:
        self.shape, self.joints, self.turns, self.places = shape, joints, turns, shape.posed(turns)
        up = trunk_direction(self.places, joints)
        if (_AXES @ up).max() > np.cos(np.radians(25)):  # a back is curved, but is built upright
            up = _AXES[(_AXES @ up).argmax()]
        self.trunk = _frame((UP, LEFT), (up, leftward(self.places, joints)))
        self.leg_length = float(np.mean([sum(map(np.linalg.norm, self._bones(side, LIMBS[1]))) for side in SIDES]))

    def is_symmetric(self) -> bool:
        left, right = (quat.unit(np.array(self._bones(side, LIMBS[1]))) for side in SIDES)
        across = quat.rotate(self.trunk, LEFT)
        return bool(quat.dot(left, right - 2 * np.outer(right @ across, across)).min() > _ALIKE)

    def has_straight_legs(self) -> bool:
        return bool(np.linalg.norm(np.add(*self._bones("left", LIMBS[1]))) > 0.96 * self.leg_length)

    def limb(
        self, side: str, limb: tuple[str, str, str], along: Array, hinge: Array, modelled: bool
    ) -> dict[str, Array]:
        """Bone directions give the swing. The twist is the bend axis's where the limb bends, else the trunk's.

        A mesh that was `modelled` on a limb with a slight bend bends that way, however its actions twist it.
        """
        upper, lower = (self.joints[f"{side}_{bone}"] for bone in limb[:2])
        first, second = map(quat.unit, self._bones(side, limb))
        carried = quat.rotate(quat.multiply(quat.between(quat.rotate(self.trunk, along), first), self.trunk), hinge)
        joint_turns = quat.relative(self.shape.turns[:, upper], self.shape.turns[:, lower])
        in_own_axes = quat.rotate(quat.inverse(self.turns[lower]), second)
        seconds = quat.rotate(quat.multiply(self.turns[upper], joint_turns), in_own_axes)
        hinted = modelled and quat.cross(first, second) @ carried > _HINT
        bends = quat.cross(first, second[None] if hinted else np.vstack([seconds, second]))
        evidence = (bends * np.maximum(quat.length(bends) - _STRAIGHT, 0)[:, None]).mean(0)
        frame = _frame((along, hinge), (first, evidence + 0.002 * carried))
        return {f"{side}_{limb[0]}": frame, f"{side}_{limb[1]}": quat.multiply(quat.between(first, second), frame)}

    def hand(self, side: str, outward: Array, forearm: Array) -> dict[str, Array]:
        """The knuckles show how the palm lies. Without them, it is taken to lie as in a T-pose or an A-pose."""
        knuckles = [self.places[j] for f in FINGERS[1:] if (j := self.joints.get(f"{side}_{f}1")) is not None]
        along = quat.rotate(forearm, outward)
        hand = quat.multiply(quat.between(quat.rotate(self.trunk, outward), along), self.trunk)
        if len(knuckles) > 1 and np.any(knuckles[0] != knuckles[-1]) and f"{side}_hand" in self.joints:
            reach = np.mean(knuckles, axis=0) - self.places[self.joints[f"{side}_hand"]]
            hand = _frame((outward, FORWARD), (reach, knuckles[0] - knuckles[-1]))
        elif quat.angle(hand, forearm) > np.radians(50):  # the zero pose has an arm that is turned over
            hand = forearm
        frames = {f"{side}_hand": hand}
        for finger in FINGERS:
            frame = hand
            for name, following in ((f"{side}_{finger}{n}", f"{side}_{finger}{n + 1}") for n in (1, 2, 3)):
                if finger != "thumb" and name in self.joints and following in self.joints:
                    bone = self.places[self.joints[following]] - self.places[self.joints[name]]
                    frame = quat.multiply(quat.between(quat.rotate(frame, outward), bone), frame)
                frames[name] = frame
        return frames

    def foot(self, side: str, shin: Array, world_up: Array, built: bool) -> tuple[Array, Array]:
        """The flat foot, and its toe's offset. Flatness is judged from a `built` rest pose, or else from the take."""
        usual = HUMAN.offsets[HUMAN.joints.index("left_toes")] * self.leg_length
        foot, toes = self.joints[f"{side}_foot"], self.joints.get(f"{side}_toes")
        rest = self.shape.rest
        toe = self.shape.onward(foot, 0.05 * self.leg_length) if toes is None else rest[toes] - rest[foot]
        ahead, sole_up = quat.rotate(self.trunk, FORWARD), quat.rotate(shin, UP)
        sole_up = quat.unit(sole_up - (sole_up @ ahead) * ahead)  # legs that are splayed at rest take their feet along
        toe = None if toe is None else quat.rotate(self.turns[foot], toe)
        if toe is None or np.linalg.norm(quat.cross(toe, sole_up)) < 0.03 * self.leg_length:
            return _frame((UP, FORWARD), (sole_up, ahead)), usual
        along, slope = quat.unit(toe), self._seen_slope(foot, quat.unit(toe), world_up)
        pointed = -along @ sole_up > np.sin(2 * _FOOT_SLOPE)  # in high heels it is so in the take too
        if not built or (pointed and slope):
            slope, instep = slope or _FOOT_SLOPE, quat.unit(quat.cross(along, quat.rotate(shin, LEFT)))
            sole_up = np.cos(slope) * instep - np.sin(slope) * along
        frame = _frame((UP, FORWARD), (sole_up, toe))
        return frame, quat.rotate(quat.inverse(frame), toe)

    def toes(self, side: str, sole: Array) -> Array:
        """Toes that may be bent at rest are straight in their usual pose."""
        if (toes := self.joints.get(f"{side}_toes")) is None:
            return sole
        usual = quat.mean(quat.relative(self.shape.turns[:, self.joints[f"{side}_foot"]], self.shape.turns[:, toes]))
        return quat.relative(usual, sole)

    def _seen_slope(self, foot: int, toe: Array, world_up: Array) -> float | None:
        """The foot's slope when its ankle is lowest, if a flat foot could have that."""
        heights = self.shape.places[:, foot] @ world_up
        low = heights <= np.percentile(heights, 20)
        toes = quat.rotate(quat.multiply(self.shape.turns[low, foot], quat.inverse(self.turns[foot])), toe)
        slope = float(np.arcsin(np.clip(-np.median(toes @ world_up), -1, 1)))
        return slope if 0 < slope < 2 * _FOOT_SLOPE else None

    def _bones(self, side: str, limb: tuple[str, str, str]) -> tuple[Array, Array]:
        upper, lower = (self.joints[f"{side}_{bone}"] for bone in limb[:2])
        first = self.places[lower] - self.places[upper]
        if (end := self.joints.get(f"{side}_{limb[2]}")) is not None and self.shape.distance(lower, end):
            return first, self.places[end] - self.places[lower]
        second = self.shape.onward(lower, 0.3 * float(np.linalg.norm(first)))
        return first, first if second is None else quat.rotate(self.turns[lower], second)


def _frame(axes: tuple[Array, Array], to: tuple[Array, Array]) -> Array:
    """The rotation that takes the first axis exactly, and the second as nearly as it can, to the two directions."""
    swing = quat.between(axes[0], to[0])
    axis, second = quat.unit(to[0]), quat.rotate(swing, axes[1])
    half = np.arctan2(quat.cross(second, to[1]) @ axis, second @ to[1]) / 2
    return quat.multiply(np.append(axis * np.sin(half), np.cos(half)), swing)
