"""The standard human Body, standing in a T-pose with its palms down."""

import itertools

import numpy as np

from ..motion import quaternions as quat
from .body import Body, Limb

SIDES = ("left", "right")
FINGERS = ("thumb", "index", "middle", "ring", "little")
TRUNK = ("hips", "spine", "chest", "upper_chest", "neck", "head")
ARM = ("collar", "upper_arm", "forearm", "hand")
LEG = ("thigh", "shin", "foot", "toes")

_Joint = tuple[str, str, tuple[float, float, float], tuple[float, float, float]]
_STILL = (0.0, 0.0, 0.0)
# Name, parent, offset in leg lengths, and the middle of the joint's range as a rotation vector in degrees.
_TRUNK: list[_Joint] = [
    ("hips", "", (0, 0, 0), _STILL),
    ("spine", "hips", (0, 0.12, 0), _STILL),
    ("chest", "spine", (0, 0.14, 0), _STILL),
    ("upper_chest", "chest", (0, 0.15, 0), _STILL),
    ("neck", "upper_chest", (0, 0.22, 0), _STILL),
    ("head", "neck", (0, 0.13, 0), _STILL),
]
_LEFT_SIDE: list[_Joint] = [
    ("collar", "upper_chest", (0.04, 0.16, 0), _STILL),
    ("upper_arm", "collar", (0.17, 0, 0), (0, -30, -30)),
    ("forearm", "upper_arm", (0.33, 0, 0), (0, -60, 0)),
    ("hand", "forearm", (0.29, 0, 0), _STILL),
    ("thigh", "hips", (0.11, 0, 0), (-35, 0, 5)),
    ("shin", "thigh", (0, -0.5, 0), (60, 0, 0)),
    ("foot", "shin", (0, -0.5, 0), _STILL),
    ("toes", "foot", (0, -0.07, 0.16), _STILL),
]
_LEFT_FINGERS: list[_Joint] = [
    (f"{finger}{bone}", f"{finger}{bone - 1}", (0.04, 0, 0), _STILL)
    if bone > 1
    else (f"{finger}1", "hand", (0.1, 0, 0.05 - 0.025 * place), _STILL)
    for place, finger in enumerate(FINGERS)
    for bone in (1, 2, 3)
]


def _both_sides(left: list[_Joint]) -> list[_Joint]:
    return [
        (f"{side}_{name}", parent if parent in TRUNK else f"{side}_{parent}", (sign * x, y, z), (a, sign * b, sign * c))
        for side, sign in zip(SIDES, (1, -1))
        for name, parent, (x, y, z), (a, b, c) in left
    ]


def other_side(name: str) -> str:
    side, _, rest = name.partition("_")
    return f"{SIDES[1 - SIDES.index(side)]}_{rest}" if side in SIDES else name


def _human(table: list[_Joint]) -> Body:
    names, parents, offsets, mid_range = zip(*table)
    at = names.index
    # The grouping paper's 14 joints: waist and neck, then shoulder, elbow, wrist, hip, knee and ankle on each side.
    grouped = [(at("hips"), at("upper_chest")), (at("upper_chest"), at("head"))]
    for side in SIDES:
        for trunk, limb in (("upper_chest", ARM[1:]), ("hips", LEG[:3])):
            chain = [at(trunk), *(at(f"{side}_{bone}") for bone in limb)]
            grouped += itertools.pairwise(chain)
    watched = ["head", *(f"{side}_{bone}" for side in SIDES for bone in ("forearm", "hand", "shin", "foot"))]
    return Body(
        name="human",
        joints=names,
        parents=tuple(at(parent) if parent else -1 for parent in parents),
        offsets=np.array(offsets, float),
        mid_range=quat.exp(np.radians(mid_range)),
        grouped=tuple(grouped),
        watched=tuple(map(at, watched)),
        markers=np.zeros((len(watched), 3)),
        mirror=tuple(at(other_side(name)) for name in names),
        legs=tuple(Limb(at(f"{side}_thigh"), at(f"{side}_shin"), at(f"{side}_foot"), (1, 0, 0)) for side in SIDES),
    )


HUMAN = _human(_TRUNK + _both_sides(_LEFT_SIDE))
HUMAN_WITH_FINGERS = _human(_TRUNK + _both_sides(_LEFT_SIDE) + _both_sides(_LEFT_FINGERS))
ESSENTIAL = (
    "hips",
    *(f"{side}_{bone}" for side in SIDES for bone in ("upper_arm", "forearm", "thigh", "shin", "foot")),
)
