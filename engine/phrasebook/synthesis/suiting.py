"""How well an excerpt suits what a step asks: its side, bearing, pace, size and angle, mirrored where that helps."""

from dataclasses import replace

import numpy as np

from ..body.features import POINTS
from ..language.vocabulary import PACES
from ..meaning.lexicon import lexicon
from ..meaning.states import State
from .beats import beat_of, is_plain
from .excerpts import ASKEW, Excerpt
from .gaits import usual_speed
from .places import OWN_ODDNESS
from .wants import Want

_MOST_ASTRAY = {True: np.radians(52), False: np.radians(40)}  # of a stride, which can be steered, and of a one-off
_GOES_SOMEWHERE, _STAYS = 0.5, 0.45  # leg lengths
_SMOOTH = 110  # leg lengths a second squared: a hard kick
_UNDER_WAY = 0.75  # leg lengths a second
_TEMPOS = (0.7, 1.35)
_PACED_TEMPOS = {"slow": (_TEMPOS[0], 1), "": (0.9, 1.1), "fast": (0.9, _TEMPOS[1])}
_SIZES = {"small": 0.6, "": 1.0, "big": 1.5}  # of a beat, as shares of a full one


def suited(excerpts: list[Excerpt], want: Want) -> list[Excerpt]:
    if not excerpts:
        return []
    usual = float(np.median([excerpt.speed for excerpt in excerpts]))
    found = []
    for excerpt, odd in zip(excerpts, _oddness(excerpts)):
        ways = [one for side in _sides(excerpt, want) if (one := _suited(side, want, usual))]
        found += (
            [
                min(ways, key=lambda one: one.cost + 0.2 * one.footage.mirrored).costing(
                    odd * (OWN_ODDNESS if excerpt.own else 1) + roughness(excerpt)
                )
            ]
            if ways
            else []
        )
    return found


def roughness(excerpt: Excerpt) -> float:
    """The cost of a jolt that no body makes, as where markers were lost."""
    return max(float(excerpt.footage.measures["jolt"].max()) - _SMOOTH, 0) / _SMOOTH * (1 if excerpt.tumbles else 4)


def _oddness(excerpts: list[Excerpt]) -> list[float]:
    """How unlike the others each is, in its mean pose and in how far each limb swings."""
    cores = [one.footage.vector[one.core[0] : one.core[1] + 1, POINTS] for one in excerpts]
    rows = np.array([np.r_[np.abs(core.mean(0)), core.std(0)] for core in cores])
    return list(np.minimum(1.2 * np.linalg.norm(rows - np.median(rows, axis=0), axis=1), 1.5))


def _as_labelled(excerpt: Excerpt, want: Want) -> bool:
    return excerpt.literal and bool(not want.step.own.unmet if want.step.own else want.step.clip)


def _sides(excerpt: Excerpt, want: Want) -> list[Excerpt]:
    step = want.step
    if _as_labelled(excerpt, want):
        return [excerpt.mirror_image() if step.own and step.own.mirrored else excerpt]
    sided = step.side in ("left", "right") or want.angle or abs(step.bearing or 0) % 180
    ways = [excerpt, excerpt.mirror_image()] if sided and excerpt.footage.body.mirror else [excerpt]
    if excerpt.steady and abs(step.bearing or 0) > 120 and excerpt.offset.real > 0:
        note = f'The library has no "{step.word}" backwards, so one is played backwards: add a clip of it.'
        return [replace(one.played_backwards(), shortfall=note) for one in ways]
    return ways


def _suited(excerpt: Excerpt, want: Want, usual: float) -> Excerpt | None:
    step, cost = want.step, 0.0
    if want.way == "turn" and not excerpt.literal:
        return _turning(excerpt, want)
    if not _as_labelled(excerpt, want):
        stood_on = bool(step.move) and "support" in lexicon()[step.move].takes
        side = _stood_on(excerpt) if stood_on else excerpt.side
        if step.side and side and side != step.side:
            return None
        cost += 1.0 * (side == "both" and not step.side and step.move in ("wave", "punch", "point", "raise arm"))
        if (astray := _astray(excerpt, want)) is None:
            return None
        cost += astray
    if excerpt.size:
        cost += abs(np.log(excerpt.size / _SIZES[step.size])) * (5 if step.size or excerpt.size < 1 else 0.8)
    elif excerpt.steady and step.size:
        cost += (-1 if step.size == "big" else 1) * 3 * np.log(abs(excerpt.offset) + 0.1)
    if want.way == "act" and not excerpt.literal:
        off = abs(excerpt.angle - want.angle)
        if want.angle and off > max(abs(want.angle) / 2, ASKEW):
            return None
        if want.angle or is_plain(step.move):
            cost += 2 * off + 4 * (off > ASKEW and not want.angle)
        excerpt = _carrying(excerpt, want) if beat_of(step.move) else excerpt
    return _paced(excerpt.costing(cost), want, usual)


def _stood_on(excerpt: Excerpt) -> str:
    left, right = excerpt.footage.measures["kick"][excerpt.core[0] : excerpt.core[1] + 1].mean(0)
    return "both" if abs(left) < 0.06 else "left" if right > 0 else "right"


