"""Where each span of a performance came from, and what the user should know of it."""

import itertools
from collections.abc import Iterable, Sequence

from ..index.index import Index
from ..plan.plan import Step
from .beats import has_a_shape
from .excerpts import Excerpt
from .fitting import Piece
from .language_model import symbols_at
from .performing import Performance
from .repertoire import Repertoire
from .results import Source


def source_of(index: Index, first: int, last: int, mirrored: bool) -> Source:
    """For frames of the index's timeline."""
    return Source(*index.in_take(first, last + 1), mirrored, bool(index.of_starter()[index.clip_at(first)]))


def sources_of(repertoire: Repertoire, performance: Performance) -> tuple[tuple[Source, ...], ...]:
    """A link counts for the span that it leads into, and the last for the last."""
    index, spans, links = repertoire.index, [list[Piece]() for _ in performance.made.spans], list[Piece]()
    for piece in performance.made.pieces:
        if piece.task:
            spans[piece.task.span] += [piece, *performance.layers.get(piece.task.span, ()), *links]
        links = [] if piece.task else [*links, piece]
    spans[-1] += links

    def source(piece: Piece) -> Source:
        frames = piece.excerpt.footage.frames[piece.frames]
        return source_of(index, int(frames.min()), int(frames.max()), piece.excerpt.footage.mirrored)

    return tuple(tuple(dict.fromkeys(map(source, pieces))) for pieces in spans)


def symbols_of(repertoire: Repertoire, performance: Performance) -> list[int]:
    each = (
        symbols_at(repertoire.index, piece.excerpt.footage.frames[piece.frames]).tolist()
        for piece in performance.made.pieces
    )
    return [symbol for symbols in each for symbol, _ in itertools.groupby(symbols)]


def notes_on(repertoire: Repertoire, performance: Performance) -> tuple[str, ...]:
    pieces = [*performance.made.pieces, *itertools.chain(*performance.layers.values())]
    uses = [(piece.task.want.step if piece.task else None, piece.excerpt) for piece in pieces]
    return (*remarks(repertoire, uses), *performance.notes)


def remarks(repertoire: Repertoire, uses: Sequence[tuple[Step | None, Excerpt]]) -> Iterable[str]:
    """A link has no step."""
    notes = [excerpt.shortfall for _, excerpt in uses]
    for step, one in uses:
        if step and not (
            one.vouched or has_a_shape(step.move) or one.holds or one.opening.is_down or one.closing.is_down
        ):
            clip = repertoire.index.in_take(*one.key)[0]
            notes.append(
                f'"{step.word}" is a guess, from "{clip}": if it is wrong, reject it in a search, or label one.'
            )
    borrowed = [
        f'"{step.word}"' if step else "the way between two moves" for step, one in uses if repertoire.borrows(one)
    ]
    if borrowed:
        notes.append(f"From the starter library, as your own clips lack it: {', '.join(dict.fromkeys(borrowed))}.")
    return dict.fromkeys(filter(None, notes))
