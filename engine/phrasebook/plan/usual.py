"""From what was said of a move to a Step's numbers, with what is usual where no number was given."""

from dataclasses import dataclass
from typing import Any

from .draft import AMOUNTS, Draft, Remarks
from .wording import LISTS


@dataclass(frozen=True)
class Usual:
    turn: float = 90.0  # degrees
    slight_turn: float = 45.0
    diagonal: float = 45.0
    hold: float = 2.0  # seconds
    moment: float = 1.0
    a_while: float = 3.0
    often: int = 3  # times
    small_circle: float = 1.0  # metres of radius
    big_circle: float = 3.0


USUAL = Usual()


def timing_of(draft: Draft, remarks: Remarks) -> dict[str, Any]:
    said = draft.said
    count = None if draft.travels and "laps" in said else said.get("count")  # "circle twice" is in its angle
    seconds, hold = said.get("seconds"), said.get("hold")
    if "within" in said:
        seconds = said["within"] / (count or 1)
    elif count and count > 1 and seconds and not draft.has("mark", "each", "apiece"):
        remarks.doubts.append(f'"{draft.word}" takes {seconds:g} s each time: write "in {seconds:g} s" for them all.')
    rough = USUAL.moment if draft.has("mark", "moment") else USUAL.a_while if draft.has("mark", "while") else None
    goes_on = draft.kind in ("cycle", "posture", "") or draft.move == "stop"
    if "hold" in said or draft.has("mark", "hold") or (draft.has("mark", "staying") and not goes_on):
        if hold is None:
            seconds, hold = None, seconds if seconds is not None else rough or USUAL.hold
        if seconds is None and (draft.kind == "posture" or draft.move == "stop"):
            seconds, hold = hold, None
    elif rough and not said.keys() & AMOUNTS and goes_on:
        seconds = rough
    elif rough and not said.keys() & AMOUNTS and (draft.kind == "change" or draft.move in LISTS["lasting"]):
        hold = rough
    if count is None and not seconds and draft.has("mark", "often") and draft.kind == "one-off":
        count = USUAL.often
    elif count is None and seconds and _is_kept_up(draft):
        count = 1
    return {"count": whole(count), "seconds": seconds, "hold": hold}


def _is_kept_up(draft: Draft) -> bool:
    """As in "crouch for 3 seconds", and not in "do squats for 3 seconds"."""
    plural = draft.name.ends_in("s") and draft.has("filler", "light")
    return draft.move in LISTS["lasting"] and not plural and not draft.has("mark", "often")


def whole(amount: float | None) -> Any:
    """One that is not whole is left for the limits to refuse."""
    return amount if amount is None or amount % 1 != 0 else int(amount)


def turn_of(draft: Draft) -> dict[str, Any]:
    said = draft.said
    spins = draft.is_a("spin") or said.get("turn") in ("spin", "pirouette")
    if "angle" in said:
        size, usual = said["angle"], False
    elif "laps" in said:
        size = 360 * said["laps"] * (said.get("count", 1) if draft.travels else 1)
        usual = draft.travels and "count" not in said and not (draft.has("manner", "whole") or said["laps"] == 0.5)
    elif said.get("around") and not spins:
        size, usual = 360.0 if said.get("count", 1) > 1 else 180.0, False
    elif draft.move == "turn" and "turning" not in said and draft.faces_a_thing:
        return {}
    elif draft.turns or said.keys() & {"turn", "turning"}:
        size, usual = USUAL.slight_turn if said.get("slight") else 360.0 if spins else USUAL.turn, True
    else:
        return {}
    way = said.get("turning", "right" if size < 0 else "")
    return {"angle": abs(size) * (-1 if way == "right" else 1), "either_way": not way, "usual_angle": usual}


def bearing_of(draft: Draft) -> dict[str, Any]:
    along, across = draft.said.get("along"), draft.said.get("across")
    if "slant" in draft.said:
        size = abs(draft.said["slant"])
    elif draft.said.get("diagonal") or (along and across):
        size = USUAL.diagonal
    elif along or across:
        size = 90.0 if across else 0.0
    else:
        return {}
    size = 180 - size if along == "backward" else size
    either_side = size % 180 != 0 and across in (None, "sideways")
    return {"bearing": -size if across == "right" else size, "either_side": either_side}


def radius_of(draft: Draft) -> float | None:
    usual = {"small": USUAL.small_circle, "big": USUAL.big_circle}.get(draft.said.get("roominess", ""))
    return float(draft.said["radius"]) if "radius" in draft.said else usual
