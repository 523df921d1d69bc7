from dataclasses import replace

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.body.human import HUMAN
from support.motions import a_posed, routine, transformed
from support.shared import data, table


def take(words, seed=0):
    return pb.synthetic_take(words, seed)[0]


def average_precision(matches, word_of, word, most):
    ranks = np.flatnonzero([word_of[match.clip] == word for match in matches])
    return ((np.arange(len(ranks)) + 1) / (ranks + 1)).sum() / min(most, list(word_of.values()).count(word))


def words_of(library, matches):
    labels = {clip.name: clip.words.lower() for clip in library.info().clips}
    return [labels[match.clip] for match in matches]


def test_floors_on_performers_that_the_library_lacks(library):
    clips = table("hdm05/clips.csv")
    word_of = {library.add(data(f"hdm05/{c['file']}")): c["words"] for c in clips if c["role"] == "library"}
    queries = [(pb.read_bvh(data(f"hdm05/{c['file']}")), c["words"]) for c in clips if c["role"] == "query"]
    assert np.mean([average_precision(library.search(q, 20), word_of, word, 20) for q, word in queries]) > 0.975
    for word, query in {word: query for query, word in queries}.items():
        library.add(query, word, name=word)
    found = {word: [m for m in library.search(word, 200) if m.clip in word_of] for word in set(word_of.values())}
    assert np.mean([average_precision(matches, word_of, word, 200) for word, matches in found.items()]) > 0.9


def test_words_are_aligned_to_where_they_happen(sample):
    found, true = sample.spans("synthetic wave walk jump 14"), pb.synthetic_take("wave walk jump", 14)[1]
    assert [span.word for span in found] == ["wave", "walk", "jump"]
    assert [span.end for span in found] == pytest.approx([span.end for span in true], abs=12)


def test_timed_words_keep_their_frames_and_spelling(library):
    timed = [pb.Span("Walking", 3, 401), pb.Span("jumps", 431, 600)]
    library.add(pb.synthetic_take("walk jump wave", fps=120)[0], "walk jump wave", timed)
    library.train()
    assert library.spans("take")[:2] == timed
    assert library.spans("take")[2].word == "wave"


def test_a_few_labels_find_the_rest_inside_long_takes(library):
    for word in ("walk", "run", "jump", "wave"):
        library.add(take(word, 1), word, name=word)
    long_take, spans = pb.synthetic_take("walk wave walk jump run walk", 9)
    library.add(long_take, name="long")
    library.add(take("jump walk run", 8), name="other order")
    library.train()
    for query, (first, last) in {"wave": (1, 1), "run": (4, 4), "walk jump": (2, 3)}.items():
        match = next(match for match in library.search(query) if match.clip == "long")
        assert match.close
        assert spans[first].start - 20 <= match.start < match.end <= spans[last].end + 20
    assert library.search("walk jump")[0].clip == "long"
    assert library.search("jump walk")[0].clip == "other order"
    assert [match.clip for match in library.search("walk", top=9, per_clip=3)].count("long") == 3


def test_an_example_finds_its_own_frames_across_rigs_and_speeds(library):
    long_take = take("walk jump wave run", 3)
    library.add(long_take, name="long")
    library.add(take("walk", 4), name="walk")
    library.train()
    for example, slack in (
        (long_take[120:200], 1),
        (a_posed(transformed(long_take, scale=50))[120:200], 1),
        (replace(long_take[120:200], fps=23), 10),
    ):
        match = library.search(example)[0]
        assert (match.clip, match.start, match.end) == (
            "long",
            pytest.approx(120, abs=slack),
            pytest.approx(200, abs=slack),
        )


def test_what_nothing_resembles_is_not_close(sample):
    assert sample.search(take("run", 77))[0].close
    assert not any(match.close for match in sample.search(routine("abc")))


def test_mirror_images_and_halves_of_the_body(sample):
    left_wave = pb.transfer(take("wave", 30), take("wave"), mirrored=True).motion
    assert not sample.search(left_wave)[0].close
    best = sample.search(left_wave, mirrored=True)[0]
    assert (best.words, best.mirrored, best.close) == ("wave", True, True)
    mixed, waving = take("walk", 30)[:90], take("wave", 30)
    upper = ~HUMAN.lower_body
    mixed.rotations[:, upper] = waving.rotations[:90, upper]
    assert [sample.search(mixed, part=part)[0].words for part in ("upper", "lower")] == ["wave", "walk"]


def test_describe_names_what_it_knows_and_no_more(sample):
    known, spans = pb.synthetic_take("run wave jump", 40)
    found = sample.describe(pb.Motion.joined([known, routine("abcd")]))
    found = [span for span in found if span.word in sample.info().vocabulary]
    assert [span.word for span in found] == ["run", "wave", "jump"]
    assert [span.end for span in found] == pytest.approx([span.end for span in spans], abs=30)


def test_a_new_clip_is_searchable_at_once_and_training_is_advised(library):
    with pytest.raises(pb.PhrasebookError, match="empty"):
        library.train()
    library.add(take("walk"), "walk")
    assert library.search("walk")[0].clip == "take"
    with pytest.raises(pb.PhrasebookError, match="train it first"):
        library.generate("walk", take("walk"))
    library.train()
    assert not library.info().needs_training
    library.add(take("wave"), "greet", name="new")
    assert library.search("greeting")[0].clip == library.search(take("wave", 2))[0].clip == "new"
    assert library.info().needs_training


