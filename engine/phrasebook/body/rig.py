"""Rig: all that is needed to carry motion between one skeleton and its Body."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common import Array
from ..motion import quaternions as quat
from ..motion.kinematics import in_world, world_rotations
from ..motion.motion import Motion
from .body import UP, Body
from .carriers import carriers_of, followers_of, root_among
from .shape import Shape

ANKLE_HEIGHT = 0.09  # leg lengths: where the soles' level usually is
HIGHEST_ANKLE = 0.45  # leg lengths, on a toy with short legs and big boots
ON_ITS_FEET = 0.6  # leg lengths from the soles up to the root
_NEAR = 0.12  # leg lengths between two levels that are one floor
_LEAST_DRIFT = 0.005  # leg lengths in each quarter of a take


@dataclass(frozen=True, eq=False)
class Rig:
    """A joint of the Body is turned as `upright * bone * correction`, in the world."""

    shape: Shape
    body: Body  # for analysis
    whole_body: Body  # with the fine joints, such as fingers, that only travel along
    bones: Array  # for each joint of the whole body, the skeleton's joint or -1
    corrections: Array  # (joints, 4)
    upright: Array  # from the skeleton's world to one with Y up
    facing: float  # the heading of the rest pose
    neutral: Array  # (skeleton's joints, 4): the local rotations of a pose that has the Body's shape
    anchors: tuple[int, ...]  # the skeleton's joints whose mean position is the Body's root
    leg_length: float  # in the skeleton's units
    toes: Array  # (legs, 3): from the ankle to the ball of a flat foot that points ahead, in leg lengths
    stands_at_rest: bool  # whether the rest pose stands straight, and upright in the take's world

    @cached_property
    def sources(self) -> Array:
        """For each joint of the whole body, itself if the skeleton has it, else the nearest above that it has."""
        sources = np.arange(len(self.bones))
        for joint, parent in enumerate(self.whole_body.parents):
            if self.bones[joint] < 0:
                sources[joint] = sources[parent]
        return sources

    @cached_property
    def carriers(self) -> list[list[int]]:
        """In each tree of the skeleton, the joints that could carry the travel. The last is at the hips."""
        return carriers_of(self.shape, self.bones[self.bones >= 0].tolist())

    @cached_property
    def root(self) -> int | None:
        """The skeleton's root bone: a joint on the floor that the hips hang from."""
        return root_among(self.shape, self.carriers, quat.rotate(quat.inverse(self.upright), UP) / self.leg_length)

    @cached_property
    def followers(self) -> dict[int, int]:
        """The skeleton's IK helpers, each with the joint that it goes along with."""
        roles = zip(self.whole_body.joints, self.bones.tolist()) if self.body.is_human else ()
        ends = [bone for role, bone in roles if bone >= 0 and role.endswith(("hand", "foot", "toes"))]
        return followers_of(self.shape, ends, self.bones[self.bones >= 0].tolist(), self.leg_length) if ends else {}

    def in_world(self, motion: Motion, joint: int) -> tuple[Array, Array]:
        """One joint of the Body: its rotation, and its position with Y up and in leg lengths."""
        rotation, position = in_world(motion, int(self.bones[joint]))
        position = position if joint else np.mean([in_world(motion, anchor)[1] for anchor in self.anchors], axis=0)
        turned = quat.multiply(quat.multiply(self.upright, rotation), self.corrections[joint])
        return turned, self.upright_places(position)

    def body_rotations(self, world: Array, count: int) -> Array:
        """The first `count` joints of the whole body, from the world rotations of the skeleton's."""
        sources = self.sources[:count]
        turned = quat.multiply(world[:, self.bones[sources]], self.corrections[sources].astype(world.dtype))
        return quat.multiply(self.upright.astype(world.dtype), turned)

    def upright_places(self, places: Array) -> Array:
        """Positions in the skeleton's world, with Y up and in leg lengths."""
        return np.asarray(quat.rotate(self.upright.astype(places.dtype), places) / self.leg_length)

    def soles(self, world: Array, places: Array) -> Array:
        """(frames, legs, 2, 3): each heel and toe, with Y up and in leg lengths. A flat foot has both at one height."""
        ends = [leg.end for leg in self.body.legs]
        return self.soles_from(
            self.upright_places(places[:, self.bones[ends]]), self.body_rotations(world, len(self.body))[:, ends]
        )

    def soles_from(self, ankles: Array, feet: Array) -> Array:
        """The same, from the ankles' positions and the Body's rotations of the feet."""
        return np.stack([ankles, ankles + quat.rotate(feet, self.toes) - self.toes * [0, 1, 0]], axis=2)

    @cached_property
    def neutral_turns(self) -> Array:
        return np.asarray(world_rotations(self.shape.skeleton.parents, self.neutral[None])[0])

    @cached_property
    def proportions(self) -> Array:
        """The Body's offsets, with this skeleton's bones in place of the standard ones."""
        joints = np.arange(len(self.body))
        places = self.shape.posed(self.neutral_turns)
        points = self.upright_places(places[self.bones[self.sources[joints]]])
        points[0] = self.upright_places(places[list(self.anchors)].mean(0))
        above, turns = [0, *self.body.parents[1:]], self.body_rotations(self.neutral_turns[None], len(joints))[0]
        return quat.rotate(quat.inverse(turns[above]), points - points[above])

    @cached_property
    def floor(self) -> float:
        """The level, in leg lengths, that the soles come down to in the skeleton's own take."""
        seen = float(np.percentile(self._lowest, 10) if self.body.legs else self._lowest.min())
        if abs(seen - self._built_floor) > _NEAR:  # a swimmer's feet, or a fallen body's, show no floor
            hips = self.upright_places(self.shape.places[:, list(self.anchors)].mean(1))[:, 1]
            standing = self._lowest[hips - self._lowest > ON_ITS_FEET]
            if not len(standing) or abs(np.median(standing) - self._built_floor) < _NEAR:
                return self._built_floor
        return self._built_floor if _NEAR < seen - self._built_floor < 0.8 else seen

    @cached_property
    def stage(self) -> float:
        """The level on which new motion stands: the one that the rig was built on, if its take keeps near that."""
        if abs(self._lowest[0] - self._built_floor) < _NEAR / 4 and self.floor < self._built_floor:
            return self._built_floor  # it starts there, and sinks later
        level = self.floor
        if len(self._lowest) >= 16:  # a take that drifts steadily shows its floor only at the start
            quarters = np.array_split(self._lowest, 4)
            rises = np.diff([quarter.min() for quarter in quarters])
            rise = max(rises.min(), 0) + min(rises.max(), 0)
            start = np.percentile(quarters[0] - np.linspace(0, rise, len(quarters[0])), 25)
            sinks = abs(start - ANKLE_HEIGHT) < abs(level - ANKLE_HEIGHT)  # or else it comes down to the floor
            if abs(rise) > _LEAST_DRIFT and level != self._built_floor and (rise > 0 or sinks):
                level = start
        return self._built_floor if abs(level - self._built_floor) <= _NEAR else float(level)

    @cached_property
    def _lowest(self) -> Array:
        """The lowest sole, or else the lowest joint, in each of the poses that the skeleton remembers."""
        if not self.body.legs:
            return np.asarray(self.upright_places(self.shape.places)[..., 1].min(1))
        return np.asarray(self.soles(self.shape.turns, self.shape.places)[..., 1].min((1, 2)))

    @cached_property
    def _built_floor(self) -> float:
        """The level of the soles at rest, for a rig that is built standing on the plane of its origin; else NaN."""
        if not (self.stands_at_rest and self.body.legs):
            return np.nan
        level = float(self.upright_places(self.shape.rest[self.bones[[leg.end for leg in self.body.legs]]])[:, 1].min())
        return level if 0 <= level <= HIGHEST_ANKLE else np.nan
