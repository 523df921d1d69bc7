"""A clip's words: checking them, changing them, and keeping the user's own when its file is added again."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from numbers import Integral

from ..common import PhrasebookError, Span
from ..language.labels import read_label
from .store import ClipRow

_NONE_GIVEN = json.dumps(["", []])


def relabelled(row: ClipRow, words: str, spans: Sequence[Span]) -> ClipRow:
    read_label(words)  # refuses what is no label
    return replace(row, words=words.strip(), timed=_checked(spans, row.frames))


def as_given(row: ClipRow, words: str, spans: Sequence[Span]) -> ClipRow:
    """With the labels that come with its file."""
    row = relabelled(row, words, spans)
    return replace(row, given=json.dumps([row.words, [astuple(span) for span in row.timed]]))


def with_users_labels(row: ClipRow, old: ClipRow, overwrite: bool) -> ClipRow:
    """What the user has said of the old clip stands, but for what the file now says differently."""
    timed, rejected = (tuple(span for span in spans if span.end <= row.frames) for spans in (old.timed, old.rejected))
    if row.given in (old.given, _NONE_GIVEN) and not overwrite:
        return replace(row, words=old.words, timed=timed, rejected=rejected, given=old.given)
    given_before = [Span(*span) for span in json.loads(old.given)[1]]
    own = [span for span in timed if span not in given_before and not any(_overlap(span, s) for s in row.timed)]
    return replace(row, timed=_checked([*row.timed, *own], row.frames), rejected=rejected)


def with_span(row: ClipRow, span: Span) -> ClipRow:
    """Earlier timed words make room for it."""
    (span,) = _checked([span], row.frames)
    before = [replace(old, end=min(old.end, span.start)) for old in row.timed if old.start < span.start]
    after = [replace(old, start=max(old.start, span.end)) for old in row.timed if old.end > span.end]
    return replace(row, timed=(*before, span, *after), rejected=_without(row.rejected, span))


def with_rejection(row: ClipRow, span: Span) -> ClipRow:
    (span,) = _checked([span], row.frames)
    return replace(row, timed=_without(row.timed, span), rejected=(*_without(row.rejected, span), span))


def _without(spans: tuple[Span, ...], other: Span) -> tuple[Span, ...]:
    """Those that do not say the same word over the same frames."""
    return tuple(span for span in spans if not (_overlap(span, other) and _keys(span) == _keys(other)))


def _keys(span: Span) -> list[tuple[str, ...]]:
    return [move.keys for move in read_label(span.word).moves]


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and first.end > second.start


def _is_span(span: object) -> bool:
    return isinstance(span, Span) and isinstance(span.start, Integral) and isinstance(span.end, Integral)


def _checked(spans: Iterable[Span], frames: int) -> tuple[Span, ...]:
    """In order. Each must have a word and lie in the take, clear of the others."""
    spans = list(spans)
    if not all(map(_is_span, spans)):
        raise PhrasebookError("Timed words are given as Span(word, start, end), in whole frames: write them so.")
    ordered = sorted({Span(span.word, int(span.start), int(span.end)) for span in spans}, key=lambda span: span.start)
    for span, before in zip(ordered, [None, *ordered]):
        if not read_label(span.word).moves:
            raise PhrasebookError(f"The span at frame {span.start} has no word: give it one.")
        if not 0 <= span.start < span.end <= frames:
            raise PhrasebookError(
                f'"{span.word}" runs from frame {span.start} to {span.end}, but the take has '
                f"frames 0 to {frames}: correct it."
            )
        if before and before.end > span.start:
            raise PhrasebookError(
                f'"{before.word}" and "{span.word}" overlap at frame {span.start}: end one before the other starts.'
            )
    return tuple(ordered)
