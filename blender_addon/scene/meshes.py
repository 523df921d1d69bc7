"""The rest shape of the meshes that an armature moves, so that the engine can keep them on the floor."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy

from .. import engine
from ..arrays import np
from ..engine import bridge
from .armatures import describe

_SHAPING = ("MIRROR", "SUBSURF", "SOLIDIFY")
_FINE = 4000  # vertices, past which subdividing is slow and hardly changes the shape


def with_flesh(motion: "engine.Motion", obj: Any) -> "engine.Motion":
    """The same motion, on a skeleton that knows the armature's meshes."""
    meshes = [its for its in bpy.context.view_layer.objects if its.type == "MESH" and _is_moved_by(its, obj)]  # type: ignore[union-attr]
    if not meshes or not obj.matrix_world.determinant():
        return motion
    armature, places, weights = describe(obj), [], []
    for mesh in meshes:
        with _at_rest(mesh) as vertices:
            flat, matrix = np.empty(3 * len(vertices), np.float32), np.array(_rest_matrix(mesh, obj))
            vertices.foreach_get("co", flat)
            all_places = flat.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
            chosen = bridge.telling_vertices(armature, all_places).tolist()
            places.append(all_places[chosen])
            if _is_skinned(mesh, obj):
                names = dict(enumerate(mesh.vertex_groups.keys()))
                weights += [[(names.get(its.group, ""), its.weight) for its in vertices[n].groups] for n in chosen]
            else:
                weights += [[(mesh.parent_bone, 1.0)]] * len(chosen)
    flesh = bridge.flesh_of(armature, np.concatenate(places), weights)
    return replace(motion, skeleton=replace(motion.skeleton, flesh=flesh))


def _is_skinned(mesh: Any, obj: Any) -> bool:
    modifiers = [its for its in mesh.modifiers if its.type == "ARMATURE" and its.object == obj]
    return bool(modifiers or (mesh.parent == obj and mesh.parent_type == "ARMATURE"))


def _is_moved_by(mesh: Any, obj: Any) -> bool:
    """One that is not rendered is a cage or a collider."""
    return not mesh.hide_render and (_is_skinned(mesh, obj) or (mesh.parent == obj and mesh.parent_type == "BONE"))


def _rest_matrix(mesh: Any, obj: Any) -> Any:
    """From the mesh's space to the armature's."""
    if mesh.parent != obj:
        return obj.matrix_world.inverted() @ mesh.matrix_world
    local = mesh.matrix_parent_inverse @ mesh.matrix_basis
    if mesh.parent_type == "BONE" and (bone := obj.data.bones.get(mesh.parent_bone)):
        local.translation.y += bone.length  # it hangs from the tail
        return bone.matrix_local @ local
    return local


@contextmanager
def _at_rest(mesh: Any) -> Iterator[Any]:
    """Its vertices, after the modifiers that give it its shape. Those are worked out on a copy, alone in a scene."""
    kinds = [kind for kind in _SHAPING if kind != "SUBSURF" or len(mesh.data.vertices) < _FINE]
    if not any(its.type in kinds and its.show_viewport for its in mesh.modifiers):
        yield mesh.data.vertices
        return
    scene, double = bpy.data.scenes.new("Phrasebook"), mesh.copy()
    try:
        double.hide_viewport = False
        for modifier in list(double.modifiers):
            if modifier.type not in kinds:
                double.modifiers.remove(modifier)
            elif modifier.type == "SUBSURF":
                modifier.levels = min(modifier.levels, 1)
        scene.collection.objects.link(double)
        scene.frame_set(1)
        yield double.evaluated_get(scene.view_layers[0].depsgraph).data.vertices
    finally:
        bpy.data.batch_remove([double, scene])
