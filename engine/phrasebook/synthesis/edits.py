"""Which moves of a generated motion can be kept when its cues change, as far as that is known before performing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..common import PhrasebookError, Span
from ..index.index import Index
from ..language.limits import MAX_MOVES
from ..plan.plan import Step
from .cues import cue_of, digest_of, steps_of
from .legs import way_to
from .marks import has_mark
from .results import Cue, Generated, Source
from .settings import Shot


@dataclass(eq=False)
class Move:
    cue: Cue
    step: Step
    was: Cue | None = None  # the one of the old motion that it stands for
    kept: bool = False
    redone: bool = False  # it is asked for just as it was, and so takes the same frames if it can
    span: Span | None = None  # as it has been laid down
    sources: tuple[Source, ...] = ()

    @property
    def old(self) -> int:
        """Its number in the old motion. No move follows on from that of a new one."""
        return -9 if self.cue.number is None else self.cue.number

    @property
    def has_a_goal(self) -> bool:
        return has_mark(self.step) or self.step.arrives is not None

    def cue_at(self, number: int, shot: Shot, seed: int) -> Cue:
        """As it stands once it has been performed, or kept. `seed` is for one that has none."""
        cue, own = self.cue, self.was.seed if self.was and self.kept else self.cue.seed
        new = cue_of(self.step, shot, seed if own is None else own, number)
        return replace(new, faces_as_mark=cue.faces_as_mark, seconds=cue.seconds, pin=cue.pin, locked=cue.locked)

    def change(self, reason: str) -> None:
        if self.kept and self.cue.locked:
            raise PhrasebookError(f'"{self.cue.words}" is locked, but {reason}: unlock it.')
        self.kept = False


def cues_in(made: Generated) -> tuple[Cue, ...]:
    """Phrasebook 0.1 stored only the words."""
    return made.cues or tuple(Cue(words, number=number) for number, words in enumerate(made.phrases))


def redoing(made: Generated, number: int, seed: int) -> tuple[Generated, list[Cue]]:
    """The motion and the cues that redo one of its moves, even with the seed that it has, or if it is locked."""
    cues = list(cues_in(made))
    _check_number(number, cues)
    old = replace(made, cues=(*cues[:number], replace(cues[number], seed=None), *cues[number + 1 :]))
    cues[number] = replace(cues[number], seed=seed, locked=False)
    return old, cues


def _check_number(number: int | None, cues: Sequence[Cue]) -> None:
    if number is not None and not 0 <= number < len(cues):
        raise PhrasebookError(f"There is no move {number} in a motion of {len(cues)}: count from 0.")


class Edit:
    """The wanted moves. Each old one owns the frames from the end of the one before it to its own end."""

    def __init__(self, index: Index, made: Generated, cues: Sequence[Cue], shot: Shot) -> None:
        if not 0 < len(cues) <= MAX_MOVES:
            raise PhrasebookError(f"A shot has from 1 to {MAX_MOVES} moves: add one, or remove some.")
        self.made, self.shot, last = made, shot, len(made.motion) - 1
        self.edges = [0, *(min(span.end, last) for span in made.spans[:-1]), last]
        self.moves = [move for cue in cues for move in self._moves_of(index, cue)]

    @cached_property
    def steps(self) -> list[Step]:
        return [move.step for move in self.moves]

    def spread(self) -> None:
        """From the moves that change to those that cannot then stay as they are."""
        moves = self.moves
        for number, move in enumerate(moves):
            move.kept &= move.cue.locked or self.follows_as_before(number) or self._may_be_led_into(number)
        if self.made.loop and moves[-1].old != len(self.made.spans) - 1:
            moves[-1].change("cannot end the loop")
        if self.shot.path is not None and not (self.is_idle and all(map(self.has_the_same_scene, moves))):
            for move in moves:
                move.change("must follow the path anew")
                move.redone = False
        for number in range(len(moves)):
            if not all(move.kept for move in moves[way_to(self.steps, number) : number + 1]):
                self.change_the_way(number)

    @property
    def is_idle(self) -> bool:
        return [move.kept and move.old for move in self.moves] == [*range(len(self.made.spans))] and self.moves[0].kept

    def change_the_way(self, number: int) -> int:
        """The moves that lead to a move's mark, as far back as none is locked. Gives the first."""
        for earlier in range(number, way_to(self.steps, number) - 1, -1):
            if self.moves[earlier].kept and self.moves[earlier].cue.locked:
                return earlier + 1
            self.moves[earlier].kept = False
        return way_to(self.steps, number)

    def follows_as_before(self, number: int) -> bool:
        return self.moves[number].old == (self.moves[number - 1].old + 1 if number else 0)

    def has_the_same_scene(self, move: Move) -> bool:
        return bool(move.was and (move.was.digest or 0) == digest_of(move.step, self.shot))

    def keeps_its_lead_in(self, number: int) -> bool:
        """Such as a stop or a turn, which suits only a move like the one that came before it."""
        before = self.moves[number - 1]
        if not (number and self.follows_as_before(number)):
            return self.follows_as_before(number)
        return before.redone or before.has_a_goal or self.made.spans[before.old].word == before.step.word

    def frames_of(self, number: int) -> tuple[int, int]:
        """The first and the last of a kept move, in the old motion."""
        old = self.moves[number].old
        own = min(self.made.spans[old].start, self.edges[old + 1] - 1)
        return self.edges[old] if self.keeps_its_lead_in(number) else own, self.edges[old + 1]

    def _may_be_led_into(self, number: int) -> bool:
        """From a new performance, or from nothing at all."""
        if not number:
            return self.shot.after is None and not self.made.loop and not self.steps[0].places
        return not (self.moves[number - 1].kept or self.moves[number - 1].has_a_goal)

    def _moves_of(self, index: Index, cue: Cue) -> Iterator[Move]:
        _check_number(cue.number, old := cues_in(self.made))
        was = None if cue.number is None else old[cue.number]
        unmarked = bool(was and was.mark and not cue.mark and cue.words == was.words)
        *earlier, step = steps_of(index, cue, self.shot, unmarked)
        yield from (Move(Cue(one.line, seed=cue.seed), one) for one in earlier)
        if not was:
            yield Move(cue, step)
            return
        same = (cue.words, cue.mark) == (was.words, was.mark)
        same &= cue.seconds in (was.seconds, None) and cue.pin in (was.pin, None)
        if cue.locked and not same:
            raise PhrasebookError(f'"{was.words}" is locked: unlock it to change it.')
        yield Move(cue, step, was, kept=same and (cue.locked or cue.seed in (was.seed, None)), redone=same)
