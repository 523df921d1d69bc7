"""The starter library: clips from the CMU Graphics Lab Motion Capture Database, fetched only when the user asks."""

import csv
import shutil
from http.client import HTTPException
from importlib.resources import files
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from ..common import PhrasebookError, Progress, portion, silent
from ..motion.bvh_reader import read_bvh
from .library import Library
from .results import Intake

MIRROR = "https://raw.githubusercontent.com/una-dinosauria/cmu-mocap/master/data"
CREDIT = (
    "The clips in this folder are from the CMU Graphics Lab Motion Capture Database, mocap.cs.cmu.edu, which was "
    "funded by NSF EIA-0196217. Bruce Hahne converted them to BVH. Their words are model-labelled from CMU's index.\n"
)
_PATIENCE = 30  # seconds


def starter_clips() -> dict[str, str]:
    """The words of each clip, by CMU's number for it."""
    rows = csv.DictReader(files(str(__package__)).joinpath("starter.csv").read_text(encoding="utf-8").splitlines())
    return {row["file"]: row["words"] for row in rows}


def download_starter(library: Library, folder: str | Path, mirror: str = MIRROR, progress: Progress = silent) -> Intake:
    """Fetches the clips that `folder` lacks, adds them and trains. After a failure, the next call carries on."""
    folder, clips = Path(folder), starter_clips()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for done, clip in enumerate(clips):
            progress(0.8 * done / len(clips), f"Downloading {clip} from the CMU database")
            if not (folder / f"{clip}.bvh").exists():
                _fetch(f"{mirror}/{int(clip.partition('_')[0]):03}/{clip}.bvh", folder / f"{clip}.bvh")
        (folder / "CREDIT.txt").write_text(CREDIT, encoding="utf-8")
        if not (folder / "labels.csv").exists():  # the user may have improved it
            shutil.copyfile(str(files(str(__package__)) / "starter.csv"), folder / "labels.csv")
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
        with urlopen(url, timeout=_PATIENCE) as response:
            partial.write_bytes(response.read())
        read_bvh(partial)
        partial.replace(path)
    except HTTPError as error:
        error.close()
        if error.code != 404:
            raise
    except PhrasebookError as error:
        raise HTTPException(f"{path.name} did not arrive as a BVH file") from error
    finally:
        partial.unlink(missing_ok=True)
