"""A shot is changed by its cues, and only what must change does."""

from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.wire import receive, send
from support.limbs import foot_slide
from support.motions import points_of
from support.scenes import chair, empty, facing_of, feet_of, hillside, hips_of

ROOM = {"Door": empty(-3, 4, 90), "Chair": chair(1, 5, 180), "Exit": empty(4, 0)}


def shot(**changes):
    return pb.Shot(24, **{"props": ROOM, "metre": 1} | changes)


@pytest.fixture(scope="module")
def scene(sample, walk):
    return sample.generate("walk to Door, wave, walk to Chair, sit, stand up, walk to Exit", walk, 1, shot())


@pytest.fixture(scope="module")
def routine(sample, walk):
    return sample.generate("walk, jump, wave, run", walk, 1, shot())


def changed(made, number, **changes):
    return [replace(cue, **changes) if cue.number == number else cue for cue in made.cues]


def kept(old, new):
    """For each new move: whether its limbs have the very poses of an old one. All of it must be sound motion."""
    points = np.stack(list(points_of(new.motion).values()), 1)
    assert np.linalg.norm(np.diff(points, 2, axis=0), axis=2).max() < 0.16
    assert all(one.start < one.end <= following.start for one, following in zip(new.spans, new.spans[1:]))
    assert [cue.number for cue in new.cues] == list(range(len(new.spans)))
    poses = {pose.tobytes() for pose in old.motion.rotations[:, 1:]}
    frames = (new.motion.rotations[span.start + 1 : span.end, 1:] for span in new.spans)
    return "".join("k" if all(pose.tobytes() in poses for pose in its) else "-" for its in frames)


def test_with_no_change_nothing_changes_though_the_user_has_moved_it_off_its_mark(sample, scene, tmp_path):
    edited = replace(scene, motion=replace(scene.motion, translations=scene.motion.translations + 0.2))
    send(edited, tmp_path / "sent")
    again = sample.revise(receive(tmp_path / "sent"), scene.cues, shot())
    assert again.motion.translations == pytest.approx(edited.motion.translations, abs=1e-5)
    assert (again.spans, again.cues, again.sources) == (scene.spans, scene.cues, scene.sources)


def test_a_moved_mark_changes_the_ways_to_it_and_from_it(sample, scene):
    new = sample.revise(scene, scene.cues, shot(props=ROOM | {"Door": empty(-2, 6)}))
    assert kept(scene, new) == "-k--kk"
    assert hips_of(new.motion)[new.spans[0].end, ::2] == pytest.approx([-2, 6], abs=0.03)
    assert hips_of(new.motion)[-100:] == pytest.approx(hips_of(scene.motion)[-100:], abs=1e-5)
    assert foot_slide(feet_of(new.motion), 24) < 0.05


def test_a_higher_seat_is_sat_on_and_got_up_from_anew(sample, scene):
    new = sample.revise(scene, scene.cues, shot(props=ROOM | {"Chair": chair(1, 5, 180, 0.58)}))
    assert kept(scene, new)[:5] == "kk---"
    assert hips_of(new.motion)[new.spans[3].end, 1] == pytest.approx(0.68, abs=0.03)


def test_other_words_change_one_move_and_leave_the_marks_hit(sample, scene):
    new = sample.revise(scene, changed(scene, 1, words="jump"), shot())
    assert kept(scene, new)[:2] == "k-" and new.spans[1].word == "jump"
    assert kept(scene, new)[4:] == "kk"
    assert hips_of(new.motion)[-1, ::2] == pytest.approx([4, 0], abs=0.04)


def test_a_redone_move_takes_the_same_frames_and_a_locked_one_is_not_redone(sample, routine):
    cues = [replace(cue, seed=5, locked=cue.number != 2) for cue in routine.cues]
    new = sample.revise(routine, cues, shot())
    assert kept(routine, new) == "kk-k"
    assert (len(new.motion), new.spans[3]) == (len(routine.motion), routine.spans[3])
    assert [cue.seed for cue in new.cues] == [1, 1, 5, 1]


