"""Which clip a take is, when it is added again."""

import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.motion import quaternions as quat
from phrasebook.motion.sampling import resampled, smoothed
from phrasebook.motion.versions import frame_map
from support.motions import headed, write_take
from support.shared import ROOT, data

MIXAMO = "Armature|mixamo.com|Layer0"
TAKE = pb.synthetic_take("walk jump wave", 3)[0]
JUMP = pb.Span("hop", 120, 170)


def clips(library):
    return {clip.name: (clip.words, list(clip.spans)) for clip in library.info().clips}


def rejections(library):
    return [span for row in library._store.clips() for span in row.rejected]


def add_action(library, motion, name="Take", source="", words="", **more):
    take = pb.Take(name, motion, words, source=str(source), part=name, **more)
    return library.add_takes([take], overwrite_labels=bool(words), from_names=True)


def cleaned(motion):
    return replace(motion, rotations=quat.unit(smoothed(quat.continuous(motion.rotations), motion.fps / 30)))


def jittery(motion):
    noise = np.random.default_rng(0).normal(0, 0.01, (*motion.rotations.shape[:2], 3)).astype(np.float32)
    return replace(motion, rotations=quat.multiply(motion.rotations, quat.exp(noise)))


def posed(motion, bone, radians):
    rotations, joint = motion.rotations.copy(), motion.skeleton.names.index(bone)
    rotations[:, joint] = quat.multiply(rotations[:, joint], quat.about([1, 0, 0], radians))
    return replace(motion, rotations=rotations)


@pytest.fixture
def blend(tmp_path):
    (path := tmp_path / "scene.blend").touch()
    return path


@pytest.mark.parametrize("words", ["jump", "walk"])
@pytest.mark.parametrize("seed", range(1, 5))
def test_a_different_motion_never_replaces_a_clip(library, blend, words, seed):
    first, second = pb.synthetic_take("walk", 0)[0], pb.synthetic_take(words, seed)[0]
    add_action(library, first, MIXAMO, blend, "stroll")
    assert add_action(library, second, MIXAMO, blend).added == [f"{MIXAMO} (2)"]
    assert add_action(library, first, MIXAMO, blend) == pb.Intake(unchanged=[MIXAMO])
    assert np.array_equal(library.motion(MIXAMO).rotations, first.rotations)
    assert [words for words, _ in clips(library).values()] == ["stroll", ""]


@pytest.mark.parametrize(("words", "seeds"), [("jump", (2, 3)), ("wave", (2, 8)), ("walk", (0, 16))])
def test_a_close_repeat_is_not_a_version(words, seeds):
    assert frame_map(*(pb.synthetic_take(words, seed)[0] for seed in seeds)) is None


def test_a_walk_on_the_spot_is_not_the_walk_that_travels(library, blend, walk):
    add_action(library, walk, MIXAMO, blend)
    assert add_action(library, replace(walk, translations=walk.translations * [1, 1, 0]), MIXAMO, blend).added


@pytest.mark.parametrize("cuts", [(), (100,)])
def test_the_same_motion_is_one_clip_under_any_name_and_file(library, blend, cuts):
    add_action(library, TAKE, "Take", "", "my routine")
    library.label("Take", JUMP)
    for name, source in (("Take", blend), ("Run_02", blend), ("Other", shutil.copy(blend, blend.with_stem("v2")))):
        assert not add_action(library, TAKE, name, source, cuts=cuts).added
        assert clips(library) == {"Take": ("my routine", [JUMP])}


def test_copies_in_one_batch_are_one_clip_unless_their_words_differ(library, blend, walk):
    add_action(library, walk, "Walk", blend)
    takes = [pb.Take(name, walk, source=str(blend), part=name) for name in ("Sneak", "Walk", "Walk.001")]
    for _ in range(2):
        library.add_takes(takes, from_names=True)
        assert clips(library) == {"Walk": ("Walk", []), "Sneak": ("Sneak", [])}


def test_a_renamed_file_keeps_its_clip_and_words(library, tmp_path):
    library.add(path := write_take(tmp_path / "takes" / "0042.bvh", "walk"), "limp")
    path.rename(path.with_stem("run"))
    assert not library.add_folder(path.parent).added
    assert clips(library) == {"0042": ("limp", [])}


@pytest.mark.parametrize(
    ("changed", "scale", "shift"),
    [
        (TAKE[37:-20], 1, -37),
        (pb.Motion.joined([pb.synthetic_take("run", 8)[0][:45], TAKE]), 1, 45),
        (resampled(TAKE, 120)[50:], 4, -50),
        (resampled(TAKE, 24), 0.8, 0),
        (replace(TAKE, fps=60), 1, 0),
        (replace(resampled(TAKE, 45), fps=30), 1.5, 0),
        (cleaned(TAKE)[10:], 1, -10),
        (jittery(TAKE)[:-9], 1, 0),
        (posed(TAKE, "head", 0.05), 1, 0),
        (headed(TAKE, 2)[5:], 1, -5),
    ],
    ids=["trimmed", "extended", "finer", "coarser", "rate", "slowed", "smoothed", "noisy", "edited", "turned"],
)
def test_a_changed_take_replaces_its_clip_and_labels_follow_their_motion(library, tmp_path, changed, scale, shift):
    pb.write_bvh(TAKE, path := tmp_path / "take.bvh")
    library.add(path, "routine")
    library.label("take", JUMP)
    library.judge("take", pb.Span("kick", 60, 90), right=False)
    pb.write_bvh(changed, path)
    assert library.add_folder(tmp_path) == pb.Intake(updated=["take"])
    assert len(library.motion("take")) == len(changed)
    assert clips(library) == {"take": ("routine", [pb.Span("hop", 120 * scale + shift, 170 * scale + shift)])}
    assert rejections(library) == [pb.Span("kick", 60 * scale + shift, 90 * scale + shift)]


