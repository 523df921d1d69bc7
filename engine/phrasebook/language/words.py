"""Single words: their stems, and what the lexicon says of them."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files

import snowballstemmer

_LEXICON = tomllib.loads(files(str(__package__)).joinpath("lexicon.toml").read_text(encoding="utf-8"))
IRREGULAR: dict[str, str] = _LEXICON["irregular"]
_STEMMER = snowballstemmer.stemmer("english")
_JOINERS = "_-'/."  # part of a word when inside it
_BREAKS = ",;:!?>\n\u3001\u3002\u060c\u2192"


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """The key under which a word is known. The parts of a compound are stemmed one by one and joined by "_"."""
    parts = [part for part in re.split("[-_]", word.casefold()) if part]
    return "_".join(_STEMMER.stemWord(IRREGULAR.get(part, part)) if part.isascii() else part for part in parts)


def key_of(words: str) -> str:
    """The stem of a word, or of a compound that is written with spaces."""
    return stem(words.replace(" ", "_"))


def _as_written(name: str) -> frozenset[str]:
    return frozenset(_LEXICON[name].split())


def _stemmed(name: str) -> frozenset[str]:
    return frozenset(map(stem, _as_written(name)))


FILLERS, SEPARATORS, PREPOSITIONS, ADJECTIVES = map(
    _as_written, ("fillers", "separators", "prepositions", "adjectives")
)
ADVERBS, MOVES, TRANSITIVE, FILE_NOISE = map(_stemmed, ("adverbs", "moves", "transitive", "file_noise"))
COMPOUNDS, REDUNDANT = map(_stemmed, ("compounds", "redundant"))


def clauses(text: str) -> list[list[str]]:
    """The words between one mark of punctuation and the next. A word of any script is whole, marks and all."""
    text = unicodedata.normalize("NFKC", text).replace("\u2019", "'")
    text = re.sub(r"\s*/\s*", "/", text)
    text = re.sub(rf"(?<!\d)\.|\.(?!\d)|\s[-\u2013\u2014]+\s|[{_BREAKS}]", "\n", text)
    kept = "".join(c if c in _JOINERS or c == "\n" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    lines = ([word for raw in line.split() if (word := raw.strip(_JOINERS))] for line in kept.split("\n"))
    return [words for words in lines if words]


def is_listed_move(word: str) -> bool:
    return any(key_of(part) in MOVES or key_of(part) in COMPOUNDS for part in word.split("/"))


def is_adverb(word: str) -> bool:
    ends_in_ly = len(word) > 4 and word.casefold().endswith("ly") and stem(word) not in MOVES and "_" not in word
    return stem(word) in ADVERBS or ends_in_ly or (word[0].isdecimal() and "_" not in word)


def is_describing(word: str) -> bool:
    return word.casefold() in ADJECTIVES or is_adverb(word)


def other_side_words(text: str) -> str:
    return re.sub(
        r"(?<![^\W_])(left|right)(?![^\W_])", lambda side: other_side(side[0].lower()), text, flags=re.IGNORECASE
    )


def other_side(key: str) -> str:
    return "_".join({"left": "right", "right": "left"}.get(part, part) for part in key.split("_"))