def _astray(excerpt: Excerpt, want: Want) -> float | None:
    """The cost of going another way than was asked for. None if it will not do."""
    step, offset = want.step, excerpt.offset
    travels = bool(step.move) and "distance" in lexicon()[step.move].takes
    bearing = (
        0
        if step.bearing is None and (want.way == "gait" or want.reach) and not (excerpt.literal and step.own)
        else step.bearing
    )
    if step.path == "spot":
        return None if excerpt.speed > _STAYS else 2 * excerpt.speed
    if bearing is None:
        stays = want.way == "act" and not want.before.travels and not excerpt.literal
        if stays and beat_of(step.move) == "jump" and abs(offset) > 3 * _STAYS and not excerpt.own:
            return None

        return (4 if beat_of(step.move) or lexicon()[step.move].part != "whole" else 0.2) * abs(offset) if stays else 0
    if step.move and not travels and not excerpt.steady:  # "kick sideways" is where the limb goes
        offset = _limb_offset(excerpt)
    elif abs(offset) < _GOES_SOMEWHERE and not excerpt.steady:
        return None
    astray = min(
        abs(np.angle(offset / np.exp(1j * np.radians(way)))) for way in (bearing, -bearing)[: 1 + step.either_side]
    )
    if astray > _MOST_ASTRAY[excerpt.steady]:
        return None
    wanted = want.reach or max(abs(offset), 1.2)
    return float(4 * astray + (0 if excerpt.steady or not travels else 4 * abs(np.log(abs(offset) / wanted))))


def _limb_offset(excerpt: Excerpt) -> complex:
    """The furthest that any point of the body goes from where it starts."""
    points = excerpt.footage.vector[excerpt.core[0] : excerpt.core[1] + 1, POINTS]
    moved = (points - points[0]).reshape(-1, 3) @ np.array([1j, 0, 1])
    return complex(moved[np.abs(moved).argmax()])


def _carrying(excerpt: Excerpt, want: Want) -> Excerpt:
    """A one-off in a run must be entered and left at a run, and any other is best done standing."""
    if not want.before.travels:
        return excerpt.costing(4 * (State.RUNNING in (excerpt.opening, excerpt.closing)) + excerpt.opening.travels)
    if want.before != State.RUNNING:
        return excerpt
    speeds = excerpt.middle.measures["speed"][:, 0]
    if speeds[0] > 2 * _UNDER_WAY and speeds.min() > _UNDER_WAY:
        return excerpt.costing((excerpt.opening != State.RUNNING) + (excerpt.closing != State.RUNNING))
    note = f'The library has no "{want.step.word}" in a run, so the run stops for it: add a clip of one.'
    return replace(excerpt.costing(excerpt.opening != State.STANDING), shortfall=note)


def _turning(turn: Excerpt, want: Want) -> Excerpt | None:
    ratio, gait = want.angle / turn.angle, want.before
    if not (ratio < 1.7 and (ratio > 0.45 or (ratio > 0 and abs(turn.angle) < 1.8))):
        return None
    if not gait.travels:
        if abs(turn.offset) > 2 * _STAYS:
            return None
        cost = 2.5 * abs(turn.offset) + 2 * float(
            turn.footage.bustle[: turn.core[0] + 1].min() + turn.footage.bustle[turn.core[1] :].min()
        )
    else:
        slowest = (turn.footage.states[turn.core[0] : turn.core[1]] != gait).mean()
        if not turn.opening == turn.closing == gait or (slowest > 0.4 and abs(want.angle) < 2.3):
            return None
        if gait != State.RUNNING and State.RUNNING in turn.footage.states:
            return None
        cost = slowest + abs(np.angle(turn.offset / np.exp(0.5j * turn.angle))) * (abs(want.angle) < 2.3)
        cost += 6 * abs(turn.offset.imag) * (abs(want.angle) >= 2.3)
    return turn.costing(cost + 4 * abs(np.log(ratio)))


def _paced(excerpt: Excerpt, want: Want, usual: float) -> Excerpt | None:
    """The nearest example, and then its tempo."""
    step = want.step
    # A label may say the pace itself, or by its word: "jog" is a slow run, and is not slowed again.
    named = bool(step.move and step.pace and lexicon()[step.move].manner == step.pace)
    said = excerpt.own and step.own and (named or (step.label and step.label.modifiers and not step.own.unmet))
    tempo = step.own.pace if said and step.own else 1 if named else PACES.get(step.pace, 1)
    if not (excerpt.steady and excerpt.opening.travels):
        return replace(excerpt, tempo=tempo) if tempo != 1 else excerpt
    plain = None if excerpt.literal or excerpt.own else usual_speed(step)
    speed = want.speed or plain or usual * tempo
    ratio = speed / max(excerpt.speed, 0.05)
    if want.speed and not _TEMPOS[0] ** 1.5 < ratio < _TEMPOS[1] ** 1.5:
        return None
    if plain or want.speed:
        low, high = _TEMPOS if want.speed else _PACED_TEMPOS[step.pace]
        tempo = float(np.clip(ratio, low, high))
    elif tempo != 1:  # a slow or a fast example needs the less change
        tempo = float(np.clip(ratio, min(tempo, tempo**0.5), max(tempo, tempo**0.5)))
    return replace(excerpt, tempo=tempo, cost=excerpt.cost + (6 if plain or want.speed else 1) * abs(np.log(ratio)))
