"""Motion in an imported file that has no armature, whose joints are objects: glTF nodes without a skin, FBX nulls."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from .. import engine
from ..arrays import Array, np
from ..engine import bridge
from .curves import curves_of, play, slot_played_by, slots_in
from .rates import scene_rate
from .source import MAX_ROWS

_SHORTEST_LIMB = 4  # animated objects in a chain, as from hips to foot. Props, cameras and marker clouds have fewer
_NAME_ROOM = 58  # what Blender 4 keeps of an action's name, less a bar and a number
Rests = dict[str, Any]  # each object's own transform, by its name
Played = dict[bpy.types.Object, tuple[bpy.types.Action, str]]  # each object's action and slot


@contextmanager
def noting_rests() -> Iterator[Rests]:
    """An importer gives each object its rest pose, which is lost when its animation is first evaluated."""
    rests: Rests = {}
    animated: set[str] = set()

    def note(*_: Any) -> None:
        for obj in bpy.data.objects:
            if obj.name not in animated:
                rests[obj.name] = obj.matrix_basis.copy()
                animated.update([obj.name] if obj.animation_data else [])

    events = (bpy.app.handlers.depsgraph_update_pre, bpy.app.handlers.frame_change_pre)
    for handlers in events:
        handlers.append(note)
    try:
        yield rests
        note()
    finally:
        for handlers in events:
            handlers.remove(note)


def takes_of_empties(scene: bpy.types.Scene, rests: Rests) -> Iterator["engine.Take"]:
    """One for each animation of each hierarchy."""
    roots, animations = [obj for obj in scene.objects if not obj.parent], _animations(scene)
    for name, played in animations:
        figures = [joints for root in roots if _has_limb(joints := list(_joints(root, played)), played)]
        for joints in figures:
            part = name if len(figures) == 1 else f"{name} {joints[0].name}"
            yield engine.Take(part, _motion(scene, joints, rests, played), part=part)


def _animations(scene: bpy.types.Scene) -> list[tuple[str, Played]]:
    """The importers file an animation under a track's name, as "object|animation", or as an action with slots."""
    found: dict[tuple[str, int], Played] = defaultdict(dict)
    actions = sorted(bpy.data.actions, key=lambda action: action.session_uid)
    room = _NAME_ROOM - max((len(obj.name) for obj in scene.objects), default=0)
    for obj in scene.objects:
        tracks = obj.animation_data.nla_tracks if obj.animation_data else ()
        prefix, slot = f"{obj.name}|", f"OB{obj.name}"
        own = (
            [(t.name, s.action, slot_played_by(s)) for t in tracks for s in t.strips if s.action]
            or [(a.name[len(prefix) :][:room], a, slots_in(a)[0]) for a in actions if a.name.startswith(prefix)]
            or [(a.name, a, slot) for a in actions if slot in slots_in(a)]
        )
        seen = Counter[str]()
        for name, action, its_slot in own:
            seen[name] += 1
            if curves_of(action, its_slot):
                found[name, seen[name]][obj] = action, its_slot
    return [(name if number == 1 else f"{name} {number}", played) for (name, number), played in found.items()]


def _joints(obj: bpy.types.Object, played: Played) -> Iterator[bpy.types.Object]:
    """Parents first, without the meshes, cameras and lights that only ride along."""
    if obj.type == "EMPTY" or obj.children or (obj.type == "MESH" and obj in played):
        yield obj
        for child in obj.children:
            yield from _joints(child, played)


def _has_limb(joints: list[bpy.types.Object], played: Played) -> bool:
    chain: dict[bpy.types.Object | None, int] = {None: 0}
    for joint in joints:
        chain[joint] = chain[joint.parent] + (joint in played)
    return max(chain.values()) >= _SHORTEST_LIMB


def _motion(scene: bpy.types.Scene, joints: list[bpy.types.Object], rests: Rests, played: Played) -> "engine.Motion":
    def matrices_at(frame: int) -> Array:
        scene.frame_set(frame)
        return np.array([joint.matrix_world for joint in joints], np.float32)

    ranges = [curve.range() for joint in joints if joint in played for curve in curves_of(*played[joint])]
    frames = range(math.ceil(min(r[0] for r in ranges) - 1e-3), math.floor(max(r[1] for r in ranges) + 0.05) + 1)
    if len(frames) > MAX_ROWS:
        raise engine.PhrasebookError(f"it has more than the limit of {MAX_ROWS} frames: split the take.")
    for joint in joints:
        joint.animation_data_clear()
        joint.matrix_basis = rests[joint.name]
    armature = _armature(joints, matrices_at(frames.start))
    for joint in filter(played.__contains__, joints):
        play(joint.animation_data_create(), *played[joint])
    poses = np.array([matrices_at(frame) for frame in frames])
    return bridge.motion_from_matrices(armature, poses, armature.world[None], scene_rate(scene)).with_own_sample_poses()


def _armature(joints: list[bpy.types.Object], rest: Array) -> "bridge.Armature":
    count, heads = len(joints), rest[:, :3, 3]
    parents = tuple(joints.index(joint.parent) if joint.parent else -1 for joint in joints)
    return bridge.Armature(
        names=tuple(joint.name for joint in joints),
        parents=parents,
        rest=rest,
        tails=heads + (heads - heads[np.maximum(parents, 0)]) / 2,  # an object has no tail, so it points onwards
        basis=np.tile(np.eye(4), (count, 1, 1)),
        modes=("QUATERNION",) * count,
        connected=np.zeros(count, bool),
        inherits_rotation=np.ones(count, bool),
        local_location=np.ones(count, bool),
        world=np.eye(4),
        constraints=((),) * count,
    )
