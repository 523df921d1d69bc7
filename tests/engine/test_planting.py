from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.retarget_to_body import to_body
from phrasebook.body.retarget_to_rig import to_rig
from phrasebook.body.rigging import rig_of
from phrasebook.synthesis.planting import grounded, planted
from support.limbs import foot_slide
from support.motions import points_of, with_lengths


def slide(motion):
    points = points_of(motion)
    return foot_slide(np.stack([points[role] for role in points if role.endswith(("foot", "toes"))], 1), motion.fps)


def skating(walk, factor):
    """Its Body, with hips that travel farther than its steps take it."""
    body = to_body(walk, rig_of(walk.skeleton), whole=True)
    return body, replace(body, root=body.root * [factor, 1, factor])


def test_a_transfer_to_other_legs_slides_unless_it_is_planted(walk):
    rig = with_lengths(walk, {"shin": 0.5, "foot": 1.5, "toes": 2})
    assert slide(pb.transfer(walk, rig).motion) < 0.02 < slide(pb.transfer(walk, rig, plant=False).motion) / 2


def test_the_root_goes_where_the_planted_feet_carry_it(walk):
    true, skated = skating(walk, 1.5)
    mended = grounded(replace(skated, root=skated.root + np.array([0, 0.08, 0])), rig_of(walk.skeleton))
    assert np.ptp(mended.root[:, 2]) == pytest.approx(np.ptp(true.root[:, 2]), rel=0.05)
    assert mended.root[:, 1] == pytest.approx(true.root[:, 1], abs=0.01)


def test_the_hips_come_down_where_a_held_foot_would_be_out_of_reach(walk):
    rig, skated = rig_of(walk.skeleton), skating(walk, 1.4)[1]
    held = planted(skated, rig)
    assert (skated.root - held.root)[:, 1].max() > 0.01
    assert slide(to_rig(held, rig)) < slide(to_rig(skated, rig)) / 5
