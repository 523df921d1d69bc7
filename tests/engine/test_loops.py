"""Loops, from words and from a take."""

import json
from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.rigging import rig_of
from phrasebook.body.root_motion import root_poses
from phrasebook.cli import main
from phrasebook.game.laps import Lap
from phrasebook.motion import quaternions as quat
from phrasebook.motion.sampling import ease
from support.looping import heading, joints, quality, slide
from support.motions import headed, routine, transformed, write_take
from support.rooted import rooted
from support.shared import data

CYCLE = 1.1  # seconds, of the synthetic performer's walk, to within a tenth


def assert_a_straight_cycle(motion, bearing=0, steps=1):
    made = quality(motion)
    assert made.steps == steps and abs(made.left) < 0.08 / steps
    assert abs(quat.wrapped(np.radians(made.bearing - bearing))) < 0.002 and abs(made.facing) < 2
    assert made.seam < 1e-3 and made.jolt < 1.1
    assert made.pace > 0.65 and made.slide < 0.025 * made.speed**2 + 0.02
    return made


def assert_it_returns(motion):
    made = quality(motion)
    assert np.abs(joints(motion)[-1] - joints(motion)[0]).max() < 1e-3
    assert made.jolt <= 1 and made.slide < 0.03


def drifting(take, degrees, way=0.0):
    """Turning and creeping ever more, as badly tracked capture does."""
    shares = np.linspace(0, 1, len(take))
    turns, rotations = quat.about([0, 1, 0], np.radians(degrees) * shares), take.rotations.copy()
    rotations[:, 0] = quat.multiply(turns, rotations[:, 0])
    steps = quat.rotate(turns[:-1, None], np.diff(take.translations, axis=0)) + np.array([way / len(take), 0, 0])
    places = take.translations[0] + np.concatenate([steps[:1] * 0, steps.cumsum(0)])
    return replace(take, rotations=rotations, translations=places)


@pytest.mark.parametrize(("words", "fps", "variety"), [("walk", 24, 0.5), ("run", 29.97, 0), ("walk", 120, 1)])
def test_a_gait_is_one_straight_cycle(sample, walk, words, fps, variety):
    made = sample.generate(words, walk, 1, pb.Shot(fps, variety, loop=True))
    assert assert_a_straight_cycle(made.motion).seconds < 1.2 * CYCLE
    assert (made.motion.fps, made.loop, made.spans) == (fps, True, [pb.Span(words, 0, len(made.motion))])


@pytest.mark.parametrize(("words", "bearing"), [("walk", 0), ("jog", 0), ("walk backwards", 180)])
def test_real_capture_gives_straight_cycles_on_another_rig(cmu, words, bearing):
    rig = pb.read_bvh(data("rigs/unity_locomotion.bvh"))
    for seed in range(2):
        assert_a_straight_cycle(cmu.generate(words, rig, seed, pb.Shot(60, loop=True)).motion, bearing)


@pytest.mark.parametrize(
    ("words", "options", "steps", "seconds", "metres"),
    [
        ("walk for 3.6 seconds", {}, 3, 3.6, None),
        ("walk", {"seconds": 2.5}, 2, 2.5, None),
        ("walk 6 steps", {}, 3, None, None),
        ("walk 3 m in 3 seconds", {}, 3, 3, 3),
    ],
)
def test_a_stated_amount_is_kept_in_whole_cycles(sample, walk, words, options, steps, seconds, metres):
    made = sample.generate(words, walk, 1, pb.Shot(30, loop=True, **options)).motion
    made = assert_a_straight_cycle(made, steps=steps)
    assert made.seconds == (seconds or made.seconds)
    assert not metres or made.speed * made.seconds == pytest.approx(metres, abs=0.005)