def test_a_clip_stays_if_one_of_its_labels_cannot_be_carried(library, blend):
    add_action(library, TAKE, source=blend, spans=[pb.Span("walk", 0, 90), JUMP])
    assert add_action(library, TAKE[100:], source=blend).added == ["Take (2)"]
    assert add_action(library, TAKE[100:], source=blend).unchanged == ["Take (2)"]
    assert clips(library) == {"Take": ("", [pb.Span("walk", 0, 90), JUMP]), "Take (2)": ("", [pb.Span("hop", 20, 70)])}


def test_a_scrap_of_a_take_does_not_inherit_the_words_of_the_whole(library, blend):
    add_action(library, TAKE, source=blend, words="walk jump wave")
    add_action(library, TAKE[:80], source=blend)
    assert clips(library) == {"Take": ("walk jump wave", []), "Take (2)": ("", [])}


def test_a_part_under_another_name_stands_beside_the_whole(library, blend):
    add_action(library, TAKE, source=blend)
    assert add_action(library, TAKE[:-30], "Take_A", blend).added == ["Take_A"]


def test_rows_of_labels_csv_follow_a_trimmed_file_until_they_are_rewritten(library, tmp_path):
    def added(rows):
        (tmp_path / "labels.csv").write_text(f"file,words,start,end\n{rows}")
        assert not library.add_folder(tmp_path).failed
        return clips(library)

    pb.write_bvh(TAKE, tmp_path / "a.bvh")
    added("a,hop,120,170")
    library.label("a", pb.Span("limp", 70, 100))
    pb.write_bvh(TAKE[60:200], tmp_path / "a.bvh")
    for _ in range(2):
        assert added("a,hop,120,170") == {"a": ("", [pb.Span("limp", 10, 40), pb.Span("hop", 60, 110)])}
    assert added("a,hop,30,105") == {"a": ("", [pb.Span("limp", 10, 40), pb.Span("hop", 40, 105)])}


def test_typed_words_and_timed_words_do_not_erase_each_other(library, blend):
    add_action(library, TAKE, "Run", blend, spans=[JUMP])
    add_action(library, TAKE, "Run", blend, "routine")
    add_action(library, TAKE, "Run", blend)
    assert clips(library) == {"Run": ("routine", [JUMP])}
    add_action(library, TAKE, "Run", blend, spans=[JUMP, pb.Span("wave", 180, 220)])
    assert clips(library) == {"Run": ("routine", [JUMP, pb.Span("wave", 180, 220)])}


def test_a_clip_of_a_released_library_is_recognised(tmp_path):
    with pb.Library(shutil.copy(ROOT / "tests" / "stored" / "format-2.phrasebook", tmp_path)) as library:
        before = clips(library)
        for row in library._store.clips():
            assert not library.add_takes([pb.Take(row.stem, library.motion(row.name), "", (), (), row.source)]).added
        assert clips(library) == before


def test_real_repeats_of_one_move_are_told_apart_and_their_versions_are_not():
    takes = [pb.read_bvh(path) for path in sorted(data("hdm05").glob("*.bvh"))[:24]]
    assert not any(frame_map(first, second) for first, second in pairwise(takes))
    assert [round(frame_map(take, take[7:]).shift) for take in takes] == [-7] * len(takes)


@pytest.mark.parametrize("first", ["door", "glove"])
def test_a_prop_that_sorts_first_does_not_claim_a_new_library(library, tmp_path, first):
    names = ("frame", "leaf") if first == "door" else ("wrist", "index", "index_tip", "thumb", "thumb_tip")
    parents = (-1, 0, 1, 0, 3)[: len(names)]
    channels = (("Zrotation", "Xrotation", "Yrotation"),) * len(names)
    prop = pb.Skeleton(names, parents, np.random.default_rng(0).random((len(names), 3)), channels).at_rest(60)
    prop.rotations[:, 1] = quat.about([0, 1, 0], np.sin(np.arange(60) / 9))
    pb.write_bvh(prop, tmp_path / f"{first}.bvh")
    for seed in range(3):
        write_take(tmp_path / f"walk_{seed}.bvh", "walk", seed)
    with pb.Library(tmp_path / "by_files.phrasebook") as other:
        for report in (library.add_folder(tmp_path), other.add_files(sorted(tmp_path.glob("*.bvh")))):
            ((_, reason),) = report.failed
            assert (len(report.added), first in reason, "human motion" in reason) == (3, True, True)
    assert library.info().body == "human"
