"""Giving a move the quantities that its phrase holds."""

from typing import Any

from .draft import Draft, Remarks
from .manners import meaning_of
from .roles import takes
from .terms import Term, at

_LEAST_ANGLE = 30  # degrees: a smaller number with no unit is a count


def gather(draft: Draft, terms: list[Term], fps: float, remarks: Remarks) -> None:
    for term in terms:
        if term.kind == "manner":
            _give(draft, term, meaning_of(term, draft, terms), remarks)
    for place, term in enumerate(terms):
        if term.kind == "amount":
            _give(draft, term, _amount(draft, terms, place, fps), remarks)
        elif term.kind == "limb":
            _give(draft, term, _limb(draft, term, at(terms, place - 1)), remarks)
        elif term.kind in ("word", "style") or (
            term.means("preposition", "climbing")
            and not draft.is_a("duck", "crawl", "stairs", "climb", "put down", "sit", "lie", "fall")
        ):
            draft.left_over.append(term)
        elif term.kind == "prop":
            remarks.ignored.append(term)
    both_hands = any(token.plain in ("hands", "arms") for term in terms if term.kind != "prop" for token in term.tokens)
    if both_hands and draft.part == "arms" and "side" in takes(draft.move) and "one_limb" not in draft.said:
        draft.said.setdefault("side", "both")


def _give(draft: Draft, term: Term, meant: dict[str, Any] | None, remarks: Remarks) -> None:
    if meant is None:
        draft.left_over.append(term)
        return
    for quantity, value in meant.items():
        if quantity == "across" and "sideways" in (value, draft.said.get("across")):
            value = draft.said[quantity] = min(value, draft.said.get("across", value))  # left and right come first
        draft.give(quantity, value, term.text, remarks)


def _limb(draft: Draft, limb: Term, before: Term) -> dict[str, Any] | None:
    """To name the limb that does the move adds nothing; to name another asks for more."""
    if before.means("manner", "left", "right", "both") or before.means("mark", "other", "each"):
        return {}
    if limb.value == "other":
        suits = (limb.saying, draft.part) == ("head", "head") or (
            limb.saying == "the back" and draft.is_a("lie", "fall")
        )
        suits = suits or (
            limb.saying in ("knee", "waist", "hip", "shoulder")
            and draft.is_a("kneel", "squat", "bend over", "shrug", "twist")
        )
    else:
        suits = (
            draft.part in ("legs", "whole")
            if limb.value == "foot"
            else draft.part == "arms" or ("side" in takes(draft.move) and draft.part != "legs")
        )
    return {} if suits else None


def _amount(draft: Draft, terms: list[Term], place: int, fps: float) -> dict[str, Any] | None:
    term, amount, taken = terms[place], terms[place].amount, takes(draft.move)
    earlier = [other for other in terms[:place] if other.kind not in ("determiner", "filler")]
    before, after = at(earlier, len(earlier) - 1), at(terms, place + 1)
    if after.saying in ("speed", "as", "%", "percent", "fps") or (
        term.value == "count" and after.text.casefold() in ("faster", "slower", "higher")
    ):
        return None
    if term.value in ("seconds", "frames"):
        seconds = amount / fps if term.value == "frames" else amount
        if before.means("preposition", "at") or before.saying == "every":
            return None
        in_all = before.means("preposition", "in", "within") or any(
            t.saying in ("in total", "total", "in all", "altogether") for t in terms
        )
        return {"within" if in_all else "seconds": seconds}
    if term.value == "distance":
        return _length(draft, term, before, after, terms)
    if term.value == "speed":
        return {"speed": amount} if "distance" in taken else None
    if term.value == "steps":
        return {"steps": amount} if "steps" in taken else None
    if term.value == "count":
        return {"count": amount}
    if term.value == "angle" or (
        amount >= _LEAST_ANGLE and "angle" in taken and not after.ends_in("s") and (draft.turns or amount % 45 == 0)
    ):
        slants = (
            draft.travels and draft.said.get("path") != "circle" and "turning" not in draft.said and abs(amount) <= 180
        )
        return {"slant": amount} if slants else {"angle": amount} if "angle" in taken else None
    return _bare_number(draft, term, after, terms)


def _length(draft: Draft, term: Term, before: Term, after: Term, terms: list[Term]) -> dict[str, Any] | None:
    if draft.said.get("path") == "circle":
        place = terms.index(term)
        near = [t.value for t in terms[max(place - 3, 0) : place + 3] if t.means("mark", "radius", "diameter")]
        across = after.saying in ("wide", "across", "circle")
        if near or across:
            draft.said.pop("roominess", None)
            return {"radius": term.amount if near[:1] == ["radius"] else term.amount / 2}
    upwards = after.saying in (
        "high",
        "up",
        "in the air",
        "into the air",
        "off the ground",
        "straight up",
    ) or before.saying in ("up", "height")
    return {"distance": term.amount} if "distance" in takes(draft.move) and not upwards else None


def _bare_number(draft: Draft, term: Term, after: Term, terms: list[Term]) -> dict[str, Any] | None:
    amount = term.amount
    if after.kind == "limb":
        return {"side": "both"} if amount == 2 and "side" in takes(draft.move) else {}
    if after.means("prop", "people") and amount > 1:
        return None
    later = terms[terms.index(term) :]
    if any(t.means("manner", "circle", "semicircle", "curve") for t in later) and "laps" in draft.said:
        draft.said["laps"] *= amount
        return {}
    if "angle" in takes(draft.move) and not draft.travels and amount % 1:
        draft.said.pop("laps", None)
        return {"angle": 360 * amount}
    counts_strides = draft.travels and not (draft.name in later or after.means("mark", "more"))
    return None if counts_strides and draft.move != "skip" else {"count": amount}
