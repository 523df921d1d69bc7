"""The lexicon: the moves that there are words for."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal


@dataclass(frozen=True)
class Entry:
    """moves.toml explains each field."""

    name: str
    kind: Literal["cycle", "one-off", "posture", "change"]
    part: Literal["legs", "arms", "head", "whole"]
    takes: frozenset[str]
    broader: str
    manner: str
    sayings: tuple[str, ...]  # the name first

    @property
    def happens_once(self) -> bool:
        return self.kind in ("one-off", "change")


@cache
def lexicon() -> Mapping[str, Entry]:
    tables = tomllib.loads(files(str(__package__)).joinpath("moves.toml").read_text(encoding="utf-8"))
    return {
        name: Entry(
            name,
            table["kind"],
            table["part"],
            frozenset(table.get("takes", ())),
            table.get("broader", ""),
            table.get("manner", ""),
            (name, *filter(None, map(str.strip, table.get("say", "").split(",")))),
        )
        for name, table in tables.items()
    }


def lineage(name: str) -> list[str]:
    """The move, and then each broader one."""
    return [name, *lineage(lexicon()[name].broader)] if name else []
