"""A step in plain English. Read again, the line gives the same step."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from ..language.labels import read_label
from ..language.words import clauses, key_of
from ..meaning.lexicon import lexicon, lineage
from .blocking import sort_of
from .draft import Draft
from .plan import Place, Step
from .roles import takes
from .usual import USUAL
from .wording import LISTS

_PLAIN_NAME = re.compile(r"[A-Z][A-Za-z]*([._]?\d+|[._][A-Z]|_[A-Za-z]+)*")
_PACES = {"slow": "slowly", "fast": "fast"}
_PATHS = {"straight": "in a straight line", "spot": "on the spot"}


def with_places(step: Step, places: Iterable[Place]) -> Step:
    return _rewritten(replace(step, places=tuple(places)))


def with_seconds(step: Step, seconds: float | None) -> Step:
    """`seconds` are those of all its performances, and of any hold. None leaves its length free."""
    each = seconds and seconds / (step.count or 1)
    count = step.count or (1 if seconds and step.move in LISTS["lasting"] else None)
    speed = None if seconds and step.distance else step.speed
    return _rewritten(replace(step, seconds=each, count=count, speed=speed, hold=None))


def _rewritten(step: Step) -> Step:
    return replace(step, line=line_of(step))


def line_of(step: Step) -> str:
    how = [_bearing(step), _limb(step), _way(step), _pace(step), *_amounts(step), "on the move" * step.on_the_move]
    hold = f"and hold for {step.hold:.6g} s" if step.hold else ""
    parts = [_words(_name(step), *step.label_words, *how, *(_place(step, place) for place in step.places), hold)]
    if step.angle is not None and "turn" not in lineage(step.move) and step.path != "circle":
        spins = step.usual_angle and abs(step.angle) == 360
        parts.append(_words("while spinning" if spins else "while turning", _turn(step)))
    if step.avoid:
        parts.append(f"with no {' or '.join(step.avoid)}")
    if step.meanwhile:
        parts.append(f"and meanwhile {step.meanwhile.line}")
    return ", ".join(parts)


def gist_of(step: Step) -> str:
    name = step.clip or _name(replace(step, size="", stays_down=False))
    if len(read_label(name).moves) != 1:
        name = "_".join(word for clause in clauses(name) for word in clause).replace(".", "_")
    bearing = step.bearing and round(step.bearing / USUAL.diagonal) * USUAL.diagonal
    plain = replace(step, bearing=bearing, angle=step.angle and math.copysign(360, step.angle), usual_angle=True)
    plain = replace(plain, radius=None, speed=None, size="")
    tags = f"({' '.join(step.label_words)})" if step.label_words else ""
    return _words(name, _bearing(plain), _limb(plain), _way(plain), _pace(plain), tags)


def _words(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _manner(step: Step) -> str:
    """What its name says already."""
    return lexicon()[step.move].manner if step.move else ""


def _name(step: Step) -> str:
    if step.clip:
        return f'"{step.clip}"'
    has_own_name = step.label and step.label.word == step.word and key_of(step.move) not in step.label.keys
    name = step.word if has_own_name else _words(step.move or step.word, "down" * step.stays_down)
    return _words(step.size * ("steps" not in takes(step.move)), name)


def _bearing(step: Step) -> str:
    if step.bearing is None:
        return ""
    side = "" if step.either_side or step.bearing % 180 == 0 else f"to the {'left' if step.bearing > 0 else 'right'}"
    size = abs(step.bearing)
    along, off = ("backward", 180 - size) if size > 90 else ("forward", size)
    if off == 90:
        return _words("sideways" * (_manner(step) != "sideways" and (not side or "steps" in takes(step.move))), side)
    if off == 0:
        return along * (along != _manner(step))
    return _words("diagonally", along, side) if off == USUAL.diagonal else _words(along, f"at {off:g}°", side)


def _limb(step: Step) -> str:
    if not step.side:
        return ""
    one, both = ("foot", "feet") if step.move and lexicon()[step.move].part == "legs" else ("hand", "hands")
    preposition = "on" if "support" in takes(step.move) else "with"
    return f"{preposition} both {both}" if step.side == "both" else f"{preposition} the {step.side} {one}"


def _way(step: Step) -> str:
    if step.path == "circle":
        return _circle(step)
    return _words(_turn(step) if "turn" in lineage(step.move) else "", _PATHS.get(step.path))


def _turn(step: Step) -> str:
    if (angle := step.angle) is None:
        return ""
    way = "" if step.either_way else "left" if angle > 0 else "right"
    if step.usual_angle:
        return _words("slightly" * (abs(angle) == USUAL.slight_turn), way)
    return _words(way, f"{abs(angle):g}°")


def _circle(step: Step) -> str:
    angle = step.angle or 0
    return _words(
        "in a curve" if step.usual_angle and abs(angle) < 360 else "in a circle",
        f"of radius {step.radius:g} m" if step.radius else "",
        "" if step.either_way else "anticlockwise" if angle > 0 else "clockwise",
        "" if step.usual_angle else f"through {abs(angle):g}°",
    )


def _pace(step: Step) -> str:
    return _words(
        _PACES.get(step.pace) if step.pace != _manner(step) else "",
        f"with {step.size} strides" if step.size and "steps" in takes(step.move) else "",
        f"at {step.speed:.5g} m/s" if step.speed else "",
    )


def _amounts(step: Step) -> list[str]:
    return [
        f"{step.distance:.5g} m" if step.distance else "",
        f"for {step.steps} step{'s' * (step.steps != 1)}" if step.steps else "",
        {None: "", 1: "once", 2: "twice"}.get(step.count, f"{step.count} times"),
        f"for {step.seconds:.6g} s{' each' * ((step.count or 1) > 1)}" if step.seconds else "",
    ]


def _place(step: Step, place: Place) -> str:
    one = Draft(step.move)
    goes = sort_of(one) in ("travel", "jump")
    words = {
        "to": "to" if goes else "beside",
        "through": "over" if one.is_a("jump") else "through",
        "away from": "away from" if goes or one.turns else "facing away from",
        "on": "onto" if one.takes("distance") or sort_of(one) == "travel" else "on",
        "facing": "to face" if one.turns else "facing",
    }
    plain = _PLAIN_NAME.fullmatch(place.prop) or '"' in place.prop
    return _words(words.get(place.relation, place.relation), place.prop if plain else f'"{place.prop}"')
