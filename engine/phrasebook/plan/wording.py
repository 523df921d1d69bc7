"""The words of wording.toml, by the keys under which they are looked up."""

import tomllib
from functools import lru_cache
from importlib.resources import files

from ..language.words import IRREGULAR, stem

WORDING = tomllib.loads(files(str(__package__)).joinpath("wording.toml").read_text(encoding="utf-8"))
_ENDINGS = ("'ll", "'re", "'ve", "'d", "'m", "'s")


@lru_cache(maxsize=65536)
def key(word: str) -> str:
    """Of a word in lower case. All its forms share one."""
    if word.endswith("n't") or word == "cannot":
        return "not"
    word = next((word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)), word)
    return stem(WORDING["forms"].get(word, word)) or word


def initials_of_key(word: str) -> str:
    """The first three letters of its key. Few words need stemming for that."""
    root = word[:-2] if word.endswith(("ed", "ly")) else word[:-3] if word.endswith("ing") else word.removesuffix("s")
    regular = word.isalpha() and len(root) > 3 and word not in WORDING["forms"] and word not in IRREGULAR
    return word[:3] if regular else key(word)[:3]


def listed(text: str) -> list[str]:
    return [" ".join(saying.split()) for saying in text.split(",") if saying.strip()]


LISTS = {name: frozenset(listed(text)) for name, text in WORDING["lists"].items()}
IMPLIED = {saying: manner for manner, text in WORDING["implied"].items() for saying in listed(text)}
ARTICLES = {word: article for article, text in WORDING["terms"]["determiner"].items() for word in listed(text)} | {
    "an": "a"
}
