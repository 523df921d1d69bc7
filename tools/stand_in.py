"""Pictures of an armature's motion.

Bones are not rendered, so each gets a flat box whose coloured faces show its twist.
"""

from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_COLOURS = ((0.35, 0.35, 0.36), (0.95, 0.35, 0.05), (0.08, 0.3, 0.85), (0.03, 0.03, 0.03))
_FACE_COLOURS = (0, 0, 0, 0, 2, 1)  # orange in front at rest, and blue behind
_SPACING, _ROW = 1.25, 2.6  # metres


class Sheet:
    """Rows of poses, each scaled to a person's size and standing on its own strip of floor."""

    def __init__(self) -> None:
        self.vertices: list[Vector] = []
        self.faces: list[tuple[list[int], int]] = []
        self.captions: list[tuple[str, Vector]] = []
        self.rows = self.columns = 0

    def add_row(
        self, obj: Any, frames: list[int], title: str, bones: list[str] | None = None, words: list[str] | None = None
    ) -> None:
        scene: Any = bpy.context.scene
        poses = [obj.pose.bones[name] for name in bones] if bones else list(obj.pose.bones)
        heads = [obj.matrix_world @ pose.bone.head_local for pose in poses]
        scale = 1.55 / max(max(head[axis] for head in heads) - min(head[axis] for head in heads) for axis in range(3))
        base = -_ROW * self.rows
        for column, frame in enumerate(frames):
            scene.frame_set(frame)
            centre = sum((obj.matrix_world @ pose.head for pose in poses), Vector()) / len(poses)
            place = (
                Matrix.Translation((column * _SPACING, 0, base)) @ Matrix.Rotation(0.9, 4, "Z") @ Matrix.Scale(scale, 4)
            )
            for pose in poses:
                self._bone(obj, pose, poses, place @ Matrix.Translation((-centre.x, -centre.y, 0)), scale)
            self.captions += [(words[column], Vector((column * _SPACING - 0.3, -3, base - 0.25)))] if words else []
        self._box(
            [
                Vector((x, y, base + z))
                for x in (-0.7, len(frames) * _SPACING - 0.5)
                for y in (-1, 1)
                for z in (-0.03, 0)
            ],
            (3,) * 6,
        )
        self.captions.append((title, Vector((-0.6, -3, base + 2.05))))
        self.rows, self.columns = self.rows + 1, max(self.columns, len(frames))

    def render(self, path: Path, width: int = 1600) -> None:
        scene: Any = bpy.data.scenes.new("Sheet")
        mesh: Any = bpy.data.meshes.new("Sheet")
        mesh.from_pydata(self.vertices, [], [corners for corners, _ in self.faces])
        mesh.polygons.foreach_set("material_index", [colour for _, colour in self.faces])
        for colour in _COLOURS:
            mesh.materials.append(bpy.data.materials.new("Sheet"))
            mesh.materials[-1].diffuse_color = (*colour, 1)
        lens: Any = bpy.data.cameras.new("Sheet")
        across, down = self.columns * _SPACING + 0.6, self.rows * _ROW + 0.2
        lens.type, lens.ortho_scale = "ORTHO", max(across, down)
        parts = [(mesh, Vector()), (lens, Vector((across / 2 - 0.9, -20, 2.4 - down / 2)))]
        for text, place in self.captions:
            curve: Any = bpy.data.curves.new("Sheet", "FONT")
            curve.body, curve.size = text, 0.22
            curve.materials.append(mesh.materials[-1])
            parts.append((curve, place))
        for data, place in parts:
            obj = bpy.data.objects.new("Sheet", data)
            obj.location, obj.rotation_euler.x = place, 0 if data is mesh else 1.5708
            scene.collection.objects.link(obj)
            scene.camera = obj if data is lens else scene.camera
        scene.world = bpy.data.worlds.new("Sheet")
        scene.world.color = (1, 1, 1)
        scene.render.engine = "CYCLES"  # which, unlike Workbench, needs no graphics driver
        scene.render.filepath = str(path)
        scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 12, False, 1
        scene.render.resolution_x, scene.render.resolution_y = width, round(width * down / across)
        scene.view_settings.view_transform = "Standard"
        bpy.ops.render.render(write_still=True, scene=scene.name)

    def _bone(self, obj: Any, pose: Any, among: list[Any], place: Matrix, scale: float) -> None:
        """Towards each child, since an imported bone's own tail may point anywhere."""
        rest = obj.matrix_world @ pose.bone.matrix_local
        ends = [child.bone.head_local for child in among if _nearest_above(child, among) == pose] or [
            pose.bone.tail_local
        ]
        moved = place @ obj.matrix_world @ pose.matrix @ rest.inverted()
        for end in ends:
            along = obj.matrix_world @ end - rest.translation
            if 0.01 < along.length * scale < 0.7:
                side = along.cross(Vector((0, -1, 0.01))).normalized() * min(0.045 / scale, along.length / 4)
                front = side.cross(along).normalized() * side.length * 0.6
                self._box(
                    [
                        moved @ (rest.translation + side * x + along * y + front * z)
                        for x in (-1, 1)
                        for y in (0, 1)
                        for z in (-1, 1)
                    ],
                    _FACE_COLOURS,
                )

    def _box(self, corners: list[Vector], colours: tuple[int, ...]) -> None:
        self.faces += [
            ([len(self.vertices) + corner for corner in face], colour) for face, colour in zip(_FACES, colours)
        ]
        self.vertices += corners


def _nearest_above(pose: Any, among: list[Any]) -> Any:
    return next((parent for parent in pose.parent_recursive if parent in among), None)
