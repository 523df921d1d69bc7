"""A root bone takes the travel and the heading, and the body stays where it was."""

from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.placing import in_place, root_track, starting_at
from phrasebook.body.rigging import rig_of
from phrasebook.body.root_motion import root_bones, root_poses, travel_on_hips, travel_on_root
from phrasebook.motion import quaternions as quat
from phrasebook.motion.kinematics import forward
from phrasebook.synthesis.finishing import eased_from
from support.motions import points_of, transformed
from support.rooted import HELPERS, rooted
from support.shared import data


def captured(name):
    motion = rooted(pb.read_bvh(data(f"cmu/{name}.bvh"))[1:])
    return motion, rig_of(motion.skeleton)


def same_body(one, other):
    ours, theirs = points_of(one), points_of(other)
    return all(np.allclose(ours[role], theirs[role], atol=1e-4) for role in ours)


@pytest.mark.parametrize("turn", [quat.IDENTITY, quat.about([1, 0, 0], np.pi / 2)])
def test_the_root_goes_smoothly_along_the_floor_under_a_walk(turn):
    take = transformed(captured("16_17")[0], turn)  # turns left by a quarter
    rig = rig_of(take.skeleton)
    made = travel_on_root(take, rig)
    root, (headings, hips) = root_poses(made, rig), root_track(made, rig)
    assert same_body(made, take) and not root[:, 1].round(6).any()
    assert root[[0, -1]][:, ::2] == pytest.approx(hips[[0, -1]][:, ::2], abs=0.01)
    assert np.abs(root[:, ::2] - hips[:, ::2]).max() < 0.15
    assert root[-1, 3] - root[0, 3] == pytest.approx(headings[-1] - headings[0], abs=0.25) and np.ptp(headings) > 1.2
    assert np.diff(root[:, ::2], 2, axis=0).std() < 0.5 * np.diff(hips[:, ::2], 2, axis=0).std()
    assert travel_on_root(made, rig).translations == pytest.approx(made.translations, abs=1e-4)
    assert travel_on_hips(made, rig).translations[:, :2] == pytest.approx(take.translations[:, :2], abs=1e-4)


def test_the_root_does_not_swim_under_a_body_that_stays():
    take = rooted(pb.synthetic_take("wave jump wave walk")[0])
    rig = rig_of(take.skeleton)
    root, waving = root_poses(travel_on_root(take, rig), rig), pb.synthetic_take("wave jump wave walk")[1][2].end
    assert np.ptp(root[: waving - 15], axis=0).max() < 1e-6 and np.ptp(root, axis=0).max() > 1


def test_in_place_only_stills_the_root():
    take, rig = captured("16_17")
    travelling, still = travel_on_root(take, rig), in_place(take, rig)
    assert np.ptp(root_poses(still, rig), axis=0).max() < 1e-6
    assert still.rotations[:, 1:] == pytest.approx(travelling.rotations[:, 1:], abs=1e-6)
    assert still.translations[:, 1:] == pytest.approx(travelling.translations[:, 1:], abs=1e-4)


@pytest.mark.parametrize("turn", [0, 0.4])
def test_a_loop_has_an_even_pace_and_closes_in_every_other_channel(turn):
    take, rig = captured("35_01")
    cycle = starting_at(take[20:55], rig, 0, np.zeros(3))
    cycle = eased_from(cycle, starting_at(cycle[:1], rig, turn, root_track(cycle, rig)[1][-1]), at_end=True)
    made = travel_on_root(cycle, rig, loop=True)
    steps = np.diff(root_poses(made, rig), axis=0)
    assert np.ptp(quat.length(steps[:, :3])) < 1e-6 and steps[:, 3] == pytest.approx(turn / len(steps), abs=1e-6)
    assert made.translations[0, 0] == pytest.approx(0, abs=1e-6)
    assert made.translations[-1, 1:] == pytest.approx(made.translations[0, 1:], abs=1e-4)
    assert quat.angle(made.rotations[-1, 1:], made.rotations[0, 1:]).max() < 1e-4


def test_the_root_meets_that_of_the_motion_on_either_side():
    take, rig = captured("16_17")
    whole = travel_on_root(take, rig)
    middle = travel_on_root(take[30:61], rig, after=whole[:31], before=whole[60:])
    assert root_poses(middle, rig)[[0, -1]] == pytest.approx(root_poses(whole, rig)[[30, 60]], abs=1e-6)
    away = replace(take, translations=take.translations + np.array([[0], [200], [0], [0]]) * [1, 0, 0])
    assert not travel_on_root(away[30:], rig, after=away[:31]).translations[:, 0].round(6).any()


def test_ik_helpers_follow_their_limbs(walk):
    target = rooted(walk)
    made = pb.transfer(captured("35_01")[0], target)
    places, points = forward(made.motion)[1], points_of(made.motion)
    for helper, role in HELPERS.items():
        assert places[:, target.skeleton.names.index(helper)] == pytest.approx(points[role], abs=1e-6)
    assert {"Reference", *HELPERS} <= set(root_bones(rig_of(target.skeleton))) <= set(made.bones)
    assert np.ptp(places[:, 0], axis=0).max() > 2


def test_the_root_is_found_and_can_be_corrected(walk):
    take, roles = rooted(walk), pb.inspect_rig(walk).roles
    assert pb.inspect_rig(take).root == "Reference" and pb.inspect_rig(walk).root is None
    assert travel_on_root(walk, rig_of(walk.skeleton)) is walk
    assert pb.inspect_rig(take.with_roles(roles)).root == "Reference"
    assert pb.inspect_rig(take.with_roles(roles | {"root": ""})).root is None
    with pytest.raises(pb.PhrasebookError, match="hips hang from"):
        pb.inspect_rig(take.with_roles(roles | {"root": "ik_foot_l"}))


def test_the_root_climbs_with_the_feet_and_not_with_a_jump():
    take = rooted(pb.synthetic_take("jump walk walk walk")[0])
    rig, translations = rig_of(take.skeleton), take.translations.copy()
    translations[:, 1, 1] += np.interp(np.arange(len(take)), [0.4 * len(take), 0.7 * len(take)], [0, 1])
    heights = forward(travel_on_root(replace(take, translations=translations), rig))[1][:, 0, 1]
    assert heights[: len(take) // 4] == pytest.approx(0, abs=1e-6) and heights[-1] == pytest.approx(1, abs=0.03)
