"""A sentence as the built-in recogniser can search for it. What it cannot use is passed over, and named."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..common import PhrasebookError
from ..meaning import queries
from ..meaning.lexicon import lexicon, lineage
from ..meaning.network import network
from ..meaning.queries import MAX_STEPS, Query
from .plan import Plan, Step
from .reading import read_leniently


def read_query(text: str) -> Query:
    """Raises PhrasebookError if the text holds no move that can be recognised."""
    return query_of(read_leniently(text).plan)


def query_of(plan: Plan) -> Query:
    steps: list[queries.Step] = []
    unknown = []
    for step, meanwhile in _each(plan):
        if step.move == "step" and step.either_side:  # nearly all of these are in a sideways walk
            step = replace(step, move="sidestep")
        if evidence := _evidence(step.move):
            steps.append(_searchable(step, evidence, meanwhile and bool(steps)))
        else:
            unknown.append(step.move or step.word)
    if not steps:
        raise PhrasebookError(f'"{unknown[0]}" cannot be recognised without labels: label a clip or two with it.')
    if len(steps) > MAX_STEPS:
        raise PhrasebookError(f"The text names more than the limit of {MAX_STEPS} moves: search for fewer.")
    ruled_out = [move for step, _ in _each(plan) for move in step.avoid]
    avoided = [move for move in ruled_out if move in network().moves and all(move != s.evidence for s in steps)]
    unknown += [move for move in ruled_out if move not in network().moves]
    unused = [one.word for one in plan.unused]
    return Query(tuple(steps), *(tuple(dict.fromkeys(words)) for words in (avoided, unknown, unused)))


def _each(plan: Plan) -> Iterator[tuple[Step, bool]]:
    for step in plan.steps:
        yield step, False
        if step.meanwhile:
            yield step.meanwhile, True


def _evidence(move: str) -> str:
    return next((name for name in lineage(move) if name in network().moves), "")


def _searchable(step: Step, evidence: str, meanwhile: bool) -> queries.Step:
    takes = lexicon()[step.move].takes
    # Whoever searches for "swing arms" wants one arm too.
    sided = takes & {"side", "support"} and (step.side != "both" or re.search("both|two", step.text, re.IGNORECASE))
    return queries.Step(
        step.move,
        evidence,
        bearing=_bearing(step) if "bearing" in takes | lexicon()[evidence].takes else "",
        side=step.side if sided else "",
        pace=step.pace if "pace" in takes else "",
        size=step.size if "size" in takes else "",
        turning="" if step.either_way or not step.angle else "left" if step.angle > 0 else "right",
        path={"spot": "in place"}.get(step.path, step.path),
        angle=0 if step.usual_angle else _amount(step.angle),
        count=_amount(step.count),
        steps=_amount(step.steps),
        distance=_amount(step.distance),
        seconds=_amount(step.seconds),
        meanwhile=meanwhile,
    )


def _amount(amount: float | None) -> float:
    return abs(amount) if amount and abs(amount) < 1e6 else 0


def _bearing(step: Step) -> str:
    if step.bearing is None:
        return ""
    if 45 < abs(step.bearing) < 135:
        return "sideways" if step.either_side else "left" if step.bearing > 0 else "right"
    return "forward" if abs(step.bearing) <= 45 else "backward"
