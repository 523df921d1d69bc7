"""What a word such as "left", "around" or "slowly" says of a move.

Each rule gives quantities of a Draft: none if the word goes without saying, and None if the move cannot be done so.
"""

from collections.abc import Callable
from typing import Any

from .draft import Draft
from .terms import Term
from .wording import LISTS

Said = dict[str, Any] | None
OPPOSITES = {"left": "right", "right": "left", "forward": "backward", "backward": "forward"}
ROUNDNESS = {"circle": 1.0, "semicircle": 0.5, "curve": 0.25}  # laps


def meaning_of(term: Term, draft: Draft) -> Said:
    return _RULES[term.value](term, draft)


def _left_or_right(term: Term, draft: Draft) -> Said:
    before, after = draft.before(term), draft.after(term)
    sided = draft.is_sided or draft.part == "arms" or draft.move in ("jump", "stand")
    if after.kind == "limb":
        wrong_limb = after.value == ("hand" if draft.part == "legs" else "foot" if draft.is_gesture else "")
        return {"side": term.value} if sided and not wrong_limb else None
    if before.means("preposition", "on") and draft.before(before).kind in ("prop", "place") and draft.travels:
        return {}  # "to the door on the left"
    if before.means("preposition", "with") or (draft.name.surrounds(term) and draft.takes("side")):
        return {"side": term.value} if sided else None
    if draft.turns or (draft.takes("angle") and draft.has("manner", *ROUNDNESS)):
        return {"turning": term.value}
    if before.means("preposition", "from") and draft.travels:  # a side of the scene
        return None
    towards = before.means("preposition", "to") or term.saying.endswith(("ward", "side"))
    leads = draft.precedes(term, draft.name)
    stood_on = before.means("preposition", "on", "from") or (leads and draft.takes("support"))
    if sided and not towards and (stood_on or not draft.takes("distance") or not draft.move):
        return {"side": term.value}
    return {"across": term.value} if draft.takes("bearing") else None


def _direction(term: Term, draft: Draft) -> Said:
    manner = term.value
    if draft.turns:
        return {"around": True} if manner == "backward" else {"slight": True} if manner == "diagonal" else {}
    if term.saying == "side" and draft.before(term).means("manner", "left", "right"):
        return {}
    if draft.takes("bearing"):
        return {"diagonal": True} if manner == "diagonal" else {"across" if manner == "sideways" else "along": manner}
    returns = term.saying == "back" and (
        draft.kind in ("change", "posture")
        or draft.move in LISTS["handling"] | LISTS["addressed"] - {"point", "look around"}
    )
    return {} if returns or manner == (draft.manner or "forward") else None


def _both(term: Term, draft: Draft) -> Said:
    return {"side": "both"} if draft.takes("side") else {"two_limbs": True} if draft.move == "hop" else {}


def _pace(term: Term, draft: Draft) -> Said:
    return {} if term.saying == "gentle" and draft.after(term).means("manner", *ROUNDNESS) else {"pace": term.value}


def _size(term: Term, draft: Draft) -> Said:
    if draft.turns:
        return {"slight": True} if term.value == "small" else {}
    if draft.after(term).means("manner", *ROUNDNESS):
        return {"roominess": term.value}
    of_strides = draft.has("amount", "steps") or draft.says("step", "stride", "pace")
    if term.saying in LISTS["lengths"] and draft.kind != "one-off" and not of_strides:  # "a short walk"
        return {}
    return {"size": term.value}


def _low(term: Term, draft: Draft) -> Said:
    if draft.is_a("squat", "bend over", "duck"):
        return {"size": "big"}
    return {"size": "small"} if draft.is_a("jump") else {} if draft.is_a("sneak", "crouch walk", "crawl") else None


def _slight(term: Term, draft: Draft) -> Said:
    if draft.turns:
        return {"slight": True}
    if term.saying != "slight" and draft.after(term) is not draft.name:  # "walk a bit", but "a little jump"
        return {}
    if draft.travels:
        return {"diagonal": True} if draft.has("manner", "left", "right") else {}
    return {"size": "small"} if draft.kind == "one-off" else {}


def _roundness(term: Term, draft: Draft) -> Said:
    if draft.turns or (draft.kind == "one-off" and draft.takes("angle")):
        return {"laps": ROUNDNESS[term.value]}
    return {"path": "circle", "laps": ROUNDNESS[term.value]} if draft.takes("distance") else None


def _around(term: Term, draft: Draft) -> Said:
    if draft.turns or (draft.is_a("jump") and draft.has("manner", "whole")):
        return {"around": True}
    round_a_thing = draft.travels and draft.after(term).kind == "determiner" and not draft.has("manner", *ROUNDNESS)
    return {"path": "circle", "laps": 1.0} if round_a_thing and not draft.says("corner", "room") else {}


def _way_round(term: Term, draft: Draft) -> Said:
    only_word = draft.travels and not draft.has("manner", *ROUNDNESS)
    circles: dict[str, Any] = {"path": "circle", "laps": 1.0} if only_word else {}
    return {"turning": "right" if term.value == "clockwise" else "left"} | circles if draft.takes("angle") else None


_RULES: dict[str, Callable[[Term, Draft], Said]] = {
    **dict.fromkeys(("left", "right"), _left_or_right),
    **dict.fromkeys(("forward", "backward", "sideways", "diagonal"), _direction),
    **dict.fromkeys(("up", "down"), lambda term, draft: None if draft.is_a(*LISTS["aimed"]) else {}),
    **dict.fromkeys(("slow", "fast"), _pace),
    **dict.fromkeys(("big", "small"), _size),
    **dict.fromkeys(("clockwise", "anticlockwise"), _way_round),
    **dict.fromkeys(ROUNDNESS, _roundness),
    "both": _both,
    "single": lambda term, draft: {"one_limb": True} if draft.move in ("jump", "stand") else {},
    "low": _low,
    "slight": _slight,
    "sharp": lambda term, draft: {},
    "whole": lambda term, draft: {"laps": 1.0} if draft.turns or draft.has("manner", "around") else {},
    "around": _around,
    "straight": lambda term, draft: {"path": "straight"} if draft.travels else {},
    "spot": lambda term, draft: {"path": "spot"} if draft.takes("distance") or draft.takes("angle") else {},
}
