"""The experiments of the database paper's section IV, on real capture."""

import contextlib
import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.cli import main
from phrasebook.published.decoding import DecodingSettings, decode_words, language_model
from phrasebook.published.sampling import mean_sample
from support.motions import points_of
from support.shared import data, table


def holds(sequence, part):
    return any(sequence[start : start + len(part)] == part for start in range(len(sequence)))


@pytest.fixture(scope="module")
def bandai(tmp_path_factory):
    with pb.Library(tmp_path_factory.mktemp("bandai") / "bandai.phrasebook") as library:
        rows = [row for row in table("bandai/clips.csv") if row["role"] == "library"]
        library.add_takes(pb.Take(r["file"], pb.read_bvh(data(f"bandai/{r['file']}")), r["words"]) for r in rows)
        library.train()
        yield library


@pytest.fixture(scope="module")
def routines(tmp_path_factory):
    """As the paper's clips: each holds two activities of a long take, and has their words in order with no times."""
    with pb.Library(tmp_path_factory.mktemp("takes") / "takes.phrasebook") as library:
        for file, rows in itertools.groupby(table("takes/segments.csv"), lambda row: row["file"]):
            take = pb.read_bvh(data(f"takes/{file}"))
            for a, b in itertools.pairwise(rows):
                library.add(take[int(a["start"]) : int(b["end"])], f"{a['words']} {b['words']}")
        library.train()
        yield library


def test_the_likelihood_rises_through_model_1_and_again_through_model_2(cmu):
    """Fig. 8."""
    history = language_model(cmu._index(), DecodingSettings(100, 20)).ibm.history
    first, second = np.split(np.diff(history), [100])
    assert min(first.min(), second.min()) > -1e-9
    assert first[0] > 100 * first[-1]
    assert second.sum() > 100 * first[-1]


def test_words_find_their_clips_through_symbols_alone(bandai):
    """Fig. 7."""
    word_of, right = {clip.name: clip.words for clip in bandai.info().clips}, []
    for word in set(word_of.values()):
        decoded = bandai.generate(word, bandai.motion(next(iter(word_of))), published=True).symbols
        found = {match.clip for match in bandai.search(word, top=len(word_of), published=True)}
        assert found == {clip for clip in word_of if holds(bandai.symbols(clip), decoded)}
        right += [word_of[clip] == word for clip in found]
    assert len(right) > 100
    assert np.mean(right) > 0.85


def test_an_example_finds_the_clips_that_hold_its_symbols(bandai):
    """Fig. 6."""
    word_of, right = {clip.name: clip.words for clip in bandai.info().clips}, []
    for name in list(word_of)[::40]:
        matches = bandai.search(bandai.motion(name), top=len(word_of), published=True)
        assert name in [match.clip for match in matches]
        assert all(match.score == 1 and holds(bandai.symbols(match.clip), bandai.symbols(name)) for match in matches)
    for row in [row for row in table("bandai/clips.csv") if row["role"] == "query"]:
        matches = bandai.search(pb.read_bvh(data(f"bandai/{row['file']}")), published=True)
        right += [word_of[match.clip] == row["words"] for match in matches]
    assert np.mean(right) > 0.35  # chance is 0.1; one clip more or less in training moves it from 0.4 to 0.65


def test_the_bigram_puts_the_symbols_in_an_order_that_was_seen(routines):
    clips, rig, decoded = routines.info().clips, routines.motion("take"), []
    seen = {pair for clip in clips for pair in itertools.pairwise(routines.symbols(clip.name))}
    for words in (told := {clip.words for clip in clips}):
        with contextlib.suppress(pb.PhrasebookError):  # its words' likeliest symbols never met
            decoded.append(made := routines.generate(words, rig, 1, published=True, analogy=False))
            assert set(itertools.pairwise(made.symbols)) <= seen
            assert [span.word for span in made.spans] == words.split()
    assert len(decoded) > 0.6 * len(told)
    near = []  # whether a hit in a clip of just those words is where the one gives way to the other
    for made in decoded:
        words = " ".join(span.word for span in made.spans)
        for match in routines.search(words, published=True):
            if " ".join(span.word for span in routines.spans(match.clip)) == words:
                near.append(match.start - 60 < routines.spans(match.clip)[1].start < match.end + 60)
    assert len(near) >= 10
    assert np.mean(near) > 0.6


