"""The locomotion set."""

import json
from itertools import pairwise

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.rigging import rig_of
from phrasebook.body.root_motion import root_poses
from phrasebook.cli import main
from phrasebook.game.directions import in_step
from phrasebook.game.laps import Lap
from phrasebook.game.locomotion import NAMES
from phrasebook.game.strides import Stride
from phrasebook.motion import quaternions as quat
from phrasebook.motion.kinematics import forward
from phrasebook.wire import receive, send
from support.looping import heading, joints, jolt, quality, slide
from support.motions import routine, write_take
from support.rooted import rooted

BEARINGS = {"Fwd": 0, "FwdLeft": 45, "Left": 90, "BwdLeft": 135, "Bwd": 180}
BEARINGS |= {way.replace("Left", "Right"): -bearing for way, bearing in BEARINGS.items() if "Left" in way}


@pytest.fixture(scope="module", params=["sample", "cmu"])
def made(request, walk):
    return request.getfixturevalue(request.param).locomotion_set(rooted(walk), fps=30)


@pytest.fixture(scope="module")
def clips(made):
    return {clip.name: clip for clip in made.clips}


def test_each_clip_is_there_or_is_named_with_what_to_add(made, clips):
    assert sorted([*clips, *made.lacking]) == sorted(NAMES) and len(NAMES) == 28
    assert {"Idle_Loop", "Walk_Fwd_Start", "Walk_Fwd_Stop", "Run_FwdLeft_Loop", "Turn_Right_180", "Jump_Land"} <= {
        *clips
    }
    assert all("add" in reason for reason in made.lacking.values())
    assert all(clip.loop == name.endswith("_Loop") and clip.sources for name, clip in clips.items())
    # Neither library has a run backwards, and one that is played backwards is no such thing.
    assert "backward" in made.lacking["Run_Bwd_Loop"] and "backward" in made.lacking["Run_BwdLeft_Loop"]
    assert any("legs turned" in note for note in made.notes)


def test_cycles_go_their_way_in_step(clips):
    for gait in ("Walk", "Run"):
        for way, bearing in BEARINGS.items():
            if clip := clips.get(f"{gait}_{way}_Loop"):
                seen = quality(clip.motion)
                assert clip.bearing == bearing and np.cos(np.radians(seen.bearing - bearing)) > 0.99999
                assert clip.speed == pytest.approx(seen.speed, rel=0.01) and seen.slide < 0.04 * seen.speed + 0.02
                assert seen.seam < 1e-3 and abs(seen.left) < 0.07 and abs(seen.right - seen.left - 0.5) < 0.07
                assert len(clip.motion) == len(clips[f"{gait}_Fwd_Loop"].motion)


def test_a_diagonal_has_its_legs_along_the_way_and_its_shoulders_ahead(clips):
    at, points = rig_of(clips["Idle_Loop"].motion.skeleton).body.joints.index, joints(clips["Walk_FwdLeft_Loop"].motion)
    shoulders = (points[:, at("left_upper_arm")] - points[:, at("right_upper_arm")]).mean(0)
    toes = sum(points[:, at(f"{side}_toes")] - points[:, at(f"{side}_foot")] for side in ("left", "right")).mean(0)
    assert abs(np.degrees(np.arctan2(shoulders[2], shoulders[0]))) < 6
    assert np.degrees(np.arctan2(toes[0], toes[2])) == pytest.approx(45, abs=12)


def test_clips_meet_in_every_channel_but_the_roots(clips):
    chains = [["Idle_Loop", f"{g}_Fwd_Start", f"{g}_Fwd_Loop", f"{g}_Fwd_Stop", "Idle_Loop"] for g in ("Walk", "Run")]
    chains += [["Idle_Loop", name, "Idle_Loop"] for name in clips if name.startswith("Turn")]
    chains += [["Idle_Loop", "Jump_Start", "Jump_Loop", "Jump_Land", "Idle_Loop"]]
    for first, second in (pair for chain in chains for pair in pairwise(chain) if {*pair} <= {*clips}):
        before, after = clips[first].motion, clips[second].motion
        assert quat.angle(before.rotations[-1, 1:], after.rotations[0, 1:]).max() < 1e-3, (first, second)
        assert before.translations[-1, 1:] == pytest.approx(after.translations[0, 1:], abs=1e-3), (first, second)
        assert np.abs(root_poses(after[:1], rig_of(after.skeleton))).max() < 1e-3, second
        if "Fwd" in first + second:
            assert jolt(joints(before), joints(after)) < 1.1, (first, second)


def test_starts_stops_and_turns_do_what_they_say_on_planted_feet(clips):
    def paces(name):
        return np.diff(joints(clips[name].motion)[:, 0, 2]) * 30 / clips["Walk_Fwd_Loop"].speed

    for starting in (paces("Walk_Fwd_Start"), paces("Walk_Fwd_Stop")[::-1]):
        assert abs(starting[0]) < 0.15 and starting[-3:].mean() > 0.75 and len(starting) < 100
    for name, degrees in (("Turn_Left_90", 90), ("Turn_Right_180", -180)):
        assert np.diff(heading(clips[name].motion)[[0, -1]]) == pytest.approx(degrees, abs=0.1) == clips[name].turn
    for name, clip in clips.items():
        assert clip.loop or slide(clip.motion) < 0.05 + 0.1 * clip.speed, name


def test_a_turn_steps_out_of_the_idles_stance_and_into_it(clips):
    for name in ("Turn_Left_90", "Turn_Right_180"):
        motion = clips[name].motion
        soles = rig_of(motion.skeleton).soles(*forward(motion))
        down = soles[1:, ..., 1].min(2) < soles[0, ..., 1].min() + 0.005
        slides = np.linalg.norm(np.diff(soles[..., ::2], axis=0), axis=3).min(2) * down
        assert slides.sum(0).max() < 0.12, name


