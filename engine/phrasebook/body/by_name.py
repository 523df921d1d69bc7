"""Finding a human's limbs and fingers by their names, checked against the hierarchy."""

import re
from collections.abc import Iterator

from .human import FINGERS, SIDES
from .names import read_name
from .shape import Shape

LIMBS = (("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot"))


def limbs_by_name(shape: Shape) -> dict[str, int]:
    """The upper, lower and end bone of each limb whose names run down one chain in that order."""
    found: dict[str, int] = {}
    for side in SIDES:
        for limb in LIMBS:
            # A rig may hold several copies of a limb. The one that moves and has the plainest names is the real one.
            chain = min(_chains(shape, side, limb), key=lambda joints: _oddness(shape, joints), default=[])
            found |= {f"{side}_{bone}": joint for bone, joint in zip(limb, chain)}
    return found


def fingers_by_name(shape: Shape, side: str, hand: int) -> dict[str, int]:
    chains: dict[str, list[int]] = {finger: [] for finger in FINGERS}
    for joint in shape.below(hand):
        name = shape.skeleton.names[joint]
        bones = read_name(name).bones
        if "finger" in bones and (number := re.search(r"finger[ _]?([0-4])", name, re.IGNORECASE)):
            bones = frozenset({FINGERS[int(number[1])]})
        for finger in bones.intersection(FINGERS):
            chains[finger].append(joint)
    return {f"{side}_{finger}{n}": joint for finger, chain in chains.items() for n, joint in zip((1, 2, 3), chain)}


def named(shape: Shape, joints: list[int], bone: str) -> list[int]:
    return [joint for joint in joints if bone in read_name(shape.skeleton.names[joint]).bones]


def _chains(shape: Shape, side: str, limb: tuple[str, str, str]) -> Iterator[list[int]]:
    names = [read_name(name) for name in shape.skeleton.names]
    on_side = [joint for joint, name in enumerate(names) if name.side == side]
    for lower in named(shape, on_side, limb[1]):
        above = [joint for joint in shape.skeleton.lineage(lower)[:-1] if names[joint].side == side]
        uppers = named(shape, above, limb[0])
        if not uppers or any(names[joint].word == names[lower].word for joint in above):
            continue
        last = names[uppers[-1]]
        upper = next(j for j in uppers if (names[j].word, names[j].extra) == (last.word, last.extra))  # its first part
        if shape.distance(upper, lower) > 0:
            yield [upper, lower, *named(shape, shape.below(lower), limb[2])[:1]]


def _oddness(shape: Shape, joints: list[int]) -> tuple[int, bool, int, float]:
    extra_words = sum(read_name(shape.skeleton.names[joint]).extra for joint in joints)
    return -len(joints), shape.moving.isdisjoint(joints), extra_words, -shape.distance(*joints[:2])
