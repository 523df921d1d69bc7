"""What a Blender in the background does to read FBX, glTF and .blend files for a library."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from .. import engine
from ..engine import bridge
from .armatures import all_armatures
from .empties import Rests, noting_rests, takes_of_empties
from .rates import known_rate
from .sampling import read_motion
from .source import sources_in_file
from .takes import as_take, has_guessed_name


def serve() -> None:
    """The other end of bridge.BlenderImporter."""
    for line in sys.stdin:
        path, answer = map(Path, json.loads(line))
        found: object
        try:
            found = _takes(path)
        except engine.PhrasebookError as error:
            found = f"{path.name}: {error}"
        except Exception as error:  # importers raise whatever they like
            lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
            reason = lines[-1] if lines else type(error).__name__
            found = f"{path.name} cannot be imported ({reason.strip()[:200]}): check that Blender can open it."
        bridge.send(found, answer)
        print(f"\n{bridge.BlenderImporter.DONE}", flush=True)


def _takes(path: Path) -> list[tuple["engine.Take", bool]]:
    """Each with whether its rate is sure."""
    suffix = path.suffix.lower()
    rests: Rests = {}
    if suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    else:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        assert bpy.context.scene
        bpy.context.scene.render.fps = (
            suffix != ".fbx" and bridge.keyed_rate(path)
        ) or 30  # glTF keys are sampled at the scene's rate
        with noting_rests() as rests:
            (_fbx_importer(path) if suffix == ".fbx" else bpy.ops.import_scene.gltf)(filepath=str(path))
    assert bpy.context.scene
    takes: list[tuple[engine.Take, bool]] = []
    for source in sources_in_file(all_armatures(), leave_out_made=False):
        rate, sure = known_rate(source, bpy.context.scene)
        reading = read_motion(source, rate)
        try:
            while True:
                next(reading)
        except StopIteration as done:
            take = as_take(source, done.value)
            if has_guessed_name(source):  # the library reads words from a name, and finds none in this one
                take = replace(take, name=f"take {len(takes) + 1}")
            takes.append((take, sure or suffix != ".blend"))
    if rests and not takes:
        takes = [(take, True) for take in takes_of_empties(bpy.context.scene, rests)]
    if not takes:
        raise engine.PhrasebookError("it has no animated armature, so there is nothing to add.")
    return takes


def _fbx_importer(path: Path) -> Any:
    """Only the newer of Blender's two importers reads FBX as text."""
    with path.open("rb") as file:
        is_text = b"FBXHeaderExtension:" in file.read(4096)
    if not is_text:
        return bpy.ops.import_scene.fbx
    if bpy.app.version < (4, 5, 0):
        raise engine.PhrasebookError("it is ASCII FBX, which needs Blender 4.5 or later: or export it as binary FBX.")
    return bpy.ops.wm.fbx_import
