"""New motion stands flat on the floor, whatever the rig's rest pose and however a take drifts."""

from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.motion import quaternions as quat
from support.motions import points_of, transformed, with_rest_pose
from support.shared import data

LEG, ANKLE, PITCH = 0.85, 0.09, -24  # the synthetic performer's: metres, leg lengths and degrees


def stance(motion, up=1):
    """(feet, 2): the ankle's height and the foot's pitch, while the ankle is lowest."""
    points, rows = points_of(motion), []
    for side in ("left", "right"):
        ankle, toes = points[f"{side}_foot"], points[f"{side}_toes"]
        low = ankle[:, up] <= np.percentile(ankle[:, up], 30)
        rows.append([np.median(ankle[low, up]), np.degrees(np.arcsin(np.median(quat.unit(toes - ankle)[low, up])))])
    return np.array(rows)


def pitched(**degrees):
    return {bone: quat.about([1, 0, 0], np.radians(angle)) for bone, angle in degrees.items()}


def with_root_offset(motion, offset):
    offsets = np.vstack([offset, motion.skeleton.offsets[1:]])
    return replace(motion, skeleton=replace(motion.skeleton, offsets=offsets)).with_own_sample_poses()


def raised(motion, heights):
    translations = motion.translations.copy()
    translations[:, 0, 1] += heights
    return replace(motion, translations=translations).with_own_sample_poses()


def drifting(motion, rise):
    return raised(motion, np.linspace(0, rise, len(motion)))


@pytest.mark.parametrize(
    "rest",
    [
        pitched(left_thigh=-12, left_shin=33, left_foot=19, right_thigh=-38, right_shin=63, right_foot=-25),
        pitched(left_thigh=20, left_foot=15, left_toes=-35, right_thigh=-20),
        pitched(left_foot=50, right_foot=50),
        pitched(left_thigh=-28, left_shin=56, left_foot=-28, right_thigh=-28, right_shin=56, right_foot=-28),
    ],
    ids=["knees bent in a stride", "toe off", "feet pointed", "crouch"],
)
def test_a_rest_pose_that_does_not_stand_flat_is_not_believed(sample, walk, rest):
    rig = with_rest_pose(walk, rest)
    made = sample.generate("walk", rig, 1).motion
    assert stance(made)[:, 0] / LEG == pytest.approx([ANKLE] * 2, abs=0.01)
    assert stance(made)[:, 1] == pytest.approx([PITCH] * 2, abs=3)
    toes = rig.skeleton.names.index("left_toes")
    assert quat.angle(quat.mean(made.rotations[:, toes]), quat.mean(rig.rotations[:, toes].astype(float))) < 0.1


def test_high_heels_stay_high(sample, walk):
    heeled = replace(walk, skeleton=with_rest_pose(walk, pitched(left_foot=35, right_foot=35)).skeleton)
    made = sample.generate("walk", heeled.with_own_sample_poses(), 1).motion
    assert stance(made)[:, 1] == pytest.approx([PITCH - 35] * 2, abs=3)


@pytest.mark.parametrize("hips_at", [0, 0.2])
def test_a_rest_pose_that_lies_flat_shows_no_floor(sample, walk, hips_at):
    z_up = transformed(walk, quat.about([1, 0, 0], np.pi / 2))
    rotations = walk.rotations.copy()
    rotations[:, 0] = quat.multiply(quat.about([1, 0, 0], np.pi / 2), rotations[:, 0])
    rig = with_root_offset(replace(walk, rotations=rotations, translations=z_up.translations), [0, 0, hips_at * LEG])
    made = sample.generate("walk", rig, 1).motion
    assert stance(made, up=2)[:, 0] / LEG == pytest.approx([ANKLE] * 2, abs=0.01)
    assert quat.unit(np.diff(points_of(made)["hips"][[0, -1]], axis=0))[0] == pytest.approx([0, -1, 0], abs=0.1)


@pytest.mark.parametrize("rise", [0.3, 0.8, -0.3])
@pytest.mark.parametrize("built_on_the_floor", [True, False])
def test_a_rig_whose_take_drifts_has_its_floor_where_the_take_starts(sample, rise, built_on_the_floor):
    rig = drifting(pb.synthetic_take("walk " * 5)[0], rise)
    made = sample.generate("walk", rig if built_on_the_floor else with_root_offset(rig, [0, 0, 0]), 1).motion
    assert stance(made)[:, 0] / LEG == pytest.approx([ANKLE] * 2, abs=0.02)


@pytest.mark.parametrize(("name", "sentence"), [("02_02", "walk for 8 s"), ("127_06", "run")])
@pytest.mark.parametrize("rise", [0.15, -0.15], ids=["up", "down"])
def test_a_clip_that_drifts_gives_motion_on_the_floor(library, walk, name, sentence, rise):
    clip = pb.read_bvh(data(f"cmu/{name}.bvh"))[1:]
    leg = 2 * np.linalg.norm(clip.skeleton.offsets[clip.skeleton.names.index("LeftLeg")])
    library.add(drifting(clip, rise * leg * len(clip) / clip.fps), sentence.split()[0])
    library.train()
    made = library.generate(sentence, walk, 1).motion
    lowest = np.min([points_of(made)[f"{side}_toes"][:, 1] for side in ("left", "right")], axis=0)
    assert max(part.min() for part in np.array_split(lowest, len(made) // 15)) < 0.03


def test_a_drifting_take_is_carried_over_level_but_a_platform_and_a_ramp_stay(walk):
    take, other = pb.synthetic_take("walk " * 5)[0], transformed(walk, quat.about([0, 1, 0], 1.0))
    level = pb.transfer(drifting(take, 0.6), other).motion
    assert stance(level[-60:])[:, 0] / LEG == pytest.approx([ANKLE] * 2, abs=0.01)
    climbed = pb.transfer(raised(take, np.interp(np.arange(len(take)), [100, 106], [0, 0.2])), other).motion
    assert stance(climbed[-60:])[:, 0] == pytest.approx([ANKLE * LEG + 0.2] * 2, abs=0.01)
    hips = points_of(take)["hips"][:, 2]
    footholds = np.floor((hips - hips[0]) / 0.3) * 0.3  # planted feet stay level on a ramp, as they do not in a drift
    ramp = pb.transfer(raised(take, 0.15 * footholds), other).motion
    assert stance(ramp[-20:])[:, 0].max() > 0.12 * footholds[-1]