def test_the_jumps_loop_hangs_in_the_air(clips):
    air, standing = (joints(clips[name].motion)[..., 1].min(1) for name in ("Jump_Loop", "Idle_Loop"))
    assert air.min() > standing.max() + 0.1


def test_in_place_keeps_the_speeds_and_the_meetings(sample, walk, tmp_path):
    steps = []
    going, staying = (
        sample.locomotion_set(walk),
        sample.locomotion_set(walk, 0, None, True, None, lambda s, _: steps.append(s)),
    )
    send(staying, tmp_path / "set")
    clips = {clip.name: clip for clip in receive(tmp_path / "set").clips}
    assert [clip.speed for clip in clips.values()] == pytest.approx([clip.speed for clip in going.clips])
    assert all(np.abs(joints(clip.motion)[:, 0, ::2]).max() < 0.25 for clip in clips.values())
    assert joints(clips["Walk_Fwd_Start"].motion)[-1] == pytest.approx(
        joints(clips["Walk_Fwd_Loop"].motion)[0], abs=1e-3
    )
    assert steps == sorted(steps) and steps[-1] > 0.8


def test_a_library_of_one_unlabelled_stride_gives_no_start_turn_or_jump(library, walk):
    library.add(walk[20:95], name="take")
    library.train()
    made = library.locomotion_set(walk)
    assert [clip.name for clip in made.clips] == ["Walk_Fwd_Loop", "Walk_FwdLeft_Loop", "Walk_FwdRight_Loop"]
    assert "Idle_Loop" in made.lacking["Walk_Fwd_Start"]


def test_an_untrained_library_and_a_creature_are_refused(library, walk, tmp_path):
    library.add(walk, "walk")
    with pytest.raises(pb.PhrasebookError, match="train"):
        library.locomotion_set(walk)
    with pb.Library(tmp_path / "creature.phrasebook") as other, pytest.raises(pb.PhrasebookError, match="for a human"):
        other.add(creature := routine("ab").with_roles({}), "walk")
        other.locomotion_set(creature)


def test_the_command_writes_a_folder_and_replaces_only_its_own_files(sample, walk, tmp_path, capsys):
    def run(*more):
        return main(["locomotion", str(sample.path), "-o", str(folder), *map(str, more)]), capsys.readouterr().err

    def contents():
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    folder = tmp_path / "clips"
    status, notes = run()
    listed = json.loads((folder / "locomotion.json").read_text())
    assert status == 0 and "Lacking Walk_Bwd_Loop" in notes and "Walk_Bwd_Loop" in listed["lacking"]
    assert {*contents()} == {"locomotion.json", *(clip["file"] for clip in listed["clips"])}
    for clip in listed["clips"]:
        motion = pb.read_bvh(folder / clip["file"])
        way = np.linalg.norm((joints(motion)[-1, 0] - joints(motion)[0, 0])[::2])
        assert clip["loop"] == clip["name"].endswith("_Loop")
        assert way == pytest.approx(clip["speed"] * clip["seconds"], abs=0.1)
    first, other = contents(), pb.LocomotionSet((pb.make_loop(walk),), {}, ())
    assert "rig's own file" in run("--rig", folder / "Idle_Loop.bvh")[1]
    pb.write_set(other, folder)
    assert {name for name, data in contents().items() if data != first[name]} == {
        "Walk_Fwd_Loop.bvh",
        "locomotion.json",
    }

    write_take(folder / "Walk_Fwd_Loop.bvh", "walk")
    edited = contents()
    with pytest.raises(pb.PhrasebookError, match="is there already"):
        pb.write_set(other, folder)
    assert contents() == edited


@pytest.mark.parametrize("text", ["[1]", "{}", "not JSON", '{"maker": "Phrasebook", "clips": [3]}'])
def test_another_list_or_a_file_in_the_folders_place_is_left_alone(walk, tmp_path, text):
    made = pb.LocomotionSet((pb.make_loop(walk),), {}, ())
    (tmp_path / "locomotion.json").write_text(text)
    for folder, cause in ((tmp_path, "not the list"), (tmp_path / "locomotion.json", "Cannot write")):
        with pytest.raises(pb.PhrasebookError, match=cause):
            pb.write_set(made, folder)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_a_set_that_is_added_as_a_pack_gives_its_own_clips_back(sample, library, walk):
    drawn = {clip.name: clip for clip in sample.locomotion_set(rooted(walk)).clips}
    library.add_takes(
        (pb.Take(name, clip.motion.with_own_sample_poses()) for name, clip in drawn.items()), from_names=True
    )
    library.train()
    again = {clip.name: clip for clip in library.locomotion_set(rooted(walk)).clips}
    assert {name: clip.sources[0].clip for name, clip in again.items()} == {name: name for name in drawn}
    for name in ("Idle_Loop", "Walk_Fwd_Loop", "Run_FwdLeft_Loop", "Jump_Start", "Jump_Loop", "Jump_Land"):
        assert joints(again[name].motion) == pytest.approx(joints(drawn[name].motion), abs=0.015), name


def test_a_limp_is_brought_into_step(walk):
    lap = Lap.of(pb.make_loop(walk, 60).motion, rig_of(walk.skeleton))
    limping = lap.through(lap.shares + 0.1 * np.sin(np.pi * lap.shares) ** 2, 60)
    before, after = (quality(one.motion()) for one in (limping, in_step(Stride(limping, 0), 60, None)))
    assert before.right < 0.43 and after.right == pytest.approx(0.5, abs=0.03) and after.slide < 0.02