@pytest.mark.parametrize(
    ("words", "cause"), [("walk 3 steps", "even"), ("walk for 0.3 s", "its time"), ("walk 0.2 m", "its distance")]
)
def test_amounts_that_no_cycle_meets_are_refused(sample, walk, words, cause):
    with pytest.raises(pb.PhrasebookError, match=cause):
        sample.generate(words, walk, 1, pb.Shot(loop=True))


def test_a_rate_that_leaves_no_frames_is_refused(sample, walk):
    with pytest.raises(pb.PhrasebookError, match="raise the frame rate"):
        sample.generate("idle", walk, 1, pb.Shot(1, loop=True))


@pytest.mark.parametrize("words", ["idle", "wave", "jump", "sit down", "walk in a circle"])
def test_what_goes_nowhere_returns(sample, walk, words):
    assert_it_returns(sample.generate(words, walk, 1, pb.Shot(loop=True)).motion)


def test_real_moves_return_and_keep_their_time(cmu, walk):
    for words in ("idle", "punch", "dance for 5 seconds"):
        made = cmu.generate(words, walk, 2, pb.Shot(30, loop=True)).motion
        assert np.abs(joints(made)[-1] - joints(made)[0]).max() < 1e-3
    assert len(made) == 151


def test_a_posture_is_held_all_through(sample, walk):
    made = sample.generate("sit for 2 seconds", walk, 1, pb.Shot(30, loop=True))
    assert_it_returns(made.motion)
    assert len(made.motion) == 61 and len(made.spans) == len(made.sources) == len(made.phrases) == 1
    assert joints(made.motion)[:, 0, 1].max() < 0.8 * joints(walk)[0, 0, 1]


def test_several_moves_turn_only_as_they_say(sample, walk):
    straight, turning = (
        sample.generate(w, walk, 1, pb.Shot(loop=True)).motion for w in ("walk jump", "walk, turn left")
    )
    assert abs(quality(straight).bearing) < 0.1 and quality(straight).seam < 1e-3
    assert np.diff(heading(turning)[[0, -1]]) == pytest.approx(90, abs=0.1)


def test_another_performance_of_a_loop_is_a_loop(sample, walk):
    made = sample.generate("walk", walk, 1, pb.Shot(loop=True))
    again = sample.regenerate(made, 0, 2).motion
    assert_a_straight_cycle(again)
    assert len(again) == len(made.motion) and not np.allclose(again.rotations, made.motion.rotations, atol=1e-3)


def test_a_root_bone_goes_evenly_and_in_place_only_stills_it(sample, walk):
    rig = rooted(walk)
    going, staying = (sample.generate("walk", rig, 1, pb.Shot(loop=True, in_place=s)).motion for s in (False, True))
    root = root_poses(going, rig_of(rig.skeleton))
    assert root == pytest.approx(np.outer(np.linspace(0, root[-1, 2], len(root)), [0, 0, 1, 0]), abs=1e-4)
    assert root[-1, 2] > 1 and np.abs(root_poses(staying, rig_of(rig.skeleton))).max() < 1e-4
    assert staying.translations[:, 1] == pytest.approx(going.translations[:, 1], abs=1e-4)


@pytest.mark.parametrize(
    "guise",
    [
        lambda take: drifting(headed(take, 2), 50, 0.3),
        lambda take: transformed(take, quat.about([1, 0, 0], np.pi / 2), 100),
        lambda take: rooted(drifting(take, -40)),
    ],
)
def test_a_takes_own_gait_becomes_one_straight_cycle(walk, guise):
    clip = pb.make_loop(guise(walk), fps=24)
    made = assert_a_straight_cycle(clip.motion)
    assert (clip.name, clip.motion.fps, clip.loop) == ("Walk_Fwd_Loop", 24, True)
    assert clip.speed == pytest.approx(made.speed, rel=0.01) and made.seconds == pytest.approx(CYCLE, rel=0.12)


