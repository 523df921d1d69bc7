"""Tasks for the moves that a pack has: its way in, its loop and its way out are one move."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ..body.body import FPS
from ..meaning.lexicon import lexicon, lineage
from ..meaning.states import State
from ..plan.plan import Step
from .changes import PLAYED_BACKWARDS
from .drawn_excerpts import held, redrawn
from .excerpts import ASKEW, Excerpt, Key
from .packs import MEETS, Pack, Suite, apart, is_a_posture, is_airborne, title_in
from .tasks import Task
from .wants import Want

_LOOPING = 2 * FPS  # about how long a loop goes on, in whole laps, where no time is given
_IN_THE_AIR = round(0.2 * FPS)  # of a jump's loop, which is there for however long a game's fall may last
_LEAST = 0.3 * FPS
_TURNING_CIRCLE, _TURN_RATES = 0.6, np.radians([150, 300])  # its radius in leg lengths; and a second
_SHARP = np.radians(130)  # a runner slows to a walk for more
_RISES = ("stand up", "get off floor")


@dataclass(frozen=True)
class DrawnPlanner:
    pack: Pack
    metre: float  # in leg lengths
    failed: Collection[Key]

    def suite(self, step: Step) -> Suite | None:
        return self.pack.suite(Want(step, "act"), self.failed) if self.pack.clips else None

    def as_one(self, step: Step) -> Step:
        """Two moves at once are one clip, if the pack has that: Sitting_Talking."""
        if not (step.meanwhile and step.label and step.meanwhile.label):
            return step
        label = replace(step.label, modifiers=(*step.label.modifiers, step.meanwhile.label.word))
        both = replace(step, label=label, meanwhile=None)
        return both if self.suite(both) else step

    def tasks(self, step: Step, suite: Suite, last: Task | None, following: Step | None) -> list[Task]:
        """None of them if the move cannot be held, and was asked to be."""
        want = Want(step, "act")
        if last and last.travels and last.pool[0].opening == State.RUNNING and "jump" in lineage(step.move):
            suite = _stopping_a_run(step, suite)
        if not (suite.enter or suite.exit):
            return self._alone(want, suite.middle)
        enter = [] if self._is_in(suite, last) else suite.enter
        leave = [] if self._stays(step, suite, following) else suite.exit
        ends = [Task(want, pool) if pool else None for pool in (enter, leave)]
        natural = sum(task.natural for task in ends if task)
        frames = max((step.seconds or 0) * FPS - natural, _LEAST * bool(step.seconds)) + (step.hold or 0) * FPS
        middle = Task(want, suite.middle or [held(one) for one in suite.enter], frames=frames or None, usual=_LOOPING)
        if is_airborne(title_in(middle.pool[0])) and middle.pool[0].steady and not frames:
            middle = Task(want, [_opening(one) for one in middle.pool])
        elif enter and not frames and (not suite.middle or _only_goes_down(step)):
            return [task for task in ends if task]
        return [task for task in (ends[0], middle, ends[1]) if task]

    def on_the_move(self, step: Step, last: Task | None, following: Step | None) -> list[Task]:
        """Only a clip such as Running_Jump is that."""
        if not (step.label and last):
            return []
        label = replace(step.label, modifiers=(*step.label.modifiers, last.want.step.move))
        suite = self.suite(replace(step, label=label))
        return self.tasks(step, suite, last, following) if suite else []

    def turn(self, step: Step, last: Task | None, gait: Step | None) -> list[Task]:
        """With no clip of one, the stride before it or the `gait` after it is steered round, as a game does."""
        angle, frames = float(np.radians(step.angle or 90)), step.seconds and step.seconds * FPS
        before = last.pool if last and last.travels and last.pool[0].drawing else []
        after = self.pack.pool(Want(gait, "gait")) if gait else []
        if not (before and after) and (turns := self.pack.pool(want := Want(step, "turn", angle=angle), self.failed)):
            as_drawn = step.usual_angle and all(abs(one.angle - angle) < ASKEW / 2 for one in turns)
            return [Task(want, turns, frames=frames, angle=None if as_drawn else angle)]
        if not (pool := before or after) or (step.path == "spot" and step.text):
            return []
        if pool[0].opening == State.RUNNING and (not before or step.path == "spot" or abs(angle) > _SHARP):
            pool = self.pack.pool(Want(Step("walk", "walk"), "gait")) or pool
        rate = np.clip(pool[0].speed * pool[0].tempo / _TURNING_CIRCLE, *_TURN_RATES)
        return [Task(Want(step, "gait"), pool, frames=frames, angle=angle, usual=abs(angle) / rate * FPS)]

    def rise(self, step: Step, last: Task | None) -> list[Task]:
        exits = [one for one in self.pack.parts("exit", self.failed) if one.opening.is_down]
        if last and last.pool[0].drawing:
            exits = [one for one in exits if any(apart(its, one) < 2 * MEETS for its in last.pool if its.drawing)]
            exits = exits or [self._undone(one) for one in last.pool if one.drawing and title_in(one).part == "enter"]
        elif last:
            exits = [one for one in exits if one.opening == last.pool[0].closing]
        return [Task(Want(step, "act"), exits, frames=step.seconds and step.seconds * FPS)] if exits else []

    def staying(self, last: Task) -> list[Excerpt]:
        """In the posture that a drawn move ends in: its loop, or else its last pose."""

        def after(one: Excerpt) -> Excerpt:
            loops = [its for its in self.pack.parts("middle", self.failed) if its.steady and apart(one, its) < MEETS]
            loops = [its for its in loops if title_in(its).family <= title_in(one).family]
            plainest = min(loops, key=lambda its: (len(title_in(its).words), apart(one, its)), default=None)
            return plainest or (one if one.steady else held(one))

        return list(dict.fromkeys(after(one) for one in last.pool if one.drawing))

    def _alone(self, want: Want, pool: list[Excerpt]) -> list[Task]:
        step, best = want.step, pool[0]
        frames, hold = (step.seconds or 0) * FPS, (step.hold or 0) * FPS
        if (cycles := [one for one in pool if one.steady]) and (frames or hold or len(cycles) == len(pool)):
            drawing = cycles[0].drawing
            once = "get hit" in title_in(cycles[0]).moves  # Idle_HitReact
            looping = (
                bool(drawing and (drawing.title.part or drawing.is_a_pose))
                and not once
                and not (step.clip or step.count)
            )
            return [
                Task(
                    want,
                    cycles,
                    frames=frames + hold or None,
                    count=None if frames else step.count,
                    usual=_LOOPING * looping,
                )
            ]
        assert best.drawing
        angle = None if step.usual_angle or not step.angle else float(np.radians(step.angle))
        task = Task(want, pool, distance=step.distance and step.distance * self.metre, angle=angle)
        if apart(best, best) > MEETS and (hold or frames > task.natural + _LEAST):
            return [task, Task(want, self.staying(task), frames=max(frames - task.natural, 0) + hold)]
        if hold:
            return []
        times = step.count or max(round(frames / task.natural), 1)
        return [replace(task, frames=frames / times or None)] * times

    def _is_in(self, suite: Suite, last: Task | None) -> bool:
        """Whether the move before has left the character in this one's loop already."""
        before, heart = last.pool[0] if last else None, (suite.middle or suite.enter)[0]
        if before is None or not before.drawing:
            return bool(before and before.closing.is_down and before.closing == heart.closing)
        there = apart(before, heart) < MEETS if suite.middle else before.closing.is_down
        return (
            there
            and before.drawing.title.part != "exit"
            and not before.drawing.title.family.isdisjoint(title_in(heart).family)
        )

    def _stays(self, step: Step, suite: Suite, following: Step | None) -> bool:
        title = title_in((suite.middle or suite.enter)[0])
        if _only_goes_down(step) or not following:
            holds = bool(step.hold and not step.seconds and step.text and "hold" in step.text)
            return _only_goes_down(step) or step.stays_down or holds
        if following.move in (*_RISES, "stand"):
            down = (suite.middle or suite.enter)[0].closing.is_down
            return down and not following.word.lower().startswith("idl")
        if not (next_suite := self.suite(self.as_one(following))) or not next_suite.middle:
            return False
        other = title_in(next_suite.middle[0])
        again = other.family == title.family and other.part != "exit"
        return title.family <= other.family and (is_a_posture(title) or not again)

    def _undone(self, way_down: Excerpt) -> Excerpt:
        assert way_down.drawing
        note = PLAYED_BACKWARDS.format(way_down.closing.words, way_down.opening.words)
        return replace(redrawn(way_down, way_down.drawing.played_backwards()), shortfall=note)


def _stopping_a_run(step: Step, suite: Suite) -> Suite:
    note = f'The library has no "{step.word}" in a run, so the run stops for it: add a clip of one.'
    return Suite(*([one if abs(one.offset) > 1 else replace(one, shortfall=note) for one in part] for part in suite))


def _only_goes_down(step: Step) -> bool:
    """ "Sit down" ends on the seat, where "sit" is all of sitting."""
    return (
        bool(step.move and lexicon()[step.move].kind == "change" and step.move != "fall")
        or step.word.lower().endswith(" down")
        or bool(step.places)
    )


def _opening(loop: Excerpt) -> Excerpt:
    return replace(loop.cut(0, _IN_THE_AIR + 1, (0, _IN_THE_AIR)), steady=False, cycle=None)
