from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.features import exp_maps, joint_rotations, recognition_vector
from phrasebook.body.human import HUMAN
from phrasebook.body.retarget_to_body import to_body
from phrasebook.body.rigging import rig_of
from phrasebook.motion import quaternions as quat
from phrasebook.motion.sampling import resampled
from support.conventions import CONVENTIONS
from support.limbs import direction_errors
from support.motions import a_posed, points_of, renamed, transformed, with_rest_pose
from support.shared import data

REAL = ["cmu/02_02.bvh", "bandai/run_active_001.bvh", "dance/salsa_60_01.bvh"]
REAL += [f"rigs/{name}.bvh" for name in ("daz", "four_chest_joints", "kinect", "max_biped", "unity_locomotion")]
UP = [0, 1, 0]


def vector(motion):
    return recognition_vector(to_body(motion, rig_of(motion.skeleton)))


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_naming_maps_without_doubt(walk, convention):
    report = pb.inspect_rig(renamed(walk, CONVENTIONS[convention]))
    assert (report.roles, report.doubts) == (CONVENTIONS[convention], ())


@pytest.mark.parametrize("name", REAL)
def test_structure_alone_finds_what_the_names_do(name):
    take = pb.read_bvh(data(name))
    numbers = {bone: f"b{number}" for number, bone in enumerate(take.skeleton.names)}
    by_name, by_structure = pb.inspect_rig(take), pb.inspect_rig(renamed(take, numbers))
    assert by_name.doubts == by_structure.doubts == ()
    assert all(
        by_structure.roles[role] == numbers[bone] for role, bone in by_name.roles.items() if role in HUMAN.joints
    )


@pytest.mark.parametrize(
    "guise",
    [
        a_posed,
        lambda take: transformed(take, scale=100),
        lambda take: transformed(take, quat.about([1, 0, 0], np.pi / 2)),
        lambda take: transformed(take, quat.about(UP, 2.0)),
        lambda take: with_rest_pose(take, {"left_forearm": quat.about(UP, -0.6), "right_forearm": quat.about(UP, 0.6)}),
    ],
    ids=["A-pose", "centimetres", "Z up", "facing elsewhere", "bent elbows"],
)
def test_the_body_does_not_depend_on_how_the_rig_is_built(walk, guise):
    assert np.abs(vector(guise(walk)) - vector(walk)).max() < 0.01


def test_fourteen_joints_stay_far_from_the_singularity():
    take = pb.read_bvh(data("cmu/49_06.bvh"))  # a cartwheel
    maps = exp_maps(joint_rotations(to_body(take, rig_of(take.skeleton))))
    assert maps.shape[1] == 42
    assert np.linalg.norm(maps.reshape(-1, 3), axis=1).max() < 0.9 * np.pi


@pytest.mark.parametrize("target", REAL)
@pytest.mark.parametrize("source", ["cmu/135_04.bvh", "bandai/walk_normal_001.bvh"])
def test_limbs_keep_their_directions_on_another_rig(source, target):
    take = pb.read_bvh(data(source))
    take = take[take.first_live_frame : 150]
    carried = pb.transfer(take, replace(pb.read_bvh(data(target)).skeleton), plant=False).motion
    assert max(direction_errors(points_of(carried), points_of(take), UP, UP).values()) < 2


def test_fingers_carry_over_and_other_bones_are_left_alone(walk):
    source, target = pb.read_bvh(data("rigs/kinect.bvh")), pb.read_bvh(data("rigs/daz.bvh"))
    source.rotations[:, source.skeleton.names.index("LeftHandIndex2")] = quat.about(
        [0, 0, 1], np.linspace(0, -1, len(source))
    )
    made = pb.transfer(source, target)
    curl = made.motion.rotations[:, target.skeleton.names.index("lIndex2")]
    assert quat.angle(curl[0], curl[-1]) == pytest.approx(1, abs=0.05)
    assert "leftEye" not in made.bones
    assert "lIndex2" not in pb.transfer(walk, target).bones


def test_a_doubtful_map_is_refused_until_it_is_confirmed(walk, library):
    names = CONVENTIONS["unity"]
    swapped = renamed(
        walk,
        {
            role: name.replace("Left", "?").replace("Right", "Left").replace("?", "Right")
            for role, name in names.items()
        },
    )
    report = pb.inspect_rig(swapped)
    with pytest.raises(pb.PhrasebookError, match="named left are on its right"):
        library.add(swapped)
    assert pb.segment(swapped).boundaries("gesture")
    library.bone_maps[swapped.skeleton.signature] = report.roles
    assert np.allclose(vector(library.motion(library.add(swapped))), vector(walk), atol=1e-3)


def test_an_unworkable_correction_says_why(walk):
    with pytest.raises(pb.PhrasebookError, match="lacks left_upper_arm"):
        pb.inspect_rig(walk.with_roles({"hips": "hips"}))


def test_a_body_on_all_fours_is_no_human_whatever_its_names(walk):
    bends = {
        "hips": ([1, 0, 0], 1.5),
        "left_thigh": ([1, 0, 0], -1.5),
        "right_thigh": ([1, 0, 0], -1.5),
        "left_upper_arm": (UP, -1.57),
        "right_upper_arm": (UP, 1.57),
    }
    beast = with_rest_pose(walk, {name: quat.about(*bend) for name, bend in bends.items()})
    assert not pb.inspect_rig(beast).human


@pytest.mark.parametrize(("true", "scene"), [(120, 24), (120, 30), (60, 24), (24, 24), (30, 30)])
def test_the_capture_rate_is_told_from_the_motion(true, scene):
    take = resampled(pb.synthetic_take("walk jump run")[0], true)
    assert pb.likely_rate(replace(take, fps=scene)) == true
    assert pb.guess_rate(replace(take, fps=scene)).rate == true


def test_a_plainly_mistimed_take_is_sure_and_a_slow_one_is_only_offered():
    walk = pb.read_bvh(data("cmu/02_02.bvh"))
    assert pb.guess_rate(walk) == pb.RateGuess(walk.fps, True)
    assert pb.guess_rate(replace(walk, fps=24)) == pb.RateGuess(120, True)
    climb = resampled(pb.read_bvh(data("cmu/01_12.bvh"))[1:], 24)  # hanging from a bar is slow at its true rate
    assert pb.guess_rate(climb).rate > 24
    assert not pb.guess_rate(climb).sure
