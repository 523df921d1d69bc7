"""Reading the HIERARCHY section of a BVH file."""

import math
import re

import numpy as np

from .motion import MAX_JOINTS, POSITION_CHANNELS, ROTATION_CHANNELS, Skeleton

MAX_NESTING = 250
MAX_VALUE = 1e9
_THREE_MORE = re.compile(r"([ \t]+[-+.\d][-+.\deE]*){3}")  # numbers, which SOMA writes after an offset


class MalformedError(Exception):
    """What is wrong with a file, to follow its name."""


def read_number(text: str, what: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not abs(value) < MAX_VALUE:
        hint = "write decimals with a point" if "," in text else "correct it or export the file again"
        raise MalformedError(f"has {text[:20]!r} in {what}, where a number belongs: {hint}")
    return value


class Hierarchy:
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
            raise MalformedError("has no joint with channels: export it again with its animation")
        joints = range(len(self.names))
        offsets = np.array([self.offsets[joint] for joint in joints])
        channels = tuple(self.channels.get(joint, ()) for joint in joints)
        return Skeleton(tuple(self.names), tuple(self.parents), offsets, channels, self.tips)

    def _joint(self, keyword: re.Match[str], parent: int, depth: int) -> None:
        joint = len(self.names)
        if joint >= MAX_JOINTS or depth > MAX_NESTING:
            raise MalformedError(f"is past the limit of {MAX_JOINTS} joints, {MAX_NESTING} deep: export fewer bones")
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
            raise MalformedError(f"gives no OFFSET for joint {self.names[joint]!r}: export it again")

    def _name(self, keyword: re.Match[str]) -> str:
        """All that stands between a keyword and its opening brace, spaces included."""
        while (word := self._next())[0] != "{":
            pass
        name, _, extra = self.text[keyword.end() : word.start()].strip().partition("\n")
        if extra:
            raise self._unexpected(extra.split()[0], "{")
        return name

    def _offset(self) -> tuple[float, ...]:
        words = [self._next() for _ in range(3)]
        for _ in range(3 if _THREE_MORE.match(self.text, words[-1].end()) else 0):
            self._next()
        return tuple(read_number(word[0], f"an OFFSET of joint {self.names[-1]!r}") for word in words)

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
        raise MalformedError("has a hierarchy whose braces do not close: export it again")

    def _expect(self, wanted: str) -> None:
        if (word := self._next()[0]).upper() != wanted:
            raise self._unexpected(word, wanted)

    def _unexpected(self, word: str, wanted: str) -> MalformedError:
        place = f"after joint {self.names[-1]!r}" if self.names else "at its start"
        return MalformedError(f"has {word[:20]!r} {place}, where BVH has {wanted}: export it again")
