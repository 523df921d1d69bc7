"""From a plan's steps to tasks: what each must find in the library, given the state that the one before leaves."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..body.body import FPS
from ..meaning.lexicon import lexicon, lineage
from ..meaning.states import State
from ..plan.plan import Step
from .changes import reversed_changes
from .drawn_tasks import DrawnPlanner
from .excerpts import Excerpt, Key
from .gaits import usual_speed
from .repertoire import LackError, Repertoire
from .stillness import ending_at_its_lowest, held, starting_at_rest
from .tasks import Task, counts_side_steps
from .wants import Want

_POSTURES = {
    "sit on floor": (State.SITTING_ON_THE_FLOOR,),
    "sit": (State.SITTING, State.SITTING_ON_THE_FLOOR),
    "lie": (State.LYING,),
    "kneel": (State.KNEELING,),
}
_RISES = {
    "stand up": (State.SITTING, State.SITTING_ON_THE_FLOOR, State.KNEELING, State.LYING),
    "get off floor": (State.LYING, State.SITTING_ON_THE_FLOOR, State.KNEELING),
}
_USUAL = {
    "gait": 2.5,
    "cycle": 3.0,
    "stand": 2.0,
    "stop": 0.7,
    "halt": 0.1,
    "settle": 0.6,
    "posture": 1.5,
}  # seconds, where none are given
_TURN_RATE = np.radians(100)  # a second, of a walk or run that is steered
_RADIUS = 1.4  # leg lengths: of a circle whose size is not given, at a leg length a second
_THERE_AND_BACK = 2.5  # seconds of travel, likewise
_TURN_PARTS = (400, 200, 100)  # degrees, at most
_LAST_RESORT = 20.0  # the cost of getting up by getting down backwards, where there is another way
_SHARP = np.radians(130)  # a turn that is sharper needs a pivot


@dataclass(frozen=True)
class Planner:
    repertoire: Repertoire
    metre: float  # in leg lengths
    failed: Collection[Key] = ()  # excerpts whose performance was not what was asked for

    def tasks(self, steps: Sequence[Step], opening: State | None = None) -> list[Task]:
        tasks: list[Task] = []
        for span, (step, following) in enumerate(zip(steps, [*steps[1:], None])):
            state = tasks[-1].pool[0].closing if tasks else opening
            made = self.of_step(step, state, tasks[-1] if tasks else None, following)
            if step.move == "stop" and following and following.move == "stand":
                made = [replace(task, usual=_USUAL["halt"] * FPS) for task in made]
            tasks += [replace(task, span=span) for task in made]
        return _with_corners(tasks)

    def with_its_stay(self, step: Step) -> Step:
        """ "Lie down for 2 s" leaves no time to lie, so that time is the stay. "In 2 s" is the time of getting down."""
        goals, words = _goals(step), step.text.lower().split()
        if not (goals and step.seconds and self.repertoire.survey.human) or ("in" in words and "for" not in words):
            return step
        if suite := self._drawn.suite(step):
            ends = sum(Task(Want(step, "act"), part).natural for part in (suite.enter, suite.exit) if part)
            stays = ends and step.seconds * FPS < ends + _USUAL["settle"] * FPS
            return replace(step, seconds=None, hold=step.seconds + (step.hold or 0)) if stays else step
        pool = next(filter(None, (self._pool(Want(step, "change", goal=goal)) for goal in goals)), None)
        if not pool or step.seconds * FPS >= Task(Want(step, "change"), pool).natural + _USUAL["settle"] * FPS:
            return step
        return replace(step, seconds=None, hold=step.seconds + (step.hold or 0))

    def of_step(self, step: Step, state: State | None, last: Task | None, following: Step | None) -> list[Task]:
        step = self._drawn.as_one(step)
        entry, family = lexicon().get(step.move), lineage(step.move)
        down = state if state is not None and state.is_down else None
        told_to_stand = step.word.lower().startswith(("stand", "stood")) and "still" not in step.word.lower()
        if entry and entry.part in ("arms", "head") and down and down < State.ON_ALL_FOURS and not _is_gait(step):
            step = Step("stand", step.word, seconds=step.seconds, meanwhile=replace(step, seconds=None))
            tasks = [self._hold(step, down, last, "settle")]
        elif drawn := self._as_drawn(step, down, told_to_stand, last, following):
            tasks = drawn
        elif not entry or not self.repertoire.survey.human:
            tasks = self._act(step, State.STANDING)
        elif (step.move in _RISES and (down or state is None)) or (step.move == "stand" and down and told_to_stand):
            tasks = self._rise(step, down, last, following)
        elif step.move in ("stand", "stop", *_RISES):
            tasks = [self._hold(step, down or State.STANDING, last, "stand" if step.move == "stand" else "stop")]
        elif goals := _goals(step):
            tasks = [self._hold(step, down, last, "posture")] if down and down in goals else self._sink(step, goals)
            if state is None and _is_found_so(step) and not tasks[0].pool[0].literal:
                tasks = [self._hold(step, tasks[0].want.goal, tasks[0], "posture")]
        elif "turn" in family and step.move != "pirouette":
            tasks = self._turn(step, state, last, following)
        elif _is_gait(step):
            tasks = self._gait(step)
        elif step.move == "step" and not self._pool(Want(step, "act")):
            tasks = self._gait(replace(step, move="walk", own=None, steps=None if step.distance else 2))
        elif entry.part == "arms" and step.side in ("left", "right") and self._has_only_both(step):
            still = self._hold(Step("stand", step.word, seconds=step.seconds), State.STANDING, last, "stop")
            tasks = self._layered([still], step)
        elif step.move == "duck" and not step.on_the_move and not self._has_own(step):  # others' ducks are seldom plain
            return self.of_step(replace(step, move="squat", own=None, label=None), state, last, following)
        elif step.stays_down and not following:
            tasks = [self._kept_down(self._act(replace(step, seconds=None), State.STANDING)[0], step)]
        else:
            runs_on = following is not None and "run" in lineage(following.move)
            carried = step.on_the_move or ("jump" in family and state == State.RUNNING and (runs_on or not following))
            tasks = self._act(step, state if state and carried and state.travels else State.STANDING, runs_on)
        return self._layered(tasks, step.meanwhile) if step.meanwhile else tasks

    @property
    def _drawn(self) -> DrawnPlanner:
        return DrawnPlanner(self.repertoire.pack, self.metre, self.failed)

    def _as_drawn(
        self, step: Step, down: State | None, told_to_stand: bool, last: Task | None, following: Step | None
    ) -> list[Task]:
        """From the library's keyed clips, if they have it."""
        if not self.repertoire.pack.clips:
            return []
        if step.move in _RISES or (step.move == "stand" and down and told_to_stand):
            return self._drawn.rise(step, last) if down or not last else []
        waits = step.move in ("stand", "stop") and not (step.label and step.label.modifiers)
        if waits and not (step.word.lower().startswith("idl") and not down):
            idles = not down and not self.repertoire.survey.human and self.repertoire.pack.idles(self.failed)
            return [self._hold(step, State.STANDING, last, step.move)] if idles else []
        if "turn" in lineage(step.move) and "spin" not in lineage(step.move):
            return self._drawn.turn(step, last, following if following and _is_gait(following) else None)
        if not (suite := self._drawn.suite(step)):
            return []
        if any(one.drawing and one.drawing.travels for one in suite.middle):
            return self._gait(step) if self._pool(Want(step, "gait")) else []
        if step.on_the_move and "jump" in lineage(step.move):
            return self._drawn.on_the_move(step, last, following)
        return self._drawn.tasks(step, suite, last, following)

    def _pool(self, want: Want) -> list[Excerpt]:
        return self.repertoire.excerpts(want, self.failed)

    def _has_own(self, step: Step) -> bool:
        return any(one.own for one in self._pool(Want(step, "act")))

    def _kept_down(self, squat: Task, step: Step) -> Task:
        pool = [one for one in map(ending_at_its_lowest, squat.pool) if one.key not in self.failed]
        if not pool:
            raise self.repertoire.lack(squat.want)
        return replace(squat, pool=pool, frames=step.seconds and step.seconds * FPS, usual=FPS, stays=True)

    def _has_only_both(self, step: Step) -> bool:
        """Then one of the two arms can do it."""
        return not self._pool(Want(step, "act")) and bool(self._pool(Want(replace(step, side="both"), "act")))

    def _task(self, *wants: Want) -> Task:
        """For the first of these that the library can supply."""
        for want in wants:
            if pool := self._pool(want):
                step = want.step
                return Task(want, pool, frames=step.seconds and step.seconds * FPS, hold=(step.hold or 0) * FPS)
        raise self.repertoire.lack(wants[0])

    def _gait(self, step: Step) -> list[Task]:
        angle, distance = np.radians(step.angle or 0), step.distance and step.distance * self.metre
        speed = (
            step.speed * self.metre if step.speed else distance / step.seconds if distance and step.seconds else None
        )
        task = self._task(Want(step, "act" if step.path == "spot" else "gait", speed=speed))
        best = task.pool[0]
        steps = 2 * step.count if step.count and counts_side_steps(step) else step.steps  # out, and together
        if cyclic := [one for one in task.pool if one.cycle]:
            task = replace(task, pool=cyclic) if step.seconds or distance or steps else task
        elif task.frames and not distance:  # it never comes round to itself, so it is done again
            times = max(round(task.frames / task.natural), 1)
            return [replace(task, frames=task.frames / times)] * times
        if speed and step.seconds:
            distance = distance or speed * step.seconds
        usual = float(np.median([one.lasts for one in task.pool])) or _USUAL["gait"] * FPS
        radius = step.radius * self.metre if step.radius else _RADIUS * best.speed**0.7
        if step.path == "circle" and not (distance or step.seconds or step.steps):
            distance = abs(angle) * radius
        elif step.path == "circle" and step.usual_angle:  # it keeps circling
            way = distance or (step.seconds or 0) * best.speed * best.tempo
            angle = np.copysign(way / radius if step.radius else max(way / radius // (2 * np.pi), 1) * 2 * np.pi, angle)
        if speed and distance and not step.seconds:
            task = replace(task, frames=distance / speed * FPS)
        usual = max(usual, abs(angle) / _TURN_RATE * 1.5 * FPS)
        return [replace(task, distance=distance or None, count=steps, angle=step.angle and angle, usual=usual)]

    def _act(self, step: Step, momentum: State, runs_on: bool = False) -> list[Task]:
        if not step.move and (step.distance or step.steps or step.speed):
            return self._gait(step)
        reach = step.distance and step.distance * self.metre
        task = self._task(Want(step, "act", momentum, reach=reach, angle=float(np.radians(step.angle or 0))))
        best = task.pool[0]
        if best.shortfall and momentum.travels:
            if step.on_the_move or runs_on:
                advice = 'add a clip of one, or put "stop" before it'
                raise LackError(f'The library has no "{step.word}" in a run: {advice}.')
            return self._act(step, State.STANDING)
        posture = bool(step.move) and lexicon()[step.move].kind == "posture"
        usual = max(best.lasts, _USUAL["stand"] * FPS) if best.steady else _USUAL["posture"] * FPS * posture
        task = replace(task, distance=reach, angle=step.angle and np.radians(step.angle), usual=usual)
        cyclic = [one for one in task.pool if one.cycle]
        once = not step.move or lexicon()[step.move].kind != "cycle"
        if not (once or best.own or best.steady):
            task = replace(task, usual=_USUAL["cycle"] * FPS)
        if step.count and cyclic and not once:
            return [replace(task, pool=cyclic, count=step.count)]
        if task.frames and cyclic and task.frames > 1.3 * task.natural:
            return [replace(task, pool=cyclic)]
        stays = posture or best.closing.is_down or (once and bool(step.count)) or (best.literal and bool(best.rest))
        times = step.count or (
            1 if stays or not task.frames else max(round(task.frames / (task.natural + 0.3 * FPS)), 1)
        )
        return [replace(task, frames=task.frames and task.frames / times, stays=stays)] * times

    def _hold(self, step: Step, posture: State, last: Task | None, usual: str) -> Task:
        """It may be the very stillness that the move before, or a way into the posture, ends in."""
        want = Want(step, "hold", goal=posture)
        pool = self._pool(want if posture == State.STANDING else replace(want, step=Step("sit", "sit")))
        if last and last.pool[0].drawing and (posture.is_down or not pool):
            pool = self._drawn.staying(last) if not last.travels else pool
        if not (pool and pool[0].literal):
            before = last.pool if last else []
            ways = self.repertoire.links(before[0].closing, posture) if before and before[0].closing != posture else []
            tails = [
                held(one, one.core[1])
                for one in (*before, *ways)
                if one.closing == posture and not (one.holds or one.drawing)
            ]
            pool = [*pool, *(one for one in tails if one.key not in self.failed and one.is_still)]
        if not pool:
            raise self.repertoire.lack(want)
        seconds = (step.seconds or 0) + (step.hold or 0)
        seconds = seconds or (_USUAL[usual] if pool[0].drawing and not step.meanwhile else 0)
        return Task(want, pool, frames=seconds * FPS or None, usual=_USUAL[usual] * FPS, stays=True)

    def _sink(self, step: Step, goals: Sequence[State]) -> list[Task]:
        task = self._task(*(Want(step, "change", goal=goal) for goal in goals))
        return [
            replace(
                task, usual=_USUAL["settle" if lexicon()[step.move].kind == "change" else "posture"] * FPS, stays=True
            )
        ]

    def _rise(self, step: Step, down: State | None, last: Task | None, following: Step | None) -> list[Task]:
        postures = (down,) if down else _RISES[step.move]
        rise = self._task(*(Want(step, "change", before=posture) for posture in postures))
        if down and last and not rise.pool[0].literal:  # it may lie in a way that none of those starts from
            sinks = [
                one
                for one in last.pool[:3]
                if not (one.holds or one.drawing or one.footage.backwards or one.opening.is_down)
            ]
            rise = replace(
                rise,
                pool=[
                    *rise.pool,
                    *(one.costing(_LAST_RESORT) for one in reversed_changes(sinks, down, State.STANDING)),
                ],
            )
        if not (down or last or step.seconds):  # the shot shows what is got up from
            pool = sorted(map(starting_at_rest, rise.pool), key=lambda one: one.cost)
            rise = replace(rise, pool=[one for one in pool if one.key not in self.failed] or rise.pool)
        if rise.pool[0].literal or (following and following.move == "stand"):
            return [rise]
        stand = self._hold(Step("stand", step.word), State.STANDING, rise, "settle")
        return [replace(rise, frames=None), replace(stand, frames=rise.frames and max(rise.frames - rise.natural, 3))]

    def _turn(self, step: Step, state: State | None, last: Task | None, following: Step | None) -> list[Task]:
        angle = float(np.radians(step.angle or 90))
        moving = state in (State.WALKING, State.RUNNING) and step.path != "spot" and step.move != "spin"
        # To turn back on the move would end short of a distance that was asked for.
        at_its_end = not following and last and last.distance and abs(angle) > _SHARP and "stop" not in step.avoid
        flows = step.on_the_move or (_is_gait(following) if following else not at_its_end)
        if state is not None and moving and flows:
            plain = not last or bool(usual_speed(last.want.step))
            if plain and self._pool(want := Want(step, "turn", state, angle=angle)):
                return [replace(self._task(want), angle=angle)]
            if last and last.travels and (abs(angle) < _SHARP or "stop" in step.avoid):
                frames, usual = step.seconds and step.seconds * FPS, abs(angle) / _TURN_RATE * FPS
                return [Task(replace(last.want, step=step), last.pool, frames=frames, angle=angle, usual=usual)]
        # A large turn may be better made of several.
        counts = sorted({math.ceil(abs(angle) / np.radians(most)) for most in _TURN_PARTS})
        pools = {parts: self._pool(Want(step, "turn", angle=angle / parts)) for parts in counts}
        parts = min(counts, key=lambda parts: pools[parts][0].cost + parts if pools[parts] else math.inf)
        if not (pools[parts] or step.text) and (stride := self._stride_beside(last, following)):  # on the way to a mark
            return [Task(Want(step, "gait"), stride, angle=angle, usual=abs(angle) / _TURN_RATE * FPS)]
        task = self._task(Want(step, "turn", angle=angle / parts))
        if task.pool[0].literal and step.usual_angle:
            return [task]
        return [replace(task, angle=angle / parts, frames=task.frames and task.frames / parts)] * parts

    def _stride_beside(self, last: Task | None, following: Step | None) -> list[Excerpt]:
        if last and last.travels:
            return last.pool
        return (
            [one for one in self._pool(Want(following, "gait")) if one.steady]
            if following and _is_gait(following)
            else []
        )

    def _layered(self, tasks: list[Task], step: Step) -> list[Task]:
        """The other move goes with the last of these, or if that is a change of posture, with the posture."""
        side = "both" if step.side and self._has_only_both(step) else step.side
        layers = self._act(replace(step, seconds=None, side=side), State.STANDING)
        layer, last = replace(layers[0], want=Want(step, "act"), count=step.count), tasks[-1]
        if last.want.way == "change":
            tasks = [*tasks[:-1], replace(last, frames=None, usual=0)]
            tasks.append(last := self._hold(replace(last.want.step, hold=None), last.want.goal, last, "settle"))
            last = replace(last, frames=last.frames and max(last.frames - tasks[-2].natural, FPS))
        return [
            *tasks[:-1],
            replace(
                last,
                meanwhile=layer,
                usual=max(
                    last.usual,
                    max(layer.usual, (1 if layer.pool[0].cycle else step.count or 1) * layer.natural) + FPS / 2,
                ),
            ),
        ]


def _goals(step: Step) -> tuple[State, ...]:
    """The postures that a step may go down into, the likeliest first."""
    return next((_POSTURES[name] for name in lineage(step.move) if name in _POSTURES), ())


def _is_found_so(step: Step) -> bool:
    """Whether its posture is how things stand, as in "she is lying on the grass" and "get up from lying down"."""
    is_a_state = step.word.lower().startswith(("sitting", "seated", "lying", "laying", "kneeling"))
    return is_a_state and not step.places and (lexicon()[step.move].kind == "posture" or "from " in step.text.lower())


def _is_gait(step: Step) -> bool:
    return bool(step.move) and lexicon()[step.move].kind == "cycle" and "distance" in lexicon()[step.move].takes


def _with_corners(tasks: list[Task]) -> list[Task]:
    """Going there and back covers one distance twice. A corner that is steered takes its way from the sides."""
    for n in range(1, len(tasks) - 1):
        there, turn, back = tasks[n - 1 : n + 2]
        if not (there.travels and back.travels and turn.angle and "turn" in lineage(turn.want.step.move)):
            continue
        if np.cos(turn.angle) < -0.9 and not any(t.frames or t.count for t in (there, back)) and not back.distance:
            distance = there.distance or _THERE_AND_BACK * there.pool[0].speed
            tasks[n - 1], tasks[n + 1] = replace(there, distance=distance), replace(back, distance=distance)
        if turn.travels and np.cos(turn.angle) > -0.7:
            cut = turn.usual / FPS * turn.pool[0].speed / abs(turn.angle) * np.tan(abs(turn.angle) / 2)
            for side in (n - 1, n + 1):
                tasks[side] = replace(
                    tasks[side], distance=(whole := tasks[side].distance) and max(whole - cut, whole / 4)
                )
    return tasks
