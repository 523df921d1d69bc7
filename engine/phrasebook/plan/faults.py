"""What no library could perform: contradictions, and amounts past the limits."""

import math
from collections.abc import Iterator

from ..language.limits import MAX_DEGREES, MAX_METRES, MAX_MOVES, MAX_SECONDS, MAX_SPEED, MAX_STEPS, SHORTEST_SECONDS
from .plan import Plan, Step
from .roles import takes

TOO_MANY = f"The text asks for more than the limit of {MAX_MOVES} moves: ask for fewer."
_AGREEMENT = 0.05  # the share by which distance, time and speed may disagree


def faults_of(plan: Plan) -> Iterator[str]:
    steps = plan.steps
    for step in steps:
        for one in filter(None, (step, step.meanwhile)):
            yield from _past_limits(one)
            yield from _contradictions(one)
    yield from _mistimings(plan)
    if sum(step.count or 1 for step in steps) > MAX_MOVES:
        yield TOO_MANY
    if sum((step.count or 1) * _least_seconds(step) for step in steps) > MAX_SECONDS:
        yield f"The text asks for more than the limit of {MAX_SECONDS // 60} minutes: ask for less."


def _mistimings(plan: Plan) -> Iterator[str]:
    start = 0.0  # the earliest for each step
    for step in plan.steps:
        least = (step.count or 1) * (step.seconds or 0) + (step.hold or 0)
        end = start + (min(least, MAX_SECONDS) if least > SHORTEST_SECONDS else SHORTEST_SECONDS)
        if step.arrives is not None:
            asked = f'"{step.word}" cannot end at frame {plan.frame_at(step.arrives):g}'
            if not step.arrives <= MAX_SECONDS:
                yield f"{asked}, past the limit of {MAX_SECONDS // 60} minutes: give an earlier one."
            elif step.arrives < end - 1e-6:
                since = f"it starts at frame {plan.frame_at(start):g} at the earliest"
                yield f"{asked}, as {since}: give frame {math.ceil(plan.frame_at(end))} or later."
            end = max(0.0, min(MAX_SECONDS, step.arrives))
        start = end


def _least_seconds(step: Step) -> float:
    return (step.seconds or (step.distance or 0) / (step.speed or MAX_SPEED)) + (step.hold or 0)


def _past_limits(step: Step) -> Iterator[str]:
    name = f'"{step.word}"'
    for seconds in (step.seconds, step.hold):
        if seconds is not None and not seconds >= SHORTEST_SECONDS - 1e-9:
            yield f"{name} cannot last {seconds:g} seconds: give it at least {SHORTEST_SECONDS}."
    for amount, verb, unit, most in (
        (step.count, "happen", "times", MAX_MOVES),
        (step.steps, "take", "steps", MAX_STEPS),
    ):
        if amount is not None and not (1 <= amount <= most and amount % 1 == 0):
            yield f"{name} cannot {verb} {amount:g} {unit}: give a whole number from 1 to the limit of {most}."
    sizes = (
        (step.distance, "go", "m", MAX_METRES),
        (step.radius, "have a radius of", "m", MAX_METRES),
        (step.speed, "go at", "m/s", MAX_SPEED),
        (step.angle and abs(step.angle), "turn by", "degrees", MAX_DEGREES),
    )
    for size, verb, unit, most in sizes:
        if size is not None and not 0 < size <= most:
            yield f"{name} cannot {verb} {size:g} {unit}: give more than 0, up to the limit of {most} {unit}."


def _contradictions(step: Step) -> Iterator[str]:
    name = f'"{step.word}"'
    if step.move in step.avoid:
        yield f"{name} is both asked for and ruled out: keep one."
    if step.path == "spot" and (step.distance or step.speed):
        yield f"{name} cannot both travel and stay on the spot: keep one."
    goals = [place.prop for place in step.places if place.relation not in ("facing", "from", "on", "away from")]
    if goals and step.path == "spot" and "distance" in takes(step.move):
        yield f'{name} cannot both make for "{goals[0]}" and stay on the spot: keep one.'
    if step.angle and (step.path == "straight" or "turn" in step.avoid):
        yield f"{name} cannot both turn and keep straight: keep one."
    if step.distance and step.seconds:
        speed = step.distance / step.seconds
        if step.speed and abs(speed / step.speed - 1) > _AGREEMENT:
            yield f"{step.distance:g} m in {step.seconds:g} s is not {step.speed:.3g} m/s: give only two of the three."
        elif speed > MAX_SPEED:
            yield f"{step.distance:g} m in {step.seconds:g} s is past the limit of {MAX_SPEED} m/s: allow more time."
