"""Reading BVH files."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np

from ..common import Array, PhrasebookError
from ..files import BVH, as_text
from . import quaternions as quat
from .bvh_hierarchy import MAX_VALUE, Hierarchy, MalformedError, read_number
from .motion import POSITION_CHANNELS, Motion, Skeleton

MAX_BYTES = 2_000_000_000
MAX_HEADER_CHARACTERS = 4_000_000
RATES = (1.0, 10_000.0)  # frames a second
_BLOCK = 16_384  # rows at a time, so that an hour's table is never held beside its rotations
_FRAME_TIME = re.compile(r"\s*frame\s*time\b", re.IGNORECASE)
_MOTION = re.compile(r"^\s*motion\s+frames\s*:?\s*(\S+)\s+frame\s*time\s*:?\s*(\S+)\s*\Z", re.IGNORECASE | re.MULTILINE)
_FOR_BLENDER = "which only Blender reads: add its folder from the Library page, or export it as BVH"
_OTHER_FORMATS = (  # how each starts, its endings, and what it is
    ((b"Kaydara FBX", b"; FBX"), (".fbx",), f"an FBX file, {_FOR_BLENDER}"),
    ((b"glTF",), (".glb", ".gltf", ".vrm", ".vrma"), f"a glTF file, {_FOR_BLENDER}"),
    ((b"BLENDER",), (".blend",), f"a .blend file, {_FOR_BLENDER}"),
    ((b"SQLite format",), (".phrasebook",), "a library or other database, not a take: give a BVH file"),
    ((b"PK\3\4",), (".zip",), "a zip archive: unpack it first"),
    ((), (".c3d", ".trc"), "a file of markers, with no skeleton: solve it and export it as BVH"),
    ((), (".amc", ".asf"), "an Acclaim file: convert it to BVH"),
)
_NEAR_ZERO = 0.1  # of a bone's length


def read_bvh(path: str | Path) -> Motion:
    """Frame n of the result is row n of the file."""
    with _opened(Path(path)) as file:
        hierarchy, frames, fps = _timing(file)
        skeleton = Hierarchy(hierarchy).skeleton()
        parts = [
            Motion(skeleton, fps, *_decoded(skeleton, table))
            for table in _tables(file, sum(map(len, skeleton.channels)))
        ]
        if (rows := sum(map(len, parts))) not in (frames, frames + 1):  # Rokoko gives the last frame's number
            cause = "it may be cut off, so copy it again or correct" if rows < frames else "correct"
            raise MalformedError(f"says that it has {frames} frames but holds {rows}: {cause} the Frames line")
        if not rows:
            raise MalformedError("has no frames: export it again with its animation")
    motion = Motion.joined(parts)
    _restore_offsets(skeleton, motion.translations)
    return motion.with_own_sample_poses()


def bvh_timing(path: str | Path) -> tuple[int, float]:
    """The number of frames and their rate, from the header alone."""
    with _opened(Path(path)) as file:
        return _timing(file)[1:]


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise MalformedError(f"is larger than the limit of {MAX_BYTES // 10**9} GB: split the take")
        with path.open(encoding=_encoding(path)) as file:
            yield file
    except OSError as error:
        raise PhrasebookError(f"Cannot read {path} ({error.strerror}): check the path.") from error
    except UnicodeDecodeError as error:
        raise PhrasebookError(f"{path.name} has bytes that are not text: copy or export it again.") from error
    except MalformedError as error:
        raise PhrasebookError(f"{path.name} {error}.") from None


def _encoding(path: Path) -> str:
    """Of the file's opening, which holds all its names, so that an hour of frames can be read as a stream."""
    with path.open("rb") as file:
        opening = file.read(MAX_HEADER_CHARACTERS)
    for signatures, endings, what in () if BVH.opens(opening) else _OTHER_FORMATS:
        if opening.startswith(signatures) or path.suffix.lower() in endings:
            raise MalformedError(f"is {what}")
    if (text := as_text(opening)) is None:
        raise MalformedError("is not a BVH file, which is plain text: choose another file")
    return text.encoding


def _timing(file: TextIO) -> tuple[str, int, float]:
    """The text of the hierarchy, the number of frames, and their rate."""
    header = _header(file)
    motion = _MOTION.search(header)
    if not motion:
        raise MalformedError("lacks the lines MOTION, Frames and Frame Time, in that order: export it again")
    if not motion[1].isdecimal() or len(motion[1]) > 12:
        raise MalformedError(f"gives {motion[1][:20]!r} as its number of frames: correct the Frames line")
    return header[: motion.start()], int(motion[1]), _rate(motion[2])


