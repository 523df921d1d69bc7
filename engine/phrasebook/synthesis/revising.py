"""Changing some moves of a generated motion. The frames of the others are kept, and carried along if they must be."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..body.placing import root_track, starting_at
from ..body.rig import Rig
from ..common import PhrasebookError, Span
from ..index.index import Index
from ..motion.motion import Motion
from ..motion.sampling import rotations_at
from ..plan.plan import Step
from .approach import OutOfTimeError
from .edges import SIDE, lifted
from .edits import Edit, Move
from .finishing import eased_from
from .generate import check_shot
from .keeping import SAME_HEIGHT, Keeper
from .legs import way_to
from .marks import has_mark, is_a_stride
from .method import METHOD
from .production import Production, Surroundings, check_frames, with_root_motion
from .results import Cue, Generated
from .settings import Shot
from .surfaces import on_floor

_IN_PLACE = (0.04, np.radians(5))  # leg lengths and radians, within which a move has not been displaced
_LINK = Step("stop", "stop", line="stop")  # between two locked moves that were never joined


def revise(index: Index, made: Generated, cues: Sequence[Cue], rig: Rig, shot: Shot) -> Generated:
    shot = replace(shot, fps=made.motion.fps, in_place=made.in_place, loop=False, seconds=None, starts=None)
    edit = Edit(index, made, cues, shot)
    check_shot(shot, edit.steps, rig)
    keeper = Keeper(edit, Production.of(index, edit.steps, rig, replace(shot, loop=made.loop), METHOD))
    keeper.drop_the_unfit()
    edit.spread()
    return _Revision(edit, keeper).result()


class _Revision:
    """Lays the moves down in turn. Where a kept one turns out not to do, it goes back and performs that too."""

    def __init__(self, edit: Edit, keeper: Keeper) -> None:
        self.edit, self.keeper, self.production, self.rig = edit, keeper, keeper.production, keeper.production.rig
        self.made, self.moves, self.old = edit.made, edit.moves, edit.made.motion
        self.opening = self.old[:1] if self.made.loop else edit.shot.after
        self.motion, self.ends, self.bones, self.notes = self.old[:0], [0], self.made.bones, list[str]()

    def result(self) -> Generated:
        moves, steps = self.moves, self.edit.steps
        while (number := len(self.ends) - 1) < len(moves):
            if moves[number].kept:
                self._keep(number)
            else:
                self._perform_in_time(number, next((n for n in range(number, len(moves)) if moves[n].kept), len(moves)))
            check_frames(len(self.motion) / self.old.fps, self.old.fps)
        return replace(
            self.made,
            motion=self.motion,
            spans=[move.span for move in moves if move.span],
            phrases=tuple(step.line for step in steps),
            bones=self.bones,
            notes=tuple(dict.fromkeys(self.notes)),
            symbols=self.made.symbols if self.edit.is_idle else [],
            sources=tuple(move.sources for move in moves),
            as_drawn=self.made.as_drawn and self.edit.is_idle,
            labels=tuple(step.gist for step in steps),
            cues=tuple(move.cue_at(number, self.edit.shot, self.made.seed) for number, move in enumerate(moves)),
        )

    def _seed(self, move: Move) -> int:
        return self.made.seed if move.cue.seed is None else move.cue.seed

    def _keep(self, number: int) -> None:
        move, (first, last) = self.moves[number], self.edit.frames_of(number)
        part, span = self.old[first : last + 1], self.made.spans[move.old]
        if not self.edit.follows_as_before(number) and (self.moves[number - 1].kept if number else self.opening):
            self._append(self._new([_LINK], number, self.made.seed, part, self.edit.shot))
        began = max(len(self.motion) - 1, 0)
        placed = self._carried(part, self.motion) if self.motion or first else part
        self.motion = Motion.joined([self.motion[:-1], placed])
        end = min(span.end, last + (number + 1 == len(self.moves)))
        move.span = Span(span.word, began + max(span.start - first, 0), began + end - first)
        move.sources = self.made.sources[move.old] if self.made.sources else ()
        self.ends.append(len(self.motion) - 1)
        if reason := self.keeper.fault(number, self.motion, self.ends, placed is not part, late=began != first):
            move.change(reason)
            for one in self.moves[way_to(self.edit.steps, number) : number + 1]:
                one.redone = False
            self._go_back_to(self.edit.change_the_way(number))

    def _go_back_to(self, number: int) -> None:
        self.motion, self.ends = self.motion[: self.ends[number] + bool(number)], self.ends[: number + 1]

    def _perform_in_time(self, first: int, last: int) -> None:
        """If there is too little, the moves before them that are neither locked nor timed give way."""
        try:
            self._perform(first, last)
        except OutOfTimeError:
            fixed = (n for n, move in enumerate(self.moves[:first]) if move.cue.locked or move.step.arrives is not None)
            if (again := max(fixed, default=-1) + 1) == first:
                raise
            for move in self.moves[again:first]:
                move.kept = move.redone = False
            self._go_back_to(again)

    def _perform(self, first: int, last: int) -> None:
        """The moves up to the next that is kept."""
        moves, began = self.moves[first:last], max(len(self.motion) - 1, 0)
        steps, close = self.edit.steps[first:last], self._close(last)
        seed = self._seed(next((move for move in moves if not move.was or move.cue.seed != move.was.seed), moves[0]))
        *wishes, needs = self._demands(first, last)
        new = None
        for wish in wishes:
            with suppress(PhrasebookError):
                new = new or self._new(steps, last, seed, close, *wish)
        new = new or self._new(steps, last, seed, close, *needs)
        if all(self.edit.follows_as_before(number) for number in range(first, min(last + 1, len(self.moves)))):
            new = self._with_other_bones(new, self.edit.edges[moves[0].old], self.edit.edges[moves[-1].old + 1])
        self._append(new)
        spans = [replace(span, start=began + span.start, end=began + span.end) for span in new.spans]
        if last < len(self.moves):
            whole = self.edit.keeps_its_lead_in(last) and not steps[-1].seconds
            spans[-1] = replace(
                spans[-1], end=len(self.motion) - 1 if whole else min(spans[-1].end, len(self.motion) - 1)
            )
        for move, span, sources in zip(moves, spans, new.sources):
            move.span, move.sources = span, sources
            self.ends.append(min(span.end, len(self.motion) - 1))

    def _close(self, number: int) -> Motion | None:
        """What the motion up to a move leads into."""
        if number < len(self.moves):
            return self.old[self.edit.frames_of(number)[0] :]
        (heading,), (place,) = root_track(self.old[-1:], self.rig)
        return starting_at(self.motion or self.old, self.rig, heading, place) if self.made.loop else None

    def _demands(self, first: int, last: int) -> Iterator[tuple[Shot, bool]]:
        """From the one that changes least of the rest: a shot, and whether to make for the place where they ended."""
        edit, moves, shots = self.edit, self.moves[first:last], [self.edit.shot]
        if all(move.redone and edit.follows_as_before(number) for number, move in enumerate(moves, first)):
            frames = edit.edges[moves[-1].old + 1] - edit.edges[moves[0].old]
            shots[:0] = [replace(edit.shot, seconds=frames / self.old.fps)] * (moves[-1].step.arrives is None)
        marked, matters = has_mark(moves[-1].step), len(shots) > 1 or any(map(has_mark, edit.steps[last:]))
        aims = matters and not self.made.in_place and any(is_a_stride(move.step) for move in moves)
        for aimed in dict.fromkeys([marked or aims, marked]):
            yield from ((shot, aimed) for shot in shots)

    def _new(
        self, steps: Sequence[Step], following: int, seed: int, close: Motion | None, shot: Shot, aims: bool = False
    ) -> Generated:
        """New motion that starts on the last frame so far, and ends on the first of `close`, wherever that then is."""
        shot = replace(shot, after=self.motion[-SIDE:] or self.opening)
        step, began = next(iter(self.edit.steps[following:]), None), max(len(self.motion) - 1, 0) / self.old.fps
        new = self.production.perform(steps, seed, shot, Surroundings(began, step, close and close[:SIDE], aims))
        end = close and self._carried(close[:1], new.motion)
        heights = [root_track(one[-1:], self.rig)[1][0, 1] for one in (end, new.motion) if one]
        if step and np.ptp(heights) > 1.5 * SAME_HEIGHT:
            self.moves[following].change("starts at another height than the move before it now ends at")
            self.edit.change_the_way(following)
            end = None
        motion = eased_from(new.motion, end, at_end=True) if end else new.motion
        return with_root_motion(replace(new, motion=motion), self.rig, shot, end)

    def _with_other_bones(self, new: Generated, first: int, last: int) -> Generated:
        """Those that the performance leaves alone go on as they did between two frames of the old motion."""
        others = ~np.isin(self.old.skeleton.names, new.bones)
        theirs = rotations_at(self.old.rotations, np.linspace(first, last, len(new.motion)))
        return replace(
            new, motion=replace(new.motion, rotations=np.where(others[:, None], theirs, new.motion.rotations))
        )

    def _carried(self, part: Motion, onto: Motion) -> Motion:
        """Starting where a motion ends, or with none, at the origin. It is the very same if it does so already."""
        rig, production = self.rig, self.production
        (heading,), (place,) = root_track(onto[-1:], rig) if onto else ([rig.facing], np.zeros((1, 3)))
        (own_heading,), (own_place,) = root_track(part[:1], rig)
        near = abs(on_floor(place - own_place)) < _IN_PLACE[0] or self.made.in_place
        if near and np.cos(heading - own_heading) > np.cos(_IN_PLACE[1]):
            return part
        moved = starting_at(part, rig, heading, place)
        if not (production.scenery.ground and onto):
            return moved
        return lifted(moved, rig, production.edge(onto, at_end=True).level - production.edge(part, at_end=False).level)

    def _append(self, new: Generated) -> None:
        """Its first frame is the last so far."""
        self.motion = Motion.joined([self.motion, new.motion[bool(self.motion) :]])
        self.bones, self.notes = tuple(dict.fromkeys((*self.bones, *new.bones))), [*self.notes, *new.notes]
