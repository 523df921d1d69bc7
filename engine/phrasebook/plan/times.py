"""Finding the moments that a sentence names: "by frame 96", "at 4 seconds"."""

from collections.abc import Iterator

from .amounts import measured
from .leaders import led_from
from .numbers import Number, read_number
from .terms import Term
from .tokens import Token, word_at
from .wording import LISTS

# Before seconds, these give a length: "after 2 seconds" counts from the last move.
_OF_LENGTHS = ("to", "after", "around", "through", "before", "over", "during")


def times_in(tokens: list[Token], fps: float, first_frame: float) -> Iterator[Term]:
    """Each is in seconds from the start."""
    for start in range(len(tokens)):
        for way, end in _alone(tokens, start) or led_from("times", tokens, start):
            first = end + (word_at(tokens, end) == "the")
            if word_at(tokens, first) in ("frame", "frames", "f") and (frame := read_number(tokens, first + 1)):
                yield Term("time", way, tokens[start : frame.end], amount=(frame.value - first_frame) / fps)
                if way == "from" and (last := _end_of_range(tokens, frame.end)):
                    yield Term("time", "by", tokens[frame.end : last.end], amount=(last.value - first_frame) / fps)
            elif (time := measured(tokens, first)) and time.value == "seconds":
                after = tokens.index(time.tokens[-1]) + 1
                if word_at(tokens, after) not in LISTS["not_a_moment"] and tokens[end - 1].plain not in _OF_LENGTHS:
                    after += word_at(tokens, after) == "mark"
                    yield Term("time", way, tokens[start:after], amount=time.amount)


def _end_of_range(tokens: list[Token], start: int) -> Number | None:
    """As in "frames 10-50" and "from frame 10 to 50"."""
    if start == len(tokens) or not (tokens[start].glued or tokens[start].text.casefold() in ("to", "-")):
        return None
    number = start + (not tokens[start].glued)
    return None if measured(tokens, number) else read_number(tokens, number)


def _alone(tokens: list[Token], start: int) -> list[tuple[str, int]]:
    """As in "frames 1-48: walk" and "walk to Door (frame 96)"."""
    if word_at(tokens, start) == "frames" and word_at(tokens, start - 1) in ("", ":", ".", "then"):
        return [("from", start)]
    return [("at", start)] if word_at(tokens, start) == "frame" and not read_number(tokens, start - 1) else []
