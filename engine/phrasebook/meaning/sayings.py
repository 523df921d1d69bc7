"""Finding the lexicon's sayings, and the words for manners, among the words of a query."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ..language.words import clauses, stem
from .lexicon import lexicon

WORDING = tomllib.loads(files(str(__package__)).joinpath("wording.toml").read_text(encoding="utf-8"))
DETERMINERS, FILLERS, SEPARATORS, MEANWHILE, PREPOSITIONS, NEGATIONS, VAGUE, THINGS, HANDS, FEET = (
    frozenset(map(stem, WORDING[name].split()))
    for name in "determiners fillers separators meanwhile prepositions negations vague things hands feet".split()  # noqa: SIM905
)
BREAK = ","  # stands for any mark of punctuation
_WIDEST_GAP = 3  # words inside a saying: "pick a heavy wooden box up"


@dataclass(frozen=True)
class Said:
    meaning: str  # a move, or a manner
    places: tuple[int, ...]  # of its words


def words_of(text: str) -> list[str]:
    """In lower case. Compounds are parted, and so are numbers from their units."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text.replace("\N{DEGREE SIGN}", " degrees "))
    parts = (re.findall(r"\d{1,9}(?:\.\d+)?|[^\d\s_/.-]+", " ".join(clause).casefold()) for clause in clauses(text))
    return [word for words in parts for word in (*words, BREAK)]


@cache
def _index(of_moves: bool) -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """The stems of each saying, with its meaning, by the first of them."""
    sayings = {name: entry.sayings for name, entry in lexicon().items()}
    manners = {name: words.split(",") for name, words in WORDING["manners"].items()}
    index = defaultdict(list)
    for meaning, ways in (sayings if of_moves else manners).items():
        for way in ways:
            stems = tuple(key for key in map(stem, words_of(way)[:-1]) if key not in DETERMINERS)
            index[stems[0]].append((stems, meaning))
    return dict(index)


def find_sayings(stems: list[str], taken: set[int], of_moves: bool) -> list[Said]:
    """In order. Longer sayings come first to their words, and add them to `taken`."""
    found = [
        Said(meaning, places)
        for start, first in enumerate(stems)
        for saying, meaning in _index(of_moves).get(first, ())
        if (places := _matched(saying, stems, start, _WIDEST_GAP if of_moves else 0))
    ]
    found.sort(key=lambda said: (-len(said.places), -sum(len(stems[at]) for at in said.places), said.places[-1]))
    chosen = []
    for said in found:
        if taken.isdisjoint(said.places):
            taken.update(said.places)
            chosen.append(said)
    return sorted(chosen, key=lambda said: said.places)


def _matched(saying: tuple[str, ...], stems: list[str], start: int, gap: int) -> tuple[int, ...]:
    places, at = [start], start + 1
    for wanted in saying[1:]:
        ways = {wanted, "left", "right"} if wanted == "one" else {wanted}  # "on one foot", "on the left foot"
        while stems[at] not in ways:
            parts = stems[at] == BREAK or stems[at] in SEPARATORS | MEANWHILE | PREPOSITIONS | NEGATIONS
            gap -= stems[at] not in DETERMINERS
            if parts or gap < 0:
                return ()
            at += 1
        places += [at] * (stems[at] == wanted)
        at += 1
    return () if saying[-1] in ("up", "down") and saying[0] in ("walk", "go") and stems[at] == "to" else tuple(places)
