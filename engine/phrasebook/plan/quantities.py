"""Giving a move the quantities that its phrase holds."""

from .draft import Draft, Remarks
from .manners import ROUNDNESS, Said, meaning_of
from .terms import Term
from .wording import LISTS

_LEAST_ANGLE = 30  # degrees: a smaller number with no unit is a count
_LIMBS = ("hand", "hands", "arm", "arms", "foot", "feet", "leg", "legs", "knee", "knees")


def gather(draft: Draft, fps: float, remarks: Remarks) -> None:
    for term in draft.terms:  # amounts depend on these: "3 m" may be a circle's radius
        if term.kind == "manner":
            give(draft, term, meaning_of(term, draft), remarks)
    for term in draft.terms:
        if term.kind == "amount":
            give(draft, term, measure_of(term, draft, fps), remarks)
        elif term.kind == "limb":
            give(draft, term, _limb(term, draft), remarks)
        elif term.kind == "prop" and _is_out_of_reach(term, draft):
            draft.left_over.append(term)
        elif term.means("style", "plain") or (term.means("style", "mild") and not draft.travels):
            term.become("prop", "styled" if term.value == "mild" else "aside")
            remarks.ignored.append(term)
        elif term.kind == "prop":
            remarks.ignored.append(term)
        elif term.kind in ("word", "style") or (term.value == "climbing" and not draft.is_a(*LISTS["climbing"])):
            draft.left_over.append(term)
        elif draft.is_a("fly") and term.saying in (*LISTS["heights"], "away", "off"):
            draft.left_over += [] if term.kind == "manner" else [term]
    plural = any(term.has_word("hands", "arms") for term in draft.terms if term.kind != "prop")
    if plural and draft.part == "arms" and draft.takes("side") and not draft.has("mark", "each", "other"):
        draft.said.setdefault("side", "both")


def give(draft: Draft, term: Term, said: Said, remarks: Remarks) -> None:
    if said is None:
        draft.left_over.append(term)
    for quantity, value in (said or {}).items():
        draft.give(quantity, value, term.text, remarks)


def _is_out_of_reach(place: Term, draft: Draft) -> bool:
    """As in "walk across the ceiling" and "run up the wall", which no motion on the floor can stand for."""
    way = draft.before(place)
    if draft.is_a("fly"):  # to play at flying is all that can be captured
        return place.value == "things" and not way.means("manner", "around")
    if draft.is_gesture or draft.is_a("climb", "hang", "swim", "lean"):
        return False
    if place.saying in LISTS["overhead"]:
        return draft.travels or way.means("preposition", "on", "place")
    return place.saying in LISTS["no_footing"] and draft.travels and way.saying in ("on", "upon", "up the", "up")


def _limb(limb: Term, draft: Draft) -> Said:
    """To name the limb that does the move adds nothing; to name another asks for more."""
    before = draft.before(limb)
    if before.means("manner", "left", "right", "both") or before.means("mark", "other", "each"):
        return {}
    if limb.saying == "the back" and draft.turns:
        return {"around": True}
    if limb.value == "foot":
        suits = not draft.is_gesture
    elif limb.value == "hand":
        suits = draft.part == "arms" or (draft.part == "whole" and draft.takes("side"))
    else:
        suits = draft.part == "head" if limb.saying == "head" else draft.is_a(*LISTS["bodily"])
    return {} if suits else None


def measure_of(term: Term, draft: Draft, fps: float) -> Said:
    after = draft.after(term)
    if after.saying in ("speed", "as", "%", "percent", "fps") or (term.value == "count" and after.ends_in("er")):
        return None  # "3 times faster"
    if term.value in ("seconds", "frames"):
        return _time(term, draft, term.amount / fps if term.value == "frames" else term.amount)
    if term.value == "distance":
        return _length(term, draft)
    if term.value in ("speed", "steps"):
        return {term.value: term.amount} if draft.takes("distance" if term.value == "speed" else "steps") else None
    if term.value == "count":
        return {"count": term.amount}
    usual_angle = abs(term.amount) >= _LEAST_ANGLE and (draft.turns or term.amount % 45 == 0)
    if term.value == "angle" or (usual_angle and draft.takes("angle") and not after.ends_in("s")):
        slants = draft.travels and not draft.said.keys() & {"laps", "turning"} and abs(term.amount) <= 180
        return {"slant": term.amount} if slants else {"angle": term.amount} if draft.takes("angle") else None
    return _bare_number(term, draft)


def _time(term: Term, draft: Draft, seconds: float) -> Said:
    before = draft.before(term)
    if before.means("preposition", "at") or before.saying == "every":
        return None
    in_all = before.means("preposition", "in", "within") or draft.says("in total", "total", "in all", "altogether")
    return {"within" if in_all else "seconds": seconds}


def _length(term: Term, draft: Draft) -> Said:
    before, after = draft.before(term), draft.after(term)
    if draft.said.get("path") == "circle":
        if "radius" in (before.value, after.value):
            return {"radius": term.amount}
        if "diameter" in (before.value, after.value, draft.after(after).value) or after.saying in LISTS["widths"]:
            return {"radius": term.amount / 2}
    upwards = after.saying in LISTS["heights"] or before.saying in ("up", "height")
    return {"distance": term.amount} if draft.takes("distance") and not upwards else None


def _bare_number(term: Term, draft: Draft) -> Said:
    amount, after = term.amount, draft.after(term)
    if amount in (1, 2) and (after.kind == "limb" or (draft.name.surrounds(term) and draft.name.has_word(*_LIMBS))):
        return {"side": "both"} if amount == 2 and draft.takes("side") else {}
    if after.means("prop", "people") and amount > 1:
        return None
    if "laps" in draft.said and any(draft.precedes(term, t) for t in draft.terms if t.means("manner", *ROUNDNESS)):
        return {"angle": 360 * draft.said["laps"] * amount}  # "two laps", "half a circle"
    if draft.takes("angle") and not draft.travels and amount % 1:
        return {"angle": 360 * amount}  # "a quarter turn"
    of_performances = draft.precedes(term, draft.name) or after.means("mark", "more")
    return {"count": amount} if of_performances or not draft.travels else None
