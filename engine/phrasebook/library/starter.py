"""The starter library: clips from the CMU Graphics Lab Motion Capture Database, fetched only when the user asks."""

import hashlib
import json
import re
import time
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from ..common import PhrasebookError, Progress, portion, silent
from ..files import BVH, Kind, replacing
from ..motion.bvh_reader import read_bvh
from .library import Library
from .results import Intake
from .starter_clips import CREDIT, HALF_RATE, TABLE, at_half_rate, starter_clips

MIRROR = "https://raw.githubusercontent.com/una-dinosauria/cmu-mocap/5d98bb6b62b4735d89ff5f53e96899de2b92d8b4/data"
_PATIENCE = 30  # seconds
_PAUSES = (0.5, 1, 2, 4, 8, 16)  # seconds before each further try, unless the mirror says how long
_LONGEST_PAUSE = 120
_NOTES = Kind("a list of retimed clips", (".json",), rb"\d+_\d+")


def download_starter(library: Library, folder: str | Path, mirror: str = MIRROR, progress: Progress = silent) -> Intake:
    """Fetches the clips that `folder` lacks, adds them and trains. After a failure, the next call carries on."""
    folder, clips = Path(folder), starter_clips()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for done, clip in enumerate(clips):
            progress(0.8 * done / len(clips), f"Downloading {clip} from the CMU database")
            if not (path := folder / f"{clip}.bvh").exists():
                _fetch(f"{mirror}/{int(clip.partition('_')[0]):03}/{clip}.bvh", path)
            if at_half_rate(clip) and path.exists():
                _retime(path)
        for name, text in (("CREDIT.txt", CREDIT), ("labels.csv", TABLE.read_text(encoding="utf-8"))):
            if not (folder / name).exists():  # the user may have improved it
                (folder / name).write_text(text, encoding="utf-8")
    except (OSError, HTTPException) as error:
        raise PhrasebookError(
            f"The download stopped ({error}): start it again, and it will carry on from there."
        ) from error
    report = library.add_folder(folder, portion(progress, 0.8, 0.9))
    library.train(portion(progress, 0.9, 1))
    return report


def _fetch(url: str, path: Path) -> None:
    """Only a whole, readable file gets its name. One that the mirror lacks is left out, and reported on adding."""
    partial = path.with_suffix(".part")
    try:
        if (content := _content(url)) is not None:
            partial.write_bytes(content)
            read_bvh(partial)
            partial.replace(path)
    except PhrasebookError as error:
        raise HTTPException(f"{path.name} did not arrive as a BVH file") from error
    finally:
        partial.unlink(missing_ok=True)


def _content(url: str, tries: int = 0) -> bytes | None:
    try:
        with urlopen(url, timeout=_PATIENCE) as response:
            return bytes(response.read())
    except HTTPError as error:
        error.close()
        if error.code == HTTPStatus.NOT_FOUND:
            return None
        if tries == len(_PAUSES) or not (error.code == HTTPStatus.TOO_MANY_REQUESTS or error.code >= 500):
            raise
        asked = error.headers.get("Retry-After", "")
        time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else _PAUSES[tries])
    return _content(url, tries + 1)


def _retime(path: Path) -> None:
    """Once only, however a download is cut short: the file is first noted as it came, and is changed while it is so."""
    notes, content = path.with_name("retimed.json"), path.read_bytes()
    came, digest = json.loads(notes.read_bytes()) if notes.exists() else {}, hashlib.sha256(content).hexdigest()
    if came.setdefault(path.name, digest) == digest:
        with replacing(notes, _NOTES) as file:
            json.dump(came, file, indent=1)
        with replacing(path, BVH) as file:
            text = content.decode()
            file.write(re.sub(r"(?<=Frame Time:)\s*(\S+)", lambda old: f" {float(old[1]) / HALF_RATE:.7f}", text))
