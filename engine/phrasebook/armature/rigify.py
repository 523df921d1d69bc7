"""Rigs that Rigify has generated: read by their ORG- bones, and written by their controls."""

import tomllib
from importlib.resources import files

import numpy as np

from ..common import Array

TABLE = tomllib.loads(files(str(__package__)).joinpath("rigify.toml").read_text(encoding="utf-8"))
_ORIGINAL = "ORG-"


def is_generated(names: tuple[str, ...]) -> bool:
    return "root" in names and all(any(name.startswith(prefix) for name in names) for prefix in (_ORIGINAL, "MCH-"))


def anatomy(names: tuple[str, ...], parents: tuple[int, ...], heads: Array, tails: Array) -> dict[int, int]:
    """The ORG- bones, parents first. One that hangs from a control belongs to the bone that ends where it starts."""
    originals = [bone for bone, name in enumerate(names) if name.startswith(_ORIGINAL)]
    above: dict[int, int] = {}
    for bone in originals:
        parent = parents[bone]
        while parent >= 0 and not names[parent].startswith(_ORIGINAL):
            parent = parents[parent]
        touching = (
            [other for other in originals if other != bone and np.allclose(tails[other], heads[bone], atol=1e-5)]
            if parent < 0
            else []
        )
        above[bone] = touching[0] if touching else parent
    ordered: dict[int, int] = {}
    for bone in sorted(originals, key=lambda bone: above[bone] >= 0):
        line = [bone]
        while above[line[-1]] >= 0 and above[line[-1]] not in line and line[-1] not in ordered:
            line.append(above[line[-1]])
        for link in reversed(line):
            ordered.setdefault(link, above[link] if above[link] in ordered else -1)
    return ordered


def controls_of(name: str, kinds: list[str]) -> list[str]:
    """The names that an ORG- bone's controls would have."""
    stem, dot, suffix = name.removeprefix(_ORIGINAL).partition(".")
    return [f"{stem}{kind}{dot}{suffix}" for kind in kinds]
