import http.server
import threading
from contextlib import contextmanager

import pytest

import phrasebook as pb
from phrasebook.library import starter
from phrasebook.library.starter_clips import at_half_rate, starter_clips
from support.shared import table


@contextmanager
def mirror(tmp_path, status):
    """`status` is given the paths that have been asked for so far. Every file is the same jump, at 120 fps."""
    pb.write_bvh(pb.synthetic_take("jump", fps=120)[0], tmp_path / "clip.bvh")
    content, asked = (tmp_path / "clip.bvh").read_bytes(), []

    class Mirror(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(abs(code := status(asked)))
            self.send_header("Content-Length", str(len(content)))
            if code == 429:
                self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write(content if code == 200 else content[:100])

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/data", asked
        finally:
            server.shutdown()


def test_the_download_resumes_after_a_failure(library, tmp_path):
    with mirror(tmp_path, lambda asked: 404 if len(asked) > 12 else -200 if len(asked) == 5 else 200) as (url, asked):
        with pytest.raises(pb.PhrasebookError, match="carry on"):
            pb.download_starter(library, tmp_path / "cmu", url)
        assert (len(list((tmp_path / "cmu").iterdir())), library.info().clips) == (4, ())
        report = pb.download_starter(library, tmp_path / "cmu", url)
    assert asked[0] == "/data/002/02_01.bvh"
    assert len(asked) == len(starter_clips()) + 1
    assert (len(report.added), len(report.failed)) == (11, len(starter_clips()) - 11)
    assert library.info().trained
    assert "mocap.cs.cmu.edu" in (tmp_path / "cmu" / "CREDIT.txt").read_text()


def test_a_busy_mirror_is_waited_for_but_not_for_ever(library, tmp_path, monkeypatch):
    monkeypatch.setattr(starter.time, "sleep", (pauses := []).append)
    with (
        mirror(tmp_path, lambda asked: [503, 429, 500, 200, 502][min(len(asked), 5) - 1]) as (url, _),
        pytest.raises(pb.PhrasebookError, match=r"502.*carry on"),
    ):
        pb.download_starter(library, tmp_path / "cmu", url)
    assert pauses == [0.5, 7, 2, 0.5, 1, 2, 4, 8, 16]
    assert [path.name for path in (tmp_path / "cmu").iterdir()] == ["02_01.bvh"]


def test_clips_that_were_captured_at_60_fps_play_at_their_true_speed(library, tmp_path):
    (folder := tmp_path / "cmu").mkdir()
    pb.write_bvh(pb.synthetic_take("wave", fps=120)[0], folder / "143_07.bvh")  # as an earlier download left it
    with mirror(tmp_path, lambda asked: 200 if asked[-1].endswith(("02_01.bvh", "141_05.bvh")) else 404) as (url, _):
        for _ in range(2):
            pb.download_starter(library, folder, url)
            assert {clip.name: clip.fps for clip in library.info().clips} == {"02_01": 120, "141_05": 60, "143_07": 60}


def test_the_rates_are_those_of_the_capture():
    rates = {row["trial"]: row["capture_fps"] for row in table("corpus/trials.csv")}
    assert all(rates.get(clip, "120") == ("60" if at_half_rate(clip) else "120") for clip in starter_clips())
