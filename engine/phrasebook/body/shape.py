"""A skeleton's geometry at rest and in the poses that it remembers: the evidence for mapping and calibration."""

import math
from functools import cached_property

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import forward, rest_positions, world_positions
from ..motion.motion import Skeleton
from .names import read_name


class Shape:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.names = skeleton, [read_name(name) for name in skeleton.names]
        self.sample_poses = skeleton.sample_poses or skeleton.at_rest()
        self.turns, self.places = (values.astype(float) for values in forward(self.sample_poses))
        self.offsets = skeleton.offsets.astype(float)
        # Position channels replace an OFFSET, and some files leave the OFFSET zero. Joints that travel keep theirs.
        usual = np.median(self.sample_poses.translations, axis=0)
        steady = quat.length(np.ptp(self.sample_poses.translations, axis=0)) <= 0.05 * quat.length(usual)
        above = np.take(skeleton.parents, skeleton.sliding)
        fixed = np.flatnonzero((above >= 0) & ~np.isin(skeleton.sliding, self.stem))
        stated = self.offsets[skeleton.sliding]
        agree = quat.length(usual - stated) <= 0.01 * quat.length(usual)
        posed = 4 * agree[fixed].sum() > 3 * len(fixed)  # where most agree, an animator has slid the others
        for index in fixed:
            if steady[index] and not (posed and stated[index].any()):
                self.offsets[skeleton.sliding[index]] = usual[index]
        self.lengths: list[float] = quat.length(self.offsets).tolist()
        self.rest = rest_positions(skeleton.parents, self.offsets)

    def posed(self, world_rotations: Array) -> Array:
        return np.asarray(world_positions(self.skeleton.parents, world_rotations[None], self.offsets)[0])

    @cached_property
    def sizes(self) -> list[int]:
        """How many joints hang from each, itself included."""
        sizes = [1] * len(self.skeleton)
        for joint, parent in reversed(list(enumerate(self.skeleton.parents))):
            if parent >= 0:
                sizes[parent] += sizes[joint]
        return sizes

    @cached_property
    def stem(self) -> list[int]:
        """From the root of the largest tree down to the joint where the body branches: the joints that may travel."""
        branches = [joint for joint, parent in enumerate(self.skeleton.parents) if parent < 0]
        stem = [max(branches, key=self.sizes.__getitem__)]
        while len(branches := [child for child in self.skeleton.children[stem[-1]] if self.sizes[child] > 2]) == 1:
            if len(stem) > 1 and not {stem[-1], branches[0]} & set(self.skeleton.sliding):
                break
            stem.append(branches[0])
        return stem if len(branches) > 1 else stem[:1]

    @cached_property
    def reach(self) -> list[float]:
        """The length of the longest chain that hangs from each joint."""
        reach = [math.hypot(*self.skeleton.tips.get(joint, ())) for joint in range(len(self.skeleton))]
        for joint, parent in reversed(list(enumerate(self.skeleton.parents))):
            if parent >= 0:
                reach[parent] = max(reach[parent], reach[joint] + self.lengths[joint])
        return reach

    @cached_property
    def moving(self) -> set[int]:
        """The joints that turn or slide against their parents."""
        turning = quat.angle(self.sample_poses.rotations, self.sample_poses.rotations[:1]).max(0) > 2e-3
        sliding = quat.length(np.ptp(self.sample_poses.translations, axis=0)) > 1e-3 * max(self.reach)
        return {*np.flatnonzero(turning).tolist(), *np.compress(sliding, self.skeleton.sliding).tolist()}

    def longest_chain(self, joint: int) -> list[int]:
        chain = [joint]
        while children := self.skeleton.children[chain[-1]]:
            chain.append(max(children, key=lambda child: self.reach[child] + self.lengths[child]))
        return chain

    def below(self, joint: int) -> list[int]:
        """The joint's descendants, nearest first."""
        found = list(self.skeleton.children[joint])
        for descendant in found:
            found += self.skeleton.children[descendant]
        return found

    def fork(self, *joints: int) -> int:
        """The lowest joint that all of these hang from, or -1."""
        shared = [level[0] for level in zip(*map(self.skeleton.lineage, joints)) if len(set(level)) == 1]
        return shared[-1] if shared else -1

    def between(self, top: int, bottom: int) -> list[int]:
        """The joints under `top` on the way down to `bottom`, which is the last of them."""
        line = self.skeleton.lineage(bottom)
        return line[line.index(top) + 1 :] if top in line else line

    def distance(self, a: int, b: int) -> float:
        return math.dist(self.rest[a], self.rest[b])

    def onward(self, joint: int, shortest: float) -> Array | None:
        """The offset to where a bone ends at rest: the next joint or End Site that is at least `shortest` away."""
        chain = self.longest_chain(joint)
        ends = [*self.rest[chain[1:]], self.rest[chain[-1]] + self.skeleton.tips.get(chain[-1], 0.0)]
        return next((end - self.rest[joint] for end in ends if np.linalg.norm(end - self.rest[joint]) > shortest), None)
