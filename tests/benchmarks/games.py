"""The Game page's operators, on a rig with a mesh. An export's peer is Blender's exporter, run on the same clips."""

from functools import partial

import bpy

from .blender import _empty_scene, _quiet, _timed
from .inputs import DATA, part, pb
from .measuring import seconds


def run(scratch, options):
    with _quiet():
        bpy.ops.phrasebook.load_sample()
    library = bpy.context.scene.phrasebook.library
    for length in (4, 60):
        _loop(length, scratch, library)
    _character(library)
    _timed("Locomotion set, first", "the sample", "locomotion_set")
    _timed("Locomotion set", "the sample", "locomotion_set")
    obj = _character(library)
    with _quiet():
        bpy.ops.phrasebook.generate(words="walk for 2 s", seed=1)
    for clips in (1, 40):
        while len(bpy.data.actions) < clips:
            part("scene.strips").stash(obj, obj.animation_data.action.copy())
        _hand_on(f"{clips} x 2 s", scratch)


def _loop(length, scratch, library):
    _empty_scene(library)
    with pb.Library(library) as moves:
        walk = moves.generate(f"walk for {length} s", pb.synthetic_take("walk")[0], seed=1).motion
    pb.write_bvh(walk, scratch / "take.bvh")
    with _quiet():
        bpy.ops.phrasebook.import_take(filepath=str(scratch / "take.bvh"))
    obj = bpy.context.object
    back_to_take = partial(part("scene.curves").play, obj.animation_data, obj.animation_data.action)
    _timed("Make a loop", f"{length} s", "make_loop", None, back_to_take)


def _character(library):
    _empty_scene(library)
    with _quiet():
        bpy.ops.import_scene.gltf(filepath=str(DATA / "rigs" / "quaternius_human.glb"))
    obj = bpy.context.view_layer.objects.active = bpy.data.objects["Rig"]
    obj.animation_data_clear()
    bpy.data.batch_remove(bpy.data.actions[:])
    return obj


def _hand_on(size, scratch):
    for ending, exporter in ((".glb", bpy.ops.export_scene.gltf), (".fbx", bpy.ops.export_scene.fbx)):
        with _quiet():
            peer = "Blender's exporter", seconds(partial(exporter, filepath=str(scratch / f"peer{ending}")))
        _timed(f"Export clips to {ending}", size, "export_clips", peer, filepath=str(scratch / f"clips{ending}"))
    _timed("Mark contacts", size, "measure_clips")
    _timed("Mark as assets", size, "mark_assets")
