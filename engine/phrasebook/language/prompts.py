"""Reading a prompt: its moves, with how long and how often each is wanted."""

import re
import unicodedata
from dataclasses import dataclass, replace

from ..common import PhrasebookError
from .labels import Move, check_length, read_moves
from .limits import MAX_MOVES, MAX_SECONDS, SHORTEST_SECONDS
from .vocabulary import Vocabulary

_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {word: float(value) for value, word in enumerate(_SPELLED)} | {
    "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "a": 1, "half a": 0.5, "a few": 3,
    "a couple of": 2, "several": 4,
}  # fmt: skip
_NUMBER = rf"(-?\d*[.,]?\d+|\b(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\s)"
_DURATION = re.compile(
    rf"(?:\bfor\s+)?(?:about\s+)?(?<![\w.,]){_NUMBER}\s*(seconds?|secs?|s|minutes?|mins?)\b", re.IGNORECASE
)
_COUNT = re.compile(rf"(?<![\w.,]){_NUMBER}\s*(?:times?|x)\b|\b(once|twice|thrice)\b|\bx\s?(\d+)\b", re.IGNORECASE)
# A duration or a count goes through the label reader as a modifier of this form, and so finds its move.
_AMOUNT = re.compile(r"0(seconds|times)(\d+)")


@dataclass(frozen=True)
class Request:
    move: Move
    seconds: float | None = None
    count: int = 1


def read_prompt(text: str, vocabulary: Vocabulary) -> list[Request]:
    check_length(text)
    amounts: list[float] = []

    def noted(kind: str, amount: float) -> str:
        amounts.append(amount)
        return f" 0{kind}{len(amounts) - 1} "

    def duration(match: re.Match[str]) -> str:
        return noted("seconds", _number(match[1]) * (60 if match[2].lower().startswith("m") else 1))

    def count(match: re.Match[str]) -> str:
        spelled = match[2] and ("once", "twice", "thrice").index(match[2].casefold()) + 1
        return noted("times", spelled or _number(match[1] or match[3]))

    marked = _COUNT.sub(count, _DURATION.sub(duration, _AMOUNT.sub(" ", unicodedata.normalize("NFKC", text))))
    requests = [_request(move, amounts) for move in read_moves(marked, vocabulary.moves, vocabulary.spelling)]
    if not requests or any(_AMOUNT.search(request.move.word) for request in requests):
        raise PhrasebookError('The text names no move: type words from the library, such as "walk jump".')
    if sum(request.count for request in requests) > MAX_MOVES:
        raise PhrasebookError(f"The text asks for more than the limit of {MAX_MOVES} moves: ask for fewer.")
    if sum(request.count * (request.seconds or 0) for request in requests) > MAX_SECONDS:
        raise PhrasebookError(f"The text asks for more than the limit of {MAX_SECONDS // 60} minutes: ask for less.")
    return requests


def _number(text: str) -> float:
    text = " ".join(text.casefold().split())
    return _NUMBERS[text] if text in _NUMBERS else float(text.replace(",", "."))


def _request(move: Move, amounts: list[float]) -> Request:
    marks = [_AMOUNT.fullmatch(word) for word in move.modifiers]
    given = {mark[1]: amounts[int(mark[2])] for mark in marks if mark}
    seconds, count = given.get("seconds"), given.get("times", 1)
    if len(given) < sum(map(bool, marks)):
        raise PhrasebookError(f'"{move.word}" is given two durations or two counts: keep one.')
    if seconds is not None and seconds < SHORTEST_SECONDS:
        raise PhrasebookError(f'"{move.word}" cannot last {seconds:g} seconds: give it at least {SHORTEST_SECONDS}.')
    if not 1 <= count <= MAX_MOVES or count % 1:
        raise PhrasebookError(
            f'"{move.word}" cannot happen {count:g} times: give a whole number from 1 to {MAX_MOVES}.'
        )
    plain = tuple(word for word, mark in zip(move.modifiers, marks) if not mark)
    return Request(replace(move, modifiers=plain), seconds, int(count))
