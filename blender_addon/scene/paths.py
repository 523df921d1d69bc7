"""A curve object as points."""

from typing import Any

import bpy

from .. import engine
from ..arrays import Array, np
from .armatures import describe

_RESOLUTION = 32


def path_for(obj: bpy.types.Object, curve: bpy.types.Object | None) -> "Array | None":
    """In the world of the armature's Skeleton."""
    return describe(obj).points_from_world(path_points(curve)) if curve else None


def path_points(curve: bpy.types.Object) -> Array:
    """Its first spline, from start to end, in the world."""
    if not isinstance(curve.data, bpy.types.Curve) or not curve.data.splines:
        raise engine.PhrasebookError(f'"{curve.name}" has no spline to follow: choose a curve that has one.')
    line: Any = curve.data.copy()  # without any bevel, whose surface would take the place of the line
    bare: Any = bpy.data.objects.new("Phrasebook", line)
    try:
        line.bevel_mode, line.bevel_depth, line.extrude, line.dimensions = "ROUND", 0, 0, "3D"
        for spline in list(line.splines)[1:]:
            line.splines.remove(spline)
        line.splines[0].resolution_u = _RESOLUTION
        points = [curve.matrix_world @ vertex.co for vertex in bare.to_mesh().vertices]
        return np.array(points + points[:1] * line.splines[0].use_cyclic_u).reshape(-1, 3)
    finally:
        bpy.data.batch_remove([bare, line])
