"""Amounts: numbers with their units."""

from collections.abc import Iterator
from functools import cache

from .numbers import NUMBER_WORDS, Number, read_number, with_fraction
from .terms import Term
from .tokens import Token, tokens_of, word_at
from .wording import WORDING, key, listed

_BETWEEN = 3  # words between a number and "steps": "two more big steps"
_OPENERS = NUMBER_WORDS | {"a", "an", "another", "minus", "negative", "point"}
_EXTRA = ("more", "additional", "further", "extra", "full", "whole", "long", "short", "good")


@cache
def units() -> dict[tuple[str, ...], tuple[str, float]]:
    """The quantity and size of each, by its keys."""
    return {
        tuple(key(word) for word in unit.split()): (quantity, size)
        for quantity, sizes in WORDING["units"].items()
        for names, size in sizes.items()
        for unit in listed(names)
    }


def is_of_an_amount(its_key: str) -> bool:
    return (its_key,) in units() or its_key in _number_keys()


@cache
def _number_keys() -> frozenset[str]:
    return frozenset(map(key, [*NUMBER_WORDS, *WORDING["counts"], "per", "minus", "negative"]))


@cache
def _describing_steps() -> frozenset[str]:
    manners = WORDING["terms"]["manner"]
    ways = [way for name in manners if name not in ("up", "down") for way in listed(manners[name]) if " " not in way]
    return frozenset(token.key for token in tokens_of(" ".join([*ways, *_EXTRA, "normal careful"])))


def amounts_in(tokens: list[Token]) -> Iterator[Term]:
    """Every reading, though they overlap. An amount with no unit has no quantity."""
    for start, token in enumerate(tokens):
        if token.plain in WORDING["counts"]:
            yield Term("amount", "count", [token], amount=WORDING["counts"][token.plain])
        elif (
            token.plain == "count" and word_at(tokens, start + 1) == "of" and (beats := read_number(tokens, start + 2))
        ):
            yield Term("amount", "seconds", tokens[start : beats.end], amount=beats.value)
        elif token.plain == "x" and (times := read_number(tokens, start + 1)):
            yield Term("amount", "count", tokens[start : times.end], amount=times.value)
        elif token.is_digits or token.plain in _OPENERS:
            if amount := measured(tokens, start):
                yield amount
            elif number := read_number(tokens, start):
                quantity = "seconds" if ":" in token.plain else ""
                yield Term("amount", quantity, tokens[start : number.end], amount=number.value)


def measured(tokens: list[Token], start: int) -> Term | None:
    article = word_at(tokens, start) in ("a", "an", "another")
    number = read_number(tokens, start) or (Number(1, start + 1) if article else None)
    if not number:
        return None
    number = _range(tokens, number)
    place = _unit_place(tokens, number.end)
    if not (unit := _unit(tokens, place)):
        return None
    quantity, size, end = unit
    lone_article = article and number.end == start + 1
    if lone_article and (
        quantity in ("steps", "count") or word_at(tokens, end) == "time" or len(tokens[place].plain) < 3
    ):
        return None  # "a step" is a move, and "a second time" is "again"
    value, end = with_fraction(tokens, Number(number.value, end))
    if word_at(tokens, end) == "or" and word_at(tokens, end + 1) == "two" and value == 1 and not _unit(tokens, end + 2):
        value, end = 2, end + 2  # "a metre or two"
    value *= size
    if quantity == "distance" and word_at(tokens, end) in ("per", "/", "a", "an", "every"):
        if (time := _unit(tokens, end + 1)) and time[0] == "seconds":
            quantity, value, end = "speed", value / time[1], time[2]
    elif size in (60, 3600, 0.3048):  # "1 minute and 30 seconds", "5 feet 6 inches"
        rest = measured(tokens, end + (word_at(tokens, end) == "and")) if len(tokens) - end < 200 else None
        if rest and rest.value == quantity and rest.amount < size:
            value, end = value + rest.amount, tokens.index(rest.tokens[-1]) + 1
    saying = "another" if tokens[start].plain == "another" else ""
    return Term("amount", quantity, [*tokens[start : number.end], *tokens[place:end]], "", saying, value, size)


def _range(tokens: list[Token], low: Number) -> Number:
    """Of "2-3" or "two or three", the higher."""
    dashed = low.end < len(tokens) and tokens[low.end].glued and tokens[low.end].is_digits
    high = read_number(tokens, low.end + (not dashed)) if dashed or word_at(tokens, low.end) in ("or", "to") else None
    return high if high and low.value < high.value <= 3 * low.value else low


def _unit_place(tokens: list[Token], start: int) -> int:
    for place in range(start, min(start + _BETWEEN + 1, len(tokens))):
        unit = _unit(tokens, place)
        if unit and (unit[0] == "steps" or all(token.plain in _EXTRA for token in tokens[start:place])):
            return start if place > start and tokens[place - 1].key in ("side", "back") else place
        between_adjectives = tokens[place].plain in (":", "and") and place > start
        if tokens[place].key not in _describing_steps() and not between_adjectives:
            break
    return start


def _unit(tokens: list[Token], start: int) -> tuple[str, float, int] | None:
    for end in range(min(start + 3, len(tokens)), start, -1):
        if unit := units().get(tuple(token.key for token in tokens[start:end])):
            return *unit, end
    return None
