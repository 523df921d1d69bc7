"""How a sentence is read, and what a library has and lacks for it."""

from collections.abc import Sequence

from ..body.body import FPS, LEG_METRES
from ..index.index import Index
from ..plan.plan import Plan
from ..plan.reading import read_plan
from .crediting import remarks
from .method import METHOD
from .planning import Planner
from .repertoire import LackError, Repertoire
from .results import Understanding
from .settings import Shot
from .tasks import Task, single_steps


def plan_of(index: Index, text: str, fps: float = FPS, props: Sequence[str] = (), first_frame: float = 0) -> Plan:
    return read_plan(text, index.vocabulary, fps, bool(index.body.mirror), props, first_frame)


def plan_for(index: Index, text: str, shot: Shot) -> Plan:
    return plan_of(index, text, shot.fps or FPS, tuple(shot.props), shot.first_frame)


def understand(index: Index, text: str, fps: float, props: Sequence[str], first_frame: float) -> Understanding:
    plan, repertoire = plan_of(index, text, fps, props, first_frame), Repertoire.of(index, METHOD)
    planner, steps = Planner(repertoire, 1 / LEG_METRES), single_steps(plan.steps)
    tasks, lacking = list[Task](), list[str]()
    for step, following in zip(steps, [*steps[1:], None]):
        last = tasks[-1] if tasks else None
        try:
            tasks += planner.of_step(step, last.pool[0].closing if last else None, last, following)
        except LackError as lack:
            lacking.append(str(lack))
    notes = remarks(repertoire, [(task.want.step, task.pool[0]) for task in tasks])
    unused = tuple(one.message for one in plan.unused)
    named = tuple(dict.fromkeys(place.prop for step in steps for place in step.places))
    return Understanding(plan.lines, (*plan.doubts, *notes), unused, plan.ignored, tuple(dict.fromkeys(lacking)), named)
