"""Finding performances that are plain enough for a game's starts, stops, turns and jump."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from ..common import PhrasebookError
from ..meaning.states import State
from ..synthesis.excerpts import Excerpt, Key
from ..synthesis.fitting import Piece
from ..synthesis.performing import Performance
from ..synthesis.scheduling import Schedule
from ..synthesis.stillness import unease
from .casting import Cast
from .idles import is_at_ease
from .settings import LOCOMOTION

_TRIES = 8


def leads(cast: Cast, words: str, gait: str, stride: Excerpt) -> Iterator[Performance]:
    """With real motion between the standing and that stride. A blend of the two is none, and nor is a lunge."""

    def is_fit(piece: Piece) -> bool:
        link = piece.excerpt
        plain = cast.survey.foreign(gait, link.footage) < LOCOMOTION.foreign and is_at_ease(link, stride)
        return bool(piece.task or link.drawing or (plain and link.way[-1] > LOCOMOTION.step))

    others = {one.key for one in cast.pool(gait)} - {stride.key}
    for performance in _performances(cast, words, is_fit, others):
        links = [piece.excerpt for piece in performance.made.pieces if not piece.task]
        if not any(State.STANDING in (link.opening, link.closing) for link in links):
            return
        yield performance


def turns(cast: Cast, degrees: int) -> Iterator[Performance]:
    def is_fit(piece: Piece) -> bool:
        turn = piece.excerpt
        oddness = unease(turn.footage).mean() + cast.survey.foreign("turn", turn.footage)
        return bool(turn.drawing) or bool(
            abs(turn.offset) < LOCOMOTION.room and oddness < LOCOMOTION.unease * (1 + turn.own * turn.literal)
        )

    return _performances(cast, f"turn {'left' if degrees > 0 else 'right'} {abs(degrees)} degrees", is_fit)


def jumps(cast: Cast) -> Iterator[Performance]:
    plainest = min(cast.survey.foreign("jump", one.footage) for one in cast.pool("jump"))

    def is_fit(piece: Piece) -> bool:
        plain = cast.survey.foreign("jump", piece.excerpt.footage) < plainest + LOCOMOTION.foreign / 4
        return (plain or piece.excerpt.own) and abs(piece.excerpt.offset) < LOCOMOTION.room

    return _performances(cast, "jump", is_fit)


def _performances(
    cast: Cast, words: str, is_fit: Callable[[Piece], bool], barred: Collection[Key] = ()
) -> Iterator[Performance]:
    """Those whose pieces are all fit, the best first. Each has other links than the last, or else other moves."""
    performer, steps = cast.performer(), cast.plan(words).steps
    performer.tasks(steps)  # a move that the library lacks altogether is refused in its own words
    performer.failed.update(barred)
    with suppress(PhrasebookError):
        for _ in range(_TRIES):
            pieces = (performance := performer.perform(steps, Schedule())).made.pieces
            if not (spent := [piece for piece in pieces if not is_fit(piece)]):
                yield performance
                spent = [piece for piece in pieces if not piece.task] or list(pieces)
            performer.failed.update(piece.excerpt.key for piece in spent)
