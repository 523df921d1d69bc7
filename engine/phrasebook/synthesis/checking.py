"""A performance, measured as any take is and compared with what was asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..body.body import FPS, BodyMotion
from ..body.features import HEIGHT, TURN, recognition_vector
from ..common import Array
from ..meaning.evidence import evidence_of, rows
from ..meaning.figure import FEET, Figure
from ..meaning.measures import footfalls
from ..meaning.network import WINDOW
from ..meaning.states import State, states_of
from ..motion.quaternions import length
from .assembly import Assembly
from .beats import Beats, beat_measures, beat_of, is_plain, unasked_in
from .excerpts import ASKEW, FAR, OVERTURNED, Excerpt
from .places import evidence_name
from .tasks import Task

_STRETCHED = (0.55, 1.45)  # the factors between which steps may be lengthened
_RETIMED = (0.5, 2.2)  # and a move's time
_OFF = np.radians(20)  # what the sway of the hips, and the strides on either side, may add to an angle
_JOLT = 240  # leg lengths a second squared, which no limb reaches
_ALOFT = 0.16  # leg lengths from the floor to an ankle, which no heel lifts it by
_TIGHTEST = np.radians(220)  # a second, of a stride that is steered
_TOGETHER = 0.3 * FPS  # two limbs that peak within this make one beat
_SEEN, _AVOIDED = 0.2, 0.6  # likelihoods


class Fault(NamedTuple):
    excerpt: Excerpt  # that is to blame
    message: str


@dataclass(frozen=True, eq=False)
class Check:
    made: Assembly
    stretches: Mapping[int, float]  # by piece, the factor by which its steps were lengthened
    tempos: Mapping[int, float]  # by span, the factor by which it was slowed
    inside: slice  # the frames that do not depend on the user's own motion at either end

    def faults(self) -> Iterator[Fault]:
        for number, piece in enumerate(self.made.pieces):
            task, excerpt = piece.task, piece.excerpt
            found = [*self._of_amounts(number, task)] if task else []
            if self._has_a_glitch(number):
                found.append("has a glitch in every clip that was tried: add a clean one")
            if self._turns_unasked(number):
                found.append("turns in every clip that was tried: add a straight one")
            if task and self.made.track.body.is_human and task.want.step.move and not excerpt.literal:
                found += self._of_meaning(number, task, excerpt)
            if found:
                word = f'"{task.want.step.word}"' if task else "The way between two moves"
                yield Fault(excerpt, f"{word} {found[0]}.")

    @cached_property
    def _motion(self) -> BodyMotion:
        return self.made.track.performed(0, np.zeros(3))

    @cached_property
    def _vector(self) -> Array:
        return recognition_vector(self._motion)

    @cached_property
    def _jolts(self) -> Array:
        places = self._motion.points + self._motion.root[:, None]
        jolts = np.zeros(len(places))
        jolts[self.inside] = np.pad(length(np.diff(places, 2, axis=0)).max(1) * FPS**2, 1)[self.inside]
        return jolts

    @cached_property
    def _beats(self) -> Beats:
        return Beats(beat_measures(Figure(self._vector)))

    @cached_property
    def _evidence(self) -> Array:
        return evidence_of(self._vector) / 255

    def _has_a_glitch(self, number: int) -> bool:
        """A move that a label vouches for may be as violent as it was captured."""
        excerpt = self.made.pieces[number].excerpt
        excused = excerpt.own or excerpt.tumbles or (excerpt.vouched and not excerpt.steady)
        return not excused and self._jolts[slice(*self.made.ranges[number])].max(initial=0) > _JOLT

    def _turns_unasked(self, number: int) -> bool:
        """A change of posture may turn, as people do to sit down, and so may a move of the whole body."""
        piece, task = self.made.pieces[number], self.made.pieces[number].task
        plain = is_plain(task.want.step.move) and not task.angle if task else piece.excerpt.handover is not None
        turned = self._vector[slice(*self.made.ranges[number]), TURN].sum() / FPS
        strikes = task and beat_of(task.want.step.move) in ("kick", "punch")  # a fighter's hips turn with the stance
        return bool(
            plain
            and not (piece.excerpt.own or piece.excerpt.steady)
            and abs(turned) > ASKEW + (ASKEW if strikes else _OFF / 2)
        )

    def _of_amounts(self, number: int, task: Task) -> Iterator[str]:
        if not _STRETCHED[0] < self.stretches.get(number, 1) < _STRETCHED[1]:
            yield "cannot cover that distance with real steps: change it, or add a clip that does"
        if not _RETIMED[0] < (tempo := self.tempos.get(task.span, 1)) < _RETIMED[1]:
            yield f"takes about {np.ptp(self.made.spans[task.span]) / tempo / FPS:.1f} seconds: allow it nearer to that"
        turned = self._vector[slice(*self.made.ranges[number]), TURN].sum() / FPS
        hurried = (
            task.travels
            and not task.pool[0].drawing
            and abs(turned) > _TIGHTEST * np.ptp(self.made.ranges[number]) / FPS
        )
        if task.angle and (hurried or abs(turned - task.angle) > _OFF + abs(task.angle) / 4):
            yield "cannot turn by that much: allow it more time or way, or add a clip that does"

    def _of_meaning(self, number: int, task: Task, excerpt: Excerpt) -> Iterator[str]:
        want, move, (start, end) = task.want, task.want.step.move, self.made.ranges[number].tolist()
        vouched = excerpt.vouched
        if (beat := beat_of(move)) and want.way == "act" and not excerpt.own:  # whose word it is decides that
            peaks = [one.peak for one in self._beats[beat] if start <= one.peak <= end]
            if not peaks or np.ptp(peaks) > _TOGETHER:
                yield "does not come out as one whole move: add a clean clip of it"
        upright = want.way != "change" and want.goal == State.STANDING
        if upright and not (vouched or task.meanwhile) and self._beats.within(unasked_in(move), start, end):
            yield "comes with a move that was not asked for: add a clean clip of it"
        if want.way in ("change", "hold"):
            ending = State(states_of(self.made.track.body, self._vector[max(end - WINDOW, 0) : end + 1])[-1])
            if ending.is_down != want.goal.is_down and not (ending == State.CROUCHING and want.goal.is_down):
                yield f"does not end {want.goal.words}: add a clip in which it does"
        if (
            is_plain(move)
            and self._heights[max(end - WINDOW, start) : end + 1].min() > _ALOFT
            and not (want.before.travels or excerpt.own)
        ):
            yield "ends above the floor in every clip that was tried: add one on level ground"
        if task.count and task.travels and move == "walk":
            first, last = self.made.travel(number)
            after = self.made.pieces[min(number + 1, len(self.made.pieces) - 1)].task
            closing = not (after and after.travels)  # a stop brings the feet together
            if not 0 <= self._footfalls[first : last + 1].sum() - task.count <= closing:
                yield "cannot take just that many steps: add a clip with clear steps"
        if want.way == "act" and not (vouched or beat) and self._seen(move, start, end).max() < _SEEN:
            yield "is not clear in any clip: label one that shows it"
        for other in want.step.avoid:
            if evidence_name(other) and other != "stop" and self._seen(other, start, end).mean() > _AVOIDED:
                yield f'cannot be done without "{other}": add a clip in which it is'

    @cached_property
    def _heights(self) -> Array:
        """Of the lower foot."""
        return np.asarray(Figure(self._vector).heights[:, FEET].min(1))

    @cached_property
    def _footfalls(self) -> Array:
        return footfalls(Figure(self._vector))

    def _seen(self, move: str, start: int, end: int) -> Array:
        return np.asarray(self._evidence[rows().index(evidence_name(move)), start // WINDOW : end // WINDOW + 1])


def blended_postures(made: Assembly) -> Iterator[tuple[State, State]]:
    """On either side of each join at which the body would float up or down, as no real motion leads there."""
    for first, second in zip(made.pieces, made.pieces[1:]):
        ends = ((first.excerpt, first.frames[-1]), (second.excerpt, second.entry))
        before, after = (State(excerpt.footage.states[frame]) for excerpt, frame in ends)
        rise = np.ptp([excerpt.footage.vector[frame, HEIGHT] for excerpt, frame in ends])
        apart = np.linalg.norm(np.subtract(*(excerpt.footage.outline[frame] for excerpt, frame in ends)))
        if (before.is_down or after.is_down) and (rise > FAR or apart > OVERTURNED):
            yield before, after
