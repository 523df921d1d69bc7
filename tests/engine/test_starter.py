import csv
import gzip
import http.server
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import phrasebook as pb
from phrasebook.library import starter
from phrasebook.library.starter_clips import CREDIT, former_trials, from_starter, starter_megabytes, starter_trials
from phrasebook.meaning.lexicon import lexicon
from phrasebook.motion.bvh_reader import bvh_timing
from support.shared import data, table

TRIALS = starter_trials()
LEAD = 9  # frames by which the mirror's files are longer than the table says


def take(path, frames, fps=120):
    motion = pb.synthetic_take("walk", fps=fps)[0]
    rows = np.arange(frames) % len(motion)
    pb.write_bvh(replace(motion, rotations=motion.rotations[rows], translations=motion.translations[rows]), path)
    return path.read_bytes()


def whole(path):
    """As the mirror has it."""
    trial = TRIALS.get(path.stem) or former_trials()[path.stem]
    return take(path, round(trial.seconds * trial.capture_fps) + LEAD)


@pytest.fixture
def files(tmp_path):
    (served := tmp_path / "served").mkdir()
    return lambda *names: {name: whole(served / f"{name}.bvh") for name in names}


@contextmanager
def mirror(files, status=lambda name, asked: 200):
    """`status` is given the trials that have been asked for so far. A negative one spoils the file."""
    asked = []

    class Mirror(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(name := Path(self.path).stem)
            there = name in files and self.path == f"/data/{int(name.partition('_')[0]):03}/{name}.bvh"
            code = status(name, asked) if there else 404
            content = gzip.compress(files[name][: None if code > 0 else -999], 1) if there else b""
            self.send_response(abs(code))
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(content)))
            if code == 429:
                self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/data", asked
        finally:
            server.shutdown()


def download(library, folder, files):
    with mirror(files) as (url, _):
        report = pb.download_starter(library, folder, url)
    assert [reason for _, reason in report.failed if "mirror lacks" not in reason] == []
    return report


def clips(library):
    return {clip.name: clip for clip in library.info().clips}


def words(spans):
    return [span.word for span in spans]


def former_starter(library, folder, names):
    """As a download of the former starter left it."""
    folder.mkdir()
    for name in names:
        whole(folder / f"{name}.bvh")
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "words"), *((n, trial.words) for n, trial in former_trials().items())])
    (folder / "CREDIT.txt").write_text(CREDIT)
    library.add_folder(folder)


def test_the_download_resumes_after_a_failure(library, tmp_path, files):
    served = files("02_01", "16_01", "143_01")
    with mirror(served, lambda name, asked: -200 if (name, asked.count(name)) == ("16_01", 1) else 200) as (
        url,
        asked,
    ):
        with pytest.raises(pb.PhrasebookError, match=r"16_01.*carry on"):
            pb.download_starter(library, tmp_path / "cmu", url)
        assert {path.name for path in (tmp_path / "cmu").iterdir()} - {"143_01.bvh"} == {"02_01.bvh"}
        assert library.info().clips == ()
        report = pb.download_starter(library, tmp_path / "cmu", url)
    assert (asked.count("02_01"), asked.count("16_01")) == (1, 2)
    assert (sorted(report.added), len(report.failed)) == (sorted(served), len(TRIALS) - 3)
    assert library.info().trained
    assert "mocap.cs.cmu.edu" in (tmp_path / "cmu" / "CREDIT.txt").read_text()


def test_several_files_are_fetched_at_once(library, tmp_path, files):
    together = threading.Barrier(2, timeout=5)
    with mirror(files("16_35", "16_36"), lambda *_: 200 + 0 * together.wait()) as (url, _):
        assert len(pb.download_starter(library, tmp_path / "cmu", url).added) == 2


def test_a_busy_mirror_is_waited_for_but_not_for_ever(library, tmp_path, files, monkeypatch):
    pauses = []
    monkeypatch.setattr(starter, "Event", type("Hasty", (threading.Event,), {"wait": lambda _, s: pauses.append(s)}))
    with mirror(files("02_01"), lambda name, asked: [503, 429, 500, 200][asked.count(name) - 1]) as (url, _):
        assert pb.download_starter(library, tmp_path / "cmu", url).added == ["02_01"]
    with mirror(files("16_01"), lambda *_: 502) as (url, _), pytest.raises(pb.PhrasebookError, match=r"502.*carry on"):
        pb.download_starter(library, tmp_path / "cmu", url)
    assert pauses == [0.5, 7, 2, 0.5, 1, 2, 4, 8, 16]


def test_a_failure_ends_the_waiting_of_the_other_files(library, tmp_path, files):
    with (
        mirror(files("02_01", "16_01"), lambda name, _: 429 if name == "02_01" else 403) as (url, asked),
        pytest.raises(pb.PhrasebookError, match="403"),
    ):
        pb.download_starter(library, tmp_path / "cmu", url)
    assert asked.count("02_01") == 1


