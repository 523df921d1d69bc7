"""A Body made of a skeleton's own joints: for a creature, a prop, or a selection of bones."""

import hashlib
from collections.abc import Collection

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from .body import LEFT, UP, Body, Limb
from .rig import Rig
from .shape import Shape

_MOST_WATCHED = 16
_HUMAN_SPREAD = 0.15  # leg lengths: how far the limbs of a walker stray from their mean place


def own_rig(shape: Shape, chosen: Collection[int] | None = None) -> Rig:
    """With `chosen`, only those joints are grouped and watched."""
    skeleton, root = shape.skeleton, shape.stem[-1]
    bones = [root, *(joint for joint in range(len(skeleton)) if joint not in shape.stem)]
    index = {bone: joint for joint, bone in enumerate(bones)}
    parents = (-1, *(index.get(skeleton.parents[bone], 0) for bone in bones[1:]))
    rest = shape.rest[bones]
    # A human is about one leg length from the hips to the farthest joint; so is every other body, by definition.
    size = float(quat.length(rest - rest[0]).max()) or shape.reach[root] or 1.0
    mirror, facing = _sides(shape, bones, size)
    turn = quat.about(UP, facing)
    rest = quat.rotate(quat.inverse(turn), rest) / size
    offsets = rest - rest[[0, *parents[1:]]]
    usual = quat.mean(shape.sample_poses.rotations.astype(float))[bones]
    usual[0] = quat.IDENTITY
    counted = [joint for joint, bone in enumerate(bones) if chosen is None or bone in chosen] or [0]
    legs = _legs(shape, bones, parents, rest) if chosen is None else ()
    onward = [shape.onward(bone, 0.01 * size) for bone in bones]
    ends = np.array([shape.offsets[bone] / 2 if end is None else end for bone, end in zip(bones, onward)])
    markers = quat.rotate(quat.inverse(turn), ends) / size
    watched = _watched(rest + markers, counted)
    names = tuple(skeleton.names[bone] for bone in bones)
    body = Body(
        name="creature " + hashlib.sha256(repr(sorted(names)).encode()).hexdigest()[:8],
        joints=names,
        parents=parents,
        offsets=offsets,
        mid_range=quat.multiply(quat.relative(turn, usual), turn),
        grouped=tuple((parents[joint], joint) for joint in counted if joint or len(counted) == 1),
        watched=tuple(watched),
        markers=markers[watched],
        mirror=mirror,
        legs=legs,
        emphasis=_emphasis(shape, [bones[joint] for joint in watched], ends[watched], size),
    )
    return Rig(
        shape=shape,
        body=body,
        whole_body=body,
        bones=np.array(bones),
        corrections=np.tile(turn, (len(bones), 1)),
        upright=quat.IDENTITY,
        facing=facing,
        neutral=quat.identity(len(skeleton)),
        anchors=(root,),
        leg_length=size,
        toes=np.zeros((len(legs), 3)),
        stands_at_rest=True,
    )


def _sides(shape: Shape, bones: list[int], size: float) -> tuple[tuple[int, ...], float]:
    """Each joint's twin, if the rest pose is its own mirror image, and the heading at rest."""
    names = [shape.names[bone] for bone in bones]
    left, right = ([bone for bone, name in zip(bones, names) if name.side == side] for side in ("left", "right"))
    across = shape.rest[left].mean(0) - shape.rest[right].mean(0) if left and right else LEFT
    facing = float(np.round(np.arctan2(-across[2], across[0]) / (np.pi / 2)) * np.pi / 2)
    rest = quat.rotate(quat.about(UP, -facing), shape.rest[bones] - shape.rest[bones[0]])
    depths = np.array([len(shape.skeleton.lineage(bone)) for bone in bones])
    gaps = quat.length(rest[:, None] * [-1, 1, 1] - rest) / size + (depths[:, None] != depths)
    twins = (gaps - 1e-6 * np.eye(len(bones))).argmin(1)
    symmetric = gaps.min(1).max() < 0.05 and np.array_equal(twins[twins], np.arange(len(bones)))
    return tuple(twins.tolist()) if symmetric else (), facing


def _legs(shape: Shape, bones: list[int], parents: tuple[int, ...], rest: Array) -> tuple[Limb, ...]:
    """The ends of the chains that reach down to the ground at rest, each with the two bones above it."""
    legs, height = list[Limb](), rest[0, 1] - rest[:, 1].min()
    for end in (joint for joint in range(len(bones)) if joint not in parents):
        lower = parents[end]
        upper = parents[lower] if lower > 0 else 0
        if upper == 0 or rest[end, 1] - rest[:, 1].min() > 0.2 * height or any(upper == leg.upper for leg in legs):
            continue
        first, second = rest[lower] - rest[upper], rest[end] - rest[lower]
        if first[1] < 0 and second[1] < 0:
            bend = quat.cross(quat.unit(first), quat.unit(second))
            legs.append(Limb(upper, lower, end, (1.0 if bend[0] >= 0 else -1.0, 0.0, 0.0)))
    return tuple(legs)


def _watched(ends: Array, counted: list[int]) -> list[int]:
    """The counted joints, thinned to those whose ends lie farthest apart."""
    watched, gaps = [], quat.length(ends[counted] - ends[0]) + 1e-9
    for _ in range(min(_MOST_WATCHED, len(counted))):
        farthest = int(np.round(gaps, 4).argmax())
        watched.append(counted[farthest])
        gaps = np.minimum(gaps, quat.length(ends[counted] - ends[watched[-1]]) + 1e-9)
        gaps[farthest] = -1
    return sorted(watched)


def _emphasis(shape: Shape, bones: list[int], ends: Array, size: float) -> float:
    root = shape.stem[-1]
    points = shape.places[:, bones] + quat.rotate(shape.turns[:, bones], ends) - shape.places[:, [root]]
    spread = np.sqrt(quat.rotate(quat.inverse(shape.turns[:, [root]]), points).var(0).sum(1).mean()) / size
    return float(np.clip(_HUMAN_SPREAD / max(spread, 1e-6), 1, 30))
