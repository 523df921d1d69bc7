"""What a word such as "left", "around" or "slowly" says of a move."""

from typing import Any

from .draft import Draft
from .roles import takes
from .terms import Term, at

OPPOSITES = {"left": "right", "right": "left", "forward": "backward", "backward": "forward"}
ROUNDNESS = {"circle": 1.0, "semicircle": 0.5, "curve": 0.25}  # laps
_AIMED = ("point", "punch", "reach", "look around", "nod", "aim", "throw")  # "up" and "down" change these


def meaning_of(term: Term, draft: Draft, terms: list[Term]) -> dict[str, Any] | None:
    """Nothing if it goes without saying, and None if the move cannot be done so."""
    manner, taken, place = term.value, takes(draft.move), terms.index(term) if term in terms else -1
    before, after = (at(terms, place - 1), at(terms, place + 1)) if place >= 0 else (term, term)
    if manner in ("left", "right"):
        return _left_or_right(term, draft, terms, after)
    if manner in ("both", "single"):
        return _limbs(manner, draft)
    if manner in ("slow", "fast"):
        return {"pace": manner}
    if manner in ("big", "small", "low", "slight", "sharp", "whole"):
        return _size(term, draft, terms, after)
    if manner in ("clockwise", "anticlockwise"):
        return {"turning": "right" if manner == "clockwise" else "left"} if "angle" in taken else None
    if manner in ROUNDNESS:
        if draft.turns or (draft.kind == "one-off" and "angle" in taken):
            return {"laps": ROUNDNESS[manner]}
        return {"path": "circle", "laps": ROUNDNESS[manner]} if "distance" in taken else None
    if manner == "around":
        circles = draft.travels and after.kind == "determiner" and not any(t.value in ROUNDNESS for t in terms)
        return {"around": True} if draft.turns else {"path": "circle", "laps": 1.0} if circles else {}
    if manner == "straight":
        return {"path": "straight"} if draft.travels else {}
    if manner == "spot":
        return {"path": "spot"} if taken & {"distance", "angle"} else {}
    if manner in ("up", "down"):
        return None if draft.is_a(*_AIMED) else {}
    return _direction(term, draft, before)


def _left_or_right(term: Term, draft: Draft, terms: list[Term], after: Term) -> dict[str, Any] | None:
    taken, way = takes(draft.move), term.value
    sided = bool(taken & {"side", "support"}) or draft.part == "arms" or draft.move in ("jump", "stand")
    earlier = [t for t in terms[: terms.index(term)] if t.kind != "determiner"] if term in terms else []
    leader = at(earlier, len(earlier) - 1)
    inside = draft.name.tokens and draft.name.tokens[0].start < term.tokens[0].start < draft.name.tokens[-1].start
    if after.kind == "limb" or leader.means("preposition", "with") or (inside and "side" in taken):
        suits = (
            after.value in ("foot", "other") if draft.part == "legs" else after.value != "foot" or not draft.is_gesture
        )
        return {"side": way} if sided and (suits or after.kind != "limb") else None
    round_path = any(t.means("manner", *ROUNDNESS) for t in terms) or draft.said.get("path") == "circle"
    if draft.turns or ("angle" in taken and round_path):
        return {"turning": way}
    towards = leader.means("preposition", "to") or term.saying.endswith(("ward", "side"))
    leads = draft.name in terms and term in terms and terms.index(term) < terms.index(draft.name)
    on_it = leader.means("preposition", "on", "from") or (leads and "support" in taken)
    if sided and not towards and (on_it or "distance" not in taken or not draft.move):
        return {"side": way}
    return {"across": way} if "bearing" in taken else None


def _limbs(manner: str, draft: Draft) -> dict[str, Any]:
    if manner == "single":
        return {"one_limb": True} if draft.move in ("jump", "stand") else {}
    return {"side": "both"} if "side" in takes(draft.move) else {"two_limbs": True} if draft.move == "hop" else {}


def _size(term: Term, draft: Draft, terms: list[Term], after: Term) -> dict[str, Any] | None:
    manner = term.value
    if draft.turns:
        sizes: dict[str, dict[str, Any]] = {
            "slight": {"slight": True},
            "small": {"slight": True},
            "whole": {"laps": 1.0},
        }
        return sizes.get(manner, {})
    if manner in ("big", "small") and (after.means("manner", *ROUNDNESS)):
        return {"roominess": manner}
    if manner == "slight" and any(other.means("manner", "left", "right") for other in terms) and draft.travels:
        return {"diagonal": True} if after.kind != "" and term.saying == "slight" else {}
    if manner in ("slight", "sharp", "whole"):
        return {"size": "small"} if term.saying == "slight" and draft.kind == "one-off" else {}
    if manner == "low":
        return (
            {"size": "big"}
            if draft.is_a("squat", "bend over", "duck")
            else {"size": "small"}
            if draft.is_a("jump")
            else None
        )
    of_time = term.saying in ("long", "short", "longer", "shorter", "little", "far", "further", "farther")
    if (
        of_time
        and draft.kind != "one-off"
        and not any(
            "step" in t.text.casefold() or t.saying in ("stride", "pace") or t.means("amount", "steps") for t in terms
        )
    ):
        return {}
    return {"size": manner}


def _direction(term: Term, draft: Draft, before: Term) -> dict[str, Any] | None:
    manner = term.value
    if draft.turns:
        return {"around": True} if manner == "backward" else {"slight": True} if manner == "diagonal" else {}
    if term.saying == "side" and before.means("manner", "left", "right"):
        return {}
    if "bearing" not in takes(draft.move):
        returns = term.saying == "back" and (
            draft.kind in ("change", "posture") or draft.move in ("pick up", "put down", "lower arm")
        )
        return (
            {}
            if manner == "forward" or returns or (manner == "backward" and draft.is_a("backpedal", "moonwalk"))
            else None
        )
    return {"diagonal": True} if manner == "diagonal" else {"across" if manner == "sideways" else "along": manner}
