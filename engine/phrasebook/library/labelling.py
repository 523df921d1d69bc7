"""A clip's words: checking them, changing them, and keeping the user's own when its file is added again."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from numbers import Integral

from ..common import PhrasebookError, Span
from ..language.file_names import words_from_name
from ..language.labels import read_label
from ..motion.versions import VERSIONS, FrameMap
from .store import ClipRow


def relabelled(row: ClipRow, words: str, spans: Sequence[Span]) -> ClipRow:
    read_label(words)  # refuses what is no label
    return replace(row, words=words.strip(), timed=_checked(spans, row.frames))


def as_given(row: ClipRow, words: str, spans: Sequence[Span], earlier: Iterable[ClipRow] = ()) -> ClipRow:
    """With the labels that come with its file. Those that an `earlier` version came with may be in its frames."""
    ends = [span.end for old in earlier for span in _given(old)[1] if span in spans]
    checked = relabelled(replace(row, frames=max([row.frames, *ends])), words, spans)
    given = json.dumps([checked.words, [astuple(span) for span in checked.timed]])
    return replace(checked, frames=row.frames, given=given)


def with_users_labels(
    row: ClipRow, old: ClipRow, frames: FrameMap, overwrite: bool, listed: bool
) -> tuple[ClipRow, bool]:
    """The old clip's labels, where their motion now is, with what the take newly says; and whether all were carried.

    `overwrite` is for labels that the user has just typed. `listed` is for those of a labels.csv, whose silence
    takes back what it said before.
    """

    def carried(spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(filter(None, map(frames.carried, spans)))

    given_words, given_spans = _given(old)
    restated = {span for span in given_spans if not overwrite and {span, frames.carried(span)} & set(row.timed)}
    withdrawn = set(given_spans) - restated if row.timed or listed else set()
    standing = [span for span in old.timed if span not in withdrawn]
    merged = replace(row, timed=carried(standing), rejected=carried(old.rejected))
    for span in row.timed:
        if overwrite:
            merged = with_span(merged, span)
        elif span not in (*restated, *carried(restated)) and _without(merged.rejected, span) == merged.rejected:
            others = _without(merged.timed, span)
            merged = with_span(replace(merged, timed=others), span)
            for own in others:
                merged = with_span(merged, own) if _overlap(own, span) else merged

    if row.words and (overwrite or listed or not is_from_name(row)):
        new_words = overwrite or row.words != given_words
    else:  # a name, or silence, takes the place only of what was no more than that
        says = bool(row.words or row.timed or listed) and row.given != old.given
        new_words = says and old.words == given_words and (listed or is_from_name(old))
    given = [row.words if new_words else given_words, row.timed if row.timed or listed else given_spans]
    merged = replace(merged, words=row.words if new_words else old.words, given=json.dumps(given, default=astuple))

    needed = [*(standing if listed else old.timed), *old.rejected]
    outlived = not new_words and frames.kept.mean() < VERSIONS.remaining and len(read_label(old.words).moves) > 1
    if outlived and not is_from_name(old):  # most of what the words tell of is gone
        return replace(merged, words=row.words), False
    return merged, len(carried(needed)) == len(needed)


def _given(row: ClipRow) -> tuple[str, list[Span]]:
    words, spans = json.loads(row.given)
    return words, [Span(*span) for span in spans]


def is_from_name(row: ClipRow) -> bool:
    return row.words in ("", words_from_name(row.stem), words_from_name(row.part))


def with_span(row: ClipRow, span: Span) -> ClipRow:
    """Earlier timed words make room for it."""
    (span,) = _checked([span], row.frames)
    before = [replace(old, end=min(old.end, span.start)) for old in row.timed if old.start < span.start]
    after = [replace(old, start=max(old.start, span.end)) for old in row.timed if old.end > span.end]
    return replace(row, timed=(*before, span, *after), rejected=_without(row.rejected, span))


def with_rejection(row: ClipRow, span: Span) -> ClipRow:
    (span,) = _checked([span], row.frames)
    return replace(row, timed=_without(row.timed, span), rejected=(*_without(row.rejected, span), span))


def with_correction(row: ClipRow, guess: Span, word: str) -> ClipRow:
    """Saying the guess's own word takes its rejection back."""
    row = with_rejection(row, guess)
    return with_span(row, replace(guess, word=word.strip())) if word.strip() else row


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