@pytest.mark.parametrize(("name", "move"), [("02_02", "Walk"), ("16_19", "Walk"), ("16_37", "Run")])
def test_real_gaits_that_veer_become_straight(name, move):
    clip = pb.make_loop(pb.read_bvh(data(f"cmu/{name}.bvh")), fps=60)
    assert_a_straight_cycle(clip.motion)
    assert clip.name == f"{move}_Fwd_Loop"


def test_a_stride_that_gathers_speed_gets_an_even_pace(walk):
    lap = Lap.of(pb.make_loop(walk).motion, rig_of(walk.skeleton))
    times = np.linspace(0, 1.3, 50)
    made = quality(pb.make_loop(lap.at(0.6 * times + 0.4 * times**2, 30)).motion)
    assert made.pace > 0.9 * quality(lap.motion()).pace and made.jolt < 1.1


def test_a_range_of_barely_one_cycle_is_closed_and_half_of_one_is_refused(walk):
    assert_a_straight_cycle(pb.make_loop(walk[55:87]).motion)
    with pytest.raises(pb.PhrasebookError, match="whole cycle"):
        pb.make_loop(walk[40:58])


def test_a_loop_keeps_bones_that_are_no_part_of_the_body(walk):
    old = walk.skeleton
    skeleton = pb.Skeleton(
        (*old.names, "tail"),
        (*old.parents, 0),
        np.vstack([old.offsets, [0, 0, -0.1]]),
        (*old.channels, old.channels[1]),
    )
    wag = quat.about([0, 1, 0], np.linspace(0, 1, len(walk)))[:, None]
    take = pb.Motion(skeleton, walk.fps, np.concatenate([walk.rotations, wag], 1), walk.translations)
    clip = pb.make_loop(take.with_own_sample_poses())
    (source,), tail = clip.sources, quat.log(clip.motion.rotations[:, -1])[:, 1]
    assert tail.mean() == pytest.approx((source.start + source.end) / 2 / len(walk), abs=0.02)
    assert np.ptp(tail) > 0.02 and tail[0] == pytest.approx(tail[-1], abs=1e-5) and "tail" in clip.bones


@pytest.mark.parametrize("repeats_its_first", [True, False])
def test_a_cycle_that_goes_round_already_is_left_as_drawn(walk, repeats_its_first):
    drawn = pb.make_loop(walk, in_place=True)
    again = pb.make_loop(drawn.motion if repeats_its_first else drawn.motion[:-1], in_place=True)
    assert len(again.motion) == len(drawn.motion) and again.speed == pytest.approx(drawn.speed, rel=0.03)
    assert np.abs(joints(again.motion) - joints(drawn.motion)).max() < 0.002
    assert_a_straight_cycle(pb.make_loop(drawn.motion).motion)


def test_a_range_with_no_gait_is_closed_as_a_whole():
    take = drifting(pb.synthetic_take("wave jump", 3)[0][8:], 25, 0.1)
    clip = pb.make_loop(take)
    assert_it_returns(clip.motion)
    assert (len(clip.motion), clip.speed, clip.name) == (len(take), 0, "Loop")
    assert abs(heading(clip.motion)[0]) < 2 and np.ptp(joints(clip.motion)[:, 0, 1]) > 0.3


@pytest.mark.parametrize("way", [0.01, 0.45])
def test_a_long_range_keeps_its_middle_unless_its_feet_would_slide(way):
    take = pb.synthetic_take("wave jump wave jump wave jump", 3)[0][8:]
    made = pb.make_loop(drifting(take, 0, way)).motion
    assert_it_returns(made)
    assert slide(made[170:250]) < 0.005
    assert way > 0.1 or quat.angle(made.rotations[170:250, 1:], take.rotations[170:250, 1:]).max() < 1e-3


def test_the_seam_has_no_kink(walk):
    """A swing that is cut off in full flight leaves faster than it came."""
    take = walk.picked([0] * 60)
    arm, time = take.skeleton.names.index("left_forearm"), np.linspace(0, 1, 60)
    take.rotations[:, arm] = quat.multiply(take.rotations[:, arm], quat.about([0, 1, 0], -np.sin(np.pi * time)))
    hand = joints(pb.make_loop(take).motion)[:, rig_of(take.skeleton).body.joints.index("left_hand")]
    assert np.linalg.norm(hand[1] - hand[0] - hand[-1] + hand[-2]) < 0.4 * np.linalg.norm(hand[9] - hand[7])


