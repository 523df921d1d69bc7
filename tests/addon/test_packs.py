"""Real packs of keyed clips, from their files to an action on their own armature."""

import shutil

import bpy
import numpy as np
import pytest

from support.blender import frames_of, imported, own_library, run, world_matrices
from support.shared import data


def played(obj, action=None):
    """(frames, bones, 3): a point on each bone that is off its axis, as seen from the root bone."""
    if action:
        obj.animation_data.action = action
        if hasattr(action, "slots"):
            obj.animation_data.action_slot = action.slots[0]
    matrices = world_matrices(obj, frames_of(obj))
    return (np.linalg.inv(matrices[:, :1]) @ matrices @ [0.05, 0.05, 0.05, 1])[..., :3], matrices[:, 0, :3, 3]


@pytest.mark.parametrize(
    ("file", "fps", "moves"),
    [
        ("rigs/quaternius_human.glb", 24, {"sword attack": "Sword_Attack", "die": "Death01", "jog": "Jog_Fwd_Loop"}),
        ("keyed/Rig_Medium_MovementBasic.glb", 30, {"long jump": "Jump_Full_Long", "Running_A": "Running_A"}),
    ],
)
def test_a_packs_moves_are_its_own_actions(scene, tmp_path, file, fps, moves):
    (folder := tmp_path / "pack").mkdir()
    shutil.copy(data(file), folder)
    own_library(tmp_path)
    run.add_folder(directory=str(folder))
    run.train()
    scene.render.fps = fps
    obj = imported(data(file))
    for track in obj.animation_data.nla_tracks:
        track.mute = True
    for words, name in moves.items():
        action = next(action for action in bpy.data.actions if action.name.startswith(name))
        drawn, _ = played(obj, action)
        run.generate(words=action.name if words == name else words, seed=7)  # Blender 4.3 adds the armature's name
        made, root = played(obj)
        assert (len(made) - 1) % (len(drawn) - 1) == 0
        assert np.abs(made[: len(drawn)] - drawn).max() < 0.005
        assert (np.ptp(root, axis=0).max() > 2) == (name.startswith(("Jog", "Run")))


def test_a_beasts_loop_stays_over_its_root(scene, tmp_path):
    fox = imported(data("rigs/fox.glb"))
    for track in fox.animation_data.nla_tracks:
        track.mute = True
    walk = next(action for action in bpy.data.actions if action.name.startswith("Walk"))
    drawn, _ = played(fox, walk)
    run.make_loop()
    made, root = played(fox)
    assert np.abs(made[:-1].mean(0) - drawn[:-1].mean(0)).max() < 0.01 * np.ptp(drawn)
    assert np.abs(root[0]).max() < 1e-3
