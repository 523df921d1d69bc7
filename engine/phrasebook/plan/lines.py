"""A step in plain English. Read again, the line gives the same step."""

from ..language.words import key_of
from ..meaning.lexicon import lexicon, lineage
from .plan import Step
from .roles import takes

_PACES = {"slow": "slowly", "fast": "fast"}


def line_of(step: Step, labelled_words: list[str]) -> str:
    """`labelled_words` are those that only the library's labels give a meaning."""
    parts = [_name(step), *labelled_words, _bearing(step), _limb(step), *_path(step), _pace(step), *_amounts(step)]
    parts += ["on the move"] * step.on_the_move
    clauses = [" ".join(filter(None, parts))]
    if step.angle is not None and not _is_turn(step) and step.path != "circle":
        clauses.append(" ".join(filter(None, ["while turning", _way(step), _size_of_turn(step)])))
    clauses += [f"with no {' or '.join(step.avoid)}"] if step.avoid else []
    clauses += [f"and meanwhile {step.meanwhile.line}"] if step.meanwhile else []
    return ", ".join(clauses)


def _is_turn(step: Step) -> bool:
    return bool(step.move) and "turn" in lineage(step.move)


def _name(step: Step) -> str:
    if step.clip:
        return f'"{step.clip}"'
    size = f"{step.size} " if step.size and "steps" not in takes(step.move) else ""
    has_own_name = step.label and step.label.word == step.word and key_of(step.move) not in step.label.keys
    return size + (step.word if has_own_name or not step.move else step.move)


def _bearing(step: Step) -> str:
    if step.bearing is None:
        return ""
    size, side = abs(step.bearing), "" if step.either_side else "left" if step.bearing > 0 else "right"
    plain = {0.0: "forward", 90: f"to the {side}" if side else "sideways", 180: "backward"}.get(size)
    if plain:
        return "" if step.move and plain == lexicon()[step.move].manner else plain
    along, off = ("backward", 180 - size) if size > 90 else ("forward", size)
    return f"{'diagonally ' * (off == 45)}{along}{f' at {off:g}°' * (off != 45)}{f' to the {side}' * bool(side)}"


def _limb(step: Step) -> str:
    if not step.side:
        return ""
    on_legs = bool(step.move) and lexicon()[step.move].part == "legs"
    limb = ("feet" if on_legs else "hands") if step.side == "both" else "foot" if on_legs else "hand"
    preposition = "on" if "support" in takes(step.move) else "with"
    return f"{preposition} {'the ' * (step.side != 'both')}{step.side} {limb}"


def _way(step: Step) -> str:
    return "" if step.either_way else "left" if (step.angle or 0) > 0 else "right"


def _size_of_turn(step: Step) -> str:
    return f"{'about ' * step.usual_angle}{abs(step.angle or 0):g}°"


def _path(step: Step) -> list[str]:
    if step.path == "circle":
        way = {"left": "anticlockwise", "right": "clockwise", "": ""}[_way(step)]
        whole = step.usual_angle and abs(step.angle or 0) == 360
        radius = f"of radius {step.radius:g} m" if step.radius else ""
        return ["in a circle", radius, way, "" if whole else f"through {_size_of_turn(step)}"]
    turn = [_way(step), _size_of_turn(step)] if _is_turn(step) and step.angle is not None else []
    return [*turn, {"straight": "in a straight line", "spot": "on the spot", "": ""}[step.path]]


def _pace(step: Step) -> str:
    strides = f"with {step.size} steps" if step.size and "steps" in takes(step.move) else ""
    implied = bool(step.move) and lexicon()[step.move].manner == step.pace
    return " ".join(
        filter(
            None, ["" if implied else _PACES.get(step.pace), strides, f"at {step.speed:.4g} m/s" if step.speed else ""]
        )
    )


def _amounts(step: Step) -> list[str]:
    many = (step.count or 1) > 1
    return [
        f"{step.distance:.4g} m" if step.distance else "",
        f"{step.steps} step{'s' * (step.steps != 1)}" if step.steps else "",
        {None: "", 1: "once", 2: "twice"}.get(step.count, f"{step.count} times"),
        f"for {step.seconds:.6g} s{' each' * many}" if step.seconds else "",
        f"and hold for {step.hold:.6g} s" if step.hold else "",
    ]
