"""Which bone of a rig is which joint of the human Body, and whether the rig is a human at all."""

import itertools
from dataclasses import dataclass

import numpy as np

from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from .body import UP
from .by_name import LIMBS, fingers_by_name, limbs_by_name, named
from .by_structure import fingers_by_structure, limbs_by_structure
from .carriers import ROOT
from .human import ESSENTIAL, HUMAN_WITH_FINGERS, SIDES, other_side
from .shape import Shape


@dataclass(frozen=True)
class BoneMap:
    joints: dict[str, int]  # Body joint -> the rig's; empty for a creature
    doubts: tuple[str, ...] = ()  # each completes "The map is in doubt because ..."


def map_bones(shape: Shape) -> BoneMap:
    if shape.skeleton.roles is not None:
        return _as_corrected(shape, {role: bone for role, bone in shape.skeleton.roles.items() if role != ROOT})
    limbs, doubts = limbs_by_name(shape), list[str]()
    by_name = set(ESSENTIAL[1:]) <= set(limbs)
    if not by_name:
        named_limbs, (limbs, doubts) = limbs, limbs_by_structure(shape)
        if not limbs and len(named_limbs) >= 8:
            return BoneMap(named_limbs, ("some of its limbs could not be found",))
    if not limbs or not _stands_upright(shape, limbs):
        return BoneMap({})
    if shape.fork(*limbs.values()) < 0:
        return BoneMap(limbs, ("its limbs do not hang from one bone",))
    ahead = _signs_of_facing(shape, limbs)
    if ahead < 0:
        limbs = {other_side(name): joint for name, joint in limbs.items()}
    if by_name and ahead < 0:
        doubts.append("the bones named left are on its right")
    if not by_name:
        limbs = _arms_beside_legs(shape, limbs)
        doubts += ["neither its feet nor its knees show which way it faces"] * (ahead == 0)
        doubts += ["its proportions are not a human's"] * (not _human_proportions(shape, limbs))
    return BoneMap(limbs | _trunk(shape, limbs) | _extremities(shape, limbs, by_name), tuple(doubts))


def middle(places: Array, joints: dict[str, int], bone: str) -> Array:
    """Halfway between the left and the right one."""
    return np.asarray((places[..., joints[f"left_{bone}"], :] + places[..., joints[f"right_{bone}"], :]) / 2)


def trunk_direction(places: Array, joints: dict[str, int]) -> Array:
    return quat.unit(middle(places, joints, "upper_arm") - middle(places, joints, "thigh"))


def leftward(places: Array, joints: dict[str, int], bone: str = "thigh") -> Array:
    return quat.unit(places[..., joints[f"left_{bone}"], :] - places[..., joints[f"right_{bone}"], :])


def legs_along_trunk(places: Array, joints: dict[str, int]) -> Array:
    """The cosine for the less aligned thigh: 1 for a standing human, 0 for one who sits or for a fox."""
    thighs = [places[..., joints[f"{side}_thigh"], :] - places[..., joints[f"{side}_shin"], :] for side in SIDES]
    return np.asarray(np.min([quat.dot(quat.unit(thigh), trunk_direction(places, joints)) for thigh in thighs], axis=0))


def _as_corrected(shape: Shape, roles: dict[str, str]) -> BoneMap:
    names = shape.skeleton.names
    for role, bone in roles.items():
        if role not in HUMAN_WITH_FINGERS.joints or bone not in names:
            raise PhrasebookError(
                f"The bone map takes {bone!r} for {role!r}, but one of them does not exist: correct it."
            )
        if list(roles.values()).count(bone) > 1:
            raise PhrasebookError(f"The bone map uses {bone!r} twice: give each joint a bone of its own.")
    joints = {role: names.index(bone) for role, bone in roles.items()}
    if joints and (missing := [role for role in ESSENTIAL if role not in joints]):
        raise PhrasebookError(f"The bone map lacks {', '.join(missing)}: choose a bone for each.")
    for side in SIDES if joints else ():
        for upper, lower, _ in LIMBS:
            if not shape.distance(joints[f"{side}_{upper}"], joints[f"{side}_{lower}"]):
                raise PhrasebookError(f"The bone map gives the {side} {upper} no length: choose other bones.")
    return BoneMap(joints)


def _stands_upright(shape: Shape, limbs: dict[str, int]) -> bool:
    """Names cannot tell a human from a fox, whose forelegs are called arms. Posture can."""
    trunk = trunk_direction(shape.rest, limbs)

    def direction(upper: str, lower: str) -> Array:
        ends = [shape.longest_chain(limbs[f"{side}_{lower}"])[-1] for side in SIDES]
        return np.asarray(
            quat.unit(shape.rest[ends] - shape.rest[[limbs[f"{side}_{upper}"] for side in SIDES]]).mean(0)
        )

    arms, legs = direction("upper_arm", "forearm"), direction("thigh", "shin")
    if max(arms @ UP, legs @ UP) < -0.6 and trunk @ UP < 0.7:  # at rest on all fours
        return False
    if min(legs_along_trunk(shape.rest, limbs), -legs @ trunk) > 0.6 or trunk @ UP > 0.8:
        return True
    # The zero pose has no shape of its own. In its take, a beast keeps its back level and its legs square to it.
    trunks = trunk_direction(shape.places, limbs)
    thighs = quat.unit(middle(shape.places, limbs, "thigh") - middle(shape.places, limbs, "shin"))
    return bool(np.median(np.maximum(trunks @ UP, quat.dot(thighs, trunks))) > 0.6)


