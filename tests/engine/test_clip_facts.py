"""Game clips' names, and what is measured of their motion."""

import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import phrasebook as pb
from phrasebook import bridge
from phrasebook.motion.kinematics import forward
from phrasebook.motion.sampling import resampled
from support.shared import data


@pytest.mark.parametrize(
    ("words", "loop", "bearing", "name"),
    [
        ("walk", True, -3, "Walk_Fwd_Loop"),
        ("run", True, -130, "Run_BwdRight_Loop"),
        ("Walk_Bwd_Loop", True, 0, "Walk_Bwd_Loop"),
        ("walk.001", False, None, "Walk_001"),
        ("", True, 0, "Loop"),
        (" ?! ", False, None, "Clip"),
        ("révérence, बैठना 歩く", False, None, "Révérence_बैठना_歩く"),
    ],
)
def test_names(words, loop, bearing, name):
    assert bridge.game_name(words, loop, bearing) == name


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("walk for 3 seconds, then jump twice", "Walk_Jump"),
        ("turn left 90 degrees", "Turn_Left_90"),
        ("walk backwards slowly", "Walk_Bwd_Slow"),
        ("walk diagonally forward to the left", "Walk_FwdLeft"),
        ("walk 1 m, then walk 2 m, then wave with the right hand", "Walk_Wave_Right_Hand"),
    ],
)
def test_generated_motion_is_named_after_its_moves(sample, sentence, name):
    made = sample.generate(sentence, pb.synthetic_take("walk")[0], seed=1)
    assert bridge.game_name(bridge.words_for(made.labels, made.phrases)) == name


def test_free_names_are_new_and_fit_blender():
    draw, taken = random.Random(1), set()
    for words in ["".join(draw.choices("ab 歩é_.1", k=draw.randrange(90))) for _ in range(60)] * 3:
        loop = len(words) % 2 == 0
        name = bridge.free_name(bridge.game_name(words, loop), taken)
        assert name not in taken and len(name.encode()) <= 63 and "." not in name and bridge.says_loop(name) == loop
        taken.add(name)
    assert bridge.free_name("Walk_Fwd_Loop", {"Walk_Fwd_Loop"}) == "Walk_Fwd_02_Loop"


def test_the_move_in_a_name():
    names = {"Walk_Fwd_Loop": "Walk", "Armature|runFast": "Run", "A_Jump01": "Jump", "7": "Other"}
    assert {name: bridge.move_in(name) for name in names} == names


@pytest.fixture(scope="module")
def walk():
    take = pb.read_bvh(data("takes/86_01.bvh"))
    span = next(span for span in pb.describe(take) if span.word == "walk")
    return pb.at_origin(take[span.start :][: round(3 * take.fps)])


def test_feet_are_still_in_their_contacts_and_take_turns(walk):
    facts, roles = bridge.clip_facts(walk), pb.inspect_rig(walk).roles
    places, steps = forward(walk)[1], [foot for _, foot, down in facts.events() if down]
    assert len(steps) >= 3 and all(first != second for first, second in pairwise(steps))
    for foot in ("left", "right"):
        ankle = walk.skeleton.names.index(roles[f"{foot}_foot"])
        heel_and_toe = places[:, [ankle, walk.skeleton.children[ankle][0]]]
        way = np.linalg.norm(np.diff(heel_and_toe, axis=0), axis=2).min(1)
        down = np.concatenate([way[contact.down : contact.up] for contact in facts.contacts if contact.foot == foot])
        assert len(down) > 0.5 * len(way) and down.sum() < 0.2 * way.sum()


@pytest.mark.parametrize("fps", [24, 60])
def test_a_walk_on_the_spot_has_the_speed_and_the_steps_that_it_had(walk, fps):
    walk = resampled(walk, fps)
    moving, staying = bridge.clip_facts(walk), bridge.clip_facts(pb.at_origin(walk, stay=True))
    assert (moving.in_place, staying.in_place) == (False, True)
    assert staying.speed == pytest.approx(moving.speed, rel=0.1) and abs(staying.bearing - moving.bearing) < 10
    steps = [[frame for frame, _, down in facts.events() if down] for facts in (moving, staying)]
    assert steps[1] == pytest.approx(steps[0], abs=0.07 * fps)


def test_speed_is_in_the_scenes_metres_and_only_what_closes_is_a_loop():
    still = pb.synthetic_take("wave")[0].picked([0] * 31)
    slid = still.translations.copy()
    slid[:, 0, 0] += np.linspace(0, 300, 31)
    facts = bridge.clip_facts(replace(still, fps=30, translations=slid), loop=True, metre=100)
    assert (facts.loop, facts.speed, facts.bearing) == (True, pytest.approx(3, 0.01), pytest.approx(90, abs=1))
    assert not bridge.clip_facts(pb.synthetic_take("wave")[0][:40], loop=True).loop
    assert not bridge.clip_facts(still).loop


def test_a_contact_across_a_loops_seam_is_one_step():
    contact = bridge.clip_facts(pb.synthetic_take("walk")[0]).contacts[0]
    left, right = (replace(contact, foot=foot) for foot in ("left", "right"))
    contacts = replace(left, down=0, up=12), replace(right, down=0, up=2), replace(right, down=10, up=20)
    events = bridge.ClipFacts(21, 30, True, 1, 0, 0, False, contacts).events()
    assert events == [(0, "left", True), (2, "right", False), (10, "right", True), (12, "left", False)]
