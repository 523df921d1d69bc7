"""The objects that a sentence names, and the ground, as the engine's props."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from .. import engine
from ..arrays import Array, np
from .armatures import describe

_PLAIN_NAME = re.compile(r"[A-Z][A-Za-z_]+(\.\d+)?")  # which reads as a name without quotes
_SOLID = ("MESH", "CURVE", "SURFACE", "META", "FONT")
_LOOKING = ("CAMERA", "LIGHT", "SPEAKER")  # along their -Z


def names_in(scene: bpy.types.Scene, character: bpy.types.Object | None) -> list[str]:
    """Of all that a sentence may name."""
    return [obj.name for obj in scene.objects if not is_part_of(obj, character)]


def mentions(line: str, name: str) -> bool:
    """A line is a move as the engine writes it, with each object's exact name."""
    return bool(name and re.search(_spelt(name), line))


def with_names(line: str, changes: dict[str, str]) -> str:
    """All at once, since two objects may have swapped names."""
    names = sorted(changes, key=len, reverse=True)

    def changed(found: re.Match[str]) -> str:
        name = changes[names[(found.lastindex or 1) - 1]]
        return name if _PLAIN_NAME.fullmatch(name) else f'"{name}"'

    return re.sub("|".join(f"({_spelt(name)})" for name in names), changed, line) if names else line


def is_part_of(obj: bpy.types.Object, character: bpy.types.Object | None) -> bool:
    above: Any = obj
    while above and above != character:
        above = above.parent
    return character is not None and (above is not None or obj.find_armature() == character)


def props_for(character: bpy.types.Object, objects: list[bpy.types.Object]) -> dict[str, "engine.Prop"]:
    """As they stand at the playhead, in the world of the armature's Skeleton."""
    if not objects:
        return {}
    props, armature = {}, describe(character)
    for obj in objects:
        world = placing_of(obj)
        ahead = -world[:3, 2 if obj.type in _LOOKING else 1]
        place, before = armature.points_from_world(np.array([world[:3, 3], world[:3, 3] + ahead]))
        triangles = _triangles(obj, character)
        props[obj.name] = engine.Prop(
            place, before - place, armature.points_from_world(triangles) if len(triangles) else None
        )
    return props


def ground_for(character: bpy.types.Object, ground: bpy.types.Object | None, scene: bpy.types.Scene) -> "Array | None":
    if ground is None or not is_in(ground, scene):
        return None
    if not len(triangles := _triangles(ground, character)):
        raise engine.PhrasebookError(f'The ground, "{ground.name}", has no faces to walk on: choose a mesh.')
    return describe(character).points_from_world(triangles)


def is_in(obj: bpy.types.Object | None, scene: bpy.types.Scene) -> bool:
    """An object that the user has deleted lives on while something points to it."""
    return obj is not None and scene.objects.get(obj.name) == obj


def placing_of(obj: bpy.types.Object) -> Array:
    """Blender does not keep up the matrix of an object that is disabled or excluded."""
    if obj.visible_get() or obj.constraints or obj.parent_type != "OBJECT":
        return np.array(obj.matrix_world)
    above = placing_of(obj.parent) @ np.array(obj.matrix_parent_inverse) if obj.parent else np.eye(4)
    return np.asarray(above @ np.array(obj.matrix_basis))


def _spelt(name: str) -> str:
    return rf'(?<= )(?:"{re.escape(name)}"|{re.escape(name)}(?![^ ,]))'


def _triangles(obj: bpy.types.Object, character: bpy.types.Object) -> Array:
    """(triangles, 3, 3) in Blender's world, with those of its children and of what any of them instance."""
    graph = bpy.context.evaluated_depsgraph_get()
    family = [its for its in (obj, *obj.children_recursive) if not is_part_of(its, character)]
    parts = [_faces(its.evaluated_get(graph), placing_of(its)) for its in family]
    return np.concatenate([np.empty((0, 3, 3)), *parts, *_instanced(family, graph)])


def _instanced(family: Iterable[bpy.types.Object], graph: Any) -> Iterator[Array]:
    if makers := {its for its in family if its.is_instancer or any(step.type == "NODES" for step in its.modifiers)}:
        for instance in graph.object_instances:
            if instance.is_instance and instance.parent.original in makers:
                yield _faces(instance.object, np.array(instance.matrix_world))


def _faces(evaluated: Any, world: Array) -> Array:
    if evaluated.type not in _SOLID or not (mesh := evaluated.to_mesh()):
        return np.empty((0, 3, 3))
    points, corners = np.empty((len(mesh.vertices), 3), np.float32), np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", corners.ravel())
    evaluated.to_mesh_clear()
    return np.asarray((points @ world[:3, :3].T + world[:3, 3])[corners])