def test_unnamed_kinds_come_most_common_first_and_are_named_once(library):
    for seed, word in enumerate(["walk"] * 2 + ["wave"] * 5 + ["jump"] * 3):
        library.add(take(word, seed), word if seed == 0 else "", name=f"{word} {seed}")
    library.train()
    kinds = library.unnamed()
    assert [(kind.clip[:4], kind.clips) for kind in kinds] == [("wave", 5), ("jump", 3)]
    library.label(kinds[0].clip, pb.Span("hello", kinds[0].start, kinds[0].end))
    assert {match.clip[:4] for match in library.search("hello") if match.close} == {"wave"}
    assert [kind.clip[:4] for kind in library.unnamed()] == ["jump"]
    assert np.ptp(library.thumbnails(kinds)[0][..., 0]) > 0.5


def test_verdicts_teach_the_library(library):
    for seed, word in enumerate(["walk", "walk", "run", "run", "wave"]):
        library.add(take(word, seed), {0: "travel", 4: "wave"}.get(seed, ""), name=str(seed))
    library.train()

    def score(clip):
        return next((match.score for match in library.search("travel") if match.clip == clip), 0)

    before, whole = score("3"), pb.Span("travel", 0, len(library.motion("2")))
    library.judge("2", whole, right=False)
    assert (score("2"), score("3") < before) == (0, True)
    library.judge("2", whole, right=True)
    assert score("3") > before


def test_cmu_finds_runs_by_word_and_by_example(cmu):
    example = pb.read_bvh(data("takes/86_10.bvh"))[2950:3100]
    for query in ("run", "Running", example, pb.read_bvh(data("bandai/run_normal_001.bvh"))):
        assert all("run" in words for words in words_of(cmu, cmu.search(query, top=8)))
    assert all("stand up" in words for words in words_of(cmu, cmu.search("stood up", top=5)))
    assert all("left" in words for words in words_of(cmu, cmu.search("turn left", top=8)))


@pytest.mark.parametrize("frames", [1, 2, 12])
def test_a_library_of_one_moment_still_answers(library, walk, frames):
    library.add(walk[20 : 20 + frames], "step")
    library.train()
    assert library.search(walk)[0].clip == library.search(walk[:1])[0].clip == library.search("step")[0].clip == "take"
    assert [span.word for span in library.generate("step twice", walk).spans] == ["step", "step"]


def test_loose_labels_lend_no_names_by_chance(cmu):
    named = {span.word for file in ("14_06", "14_20") for span in cmu.describe(pb.read_bvh(data(f"takes/{file}.bvh")))}
    assert {"jumping jack", "squat"} <= named  # which the library lacks
    assert named.isdisjoint({"vacation", "alaskan", "wash"})
    assert cmu.describe(pb.read_bvh(data("takes/86_10.bvh")))[0].word == "walk"


def test_a_compound_that_the_library_lacks_finds_its_move_only_if_it_means_the_same(cmu):
    assert cmu.search("sit down") == cmu.search("sit")
    assert not any("sit" in match.words for match in cmu.search("sit up") if not match.guessed)


def test_a_search_does_not_depend_on_those_before_it(cmu):
    with pb.Library(cmu.path) as fresh:
        first = fresh.search("jump", top=200)
    cmu.search("walk")
    later = cmu.search("jump", top=200)
    assert [match.score for match in later] == pytest.approx([match.score for match in first], abs=1e-3)
    assert {match.clip for match in later if match.close} == {match.clip for match in first if match.close}


def test_a_word_tells_a_circle_from_the_same_circle_backwards(library):
    circles = routine("aaaa")
    backwards = circles.picked(np.arange(len(circles))[::-1])
    for name, motion in {"wind": circles, "unwind": backwards}.items():
        library.add(motion[:90], name, name=f"labelled {name}")
        library.add(motion[15:], name=name)
    library.train()
    for word in ("wind", "unwind"):
        assert {match.clip for match in library.search(word) if match.close} == {word, f"labelled {word}"}


def test_an_example_from_a_long_take_finds_its_activity_in_another(library):
    marks = [
        (row["file"][:-4], row["words"], int(row["start"]), int(row["end"])) for row in table("takes/segments.csv")
    ]
    takes = {name: pb.read_bvh(data(f"takes/{name}.bvh")) for name, *_ in marks}
    library.add_takes(pb.Take(name, motion) for name, motion in takes.items())
    right = []
    for name, word, start, end in marks:
        elsewhere = [(other, a, b) for other, its, a, b in marks if its == word and other != name]
        middle, half = (start + end) // 2, round(1.5 * takes[name].fps)
        if elsewhere and end - start >= 2 * half:
            hit = next(m for m in library.search(takes[name][middle - half : middle + half]) if m.clip != name)
            assert hit.end - hit.start <= 6 * takes[hit.clip].fps
            right.append(any(hit.clip == other and a <= (hit.start + hit.end) / 2 < b for other, a, b in elsewhere))
    assert np.mean(right) > 0.94


def test_an_example_that_veers_finds_those_that_veer_the_same_way_in_other_styles(library):
    for word in ("walk", "walk-turn-left", "walk-turn-right"):
        for style in ("normal", "masculine"):
            library.add(data(f"bandai/{word}_{style}_001.bvh"))
    for word in ("walk", "walk-turn-left", "walk-turn-right"):
        found = library.search(pb.read_bvh(data(f"bandai/{word}_feminine_002.bvh")), top=2)
        assert [match.clip.split("_")[0] for match in found] == [word] * 2
