"""From a prompt to a sequence of performances: what is meant, who guides it, and for how long."""

from dataclasses import dataclass, field

import numpy as np

from ..body.body import FPS
from ..body.features import HEIGHT
from ..common import Array, PhrasebookError, Span
from ..index.index import Index
from ..language.limits import MAX_SECONDS
from ..language.prompts import Request, read_prompt
from ..language.vocabulary import Meaning
from .bridges import FAR, find_bridge, posture_gap
from .performance import Performance, Performer
from .results import Understanding
from .selection import Choice, choose_examples
from .sequence import Sequence, in_sequence, with_lengths, with_starts
from .track import Track

_GAP_GUESS = round(0.55 * FPS)
_LEAST = 4  # frames of a move


def read(index: Index, text: str) -> list[tuple[Request, Meaning]]:
    return [(request, index.meaning(request.move)) for request in read_prompt(text, index.vocabulary)]


def understand(index: Index, text: str) -> Understanding:
    moves, steps = [], read(index, text)
    for request, meaning in steps:
        move = request.move
        parts = [move.word + (f" ({' '.join(move.modifiers)})" if move.modifiers else "")]
        parts += [f"{request.seconds:g} s"] if request.seconds else []
        parts += [f"{request.count} times"] * (request.count > 1) + ["mirrored"] * meaning.mirrored
        parts += [f"at {meaning.pace:.0%} speed"] * (meaning.pace != 1)
        moves.append(", ".join(parts))
    return Understanding(tuple(moves), tuple(_unmet_notes(steps)))


def _unmet_notes(steps: list[tuple[Request, Meaning]]) -> list[str]:
    notes = (
        f'The library has no "{request.move.word}" that is labelled "{word}", so "{word}" has no effect.'
        for request, meaning in steps
        for word in meaning.unmet
    )
    return list(dict.fromkeys(notes))


@dataclass
class Plan:
    """The moves of a sentence, and the bridges between them, in order."""

    performers: list[Performer] = field(default_factory=list)
    fixed: list[int | None] = field(default_factory=list)  # the frames that the prompt gives each
    moves: list[int] = field(default_factory=list)  # which of them are moves
    requests: list[Request] = field(default_factory=list)  # one for each move
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, index: Index, text: str, seed: int, variety: float, loop: bool) -> "Plan":
        steps = [step for step in read(index, text) for _ in range(step[0].count)]
        # With no variety there is one performance, whatever the seed.
        randoms = [np.random.default_rng([seed % 2**64 * (variety > 0), number]) for number in range(len(steps))]
        choices = choose_examples(index, [meaning for _, meaning in steps], variety, randoms)
        plan = cls(requests=[request for request, _ in steps], notes=_unmet_notes(steps))
        for number, ((request, meaning), choice, random) in enumerate(zip(steps, choices, randoms)):
            plan.moves.append(len(plan.performers))
            plan.performers.append(Performer(index, choice, meaning.pace, variety, int(random.integers(2**32))))
            plan.fixed.append(None if request.seconds is None else round(request.seconds * FPS))
            if number + 1 < len(steps) or loop:
                following = (number + 1) % len(steps)
                plan._bridge(index, choice, choices[following], request.move.word, steps[following][0].move.word)
        frames = sum(fixed or performer.natural for fixed, performer in zip(plan.fixed, plan.performers))
        if frames > 1.1 * MAX_SECONDS * FPS:
            raise PhrasebookError(f"The motion would last past the limit of {MAX_SECONDS // 60} minutes: ask for less.")
        return plan

    def sequence(
        self,
        starts: dict[int, int],
        frames: int | None,
        loop: bool = False,
        before: Track | None = None,
        after: Track | None = None,
    ) -> Sequence:
        """`starts` pins moves to frames. Of `before` and `after`, only the frame that touches it is in the result."""
        lengths = self._lengths(
            starts, frames, lead=_GAP_GUESS * (before is not None), tail=_GAP_GUESS * (loop or after is not None)
        )
        performances = [performer.perform(length) for performer, length in zip(self.performers, lengths)]
        head, tail = ([] if track is None else [Performance(track, len(track))] for track in (before, after))
        lengths = [*(None for _ in head), *lengths, *(None for _ in tail)]
        made = with_lengths(in_sequence([*head, *performances, *tail], [n is not None for n in lengths], loop), lengths)
        first, last = len(before) - 1 if before else 0, len(made.track) - (len(after) - 1 if after else 0)
        made = Sequence(made.track[first:last], made.ranges[len(head) :][self.moves] - first)
        pins = {move: frame for move, frame in starts.items() if frame > 0}
        if frames is None and pins:
            frames = pins[max(pins)] + len(made.track) - int(made.ranges[max(pins), 0])
        return made if frames is None else with_starts(made, pins, frames)

    def spans(self, sequence: Sequence, times: Array) -> list[Span]:
        """Of a motion whose frames are the sequence's at these times."""
        edges = np.searchsorted(times, sequence.ranges - 1e-6).tolist()
        return [Span(request.move.word, a, max(b, a + 1)) for request, (a, b) in zip(self.requests, edges)]

    def _lengths(self, starts: dict[int, int], frames: int | None, lead: int, tail: int) -> list[int | None]:
        """Time that is given to several moves goes to those that can go on, and else to all alike."""
        lengths = list(self.fixed)
        pins = {0: lead} | {self.moves[move]: frame for move, frame in starts.items() if move}
        if frames is not None:
            pins[len(lengths)] = frames - tail + _GAP_GUESS
        for (first, start), (last, end) in zip(pins.items(), list(pins.items())[1:]):
            inside = range(first, last)
            if sum(lengths[n] or 0 for n in inside) > end - start:
                raise PhrasebookError("The sentence's own durations exceed the time that it is given: shorten them.")
            moves = [n for n in inside if n in self.moves]
            free = [n for n in moves if lengths[n] is None] or moves
            now = {n: lengths[n] or self.performers[n].natural for n in inside}
            spare = end - start - _GAP_GUESS * len(inside) - sum(now.values())
            cyclic = [n for n in free if self.performers[n].steady]
            flexible = cyclic if spare > -0.6 * sum(now[n] for n in cyclic) and cyclic else free
            for n in flexible:
                lengths[n] = max(round(now[n] * (1 + spare / sum(now[m] for m in flexible))), _LEAST)
        return lengths

    def _bridge(self, index: Index, this: Choice, following: Choice, word: str, next_word: str) -> None:
        leaving, arriving = this.guide[1] - 1, following.guide[0]
        if posture_gap(index.frames[leaving], index.frames[arriving]) < FAR:
            return
        if bridge := find_bridge(index, leaving, arriving):
            self.performers.append(Performer(index, Choice(bridge, None, mirrored=False), pace=1, variety=0, seed=0))
            self.fixed.append(None)
        else:
            before, after = index.frames[np.array([leaving, arriving])][:, HEIGHT]
            way = "getting up" if after > before else "getting down"
            note = (
                f'The library has no motion that leads from "{word}" to "{next_word}", so they are '
                f"only blended: add a clip of {way}."
            )
            self.notes += [note] * (note not in self.notes)
