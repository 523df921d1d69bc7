"""A room with a door, a table and a chair, and a mannequin to act in it: the demo's shot, and the README's."""

import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

import bmesh  # isort: skip  # which bpy makes importable

SENTENCE = "enter from Door, walk round Table to Chair by frame 270, sit, wave, stand up, run through Exit by frame 600"
SEATED = 375  # a frame of the wave
_Box = tuple[tuple[float, float, float], tuple[float, float, float]]  # its middle and its size, in metres
_WOOD, _WALL, _FLOOR = (0.5, 0.3, 0.14), (0.2, 0.2, 0.22), (0.85, 0.85, 0.85)
_SEAT, _SKIN = (0.1, 0.3, 0.7), (1, 0.3, 0.05)
_GIRTHS = {"hips": 0.085, "spine": 0.1, "chest": 0.11, "upper_chest": 0.085, "head": 0.1, "thigh": 0.07, "shin": 0.05}
_SLIM = 0.04  # the radius of any other bone, in metres


def build_room() -> None:
    """A doorway is an empty on the floor, to be walked through. Its frame is only scenery."""
    _solid("Floor", (0, 0, 0), _FLOOR, [((0, 15, -0.05), (80, 50, 0.1))])
    _solid("Table", (-1.7, 0.6, 0), _WOOD, [((0, 0, 0.72), (1.3, 0.8, 0.05)), *_legs(0.57, 0.32, 0.7)])
    seat: list[_Box] = [((0, 0, 0.42), (0.46, 0.46, 0.05)), ((0, 0.25, 0.68), (0.46, 0.04, 0.5))]
    _solid("Chair", (0.4, 0.9, 0), _SEAT, [*seat, *_legs(0.2, 0.2, 0.4)])
    posts: list[_Box] = [((x, 0, 1.05), (0.1, 0.14, 2.1)) for x in (-0.65, 0.65)]
    for name, place, turn in (("Door", (-4, 0.1, 0), 70), ("Exit", (4.1, 1.3, 0), 105)):
        way: Any = _linked(bpy.data.objects.new(name, None), place)
        frame = _solid(f"Frame {name[0]}", place, _WALL, [*posts, ((0, 0, 2.15), (1.4, 0.14, 0.1))])
        way.rotation_euler.z = frame.rotation_euler.z = math.radians(turn)
    camera = _linked(bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera")), (0, -9.5, 3.6))
    camera.rotation_euler.x, camera.data.lens = math.radians(75), 37
    scene: Any = bpy.context.scene
    scene.camera = camera
    scene.view_layers[0].update()


def give_body(rig: Any) -> None:
    """A rounded limb on each bone, since bones are not rendered."""
    shape = bmesh.new()
    weights = shape.verts.layers.deform.new()
    for number, bone in enumerate(rig.data.bones):
        radius = _GIRTHS.get(bone.name.removeprefix("left_").removeprefix("right_"), _SLIM)
        for end in [child.head_local for child in bone.children] or [bone.tail_local]:
            along = end - bone.head_local
            place = Matrix.Translation(bone.head_local) @ along.to_track_quat("Z", "Y").to_matrix().to_4x4()
            inset = 0 if bone.children else min(radius, along.length / 2)  # a head or a hand ends at its tip
            for vertex in bmesh.ops.create_uvsphere(shape, u_segments=10, v_segments=7, radius=radius)["verts"]:
                vertex.co = place @ (vertex.co + Vector((0, 0, along.length - inset if vertex.co.z > 0 else inset)))
                vertex[weights][number] = 1
    body = _object("Mannequin", shape, _SKIN, (0, 0, 0))
    for bone in rig.data.bones:
        body.vertex_groups.new(name=bone.name)
    body.data.shade_smooth()
    body.parent, body.modifiers.new("Armature", "ARMATURE").object = rig, rig


def render(path: Path, width: int) -> None:
    """The present frame. Cycles, unlike Workbench, needs no graphics driver."""
    scene: Any = bpy.context.scene
    if not scene.world:
        scene.world = bpy.data.worlds.new("World")
        scene.world.color = (1, 1, 1)
    scene.render.engine, scene.render.filepath = "CYCLES", str(path)
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 16, False, 1
    scene.render.resolution_x, scene.render.resolution_y = width, round(0.34 * width)
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True)


def _legs(x: float, y: float, height: float) -> list[_Box]:
    return [((a * x, b * y, height / 2), (0.05, 0.05, height)) for a in (-1, 1) for b in (-1, 1)]


def _solid(name: str, place: tuple[float, ...], colour: tuple[float, ...], boxes: list[_Box]) -> Any:
    shape = bmesh.new()
    for middle, size in boxes:
        bmesh.ops.create_cube(shape, size=1, matrix=Matrix.Translation(middle) @ Matrix.Diagonal((*size, 1)))
    return _object(name, shape, colour, place)


def _object(name: str, shape: Any, colour: tuple[float, ...], place: tuple[float, ...]) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    shape.to_mesh(mesh)
    shape.free()
    mesh.materials.append(bpy.data.materials.new(name))
    mesh.materials[0].diffuse_color = (*colour, 1)
    return _linked(bpy.data.objects.new(name, mesh), place)


def _linked(obj: Any, place: tuple[float, ...]) -> Any:
    scene: Any = bpy.context.scene
    scene.collection.objects.link(obj)
    obj.location = place
    return obj