def test_a_pair_that_was_never_seen_fails_without_the_analogy_and_works_with_it(routines):
    """Fig. 10."""
    index, rig = routines._index(), routines.motion("take")
    clusters, pairs = index.symbols().clusters, language_model(index).pairs
    told = {pair for clip in routines.info().clips for pair in itertools.pairwise(clip.words.split())}
    outcomes = []
    for pair in set(itertools.permutations(("walk", "run", "jog", "jump", "squat", "twist", "punch"), 2)) - told:
        try:
            decode_words(index, " ".join(pair), analogy=False)
        except pb.PhrasebookError as error:
            assert "allow the analogy" in str(error)
            try:
                outcomes.append((pair, routines.generate(" ".join(pair), rig, 1, published=True)))
            except pb.PhrasebookError:
                outcomes.append((pair, None))
    made = {pair: its for pair, its in outcomes if its}
    assert len(made) >= 3
    for pair, its in made.items():
        assert [span.word for span in its.spans] == list(pair)
        for a, b in itertools.pairwise(its.symbols):
            assert pairs[np.ix_(clusters == clusters[a], clusters == clusters[b])].any()


def test_clusters_hold_symbols_of_one_word(bandai):
    """Fig. 5: without true distances between the models, the analogy would join moves that are nothing alike."""
    index = bandai._index()
    words, clusters = language_model(index).ibm.translation.argmax(0), index.symbols().clusters
    same_word, same_cluster = (np.equal.outer(v, v)[np.triu_indices(len(v), 1)] for v in (words, clusters))
    assert same_word[same_cluster].mean() > 3 * same_word.mean()


def test_a_sample_follows_its_model(bandai):
    hmms = bandai._index().symbols().hmms
    samples = [mean_sample(hmms, model, 50, np.random.default_rng(0)).astype(np.float32) for model in range(len(hmms))]
    assert np.mean(hmms.recognise(samples) == np.arange(len(hmms))) > 0.9


def test_what_is_sampled_is_the_move(bandai):
    """Fig. 9."""
    rig = bandai.motion("walk_normal_001.bvh")

    def sampled(words, role, seed=1):
        motion = bandai.generate(words, rig, seed, published=True).motion
        return points_of(motion)[role]

    speeds = {word: np.linalg.norm(np.diff(sampled(word, "hips"), axis=0), axis=1).mean() for word in ("walk", "run")}
    left, right = (sampled("raise_up_left_hand", f"{side}_hand")[:, 1].max() for side in ("left", "right"))
    assert speeds["run"] > 1.3 * speeds["walk"] > 1
    assert left > right + 30
    assert np.array_equal(sampled("walk", "hips"), sampled("walk", "hips"))
    assert not np.array_equal(sampled("walk", "hips"), sampled("walk", "hips", 2))


@pytest.mark.parametrize(
    ("words", "shot", "cause"),
    [("walk for 3 s", {}, "no durations"), ("walk", {"loop": True}, "loops"), ("jump 13 times", {}, "limit")],
)
def test_what_the_paper_lacks_is_refused(sample, walk, words, shot, cause):
    with pytest.raises(pb.PhrasebookError, match=cause):
        sample.generate(words, walk, shot=pb.Shot(**shot), published=True)


def test_the_command_line_searches_generates_and_draws(sample, tmp_path, capsys):
    clip, picture = "synthetic wave walk jump 14", tmp_path / "symbols.svg"
    for arguments in (
        ["search", sample.path, "walk", "jump", "--published", "--no-analogy"],
        ["generate", sample.path, "walk jump", "--published", "-o", tmp_path / "out.bvh"],
        ["symbols", sample.path, clip, "--svg", picture],
    ):
        assert main([*map(str, arguments)]) == 0
    lines, shapes = capsys.readouterr().out.splitlines(), list(ElementTree.parse(picture).getroot())
    assert clip in lines[0]
    assert lines[-1].split() == [*map(str, sample.symbols(clip))]
    assert sum(shape.tag.endswith("circle") for shape in shapes) == len(sample._index().symbols())
    assert {"wave", "walk", "jump", "run"} <= {(shape.text or " ").partition(" ")[0] for shape in shapes}
