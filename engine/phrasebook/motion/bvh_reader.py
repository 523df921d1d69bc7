"""Reading BVH files."""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np

from ..common import Array, PhrasebookError
from . import quaternions as quat
from .model import POSITION_CHANNELS, ROTATION_CHANNELS, Motion, Skeleton

MAX_BYTES = 2_000_000_000
MAX_HEADER_CHARACTERS = 4_000_000
MAX_JOINTS = 2000
MAX_NESTING = 250
MAX_VALUE = 1e9
RATES = (1.0, 10_000.0)  # frames a second
_BLOCK = 16_384  # rows at a time, so that an hour's table is never held beside its rotations
_FRAME_TIME = re.compile(r"\s*frame\s*time\b", re.IGNORECASE)
_MOTION = re.compile(r"^\s*motion\s+frames\s*:?\s*(\S+)\s+frame\s*time\s*:?\s*(\S+)\s*\Z", re.IGNORECASE | re.MULTILINE)


class _MalformedError(Exception):
    """What is wrong with a file, to follow its name."""


def read_bvh(path: str | Path) -> Motion:
    """Frame n of the result is row n of the file."""
    with _opened(Path(path)) as file:
        hierarchy, frames, fps = _timing(file)
        skeleton = _Hierarchy(hierarchy).skeleton()
        parts = [
            Motion(skeleton, fps, *_decoded(skeleton, table))
            for table in _tables(file, sum(map(len, skeleton.channels)))
        ]
        if (rows := sum(map(len, parts))) != frames:
            cause = "it may be cut off, so copy it again or correct" if rows < frames else "correct"
            raise _MalformedError(f"says that it has {frames} frames but holds {rows}: {cause} the Frames line")
        if not rows:
            raise _MalformedError("has no frames: export it again with its animation")
    return Motion.joined(parts).with_own_habits()


def bvh_timing(path: str | Path) -> tuple[int, float]:
    """The number of frames and their rate, from the header alone."""
    with _opened(Path(path)) as file:
        return _timing(file)[1:]


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _MalformedError(f"is larger than the limit of {MAX_BYTES // 10**9} GB: split the take")
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except OSError as error:
        raise PhrasebookError(f"Cannot read {path} ({error.strerror}): check the path.") from error
    except UnicodeDecodeError as error:
        raise PhrasebookError(f"{path.name} is not UTF-8 text: if it is a BVH file, save it as UTF-8.") from error
    except _MalformedError as error:
        raise PhrasebookError(f"{path.name} {error}.") from None


def _timing(file: TextIO) -> tuple[str, int, float]:
    """The text of the hierarchy, the number of frames, and their rate."""
    header = _header(file)
    motion = _MOTION.search(header)
    if not motion:
        raise _MalformedError("lacks the lines MOTION, Frames and Frame Time, in that order: export it again")
    if not motion[1].isdecimal() or len(motion[1]) > 12:
        raise _MalformedError(f"gives {motion[1][:20]!r} as its number of frames: correct the Frames line")
    return header[: motion.start()], int(motion[1]), _rate(motion[2])


def _header(file: TextIO) -> str:
    """The text up to the end of the Frame Time line."""
    lines, room = [], MAX_HEADER_CHARACTERS
    while line := file.readline(room):
        lines.append(line)
        room -= len(line)
        if _FRAME_TIME.match(line):
            return "".join(text for text in lines if not text.isspace())
    if not "".join(lines).lstrip().upper().startswith(("HIERARCHY", "ROOT")):
        raise _MalformedError("is not a BVH file, which starts with HIERARCHY: choose another file")
    if not room:
        raise _MalformedError(
            f"has a hierarchy past the limit of {MAX_HEADER_CHARACTERS} characters: export fewer bones"
        )
    raise _MalformedError("ends before its Frame Time line: it may be cut off, so copy or export it again")


def _rate(frame_time: str) -> float:
    seconds = _number(frame_time, "its frame time")
    if not 1 / RATES[1] <= seconds <= 1 / RATES[0]:
        raise _MalformedError(
            f"has a frame time of {frame_time} s: set Frame Time to the seconds between frames, such as 0.033333"
        )
    fps = 1 / seconds
    return float(round(fps)) if abs(fps - round(fps)) < 2e-4 * fps else fps  # 0.008333 means 120


