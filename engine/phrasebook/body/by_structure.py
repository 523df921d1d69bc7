"""Finding a human's limbs and fingers from the hierarchy and the bones' lengths, where names say nothing."""

import math
from itertools import combinations

import numpy as np

from ..motion import quaternions as quat
from .by_name import LIMBS
from .human import FINGERS, SIDES
from .shape import Shape

_SHORTEST_LIMB = 0.4  # of the longest
_TWIN_TOLERANCE = 0.15  # how far the lengths of a limb and its twin may differ


def limbs_by_structure(shape: Shape) -> tuple[dict[str, int], list[str]]:
    """The limbs, with their sides still to be checked, and any doubts."""
    pairs = _twin_limbs(shape)
    if len(pairs) < 2:
        return {}, []
    centre = shape.fork(*pairs[0], *pairs[1])
    if centre < 0:
        return {}, []
    legs, arms = sorted(pairs[:2], key=lambda pair: sum(shape.distance(centre, _limb(shape, top)[0]) for top in pair))
    found = {
        f"{side}_{bone}": joint
        for limb, pair in zip(LIMBS, (arms, legs))
        for side, top in zip(SIDES, pair)
        for bone, joint in zip(limb, _limb(shape, top))
    }
    return found, ["it has more than two pairs of limbs"] if len(pairs) > 2 else []


def fingers_by_structure(shape: Shape, side: str, hand: int) -> dict[str, int]:
    """Five chains under a hand: the thumb starts nearest the wrist, and the rest follow from it across the palm."""
    chains = [shape.longest_chain(child) for child in shape.skeleton.children[hand]]
    if len(chains) != len(FINGERS) or {len(chain) for chain in chains} not in ({2}, {3}, {4}):
        return {}
    thumb = min(chains, key=lambda chain: shape.distance(hand, chain[0]))
    chains.sort(key=lambda chain: shape.distance(thumb[-1], chain[0]) if chain is not thumb else 0)
    return {
        f"{side}_{finger}{n}": joint for finger, chain in zip(FINGERS, chains) for n, joint in zip((1, 2, 3), chain)
    }


def _twin_limbs(shape: Shape) -> list[tuple[int, int]]:
    """Sibling chains of one length and build, longest first."""
    pairs = [
        (a, b)
        for children in shape.skeleton.children
        for a, b in combinations([child for child in children if len(shape.longest_chain(child)) >= 3][:12], 2)
        if len(shape.longest_chain(a)) == len(shape.longest_chain(b))
        and abs(shape.reach[a] - shape.reach[b]) < _TWIN_TOLERANCE * shape.reach[a]
        and abs(shape.sizes[a] - shape.sizes[b]) <= shape.sizes[a] // 4
    ]
    pairs.sort(key=lambda pair: -shape.reach[pair[0]])
    limbs: list[tuple[int, int]] = []
    for pair in pairs:
        if shape.reach[pair[0]] > _SHORTEST_LIMB * shape.reach[pairs[0][0]] and not any({*pair} & {*p} for p in limbs):
            limbs.append(pair)
    return limbs


def _limb(shape: Shape, top: int) -> tuple[int, int, int]:
    """The three joints of a chain that best make two long bones of about one length."""
    chain = shape.longest_chain(top)[:12]
    wrist = next((n for n, joint in enumerate(chain) if n > 1 and len(shape.skeleton.children[joint]) >= 4), len(chain))
    forks = [len(shape.skeleton.children[joint]) > 1 for joint in chain]

    def bend(n: int) -> float:
        before, at, after = (shape.places[:, joint] for joint in chain[n - 1 : n + 2])
        return float(quat.length(quat.cross(quat.unit(at - before), quat.unit(after - at))).max())

    def fitness(picks: tuple[int, int, int]) -> float:
        a, b, c = (chain[n] for n in picks)
        upper, lower = shape.distance(a, b), shape.distance(b, c)
        if not upper or not lower:
            return -math.inf
        skipped = [n for n in range(picks[0] + 1, picks[2]) if n != picks[1]]  # twist bones neither bend nor fork
        uneven, overhang = math.log(lower / upper / 0.87) ** 2, max(shape.reach[c] / lower - 0.8, 0)
        return math.log(upper + lower) - 2 * uneven - 2 * overhang - sum(0.15 + bend(n) + forks[n] for n in skipped)

    triples = list(combinations(range(len(chain[: wrist + 1])), 3))
    a, b, c = triples[int(np.argmax([fitness(picks) for picks in triples]))]
    return chain[a], chain[b], chain[c]
