"""Writing BVH files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..common import Array
from ..files import BVH, replacing
from . import quaternions as quat
from .motion import POSITION_CHANNELS, Motion, Skeleton


def write_bvh(motion: Motion, path: str | Path) -> None:
    """Writes the skeleton's own joints, offsets and channels. A failure leaves an earlier file as it was."""
    skeleton = motion.skeleton
    roots = [joint for joint, parent in enumerate(skeleton.parents) if parent < 0]
    order: list[int] = []
    lines = ["HIERARCHY", *(line for root in roots for line in _joint_lines(skeleton, root, 0, order))]
    lines += ["MOTION", f"Frames: {len(motion)}", f"Frame Time: {1 / motion.fps:.9f}"]
    columns = _columns(motion)
    table = np.column_stack([columns[joint, kind] for joint in order for kind in skeleton.channels[joint]])
    with replacing(Path(path), BVH) as file:
        np.savetxt(file, table, fmt="%.5f", header="\n".join(lines), comments="")


def _joint_lines(skeleton: Skeleton, joint: int, depth: int, order: list[int]) -> Iterator[str]:
    order.append(joint)
    tab, kinds = "\t" * depth, skeleton.channels[joint]
    name = " ".join(skeleton.names[joint].replace("{", "(").replace("}", ")").splitlines())
    yield f"{tab}{'JOINT' if depth else 'ROOT'} {name}\n{tab}{{"
    yield f"{tab}\tOFFSET {_numbers(skeleton.offsets[joint])}"
    yield f"{tab}\tCHANNELS {' '.join([str(len(kinds)), *kinds])}"
    for child in skeleton.children[joint]:
        yield from _joint_lines(skeleton, child, depth + 1, order)
    if joint in skeleton.tips:
        yield f"{tab}\tEnd Site\n{tab}\t{{\n{tab}\t\tOFFSET {_numbers(np.array(skeleton.tips[joint]))}\n{tab}\t}}"
    yield f"{tab}}}"


def _numbers(values: Array) -> str:
    return " ".join(np.format_float_positional(value, precision=10, trim="0") for value in values)


def _columns(motion: Motion) -> dict[tuple[int, str], Array]:
    columns = {
        (joint, kind): motion.translations[:, index, axis]
        for index, joint in enumerate(motion.skeleton.sliding)
        for axis, kind in enumerate(POSITION_CHANNELS)
    }
    by_order: dict[str, list[int]] = {}
    for joint, kinds in enumerate(motion.skeleton.channels):
        axes = [kind[0] for kind in kinds if kind not in POSITION_CHANNELS]
        # The middle angle has only half a turn of range, so it is the first that a joint of fewer axes goes without.
        order = [*axes[:1], *(axis for axis in "XYZ" if axis not in axes), *axes[1:]]
        by_order.setdefault("".join(order), []).append(joint)
    for letters, joints in by_order.items():
        degrees = np.degrees(quat.to_euler(letters, motion.rotations[:, joints]))
        for index, joint in enumerate(joints):
            columns |= {(joint, f"{letter}rotation"): degrees[:, index, axis] for axis, letter in enumerate(letters)}
    return columns
