"""Armature: a description of a Blender rig in plain values, and the Skeleton that it amounts to."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.carriers import OBJECT, ROOT
from ..body.names import words_of
from ..common import Array, PhrasebookError
from ..motion import quaternions as quat
from ..motion.motion import MAX_JOINTS, POSITION_CHANNELS, ROTATION_CHANNELS, Skeleton
from . import rigify

_AXES = np.vstack([np.eye(3), -np.eye(3)])


@dataclass(frozen=True)
class Constraint:
    kind: str  # Blender's name for its type
    target: int = -1  # a bone of this armature
    influence: float = 1.0
    pole: int = -1
    in_world: bool = True  # whether both its spaces are the world's or the armature's


@dataclass(frozen=True, eq=False)
class Armature:
    """Bones come parents first. Matrices are in the armature's own space."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    rest: Array  # (bones, 4, 4)
    tails: Array  # (bones, 3)
    basis: Array  # (bones, 4, 4): the present pose, each bone from its rest
    modes: tuple[str, ...]  # of rotation
    connected: Array
    inherits_rotation: Array
    local_location: Array
    world: Array  # (4, 4): the object's. A Motion is read and written as seen from here.
    constraints: tuple[tuple[Constraint, ...], ...]  # of each bone
    roles: dict[str, str] | None = None  # the user's bone map
    name: str = ""  # the object's
    placing: Array | None = None  # (4, 4): `world` in the parent's space, for an object that keys can move from there
    object_mode: str = "XYZ"  # of rotation

    @cached_property
    def rest_turns(self) -> Array:
        return quat.from_matrix(self.rest[:, :3, :3].astype(float))

    @cached_property
    def heads(self) -> Array:
        return np.asarray(self.rest[:, :3, 3], float)

    @cached_property
    def to_y_up(self) -> Array:
        """The quarter turns that take whichever of the armature's axes points up in the world to Y."""
        rises = quat.unit(_AXES @ self.world[:3, :3].T)[:, 2]
        return quat.between(_AXES[rises.argmax()], _AXES[1])

    @cached_property
    def is_rigify(self) -> bool:
        return rigify.is_generated(self.names)

    @cached_property
    def outer_root(self) -> str | None:
        """What carries the travel from outside the Skeleton: Rigify's root control, or OBJECT.

        FBX has no armatures, so Blender makes the object of a skeleton's top bone, which in Unreal's is the root.
        """
        chosen = (self.roles or {}).get(ROOT)
        if chosen is None and self.is_rigify:
            return ROOT
        called_so = [word for word in words_of(self.name) if not word.isdigit()] == [ROOT]
        tops = [self.skeleton.lineage(joint)[0] for joint in range(len(self.skeleton))] if called_so else [0]
        height = self.skeleton.offsets[max(set(tops), key=tops.count), 1]  # of the bone that most others hang from
        above_the_floor = height > 0.1 * np.ptp(self.heads, axis=0).max()
        wanted = chosen == OBJECT or (chosen is None and called_so and above_the_floor)
        return OBJECT if wanted and self.placing is not None else None

    @cached_property
    def joints(self) -> dict[int, int]:
        """The bones that make up the Skeleton, parents first, each with its parent among them."""
        if self.is_rigify:
            return rigify.anatomy(self.names, self.parents, self.heads, self.tails)
        return dict(enumerate(self.parents))

    @cached_property
    def skeleton(self) -> Skeleton:
        if not 0 < len(self.joints) <= MAX_JOINTS:
            raise PhrasebookError(
                f"The armature has {len(self.joints)} bones, and the limit is 1 to {MAX_JOINTS}: choose another."
            )
        bones, index = list(self.joints), {bone: joint for joint, bone in enumerate(self.joints)}
        origins = np.array([self.heads[parent] if parent >= 0 else np.zeros(3) for parent in self.joints.values()])
        tips, parents = quat.rotate(self.to_y_up, self.tails - self.heads), set(self.joints.values())
        names = tuple(self.names[bone] for bone in bones)
        return Skeleton(
            names,
            tuple(index.get(parent, -1) for parent in self.joints.values()),
            quat.rotate(self.to_y_up, self.heads[bones] - origins),
            tuple(
                POSITION_CHANNELS * (parent < 0 or not self.connected[bone]) + ROTATION_CHANNELS
                for bone, parent in self.joints.items()
            ),
            {index[bone]: tuple(tips[bone].tolist()) for bone in bones if bone not in parents},
            roles=self.roles,
        )

    def joints_of(self, bones: Collection[str]) -> list[str]:
        """The Skeleton's joints that these bones are, or are the controls of."""
        if not self.is_rigify:
            return list(bones)
        kinds = rigify.TABLE["followers"]
        return [name for name in self.skeleton.names if {name, *rigify.controls_of(name, kinds)} & set(bones)]

    def points_from_world(self, points: Array) -> Array:
        """Points of Blender's world, in the Skeleton's."""
        inverse = np.linalg.inv(self.world)
        return quat.rotate(self.to_y_up, points @ inverse[:3, :3].T + inverse[:3, 3])
