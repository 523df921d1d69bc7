"""A library of an animator's finished clips: told from capture, understood by name, and played as drawn."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phrasebook as pb
from phrasebook import bridge
from phrasebook.index.titles import names_a_reference_pose, title_of
from phrasebook.library.blender_files import keyed_rate
from phrasebook.synthesis.treadmill import ground_velocity
from support import keyed
from support.keyed import FPS, HEIGHT, on_its_root, points
from support.motions import transformed
from support.shared import data

CLOSE = 0.001 * HEIGHT
WORDS = "To Idle Loop Stand Up Down Sit Lie Land In Air Start Pose Get Crouch Fwd Jump A 01 Base zorb 歩く"
TAKES = keyed.clips()
RIG = TAKES["Rig|Idle_Loop"]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    with keyed.library_of(tmp_path_factory.mktemp("pack") / "pack.phrasebook", TAKES) as library:
        yield library


def clips_of(made):
    return [[source.clip.removeprefix("Rig|") for source in span] for span in made.sources]


def above_the_hips(motion):
    places = points(motion)[:, 1:]
    return places - places[:, :1] * [1, 0, 1]


def plays(motion, name):
    return np.abs(above_the_hips(motion) - above_the_hips(TAKES[f"Rig|{name}"][: len(motion)])).max() < CLOSE


def slide(motion):
    """Metres a second, of the feet while they are down."""
    feet = points(motion)[:, [motion.skeleton.names.index(f"{side}_foot") for side in ("left", "right")]]
    down = feet[..., 1] < feet[..., 1].min() + 0.005
    return np.median(np.linalg.norm(np.diff(feet, axis=0), axis=2)[down[1:] & down[:-1]]) * motion.fps


@pytest.mark.parametrize("name", ["Attack_A", "Attack_B", "Sitting_Enter", "Jump_Land", "Idle_Loop"])
@pytest.mark.parametrize(("seed", "variety"), [(1, 0), (2, 1)])
def test_every_bone_is_played_as_drawn_whatever_the_seed(pack, name, seed, variety):
    made, take = pack.generate(name, RIG, seed, pb.Shot(variety=variety)), TAKES[f"Rig|{name}"]
    assert len(made.motion) == len(take)
    assert np.abs(points(made.motion) - points(take)).max() < CLOSE
    assert "slot" in made.bones


def test_its_rig_is_known_at_another_size_and_its_timing_at_another_rate(pack):
    made = pack.generate("Attack_A", transformed(RIG, scale=100), 1, pb.Shot(2 * FPS)).motion
    assert np.abs(points(made[::2]) / 100 - points(TAKES["Rig|Attack_A"])).max() < CLOSE


def test_only_the_joins_are_blended(pack):
    made = pack.generate("walk, Attack_A, Attack_B, sprint, idle", RIG, 4, pb.Shot(variety=1))
    for span, name in zip(made.spans[:3], ("Walk_Loop", "Attack_A", "Attack_B")):
        assert plays(made.motion[span.start : min(span.end, span.start + 26)], name)
    assert [span.end - span.start for span in made.spans[1:3]] == [21, 17]
    assert made.spans[1].start > made.spans[0].end and made.spans[2].start == made.spans[1].end
    blend = above_the_hips(made.motion[made.spans[0].end - 2 : made.spans[1].start + 1])
    assert np.abs(np.diff(blend, axis=0)).max() < 1.5 * np.abs(np.diff(points(TAKES["Rig|Walk_Loop"]), axis=0)).max()
    assert abs(points(made.motion)[-1, 1, 0]) < 0.1  # the idle's stance has not turned it from its way


@pytest.mark.parametrize(
    ("word", "name", "gait"),
    [("walk", "Walk_Loop", keyed.WALK), ("jog", "Jog_Fwd_Loop", keyed.JOG), ("sprint", "Sprint_Loop", keyed.SPRINT)],
)
def test_a_cycle_goes_round_at_its_own_timing_and_the_speed_of_its_standing_foot(pack, word, name, gait):
    made, period = pack.generate(f"{word} for 4 seconds", RIG, 1).motion, gait[0]
    assert len(made) == 4 * FPS + 1
    assert all(plays(made[start : start + period], name) for start in range(0, len(made), period))
    assert points(made)[-1, 1, ::2] == pytest.approx([0, 4 * keyed.speed_of(gait)], rel=0.02, abs=0.02)
    assert np.abs(points(made[:1]) - points(TAKES[f"Rig|{name}"][:1])).max() < CLOSE
    assert (len(pack.generate(word, RIG, 1).motion) - 1) % period == 0
    spot = pack.generate(word, RIG, 1, pb.Shot(in_place=True)).motion
    assert np.abs(on_its_root(spot[:period]) - on_its_root(TAKES[f"Rig|{name}"][:period])).max() < CLOSE


def test_a_sprinters_speed_is_not_that_of_a_foot_that_lands_or_lifts():
    soles = np.zeros((12, 1, 2, 3))
    soles[:, 0, :, 2] = -np.cumsum([0, 0.1, 0.44, 0.45, 0.44, 0.2, 0.3, -1, -0.9, 0, 0, 0])[:, None]
    soles[7:, ..., 1] = 0.3
    assert ground_velocity(soles, FPS, sure=True) == pytest.approx([0, 0, 0.44 * FPS])


def test_on_another_rig_it_keeps_its_timing_and_its_feet_do_not_slide(pack, walk):
    made = pack.generate("walk for 4 seconds", walk, 1, pb.Shot(FPS, variety=1)).motion
    assert slide(made) < 0.05
    assert np.abs(above_the_hips(made[26:52]) - above_the_hips(made[52:78])).max() < 0.04
    assert points(made)[-1, 0, 2] == pytest.approx(4 * keyed.speed_of(keyed.WALK), rel=0.05)


def test_on_another_rig_the_parts_of_a_move_still_meet(pack, walk):
    enter, idle = (pack.generate(name, walk, 1).motion for name in ("Sitting_Enter", "Sitting_Idle_Loop"))
    assert np.abs(points(enter)[-1] - points(idle)[0]).max() < 0.04


@pytest.mark.parametrize("name", ["Sitting_Exit", "Attack_A"])
def test_a_clip_that_is_no_cycle_loops_as_it_was_drawn(pack, name):
    made, take = pack.generate(name, RIG, 1, pb.Shot(FPS, loop=True)).motion, TAKES[f"Rig|{name}"]
    assert np.abs(points(made)[: len(take)] - points(take)).max() < 0.01 * HEIGHT


def test_feet_that_tread_water_go_nowhere():
    def circling(time):
        turns = 2 * np.pi * (time[:, None] + [0, 0.5])
        return np.stack([0 * turns, 0.3 * (1 - np.cos(turns)), -0.25 * np.sin(turns)], -1)

    clip = pb.make_loop(keyed.clip(80, height=0.88, ankles=circling))
    facts = bridge.clip_facts(clip.motion, loop=True)
    assert (clip.name, clip.speed, round(facts.speed, 3), facts.contacts) == ("Loop", 0, 0, ())


def test_a_distance_a_path_and_a_mark_are_met_with_no_clip_of_a_turn_or_a_stop(pack):
    made = pack.generate("idle, walk 5 m, stop", RIG, 1).motion
    assert points(made)[-1, 1, 2] == pytest.approx(5, abs=0.03) and slide(made[50:-25]) < 0.04
    made = pack.generate("walk", RIG, 1, pb.Shot(path=np.array([[0, 0, 0], [0, 0, 3], [4, 0, 5.0]]))).motion
    assert points(made)[-1, 1, ::2] == pytest.approx([4, 5], abs=0.1) and slide(made) < 0.08
    for words in ("walk, stop", "run, stop"):
        made = pack.generate(words, RIG, 1, pb.Shot(to=(2, 0, -6), facing=(-1, 0, 0))).motion
        left, right = points(made)[-1, [made.skeleton.names.index(f"{side}_thigh") for side in ("left", "right")]]
        assert ((left + right) / 2)[::2] == pytest.approx([2, -6], abs=0.04)
        assert np.arctan2(*(left - right)[::2]) == pytest.approx(0, abs=0.1)


def test_blends_on_the_spot_neither_move_nor_turn_the_root(tmp_path):
    takes = {name: TAKES[f"Rig|{name}"] for name in ("Idle_Loop", "Walk_Loop")}
    takes["Lean_Loop"] = keyed.clip(30, height=keyed.wave(0.8, 0.03), back=0.25)
    with keyed.library_of(tmp_path / "pack.phrasebook", takes) as pack:
        assert np.abs(points(pack.generate("Idle_Loop, Lean_Loop", RIG, 1).motion)[:, 0]).max() < 0.02
        carried = pack.generate("idle", RIG, 1, pb.Shot(FPS, after=takes["Idle_Loop"][:21])).motion
        assert np.abs(points(carried)[-1] - points(takes["Idle_Loop"])[0]).max() < 0.03


def test_a_last_crouch_stays_down(tmp_path):
    takes = {"Idle_Loop": TAKES["Rig|Idle_Loop"], "Crouch_Idle_Loop": keyed.clip(30, height=keyed.wave(0.55, 0.03))}
    takes["Crouch_Enter"] = keyed.clip(20, height=keyed.going(0.95, 0.55), stance=keyed.going(-0.25, 0))
    takes["Crouch_Exit"] = takes["Crouch_Enter"].picked(np.arange(21)[::-1])
    with keyed.library_of(tmp_path / "pack.phrasebook", takes) as pack:
        assert points(pack.generate("idle, crouch", RIG, 1).motion)[-1, 1, 1] < 0.6


def test_the_parts_of_a_move_are_played_as_one(pack):
    made = pack.generate("sit for 5 seconds", RIG, 1)
    assert clips_of(made) == [["Sitting_Enter", "Sitting_Idle_Loop", "Sitting_Exit"]] and len(made.motion) == 121
    assert plays(made.motion[:26], "Sitting_Enter") and plays(made.motion[25:56], "Sitting_Idle_Loop")
    assert plays(made.motion[-20:], "Sitting_Exit")
    jump = pack.generate("jump", RIG, 1)
    assert clips_of(jump) == [["Jump_Start", "Jump_Loop", "Jump_Land"]] and len(jump.motion) < 1.5 * FPS
    assert clips_of(pack.generate("sit down", RIG, 1)) == [["Sitting_Enter"]]
    assert clips_of(pack.generate("sit for 4 s, stand up", RIG, 1)) == [
        ["Sitting_Enter", "Sitting_Idle_Loop"],
        ["Sitting_Exit"],
    ]


def test_letters_are_variants_and_a_jog_is_a_run(pack):
    def chosen(words):
        return {clips_of(pack.generate(words, RIG, seed, pb.Shot(variety=1)))[0][0] for seed in range(8)}

    assert chosen("attack") == {"Attack_A", "Attack_B"}
    assert chosen("run") == {"Jog_Fwd_Loop", "Sprint_Loop"}
    assert (chosen("run fast"), chosen("jog")) == ({"Sprint_Loop"}, {"Jog_Fwd_Loop"})
    assert {match.clip for match in pack.search("run", top=2)} == {"Rig|Jog_Fwd_Loop", "Rig|Sprint_Loop"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("t-pose", "reference pose"),
        ('"Rig|T-Pose"', "reference pose"),
        ("jump 2 m", "none that can"),
        ("kick", 'no "kick"'),
    ],
)
def test_what_a_pack_lacks_is_refused(pack, words, cause):
    with pytest.raises(pb.PhrasebookError, match=cause):
        pack.generate(words, RIG, 1)


def test_a_reference_pose_is_not_stood_in(tmp_path):
    takes = {name: TAKES[f"Rig|{name}"] for name in ("T-Pose", "Walk_Loop")}
    with (
        keyed.library_of(tmp_path / "a.phrasebook", takes) as library,
        pytest.raises(pb.PhrasebookError, match='no "wait"'),
    ):
        library.generate("wait", RIG, 1)


def test_other_packs_habits(tmp_path):
    names = {
        "MM_Idle": "Idle_Loop",
        "MM_Jump": "Jump_Start",
        "MM_Fall_Loop": "Jump_Loop",
        "MM_Land": "Jump_Land",
        "Stand To Sit": "Sitting_Enter",
        "Sitting Idle": "Sitting_Idle_Loop",
        "Sit To Stand": "Sitting_Exit",
    }
    takes = {name: TAKES[f"Rig|{its}"] for name, its in names.items()}
    ahead = keyed.gait(*keyed.WALK)
    way = np.outer(np.arange(len(ahead)), [0, 0, 1.5 / FPS])[:, None] * np.eye(3)[0, :, None]
    takes |= {
        "A_Walk_F_RootMotion": replace(ahead, translations=ahead.translations + way),
        "A_Walk_B": keyed.gait(*keyed.WALK, bearing=-1)[:-1],
        "Turn_Left_90": keyed.clip(20, stance=-0.25, heading=keyed.going(0, np.pi / 2)),
    }
    with keyed.library_of(tmp_path / "a.phrasebook", takes) as library:
        assert clips_of(library.generate("jump, sit", RIG, 1)) == [[*names][1:4], [*names][4:]]
        for words, clip, metres in (
            ("walk", "A_Walk_F_RootMotion", 4.5),
            ("walk backwards", "A_Walk_B", -3 * keyed.speed_of(keyed.WALK)),
        ):
            made = library.generate(f"{words} for 3 s", RIG, 1)
            assert clips_of(made) == [[clip]] and points(made.motion)[-1, 1, 2] == pytest.approx(metres, abs=0.05)
        for side, way_x in (("left", 3), ("right", -3)):
            made = library.generate(f"idle, turn {side}, walk 3 m", RIG, 1)
            assert clips_of(made)[1] == ["Turn_Left_90"]
            assert points(made.motion)[-1, 1, ::2] == pytest.approx([way_x, 0], abs=0.2)


def test_a_packs_start_and_stop_lead_into_its_stride_and_count_towards_a_distance(tmp_path):
    stride, shares = TAKES["Rig|Walk_Loop"], keyed.going(0, 1)(np.linspace(0, 1, 27))
    takes = {"Idle": RIG, "Walk": stride, "Walk_Start": keyed.mixed(RIG[:1], stride, shares)}
    takes["Walk_Stop"] = keyed.mixed(RIG[:1], stride, 1 - shares)
    with keyed.library_of(tmp_path / "a.phrasebook", takes) as library:
        made = library.generate("idle, walk 5 m, stop", RIG, 1)
    assert clips_of(made) == [["Idle"], ["Walk", "Walk_Start"], ["Idle", "Walk_Stop"]]
    assert made.spans[1].start - made.spans[0].end == 26
    assert points(made.motion)[-1, 1, 2] == pytest.approx(5, abs=0.03)


def test_a_toy_with_no_knees_walks_forwards(tmp_path):
    takes = {"idle": keyed.toy(40, 0), "walk": keyed.toy(20, 0.7), "sprint": keyed.toy(14, 1)}
    with keyed.library_of(tmp_path / "a.phrasebook", takes) as library:
        walk, run = (points(library.generate(f"{word} for 2 s", takes["idle"], 1).motion) for word in ("walk", "run"))
    swing = 2 * np.pi * 0.7 * keyed.TOY_LEG * FPS / 20  # how fast its foot passes under its hip
    assert walk[-1, 0] == pytest.approx([0, 0, 2 * swing], abs=0.3 * swing) and run[-1, 0, 2] > 1.5 * walk[-1, 0, 2]


def test_capture_is_not_taken_for_keys_even_beside_a_pack(tmp_path, sample, cmu):
    assert not sample._index().keyed and not cmu._index().keyed
    takes = {name: TAKES[name] for name in ("Rig|Walk_Loop", "Rig|Attack_A")}
    with keyed.library_of(tmp_path / "a.phrasebook", takes) as library:
        for seed in range(2):
            library.add(pb.synthetic_take("walk", seed)[0], "walk", name=f"capture {seed}")
        made = library.generate("walk, attack, walk", RIG, 1)
        assert [clips[0].split()[0] for clips in clips_of(made)] == ["capture", "Attack_A", "capture"]
        attack = made.motion[made.spans[1].start : made.spans[1].end]
        assert np.abs(attack.rotations[:, 2:] - TAKES["Rig|Attack_A"].rotations[:21, 2:]).max() < 1e-3
        assert np.abs(np.diff(points(made.motion[: made.spans[1].start])[:, 1:], axis=0)).max() < 0.2


@pytest.mark.parametrize(
    ("name", "words", "part"),
    [
        ("Armature|Sit_Chair_Down", "sit chair", "enter"),
        ("Sit_Chair_StandUp", "sit chair", "exit"),
        ("ThirdPersonJump_End", "jump", "exit"),
        ("A_Jump_InAir_Loop_Masc", "jump", "middle"),
        ("Knight@Attack01", "attack", ""),
        ("Standing Melee Attack", "melee attack", ""),
        ("Start Walking", "walking", "enter"),
        ("Walk_To_Run", "walk run", "between"),
        ("Crouch_Out", "crouch", "exit"),
        ("Push_Ups", "push ups", ""),
        ("walk-loop.001", "walk", "middle"),
        ("Walk_InPlace_L", "walk left", ""),
    ],
)
def test_a_name_is_one_move_or_a_part_of_one(name, words, part):
    assert (" ".join(word.text for word in title_of(name).words), title_of(name).part) == (words, part)


@given(st.lists(st.sampled_from([*WORDS.split(), "_", " ", "|", "."]), max_size=7).map("_".join))
def test_any_name_has_a_label_or_no_title(name):
    title = title_of(name)
    assert title is None or (title.words and all(title.as_label().keys))


def test_reference_poses_are_known_by_name():
    assert all(names_a_reference_pose(name, True) for name in ("A_TPose", "Rig|A-Pose", "BindPose", "Knight_T_Pose"))
    assert not names_a_reference_pose("Death_A_Pose", True) and not names_a_reference_pose("t-pose and walk", False)


def test_a_gltf_file_is_read_at_the_rate_of_its_keys(tmp_path):
    assert [keyed_rate(data(name)) for name in ("rigs/quaternius_human.glb", "keyed/Rig_Medium_General.glb")] == [
        24,
        30,
    ]
    sparse = {"accessors": [{"count": 7, "min": [0], "max": [2]}], "animations": [{"samplers": [{"input": 0}]}]}
    for text in (json.dumps(sparse), "[]", "no JSON"):
        (tmp_path / "a.gltf").write_text(text)
        assert keyed_rate(tmp_path / "a.gltf") is None
