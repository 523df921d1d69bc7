"""A human rig's mesh, carried by the joints of its Body: how high each part of it is above the floor."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from .body import UP
from .human import ARM, LEG, SIDES, TRUNK
from .names import words_of
from .rig import ANKLE_HEIGHT, HIGHEST_ANKLE, Rig

_DIRECTIONS = 160  # in each of which a bone keeps its outermost point
_SKIRT = 0.35  # leg lengths: what hangs further than this below the hips, or from a leg's bones, is clothing
_HAND = 1.2  # forearms from the wrist, past which it is something that the hand holds
_FOOT = 0.25  # of the shin above the ankle, that goes where the foot does


@dataclass(frozen=True, eq=False)
class Skin:
    """Its parts are the trunk with the thighs and knees, the head, and each elbow, hand, heel, ball, toes and tips."""

    parts: dict[str, Array]  # (joints * 4 + 1, points): weighted places in each joint's axes, and a height that stays
    heels: Array  # (legs, 3): from the ankle to where a flat foot's heel meets the floor
    depth: float  # of the floor under a standing ankle

    def lowest(self, rotations: Array, points: Array, *parts: str) -> Array:
        """(frames, parts), from the Body's rotations and its joints' places. Infinite for a part with no mesh."""
        ups = quat.rotate(quat.inverse(rotations[:, : points.shape[1]].astype(float)), UP)
        rows = np.concatenate([ups, points[..., 1:2]], axis=2).reshape(len(points), -1)
        heights = (rows @ self.parts[part][:-1] + self.parts[part][-1] for part in parts)
        return np.stack([its.min(1, initial=np.inf) for its in heights], axis=1)


def ground_level(rig: Rig) -> float:
    """Of the floor itself under new motion, in leg lengths: where the soles of the mesh are, or else would be."""
    if skin := skin_of(rig):
        return rig.stage - skin.depth
    return 0.0 if 0 <= rig.stage <= HIGHEST_ANKLE else rig.stage - ANKLE_HEIGHT


def both(part: str) -> list[str]:
    return [f"{side}_{part}" for side in SIDES]


@lru_cache(maxsize=8)
def skin_of(rig: Rig) -> Skin | None:
    """None unless the rig is a human with a mesh on both feet."""
    flesh, body = rig.shape.skeleton.flesh, rig.body
    if flesh is None or not body.is_human:
        return None
    carriers, solid = _carriers(rig)
    heads = rig.shape.rest[rig.bones[rig.sources[: len(body)]]]
    heads[0] = rig.shape.rest[list(rig.anchors)].mean(0)
    joints, main = carriers[flesh.joints], flesh.joints[np.arange(len(flesh.places)), flesh.weights.argmax(1)]
    local = quat.rotate(quat.inverse(rig.corrections[joints]), flesh.places[:, None] - heads[joints]) / rig.leg_length
    own = quat.rotate(quat.inverse(rig.corrections[carriers[main]]), flesh.places - heads[carriers[main]])
    own /= rig.leg_length
    parts = _parts(rig, np.where(solid[main], carriers[main], -1), own)
    if not all(len(parts[part]) for part in (*both("heel"), *both("ball"))):
        return None
    heels = np.array([own[heel[(own[heel] @ [0, 3, 1]).argmin()]] for heel in _of_feet(rig, parts, carriers[main])])
    levels = rig.upright_places(flesh.places)[:, 1]
    sole = levels[np.concatenate([parts[part] for name in ("heel", "ball", "toes") for part in both(name)])].min()
    ankle = rig.upright_places(heads[[leg.end for leg in body.legs]])[:, 1].min()
    depth = ankle - sole if rig.stands_at_rest else -heels[:, 1].min()
    # A share of a point that is on a root bone stays as high as it is at rest.
    carried = flesh.weights * (joints >= 0)
    stays = (1 - carried.sum(1)) * (levels - sole - depth) + depth
    table = np.zeros((len(own), len(body), 4))
    weighted = np.concatenate([local, np.ones_like(local[..., :1])], axis=2) * carried[..., None]
    np.add.at(table, (np.arange(len(own))[:, None], joints), weighted)
    columns = np.column_stack([table.reshape(len(own), -1), stays]).T
    return Skin({part: columns[:, _outermost(its, own, main)] for part, its in parts.items()}, heels * [0, 1, 1], depth)


def _carriers(rig: Rig) -> tuple[Array, Array]:
    """For each bone, the Body's joint that it hangs from or -1, and whether it is body and not tail, hair or prop."""
    skeleton, bones = rig.shape.skeleton, rig.bones[: len(rig.body)].tolist()
    inner = {joint for bone in bones if bone >= 0 for joint in skeleton.lineage(bone)}
    carriers, solid = np.full(len(skeleton), -1), np.zeros(len(skeleton), bool)
    for bone, parent in enumerate(skeleton.parents):
        carriers[bone] = bones.index(bone) if bone in bones else carriers[parent] if parent >= 0 else -1
        at_an_end = rig.body.joints[carriers[bone]].endswith(("hand", "foot", "toes"))
        twists = not {"twist", "roll"}.isdisjoint(words_of(skeleton.names[bone]))
        solid[bone] = carriers[bone] >= 0 and (bone in inner or at_an_end or twists)
    return carriers, solid


