"""Numbers, in digits, words and fractions."""

import math
from typing import NamedTuple

from .tokens import Token, word_at
from .wording import WORDING

_SMALL, _MULTIPLIERS, _FRACTIONS, _ROUGH = (
    WORDING[name] for name in ("numbers", "multipliers", "fractions", "rough_numbers")
)
NUMBER_WORDS = frozenset({*_SMALL, *_MULTIPLIERS, *_FRACTIONS, *_ROUGH})
_ARTICLES = ("a", "an")


class Number(NamedTuple):
    value: float
    end: int  # the token after it


def read_number(tokens: list[Token], start: int) -> Number | None:
    """The longest that starts there."""
    first = start + (word_at(tokens, start) in _ARTICLES)
    word = word_at(tokens, first)
    if word in _ROUGH:
        return Number(_ROUGH[word], first + 1 + (word_at(tokens, first + 1) == "of"))
    if word in _FRACTIONS and (first > start or word.startswith(("hal", "quarter"))):  # unlike "the third door"
        share = _of_a(tokens, Number(1 / _FRACTIONS[word], first + 1))
        dozens = _MULTIPLIERS.get(word_at(tokens, share.end))
        return Number(share.value * dozens, share.end + 1) if dozens else share
    if word in ("minus", "negative") and (rest := _whole(tokens, first + 1)):
        return Number(-rest.value, rest.end)
    whole = _whole(tokens, first if word in _MULTIPLIERS else start)
    if not whole:
        return None
    following = word_at(tokens, whole.end)
    if following in _FRACTIONS and (whole.value == 1 or following.startswith(("quarter", "third", "eighth", "tenth"))):
        counts_turns = following == "quarter" and word_at(tokens, whole.end + 1).endswith("s") and whole.value != 3
        return whole if counts_turns else _of_a(tokens, Number(whole.value / _FRACTIONS[following], whole.end + 1))
    if "/" in following[1:] and "/" not in word:  # "1 1/2"
        return Number(whole.value + _digits(following), whole.end + 1)
    return _of_a(tokens, whole) if "/" in word else with_fraction(tokens, whole)


def with_fraction(tokens: list[Token], number: Number) -> Number:
    """With the "and a half" that follows it, if any does."""
    joiner, many, share = (word_at(tokens, number.end + ahead) for ahead in range(3))
    if joiner == "and" and share in _FRACTIONS and (many in _ARTICLES or many in _SMALL):
        thing = word_at(tokens, number.end + 3)
        if thing not in ("turn", "spin", "circle"):  # "two steps and a half turn"
            return Number(number.value + _SMALL.get(many, 1) / _FRACTIONS[share], number.end + 3)
    return number


def _of_a(tokens: list[Token], share: Number) -> Number:
    end = share.end + (word_at(tokens, share.end) == "of")
    return Number(share.value, end + (word_at(tokens, end) in _ARTICLES))


def _whole(tokens: list[Token], start: int) -> Number | None:
    if start < len(tokens) and tokens[start].is_digits:
        value, following = _digits(tokens[start].plain), word_at(tokens, start + 1)
        if len(following) == 3 and following.startswith("0") and following.isdecimal() and not tokens[start + 1].glued:
            return Number(1000 * value + int(following), start + 2)  # "1 000"
        return Number(value * _MULTIPLIERS.get(following, 1), start + 1 + (following in _MULTIPLIERS))
    total, group, end = 0.0, 0.0, start
    while True:
        word, before = word_at(tokens, end), word_at(tokens, end - 1) if end > start else ""
        if word in _MULTIPLIERS:
            group = (group or 1) * _MULTIPLIERS[word]
            total, group = (total + group, 0) if group >= 1000 else (total, group)
        elif word in _SMALL and (before not in _SMALL or (_SMALL[before] >= 20 and _SMALL[word] < 10)):
            group += _SMALL[word]
        elif word in _SMALL and end == start + 1 and 0 < group < 10 and _SMALL[word] >= 20:
            group = 100 * group + _SMALL[word]  # "one-eighty"
        elif not (word == "and" and before in _MULTIPLIERS and word_at(tokens, end + 1) in _SMALL):
            break
        end += 1
    if word_at(tokens, end) == "point" and (end > start or _SMALL.get(word_at(tokens, end + 1)) == 5):
        place = 0.1
        while _SMALL.get(word_at(tokens, end + 1), 10) < 10:
            group, place, end = group + place * _SMALL[word_at(tokens, end + 1)], place / 10, end + 1
        end += place < 0.1
    return Number(total + group, end) if end > start else None


def _digits(text: str) -> float:
    if "/" in text:
        above, below = map(float, text.split("/"))
        return above / below if below and math.isfinite(below) else math.inf
    if ":" in text:
        minutes, seconds = map(float, text.split(":"))
        return 60 * minutes + seconds
    before, *after = text.lstrip("-").split(",")
    thousands = after and len(before) <= 3 and float(before) and len(after[0].partition(".")[0]) == 3
    return float(text.replace(",", "" if thousands else "."))
