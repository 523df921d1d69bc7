"""The starter library: clips from the CMU Graphics Lab Motion Capture Database, fetched only when the user asks."""

import gzip
import re
import zlib
from concurrent.futures import ThreadPoolExecutor, as_completed
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from threading import Event
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from ..common import PhrasebookError, Progress, portion, silent
from ..files import BVH, replacing
from ..motion.bvh_reader import bvh_timing, read_bvh
from .library import Library
from .results import Intake
from .starter_clips import CREDIT, HALF_RATE, former_trials, starter_trials
from .starter_labels import write_labels

MIRROR = "https://raw.githubusercontent.com/una-dinosauria/cmu-mocap/5d98bb6b62b4735d89ff5f53e96899de2b92d8b4/data"
_AT_ONCE = 4  # files
_PATIENCE = 30  # seconds
_PAUSES = (0.5, 1, 2, 4, 8, 16)  # seconds before each further try, unless the mirror says how long
_LONGEST_PAUSE = 120


def download_starter(library: Library, folder: str | Path, mirror: str = MIRROR, progress: Progress = silent) -> Intake:
    """Fetches the clips that `folder` lacks, adds them and trains. After a failure, the next call carries on."""
    folder = Path(folder).resolve()
    paths = [folder / f"{name}.bvh" for name in starter_trials()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _fetch_all(mirror, [path for path in paths if not path.exists()], portion(progress, 0, 0.7))
        if not (credit := folder / "CREDIT.txt").exists():
            credit.write_text(CREDIT, encoding="utf-8")
        write_labels(folder, _at_true_speed(folder), _relabelled(library, folder))
    except (OSError, HTTPException) as error:
        raise PhrasebookError(
            f"The download stopped ({error}): start it again, and it will carry on from there."
        ) from error
    report = library.add_folder(folder, portion(progress, 0.7, 0.85))
    report.failed += [
        (str(path), f"The mirror lacks {path.name}: download again later.") for path in paths if not path.exists()
    ]
    library.train(portion(progress, 0.85, 1))
    return report


def _fetch_all(mirror: str, paths: list[Path], progress: Progress) -> None:
    given_up, pool = Event(), ThreadPoolExecutor(_AT_ONCE)
    try:
        jobs = [pool.submit(_fetch, mirror, path, given_up) for path in paths]
        for done, job in enumerate(as_completed(jobs), 1):
            job.result()
            progress(done / len(paths), f"Downloading from the CMU database: {done} of {len(paths)} clips")
    finally:
        given_up.set()
        pool.shutdown(cancel_futures=True)


def _fetch(mirror: str, path: Path, given_up: Event) -> None:
    """Only a whole, readable file gets its name. One that the mirror lacks is left out."""
    partial, url = path.with_suffix(".part"), f"{mirror}/{int(path.stem.partition('_')[0]):03}/{path.name}"
    try:
        if (content := _content(url, given_up)) is not None:
            partial.write_bytes(content)
            read_bvh(partial)
            partial.replace(path)
    except (PhrasebookError, EOFError, zlib.error) as error:
        raise HTTPException(f"{path.name} did not arrive as a BVH file") from error
    finally:
        partial.unlink(missing_ok=True)


def _content(url: str, given_up: Event, tries: int = 0) -> bytes | None:
    try:
        with urlopen(Request(url, headers={"Accept-Encoding": "gzip"}), timeout=_PATIENCE) as response:
            content = bytes(response.read())
            return gzip.decompress(content) if response.headers["Content-Encoding"] == "gzip" else content
    except HTTPError as error:
        error.close()
        if error.code == HTTPStatus.NOT_FOUND:
            return None
        if tries == len(_PAUSES) or not (error.code == HTTPStatus.TOO_MANY_REQUESTS or error.code >= 500):
            raise
        asked = error.headers.get("Retry-After", "")
        if given_up.wait(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else _PAUSES[tries]):
            raise
    return _content(url, given_up, tries + 1)


def _at_true_speed(folder: Path) -> dict[str, float]:
    """Corrects the files that play too fast, and gives the seconds of each."""
    lengths = {}
    for name, trial in {**former_trials(), **starter_trials()}.items():
        if (path := folder / f"{name}.bvh").exists():
            try:
                frames, fps = bvh_timing(path)
            except PhrasebookError:  # which is told when the file is added
                lengths[name] = trial.seconds
                continue
            if trial.is_too_fast(frames, fps):
                fps *= HALF_RATE
                text = path.read_bytes().decode(errors="replace")
                with replacing(path, BVH) as file:
                    file.write(re.sub(r"(?<=Frame Time:)\s*\S+", f" {1 / fps:.7f}", text, count=1))
            lengths[name] = frames / fps
    return lengths


def _relabelled(library: Library, folder: Path) -> set[str]:
    """The trials whose words the user has changed in the library. Timed words would hide those."""
    given = {name: trial.words for name, trial in former_trials().items()}
    return {
        path.stem
        for clip in library.info().clips
        if (path := Path(clip.source)).parent == folder and clip.words not in ("", given.get(path.stem, clip.words))
    }