@pytest.mark.parametrize("locked", [False, True])
def test_moves_are_reordered_added_and_removed(sample, routine, locked):
    first, jump, wave, _ = (replace(cue, locked=locked) for cue in routine.cues)
    new = sample.revise(routine, [wave, first, pb.Cue("turn left, run"), jump], shot())
    assert [span.word for span in new.spans] == ["wave", "walk", "turn", "run", "jump"]
    assert kept(routine, new) == ("kk--k" if locked else "k---k")
    assert hips_of(new.motion)[0, ::2] == pytest.approx([0, 0], abs=0.05)


def test_a_length_a_frame_and_a_mark_can_each_be_given_and_cleared(sample, routine):
    new = sample.revise(routine, changed(routine, 0, seconds=4), shot())
    assert kept(routine, new) == "-kkk" and new.spans[0].end - new.spans[0].start == 96
    cues = changed(routine, 0, mark="Door", faces_as_mark=True, arrives=9)
    new = sample.revise(routine, cues, shot())
    assert kept(routine, new) == "-kkk" and new.spans[0].end == 216
    assert hips_of(new.motion)[216, ::2] == pytest.approx([-3, 4], abs=0.03)
    assert facing_of(new.motion)[216] == pytest.approx(90, abs=6)
    cleared = sample.revise(new, changed(new, 0, mark="", arrives=None), shot())
    assert cleared.cues[0].words == "walk" and abs(hips_of(cleared.motion)[cleared.spans[0].end, 0]) < 0.5


def test_a_move_is_performed_from_the_result_that_it_is_pinned_to(sample, routine):
    other = next(one for one in sample.search("jump", per_clip=3) if one.clip != routine.sources[1][0].clip)
    new = sample.revise(routine, changed(routine, 1, pin=pb.Source(other.clip, other.start, other.end)), shot())
    source = new.sources[1][0]
    assert kept(routine, new) == "k-kk"
    assert source.clip == other.clip and source.start < other.end and other.start < source.end


def test_getting_up_is_not_kept_for_one_who_no_longer_sits(sample, walk):
    made = sample.generate("sit down, stand up, walk", walk, 1, shot())
    new = sample.revise(made, changed(made, 0, words="wave"), shot())
    assert hips_of(new.motion)[:, 1].min() > 0.75


def test_kept_moves_are_carried_along_a_slope_and_leave_it_with_it(sample, routine):
    slope = shot(ground=hillside(lambda x, z: 0.2 * z, reach=30, step=30))
    on_it = sample.revise(routine, routine.cues, slope)
    longer = sample.revise(on_it, changed(on_it, 0, seconds=5), slope)
    assert kept(on_it, longer) == "-kkk"
    feet = feet_of(longer.motion)[longer.spans[2].start + 10]
    assert (feet[:, 1] - 0.2 * feet[:, 2]).min() == pytest.approx(feet_of(routine.motion)[..., 1].min(), abs=0.03)
    assert feet_of(sample.revise(longer, longer.cues, shot()).motion)[longer.spans[2].start, :, 1].max() < 0.2


@pytest.mark.parametrize(
    ("number", "changes", "props", "message"),
    [
        (0, {"locked": True}, {"Door": empty(0, 6)}, 'is locked, but does not end at "Door"'),
        (1, {"locked": True, "words": "jump"}, {}, "is locked"),
        (1, {"mark": "Nowhere"}, {}, "no object called"),
        (1, {"pin": pb.Source("gone", 0, 50)}, {}, "no longer has"),
        (1, {"arrives": float("nan")}, {}, "must lie from"),
        (2, {"arrives": 1.0}, {}, "takes about"),
        (1, {"number": 9}, {}, "no move 9"),
    ],
)
def test_what_cannot_be_done_is_refused(sample, scene, number, changes, props, message):
    cues = [replace(cue, **changes) if its == number else cue for its, cue in enumerate(scene.cues)]
    with pytest.raises(pb.PhrasebookError, match=message):
        sample.revise(scene, cues, shot(props=ROOM | props))


def test_earlier_moves_give_way_to_a_longer_one_that_must_end_on_time(sample, walk):
    made = sample.generate("walk, jump, walk", walk, 1, shot(seconds=8))
    new = sample.revise(made, changed(made, 1, words="wave for 5 s"), shot())
    assert len(new.motion) == len(made.motion) and new.spans[0].end < made.spans[0].end