def _number(text: str, what: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not abs(value) < MAX_VALUE:
        hint = "write decimals with a point" if "," in text else "correct it or export the file again"
        raise _MalformedError(f"has {text[:20]!r} in {what}, where a number belongs: {hint}")
    return value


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


def _fault_in(lines: list[str], first_frame: int, width: int) -> _MalformedError:
    for frame, line in enumerate(lines, first_frame):
        values = [_number(text, f"frame {frame}") for text in line.split()]
        if len(values) != width:
            return _MalformedError(
                f"has {len(values)} numbers in frame {frame} but {width} channels: "
                "it may be cut off, so copy or export it again"
            )
    return _MalformedError("has frames that are not plain decimal numbers: export it again")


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


class _Hierarchy:
    """The HIERARCHY section, read word by word."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = re.finditer(r"[{}]|[^\s{}]+", text)
        self.names: list[str] = []
        self.parents: list[int] = []
        self.offsets: dict[int, tuple[float, ...]] = {}
        self.channels: dict[int, tuple[str, ...]] = {}
        self.tips: dict[int, tuple[float, ...]] = {}

    def skeleton(self) -> Skeleton:
        for word in self.words:
            if word[0].upper() == "ROOT":
                self._joint(word, parent=-1, depth=1)
            elif word[0].upper() != "HIERARCHY":
                raise self._unexpected(word[0], "ROOT")
        if not any(self.channels.values()):
            raise _MalformedError("has no joint with channels: export it again with its animation")
        joints = range(len(self.names))
        offsets = np.array([self.offsets[joint] for joint in joints])
        channels = tuple(self.channels.get(joint, ()) for joint in joints)
        return Skeleton(tuple(self.names), tuple(self.parents), offsets, channels, self.tips)

    def _joint(self, keyword: re.Match[str], parent: int, depth: int) -> None:
        joint = len(self.names)
        if joint >= MAX_JOINTS or depth > MAX_NESTING:
            raise _MalformedError(f"is past the limit of {MAX_JOINTS} joints, {MAX_NESTING} deep: export fewer bones")
        self.names.append(self._name(keyword) or f"Joint{joint}")
        self.parents.append(parent)
        while (word := self._next())[0] != "}":
            match word[0].upper():
                case "OFFSET":
                    self.offsets[joint] = self._offset()
                case "CHANNELS":
                    self.channels[joint] = self._channels()
                case "JOINT":
                    self._joint(word, joint, depth + 1)
                case "END":
                    self._name(word)
                    self._expect("OFFSET")
                    self.tips[joint] = self._offset()
                    self._expect("}")
                case _:
                    raise self._unexpected(word[0], "OFFSET, CHANNELS, JOINT or End Site")
        if joint not in self.offsets:
            raise _MalformedError(f"gives no OFFSET for joint {self.names[joint]!r}: export it again")

    def _name(self, keyword: re.Match[str]) -> str:
        """All that stands between a keyword and its opening brace, spaces included."""
        while (word := self._next())[0] != "{":
            pass
        name, _, extra = self.text[keyword.end() : word.start()].strip().partition("\n")
        if extra:
            raise self._unexpected(extra.split()[0], "{")
        return name

    def _offset(self) -> tuple[float, ...]:
        return tuple(_number(self._next()[0], f"an OFFSET of joint {self.names[-1]!r}") for _ in range(3))

    def _channels(self) -> tuple[str, ...]:
        count = self._next()[0]
        if count not in tuple("0123456"):
            raise self._unexpected(count, "a number of channels from 0 to 6")
        kinds = tuple(self._next()[0].capitalize() for _ in range(int(count)))
        for index, kind in enumerate(kinds):
            if kind not in ROTATION_CHANNELS + POSITION_CHANNELS or kind in kinds[:index]:
                raise self._unexpected(kind, "another position or rotation channel")
        return kinds

    def _next(self) -> re.Match[str]:
        if word := next(self.words, None):
            return word
        raise _MalformedError("has a hierarchy whose braces do not close: export it again")

    def _expect(self, wanted: str) -> None:
        if (word := self._next()[0]).upper() != wanted:
            raise self._unexpected(word, wanted)

    def _unexpected(self, word: str, wanted: str) -> _MalformedError:
        place = f"after joint {self.names[-1]!r}" if self.names else "at its start"
        return _MalformedError(f"has {word[:20]!r} {place}, where BVH has {wanted}: export it again")
