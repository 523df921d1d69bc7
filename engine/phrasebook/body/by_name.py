"""Finding a human's limbs and fingers by their names, checked against the hierarchy."""

import re
from collections.abc import Iterator

from .human import FINGERS, SIDES
from .shape import Shape

LIMBS = (("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot"))


def limbs_by_name(shape: Shape) -> dict[str, int]:
    """The upper, lower and end bone of each limb whose names run down one chain in that order."""
    found: dict[str, int] = {}
    for side in SIDES:
        for limb in LIMBS:
            # A rig may hold several copies of a limb. The one that moves and has the plainest names is the real one.
            chains = list(_chains(shape, side, limb)) or [[]]
            chain = min(chains, key=lambda joints: _oddness(shape, joints)) if len(chains) > 1 else chains[0]
            found |= {f"{side}_{bone}": joint for bone, joint in zip(limb, chain)}
    return found


def fingers_by_name(shape: Shape, side: str, hand: int) -> dict[str, int]:
    chains: dict[str, list[int]] = {finger: [] for finger in FINGERS}
    for joint in shape.below(hand):
        name, bones = shape.skeleton.names[joint], shape.names[joint].bones
        if "finger" in bones and (number := re.search(r"finger[ _]?([0-4])", name, re.IGNORECASE)):
            bones = frozenset({FINGERS[int(number[1])]})
        for finger in bones.intersection(FINGERS):
            chains[finger].append(joint)
    return {f"{side}_{finger}{n}": joint for finger, chain in chains.items() for n, joint in zip((1, 2, 3), chain)}


def named(shape: Shape, joints: list[int], bone: str) -> list[int]:
    return [joint for joint in joints if bone in shape.names[joint].bones]


def _chains(shape: Shape, side: str, limb: tuple[str, str, str]) -> Iterator[list[int]]:
    names = shape.names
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
    extra_words = sum(shape.names[joint].extra for joint in joints)
    return -len(joints), shape.moving.isdisjoint(joints), extra_words, -shape.distance(*joints[:2])