def test_every_clip_plays_at_its_true_speed_with_its_words_on_time(library, tmp_path, files):
    (folder := tmp_path / "cmu").mkdir()
    whole(folder / "141_31.bvh")  # only the former starter has it
    take(folder / "143_01.bvh", 50, fps=60)  # its owner has cut it and corrected it
    thinned = take(tmp_path / "thinned.bvh", round(TRIALS["141_21"].seconds * 24), fps=48)
    for _ in range(2):
        download(library, folder, files("16_01", "141_05") | {"141_21": thinned})
        found = clips(library)
        rates = {name: clip.fps for name, clip in found.items()}
        assert rates == {"16_01": 120, "141_05": 60, "141_31": 60, "143_01": 60, "141_21": 24}
        for name, lead in (("16_01", LEAD), ("141_05", LEAD), ("141_21", 0)):
            assert words(found[name].spans) == [span[0] for span in TRIALS[name].spans]
            times = np.array([span[1:] for span in TRIALS[name].spans]) * rates[name] + lead
            assert np.abs([(span.start, span.end) for span in found[name].spans] - times).max() <= 1
    assert not list(folder.glob("earlier*"))


def test_a_short_file_has_the_words_that_fit_in_it(library, tmp_path):
    download(library, tmp_path / "cmu", {name: take(tmp_path / "short.bvh", 205) for name in ("16_01", "16_02")})
    assert (words(clips(library)["16_01"].spans), clips(library)["16_01"].spans[-1].end) == (["stand", "jump"], 205)
    assert words(clips(library)["16_02"].spans) == ["stand"]


def test_the_former_starter_is_brought_up_to_date_around_the_users_work(library, tmp_path, files):
    folder = tmp_path / "cmu"
    former_starter(library, folder, ["16_01", "16_02", "16_03", "16_04", "16_05", "16_55", "141_05", "127_13"])
    library.relabel("16_02", "boing")
    library.label("16_03", own := pb.Span("reach", 150, 200))
    library.rename("16_55", "dash")
    cut = take(folder / "16_05.bvh", 200)
    text = (folder / "labels.csv").read_text().replace("16_04,high jump", "16_04,sauté,mine,10,90")
    text = text.replace("file,words", "file,words,notes,start,end").encode("cp1252")
    (folder / "labels.csv").write_bytes(text)

    report = download(library, folder, files("16_56"))
    found = clips(library)
    assert report.added == ["16_56"]
    assert (found["16_01"].words, words(found["16_01"].spans)) == ("", ["stand", "jump", "stand"])
    assert (found["141_05"].fps, words(found["dash"].spans)) == (60, ["run"])
    assert words(library.spans("16_02")) == ["boing"]
    assert own in found["16_03"].spans and "stand" in words(found["16_03"].spans)
    assert found["16_04"].spans == (pb.Span("sauté", 10, 90),)
    assert (found["16_05"].words, found["16_05"].spans) == ("jump forward", ())
    assert found["127_13"].words == former_trials()["127_13"].words
    assert ((folder / "16_05.bvh").read_bytes(), (folder / "earlier labels.csv").read_bytes()) == (cut, text)

    again = download(library, folder, {})
    assert (again.added, again.updated, clips(library), len(list(folder.glob("earlier*")))) == ([], [], found, 1)


def test_the_starters_clips_are_told_from_the_users_own(library, tmp_path, files):
    served = files(*[name for name, trial in TRIALS.items() if 0 < trial.seconds < 1.5][:10])
    download(library, tmp_path / "cmu", served)
    library.rename(name := next(iter(served)), "renamed")
    take(tmp_path / f"{name}.bvh", 99)
    library.add(tmp_path / f"{name}.bvh", "run")
    assert library._index().of_starter().tolist() == [True] * 10 + [False]
    (tmp_path / "cmu").rename(tmp_path / "gone")
    assert len(from_starter(library._store.clips())) == 10


def test_the_table_is_of_training_trials_in_the_lexicons_words():
    corpus = {row["trial"]: row for row in table("corpus/trials.csv")}
    assert len(TRIALS) <= 300
    others = {name for name in TRIALS if corpus.get(name, {}).get("role") != "train"}
    assert others == {"111_12", "113_08", "140_01", "140_03", "140_08"}  # lying down and getting up
    for name, trial in [*TRIALS.items(), *former_trials().items()]:
        row = corpus.get(name, {"seconds": 0, "capture_fps": 120})
        assert (trial.seconds, trial.capture_fps) == (float(row["seconds"]), int(row["capture_fps"]))
        times = [0, *(time for _, *both in trial.spans for time in both), trial.seconds]
        assert times == sorted(times), name
    said = {span[0] for trial in TRIALS.values() for span in trial.spans}
    assert [text for text in said if not any(f"{text} ".startswith(f"{move} ") for move in lexicon())] == []


def test_the_size_is_that_of_the_mirrors_files():
    untouched = data("cmu/02_02.bvh")
    frames = sum(trial.seconds * trial.capture_fps for trial in TRIALS.values())
    expected = frames * untouched.stat().st_size / bvh_timing(untouched)[0] / 1e6
    assert starter_megabytes() == pytest.approx(expected, rel=0.06)