def test_a_body_that_is_no_human_loops():
    take = routine("ab").with_roles({})[:50]
    take = replace(take, rotations=quat.slerp(quat.IDENTITY, take.rotations, 0.4 * ease(np.ones((50, 1)))))
    made = pb.make_loop(take, seconds=3).motion
    assert len(made) == 91 and quat.angle(made.rotations[0], made.rotations[-1]).max() < 1e-3
    assert quat.angle(take.rotations[0], take.rotations[-1]).max() > 0.1


@pytest.mark.parametrize(
    ("take", "options", "cause"),
    [
        (lambda walk: walk[:4], {}, "longer range"),
        (lambda walk: walk[:0], {}, "longer range"),
        (lambda walk: "walk.bvh", {}, "read_bvh"),
        (lambda walk: walk, {"fps": 0}, "frame rate"),
        (lambda walk: walk, {"seconds": 1800, "fps": 1000}, "limit"),
        (lambda walk: replace(walk, translations=walk.translations * np.nan), {}, "not numbers"),
        (lambda walk: pb.synthetic_take("sit")[0], {}, "another posture"),
        (lambda walk: drifting(walk.picked([0] * 200), 97), {}, "97°"),
    ],
)
def test_what_cannot_loop_is_refused(walk, take, options, cause):
    with pytest.raises(pb.PhrasebookError, match=cause):
        pb.make_loop(take(walk), **options)


def test_the_loop_command(tmp_path, capsys):
    take, out = write_take(tmp_path / "take.bvh", "wave walk"), tmp_path / "loop.bvh"
    assert main(["loop", str(take), "--start", "95", "--fps", "24", "-o", str(out), "--json"]) == 0
    said, before = json.loads(capsys.readouterr().out), take.read_bytes()
    assert said["speed"] == pytest.approx(assert_a_straight_cycle(pb.read_bvh(out)).speed, abs=0.01)
    assert said["start"] >= 95 and said["steps"][0] == {"foot": "left", "time": 0}
    for arguments, cause in ((["-o", take], "own file"), (["-o", out, "--end", 9999], "range within")):
        assert main(["loop", str(take), *map(str, arguments)]) == 1
        assert cause in capsys.readouterr().err
    assert take.read_bytes() == before


@pytest.mark.parametrize("fps", [24, 30])
def test_a_keyed_cycle_loops_as_it_was_drawn(library, walk, fps):
    drawn = pb.make_loop(rooted(walk), fps, in_place=True)
    late = drawn.motion.picked((np.arange(len(drawn.motion)) + 5) % (len(drawn.motion) - 1)).with_own_sample_poses()
    library.add(late, "walk", name="Walk_Loop")
    library.train()
    going, staying = (library.generate("walk", late, 1, pb.Shot(loop=True, in_place=s)).motion for s in (False, True))
    assert len(staying) == len(drawn.motion) and np.abs(joints(staying) - joints(drawn.motion)).max() < 0.003
    assert assert_a_straight_cycle(going).speed == pytest.approx(drawn.speed, rel=0.03)


def test_a_gait_that_was_captured_on_a_curve_no_longer_leans():
    motion = pb.make_loop(pb.read_bvh(data("hdm05/HDM_mm_jogLeftCircle4StepsRstart_012_120.bvh"))).motion
    at, points = rig_of(motion.skeleton).body.joints.index, joints(motion).mean(0)
    tall = points[at("head")] - (points[at("left_foot")] + points[at("right_foot")]) / 2
    assert abs(tall[0] / tall[1]) < 0.03 and assert_a_straight_cycle(motion).speed > 2