def _parts(rig: Rig, joints: Array, own: Array) -> dict[str, Array]:
    """The points of each part, from each one's main joint and its place in that joint's axes."""
    at, lengths = rig.body.joints.index, quat.length(rig.proportions)
    head = joints == at("head")
    trunk = np.isin(joints, [at(name) for name in (*TRUNK, *both("collar"))]) & ~head & (own[:, 1] > -_SKIRT)
    parts, slim = {"head": head}, quat.length(own[:, ::2]) < _SKIRT
    for side, toe in zip(SIDES, rig.toes):
        thigh, shin, foot, toes = (joints == at(f"{side}_{bone}") for bone in LEG)
        upper_arm, forearm, hand = (joints == at(f"{side}_{bone}") for bone in ARM[1:])
        above_knee, below_knee, reach = (lengths[at(f"{side}_{bone}")] for bone in ("shin", "foot", "hand"))
        ankle, wrist = shin & (-own[:, 1] > (1 - _FOOT) * below_knee), forearm & (np.abs(own[:, 0]) > reach / 2)
        trunk |= ((thigh & (-own[:, 1] < above_knee + _SKIRT / 3)) | (shin & (-own[:, 1] < below_knee / 2))) & slim
        rear = own[:, 2] < toe[2] / 2
        parts |= {f"{side}_heel": (foot & rear) | (ankle & slim), f"{side}_ball": foot & ~rear, f"{side}_toes": toes}
        if not parts[f"{side}_ball"].any():  # a block of a foot has no points between its ends
            parts[f"{side}_ball"] = toes if toes.any() else foot
        parts[f"{side}_tips"] = toes & (own[:, 2] > own[toes, 2].max(initial=0) / 2)  # which bending the toes raises
        parts[f"{side}_elbow"] = upper_arm | (forearm & ~wrist)
        parts[f"{side}_hand"] = wrist | (hand & (quat.length(own) < _HAND * reach))
    return {part: np.flatnonzero(points) for part, points in (parts | {"trunk": trunk}).items()}


def _of_feet(rig: Rig, parts: dict[str, Array], joints: Array) -> list[Array]:
    """Each heel's points that are the foot's own, or with none such, its ball's."""
    own = [parts[heel][joints[parts[heel]] == leg.end] for heel, leg in zip(both("heel"), rig.body.legs)]
    return [its if len(its) else parts[ball] for its, ball in zip(own, both("ball"))]


def _outermost(points: Array, own: Array, bones: Array) -> Array:
    """Those of these points that can be the lowest of their bone."""
    count = np.arange(_DIRECTIONS)
    heights, turns = 1 - (2 * count + 1) / _DIRECTIONS, count * np.pi * (3 - np.sqrt(5))  # a Fibonacci sphere
    directions = np.array([np.cos(turns), heights / np.sqrt(1 - heights**2), np.sin(turns)])
    groups = (points[bones[points] == bone] for bone in np.unique(bones[points]))
    return np.unique(np.concatenate([points[:0], *(its[(own[its] @ directions).argmax(0)] for its in groups)]))