def _signs_of_facing(shape: Shape, limbs: dict[str, int]) -> int:
    """1 if toes and bent knees point forward with the sides as they are, -1 if backward, 0 if nothing shows it."""
    forward = quat.unit(quat.cross(leftward(shape.places, limbs), trunk_direction(shape.places, limbs)))
    evidence = 0.0
    for side in SIDES:
        foot = limbs[f"{side}_foot"]
        hip, knee, ankle = (shape.places[:, joint] for joint in (limbs[f"{side}_thigh"], limbs[f"{side}_shin"], foot))
        bend = quat.cross(quat.unit(knee - hip), quat.unit(ankle - knee))
        evidence += quat.dot(bend, leftward(shape.places, limbs)).mean()
        if (toe := shape.onward(foot, 0.1 * shape.distance(limbs[f"{side}_shin"], foot))) is not None:
            evidence += quat.dot(quat.rotate(shape.turns[:, foot], quat.unit(toe)), forward).mean()
    return int(np.sign(evidence)) if abs(evidence) > 0.15 else 0


def _arms_beside_legs(shape: Shape, limbs: dict[str, int]) -> dict[str, int]:
    if quat.dot(leftward(shape.places, limbs), leftward(shape.places, limbs, "upper_arm")).mean() >= 0:
        return limbs
    return limbs | {f"{side}_{bone}": limbs[other_side(f"{side}_{bone}")] for side in SIDES for bone in LIMBS[0]}


def _human_proportions(shape: Shape, limbs: dict[str, int]) -> bool:
    (arm, forearm), (thigh, shin) = (
        [shape.distance(limbs[f"left_{a}"], limbs[f"left_{b}"]) for a, b in itertools.pairwise(limb)] for limb in LIMBS
    )
    trunk = np.linalg.norm(middle(shape.rest, limbs, "upper_arm") - middle(shape.rest, limbs, "thigh"))
    even = 0.6 * arm < forearm < 1.4 * arm and 0.7 * thigh < shin < 1.45 * thigh
    return bool(even and 0.4 < (arm + forearm) / (thigh + shin) < 1 and 0.35 < trunk / (thigh + shin) < 1.1)


def _trunk(shape: Shape, limbs: dict[str, int]) -> dict[str, int]:
    parents = shape.skeleton.parents
    hips, chest = (shape.fork(limbs[f"left_{bone}"], limbs[f"right_{bone}"]) for bone in ("thigh", "upper_arm"))
    # 3ds Max hangs the thighs from the first spine bone, and the collars from the neck.
    if named(shape, [hips], "spine") and parents[hips] >= 0 and shape.distance(hips, parents[hips]):
        near = [np.linalg.norm(shape.rest[j] - middle(shape.rest, limbs, "thigh")) for j in (hips, parents[hips])]
        hips = parents[hips] if near[1] < near[0] else hips
    if named(shape, [chest], "neck") and parents[chest] >= 0:
        chest = parents[chest]
    found = {"hips": hips}
    spine = shape.between(shape.fork(hips, chest), chest)
    if spine:
        found |= dict(zip(("spine", "chest"), dict.fromkeys(spine[:-1][:1] + spine[:-1][len(spine) // 2 :][:1])))
        found["upper_chest"] = spine[-1]
    limb_parts = {j for joint in limbs.values() for j in shape.between(chest, joint) + shape.below(joint)}
    free = [joint for joint in shape.below(chest) if joint not in limb_parts]
    head = named(shape, free, "head")[:1] or _head_by_structure(shape, limbs, chest, free)
    if head:
        found |= dict(zip(("neck",), shape.between(chest, head[0])[:-1])) | {"head": head[0]}
    return found


def _head_by_structure(shape: Shape, limbs: dict[str, int], chest: int, free: list[int]) -> list[int]:
    """On the chain that rises highest: where it branches into a face, or else its last joint short of a skull's top."""
    up = trunk_direction(shape.rest, limbs)
    if not free:
        return []
    chain = shape.between(chest, max(free, key=lambda joint: (round(float(shape.rest[joint] @ up), 6), joint)))
    faces = [joint for joint in chain[1:] if len(shape.skeleton.children[joint]) > 1]
    if len(chain) > 2 and shape.distance(*chain[-2:]) > 1.25 * shape.distance(chain[0], chain[-2]):
        chain.pop()
    head = (faces or chain[-1:])[0]
    return [next(joint for joint in chain if not shape.distance(joint, head))]  # not a helper at the same place


def _extremities(shape: Shape, limbs: dict[str, int], by_name: bool) -> dict[str, int]:
    found: dict[str, int] = {}
    chest = shape.fork(limbs["left_upper_arm"], limbs["right_upper_arm"])
    for side in SIDES:
        above_arm = shape.between(chest, limbs[f"{side}_upper_arm"])[:-1]
        for collar in (named(shape, above_arm, "collar") or above_arm)[:1]:
            found[f"{side}_collar"] = collar
        foot = limbs[f"{side}_foot"]
        toes = named(shape, shape.below(foot), "toes") if by_name else shape.longest_chain(foot)[1:]
        found |= dict(zip([f"{side}_toes"], toes))
        if (hand := limbs.get(f"{side}_hand")) is not None:
            found |= fingers_by_name(shape, side, hand) or fingers_by_structure(shape, side, hand)
    return found