def _header(file: TextIO) -> str:
    """The text up to the end of the Frame Time line."""
    lines, room = [], MAX_HEADER_CHARACTERS
    while line := file.readline(room):
        lines.append(line.removeprefix("\ufeff"))
        room -= len(line)
        if _FRAME_TIME.match(line):
            return "".join(text for text in lines if not text.isspace())
    if not "".join(lines).lstrip().upper().startswith(("HIERARCHY", "ROOT")):
        raise MalformedError("is not a BVH file, which starts with HIERARCHY: choose another file")
    if not room:
        raise MalformedError(
            f"has a hierarchy past the limit of {MAX_HEADER_CHARACTERS} characters: export fewer bones"
        )
    raise MalformedError("ends before its Frame Time line: it may be cut off, so copy or export it again")


def _rate(frame_time: str) -> float:
    seconds = read_number(frame_time, "its frame time")
    if not 1 / RATES[1] <= seconds <= 1 / RATES[0]:
        raise MalformedError(
            f"has a frame time of {frame_time} s: set Frame Time to the seconds between frames, such as 0.033333"
        )
    fps = 1 / seconds
    return float(round(fps)) if abs(fps - round(fps)) < 2e-4 * fps else fps  # 0.008333 means 120


def _tables(file: TextIO, width: int) -> Iterator[Array]:
    rows, done = (line for line in file if not line.isspace()), 0
    while lines := list(islice(rows, _BLOCK)):
        try:
            with warnings.catch_warnings(action="ignore"):
                table = np.loadtxt(lines, np.float32, comments=None, ndmin=2)
        except ValueError:
            table = np.empty((0, 0), np.float32)
        if table.shape[1] != width or not np.all(np.abs(table) < MAX_VALUE):
            raise _fault_in(lines, done, width)
        done += len(table)
        yield table


def _fault_in(lines: list[str], first_frame: int, width: int) -> MalformedError:
    for frame, line in enumerate(lines, first_frame):
        values = [read_number(text, f"frame {frame}") for text in line.split()]
        if len(values) != width:
            return MalformedError(
                f"has {len(values)} numbers in frame {frame} but {width} channels: "
                "it may be cut off, so copy or export it again"
            )
    return MalformedError("has frames that are not plain decimal numbers: export it again")


def _decoded(skeleton: Skeleton, table: Array) -> tuple[Array, Array]:
    translations = np.tile(skeleton.offsets[skeleton.sliding].astype(np.float32), (len(table), 1, 1))
    by_order: dict[str, dict[int, list[int]]] = {}
    start = 0
    for joint, kinds in enumerate(skeleton.channels):
        order, columns = "", list[int]()
        for column, kind in enumerate(kinds, start):
            if kind in POSITION_CHANNELS:
                translations[:, skeleton.sliding.index(joint), POSITION_CHANNELS.index(kind)] = table[:, column]
            else:
                order, columns = order + kind[0], [*columns, column]
        by_order.setdefault(order, {})[joint] = columns
        start += len(kinds)
    rotations = np.empty((len(table), len(skeleton), 4), np.float32)
    for order, joints in by_order.items():
        degrees = table[:, np.array(list(joints.values()), int)]
        rotations[:, list(joints)] = quat.from_euler(order, degrees * np.float32(np.pi / 180))
    return rotations, translations


def _restore_offsets(skeleton: Skeleton, translations: Array) -> None:
    """Position channels stand in place of an offset. MakeHuman's add to it, and would fold the body up."""
    driven = [[kind in skeleton.channels[joint] for kind in POSITION_CHANNELS] for joint in skeleton.sliding]
    if not driven:
        return
    offsets = skeleton.offsets[skeleton.sliding] * driven
    bones = offsets.any(1) & np.greater_equal(np.take(skeleton.parents, skeleton.sliding), 0)
    reach = np.maximum(translations.max(0), -translations.min(0)) * driven
    folded = bones & (quat.length(reach) < _NEAR_ZERO * quat.length(offsets))
    if folded.sum() > max(bones.sum() / 2, 1):
        translations += (offsets * folded[:, None]).astype(translations.dtype)
